# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""That scripts/carry repeats a change on the other bases, and scripts/differences sees drift."""

import os
import re
import shutil

import pytest

from mock_series import Repo, fails, run, succeeds, write_program


def export(bases, *options):
    succeeds(bases.script("export"), *options, bases.tree)


def carry(bases, *options, expect=succeeds, **variables):
    return expect(bases.script("carry"), *(options or bases.releases), **variables)


def complaints(bases):
    script = ". ./series.sh; . ./differences.sh; differences_compare check"
    return run("bash", "-c", script, cwd=bases.script("series")).stdout


def record_differences(bases):
    succeeds(bases.script("differences"), "--record")
    bases.project.shell(r"sed -i '/^[0-9]/a \\tThe code differs.' patches/differences")


def test_each_difference_needs_a_record_with_a_reason(bases):
    assert "not recorded: 9.1" in complaints(bases)
    assert "not recorded: 6.12/old" in complaints(bases)
    succeeds(bases.script("differences"), "--record")
    assert "has no reason: 9.1" in complaints(bases)
    record_differences(bases)
    assert complaints(bases) == ""
    bases.project.shell(r"printf '9.1 00000000 core: spell ten\n\tOnce.\n' >>patches/differences")
    assert "no longer differs" in complaints(bases)


def test_a_fix_reaches_the_other_base_and_the_variants_which_keep_what_is_theirs(bases):
    record_differences(bases)
    bases.amend(2, "2", "two")
    export(bases)
    assert "another way than recorded: 9.1" in complaints(bases)
    assert "another way than recorded: 6.12/old" in complaints(bases)
    carry(bases)
    assert complaints(bases) == ""
    newer, older = bases.applied(bases.newer), bases.applied(bases.older)
    assert {"two", "newer thirty"} <= set(newer.lines("kernel/core.c"))
    assert {"two", "older thirty"} <= set(older.lines("kernel/core.c"))
    assert newer.lines("README") == ["only-newer"]
    assert "twenty, by hand" in older.lines("drivers/net.c")


def test_an_interruption_before_the_rebase_drops_nothing(bases):
    write_program(bases.work / "bin/git", '[ "$1 $2" != "rebase -i" ] || { kill $PPID; exit 1; }\n'
                  f'exec {shutil.which("git")} "$@"')
    bases.amend(2, "2", "two")
    export(bases)
    carry(bases, expect=fails, PATH=f"{bases.work}/bin:{os.environ['PATH']}")
    carry(bases, "--continue")
    assert "two" in bases.core(bases.newer) & bases.core(bases.older)


def test_a_conflict_stops_it_and_is_resolved_only_once(bases):
    linux = Repo(bases.carrying / "linux")
    bases.amend(2, "thirty", "THIRTY")
    export(bases)
    assert "scripts/carry --continue" in carry(bases, expect=fails)
    assert "under way" in carry(bases, expect=fails)
    assert "conflicts" in carry(bases, "--continue", expect=fails)
    for name, expect in ("older", fails), ("newer", succeeds):
        assert bases.project.git("diff", "patches/9.1", "patches/variants") == ""
        linux.shell(f"sed -i '/^<<<<<<</,/^>>>>>>>/c {name} THIRTY' kernel/core.c; git add -u")
        carry(bases, "--continue", expect=expect)
    assert "older THIRTY" in bases.core(bases.older)
    assert "newer THIRTY" in bases.core(bases.newer)

    bases.project.git("checkout", "patches/9.1", "patches/variants")
    carry(bases)
    assert "newer THIRTY" in bases.core(bases.newer)


def test_an_added_and_a_dropped_patch(bases):
    record_differences(bases)
    bases.rebase('3d; 1a exec echo >added && git add -f added && git commit -qm "core: add a file"')
    export(bases)
    assert "not recorded: 9.1" in complaints(bases)
    carry(bases)
    assert complaints(bases) == ""
    newer = bases.applied(bases.newer)
    assert (newer / "added").exists() and not (newer / "tools/testing/selftests/new").exists()
    assert "older thirty" in bases.core(bases.older)


def test_new_subjects(bases):
    bases.project.git("rm", "-r", "patches/variants/old")
    bases.rebase("2s/pick/reword/; 4s/pick/reword/", GIT_EDITOR="sed -i '1s/: / : now /'")
    export(bases, "--group", "net=HEAD")
    carry(bases)
    for release, file, line in ((bases.newer, "kernel/core.c", "newer thirty"),
                                (bases.older, "drivers/net.c", "twenty, by hand")):
        tree = bases.applied(release)
        assert line in tree.lines(file)
        assert tree.git("log", "--format=%s").count(": now ") == 2
    assert re.search("group: net\n.*now", (bases.project / "patches/9.1/series").read_text())


def test_a_conflict_in_a_message(bases):
    bases.project.shell("sed -i 's/^From now on/On this base/' patches/9.1/0001-*")
    bases.project.commit("Another message")
    bases.rebase('1a exec git commit -q --amend -m "core: spell ten" -m Reworded.')
    export(bases)
    assert "message has a conflict" in carry(bases, expect=fails)
    Repo(bases.carrying / "linux").git("commit", "--amend", "-m", "core: spell ten", "-m", "Both.")
    carry(bases, "--continue")
    assert "Both." in bases.project.lines("patches/9.1/0001-core-spell-ten.patch")


def test_a_partial_base_takes_only_the_changes_to_its_groups(bases):
    oldest, folder = bases.base.copy(bases.work / "oldest"), bases.project / "patches/5.4"
    oldest.set_release("5.4.1")
    oldest.commit("Linux 5.4")
    bases.fresh_tree(oldest).git("am", *map(bases.patch, (1, 2, 3)))
    bases.project.write(folder / "series", "# Partial: only core.\n")
    export(bases, "--base", "HEAD~3", "--group", "core=HEAD~2")
    assert "only a part" in fails(bases.script("export"), "--selftests", bases.tree)
    assert "5.4" not in complaints(bases)
    bases.project.commit("A partial base")
    letter = (folder / "cover-letter.txt").read_text().partition("\n---\n")[0]

    bases.fresh_tree(bases.patched).replace("drivers/net.c", "35", "more")
    bases.tree.commit_patch("net: add more")
    bases.project.shell("sed -i s/^More/Other/ cover-letter.txt")
    # The second carry starts from the first one's result, which is not committed.
    for old, new in ("9", "nine"), ("nine", "nine, again"):
        bases.amend(1, old, new)
        export(bases)
        carry(bases, *bases.releases, oldest)
        assert new in bases.core(oldest)
    assert len(list(folder.glob("*.patch"))) == 3
    assert "more" in bases.applied(bases.newer).lines("drivers/net.c")
    assert (folder / "cover-letter.txt").read_text().startswith(letter)


@pytest.mark.parametrize("message, files", [
    ("no patch has changed", ""),
    ("patches of several bases", "patches/0001-* patches/9.1/0001-*"),
    ("letter of several bases", "cover-letter.txt patches/9.1/cover-letter.txt"),
    ("a variant of 6.12 has changed", "patches/0001-* patches/variants/old/0002-*"),
])
def test_anything_but_one_change_is_refused_and_kept(bases, message, files):
    bases.project.shell(f"for file in {files}; do sed -i '/^Date/a X-Mine: 1' $file; done")
    edits = bases.project.git("diff")
    assert message in carry(bases, expect=fails)
    assert bases.project.git("diff") == edits


def test_a_second_run_is_refused(bases):
    assert "is running" in fails("flock", bases.project / ".git", bases.script("carry"), "--abort")
