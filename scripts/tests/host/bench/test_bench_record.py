# SPDX-License-Identifier: GPL-2.0
"""scripts/bench --record: what it boots, and what it writes to the baseline."""

import pytest

from lab.bench.record import record, scenarios_to_record
from lab.bench.runs import RUNS
from lab.boot.result import Boot
from lab.host.cache import Cache
from lab.host.messages import LabError
from lab.lab import Lab
from lab.verdict.baseline import Baseline

SCENARIOS = """\
[stock]
board = cortex-a9
[patched]
board = cortex-a9
control = unused
expect = pipe.calls / stock:pipe.ops <= baseline + 0.3
expect = pipe.barriers <= 5
expect = pipe.calls < unused:pipe.barriers
[borrower]
board = cortex-a9
expect = stock:pipe.ops == baseline
[unused]
board = cortex-a9
"""
HEALTHY = "@tainted 0", "@notes 1d", "@figure pipe ops=10 calls=70 barriers=5", "@end"


class LabWithoutQemu(Lab):
    """No document shows a figure of its base, so only the scenarios above use any."""

    def __init__(self, folder):
        super().__init__("6.18", cache=Cache(folder / "cache"))
        (folder / "tests.ini").write_text(SCENARIOS)
        self.catalog.scenarios.read([folder / "tests.ini"])
        self.catalog.is_ours = lambda name: True
        self.baseline = Baseline(self.base, folder)
        self.booted, self.changes = set(), {}

    def prepare(self, *scenarios):
        pass

    def boot(self, scenario):
        self.booted.add(scenario.name)
        logs = {"guest_log": HEALTHY, **self.changes.get(scenario.name, {})}
        return Boot(self.directory(scenario), build_id="1d", **logs)

    def recorded(self):
        return Baseline(self.base, self.baseline.file.parent).figures


@pytest.fixture
def mock(tmp_path):
    return LabWithoutQemu(tmp_path)


def test_only_what_is_in_use_is_booted_and_kept(mock):
    mock.baseline.file.write_text("gone:pipe ops=1\nstock:pipe ops=1 barriers=1\n")
    record(mock, [], 2)
    assert mock.booted == {"patched", "stock"}
    assert mock.recorded() == {"patched:pipe.calls": "70", "stock:pipe.ops": "10"}
    assert mock.baseline.value("patched", "pipe.calls / stock:pipe.ops") == 7


def test_a_named_scenario_keeps_what_another_command_recorded_meanwhile(mock):
    mock.baseline.file.write_text("stock:pipe ops=35\n")
    record(mock, ["patched"], 1)
    assert mock.booted == {"patched"}
    assert mock.recorded() == {"patched:pipe.calls": "70", "stock:pipe.ops": "35"}


def test_it_says_what_is_still_missing(mock, capsys):
    record(mock, ["patched"], 1)
    assert "scripts/bench --record --base 6.18 stock\n" in capsys.readouterr().err


@pytest.mark.parametrize("change, answer", [
    ({"kernel_log": ["WARNING: at core.c"]}, "the kernel logged: WARNING"),
    ({"guest_log": HEALTHY + ("@figure pipe barriers=6",)}, "not true: pipe.barriers <= 5"),
    ({"guest_log": [line.replace("calls", "other") for line in HEALTHY]},
     "there is no figure 'pipe.calls'")])
def test_a_bad_boot_keeps_its_old_figures_and_loses_no_other(mock, change, answer):
    mock.baseline.file.write_text("patched:pipe calls=1\n")
    mock.changes["patched"] = change
    with pytest.raises(LabError, match=f"(?s)patched failed.*{answer}"):
        record(mock, [], 1)
    assert mock.recorded() == {"patched:pipe.calls": "1", "stock:pipe.ops": "10"}


@pytest.mark.parametrize("name, answer", [("unused", "nothing to record"),
                                          ("borrower", "Record these: stock")])
def test_a_scenario_whose_figures_nothing_uses_is_refused(mock, name, answer):
    with pytest.raises(LabError, match=answer):
        record(mock, ["stock", name], 1)
    assert not mock.booted


@pytest.mark.parametrize("base", Lab().series.bases)
def test_every_figure_in_use_belongs_to_a_scenario(base):
    lab = Lab(base)
    lab.catalog.read_test_scenarios()
    lab.catalog.scenarios.read([RUNS])
    assert set(scenarios_to_record(lab, [])) <= set(lab.catalog.scenarios.names)
