# SPDX-License-Identifier: GPL-2.0
"""Assembles a scenario's initramfs."""

import shlex
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from lab.build import kit, rootfs, toolchain, tools
from lab.build.archive import install, pack
from lab.build.source import Sources
from lab.host.messages import LabError
from lab.host.text import write_lines
from lab.tables.catalog import find_arch
from lab.tables.records import ARCHES, Scenario


@dataclass(frozen=True)
class Visit:
    """What a user of scripts/run wants in the guest, beyond a scenario."""

    shell: bool = False
    additions: Mapping[Path, Path] = field(default_factory=dict)


def job_commands(scenario: Scenario) -> list[str]:
    options = [word for test in scenario.kselftest
               for word in ("-t" if ":" in test else "-c", test)]
    # The cases are judged one by one, and some may have to fail.
    runner = [f"/kselftest/run_kselftest.sh {shlex.join(options)} || true"] if options else []
    return [*scenario.run, *runner]


def shared_archives(sources: Sources, scenario: Scenario) -> list[Path]:
    cache = sources.cache
    arch = find_arch(scenario.userland or scenario.kernel.arch.name)
    toolchain.need(cache, arch)
    archives = list(cache.once((sources, "rootfs", arch), lambda: [
        rootfs.debian_archive(cache, arch), *rootfs.program_archives(cache, arch),
        *tools.series_archives(sources, arch)]))
    for collection in dict.fromkeys(test.partition(":")[0] for test in scenario.kselftest):
        if collection not in tools.OUR_COLLECTIONS:
            archives.append(tools.collection_archive(sources, arch, collection))
    for extra in scenario.extras:
        if extra == "compat":
            archives += rootfs.program_archives(cache, ARCHES["arm"], "compat")
        elif extra == "kit":
            archives.append(kit.board_archive(sources, arch))
        elif extra != "kernel":
            raise LabError(f"{scenario.name}: unknown extra '{extra}'", "Valid: kernel compat kit")
    return archives


def write_initrd(sources: Sources, scenario: Scenario, directory: Path, port: str,
                 visit: Visit) -> None:
    archives, root = shared_archives(sources, scenario), directory / "root"
    rootfs.install_scripts(root)
    if "kernel" in scenario.extras:
        install(directory / "kernel/image", root / "boot/Image")
    for path, file in visit.additions.items():
        install(file, root / "bin" / path, file.stat().st_mode & 0o777)
    (root / "job").mkdir()
    # Each command is a file of its own, so that no shell on the way sees its text.
    for number, command in enumerate(job_commands(scenario), 1):
        write_lines(root / "job" / str(number), [command])
    (root / "job/port").write_text(port)
    if visit.shell:
        (root / "job/shell").touch()
    with (directory / "initrd.cpio").open("wb") as initrd:
        for archive in *archives, pack(root):
            with archive.open("rb") as part:
                shutil.copyfileobj(part, initrd)
    (directory / "root.cpio").unlink()
