# SPDX-License-Identifier: GPL-2.0
# groups: slow
"""The scenarios of the group every-base, on each base's oldest and newest kernel.org release."""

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
    succeeds(ROOT / "scripts/test", "--ci", "--base", base, "--tree",
             archive.tarball(releases[end]), "--jobs", "1", "every-base")
    record_property("note", f"booted {releases[end]}")
