# SPDX-License-Identifier: GPL-2.0
"""Debian's PostgreSQL for the host. Its package would start a server, so it is only unpacked."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from lab.host import downloads, packages
from lab.host.cache import Cache
from lab.host.process import output
from lab.host.text import read_lines, write_lines

VERSIONS = {"bookworm": 15, "trixie": 17}


@dataclass(frozen=True)
class Package:
    root: Path
    programs: str  # Their directory, below the root.
    libraries: list[str]  # The packages that the server needs, less those of its JIT compiler.


def unpack(cache: Cache) -> Package:
    version = VERSIONS[packages.debian_release()]
    name, home = f"postgresql-{version}", f"usr/lib/postgresql/{version}"

    def fill(entry: Path) -> None:
        [deb] = downloads.download(cache, entry, output("dpkg", "--print-architecture"), name)
        output("dpkg-deb", "-x", deb, entry)
        depends = output("dpkg-deb", "-f", deb, "Depends")
        write_lines(entry / "libraries", re.findall("(?:^|, )(lib(?!llvm)[^ ,]+|tzdata)", depends))
        shutil.rmtree(entry / home / "lib/bitcode", ignore_errors=True)
        deb.unlink()

    root = cache.built(name, fill)
    return Package(root, f"{home}/bin", read_lines(root / "libraries"))
