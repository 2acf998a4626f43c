# SPDX-License-Identifier: GPL-2.0
"""Records the baseline of one base: the figures that expect lines and the documents use."""

from collections.abc import Sequence

from lab.bench.documents import figures_shown, missing_error
from lab.bench.runs import count
from lab.boot.result import Figures
from lab.host.messages import LabError, listing, say
from lab.lab import Lab
from lab.verdict.baseline import Baseline
from lab.verdict.expect import baseline_figures, evaluate


def figures_expected(lab: Lab, scenario: str) -> set[str]:
    """Returns those whose recorded values its expect lines need, as SCENARIO:NAME.key."""
    return {name if ":" in name else f"{lab.catalog.recorded_as(scenario)}:{name}"
            for line in lab.catalog.scenario(scenario).expect for name in baseline_figures(line)}


def figures_used(lab: Lab) -> set[str]:
    ours = filter(lab.catalog.is_ours, lab.catalog.scenarios.names)
    return figures_shown(lab.base).union(*(figures_expected(lab, name) for name in ours))


def scenarios_to_record(lab: Lab, names: Sequence[str]) -> list[str]:
    used = sorted({figure.partition(":")[0] for figure in figures_used(lab)})
    for name in names:
        # Its lines may use nothing but the figures of other scenarios.
        if name not in used and (others := figures_expected(lab, name)):
            raise LabError(f"the baseline lines of {name} use only other scenarios' figures",
                           listing("Record these", sorted({one.split(":")[0] for one in others})))
        if name not in used:
            raise LabError(f"no baseline line, table or chart uses a figure of {name}"
                           f" on Linux {lab.base}, so there is nothing to record",
                           listing("In use", used))
    return list(dict.fromkeys(names)) or used


def record(lab: Lab, names: Sequence[str], jobs: int) -> None:
    """Saves after each boot, so that a failure or an interruption loses no other boot."""
    def save(scenario: str, figures: Figures) -> None:
        keys = sorted(name.partition(":")[2] for name in used if name.startswith(f"{scenario}:"))
        for key in keys:
            evaluate(key, figures)  # It must be there, and be a number.
        with lab.cache.lock(f"baseline-{lab.base}"):
            # Another command may have recorded something since this one started.
            baseline = lab.baseline = Baseline(lab.base, lab.baseline.file.parent)
            baseline.replace(scenario, {key: figures[key] for key in keys})
            baseline.figures = {name: baseline.figures[name]
                                for name in sorted(used & baseline.figures.keys())}
            baseline.save()

    used = figures_used(lab)
    count(lab, scenarios_to_record(lab, names), jobs, save)
    if missing := used - lab.baseline.figures.keys():
        say(f"Note: {missing_error(lab.base, missing)}")
