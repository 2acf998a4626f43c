# SPDX-License-Identifier: GPL-2.0
"""A private PostgreSQL on the host. It has its own directory and socket, and no TCP port."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from lab.debian import postgresql
from lab.host import packages, process
from lab.host.cache import Cache
from lab.host.messages import LabError
from lab.host.text import read_lines

MEMORY = "/dev/shm"
# prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_INDIRECT_BRANCH, PR_SPEC_DISABLE), which children inherit.
REQUEST = "perl", "-e", r'syscall(157, 53, 1, 4, 0, 0) == 0 and exec @ARGV; die "$!\n"'
WITH_BARRIERS, WITHOUT_BARRIERS = "conditional disabled", "conditional enabled"


def speculation(pid: int) -> str:
    status = Path(f"/proc/{pid}/status").read_text()
    return "".join(re.findall("^SpeculationIndirectBranch:\t(.*)", status, re.M))


@dataclass
class Server:
    """It runs on the first of our CPUs, and pgbench on the last."""

    programs: Path
    data: Path
    log: Path
    children: list["subprocess.Popen[bytes]"] = field(default_factory=list)

    def _start(self, cpu: int, *command: str) -> "subprocess.Popen[bytes]":
        # PostgreSQL refuses to run as root.
        user = ["--reuid=nobody", "--regid=nogroup", "--clear-groups"] if os.geteuid() == 0 else []
        with self.log.open("ab") as log:
            self.children.append(process.start(
                "env", "-i", f"PATH={self.programs}:/usr/bin:/bin", f"PGHOST={self.data}",
                "PGDATABASE=postgres", "setpriv", *user, "--pdeathsig=QUIT",
                "taskset", "-c", str(cpu), *command, cwd=self.data, stdout=log, stderr=log))
        return self.children[-1]

    def run(self, what: str, *command: str) -> str:
        """Runs a client that must succeed, and returns what the log has gained."""
        before = len(read_lines(self.log))
        status = self._start(max(os.sched_getaffinity(0)), *command).wait()
        process.check_not_stopped(status)
        if status:
            raise process.failure(what, self.log)
        return "\n".join(read_lines(self.log)[before:])

    @contextlib.contextmanager
    def serving(self, barriers: bool) -> Iterator[None]:
        server = self._start(min(os.sched_getaffinity(0)), *(REQUEST if barriers else ()),
                             "postgres", "-D", "db", "-h", "", "-k", str(self.data))
        while "ready" not in map(str.strip, read_lines(self.data / "db/postmaster.pid")):
            if server.poll() is not None:
                raise process.failure("starting the server", self.log)
            time.sleep(0.1)
        expected = WITH_BARRIERS if barriers else WITHOUT_BARRIERS
        if speculation(server.pid) != expected:
            raise LabError(f"the server has '{speculation(server.pid)}', not '{expected}'")
        yield
        self.stop(signal.SIGINT)

    def stop(self, number: int) -> None:
        """SIGINT shuts the server down cleanly, and SIGQUIT at once."""
        for child in reversed(self.children):
            child.send_signal(number)
            child.wait()


@contextlib.contextmanager
def private_server(cache: Cache) -> Iterator[Server]:
    """Yields it filled and stopped. However the caller ends, nothing of it is left."""
    package = postgresql.unpack(cache)
    packages.need(cache, "perl", *package.libraries)
    signals = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    with contextlib.ExitStack() as stack:
        stack.callback(signal.pthread_sigmask, signal.SIG_UNBLOCK, signals)
        copy, data = (Path(stack.enter_context(TemporaryDirectory(prefix="ibpb-lab.", dir=parent)))
                      for parent in ("/tmp", MEMORY))
        server = Server(copy / package.programs, data, cache.log("host"))
        stack.callback(server.stop, signal.SIGQUIT)
        # This comes first on the way out, so that a second Ctrl-C waits for the removal.
        stack.callback(signal.pthread_sigmask, signal.SIG_BLOCK, signals)

        # The server's user may not be able to enter the cache.
        shutil.copytree(package.root / "usr", copy / "usr", symlinks=True)
        process.output("chmod", "-R", "a+rX", copy)
        if os.geteuid() == 0:
            shutil.chown(data, "nobody")
        server.run("initdb", "initdb", "-A", "trust", "db")
        with server.serving(barriers=False):
            server.run("filling the database", "pgbench", "--initialize", "--scale", "8")
        yield server
