# SPDX-License-Identifier: GPL-2.0
"""scripts/bench: its arithmetic, on figures with known ratios, and its answers to bad input."""

import json
from xml.etree import ElementTree

import pytest

from lab.bench import chart, report
from lab.bench.rows import rows_of
from lab.bench.runs import Comparison
from lab.commands import bench
from lab.host.messages import LabError

COMPARISON = Comparison("arm64-cond")
STOCK = ("ops=10 kernel_insns=20000 calls=400 indirect_calls=50 barriers=10"
         " pmr_reads=60 pmr_writes=140")
PATCHED = ("ops=20 kernel_insns=30000 calls=400 indirect_calls=100 barriers=0"
           " pmr_reads=20 pmr_writes=20")


def boots(stock=STOCK, patched=PATCHED, load="pipe"):
    return {name: dict(f"{load}.{setting}".split("=") for setting in settings.split())
            for name, settings in zip(COMPARISON.scenarios, (stock, patched))}


def rows(*arguments):
    return list(rows_of(COMPARISON, boots(*arguments)))


def test_the_table_gives_counts_per_operation():
    assert report.table(rows()).splitlines()[-1].replace("|", "").split() == (
        "pipe 2000 1500 0.750 40.0 20.0 0.500 5.0 5.0 1.000 1.00 0.00 0.000 20.0 2.0 0.100".split())


def test_the_json_holds_the_same_counts():
    result, = json.loads(report.as_json(rows(STOCK + " barriers=0")))["results"]
    assert [result[key] for key in ("arch", "set", "mode", "load")] == [
        "arm64", "arm64", "cond", "pipe"]
    assert result["instructions"] == {"stock": 2000, "patched": 1500, "ratio": 0.75}
    assert result["barriers"] == {"stock": 0, "patched": 0, "ratio": None}


def test_the_chart_is_to_scale():
    svg = ElementTree.fromstring(chart.draw(rows()))
    _, stock, patched, *_ = svg.iterfind("{*}rect")
    assert float(patched.get("width")) / float(stock.get("width")) == 0.75
    assert "1500 of 2000 (75.0%)" in svg.itertext()


def test_the_switch_tail_replaces_the_whole_load():
    spans = " spans=4 span_calls=4 span_indirect_calls=0 span_insns="
    row, = rows(f"{STOCK}{spans}160", f"{PATCHED}{spans}116")
    assert (row.load, row.counts["instructions"]) == ("tail", (40, 29))


def test_frames_get_a_row_for_the_drivers_own_instructions():
    functions = " fn.stmmac_xmit=100 fn.ndesc_get_rx_status=60 fn.memcpy=900"
    _, row = rows(STOCK + functions, PATCHED + functions, "frames")
    assert (row.load, row.counts) == ("driver", {"instructions": (16, 8)})


def test_the_profile_adds_a_functions_clones_to_it():
    figures = boots(STOCK + " fn.tail=50 fn.tail.isra.0=30 fn.rare=1", PATCHED + " fn.inlined=60")
    assert [line.split() for line in report.profile(COMPARISON, "pipe", figures)][2:] == [
        ["0.0", "3.0", "+3.0", "inlined"], ["8.0", "0.0", "-8.0", "tail"]]


def test_a_missing_figure_is_not_taken_for_zero():
    with pytest.raises(LabError, match="bench-arm64-stock, there is no figure 'pipe.barriers'"):
        rows(STOCK.replace("barriers=10", ""))


def test_a_name_chooses_by_whole_words(capsys):
    assert bench.main(["--list", "--profile", "frames", "arm", "x86"]) == 0
    assert bench.main(["--list", "arm64-tail", "arm-cond"]) == 0
    assert capsys.readouterr().out.split() == [
        "arm-stmmac-default", "arm-cond", "arm64-tail-default"]


@pytest.mark.parametrize("arguments, answer", [
    (["mips"], "Valid: arm-default"), (["ar"], "no comparison is named 'ar'"),
    ([""], "no comparison is named ''"), (["--jsno"], "Valid: .*--json"),
    (["--profile", "pipes"], "Loads: fifo"), (["--record", "--tree", "linux"], "do not go with"),
    (["--record", "mips"], "unknown scenario 'mips'")])
def test_bad_input_is_refused_before_any_build(arguments, answer, monkeypatch):
    monkeypatch.delattr("lab.lab.Lab.prepare")
    with pytest.raises(LabError, match=answer):
        bench.main(arguments)
