# SPDX-License-Identifier: GPL-2.0
"""A running Debian guest. It reaches no network, and only this host reaches it."""

import contextlib
import os
import random
import shlex
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from lab.boot import qemu, steps
from lab.boot.result import clean_kernel_log
from lab.boot.watch import running_qemu, timeout_scale
from lab.build.source import Sources
from lab.host import process
from lab.host.messages import LabError
from lab.host.process import Word
from lab.host.text import read_lines, text_of, write_lines
from lab.tables.records import Scenario
from lab.verdict.faults import SPLAT

LOOPBACK = "127.0.0.1"
GUEST_PORTS = {"ssh": 22, "nginx": 80, "postgresql": 5432, "container": 5433, "redis": 6379}
SSH_CONFIG = (
    f"HostName {LOOPBACK}", "BatchMode yes", "IdentityAgent none", "IdentityFile key",
    "HostKeyAlias guest", "UserKnownHostsFile known_hosts", "StrictHostKeyChecking yes",
    "UpdateHostKeys no", "KexAlgorithms curve25519-sha256",
    # Each user logs in once, so that no login falls into a count.
    "ControlMaster auto", "ControlPath ssh-%r", "ControlPersist yes")


def time_limit() -> int:
    """The seconds for each boot and each command. It only has to end a hang."""
    return 900 * timeout_scale()


def free_ports() -> Iterator[int]:
    """They lie below those that Linux hands out."""
    for port in range(random.randrange(10000, 30000), 32768):
        with contextlib.suppress(OSError):
            socket.create_server((LOOPBACK, port)).close()
            yield port
    raise LabError("no TCP port is free")


def qemu_command(scenario: Scenario, directory: Path, ports: Mapping[str, int]) -> list[str]:
    """The scenario cannot name the network: QEMU also runs without it, to dump the device tree."""
    process.output("cpio", "--quiet", "-o", "-H", "newc", "-O", directory / "initrd.cpio")
    forwards = [f"hostfwd=tcp:{LOOPBACK}:{ports[name]}-:{GUEST_PORTS[name]}" for name in ports]
    return [*qemu.prepare_command(scenario, directory, port=""),
            "-netdev", ",".join(["user,id=net,restrict=on", *forwards]),
            "-set", "device.nic.netdev=net"]


def ssh(command: str, user: str = "root") -> list[str]:
    return ["ssh", "-F", "ssh_config", "-l", user, "guest", command]


class Machine:
    """Its directory must get disk.img and the key for ssh before it runs."""

    def __init__(self, sources: Sources, scenario: Scenario, directory: Path) -> None:
        steps.gather(sources, scenario, directory)
        self.cache, self.scenario, self.directory = sources.cache, scenario, directory
        self.console, self.log = directory / "guest.out", directory / "commands.log"
        self.ports: dict[str, int] = {}
        self._powered = contextlib.ExitStack()

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        with self._powered:
            self._boot(self.scenario)
            yield
            self._shut_down()

    def reboot(self, options: list[str]) -> None:
        self._shut_down()
        self._boot(replace(self.scenario, cmdline=(*self.scenario.cmdline, *options)))

    def reboot_from_disk(self) -> None:
        """The disk's boot loader chooses the kernel and its options."""
        self._shut_down()
        self._boot(self.scenario, from_disk=True)

    def _boot(self, scenario: Scenario, from_disk: bool = False) -> None:
        """Returns when systemd has started all that it will."""
        self.ports = dict(zip(GUEST_PORTS, free_ports()))
        key = process.output("ssh-keygen", "-y", "-f", self.directory / "key")
        write_lines(self.directory / "known_hosts", [f"guest {key}"])
        write_lines(self.directory / "ssh_config", [f"Port {self.ports['ssh']}", *SSH_CONFIG])
        self.console.unlink(missing_ok=True)
        command = qemu_command(scenario, self.directory, self.ports)
        for option in ("-kernel", "-initrd", "-append") if from_disk else ():
            del command[command.index(option):command.index(option) + 2]
        self._qemu = self._powered.enter_context(running_qemu(self.directory, command))
        # QEMU stops if a port is taken, so nothing connects before the guest has spoken.
        self.wait_until("the boot", lambda: any("Started" in line and "Secure Shell" in line
                                                for line in read_lines(self.console)))
        self.wait_for("sshd", "true")
        state = self.attempt(*ssh("systemctl is-system-running --wait")).stdout.strip()
        if state not in ("running", "degraded"):
            raise LabError(f"{scenario.name} did not finish booting", f"Log: {self.console}")

    def _shut_down(self) -> None:
        """Fails if the kernel has complained. A reboot ends QEMU."""
        self.attempt(*ssh("systemctl --no-block reboot"))
        self.wait_until("the shutdown", lambda: self._qemu.poll() is not None)
        self._powered.close()
        printed = self.console.read_bytes()
        with (self.directory / "console.log").open("ab") as all_boots:
            all_boots.write(printed)
        if splats := list(filter(SPLAT.search, clean_kernel_log(os.fsdecode(printed)))):
            raise LabError("the kernel logged a fault", *splats[:3], f"Log: {all_boots.name}")

    def _stopped(self, what: str) -> LabError:
        return LabError(f"the guest stopped before {what}",
                        *read_lines(self.directory / "qemu.log")[-3:], f"Log: {self.console}")

    def wait_until(self, what: str, is_done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + time_limit()
        while True:
            has_stopped = self._qemu.poll() is not None
            if is_done():
                return
            if has_stopped:
                raise self._stopped(what)
            if time.monotonic() > deadline:
                raise LabError(f"time-out while waiting for {what}", f"Log: {self.console}")
            time.sleep(1)

    def wait_for(self, what: str, command: str) -> None:
        """Repeats a command in the guest until it succeeds."""
        self.wait_until(what, lambda: self.attempt(*ssh(command)).returncode == 0)

    def start(self, *client: Word, **streams: Any) -> "subprocess.Popen[bytes]":
        """Starts a program on the host that talks to the guest."""
        # Without QEMU, its ports may be somebody else's.
        if self._qemu.poll() is not None:
            raise self._stopped(f"'{client[-1]}'")
        return process.start("timeout", "--foreground", str(time_limit()), *client,
                             cwd=self.directory, **streams)

    def attempt(self, *client: Word,
                stdin: IO[bytes] | int = subprocess.DEVNULL) -> "subprocess.CompletedProcess[str]":
        """Runs a client that may fail, and logs what it printed."""
        # If the guest hangs, the shared ssh connection would hold a pipe open for ever.
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as errors:
            status = self.start(*client, stdin=stdin, stdout=out, stderr=errors).wait()
            process.check_not_stopped(status)
            out.seek(0)
            errors.seek(0)
            texts = [file.read().decode(errors="replace") for file in (out, errors)]
        with self.log.open("a", encoding="utf-8") as log:
            log.write(text_of([f"# {shlex.join(map(str, client))}", "".join(texts)]))
        return subprocess.CompletedProcess(client, status, *texts)

    def output(self, *client: Word, stdin: IO[bytes] | int = subprocess.DEVNULL) -> str:
        """Returns the output of a client that must succeed, without its last line feed."""
        result = self.attempt(*client, stdin=stdin)
        if result.returncode:
            raise LabError(f"exit status {result.returncode} from: {shlex.join(map(str, client))}",
                           *(result.stdout + result.stderr).splitlines()[-10:], f"Log: {self.log}")
        return result.stdout.removesuffix("\n")

    def shell(self, command: str, user: str = "root") -> str:
        """As output(), for a command in the guest's shell."""
        return self.output(*ssh(command, user))
