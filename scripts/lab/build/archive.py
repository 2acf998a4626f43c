# SPDX-License-Identifier: GPL-2.0
"""The guest's cpio archives. The kernel unpacks several in a row, so a boot just joins them."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from lab.host.cache import Cache
from lab.host.process import output


def pack(root: Path) -> Path:
    """Replaces the directory by an archive, and returns that."""
    archive = root.with_suffix(".cpio")
    output("chmod", "-R", "a+rX,u+w", root)
    paths = sorted(os.path.join(folder, name) for folder, folders, files in os.walk(root)
                   for name in folders + files)
    # Other times or inode numbers take the guest other instructions to parse.
    for path in paths:
        os.utime(path, (0, 0), follow_symlinks=False)
    output("cpio", "--quiet", "--reproducible", "--null", "-o", "-H", "newc", "-R", "0:0",
           "-O", archive, cwd=root,
           feed="".join(f"{os.path.relpath(path, root)}\0" for path in paths))
    shutil.rmtree(root)
    return archive


def cached_archive(cache: Cache, name: str, fill: Callable[[Path, Path], object]) -> Path:
    """fill() is given the archive's root and a scratch directory, unless the cache has it."""
    def fill_and_pack(entry: Path) -> None:
        for folder in "root", "scratch":
            (entry / folder).mkdir()
        fill(entry / "root", entry / "scratch")
        shutil.rmtree(entry / "scratch")
        pack(entry / "root")

    return cache.built(name, fill_and_pack) / "root.cpio"


def install(file: Path, destination: Path, mode: int = 0o755) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, destination)
    destination.chmod(mode)
