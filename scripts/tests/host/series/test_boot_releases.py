# SPDX-License-Identifier: GPL-2.0
# groups: slow
"""The arm64 scenarios tagged every-base, on each base's oldest and newest kernel.org release."""

import re

import pytest

from lab import ROOT
from lab.build.series import select
from lab.releases.archive import Archive
from lab.releases.survey import choose
from mock_series import succeeds


@pytest.mark.parametrize("end", [0, -1], ids=["oldest", "newest"])
@pytest.mark.parametrize("base", select().bases)
def test_boots(lab, base, end, record_property):
    archive = Archive(lab.cache, lab.series)
    releases = choose(archive, select(base), only_ends=True)
    assert releases, f"Debian's archive serves no release of Linux {base}"
    command = ROOT / "scripts/test", "--base", base, "--tree", archive.tarball(releases[end])
    names = re.findall(r"(?m)^(\S+) +arm64 ", succeeds(*command, "--list", "every-base"))
    assert names
    succeeds(*command, "--jobs", "1", *names)
    record_property("note", f"booted {releases[end]}")
