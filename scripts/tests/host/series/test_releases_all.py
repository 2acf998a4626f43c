# SPDX-License-Identifier: GPL-2.0
# groups: slow
"""The series fits every release that Debian's archive serves."""

import pytest

from lab import ROOT
from lab.build.series import select
from mock_series import succeeds


@pytest.mark.parametrize("base", select().all_bases)
def test_every_release(base, record_property):
    output = succeeds(ROOT / "scripts/releases", "--base", base)
    assert "takes the series" in output
    for line in output.splitlines():
        if line.endswith("does not download"):
            record_property("note", line.removeprefix("# "))
