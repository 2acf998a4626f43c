# SPDX-License-Identifier: GPL-2.0
"""Builds the kit for real boards, and the bare board on which the lab tests it."""

import shutil
from pathlib import Path

from lab import LAB, ROOT
from lab.build import toolchain, tools
from lab.build.archive import cached_archive, install
from lab.build.rootfs import unpack_debs
from lab.build.source import Sources
from lab.host.cache import digest, digest_files
from lab.host.process import output
from lab.tables.records import ARCHES, Arch

KIT = LAB / "kit"
PROGRAMS = KIT / "run", KIT / "compare"
OTHER_FILES = KIT / "machine.sh", KIT / "verdicts.sh", ROOT / "COPYING"
# Some Cortex-A9s have no VFP. Debian's soft-float glibc needs CONFIG_KUSER_HELPERS instead.
TARGETS = {"arm": ARCHES["armel"], "arm64": ARCHES["arm64"], "x86": ARCHES["x86"],
           "armhf": ARCHES["arm"]}


def build_kit(sources: Sources, arch: Arch) -> Path:
    """Returns the tarball."""
    def fill(entry: Path) -> None:
        kit = entry / "ibpb-kit"
        (kit / "tests").mkdir(parents=True)
        for name in tools.OUR_COLLECTIONS:
            if name != "pseudo_nmi" or arch.name == "arm64":
                tools.install_collection(sources, arch, name, entry / name,
                                         "USERLDFLAGS=-static -s")
                shutil.copytree(entry / name / name, kit / "tests" / name,
                                ignore=shutil.ignore_patterns("config", "settings"))
                shutil.rmtree(entry / name)
        (kit / "tests/sched_switch/switch_bench").rename(kit / "switch_bench")
        tools.install_ibpbctl(sources, arch, kit / "ibpbctl")
        for file in PROGRAMS + OTHER_FILES:
            install(file, kit / file.name, 0o755 if file in PROGRAMS else 0o644)
        output("tar", "-czf", "kit.tar.gz", "--sort=name", "--owner=0", "--group=0", "--mode=a+rX",
               kit.name, cwd=entry)
        shutil.rmtree(kit)

    toolchain.need(sources.cache, arch)
    inputs = digest(toolchain.compiler_version(arch), digest_files(PROGRAMS + OTHER_FILES),
                    sources.patched.digest("^tools/|/uapi/"))
    return sources.cache.built(f"kit-{arch.name}-{inputs}", fill) / "kit.tar.gz"


def board_archive(sources: Sources, arch: Arch) -> Path:
    """Returns /board, with the unpacked kit and klibc's shell, but no other program or glibc."""
    def fill(root: Path, debian: Path) -> None:
        board = root / "board"
        unpack_debs(sources.cache, debian, arch, "klibc-utils", "libklibc")
        for folder in "bin", "dev", "proc", "sys", "tmp", "usr/lib":
            (board / folder).mkdir(parents=True)
        (board / "lib").symlink_to("usr/lib")
        shutil.copy(debian / "usr/lib/klibc/bin/sh", board / "bin")
        for library in debian.glob("usr/lib/klibc-*.so"):
            shutil.copy(library, board / "usr/lib")
        output("tar", "-xf", tarball, "-C", board)

    tarball = build_kit(sources, TARGETS.get(arch.name, arch))
    return cached_archive(sources.cache, f"board-{arch.name}-{tarball.parent.name}", fill)
