# SPDX-License-Identifier: GPL-2.0
"""Checks what the project holds, and where."""

import re
from collections.abc import Iterator
from pathlib import Path

from lab.host.text import read_lines
from lab.lint.linter import Check, Linter

TOP_LEVEL = {"patches", "selftests", "configs", "scripts", "docs",
             "MAINTAINERS-snippet", "cover-letter.txt", "README", "COPYING"}


def top_level(lint: Linter) -> Iterator[str]:
    found = {path.split("/")[0] for path in lint.tracked if not path.startswith(".")}
    yield from (f"missing: {name}" for name in sorted(TOP_LEVEL - found))
    yield from (f"does not belong at the top: {name}" for name in sorted(found - TOP_LEVEL))


def binaries(lint: Linter) -> Iterator[str]:
    for path in lint.tracked:
        if b"\0" in (lint.root / path).read_bytes():
            yield f"{path} is a binary"


def licences(lint: Linter) -> Iterator[str]:
    for path in lint.shell_scripts() + lint.files(".c", ".h", ".awk", ".py"):
        if "SPDX-License-Identifier:" not in "".join(read_lines(lint.root / path)[:2]):
            yield f"{path} has no SPDX line"


def layers(package: Path) -> Iterator[str]:
    """The indented list in the package's docstring gives the order."""
    rows = re.findall(r"^    (\w+(?:, \w+)*)", (package / "__init__.py").read_text(), re.M)
    order = ", ".join(rows).split(", ")
    for file in sorted(set(package.rglob("*.py")) - set(package.glob("__*__.py"))):
        path = file.relative_to(package)
        layer = path.parts[0].removesuffix(".py")
        if layer not in order:
            yield f"scripts/lab/__init__.py does not list {layer}, which holds {file.name}"
            continue
        for used in re.findall(r"^ *(?:from|import) lab(?:\.| import )(\w+)", file.read_text(),
                               re.M):
            if used in order[order.index(layer) + 1:]:
                yield f"scripts/lab/{path} may not import {used}"


def needs_of_apply(lint: Linter) -> Iterator[str]:
    for path in lint.shell_scripts():
        if re.match("scripts/(apply$|series/)", path) and re.search(
                "scripts/(lab|tests)/|python", (lint.root / path).read_text()):
            yield f"{path} may use neither the lab nor Python"


def checks(lint: Linter) -> Iterator[Check]:
    yield "the top level holds what it should", top_level(lint)
    yield "no binary", binaries(lint)
    yield "every source file has an SPDX line", licences(lint)
    yield "scripts/apply needs only git and bash", needs_of_apply(lint)
    yield "the lab's layers import in one direction", layers(lint.root / "scripts/lab")
