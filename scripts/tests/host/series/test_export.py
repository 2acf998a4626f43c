# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""What scripts/export writes from mock trees, and that bad input leaves the project as it was."""

import os
import re

import pytest

from mock_series import fails, snapshot, succeeds

ADD_A_PATCH = '3a exec echo more >README && git commit -qam "docs: say more"'
# What the message says, after these commands have run in the tree, and with these options.
REFUSALS = {
    "dirty tree": ("uncommitted changes", "echo mine >README", ""),
    "no series": ("use --base", "git reset --hard base", ""),
    "group missing": ("--group net=REV", "git reset --hard HEAD^", ""),
    "base is no commit": ("nowhere is not a commit", "", "--base nowhere"),
    "nothing above the base": ("no commit above", "", "--base HEAD"),
    "group outside the series": ("outside the series", "", "--group net=base"),
    "first patch without a group": ("in no group", "", "--group core="),
    "unknown option": ("Valid: --base", "", "--all"),
    "fixup": ("--autosquash", "echo fix >README; git commit -a --fixup HEAD", ""),
    "subject used twice": ("same subject", "echo a >README; git commit -aC HEAD", ""),
    "empty commit": ("changes nothing", "git commit --allow-empty -m empty", ""),
    "CRLF": ("CRLF", r"printf 'a\r\n' >README; git commit -am dos", ""),
    "binary file": ("binary file", "head -c9 /dev/zero >README; git commit -am zero", ""),
    "merge": ("holds a merge", "git checkout -b side base; git commit --allow-empty -m side;"
              " git checkout main; git merge -m m side", ""),
    "message that git am cuts": ("would change this commit's message",
                                 "echo a >README; git commit -am cut -m --- -m lost", ""),
}


@pytest.fixture(autouse=True)
def patched_tree_and_commented_series(mock):
    mock.fresh_tree(mock.patched)
    mock.project.shell(r"sed -i -e '/^0001/i # About' -e '/^0002/i \\n# Heading' patches/series")


def export(mock, *options, **variables):
    """Returns the files that it has changed, with patches named by their numbers."""
    before = snapshot(mock.project)
    succeeds(mock.script("export"), *options, mock.tree, **variables)
    after = snapshot(mock.project)
    changed = {name for name in before | after if before.get(name) != after.get(name)}
    return sorted(re.sub(r"patches/(\d+)-.*", r"\1", name) for name in changed
                  if not name.startswith(".replaced"))


def rebase(mock, edit):
    mock.tree.git("rebase", "-i", "--autosquash", "base", GIT_SEQUENCE_EDITOR=f"sed -i '{edit}'")


def lines_of_patches(mock, start):
    return [line for patch in sorted((mock.project / "patches").glob("*.patch"))
            for line in patch.read_text().splitlines() if line.startswith(start)]


def test_an_unchanged_series_rewrites_no_file(mock):
    files = [*(mock.project / "patches").iterdir(), mock.project / "cover-letter.txt"]
    for file in files:
        os.utime(file, (1000, 1000))
    assert export(mock) == []
    assert {file.stat().st_mtime for file in files} == {1000}


def test_another_history_zone_and_git_settings_give_the_same_bytes(mock):
    mock.fresh_tree(mock.base).git("commit", "--amend", "-m", "Another history")
    for setting in ("user.name=Other core.abbrev=20 diff.noprefix=true diff.context=9"
                    " diff.algorithm=patience format.signOff=true format.subjectPrefix=RFC"
                    " log.date=relative color.ui=always i18n.logOutputEncoding=latin1").split():
        mock.tree.git("config", *setting.split("="))
    succeeds(mock.script("apply"), mock.tree, TZ="Asia/Tokyo")
    assert export(mock, "--refresh", TZ="Asia/Tokyo", GIT_DIFF_OPTS="-u1") == []


def test_a_release_that_moved_the_lines_changes_nothing_until_a_refresh(mock):
    mock.fresh_tree(mock.base).shell("sed -i '1i a fix' kernel/core.c; git commit -am 6.12.2")
    succeeds(mock.script("apply"), mock.tree)
    assert export(mock) == []
    assert export(mock, "--refresh") == ["0001", "0002"]


def test_a_change_to_one_patch_touches_only_the_blob_ids_of_a_later_one(mock):
    before = mock.patch(2).read_text()
    mock.tree.shell("sed -i s/ten/TEN/ kernel/core.c; git commit -a --fixup HEAD~3")
    rebase(mock, "")
    assert export(mock) == ["0001", "0002"]
    assert re.split("\nindex .*", mock.patch(2).read_text()) == re.split("\nindex .*", before)


@pytest.mark.parametrize("edit, options, outline", [
    (ADD_A_PATCH, "", "0002 0003 0004 # group: net 0005"),
    ("2d", "", "0002 # group: net 0003"),
    ("", "--group net= --group tests=HEAD~1", "0002 # group: tests 0003 0004"),
], ids=["patch added", "patch dropped", "groups changed"])
def test_the_series_file_keeps_its_groups_and_headings(mock, edit, options, outline):
    rebase(mock, edit)
    export(mock, *options.split())
    lines = [re.sub(r"^(\d+)-.*", r"\1", line) for line in mock.project.lines("patches/series")]
    assert " ".join(filter(None, lines[1:])) == f"# group: core # About 0001 # Heading {outline}"


def test_a_new_patch_renumbers_the_others_and_keeps_their_message_ids(mock):
    ids = lines_of_patches(mock, "Message-Id")
    rebase(mock, ADD_A_PATCH)
    export(mock)
    assert "Subject: [PATCH 0/5] A title" in mock.project.lines("cover-letter.txt")
    assert [line.split()[2] for line in lines_of_patches(mock, "Subject")] == [
        f"{number}/5]" for number in range(1, 6)]
    now = lines_of_patches(mock, "Message-Id")
    assert now[:3] + now[4:] == ids


def test_the_cover_letter_keeps_its_text_and_gets_a_new_shortlog(mock):
    mock.project.shell("sed -i '/^Subject/a To: list@example.org' cover-letter.txt")
    mock.tree.git("commit", "--amend", "-m", "net: spell a number")
    export(mock, "--group", "net=HEAD")
    letter = (mock.project / "cover-letter.txt").read_text()
    assert "\nTo: list@example.org\n" in letter
    assert "\nResults (3):\n  by hand\n---\nMore text.\n" in letter
    assert "  net: spell a number" in letter and "spell twenty" not in letter
    assert letter.count("files changed") == 1


def test_the_selftests_that_the_series_adds_are_copied_on_request(mock):
    assert export(mock) == []
    assert export(mock, "--selftests") == ["selftests", "selftests/new", "selftests/new/run.sh"]
    assert snapshot(mock.project / "selftests/new") == snapshot(
        mock.tree / "tools/testing/selftests/new")


@pytest.mark.parametrize("message, commands, options", REFUSALS.values(), ids=REFUSALS)
def test_bad_input_is_refused(mock, message, commands, options):
    mock.tree.shell(commands)
    before = snapshot(mock.project)
    assert message in fails(mock.script("export"), *options.split(), mock.tree)
    assert snapshot(mock.project) == before
