# SPDX-License-Identifier: GPL-2.0
"""Installs the Debian packages that the host needs."""

import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from lab.host.cache import Cache
from lab.host.messages import LabError, say
from lab.host.process import logged, run, run_to_log, start
from lab.host.text import read_lines

BUILD = ("bc bison ca-certificates ccache cpio device-tree-compiler dpkg-dev flex gcc git libc6-dev"
         " libelf-dev libssl-dev make perl pkgconf procps rsync xz-utils").split()
ELSEWHERE = "On another Linux, use the container command in the README."
CODE_NAMES = {"12": "bookworm", "13": "trixie"}


def debian_release() -> str:
    """Returns the code name of the Debian that this machine is, or is derived from."""
    major = "".join(read_lines(Path("/etc/debian_version"))).partition(".")[0]
    if major not in CODE_NAMES:
        raise LabError("the lab needs Debian 12 or 13", ELSEWHERE)
    return CODE_NAMES[major]


def missing(packages: Iterable[str]) -> list[str]:
    wanted = sorted(set(packages))
    states = run("dpkg-query", "-W", "-f", "${db:Status-Status} ${Package}\n", *wanted).stdout
    return [name for name in wanted if f"installed {name}" not in states.splitlines()]


def need(cache: Cache, *packages: str) -> None:
    if not shutil.which("apt-get"):
        raise LabError("there is no apt here; the lab needs these Debian packages",
                       " ".join(packages), ELSEWHERE)
    if missing(packages):
        with cache.lock("packages"):
            if lacking := missing(packages):
                install(cache.log("apt"), lacking)


def may_sudo() -> bool:
    if not shutil.which("sudo"):
        return False
    if run("sudo", "-n", "true").returncode == 0:
        return True
    return sys.stderr.isatty() and start("sudo", "-v").wait() == 0


def install(log: Path, packages: list[str]) -> None:
    names = " ".join(packages)
    apt = "env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300".split()
    if os.geteuid() != 0:
        if not may_sudo():
            raise LabError("packages are missing, and only root may install them",
                           f"As root, run: apt-get install --no-install-recommends {names}")
        apt.insert(0, "sudo")
    say(f"Installing {names}")
    # Somebody else's dead repository must not stop us. The installation tells if it matters.
    run_to_log(log, *apt, "update")
    logged(log, f"installing {names}", *apt, "install", "-y", "--no-install-recommends", *packages)
