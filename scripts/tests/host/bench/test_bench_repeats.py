# SPDX-License-Identifier: GPL-2.0
# groups: slow
"""Two runs of scripts/bench agree within 0.5%."""

import json

import pytest

from lab import ROOT
from lab.bench.report import TITLES
from lab.host.process import output


def counts(lab, comparison):
    printed = output(ROOT / "scripts/bench", "--base", lab.base, "--json", comparison)
    return {f"{result['load']} {metric} {side}": result[metric][side]
            for result in json.loads(printed)["results"]
            for metric in TITLES if metric in result for side in ("stock", "patched")}


@pytest.mark.parametrize("comparison", ["arm-cond", "arm64-cond", "x86-cond", "arm-stmmac"])
def test_two_runs_agree(lab, comparison):
    first = counts(lab, comparison)
    assert first
    # The table rounds to 0.01, so less than that is no disagreement.
    assert counts(lab, comparison) == pytest.approx(first, rel=0.005, abs=0.01)
