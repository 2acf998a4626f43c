# SPDX-License-Identifier: GPL-2.0
"""Keeps a directory equal to a manifest, and copies only the files that have changed.

A manifest has a line "PATH<tab>VERSION" for each file that can change. The one that a directory
was last made from lies beside it.
"""

import os
from collections.abc import Callable, Collection
from pathlib import Path

from lab.host.process import output
from lab.host.text import read_lines, text_of, write_lines


def beside(directory: Path, suffix: str) -> Path:
    return Path(f"{directory}.{suffix}")


def forget(directory: Path) -> None:
    for suffix in "manifest", "pending":
        beside(directory, suffix).unlink(missing_ok=True)


def update(directory: Path, manifest: Collection[str], origin_of: Callable[[str], Path]) -> None:
    """origin_of() returns the directory that holds the wanted version of a path."""
    recorded, pending = beside(directory, "manifest"), beside(directory, "pending")
    differing = set(read_lines(recorded)).symmetric_difference(manifest)
    # The paths stay on record until all are copied, in case this is interrupted.
    with pending.open("ab") as file:
        file.write(os.fsencode(text_of(line.partition("\t")[0] for line in differing)))
    to_copy: dict[Path, list[str]] = {}
    for path in sorted(set(read_lines(pending))):
        if os.path.lexists(origin_of(path) / path):
            to_copy.setdefault(origin_of(path), []).append(path)
        elif os.path.islink(directory / path) or os.path.isfile(directory / path):
            (directory / path).unlink()
    for origin, paths in to_copy.items():
        # Only new content gets a new time stamp. rsync renames into place, so the
        # other hard links to a file keep the old content.
        output("rsync", "--links", "--executability", "--checksum", "--files-from=-",
               f"{origin}/", directory, feed=text_of(paths))
    write_lines(beside(directory, "manifest.new"), manifest)
    beside(directory, "manifest.new").replace(recorded)
    pending.unlink()
