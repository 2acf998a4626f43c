# SPDX-License-Identifier: GPL-2.0
"""scripts/test: what it selects, how it counts, and what --resume leaves out."""

import shutil
from dataclasses import dataclass

import pytest

from lab import ROOT
from lab.commands import test as command
from lab.host.cache import Cache
from lab.host.messages import LabError, Stopped
from lab.lab import Lab
from lab.suite import kinds
from lab.suite.runner import Passes, describe
from lab.suite.selection import find_tests, select
from mock_series import fails, succeeds

SCENARIOS = """
[own]
like = report-a17
groups = ci pair
[own-stock]
like = own
kernel = arm-stock
[own-against-slow]
board = cortex-a9
expect = 1 == (switch-x86-stock:fifo.ops)
"""


@pytest.fixture(scope="module")
def tests(tmp_path_factory):
    file = tmp_path_factory.mktemp("suite") / "mine.ini"
    file.write_text(SCENARIOS)
    lab = Lab()
    lab.catalog.read_test_scenarios()
    lab.catalog.scenarios.read([file])
    return find_tests(lab)


@pytest.mark.parametrize("tier, words, included, left_out", [
    ("quick", "", "report-a17 own own-stock lint-quick test-input", "stock-a8 switch-arm lint"),
    ("ci", "", "stock-a8 switch-arm lint report-a17@7.3", "switch-x86-stock own-against-slow"),
    ("all", "", "switch-x86-stock own-against-slow lint-docs", ""),
    ("quick", "pair", "own own-stock", "report-a17"),
    ("quick", "switch-*", "switch-arm", "switch-x86-stock switch-x86@7.3"),
    ("quick", "switch-*@7.3", "switch-x86@7.3", "switch-x86"),
    ("quick", "switch-x86-stock", "switch-x86-stock", "switch-x86"),
    ("quick", "slow", "switch-x86-stock", "report-a17"),
])
def test_selection(tests, tier, words, included, left_out):
    names = {test.name for test in select(tests, tier, words.split())}
    assert names >= set(included.split()) and not names & set(left_out.split())


def test_an_unknown_name_lists_the_tests(tests):
    with pytest.raises(LabError, match="named 'reprt'\n  Tags: (.|\n)*Tests: "):
        select(tests, "ci", ["report", "reprt"])


def test_ci_boots_every_base_on_every_architecture_and_a_mutant(tests):
    boots = [test for test in select(tests, "ci", []) if isinstance(test, kinds.ScenarioTest)]
    assert {(test.lab.base, test.scenario.board.arch.name) for test in boots} == {
        (base, arch) for base in Lab().series.bases for arch in ("arm", "arm64", "x86")}
    assert any(test.scenario.kernel.mutant for test in boots)


@dataclass(frozen=True)
class Scripted(kinds.Test):
    def run(self):
        errors = {"error": LabError("it broke"), "stopped": Stopped(), "bug": ValueError("ours")}
        if self.name in errors:
            raise errors[self.name]
        return kinds.Outcome(["a fault"] if self.name == "bad" else [])


@pytest.fixture
def run_command(monkeypatch, tmp_path, capsys):
    def run_command(*arguments):
        return command.main(list(arguments)), capsys.readouterr().out

    monkeypatch.setenv("LAB_CACHE", str(tmp_path / "cache"))
    (tmp_path / "project").mkdir()
    monkeypatch.setattr(command, "Passes", lambda lab: Passes(lab, tmp_path / "project"))
    monkeypatch.setattr(command, "find_tests", lambda lab: [
        Scripted(name, (), lab) for name in ("good", "bad", "error", "stopped", "bug")])
    return run_command


def test_only_a_pass_counts_as_one(run_command):
    assert run_command("good") == (0, "ok   good (0 s)\n1 passed, 0 failed\n")
    status, printed = run_command()
    assert status == 1 and printed.endswith(" bad error stopped bug\n1 passed, 4 failed\n")
    for text in "FAIL bad (0 s)\n     a fault\n", "     it broke\n", "STOP stopped (SIGINT)\n":
        assert text in printed


def test_resume_leaves_out_what_passed_until_the_project_changes(run_command, tmp_path):
    run_command()
    status, printed = run_command("--resume")
    assert status == 1 and "ok   good" not in printed and "FAIL bad" in printed
    assert "ok   good" in run_command()[1]
    (tmp_path / "project/my.log").touch()
    assert "ok   good" not in run_command("--resume")[1]
    (tmp_path / "project/README").touch()
    assert "ok   good" in run_command("--resume")[1]


@pytest.mark.parametrize("code, fault", [
    ("def test_a(): assert 1 == 2", "failure: test_a: assert 1 == 2"),
    ("import pytest\ndef test_a(): pytest.skip('why')", "skipped: test_a: why"),
    ("import os\ndef test_a(): os._exit(0)", "exit status 0 after 0 cases"),
    ("import nothing", "error: "),
    ("", "exit status 5 after 0 cases"),
])
def test_a_file_of_host_tests_that_shows_nothing_fails(tmp_path, code, fault):
    (tmp_path / "test_planted.py").write_text(code)
    lab = Lab(cache=Cache(tmp_path / "cache"))
    assert fault in kinds.HostTest("planted", (), lab, tmp_path / "test_planted.py").run().faults[0]


def test_a_passing_host_test_shows_its_notes(tmp_path):
    (tmp_path / "test_a.py").write_text("def test_a(record_property): record_property('note', 'x')")
    test = kinds.HostTest("a", (), Lab(cache=Cache(tmp_path / "cache")), tmp_path / "test_a.py")
    assert describe("a", test.run(), 3) == "ok   a (3 s, 1 cases)\n     x\n"


def test_a_zip_file_without_permissions_loses_no_test(tmp_path):
    shutil.copytree(ROOT, tmp_path / "zip", copy_function=shutil.copyfile,
                    ignore=shutil.ignore_patterns(".git"))
    (tmp_path / "zip/scripts/tests/host/test_planted.py").write_text(
        "import lab, os\ndef test_a(): assert os.access(lab.ROOT / 'scripts/apply', os.X_OK)")
    assert "1 passed, 0 failed" in succeeds("bash", tmp_path / "zip/scripts/test", "planted",
                                            LAB_CACHE=tmp_path / "cache")


def test_a_clone_made_with_autocrlf_works(mock):
    shutil.copytree(ROOT / "scripts", mock.project / "scripts", dirs_exist_ok=True)
    mock.project.commit("All")
    succeeds("git", "clone", "-c", "core.autocrlf=true", mock.project, mock.work / "clone")
    assert "Valid: --help --ci" in fails(mock.work / "clone/scripts/test", "--al", LAB_BASE="")
