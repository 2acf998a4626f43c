# SPDX-License-Identifier: GPL-2.0
"""Each base's file "releases", which scripts/series/releases.sh describes, and the docs' table."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path

from lab.build.series import Series
from lab.host.downloads import version_order
from lab.host.messages import LabError
from lab.host.text import read_users_text, write_lines

PAGE = "docs/installing.md"
BEGIN, END = "<!-- releases: begin -->", "<!-- releases: end -->"
HEADER = ("# Written by scripts/releases --write, for scripts/package --release.",
          "# The release, whether plain git am works, and the variants that it needs.")
Results = dict[str, str]  # For each release, the rest of its row.


def write(series: Series, results: Results) -> None:
    rows = [f"{release} {results[release]}" for release in sorted(results, key=version_order)]
    write_lines(series.directory / "releases", [*HEADER, *rows])


def table(records: Iterable[Results]) -> list[str]:
    """Has one row for each run of a base's releases with the same result."""
    lines = ["| Releases tried | Plain `git am` | Variants used |", "|---|---|---|"]
    for results in records:
        for result, run in itertools.groupby(results, results.__getitem__):
            first, *others = run
            span = f"{len(others) + 1} from {first} to {others[-1]}" if others else first
            plain, *variants = result.split()
            plain = plain.replace("wrong", "applies, but gives a wrong tree")
            names = ", ".join(f"`{re.sub('-?[.]patch$', '', name)}`" for name in variants)
            lines.append(f"| {span} | {plain} | {names or 'none'} |")
    return lines


def page_with_table(root: Path) -> list[str]:
    lines = read_users_text(root / PAGE)
    if BEGIN not in lines or END not in lines[lines.index(BEGIN):]:
        raise LabError(f"{PAGE} needs the lines {BEGIN} and {END} around its table")
    records = [Series(base, root).releases_tried()
               for base in sorted(Series("", root).all_bases, key=version_order)]
    return lines[:lines.index(BEGIN) + 1] + table(records) + lines[lines.index(END):]


def write_page(root: Path) -> None:
    write_lines(root / PAGE, page_with_table(root))


def check_page(root: Path) -> None:
    if page_with_table(root) != read_users_text(root / PAGE):
        raise LabError("it is out of date: run scripts/releases --write")
