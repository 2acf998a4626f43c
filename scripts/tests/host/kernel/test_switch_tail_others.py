# SPDX-License-Identifier: GPL-2.0
"""The tail of a context switch makes no call on x86 either, and does in stock."""
# groups: switch ci

from lab.tables.records import ARCHES
from objects import vmlinux
from tail_calls import disassemble, faults


def test_x86_makes_no_call(lab):
    assert faults("x86", disassemble(ARCHES["x86"], vmlinux(lab, "x86"))) == []


def test_stocks_call_is_found(lab):
    listing = disassemble(ARCHES["arm"], vmlinux(lab, "arm-stock"))
    assert "finish_task_switch" in faults("arm", listing)
