# SPDX-License-Identifier: GPL-2.0
"""Takes the medians of the runs, and sets the policies side by side in a table."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from lab.bench.templates import percent
from lab.boot.result import Figures
from lab.debian.loads import LENGTHS

ARCHES = "x86", "arm64"
POLICIES = "stock", "stock-full", "always", "domains", "domains-stack", "services", "stack"


class Count(NamedTuple):
    """The figures of one load under one policy."""

    ops: int
    barriers: int
    fewest: int
    most: int


Counts = dict[tuple[str, str], Count]  # By load and policy, in the order of the table.


def medians(figures: Figures) -> Figures:
    """Replaces each WINDOW/RUN.key by WINDOW.key of the median run, and adds the range."""
    result = {name: value for name, value in figures.items() if "/" not in name}
    windows: dict[str, dict[str, Figures]] = defaultdict(lambda: defaultdict(dict))
    for name, value in figures.items():
        if "/" in name:
            window, _, rest = name.partition("/")
            run, _, key = rest.partition(".")
            windows[window][run][key] = value
    for window, runs in windows.items():
        ranked = sorted(runs.values(),
                        key=lambda run: (int(run["barriers"]), int(run.get("kernel_insns", 0))))
        summary = {**ranked[len(ranked) // 2], "runs": str(len(ranked)),
                   "fewest": ranked[0]["barriers"], "most": ranked[-1]["barriers"]}
        result.update({f"{window}.{key}": value for key, value in summary.items()})
    return result


def counts_of(figures: Figures, arch: str) -> Counts:
    """The figures are named ARCH-BOOT:POLICY-LOAD.key."""
    ours = {name.partition(":")[2]: value for name, value in figures.items()
            if name.startswith(f"{arch}-")}
    return {(load, policy): Count(*(int(ours[f"{policy}-{load}.{key}"]) for key in Count._fields))
            for load in LENGTHS for policy in POLICIES if f"{policy}-{load}.ops" in ours}


def rate(count: Count) -> str:
    """Runs differ by a tenth, which supports two digits."""
    return f"{float(f'{count.barriers / count.ops:.2g}'):.9g}"


def saving(left: int, out_of: int) -> str:
    return percent(100 * (1 - left / out_of))


def rate_rows(arch: str, counts: Counts) -> Iterator[str]:
    policies = sorted({policy for _, policy in counts}, key=POLICIES.index)
    yield " ".join([f"{arch:10}", *(f"{policy:>13}" for policy in policies)])
    for load in dict.fromkeys(load for load, _ in counts):
        cells = (rate(counts[load, one]) if (load, one) in counts else "-" for one in policies)
        yield " ".join([f"{load:10}", *(f"{cell:>13}" for cell in cells)])


def range_rows(arch: str, counts: Counts) -> Iterator[str]:
    """The range of a saving sets each policy's best run against the other's worst."""
    yield f"{arch:10} {'Policy':13} {'Barriers':>8} {'Range':>15}   Fewer than always"
    for (load, policy), count in counts.items():
        row = f"{load:10} {policy:13} {count.barriers:8} {f'{count.fewest} to {count.most}':>15}"
        always = counts.get((load, "always"))
        if always and always.fewest and not policy.startswith(("stock", "always")):
            least, most = saving(count.most, always.fewest), saving(count.fewest, always.most)
            row += f"   {saving(count.barriers, always.barriers):>4}% ({least} to {most})"
        yield row


def trust_rows(figures: Figures) -> Iterator[str]:
    """Only the boots of a trusted service have a profile."""
    for name in figures:
        window, _, key = name.partition(".")
        if key == "kernel_insns" and not window.endswith(":total"):
            entries, loops, insns = (int(figures[f"{window}.{key}"]) / int(figures[f"{window}.ops"])
                                     for key in ("user_entries", "bhb_loops", key))
            yield (f"{window.partition(':')[2]}: {entries:.1f} entries, {loops:.1f} BHB loops and"
                   f" {insns:.0f} kernel instructions per transaction")


def table(figures: Figures) -> Iterator[str]:
    yield "Barriers per request, median of the runs; for machine and idle, in the whole window"
    for arch in ARCHES:
        if counts := counts_of(figures, arch):
            yield from ["", *rate_rows(arch, counts), "", *range_rows(arch, counts)]
    yield from trust_rows(figures)
