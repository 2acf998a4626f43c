# SPDX-License-Identifier: GPL-2.0
"""The compilers and emulators of each architecture."""

import functools
from pathlib import Path

from lab.host import packages
from lab.host.cache import Cache
from lab.host.messages import say
from lab.host.process import output
from lab.host.text import read_lines
from lab.tables.records import Arch

LLVM_VERSION = 19
CLANG = f"clang-{LLVM_VERSION}"
CLANG_MAKE = f"LLVM=-{LLVM_VERSION}", f"CC=ccache {CLANG}"
CLANG_PACKAGES = CLANG, f"lld-{LLVM_VERSION}", f"llvm-{LLVM_VERSION}"


def compilers(arch: Arch) -> list[str]:
    """Returns the packages that it takes to build for it."""
    packages.debian_release()
    if arch.debian == output("dpkg", "--print-architecture"):
        return packages.BUILD
    triplet = arch.cross.rstrip("-").replace("_", "-")
    return [*packages.BUILD, f"gcc-{triplet}", f"libc6-dev-{arch.debian}-cross"]


def need(cache: Cache, *arches: Arch) -> None:
    """Installs what it takes to build for these, and to emulate them."""
    cache.once(arches, lambda: packages.need(
        cache, *(name for arch in arches for name in (*compilers(arch), *arch.packages))))


@functools.cache
def compiler_version(arch: Arch) -> str:
    return output(f"{arch.cross}gcc", "--version")


def show_warnings(log: Path) -> None:
    for line in dict.fromkeys(line for line in read_lines(log) if "warning:" in line):
        say(line)
