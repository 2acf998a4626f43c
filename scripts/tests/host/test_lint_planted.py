# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""Each of the lint's quick checks finds an error that is planted in a mock project."""

import shutil

import pytest

from lab import ROOT
from lab.lint.warnings import new_warnings
from mock_lint import ENTRY, LICENCE, SELFTEST, planted_fixture
from mock_series import fails

HELLO = "scripts/lab/guest/hello.c"
NULL_AS_0 = "return 0;\n}\n\nchar *f(void);\nchar *f(void)\n{\n\treturn 0;"

planted = planted_fixture()


def test_clean_project_passes_and_stays_clean(planted):
    before = sorted(planted.project.path.glob("scripts/**/*"))
    planted.passes("layout", "series", "shell", "python", "checkpatch", "userspace")
    assert sorted(planted.project.path.glob("scripts/**/*")) == before


def test_unknown_part_names_the_valid_ones():
    assert "Valid: layout" in fails("bash", ROOT / "scripts/lint", "nothing")


@pytest.mark.parametrize("part, text, script", [
    ("layout", "at the top: notes", "touch notes"),
    ("layout", "missing: COPYING", "rm COPYING"),
    ("layout", "docs/true is a binary", "cp /bin/true docs"),
    ("layout", "does not list other", "cp scripts/lab/low.py scripts/lab/other.py"),
    ("series", "0002-extra.patch", 'touch "$PATCHES/0002-extra.patch"'),
    ("series", "mock/test.c differs", "echo >>selftests/mock/test.c"),
    ("series", "mock/test.c differs", "chmod +x selftests/mock/test.c"),
    ("series", "mock/test.c differs", "rm selftests/mock/test.c"),
    ("series", "mock/more.c differs", "touch selftests/mock/more.c"),
    ("series", "does not announce", "sed -i s,0/1,0/2, $(find -name cover-letter.txt)"),
    ("series", "BLURB HERE", "sed -i '$a *** BLURB HERE ***' $(find -name cover-letter.txt)"),
])
def test_finds_a_wrong_file(planted, part, text, script):
    planted.project.shell(script, PATCHES=planted.series.directory)
    planted.finds(text, part)


def test_finds_that_apply_needs_python(planted):
    planted.project.git("add", "-f", "scripts/apply")
    planted.change("scripts/apply", "set -", ": python3; set -")
    planted.finds("neither the lab nor Python", "layout")


@pytest.mark.parametrize("part, text, name, old, new", [
    ("layout", "hello has no SPDX line", "scripts/hello", LICENCE, "None"),
    ("layout", "low.py has no SPDX line", "scripts/lab/low.py", LICENCE, "None"),
    ("layout", "may not import high", "scripts/lab/low.py", "NUMBER = 1", "import lab.high"),
    ("series", "Orphan", "MAINTAINERS-snippet", "Orphan", "Obsolete"),
    ("shell", "SC2086", "scripts/hello", "true", "rm $1"),
    ("python", "no-untyped-def", "scripts/lab/low.py", "= 1", "= 1\n\n\ndef f(x):\n    pass"),
    ("python", "F821", "scripts/tests/test_it.py", "assert untyped", "assert unknown"),
    ("checkpatch", "CHECK:SPACING", SELFTEST, "return 0", "return 1+1"),
    ("checkpatch", f"{HELLO}:4: CHECK:SPACING", HELLO, "return 0", "return 1+1"),
    ("userspace", "plain integer as NULL", SELFTEST, "return 0;", NULL_AS_0),
    ("userspace", "-Wunused-variable", HELLO, "return 0", "int i; return 0"),
    ("userspace", "compiles for no architecture", HELLO, "return 0", "return unknown"),
])
def test_finds_a_wrong_line(planted, part, text, name, old, new):
    planted.change(name, old, new)
    planted.finds(text, part)


def test_finds_a_missing_trailer(planted):
    planted.export("-m", "subject", "-m", "body")
    planted.finds("does not end in", "series")


def test_finds_a_sign_off(planted):
    planted.export("--signoff")
    planted.finds("has a Signed-off-by", "series")


def test_finds_a_base_that_drifts(planted):
    bases = [planted.project / "patches", *planted.project.path.glob("patches/[0-9]*/")]
    for directory in set(bases) - {planted.series.directory}:
        for file in planted.series.directory / "series", *planted.series.patches():
            shutil.copy(file, directory)
    planted.passes("bases")
    planted.change(SELFTEST, "return 0", "return 1")
    planted.finds("not recorded", "bases")


def test_finds_a_new_file_that_nobody_maintains(planted):
    planted.tree.write("NEW", "text\n")
    planted.change("MAINTAINERS", f"{ENTRY}\n", "")
    planted.finds("FILE_PATH_CHANGES", "checkpatch")


def test_passes_a_new_file_that_an_old_entry_covers(planted):
    planted.change("MAINTAINERS", f"{ENTRY}\n", "")
    planted.passes("checkpatch")


def test_a_warning_is_new_only_at_more_places():
    stock = ["a.c:1:2: warning: old"]
    assert not list(new_warnings(stock, ["a.c:5:2: warning: old"] * 2))
    assert list(new_warnings(stock, ["b.c:1:2: warning: old"])) == ["b.c:1:2: warning: old"]
    twice = ["a.c:5:2: warning: old", "a.c:9:2: warning: old"]
    assert list(new_warnings(stock, twice)) == [*twice, "(stock has 1 of these)"]


def test_compile_ignores_a_new_message(planted):
    planted.export("-m", "Another subject")
    assert "as in the last commit" in planted.passes("compile")
