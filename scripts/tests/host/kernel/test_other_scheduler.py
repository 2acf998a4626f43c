# SPDX-License-Identifier: GPL-2.0
"""A tree whose scheduler never calls the policy fails to build, and says why."""
# groups: policy ci

import pytest

from lab.host.messages import LabError
from objects import vmlinux


def test_a_kernel_without_the_context_switch_hook_does_not_link(lab):
    reason = "undefined reference to .scheduler_must_call_ibpb_on_context_switch"
    with pytest.raises(LabError, match=reason):
        vmlinux(lab, "arm64-other-scheduler")
