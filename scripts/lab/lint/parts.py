# SPDX-License-Identifier: GPL-2.0
"""The parts of the lint by name, and how one is run."""

from collections.abc import Callable, Iterator

from lab.host.messages import LabError
from lab.lint import changes, checkpatch, docs, kernel, layout, scripts, series, userspace
from lab.lint.linter import Check, Linter

Parts = dict[str, tuple[Callable[[Linter], Iterator[Check]], str]]

DEFAULT: Parts = {
    "layout": (layout.checks, "the top level, no binaries, SPDX lines, the lab's layers"),
    "series": (series.checks, "trailers, selftests/, MAINTAINERS-snippet, the cover letter"),
    "bases": (series.base_checks, "the bases and the variants differ only as recorded"),
    "shell": (scripts.shell_checks, "shellcheck on every script"),
    "python": (scripts.python_checks, "mypy --strict on the lab, and flake8 on its tests too"),
    "checkpatch": (checkpatch.checks,
                   "checkpatch --strict on every patch and on the lab's C files"),
    "userspace": (userspace.checks, "sparse on the tools, the selftests and the lab's C files"),
    "kernel": (kernel.checks, "no new sparse or W=1 warning on arm, arm64 and x86"),
}
BY_NAME: Parts = {
    "compile": (changes.checks, "what the patches have changed since the last commit compiles"),
    "configs": (kernel.config_checks,
                "no new W=1 warning from gcc or clang in scripts/lab/lint/configs.ini"),
    "prefixes": (kernel.prefix_checks, "the touched files compile after each patch"),
    "docs": (docs.checks, "no new warning from Sphinx"),
}
ALL = DEFAULT | BY_NAME


def run_part(lint: Linter, name: str) -> Iterator[tuple[str, list[str]]]:
    """Yields each check's title and complaints. An error in a check is one more complaint."""
    for title, complaints in ALL[name][0](lint):
        found: list[str] = []
        try:
            found += complaints
        except (LabError, OSError) as error:
            found += str(error).split("\n")
        yield title, found
