# SPDX-License-Identifier: GPL-2.0
"""Expect lines, and the baselines that they compare with."""

import pytest

from lab.lab import Lab
from lab.verdict import expect
from lab.verdict.baseline import Baseline

FIGURES = {"a.n": "2000", "a.zero": "0", "a.word": "yes", "other-one:a.n": "1000"}


@pytest.fixture
def fault(tmp_path):
    recorded = Baseline("9.1", tmp_path)
    recorded.replace("mine", {"a.n": "1990", "a.fn.f.isra.0": "7"})
    recorded.replace("other-one", {"a.n": "1000"})
    recorded.save()
    return lambda line, scenario="mine": expect.comparison_fault(
        line, FIGURES, lambda left: Baseline("9.1", tmp_path).value(scenario, left))


@pytest.mark.parametrize("line, holds", [
    ("1 + 2 * 3 == 7", True), ("(1 + 2)* 3 == 9", True), ("8 - 4 - 2 == 2", True),
    ("8 / 4 / 2 == 1", True), ("1 - -1 == 2", True), ("a.n / other-one:a.n == 2", True),
    ("a.n != 2000", False), ("a.n < 2000", False), ("a.n <= 2000", True),
    ("a.n > 2000", False), ("a.n >= 2000", True),
    ("102 ~ 100", True), ("102.1 ~ 100", False), ("0.02 ~ 0", True), ("0.03 ~ 0", False),
    ("105 ~ 100 +- 2 + 3", True), ("101 ~ 100 +- 0.5", False),
    ("a.n <= baseline + 10", True), ("a.n <= baseline + 9", False),
    ("a.n - other-one:a.n == baseline + 10", True), ("other-one:a.n / 7 == baseline", True),
])
def test_comparisons(fault, line, holds):
    assert fault(line)[:len("not true")] == ("" if holds else "not true")


@pytest.mark.parametrize("line, problem", [
    ("a.none == 0", "there is no figure 'a.none'"), ("a.word == 0", "not a number"),
    ("1 / a.zero == 0", "division by zero"), ("a.n==2000", "needs one of"),
    ("1 < 2 < 3", "needs one of"), ("(1 == 1", "not a sum"), ("1 1 == 1", "not a sum"),
    ("1 (1) == 1", "not a sum"), ("() == 1", "not a sum"), ("1 == 1 +- 1", "no figure '+-'"),
    ("a.zero == baseline", "run scripts/bench --record --base 9.1 mine"),
])
def test_a_line_that_cannot_be_judged_fails(fault, line, problem):
    assert fault(line).startswith("cannot judge") and problem in fault(line)


def test_a_failure_shows_the_figures(fault):
    assert fault("a.n / 2 < 5") == "not true: a.n / 2 < 5 (1000 against 5, a.n=2000)"


def test_one_scenario_does_not_get_the_baseline_of_another(fault):
    assert "there is no figure 'a.n'" in fault("a.n >= baseline", "new")


@pytest.mark.parametrize("base", Lab().series.bases)
def test_each_base_has_every_baseline(base):
    lab = Lab(base)
    lab.catalog.read_test_scenarios()
    values = [lab.baseline.value(lab.catalog.recorded_as(name), expect.split_comparison(line)[0])
              for name in filter(lab.catalog.is_ours, lab.catalog.scenarios.names)
              for line in lab.catalog.scenario(name).expect if expect.baseline_figures(line)]
    assert len(values) > 10
