# SPDX-License-Identifier: GPL-2.0
"""Beside kprobes, finish_task_switch() is inlined only after a second answer."""
# groups: switch ci

from lab import ROOT
from lab.build import config
from lab.host.text import read_lines
from objects import lines, unmet

SYMBOL_KEPT = "KPROBES=y SCHED_INLINE_SWITCH=n"


def amend(kconfig, options, added):
    return kconfig.make("arm64", "olddefconfig", [*config.as_lines(options), *added])


def test_turning_kprobes_on_later_brings_the_symbol_back(lab, patched_kconfig):
    options = config.parse(read_lines(lab.sources.stock.source / "arch/arm64/configs/defconfig"))
    options = amend(patched_kconfig, options, lines("KPROBES=n SCHED_INLINE_SWITCH=y"))
    assert unmet("KPROBES=n SCHED_INLINE_SWITCH=y", options) == []
    options = amend(patched_kconfig, options, lines("KPROBES=y"))
    assert unmet(SYMBOL_KEPT, options) == []
    options = amend(patched_kconfig, options, read_lines(ROOT / "configs/new-options.cfg"))
    assert unmet(SYMBOL_KEPT, options) == []


def test_allnoconfig_keeps_the_symbol_until_the_second_answer(patched_kconfig):
    options = patched_kconfig.make("arm64", "allnoconfig", lines("KPROBES=y SCHED_INLINE_SWITCH=y"))
    assert unmet(SYMBOL_KEPT, options) == []
    options = amend(patched_kconfig, options, lines("SCHED_INLINE_SWITCH_WITH_KPROBES=y"))
    assert unmet("KPROBES=y SCHED_INLINE_SWITCH=y", options) == []
