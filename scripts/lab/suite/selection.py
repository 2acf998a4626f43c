# SPDX-License-Identifier: GPL-2.0
"""Finds the tests, and chooses those that a command line asks for."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from lab.host.messages import LabError, listing
from lab.lab import Lab
from lab.suite.kinds import HostTest, LintTest, ScenarioTest, Test
from lab.tables.catalog import TESTS
from lab.tables.records import Scenario
from lab.verdict.faults import needed_scenarios

QUICK_LINT = "layout", "series", "bases", "shell", "python", "checkpatch"


def groups_of(lab: Lab, scenario: Scenario) -> tuple[str, ...]:
    """Adds ci or slow, as its kernel and those of the scenarios whose results it needs require."""
    catalog = lab.catalog
    is_ours = catalog.is_ours(scenario.name)
    needed = [name for name in needed_scenarios(scenario) if name in catalog.scenarios.sections
              and (is_ours or name != scenario.control)]
    kernels = [scenario.kernel, *(catalog.scenario(name).kernel for name in needed)]
    groups = ["scenarios", *scenario.groups, catalog.scenarios.sections[scenario.name].file.stem]
    if any(kernel.slow for kernel in kernels):
        groups.append("slow")
    elif is_ours and "slow" not in groups and not all(kernel.quick for kernel in kernels):
        groups.append("ci")
    return tuple(dict.fromkeys(groups))


def scenario_tests(lab: Lab) -> Iterator[ScenarioTest]:
    """Of the project's scenarios, a partial base has only those tagged partial-base."""
    for scenario in map(lab.catalog.scenario, lab.catalog.scenarios.names):
        if (not lab.series.is_partial or "partial-base" in scenario.groups
                or not lab.catalog.is_ours(scenario.name)):
            yield ScenarioTest(scenario.name, groups_of(lab, scenario), lab, scenario)


def tests_of_other_bases(lab: Lab) -> Iterator[Test]:
    """From the default base, the tags every-base and partial-base also run on the others."""
    for base in lab.series.all_bases:
        if base != lab.base:
            other = lab.for_base(base)
            is_partial = other.series.is_partial
            groups = "other-bases", *(("partial-base", "slow") if is_partial else ("ci",))
            yield LintTest(f"lint-series{other.suffix}", groups, other, ("series",))
            other.catalog.read_test_scenarios()
            for test in scenario_tests(other) if lab.series.is_default else ():
                is_core = "every-base" in test.groups and "slow" not in test.groups
                if other.catalog.is_ours(test.name) and (is_core or is_partial):
                    yield ScenarioTest(test.name + other.suffix, groups, other, test.scenario)


def find_tests(lab: Lab) -> list[Test]:
    tests: list[Test] = [*scenario_tests(lab)]
    if lab.series.is_partial:
        return tests
    tests += tests_of_other_bases(lab)
    for file in sorted(TESTS.glob("host/**/test_*.py")):
        groups = " ".join(re.findall("^# groups: (.*)", file.read_text(), re.M)).split()
        name = file.stem.removeprefix("test_").replace("_", "-")
        tests.append(HostTest(name, ("checks", *groups), lab, file))
    tests += LintTest("lint-quick", (), lab, QUICK_LINT), LintTest("lint", ("ci",), lab)
    for part in "prefixes", "configs", "docs":
        tests.append(LintTest(f"lint-{part}", ("maintainer", "slow"), lab, (part,)))
    for name, count in Counter(test.name for test in tests).items():
        if count > 1:
            raise LabError(f"two tests are named {name}")
    return tests


def select(tests: Sequence[Test], tier: str, words: Sequence[str]) -> list[Test]:
    """The tier is quick, ci or all. A slow test needs all, its own name or the word slow."""
    def is_named(test: Test, word: str) -> bool:
        # A glob such as policy-* must not start the builds of the other bases.
        is_here = "@" in word or "@" not in test.name
        return (is_here and fnmatchcase(test.name, word)) or word in test.groups

    def is_wanted(test: Test) -> bool:
        naming = [word for word in words if is_named(test, word)]
        if tier != "all" and "slow" in test.groups:
            return test.name in naming or "slow" in naming
        # A user's own scenario runs by default, whatever group it inherits.
        is_quick = "ci" not in test.groups or test.is_users
        return bool(naming) if words else tier != "quick" or is_quick

    for word in words:
        if not any(is_named(test, word) for test in tests):
            groups = sorted({name for test in tests for name in test.groups})
            raise LabError(f"no test or tag is named '{word}'", listing("Tags", groups),
                           listing("Tests", (test.name for test in tests)))
    chosen = list(filter(is_wanted, tests))
    if not chosen:
        raise LabError("only slow tests match; add --all")
    return chosen
