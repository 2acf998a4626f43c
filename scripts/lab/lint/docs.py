# SPDX-License-Identifier: GPL-2.0
"""Checks that the series adds no warning to "make htmldocs".

All of it would take half an hour, so the untouched pages are taken out, of stock too.
"""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from lab.build.tree import Tree
from lab.build.workspace import open_workspace
from lab.host import cache
from lab.host.messages import LabError, say
from lab.host.process import logged
from lab.host.text import read_lines
from lab.lint.linter import Check, Linter
from lab.lint.warnings import new_warnings

# The root, and the pages that show the touched text files.
ALWAYS = ["index.rst", *(f"admin-guide/{name}.rst" for name in (
    "kernel-parameters", "abi", "abi-testing", "abi-testing-files"))]
PAGE = re.compile(r"\.rst$|^ABI/.*/|^netlink/specs/")


def build(top: Path, kept: Collection[str], what: str, log: Path) -> list[str]:
    folder = top / "Documentation"
    for file in list(folder.rglob("*")):
        path = str(file.relative_to(folder))
        if PAGE.search(path) and path not in kept and not file.is_dir():
            file.unlink()
    # Debian's Python is the one that has Sphinx.
    logged(log, f"building {what}", "make", "SPHINXOPTS=-j 1", "htmldocs", cwd=top,
           env={"PATH": "/usr/bin:/bin"})
    for page in kept:
        if page.endswith(".rst") and (folder / page).exists():
            if not read_lines((folder / "output" / page).with_suffix(".html")):
                raise LabError(f"Sphinx did not write {page}", f"Log: {log}")
    return [line.replace(f"{top}/", "") for line in read_lines(log)
            if re.search("[Ww]arning|WARNING|ERROR|CRITICAL", line)]


def warnings(lint: Linter, name: str, tree: Tree, kept: Collection[str]) -> list[str]:
    def work() -> list[str]:
        what = f"the {name} documentation"
        say(f"Building {what}")
        with open_workspace(lint.cache, f"docs-{name}", tree) as workspace:
            try:
                return build(workspace.path, kept, what, lint.cache.log(f"docs-{name}"))
            finally:
                cache.remove(workspace.path)  # The next run needs a whole one.

    return lint.remembered("docs", work, kept, tree.digest(), cache.digest_files([Path(__file__)]))


def added_warnings(lint: Linter, kept: Collection[str]) -> Iterator[str]:
    yield from new_warnings(warnings(lint, "stock", lint.sources.stock, kept),
                            warnings(lint, "patched", lint.sources.patched, kept))


def checks(lint: Linter) -> Iterator[Check]:
    touched = [path.partition("/")[2] for path in lint.touched if path.startswith("Documentation/")]
    lint.need("python3-sphinx", "python3-yaml")
    yield (f"no new warning from the {len(touched)} touched files in Documentation/",
           added_warnings(lint, ALWAYS + touched))
