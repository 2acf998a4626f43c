# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""The series fits each base's oldest and newest recorded release."""

import re

from lab import ROOT
from mock_series import succeeds


def test_the_ends_of_each_base(record_property):
    output = succeeds(ROOT / "scripts/releases", "--ends")
    assert "takes the series" in output
    for note in re.findall("^# Note: (.*)", output, re.M):
        record_property("note", note)
