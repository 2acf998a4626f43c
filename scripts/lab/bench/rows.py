# SPDX-License-Identifier: GPL-2.0
"""Turns the figures of a stock and of a patched boot into counts for one operation."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from lab.bench.runs import Comparison
from lab.boot.result import Figures
from lab.host.messages import LabError
from lab.verdict.expect import evaluate

# A smaller count is printed as 0.00, so no ratio is based on it.
NEGLIGIBLE = 0.005
DRIVER = "stmmac_", "ndesc_", "sun8i_dwmac_"
TAIL = {"instructions": "pipe.span_insns / pipe.spans",
        "calls": "pipe.span_calls / pipe.spans",
        "indirect_calls": "pipe.span_indirect_calls / pipe.spans"}


def metrics_of(load: str) -> dict[str, str]:
    """Returns each metric's expression."""
    return TAIL if load == "tail" else {
        "instructions": f"{load}.kernel_insns / {load}.ops",
        "calls": f"{load}.calls / {load}.ops",
        "indirect_calls": f"{load}.indirect_calls / {load}.ops",
        "barriers": f"{load}.barriers / {load}.ops",
        "pmr_accesses": f"({load}.pmr_reads + {load}.pmr_writes) / {load}.ops"}


@dataclass(frozen=True)
class Row:
    comparison: Comparison
    load: str
    counts: Mapping[str, tuple[float, float]]  # Stock and patched, by metric.


def by_function(figures: Figures, load: str) -> dict[str, float]:
    """Returns the instructions for one operation. The compiler's clones count as their function."""
    totals: Counter[str] = Counter()
    for name, value in figures.items():
        if match := re.fullmatch(rf"{re.escape(load)}\.fn\.(.*?)(\.(isra|constprop|part|cold).*)?",
                                 name):
            totals[match[1]] += int(value)
    return {name: evaluate(f"{total} / {load}.ops", figures) for name, total in totals.items()}


def make_row(comparison: Comparison, load: str, metrics: Mapping[str, str],
             boots: Mapping[str, Figures]) -> Row:
    def value(expression: str, scenario: str) -> float:
        try:
            return round(evaluate(expression, boots[scenario]), 3)
        except LabError as error:
            raise LabError(f"in {scenario}, {error}") from None

    stock, patched = comparison.scenarios
    return Row(comparison, load, {metric: (value(expression, stock), value(expression, patched))
                                  for metric, expression in metrics.items()})


def rows_of(comparison: Comparison, boots: Mapping[str, Figures]) -> Iterator[Row]:
    """A boot that measures the switch tail gives that in place of the whole load."""
    def driver(scenario: str) -> float:
        functions = by_function(boots[scenario], "frames")
        return round(sum(functions[name] for name in functions if name.startswith(DRIVER)), 3)

    stock, patched = comparison.scenarios
    for window in [name.removesuffix(".ops") for name in boots[patched] if name.endswith(".ops")]:
        load = "tail" if f"{window}.spans" in boots[patched] else window
        yield make_row(comparison, load, metrics_of(load), boots)
        if load == "frames":
            yield Row(comparison, "driver", {"instructions": (driver(stock), driver(patched))})
