# SPDX-License-Identifier: GPL-2.0
"""Boots a fresh copy of the Debian disk, and installs the programs of the series and the lab."""

import contextlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from lab.build import rootfs, tools
from lab.build.archive import install
from lab.build.source import Sources
from lab.debian import DEBIAN, loads
from lab.debian.disk import build_disk
from lab.debian.machine import Machine, ssh
from lab.host import packages
from lab.host.messages import say
from lab.host.process import output
from lab.lab import Lab
from lab.tables.records import Arch, Scenario


def pack_programs(sources: Sources, arch: Arch, directory: Path) -> Path:
    """Returns a tar archive of count-window, the jobs, and ibpbctl with its units and sources."""
    usr = directory / "usr"
    for job in DEBIAN.glob("jobs/*"):
        install(job, usr / "lib/lab" / job.name)
    shutil.copytree(sources.patched.files / "tools/ibpbctl", usr / "src/ibpbctl")
    for unit in usr.glob("src/ibpbctl/systemd/*.service"):
        install(unit, usr / "lib/systemd/system" / unit.name, 0o644)
    output("cpio", "--quiet", "-i", "-d", "-I", tools.ibpbctl_archive(sources, arch), cwd=usr)
    rootfs.compile_program(arch, [rootfs.GUEST / "count-window.c"],
                           rootfs.guest_library(sources.cache, arch), usr / "bin/count-window")
    output("tar", "-cf", "programs.tar", "--owner=0", "--group=0", "--mode=a+rX", "--remove-files",
           usr.name, cwd=directory)
    return directory / "programs.tar"


@contextlib.contextmanager
def fresh_system(lab: Lab, scenario: Scenario) -> Iterator[Machine]:
    lab.prepare(scenario)
    packages.need(lab.cache, "openssh-client", *loads.PACKAGES)
    disk = build_disk(lab.sources, scenario)
    machine = Machine(lab.sources, scenario, lab.directory(scenario))
    (machine.directory / "key").symlink_to(disk / "key")
    programs = pack_programs(lab.sources, scenario.board.arch, machine.directory)
    try:
        # Unlike shutil, cp keeps the holes.
        output("cp", disk / "disk.img", machine.directory)
        say(f"Booting {scenario.name}")
        with machine.running():
            with programs.open("rb") as archive:
                machine.output(*ssh("tar -x -m -C / --no-overwrite-dir"), stdin=archive)
            yield machine
    finally:
        (machine.directory / "disk.img").unlink(missing_ok=True)
        programs.unlink()
