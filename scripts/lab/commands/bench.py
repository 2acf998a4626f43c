# SPDX-License-Identifier: GPL-2.0
"""scripts/bench: counts the work of stock and patched kernels, built from the same config."""

import argparse

from lab.bench import chart, report, runs
from lab.bench.documents import update_docs
from lab.bench.record import record
from lab.bench.rows import rows_of
from lab.boot.result import Figures
from lab.commands.options import Parser, open_lab
from lab.host.messages import LabError, say
from lab.host.text import text_of
from lab.lab import Lab

DESCRIPTION = """\
Prints the kernel instructions, calls, indirect calls, barriers and PMR
accesses per operation, for stock and patched kernels side by side.
These are an emulator's counts, not times. See docs/measuring.md."""
OUTPUTS = {"table.txt": report.table, "results.json": report.as_json, "chart.svg": chart.draw}


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser("bench", DESCRIPTION,
                    "Every run leaves the table, the JSON and the chart beside its logs.")
    parser.add_argument("words", metavar="NAME", nargs="*",
                        help="ARCH, SET or SET-MODE; with --record, a scenario")
    parser.add_argument("--json", dest="output", action="store_const", const="results.json",
                        default="table.txt", help="print JSON in place of the table")
    parser.add_argument("--chart", dest="output", action="store_const", const="chart.svg",
                        help="print an SVG bar chart in place of the table")
    parser.add_argument("--profile", metavar="LOAD",
                        help="print that load's instructions by function instead")
    parser.add_flag("--list", "list the comparisons, and run nothing")
    parser.add_flag("--record", "write these scenarios' figures to docs/figures/, and update the"
                    " documents (default: all that a baseline line or a document uses)")
    parser.add_flag("--update-docs", "only update the documents from docs/figures/")
    parser.add_source()
    parser.add_jobs()
    options = parser.parse_intermixed_args(arguments)
    if (options.record or options.update_docs) and (
            options.tree or options.no_apply or options.profile or options.list):
        raise LabError(
            "--record and --update-docs do not go with --tree, --no-apply, --profile or --list")
    return options


def compare(lab: Lab, chosen: list[runs.Comparison], options: argparse.Namespace) -> str:
    boots: dict[str, Figures] = {}
    runs.count(lab, sorted({name for one in chosen for name in one.scenarios}), options.jobs,
               boots.__setitem__)
    rows = [row for one in chosen for row in rows_of(one, boots)]
    for name, render in OUTPUTS.items():
        (lab.cache.run_dir / name).write_text(render(rows))
    say(f"The table, the JSON and the chart are in {lab.cache.run_dir}")
    if options.profile:
        return text_of(line for one in chosen
                       for line in report.profile(one, options.profile, boots))
    return OUTPUTS[options.output](rows)


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    lab = open_lab(options)
    lab.catalog.scenarios.read([runs.RUNS])
    if options.record:
        lab.catalog.read_test_scenarios()
        record(lab, options.words, options.jobs)
    if options.record or options.update_docs:
        update_docs()
        return 0
    chosen = runs.choose(lab.catalog, options.words, options.profile)
    print(text_of(one.name for one in chosen) if options.list else compare(lab, chosen, options),
          end="")
    return 0
