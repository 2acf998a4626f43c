# SPDX-License-Identifier: GPL-2.0
"""Runs QEMU until the guest is done.

Not every board can power off, so init prints a last line, and QEMU is stopped from here.
"""

import contextlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import termios
import threading
import time
import tty
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lab.host.process import CPUS, check_not_interrupted, start
from lab.host.text import write_lines
from lab.tables.ini import count

OUTPUTS = "kernel.out", "guest.out"
POLL_SECONDS = 0.1
# A console thread may still be printing the kernel's log after the guest's last line.
POLLS_FOR_THE_LOG = 50


def timeout_scale() -> int:
    return count("LAB_TIMEOUT_SCALE", os.environ.get("LAB_TIMEOUT_SCALE") or "1")


def share_of_a_cpu() -> float:
    """A time-out counts only this part of the time, so that a busy machine fails no scenario."""
    running = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[0])
    return min(1, max(0.05, (CPUS + 1) / max(1, running)))


@contextlib.contextmanager
def running_qemu(directory: Path, command: list[str],
                 **streams: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Also writes the file "command", with which a user can repeat the boot."""
    write_lines(directory / "command", [f"cd {directory} && {shlex.join(command)}"])
    for name in OUTPUTS:
        (directory / name).touch()
    with (directory / "qemu.log").open("ab") as log:
        # QEMU must not outlive this thread, however that ends.
        streams.setdefault("stdout", log)
        qemu = start("setpriv", "--pdeathsig", "TERM", *command, cwd=directory, stderr=log,
                     **streams)
    try:
        yield qemu
    finally:
        # On SIGTERM, QEMU lets the plugin write its totals.
        qemu.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            qemu.wait(60)
        qemu.kill()
        qemu.wait()


def wait_for_end(qemu: "subprocess.Popen[bytes]", directory: Path, seconds: float) -> str:
    """Returns how the boot ended: finished, exited or timeout."""
    left, late = seconds * timeout_scale(), 0
    while qemu.poll() is None:
        time.sleep(POLL_SECONDS)
        check_not_interrupted()
        printed = b"\n".join((directory / name).read_bytes() for name in OUTPUTS)
        if b"---[ end Kernel panic" in printed or b"Reboot failed" in printed:
            return "finished"
        if re.search(rb"\n@end\r?$", printed, re.M):
            late += 1
            if b"init: @end" in printed or late == POLLS_FOR_THE_LOG:
                return "finished"
        left -= POLL_SECONDS * share_of_a_cpu()
        if left < 0 and not late:
            return "timeout"
    # QEMU exits with 0 on a signal.
    check_not_interrupted()
    return "exited"


def watch(directory: Path, command: list[str], seconds: float) -> str:
    with running_qemu(directory, command) as qemu:
        return wait_for_end(qemu, directory, seconds)


def relay_keys(directory: Path, port: int) -> None:
    # A port drops what arrives before the guest has opened it.
    while b"Ctrl-A X" not in (directory / "guest.out").read_bytes():
        time.sleep(POLL_SECONDS)
    with contextlib.suppress(OSError):
        while keys := os.read(0, 4096):
            os.write(port, keys)
        os.write(port, b"\nexit\n")


def watch_shell(directory: Path, command: list[str]) -> str:
    """As watch(), with no time-out, and with our input and output on the guest's port."""
    with contextlib.ExitStack() as stack:
        if os.isatty(0):
            stack.callback(termios.tcsetattr, 0, termios.TCSANOW, termios.tcgetattr(0))
            tty.setraw(0, termios.TCSANOW)
        # QEMU makes its streams non-blocking, so it must not be given the terminal itself.
        with running_qemu(directory, command, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                          bufsize=0) as qemu:
            assert qemu.stdin
            screen = stack.enter_context(open(sys.stdout.fileno(), "wb", 0, closefd=False))
            printer = threading.Thread(target=shutil.copyfileobj, args=(qemu.stdout, screen))
            printer.start()
            stack.callback(printer.join)
            threading.Thread(target=relay_keys, args=(directory, qemu.stdin.fileno()),
                             daemon=True).start()
            ending = wait_for_end(qemu, directory, float("inf"))
    return ending
