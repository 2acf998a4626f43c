# SPDX-License-Identifier: GPL-2.0
"""The user's own files, which scripts/run --add puts into the guest's /bin."""

import os
from pathlib import Path

from lab.host.messages import LabError
from lab.tables.records import Arch

# They share the guest's memory, of which the smallest board has 512 MiB.
MAX_MEBIBYTES = 64
MAX_FILES = 10000
# ELF's e_machine, of an architecture's own programs and of its 32-bit ones.
MACHINES = {"arm": [40], "arm64": [183, 40], "x86": [62, 3]}


def check_program(file: Path, arch: Arch) -> None:
    with file.open("rb") as program:
        header = program.read(20)
    if (header.startswith(b"\x7fELF") and os.access(file, os.X_OK)
            and int.from_bytes(header[18:], "little") not in MACHINES[arch.name]):
        raise LabError(f"{file} is not a program for {arch.name}",
                       f"Build it with {arch.cross}gcc.")


def list_additions(folders: list[Path], arch: Arch) -> dict[Path, Path]:
    """Returns each file by its path below /bin. A later folder wins."""
    def refuse(error: OSError) -> None:
        raise LabError(f"--add cannot read the directory '{error.filename}': {error.strerror}")

    files, size = {}, 0
    for folder in folders:
        for parent, children, names in os.walk(folder, onerror=refuse, followlinks=True):
            children[:] = [child for child in children if child != ".git"]
            for file in (Path(parent, name) for name in names):
                if not file.is_file():
                    raise LabError(f"--add takes only files and directories, and {file} is neither")
                check_program(file, arch)
                files[file.relative_to(folder)] = file
                size += file.stat().st_size
                if size > MAX_MEBIBYTES << 20 or len(files) > MAX_FILES:
                    raise LabError(f"--add takes at most {MAX_MEBIBYTES} MiB in {MAX_FILES} files,"
                                   f" and {folder} brings more")
    return files
