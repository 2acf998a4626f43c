# SPDX-License-Identifier: GPL-2.0
"""Holds what one command knows about one base, and boots each scenario at most once."""

from pathlib import Path

from lab.boot import steps
from lab.boot.initrd import Visit
from lab.boot.result import Boot
from lab.build import series, toolchain
from lab.build.source import Sources
from lab.host.cache import Cache
from lab.tables.catalog import Catalog
from lab.tables.records import Scenario
from lab.verdict.baseline import Baseline
from lab.verdict.faults import all_faults


class Lab:
    def __init__(self, base: str = "", tree: Path | None = None, as_is: bool = False,
                 cache: Cache | None = None) -> None:
        self.cache = cache or Cache()
        self.series = series.select(base, tree)
        self.base = self.series.base
        self.sources = Sources(self.cache, self.series, tree, as_is)
        self.catalog = Catalog(self.base, self.series.all_bases)
        self.baseline = Baseline(self.base)
        # Tells this lab's scenarios from those of another base in the same run.
        self.suffix = ""

    def for_base(self, base: str) -> "Lab":
        """Returns a lab for Debian's source of that base, whose logs go to the same run."""
        other = Lab(base, cache=self.cache)
        other.suffix = f"@{base}"
        return other

    def prepare(self, *scenarios: Scenario) -> None:
        """Checks the input, installs and patches at the start, so that a problem shows at once."""
        self.sources.check()
        for scenario in scenarios:
            steps.check_cpus(scenario, self.base)
        if scenarios:
            toolchain.need(self.cache, *dict.fromkeys(one.board.arch for one in scenarios))
            self.sources.patched

    def directory(self, scenario: Scenario) -> Path:
        return self.cache.run_dir / f"{scenario.name}{self.suffix}"

    def boot(self, scenario: Scenario, visit: Visit = Visit(), message: str = "") -> Boot:
        directory = self.directory(scenario)
        return self.cache.once(
            directory, lambda: steps.boot(self.sources, scenario, directory, visit, message))

    def faults(self, scenario: Scenario, allow_skips: bool = False) -> list[str]:
        """Boots the scenario, and those whose results it needs, and returns what is wrong."""
        def other(name: str) -> tuple[Scenario, Boot]:
            needed = self.catalog.scenario(name)
            return needed, self.boot(needed)

        def baseline(expression: str) -> float:
            return self.baseline.value(self.catalog.recorded_as(scenario.name), expression)

        found = list(all_faults(scenario, self.boot(scenario), other, baseline, allow_skips))
        if not found:
            # It is large, and only a failure needs to be repeated by hand.
            (self.directory(scenario) / "initrd.cpio").unlink(missing_ok=True)
        return found
