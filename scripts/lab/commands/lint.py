# SPDX-License-Identifier: GPL-2.0
"""scripts/lint: static checks of the series and of the project's own files."""

import tempfile
from pathlib import Path

from lab.commands.options import Parser, path
from lab.host.messages import LabError, listing
from lab.lab import Lab
from lab.lint import parts
from lab.lint.linter import Linter


def describe(some: parts.Parts) -> str:
    return "".join(f"\n  {name:12}{text}" for name, (_, text) in some.items())


def main(arguments: list[str]) -> int:
    parser = Parser("lint", 'Prints "ok" or "not ok" for each check.',
                    f"Without a PART, these run:{describe(parts.DEFAULT)}\n\n"
                    f"These run only by name:{describe(parts.BY_NAME)}")
    parser.add_argument("parts", metavar="PART", nargs="*", default=[], help="see below")
    parser.add_base()
    parser.add_argument("--tree", type=path,
                        help="an unpatched kernel tree or tarball, in place of Debian's")
    parser.add_argument("--only", metavar="GLOB", default="*", help="for configs and prefixes:"
                        " only the kernels that match, such as '*-clang'")
    options = parser.parse_intermixed_args(arguments)
    for name in options.parts:
        if name not in parts.ALL:
            raise LabError(f"unknown part {name}", listing("Valid", parts.ALL))
    sources = Lab(options.base, options.tree).sources
    sources.check()

    failed = False
    with tempfile.TemporaryDirectory() as scratch:
        lint = Linter(sources, Path(scratch), options.only)
        for name in options.parts or parts.DEFAULT:
            for title, complaints in parts.run_part(lint, name):
                print(f"{'not ok' if complaints else 'ok'} - lint: {title}", *complaints,
                      sep="\n# ")
                failed |= bool(complaints)
    return int(failed)
