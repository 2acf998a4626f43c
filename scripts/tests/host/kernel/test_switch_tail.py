# SPDX-License-Identifier: GPL-2.0
"""In the arm and arm64 kernels, the tail of a context switch makes no call."""
# groups: switch

import pytest

from lab.tables.records import ARCHES
from objects import vmlinux
from tail_calls import disassemble, faults


@pytest.mark.parametrize("arch", ["arm", "arm64"])
def test_only_slow_paths_call(lab, arch):
    listing = disassemble(ARCHES[arch], vmlinux(lab, arch))
    assert faults(arch, listing) == []
    assert "finish_dead_task" in faults(arch, listing, slow_paths="")
