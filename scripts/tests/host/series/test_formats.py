# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""On the real source, every way to apply the series gives one tree, and its groups combine."""

import itertools
import shutil

import pytest

from lab import ROOT
from mock_series import Repo, copy_scripts, snapshot, succeeds

APPLY = ROOT / "scripts/apply"
TOOLS = {
    "b4": 'cat "$COVER" "$SERIES"/*.patch | b4 --offline-mode -n shazam -m -',
    "quilt": 'QUILT_PATCHES=$SERIES quilt --quiltrc=- push -a -q --fuzz=0; rm -r .pc',
    # Where a newer stable release has moved a hunk, patch would leave a backup behind.
    "patch": 'for file in "$SERIES"/*.patch;'
             ' do patch -F0 -p1 --force --no-backup-if-mismatch <"$file"; done',
}


def commits(tree):
    return int(tree.git("rev-list", "--count", "base.."))


@pytest.mark.parametrize("tool", TOOLS)
def test_gives_the_tree_of_git_am(lab, real_tree, tool):
    [cover] = lab.series.call('echo "$series_cover"')
    with real_tree.being_patched():
        real_tree.shell(TOOLS[tool], COVER=cover, SERIES=lab.series.directory)
    assert commits(real_tree) == (len(lab.series.patches()) if tool == "b4" else 0)


def test_apply_gives_that_tree_and_export_the_same_bytes(real_tree, tmp_path):
    project = Repo(tmp_path / "the project")
    copy_scripts(project)
    shutil.copytree(ROOT / "patches", project / "patches")
    shutil.copy(ROOT / "cover-letter.txt", project)
    before = snapshot(project)
    with real_tree.being_patched():
        succeeds(project / "scripts/apply", real_tree)
    succeeds(project / "scripts/export", real_tree)
    assert snapshot(project) == before


def test_each_group_applies_alone(lab, real_tree):
    for group in lab.series.groups():
        real_tree.go_to("base")
        succeeds(APPLY, "--group", group, real_tree)
        assert commits(real_tree) == len(lab.series.patches(group))


def test_every_combination_of_groups_applies(lab, real_tree):
    groups = lab.series.groups()
    for count in range(1, len(groups) + 1):
        for chosen in itertools.combinations(groups, count):
            real_tree.git("read-tree", "base")
            real_tree.git("apply", "--cached", *lab.series.patches(*chosen))


def test_the_groups_in_reverse_give_the_same_tree(lab, real_tree):
    with real_tree.being_patched():
        for group in reversed(lab.series.groups()):
            succeeds(APPLY, "--group", group, real_tree)
