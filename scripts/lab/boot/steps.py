# SPDX-License-Identifier: GPL-2.0
"""Takes a scenario from its record to the logs in its directory."""

import os
import time
from pathlib import Path

from lab.boot import qemu
from lab.boot.initrd import Visit, write_initrd
from lab.boot.result import Boot, clean_guest_log, clean_kernel_log, split_shared_console
from lab.boot.watch import OUTPUTS, watch, watch_shell
from lab.build import config
from lab.build.firmware import build_firmware
from lab.build.kernel import build_kernel
from lab.build.plugin import build_plugin
from lab.build.source import Sources
from lab.host.messages import LabError, say
from lab.host.text import read_lines, write_lines
from lab.tables.records import Scenario


def check_cpus(scenario: Scenario, base: str) -> None:
    """The kernel would leave the other CPUs offline, and on arm it would WARN too."""
    limit = config.wanted(scenario.kernel, base).get("CONFIG_NR_CPUS", "")
    if limit.isdecimal() and scenario.smp > max(2, int(limit)):
        raise LabError(
            f"the kernel {scenario.kernel.name} supports at most {limit} CPUs, not {scenario.smp}",
            f"To raise the limit, build it with a fragment that has CONFIG_NR_CPUS={scenario.smp}.")


def gather(sources: Sources, scenario: Scenario, directory: Path) -> str:
    """Builds the kernel, plugin and firmware, links them there, and returns the guest's port."""
    check_cpus(scenario, sources.series.base)
    directory.mkdir(parents=True)
    (directory / "kernel").symlink_to(build_kernel(sources, scenario.kernel))
    if scenario.has_plugin:
        (directory / "plugin.so").symlink_to(build_plugin(sources.cache))
    if scenario.board.firmware:
        (directory / "flash.bin").symlink_to(build_firmware(sources.cache))
    return qemu.guest_port(scenario.board, config.parse(read_lines(directory / "kernel/config")))


def write_logs(directory: Path, port: str) -> None:
    """Turns QEMU's two outputs into kernel.log, guest.log, and console.log, which has both."""
    outputs = [directory / name for name in OUTPUTS]
    kernel, guest = (os.fsdecode(file.read_bytes()) for file in outputs)
    (directory / "console.log").write_bytes(os.fsencode(kernel + guest))
    if not port:
        say("Warning: this board and kernel have no second port, so lines of output that have"
            " a time stamp count as the kernel's log")
        kernel, guest = split_shared_console(kernel + guest)
    write_lines(directory / "kernel.log", clean_kernel_log(kernel))
    write_lines(directory / "guest.log", clean_guest_log(guest))
    for file in outputs:
        file.unlink()


def boot(sources: Sources, scenario: Scenario, directory: Path, visit: Visit = Visit(),
         message: str = "") -> Boot:
    """Says the message when all is built. Raises an error only if there is no boot to judge."""
    port = gather(sources, scenario, directory)
    write_initrd(sources, scenario, directory, port, visit)
    command = qemu.prepare_command(scenario, directory, port, visit.shell)
    if message:
        say(message)
    start = time.monotonic()
    ending = (watch_shell(directory, command) if visit.shell
              else watch(directory, command, scenario.timeout))
    write_logs(directory, port)
    result = Boot.load(directory, ending, round(time.monotonic() - start))
    write_lines(directory / "cases", map("\t".join, result.cases))
    write_lines(directory / "figures", map("=".join, result.figures.items()))
    return result
