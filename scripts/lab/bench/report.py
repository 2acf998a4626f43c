# SPDX-License-Identifier: GPL-2.0
"""Prints the results of comparisons as a table, as JSON or as a profile."""

import itertools
import json
from collections.abc import Iterator, Mapping, Sequence

from lab.bench.rows import NEGLIGIBLE, Row, by_function
from lab.bench.runs import Comparison
from lab.boot.result import Figures
from lab.host.text import text_of

TITLES = {"instructions": "instructions", "calls": "calls", "indirect_calls": "indirect calls",
          "barriers": "barriers", "pmr_accesses": "PMR accesses"}
CELL = "{:>7} {:>7} {:>5}"
UNIT = "kernel counts for one operation, under QEMU"


def cell(metric: str, stock: float, patched: float) -> str:
    decimals = 0 if stock >= 1000 else 2 if metric == "barriers" else 1
    ratio = f"{patched / stock:.3f}" if stock >= NEGLIGIBLE else "-"
    return CELL.format(f"{stock:.{decimals}f}", f"{patched:.{decimals}f}", ratio)


def table(rows: Sequence[Row]) -> str:
    def line(load: str, cells: Sequence[str]) -> str:
        return " | ".join([f"{load:9}", *(f"{text:21}" for text in cells)]).rstrip()

    lines = ["Kernel counts per operation, under QEMU. They are not times."]
    for comparison, its_rows in itertools.groupby(rows, lambda row: row.comparison):
        shown = [name for name in TITLES if name != "pmr_accesses" or comparison.arch == "arm64"]
        option = "no option" if comparison.mode == "default" else f"ibpb={comparison.mode}"
        lines += ["", f"{comparison.set}, {option}", line("", [TITLES[name] for name in shown]),
                  line("", [CELL.format("stock", "patched", "ratio")] * len(shown))]
        for row in its_rows:
            lines.append(line(row.load, [cell(name, *row.counts[name])
                                         for name in shown if name in row.counts]))
    return text_of(lines)


def as_json(rows: Sequence[Row]) -> str:
    def result(row: Row) -> dict[str, object]:
        counts = {metric: {"stock": stock, "patched": patched,
                           "ratio": round(patched / stock, 4) if stock else None}
                  for metric, (stock, patched) in row.counts.items()}
        return {"arch": row.comparison.arch, "set": row.comparison.set,
                "mode": row.comparison.mode, "load": row.load, **counts}

    # With one result on each line, grep and diff work on it.
    results = ",\n ".join(json.dumps(result(row)) for row in rows)
    return f'{{"unit": "{UNIT}", "results": [\n {results}\n]}}\n'


def profile(comparison: Comparison, load: str, boots: Mapping[str, Figures]) -> Iterator[str]:
    stock, patched = (by_function(boots[name], load) for name in comparison.scenarios)
    yield f"\n{comparison.name}: instructions per operation of {load}"
    yield f"{'stock':>9} {'patched':>9} {'change':>9}  function"
    for name in sorted(stock | patched, key=lambda name: (-round(patched.get(name, 0), 1), name)):
        before, after = stock.get(name, 0), patched.get(name, 0)
        if before + after >= 1:
            yield f"{before:9.1f} {after:9.1f} {after - before:+9.1f}  {name}"
