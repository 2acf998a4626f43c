# SPDX-License-Identifier: GPL-2.0
"""Writes the recorded figures into the docs, the README and the cover letters."""

import re
from collections.abc import Iterator
from pathlib import Path

from lab import ROOT
from lab.bench import chart, templates
from lab.bench.rows import make_row, metrics_of
from lab.bench.runs import Comparison
from lab.bench.templates import NUMBER, Rows
from lab.host.messages import LabError, listing, say
from lab.host.text import text_of
from lab.verdict.baseline import Baseline
from lab.verdict.expect import evaluate, figures_in

FILES = "README", "cover-letter.txt", "docs/performance.svg"
MARKED = re.compile(r"^(<!-- generated table: (.*) -->\n)(?:\|.*\n?)*", re.M)
PLAIN = {templates.HEADLINE_TITLE: templates.HEADLINE, templates.COUNTS_TITLE: templates.COUNTS}


def charted() -> Iterator[tuple[Comparison, str, dict[str, str]]]:
    """Yields each comparison with its load, and the metrics that get a bar."""
    for name, load in templates.CHARTED.items():
        yield Comparison(name), load, {bar: metrics_of(load)[bar] for bar in chart.BARS[load]}


def figures_shown(baseline: str) -> set[str]:
    """Returns those of that baseline which a table or the chart uses, as SCENARIO:NAME.key."""
    cells = [cell for rows in [*templates.MARKDOWN.values(), *PLAIN.values()]
             for row in rows for cell in row]
    names = {name for match in NUMBER.finditer(" ".join(cells)) if match["baseline"] == baseline
             for name in figures_in(match["expression"])}
    if baseline == templates.BASE:
        for comparison, _, metrics in charted():
            names |= {f"{scenario}:{name}" for scenario in comparison.scenarios
                      for name in figures_in(" ".join(metrics.values()))}
    return names


def missing_error(baseline: str, names: set[str]) -> LabError:
    command = "bench-services --record" if baseline == "services" else (
        f"bench --record --base {baseline}")
    scenarios = sorted({name.partition(":")[0] for name in names})
    return LabError(f"docs/figures/{baseline}.txt lacks figures that are in use, such as"
                    f" {min(names)}", f"Run: scripts/{command} {' '.join(scenarios)}")


class Documents:
    def __init__(self, root: Path = ROOT) -> None:
        self.root = root
        self._baselines: dict[str, Baseline] = {}

    def baseline(self, name: str) -> Baseline:
        if name not in self._baselines:
            baseline = Baseline(name, self.root / "docs/figures")
            if missing := figures_shown(name) - set(baseline.figures):
                raise missing_error(name, missing)
            self._baselines[name] = baseline
        return self._baselines[name]

    def filled(self, rows: Rows) -> Rows:
        def value(match: re.Match[str]) -> str:
            result = evaluate(match["expression"], self.baseline(match["baseline"]).figures)
            decimals = match["decimals"]
            return templates.percent(result) if decimals == "%" else f"{result:z,.{decimals}f}"

        return [[NUMBER.sub(value, cell) for cell in row] for row in rows]

    def markdown(self, page: Path, text: str) -> str:
        def table(match: re.Match[str]) -> str:
            if match[2] not in templates.MARKDOWN:
                raise LabError(f"{page} asks for the unknown table '{match[2]}'",
                               listing("Valid", templates.MARKDOWN))
            rows = self.filled(templates.MARKDOWN[match[2]])
            head, *body = (f"| {' | '.join(row)} |" for row in rows)
            return match[1] + text_of([head, "|---" * len(rows[0]) + "|", *body])

        return MARKED.sub(table, text)

    def plain(self, file: Path, text: str, *titles: str) -> str:
        """A table is the indented lines below its title, and may be aligned in any way."""
        for title in titles:
            match = re.search(rf"^ +{re.escape(title)}.*\n((?: +\S.*\n)*)", text, re.M)
            if not match:
                raise LabError(f"{file} has no indented line '{title}', which heads a table")
            table = text_of(f"  {label:50} {' '.join(f'{cell:7}' for cell in cells)}".rstrip()
                            for label, *cells in self.filled(PLAIN[title]))
            if table.split() != match[1].split():
                text = text[:match.start(1)] + table + text[match.end(1):]
        return text

    def chart(self) -> str:
        baseline = self.baseline(templates.BASE)
        return chart.draw([
            make_row(comparison, load, metrics,
                     {name: baseline.of(name) for name in comparison.scenarios})
            for comparison, load, metrics in charted()])

    def refreshed(self, file: Path, text: str) -> str:
        if file.suffix == ".md":
            return self.markdown(file, text)
        if file.suffix == ".svg":
            return self.chart()
        if file.name == "README":
            return self.plain(file, text, templates.HEADLINE_TITLE)
        # Another base's cover letter may do without the tables.
        has_tables = file.parent == self.root or templates.HEADLINE_TITLE in text
        return self.plain(file, text, *PLAIN) if has_tables else text

    def stale(self) -> dict[Path, str]:
        """Returns the files that are out of date, each with its new text."""
        files = [*(self.root / name for name in FILES), *self.root.glob("docs/*.md"),
                 *self.root.glob("patches/*/cover-letter.txt")]
        old = {file: file.read_text() for file in files}
        new = {file: self.refreshed(file, text) for file, text in old.items()}
        marked = {match[2] for text in old.values() for match in MARKED.finditer(text)}
        if unused := sorted(templates.MARKDOWN.keys() - marked):
            raise LabError(f"no page in docs/ has the line '<!-- generated table: {unused[0]} -->'")
        return {file: text for file, text in new.items() if text != old[file]}


def update_docs(root: Path = ROOT) -> None:
    """Regenerates every table and the chart. After an error it has changed nothing."""
    for file, text in Documents(root).stale().items():
        file.write_text(text)
        say(f"Updated {file.relative_to(root)}")
