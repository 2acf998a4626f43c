# SPDX-License-Identifier: GPL-2.0
"""Chooses among the comparisons in runs.ini, and boots scenarios for their figures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from lab import LAB
from lab.boot.result import Figures
from lab.host.jobs import side_by_side
from lab.host.messages import LabError, listing, say
from lab.lab import Lab
from lab.tables.catalog import Catalog
from lab.verdict.expect import baseline_figures, scenarios_in

RUNS = LAB / "bench/runs.ini"


@dataclass(frozen=True)
class Comparison:
    """A patched boot named bench-SET-MODE, against bench-SET-stock."""

    name: str

    @property
    def set(self) -> str:
        return self.name.rpartition("-")[0]

    @property
    def mode(self) -> str:
        return self.name.rpartition("-")[2]

    @property
    def arch(self) -> str:
        return self.name.partition("-")[0]

    @property
    def scenarios(self) -> tuple[str, str]:
        return f"bench-{self.set}-stock", f"bench-{self.name}"


def loads_of(catalog: Catalog, comparison: Comparison) -> list[str]:
    commands = [line.split() for line in catalog.scenario(comparison.scenarios[1]).run]
    return [words[-2] if words[0] == "bench-load" else words[1]
            for words in commands if words[0] in ("bench-load", "count-window")]


def choose(catalog: Catalog, words: Sequence[str], load: str | None = None) -> list[Comparison]:
    """Returns those whose names start with one of the words, and that run the load."""
    def matches(comparison: Comparison, word: str) -> bool:
        return f"{comparison.name}-".startswith(f"{word}-")

    known = [Comparison(name.removeprefix("bench-")) for name in catalog.scenarios.names
             if not name.endswith("-stock")]
    for word in words:
        if not any(matches(one, word) for one in known):
            raise LabError(f"no comparison is named '{word}'",
                           listing("Valid", (one.name for one in known)))
    named = [one for one in known if not words or any(matches(one, word) for word in words)]
    chosen = [one for one in named if load is None or load in loads_of(catalog, one)]
    if not chosen:
        loads = {name for one in named for name in loads_of(catalog, one)}
        raise LabError(f"none of these comparisons has the load '{load}'",
                       listing("Loads", sorted(loads)))
    return chosen


def count(lab: Lab, names: Sequence[str], jobs: int, take: Callable[[str, Figures], None]) -> None:
    """Hands over the figures of each boot that passes. The others raise one error at the end."""
    def boot(name: str) -> str:
        scenario = lab.catalog.scenario(name)
        # Leave out the claims that need what is about to be recorded, or more kernels.
        alone = replace(scenario, control="", expect=tuple(
            line for line in scenario.expect if not baseline_figures(line) + scenarios_in(line)))
        try:
            if faults := lab.faults(alone, allow_skips=bool(scenario.control)):
                raise LabError("its boot has faults:", *faults, f"Logs: {lab.directory(alone)}")
            take(name, lab.boot(alone).figures)
        except LabError as error:
            return f"{name} failed: {error}"
        say(f"Counted {name.removeprefix('bench-')}")
        return ""

    lab.prepare(*map(lab.catalog.scenario, names))
    if failures := list(filter(None, side_by_side(jobs, boot, names))):
        raise LabError("\n".join(failures))
