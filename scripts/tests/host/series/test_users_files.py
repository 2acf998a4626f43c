# SPDX-License-Identifier: GPL-2.0
"""scripts/export and scripts/package lose and alter no file of a user's."""

import shutil

import pytest

from mock_series import fails, snapshot, succeeds


@pytest.fixture
def export(mock):
    """The command that exports a patched tree into a committed project."""
    command = mock.script("export"), "--selftests", mock.fresh_tree(mock.patched)
    succeeds(*command)
    mock.project.commit("The series")
    return command


def append(file, line):
    file.write_text(f"{file.read_text()}{line}\n")


def amend_last_patch(mock, line):
    append(mock.tree / "drivers/net.c", line)
    mock.tree.git("commit", "-a", "--amend", "--no-edit")


def as_on_windows(file, start=b""):
    file.write_bytes(start + file.read_bytes().replace(b"\n", b"\r\n"))


@pytest.mark.parametrize("name", ["patches/0001-core-spell-ten.patch", "selftests/new/run.sh"])
def test_export_keeps_an_uncommitted_edit(mock, export, name):
    append(mock.project / name, "mine")
    amend_last_patch(mock, "more")
    before = snapshot(mock.project)
    assert name in fails(*export)
    assert snapshot(mock.project) == before


@pytest.mark.parametrize("has_git", [True, False], ids=["with --force", "without git"])
def test_export_saves_what_it_replaces(mock, export, has_git):
    if not has_git:
        shutil.rmtree(mock.project / ".git")
    append(mock.patch(1), "mine")
    succeeds(*export, *(["--force"] if has_git else []))
    [saved] = mock.project.path.glob(".replaced/*/patches/0001-*")
    assert saved.read_text() == mock.patch(1).read_text() + "mine\n"


def test_export_replaces_its_own_uncommitted_output(mock, export):
    for line in "one", "two":
        amend_last_patch(mock, line)
        succeeds(*export)
    assert "\n+two\n" in mock.patch(4).read_text()


def test_export_removes_only_the_files_of_the_series(mock, export):
    mine = "selftests/new/notes", "patches/notes.patch", "patches/series.new"
    for name in mine:
        mock.project.write(name, "mine")
    mock.tree.shell("git mv tools/testing/selftests/new/{run,start}.sh; git commit -m rename")
    succeeds(*export)
    assert all(mock.project.lines(name) == ["mine"] for name in mine)
    assert [file.name for file in mock.project.path.glob("selftests/new/*.sh")] == ["start.sh"]


@pytest.mark.parametrize("name", ["patches/series", "cover-letter.txt"])
def test_export_keeps_a_last_line(mock, export, name):
    append(mock.project / name, "# mine")
    amend_last_patch(mock, "more")
    succeeds(*export)
    assert "# mine" in mock.project.lines(name)


def test_a_bom_and_crlf_change_nothing(mock, export):
    for name in "patches/series", "cover-letter.txt":
        as_on_windows(mock.project / name, b"\xef\xbb\xbf")
    succeeds(*export)
    mock.project.git("diff", "--exit-code")
    for file in mock.project.path.glob("patches/*"):
        as_on_windows(file)
    succeeds(mock.script("apply"), mock.fresh_tree(mock.base))
    assert mock.tree.tree_id() == mock.patched.tree_id()


def test_a_clone_with_autocrlf_has_lf(mock, export):
    succeeds("git", "clone", "-c", "core.autocrlf=true", mock.project, mock.work / "clone")
    succeeds("diff", "-r", "-x", ".git", mock.project, mock.work / "clone")


def test_package_fills_the_current_directory_and_keeps_its_mode(mock):
    empty = mock.work / "empty"
    empty.mkdir()
    empty.chmod(0o2750)
    before = empty.stat()
    succeeds(mock.script("package"), ".", cwd=empty)
    assert (empty.stat().st_ino, empty.stat().st_mode) == (before.st_ino, before.st_mode)
    assert list(empty.glob("yocto/0001-*"))


def test_package_with_a_relative_tmpdir(mock):
    (mock.work / "relative").mkdir()
    succeeds(mock.script("package"), "--tree", mock.tree, "out", cwd=mock.work, TMPDIR="relative")
    assert list(mock.work.glob("out/yocto/0001-*"))
    assert not snapshot(mock.work / "relative")


@pytest.mark.parametrize("arguments, message", [
    ("mine", "not an empty directory"),
    ("mine/file", "not an empty directory"),
    ("none/out", "cannot create"),
    ("--base 2.6 out", "Valid: 6.12"),
    ("--group pmu out", "Valid: core net"),
    ("--yocto out", "Valid: --base"),
    ("--release lts out", "such as 6.12.61"),
    ("--tree mine out", "not a Linux tree"),
])
def test_package_refuses_and_leaves_nothing(mock, arguments, message):
    mock.tree.write("mine/file", "mine\n")
    before = snapshot(mock.tree)
    assert message in fails(mock.script("package"), *arguments.split(), cwd=mock.tree)
    assert snapshot(mock.tree) == before
