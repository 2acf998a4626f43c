# SPDX-License-Identifier: GPL-2.0
"""The option parser of every command, and the options that several have."""

import argparse
import os
from pathlib import Path
from typing import NoReturn

from lab.build.series import Series
from lab.host.messages import LabError, listing
from lab.host.process import CPUS
from lab.lab import Lab
from lab.tables import ini


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str, epilog: str = "") -> None:
        super().__init__(f"scripts/{command}", description=description, epilog=epilog,
                         allow_abbrev=False, formatter_class=argparse.RawDescriptionHelpFormatter)

    def error(self, message: str) -> NoReturn:
        options = [option for action in self._actions for option in action.option_strings[-1:]]
        raise LabError(message, listing("Valid", options) if "unrecognized" in message else "")

    def add_flag(self, option: str, text: str) -> None:
        self.add_argument(option, action="store_true", help=text)

    def add_count(self, option: str, text: str, default: int = 0) -> None:
        self.add_argument(option, metavar="N", type=lambda value: ini.count(option, value),
                          default=default, help=text)

    def add_jobs(self) -> None:
        self.add_count("--jobs", f"how many run at a time (default: {CPUS})", CPUS)

    def add_base(self) -> None:
        self.add_argument("--base", metavar="VERSION", default=os.environ.get("LAB_BASE", ""),
                          help=f"which Linux: {' '.join(Series('').all_bases)}"
                          " (default: the tree's, or the first)")

    def add_source(self) -> None:
        self.add_argument("--tree", metavar="PATH", type=path,
                          help="your kernel tree or tarball, which is only read")
        self.add_flag("--no-apply", "it holds the series already: build it as it stands")
        self.add_base()


def path(text: str) -> Path:
    """An unset shell variable must not stand for the current directory."""
    if not text:
        raise argparse.ArgumentTypeError("it needs a path")
    return Path(text)


def open_lab(options: argparse.Namespace, allow_partial: bool = False) -> Lab:
    """Returns the lab that the options of add_source() describe."""
    lab = Lab(options.base, options.tree, options.no_apply)
    if lab.series.is_partial and not allow_partial:
        raise LabError(f"Linux {lab.base} has only a part of the series, and no modes to compare",
                       "Use scripts/test, or scripts/run with --run or --shell.")
    return lab
