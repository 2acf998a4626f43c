# SPDX-License-Identifier: GPL-2.0
"""Counts the barriers of each load under the policies of one boot."""

import subprocess
from collections.abc import Iterator, Sequence

from lab.boot.result import Boot, Figures
from lab.debian import loads
from lab.debian.figures import medians
from lab.debian.guide import PAGE, Guide
from lab.debian.machine import Machine, ssh
from lab.debian.system import fresh_system
from lab.host.messages import LabError, say
from lab.host.text import read_lines, write_lines
from lab.lab import Lab
from lab.tables.records import Scenario
from lab.verdict.faults import window_faults

RUNS = 3
# The policy of a boot with the stack's domain on top.
WITH_STACK = {"domains": "domains-stack", "services": "stack"}


def count_load(machine: Machine, window: str, load: str) -> str:
    """Runs the load in a window of the plugin, and returns the guest's line about it."""
    with machine.log.open("ab") as log:
        holder = machine.start(*ssh(f"count-window {window} sh -c 'echo open; read -r _'"),
                               stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, bufsize=0)
    with holder:
        if not (holder.stdout and holder.stdout.readline()):
            raise LabError(f"the window {window} did not open", f"Log: {machine.log}")
        loads.run_load(machine, load, loads.LENGTHS[load])
        report = holder.communicate(b"\n")[0].decode().strip()
    if holder.returncode:
        raise LabError(f"the window {window} did not close", f"Log: {machine.log}")
    return f"{report} ops={loads.LENGTHS[load]}"


def count_loads(machine: Machine, policy: str, names: Sequence[str]) -> Iterator[str]:
    """Each round runs every load once."""
    if "machine" in names:
        loads.wait_for_container(machine)
    # Daily jobs fire at a random time after a boot, and would fall into some window.
    machine.shell("systemctl stop '*.timer'")
    for load in names:
        # A short run warms the caches, and logs its user in.
        if requests := loads.LENGTHS[load] // 10:
            loads.run_load(machine, load, requests)
    for run in range(1, RUNS + 1):
        for load in names:
            say(f"Counting {load} under {policy}, run {run} of {RUNS}")
            yield count_load(machine, f"{policy}-{load}/{run}", load)


def count_policies(machine: Machine, guide: Guide) -> Iterator[str]:
    """A policy is a boot option, or what the guide's recipes leave behind."""
    arch, _, policy = machine.scenario.name.partition("-")
    if policy == "cgroup":
        guide.follow(machine, "Domains for services only")
        policy = "services"
    if policy.startswith("trusted"):
        yield from count_loads(machine, f"un{policy}", ["pgbench"])
        guide.follow(machine, "A trusted service on arm64")
        yield from count_loads(machine, policy, ["pgbench"])
        return
    if arch != "x86":
        yield from count_loads(machine, policy, ["pgbench", "select", "idle"])
        return
    if policy == "services":
        guide.follow(machine, "A container")
    else:
        loads.start_container(machine)
    yield from count_loads(machine, policy, list(loads.LENGTHS))
    if policy in WITH_STACK:
        guide.follow(machine, "Several services in one domain")
        yield from count_loads(machine, WITH_STACK[policy], ["machine", "php"])


def counter_faults(figures: Figures) -> Iterator[str]:
    """The kernel's counter is read just outside a window, so a switch or two may fall between."""
    for name, counter in figures.items():
        window, _, key = name.partition(".")
        if key == "counter" and abs(int(counter) - int(figures[f"{window}.barriers"])) > 4:
            yield (f"{window}: the kernel counted {counter} barriers,"
                   f" the plugin {figures[f'{window}.barriers']}")


def checked_runs(name: str, boot: Boot) -> Figures:
    """Returns the figures of every run, unless they cannot be trusted."""
    faults = list(window_faults(boot)) if boot.plugin_output else ["the plugin wrote nothing"]
    if faults := faults or list(counter_faults(boot.figures)):
        raise LabError(f"{name} gave no figures", *faults, f"Logs: {boot.directory}")
    return {figure: value for figure, value in boot.figures.items()
            if not figure.startswith(("kselftest.", "kunit.")) and ".fn." not in figure}


def count_boot(lab: Lab, scenario: Scenario) -> Figures:
    """Returns the medians. The boot's directory gets them as "figures", and each run in "runs"."""
    with fresh_system(lab, scenario) as machine:
        windows = list(count_policies(machine, Guide(lab.sources.patched.files / PAGE)))
    directory = machine.directory
    write_lines(directory / "guest.log", windows)
    runs = checked_runs(scenario.name, Boot(directory, guest_log=windows,
                                            plugin_output=read_lines(directory / "plugin.out")))
    write_lines(directory / "runs", map("=".join, runs.items()))
    figures = medians(runs)
    write_lines(directory / "figures", map("=".join, figures.items()))
    return figures
