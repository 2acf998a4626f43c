# SPDX-License-Identifier: GPL-2.0
"""A scenario's QEMU command.

It runs in the scenario's directory, and names its files by plain links there, so that no path
ever needs QEMU's escaping.
"""

import contextlib
import shutil
import socket
import zlib
from collections.abc import Mapping
from pathlib import Path

from lab.build.firmware import INITRD_ADDRESS, KERNEL_ADDRESS
from lab.host.messages import LabError
from lab.host.process import output, run
from lab.host.text import write_lines
from lab.tables.records import Board, Scenario

# The guest then runs the same instructions in every boot.
ICOUNT = "-icount shift=0,sleep=off -seed 1 -rtc base=2000-01-01,clock=vm".split()


def guest_port(board: Board, config: Mapping[str, str]) -> str:
    """Returns the device for the guest's output, if the board has one that the kernel drives."""
    # Linux 6.1 has another name for it.
    prefix = "ARM_" if "CONFIG_SERIAL_EARLYCON_ARM_SEMIHOST" in config else ""
    drivers = {"hvc0": ["VIRTIO_MMIO", "VIRTIO_CONSOLE"],
               board.console: [f"SERIAL_EARLYCON_{prefix}SEMIHOST"]}.get(board.port, [])
    return board.port if all(config.get(f"CONFIG_{name}") == "y" for name in drivers) else ""


def kernel_cmdline(scenario: Scenario, port: str) -> str:
    board = scenario.board
    console = ("earlycon=smh keep_bootcon console=null" if port == board.console
               else f"console={board.console}")
    kunit = ["kunit.enable=1"] if scenario.kunit else []
    # The scenario's part comes last, where a stray quote cannot swallow ours.
    return " ".join([console, "printk.time=1 ignore_loglevel panic=-1", *kunit, *board.cmdline,
                     *scenario.cmdline])


def machine_arguments(scenario: Scenario, udp_port: int) -> list[str]:
    """Of two settings of an option, QEMU takes the later, so the scenario's own come last."""
    board = scenario.board
    return [board.arch.emulator, "-nodefaults", "-display", "none", "-no-reboot", "-accel", "tcg",
            "-smp", str(scenario.cpus), *board.qemu,
            *(ICOUNT if scenario.icount else ()),
            *(word.replace("@PORT@", str(udp_port)) for word in scenario.qemu),
            *(("-bios", "flash.bin") if board.firmware else ())]


def plugin_arguments(scenario: Scenario) -> list[str]:
    options = ["./plugin.so", f"arch={scenario.board.arch.name}", "symbols=kernel/System.map",
               "out=plugin.out", *scenario.plugin]
    return ["-plugin", ",".join(options)] if scenario.has_plugin else []


def kernel_arguments(board: Board, cmdline: str) -> list[str]:
    if not board.firmware:
        return ["-kernel", "kernel/image", "-initrd", "initrd.cpio", "-append", cmdline]
    return ["-device", f"loader,file=kernel/image,addr={KERNEL_ADDRESS:#x},force-raw=on",
            "-device", f"loader,file=initrd.cpio,addr={INITRD_ADDRESS:#x},force-raw=on"]


def port_arguments(board: Board, port: str, interactive: bool) -> list[str]:
    """kernel.out gets the kernel's log, and guest.out the commands' output."""
    guest = "stdio,signal=off,mux=on,logfile=guest.out" if interactive else "file,path=guest.out"
    wiring = {
        board.console: "-serial chardev:guest -semihosting-config enable=on,chardev=kernel",
        # With one port, the driver has made hvc0 by the time that init starts.
        "hvc0": "-serial chardev:kernel -device virtio-serial-device,max_ports=1"
                " -device virtconsole,chardev=guest",
        "": "-serial chardev:guest",
    }.get(port, "-serial chardev:kernel -serial chardev:guest")
    return ["-chardev", f"{guest},id=guest", "-chardev", "file,path=kernel.out,id=kernel",
            *wiring.split()]


def free_udp_port(directory: Path) -> int:
    """Each directory starts its search elsewhere, and below the ports that Linux hands out."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        for port in range(10000 + zlib.crc32(bytes(directory)) % 20000, 32768):
            with contextlib.suppress(OSError):
                probe.bind(("127.0.0.1", port))
                return port
    raise LabError("no UDP port is free")


def write_device_tree(scenario: Scenario, directory: Path, machine: list[str],
                      cmdline: str) -> None:
    """Writes board.dtb, unless QEMU's own will do."""
    board = scenario.board
    edits = [edit.split() for edit in board.dtb_edit + scenario.dtb_edit]
    if board.firmware:
        end = INITRD_ADDRESS + (directory / "initrd.cpio").stat().st_size
        edits += [["-t", "s", "/chosen", "bootargs", cmdline],
                  ["-t", "u", "/chosen", "linux,initrd-start", str(INITRD_ADDRESS)],
                  ["-t", "u", "/chosen", "linux,initrd-end", str(end)]]
    if board.dtb:
        shutil.copyfile(directory / "kernel" / board.dtb, directory / "board.dtb")
    elif edits:
        output(*machine, "-machine", "dumpdtb=board.dtb", cwd=directory)
    for edit in edits:
        result = run("fdtput", "board.dtb", *edit, cwd=directory)
        if result.returncode:
            raise LabError(f"dtb-edit failed: {' '.join(edit)}", result.stderr)


def prepare_command(scenario: Scenario, directory: Path, port: str,
                    interactive: bool = False) -> list[str]:
    """Returns the whole command, and writes the files cmdline and board.dtb for it."""
    needs_udp = any("@PORT@" in word for word in scenario.qemu)
    machine = machine_arguments(scenario, free_udp_port(directory) if needs_udp else 0)
    cmdline = kernel_cmdline(scenario, port)
    write_lines(directory / "cmdline", [cmdline])
    write_device_tree(scenario, directory, machine, cmdline)
    return [*machine, *(("-dtb", "board.dtb") if (directory / "board.dtb").exists() else ()),
            *plugin_arguments(scenario), *kernel_arguments(scenario.board, cmdline),
            *port_arguments(scenario.board, port, interactive)]
