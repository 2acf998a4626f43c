# SPDX-License-Identifier: GPL-2.0
"""Times PostgreSQL on the host's own kernel, with and without a barrier between its processes."""

import os
import platform
import re
import shutil
import statistics
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from lab.boot.result import Figures
from lab.debian.server import MEMORY, WITHOUT_BARRIERS, Server, private_server, speculation
from lab.host import process
from lab.host.cache import Cache
from lab.host.messages import LabError, say
from lab.host.text import read_lines

PAIRS = 7
SECONDS = 4
LOADS = {"pgbench": "-c 8", "select": "-c 8 -S", "control": "-c 1 -S"}
CPU = Path("/sys/devices/system/cpu")
Rates = Mapping[str, float]  # Transactions per second, by load.


def spectre_v2() -> str:
    return "".join(read_lines(CPU / "vulnerabilities/spectre_v2")) or "nothing"


def check_host() -> None:
    """The standard prctl must be what switches the barrier on, and nothing else may have."""
    if platform.machine() != "x86_64" or "IBPB: conditional" not in spectre_v2():
        raise LabError("--host needs an x86-64 host with a conditional IBPB",
                       f"Its spectre_v2 says: {spectre_v2()}")
    if (mode := "".join(read_lines(CPU / "ibpb_mode"))) not in ("", "arch"):
        raise LabError(f"--host needs a kernel without ibpb=, and this one has ibpb={mode}")
    if speculation(os.getpid()) != WITHOUT_BARRIERS:
        raise LabError("this shell has barriers already, so nothing can run without them",
                       f"Its SpeculationIndirectBranch is '{speculation(os.getpid())}'.")
    if process.CPUS < 2:
        raise LabError("--host needs two CPUs: one for the server, and one for pgbench")
    if shutil.disk_usage(MEMORY).free < 600 << 20:
        raise LabError(f"--host needs 600 MB in {MEMORY}")


def time_loads(server: Server, barriers: bool) -> Rates:
    rates = {}
    with server.serving(barriers):
        server.run("warming up", "pgbench", "-c", "8", "-S", "-T", "1")
        for load, options in LOADS.items():
            report = server.run(f"the load {load}", "pgbench", "--no-vacuum", f"-T{SECONDS}",
                                *options.split())
            match = re.search("^tps = ([0-9.]+)", report, re.M)
            if not match or not float(match[1]):
                raise process.failure(f"the load {load}", server.log)
            rates[load] = float(match[1])
    return rates


def summarize(with_barriers: Sequence[Rates], without: Sequence[Rates]) -> Figures:
    """Returns the medians and ranges. A gain compares the two halves of one pair."""
    figures = {}
    for load in LOADS:
        slow, fast = ([rates[load] for rates in side] for side in (with_barriers, without))
        gains = [after / before for before, after in zip(slow, fast)]
        for name, values in ("with", slow), ("without", fast), ("gain", gains):
            figures[f"{load}.{name}"] = f"{statistics.median_high(values):.3f}"
            figures[f"{load}.{name}_min"] = f"{min(values):.3f}"
            figures[f"{load}.{name}_max"] = f"{max(values):.3f}"
    return figures


def measure(cache: Cache) -> Figures:
    check_host()
    rates: dict[bool, list[Rates]] = {True: [], False: []}
    with private_server(cache) as server:
        for pair in range(1, PAIRS + 1):
            say(f"Timing pair {pair} of {PAIRS}")
            # The order alternates, so that a drift favours neither.
            for barriers in (False, True) if pair % 2 else (True, False):
                rates[barriers].append(time_loads(server, barriers))
    return summarize(rates[True], rates[False])


def report(figures: Figures) -> Iterator[str]:
    model = re.findall("^model name.*: (.*)", Path("/proc/cpuinfo").read_text(), re.M)[0]
    yield f"{model}, Linux {platform.release()}\n{spectre_v2()}\n"
    yield f"Transactions per second, medians of {PAIRS} alternating pairs"
    yield "Load     Options   With barriers  Without   Gain (range of the pairs)"
    for load, options in LOADS.items():
        slow, fast, gain, least, most = (float(figures[f"{load}.{name}"]) for name in
                                         ("with", "without", "gain", "gain_min", "gain_max"))
        yield (f"{load:8} {options:8} {slow:14.0f} {fast:8.0f}"
               f"   {gain:.2f}x ({least:.2f} to {most:.2f})")
    yield ("\nThe control has no switch between processes. Unless its gain is near 1, the host was"
           "\nbusy, or the request also turned STIBP on, and the other gains are not the barrier's"
           " alone.")
