# SPDX-License-Identifier: GPL-2.0
"""scripts/bench-services: counts the barriers of Debian's own services, under each policy."""

import argparse
from collections.abc import Sequence

from lab.bench.documents import update_docs
from lab.boot.result import Figures
from lab.commands.options import Parser
from lab.debian import BOOTS, timing
from lab.debian.counting import RUNS, count_boot
from lab.debian.figures import ARCHES, table
from lab.debian.machine import time_limit
from lab.host.messages import LabError, listing
from lab.host.text import text_of, write_lines
from lab.lab import Lab
from lab.verdict.baseline import Baseline

DESCRIPTION = f"""\
Boots Debian 12, loads its PostgreSQL, nginx, php-fpm and Redis from outside,
runs two users' jobs, and prints the barriers per request, as medians of {RUNS} runs.
These are an emulator's counts, not times. See docs/measuring.md."""


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser("bench-services", DESCRIPTION)
    parser.add_argument("words", metavar="ARCH | BOOT", nargs="*", help="default: every boot")
    parser.add_flag("--host", "boot nothing, and time a private PostgreSQL on this machine's own"
                    " kernel, with and without barriers")
    parser.add_flag("--list", "list the boots, and run nothing")
    parser.add_flag("--record", "also write the figures to docs/figures/services.txt, and update"
                    " the documents that show them")
    parser.add_base()
    return parser.parse_intermixed_args(arguments)


def choose(boots: Sequence[str], words: Sequence[str]) -> list[str]:
    for word in words:
        if word not in (*ARCHES, *boots):
            raise LabError(f"no boot is named '{word}'", listing("Valid", [*ARCHES, *boots]))
    return [boot for boot in boots if not words or boot in words or boot.partition("-")[0] in words]


def save(baseline: Baseline, name: str, figures: Figures) -> None:
    baseline.replace(name, figures)
    baseline.save()


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    if options.host and (options.list or options.words):
        raise LabError("--host boots nothing, so it takes no boot and no --list")
    lab = Lab(options.base)
    if options.record and not lab.series.is_default:
        raise LabError(f"the documents quote Linux {lab.series.bases[0]},"
                       " so --record does not go with another base")
    lab.catalog.scenarios.read([BOOTS])
    boots = choose(lab.catalog.scenarios.names, options.words)
    if options.list:
        print(text_of(boots), end="")
        return 0

    def record(name: str, figures: Figures) -> None:
        if options.record:
            with lab.cache.lock("baseline-services"):
                save(Baseline("services"), name, figures)

    if options.host:
        figures = timing.measure(lab.cache)
        write_lines(lab.cache.run_dir / "figures", map("=".join, figures.items()))
        print(text_of(timing.report(figures)), end="")
        record("host", figures)
    else:
        time_limit()  # A bad LAB_TIMEOUT_SCALE must show before the builds.
        results = Baseline("figures", lab.cache.run_dir)
        for name in boots:
            figures = count_boot(lab, lab.catalog.scenario(name))
            save(results, name, figures)
            record(name, figures)
        print(text_of(table(results.figures)), end="")
    if options.record:
        update_docs()
    return 0
