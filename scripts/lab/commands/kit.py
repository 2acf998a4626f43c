# SPDX-License-Identifier: GPL-2.0
"""scripts/kit: writes the kit for a real board, or compares two of its reports."""

import os
import shutil
from pathlib import Path

from lab.build.kit import KIT, TARGETS, build_kit
from lab.commands.options import Parser, path
from lab.host.messages import LabError
from lab.lab import Lab

DESCRIPTION = """\
Writes FILE, which holds the kselftests, ibpbctl and the switch benchmark, linked
statically. It serves every base, and stock kernels too. Unpack it on the board,
and run as root: sh ibpb-kit/run >report

scripts/kit --compare REPORT REPORT shows how two such reports differ."""


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["--compare"]:
        os.execvp("sh", ["sh", str(KIT / "compare"), *arguments[1:]])
    parser = Parser("kit", DESCRIPTION)
    parser.add_argument("arch", choices=TARGETS,
                        help="arm needs no VFP, and armhf no CONFIG_KUSER_HELPERS")
    parser.add_argument("file", metavar="FILE", nargs="?", type=path,
                        help="default: ibpb-kit-ARCH.tar.gz")
    options = parser.parse_args(arguments)
    file = options.file or Path(f"ibpb-kit-{options.arch}.tar.gz")
    if os.path.lexists(file):
        raise LabError(f"{file} exists", "Remove it, or name another file.")
    if not file.parent.is_dir() or not os.access(file.parent, os.W_OK):
        raise LabError(f"cannot create {file}", "Its directory must exist and be writable.")

    tarball = build_kit(Lab(os.environ.get("LAB_BASE", "")).sources, TARGETS[options.arch])
    try:
        shutil.copyfile(tarball, file)
    except OSError as error:
        file.unlink(missing_ok=True)
        raise LabError(f"cannot write {file}: {error.strerror}") from None
    print(f"Wrote {file}. On the board, as root: tar -xzf {file.name} && sh ibpb-kit/run >report")
    return 0
