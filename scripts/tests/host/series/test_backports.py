# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""Models of the 6.18.y releases that Debian's archive does not serve. They are not compiled."""

import re

import pytest

from lab import ROOT
from lab.build.series import select
from lab.releases.archive import Archive, base_of
from lab.releases.survey import choose
from mock_series import Repo, isolate_git, run, succeeds

# A stable fix must be in every newer stable tree too. These two came out in one month.
OLDER, NEWER = "6.12.74", "6.18.15"


@pytest.fixture
def archive(lab, monkeypatch, tmp_path):
    isolate_git(monkeypatch, tmp_path)
    return Archive(lab.cache, lab.series)


def unpack(archive, release, work):
    archive.unpack(release, work / release)
    return Repo(work / release)


def hunks(diff):
    """Yields each as a patch of its own."""
    for file in re.split("^diff .*\n", re.sub("(?m)^Only in .*\n", "", diff), flags=re.M):
        header, *parts = re.split("^(?=@@ )", file, flags=re.M)
        yield from (header + part for part in parts)


@pytest.mark.parametrize("diff", sorted(ROOT.glob("patches/**/variants/*/tree.diff")),
                         ids=lambda diff: diff.parent.name)
def test_a_tree_with_the_backport_takes_the_variant(archive, diff, tmp_path):
    variant = min(diff.parent.glob("*.patch")).read_text()
    tree = unpack(archive, re.search("^Exported-from: (.*)", variant, re.M)[1], tmp_path)
    tree.git("apply", diff)
    tree.commit("The backport")
    assert f"/variants/{diff.parent.name}/" in succeeds(ROOT / "scripts/apply", tree)


def test_the_series_fits_after_the_later_fixes_of_the_older_base(archive, tmp_path):
    newest = choose(archive, select(base_of(OLDER)), only_ends=True)[-1]
    *_, tree = [unpack(archive, release, tmp_path) for release in (OLDER, newest, NEWER)]
    diff = run("diff", "-ru", "-x", ".git", "-x", "Makefile", OLDER, newest, cwd=tmp_path).stdout
    patch = "patch -p1 -F1 --forward --batch --no-backup-if-mismatch -r -".split()
    assert sum(run(*patch, feed=hunk, cwd=tree).returncode == 0 for hunk in hunks(diff)) >= 100
    tree.commit("The backports")
    succeeds(ROOT / "scripts/apply", tree)
