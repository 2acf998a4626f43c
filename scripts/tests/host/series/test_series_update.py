# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""That scripts/update exports, carries the patches and the letter, and compiles on each base."""

import pytest

from mock_series import fails, succeeds, write_program

LETTER, OTHER_LETTER = "cover-letter.txt", "patches/9.1/cover-letter.txt"
ON_EACH_BASE = ["--base 6.12 compile", "--base 9.1 compile"]


@pytest.fixture(autouse=True)
def lint_that_only_logs(bases):
    write_program(bases.script("lint"), 'echo "$*" >>"$0.log"; [ "$2" != "${BROKEN:-}" ]')
    bases.project.write("scripts/lint.log", "")


def update(bases, *options, expect=succeeds, **variables):
    sources = [word for release in bases.releases for word in ("--with", release)]
    return expect(bases.script("update"), *sources, *options, bases.tree, **variables)


def compiled(bases):
    return bases.project.lines("scripts/lint.log")


def test_one_command_takes_a_change_everywhere(bases):
    bases.rebase('1a exec echo >added && git add -f added && git commit -qm "core: add a file"')
    bases.project.replace(LETTER, "Results (3):", "Counts (3):")
    bases.project.replace(LETTER, "Subject: [PATCH 0/4] A title", "Subject: [PATCH 0/4] Another")
    update(bases)
    for release in bases.releases:
        assert (bases.applied(release) / "added").exists()
    assert (bases.project / "selftests/new/run.sh").exists()
    assert {"Subject: [PATCH 0/6] Another", "Counts (3):", "Only 9.1.", "  core: add a file",
            "  net: what only the newer base needs"} <= set(bases.project.lines(OTHER_LETTER))
    assert compiled(bases) == ON_EACH_BASE


@pytest.mark.parametrize("edited, other", [(LETTER, OTHER_LETTER), (OTHER_LETTER, LETTER)])
def test_a_change_of_a_letter_alone_needs_no_release(bases, edited, other):
    bases.project.shell(f"seq 100000 >>{edited}")  # more than a pipe holds
    expected = (bases.project / other).read_text().replace("Results", "Counts")
    bases.project.replace(edited, "Results (3):", "Counts (3):")
    succeeds(bases.script("update"), "--no-compile", bases.tree)
    assert (bases.project / other).read_text() == expected
    assert compiled(bases) == []


def test_a_tree_of_another_base_does_not_replace_what_was_carried(bases):
    stale = bases.applied(bases.newer).copy(bases.work / "stale")
    bases.amend(2, "2", "two")
    update(bases)
    carried = bases.project.git("diff")
    assert "carried from 6.12 to 9.1, and is not committed" in fails(bases.script("update"), stale)
    assert bases.project.git("diff") == carried


@pytest.fixture
def conflict(bases):
    """An update that has carried its patch, and has stopped at the other base's letter."""
    bases.amend(2, "2", "two")
    bases.project.replace(LETTER, "More text.", "More text.\n\nOnly 6.12.")
    output = update(bases, expect=fails)
    assert "conflicts with the cover letter of 9.1" in output
    assert "letter-9.1.txt" in output and "scripts/update --continue" in output


def test_a_conflict_in_a_letter_must_be_resolved(bases, conflict):
    assert "conflicts" in fails(bases.script("update"), "--continue")
    assert bases.project.git("diff", "patches/9.1") == "" and compiled(bases) == []
    bases.carrying.shell("sed -i '/^<<<<<<</,/^>>>>>>>/c Both.' letter-9.1.txt")
    succeeds(bases.script("update"), "--continue")
    assert "Both." in bases.project.lines(OTHER_LETTER)
    assert "two" in bases.core(bases.newer)
    assert compiled(bases) == ON_EACH_BASE


def test_after_a_conflict_nothing_is_written_and_an_abort_keeps_the_export(bases, conflict):
    exported = bases.project.git("diff")
    bases.amend(2, "3", "three")
    assert "under way" in update(bases, expect=fails)
    succeeds(bases.script("update"), "--abort")
    assert "no carry is under way" in fails(bases.script("update"), "--continue")
    assert bases.project.git("diff") == exported and compiled(bases) == []


def test_a_compile_error_fails_it_and_the_mended_change_needs_no_commit_in_between(bases):
    bases.amend(2, "2", "tow")
    assert "compiling failed on 6.12\n" in update(bases, expect=fails, BROKEN="6.12")
    assert compiled(bases) == ON_EACH_BASE
    bases.amend(2, "tow", "two")
    update(bases)
    assert "two" in bases.core(bases.newer) & bases.core(bases.older)
    assert "Nothing to carry" in update(bases)
    assert compiled(bases) == 3 * ON_EACH_BASE


def test_discarding_what_was_carried_to_a_base_is_no_change_to_carry_back(bases):
    bases.amend(2, "2", "two")
    update(bases)
    bases.project.git("checkout", "patches/9.1", "patches/variants")
    update(bases)
    assert "two" in bases.core(bases.base) & bases.core(bases.newer)


@pytest.mark.parametrize("message, options", [
    ("Valid: --no-compile", "--variant old"),
    ("cannot read 'nowhere'", "--with nowhere"),
    ("takes no tree", "--continue"),
    ("nowhere is not a commit", "--base nowhere"),
])
def test_bad_options_change_nothing(bases, message, options):
    bases.amend(2, "2", "two")
    assert message in update(bases, *options.split(), expect=fails)
    assert bases.project.git("diff", "patches") == "" and compiled(bases) == []
