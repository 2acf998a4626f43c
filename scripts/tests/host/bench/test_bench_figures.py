# SPDX-License-Identifier: GPL-2.0
"""The documents show what docs/figures/ holds, and a stale or missing figure is noticed."""

import shutil

import pytest

from lab import ROOT
from lab.bench.documents import Documents, update_docs
from lab.host.messages import LabError
from lab.verdict.baseline import Baseline


@pytest.fixture
def project(tmp_path):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    for name in "README", "cover-letter.txt":
        shutil.copy(ROOT / name, tmp_path)
    update_docs(tmp_path)
    return tmp_path


def record(project, name, figures):
    baseline = Baseline(name, project / "docs/figures")
    baseline.figures.update(figures)
    baseline.save()


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_no_document_is_out_of_date():
    assert not list(Documents().stale()), "run scripts/bench --update-docs"


def test_a_new_count_reaches_the_page_the_chart_and_the_cover_letter(project):
    record(project, "6.12", {"bench-arm-stmmac-stock:frames.indirect_calls": "12345",
                             "bench-arm-stmmac-stock:frames.ops": "10"})
    stale = Documents(project).stale()
    assert {file.name for file in stale} == {"results.md", "performance.svg", "cover-letter.txt"}
    update_docs(project)
    assert "| Indirect calls | 1,234 |" in (project / "docs/results.md").read_text()
    assert not Documents(project).stale()


def test_an_update_changes_only_the_tables(project):
    before = {name: (project / name).read_text().splitlines()
              for name in ("README", "docs/results.md")}
    record(project, "services", {"x86-always:always-build.barriers": "1000",
                                 "x86-domains:domains-build.barriers": "995.5"})
    update_docs(project)
    for name, lines in before.items():
        changed = [new for old, new in zip(lines, (project / name).read_text().splitlines(),
                                           strict=True) if old.split() != new.split()]
        assert len(changed) == 1 and " 0%" in changed[0]


@pytest.mark.parametrize("name, old, new", [("docs/results.md", "| Indirect calls | ", "| 1"),
                                            ("README", "%\n", "1%\n")])
def test_an_edit_by_hand_is_noticed(project, name, old, new):
    edit(project / name, old, new)
    assert list(Documents(project).stale()) == [project / name]


@pytest.mark.parametrize("name, old, new, answer", [
    ("docs/figures/6.12.txt", "service-a9:call ", "service-a9:other ",
     "scripts/bench --record --base 6.12 service-a9$"),
    ("docs/results.md", "table: stmmac", "table: stmac", "unknown table 'stmac'"),
    ("docs/results.md", "<!-- generated table: stmmac -->", "", "no page in docs/ has"),
    ("README", "Barriers that ibpb=domains", "What ibpb=domains", "README has no indented line")])
def test_what_is_missing_is_named_and_nothing_is_written(project, name, old, new, answer):
    (project / "docs/performance.svg").write_text("stale")
    edit(project / name, old, new)
    with pytest.raises(LabError, match=answer):
        update_docs(project)
    assert (project / "docs/performance.svg").read_text() == "stale"
