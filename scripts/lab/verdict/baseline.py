# SPDX-License-Identifier: GPL-2.0
"""The recorded figures of one base, which expect lines and the tables in the docs are based on.

Each line of the file is "SCENARIO:NAME key=value key=value ...".
"""

from collections.abc import Mapping
from pathlib import Path

from lab import ROOT
from lab.boot.result import Figures
from lab.host.messages import LabError
from lab.host.text import read_lines, write_lines
from lab.verdict.expect import evaluate

HEADER = "# Written by scripts/bench and scripts/bench-services with --record. Do not edit."


class Baseline:
    def __init__(self, name: str, folder: Path = ROOT / "docs/figures") -> None:
        self.name, self.file = name, folder / f"{name}.txt"
        # By SCENARIO:NAME.key.
        self.figures: Figures = {}
        for line in read_lines(self.file):
            if line.strip() and not line.startswith("#"):
                window, *settings = line.split()
                for key, _, value in (setting.partition("=") for setting in settings):
                    self.figures[f"{window}.{key}"] = value

    def of(self, scenario: str) -> Figures:
        """Returns the figures as that scenario's boot left them."""
        prefix = f"{scenario}:"
        return {name.removeprefix(prefix): value for name, value in self.figures.items()
                if name.startswith(prefix)}

    def value(self, scenario: str, expression: str) -> float:
        try:
            return evaluate(expression, {**self.figures, **self.of(scenario)})
        except LabError as error:
            raise LabError(f"in the baseline of Linux {self.name}, {error};"
                           f" run scripts/bench --record --base {self.name} {scenario}") from None

    def replace(self, scenario: str, figures: Mapping[str, str]) -> None:
        self.figures = {name: value for name, value in self.figures.items()
                        if not name.startswith(f"{scenario}:")}
        self.figures.update({f"{scenario}:{name}": value for name, value in figures.items()})

    def save(self) -> None:
        lines: dict[str, str] = {}
        for name, value in self.figures.items():
            window, _, key = name.partition(".")
            lines[window] = f"{lines.get(window, window)} {key}={value}"
        write_lines(self.file.with_suffix(".new"), [HEADER, *sorted(lines.values())])
        self.file.with_suffix(".new").replace(self.file)
