# SPDX-License-Identifier: GPL-2.0
"""What scripts/bench-services makes of its counts and times, and how it reads the guide."""

import pytest

from lab.boot.result import Boot
from lab.commands.bench_services import choose
from lab.debian import BOOTS, figures, timing
from lab.debian.counting import checked_runs
from lab.debian.guide import Guide
from lab.debian.machine import GUEST_PORTS, qemu_command
from lab.host.messages import LabError

PAGE = """\
First
=====

Boot with::

  ibpb=cond cgroup_ibpb=enter

# This is prose, and so is ibpb=off::

  # for unit in a b; do \\
      start $unit; \\
    done
  # reboot

First and last
==============

  # status
"""


def counted(window, barriers, fewest, most, ops=400):
    values = {"ops": ops, "barriers": barriers, "fewest": fewest, "most": most}
    return {f"{window}.{key}": str(value) for key, value in values.items()}


def test_every_figure_comes_from_the_run_with_the_median_barriers():
    runs = {"total.barriers": "7"}
    for run, barriers in enumerate([1000, 90, 200], 1):
        runs |= {f"a-php/{run}.barriers": str(barriers), f"a-php/{run}.switches": str(run)}
    assert figures.medians(runs) == {
        "total.barriers": "7", "a-php.barriers": "200", "a-php.switches": "3", "a-php.runs": "3",
        "a-php.fewest": "90", "a-php.most": "1000"}


@pytest.mark.parametrize("barriers, ops, text", [
    (5998, 1, "6000"), (3709, 400, "9.3"), (98, 10000, "0.0098"), (0, 400, "0")])
def test_a_rate_has_two_digits(barriers, ops, text):
    assert figures.rate(figures.Count(ops, barriers, 0, 0)) == text


@pytest.mark.parametrize("left, text", [(624, "38"), (6, "99"), (4, "99.6"), (1100, "-10")])
def test_a_saving_is_not_rounded_up_to_100(left, text):
    assert figures.saving(left, 1000) == text


def test_a_range_sets_the_best_run_against_the_worst_of_the_same_architecture():
    rows = [" ".join(row.split()) for row in figures.table({
        **counted("x86-always:always-select", 1000, 800, 2000),
        **counted("x86-stock:stock-select", 0, 0, 0),
        **counted("x86-domains:domains-stack-select", 300, 200, 400),
        **counted("arm64-domains:domains-select", 8, 7, 9)})]
    assert "select 0 2.5 0.75" in rows
    assert "select domains-stack 300 200 to 400 70% (50 to 90)" in rows
    assert "select stock 0 0 to 0" in rows
    assert "select domains 8 7 to 9" in rows


def test_a_gain_is_the_median_of_the_pairs_and_not_the_ratio_of_the_medians():
    slow, fast = ([dict.fromkeys(timing.LOADS, rate) for rate in side]
                  for side in ([100, 200, 400], [500, 400, 1200]))
    summary = timing.summarize(slow, fast)
    assert [float(summary[f"select.{name}"]) for name in
            ("with", "without", "gain", "gain_min", "gain_max")] == [200, 500, 3, 2, 5]


def runs_with(tmp_path, *plugin_output):
    window = "@window a-php/1 counter=100 ops=600"
    return checked_runs("x86-a", Boot(tmp_path, guest_log=[window], plugin_output=plugin_output))


def test_the_counter_may_miss_a_switch_or_two(tmp_path):
    assert runs_with(tmp_path, "w1.barriers=96") == {
        "a-php/1.counter": "100", "a-php/1.ops": "600", "a-php/1.barriers": "96"}


@pytest.mark.parametrize("plugin_output, fault", [
    (["w1.barriers=95"], "the kernel counted 100 barriers, the plugin 95"),
    (["w1.barriers=105"], "the kernel counted 100 barriers, the plugin 105"),
    (["w1.barriers=100", "w2.barriers=1"], "the plugin saw 2 windows"),
    ([], "the plugin wrote nothing")])
def test_counts_that_disagree_give_no_figures(tmp_path, plugin_output, fault):
    with pytest.raises(LabError, match=fault):
        runs_with(tmp_path, *plugin_output)


@pytest.fixture
def guide(tmp_path):
    (tmp_path / "guide.rst").write_text(PAGE)
    return Guide(tmp_path / "guide.rst")


def test_a_recipe_is_the_literal_blocks_of_its_own_section(guide):
    assert guide.commands("First") == ["for unit in a b; do start $unit; done", "reboot"]
    assert guide.boot_options("First") == ["ibpb=cond cgroup_ibpb=enter"]
    assert guide.commands("First and last") == ["status"]


def test_a_recipe_that_has_gone_is_an_error(guide):
    with pytest.raises(LabError, match="no commands under 'last'"):
        guide.commands("last")
    with pytest.raises(LabError, match="no boot options under 'First and last'"):
        guide.boot_options("First and last")


def test_boots_are_chosen_by_name_or_architecture():
    boots = ["x86-stock", "x86-stock-full", "arm64-stock"]
    assert choose(boots, []) == boots
    assert choose(boots, ["arm64", "x86-stock"]) == ["x86-stock", "arm64-stock"]
    with pytest.raises(LabError, match="no boot is named 'stock'"):
        choose(boots, ["stock"])


def test_the_guest_reaches_no_network_and_listens_only_on_loopback(lab, tmp_path):
    lab.catalog.scenarios.read([BOOTS])
    command = qemu_command(lab.catalog.scenario("x86-domains"), tmp_path, GUEST_PORTS)
    [network] = [value for option, value in zip(command, command[1:]) if option == "-netdev"]
    assert "restrict=on" in network.split(",")
    assert network.count("hostfwd=") == network.count("hostfwd=tcp:127.0.0.1:") == len(GUEST_PORTS)
