# SPDX-License-Identifier: GPL-2.0
"""Checks the series against the project's other files, and the bases against each other."""

import difflib
import os
import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

from lab.build.tools import SELFTESTS
from lab.host.process import output
from lab.host.text import read_lines, text_of
from lab.lint.linter import Check, Linter


def series_file(lint: Linter) -> Iterator[str]:
    listed = [patch.name for patch in lint.patches.values()]
    present = sorted(patch.name for patch in lint.series.directory.glob("*.patch"))
    for line in difflib.ndiff(listed, present):
        if fault := {"-": "out of order", "+": "not at its place"}.get(line[0]):
            yield f"{fault} in patches/series: {line[2:]}"


def trailers(lint: Linter) -> Iterator[str]:
    file = lint.scratch / "message"
    for patch in lint.patches.values():
        output("git", "mailinfo", file, os.devnull, cwd=lint.scratch,
               feed=text_of(read_lines(patch)))
        message = "\n" + text_of(read_lines(file)).rstrip()
        if not message.endswith("\nAssisted-by: LLM"):
            yield f"{patch.name} does not end in 'Assisted-by: LLM'"
        if "\nsigned-off-by:" in message.lower():
            yield f"{patch.name} has a Signed-off-by, which is the submitter's to add"


def contents(top: Path, files: Iterable[Path]) -> set[tuple[Path, bytes, int]]:
    return {(file.relative_to(top), file.read_bytes(), file.stat().st_mode & stat.S_IXUSR)
            for file in files if file.is_file()}


def selftests(lint: Linter) -> Iterator[str]:
    """selftests/ holds the collections that the series creates."""
    stock, patched = lint.sources.stock.source / SELFTESTS, lint.sources.patched.files / SELFTESTS
    theirs = [file for folder in patched.glob("*") if not (stock / folder.name).exists()
              for file in folder.rglob("*")]
    ours = [lint.root / path for path in lint.tracked if re.match("selftests/.*/", path)]
    differing = contents(lint.root / "selftests", ours) ^ contents(patched, theirs)
    for path in sorted({path for path, _, _ in differing}):
        yield f"selftests/{path} differs from the series"


def maintainers_entries(tree: Path) -> list[list[str]]:
    paragraphs = re.findall("(?:.+\n)+", text_of(read_lines(tree / "MAINTAINERS")))
    return [paragraph.splitlines() for paragraph in paragraphs]


def maintainers(lint: Linter) -> Iterator[str]:
    old_titles = {entry[0] for entry in maintainers_entries(lint.sources.stock.source)}
    added = [line for entry in maintainers_entries(lint.sources.patched.files)
             if entry[0] not in old_titles for line in entry]
    snippet = [line for line in read_lines(lint.root / "MAINTAINERS-snippet")
               if line and not line.startswith("#")]
    yield from difflib.unified_diff(snippet, added, "MAINTAINERS-snippet", "the series",
                                    lineterm="")


def cover_letter(lint: Linter) -> Iterator[str]:
    file = Path(*lint.series.call('echo "$series_cover"'))
    name, text, total = file.relative_to(lint.root), text_of(read_lines(file)), len(lint.patches)
    if not re.search(rf"^Subject: \[PATCH 0*/{total}\]", text, re.M):
        yield f"{name} does not announce {total} patches: run scripts/export"
    for placeholder in re.findall(r"\*\*\* [A-Z]* HERE \*\*\*", text):
        yield f"{name} still says {placeholder}"


def checks(lint: Linter) -> Iterator[Check]:
    lint.need("git")
    lint.patches  # A series that does not apply is one error, and not five.
    yield "patches/series lists every patch, in order", series_file(lint)
    yield "each patch ends in Assisted-by and has no Signed-off-by", trailers(lint)
    if not lint.series.is_partial:
        yield "selftests/ is identical to the series' copies", selftests(lint)
        yield "MAINTAINERS-snippet is what the series adds", maintainers(lint)
    yield "the cover letter is written and counts the patches", cover_letter(lint)


def differences(lint: Linter) -> Iterator[str]:
    if complaints := lint.series.call(
            'set -euo pipefail; . "$series_root/scripts/series/differences.sh";'
            " differences_compare check"):
        yield from complaints
        yield "scripts/differences shows them. Carry the change with scripts/carry, or run"
        yield "scripts/differences --record and give the reason in patches/differences."


def base_checks(lint: Linter) -> Iterator[Check]:
    lint.need("git")
    yield "the bases and the variants differ only as patches/differences records", differences(lint)
