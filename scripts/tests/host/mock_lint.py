# SPDX-License-Identifier: GPL-2.0
"""A project that passes the lint, with one patch for the real source, in which to plant errors."""

import contextlib
import io
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from lab.build.series import Series
from lab.build.source import Sources
from lab.commands import lint
from mock_series import Repo, copy_scripts, isolate_git, succeeds

LICENCE = "SPDX-License-Identifier: GPL-2.0"
SELFTEST = "tools/testing/selftests/mock/test.c"
PROGRAM = f"// {LICENCE}\nint main(void)\n{{\n\treturn 0;\n}}\n"
ENTRY = "ZZ MOCK\nS:\tOrphan\nF:\ttools/testing/selftests/mock/\n"
COVER = "A title\n\nSome text.\n"
PROJECT = {
    "README": "", "COPYING": "", "docs/page.md": "", "MAINTAINERS-snippet": ENTRY,
    "cover-letter.txt": COVER,
    "scripts/hello": f"#!/bin/sh\n# {LICENCE}\ntrue\n",
    "scripts/lab/guest/hello.c": PROGRAM,
    "scripts/lab/__init__.py": f'# {LICENCE}\n"""Layers:\n\n    low   one\n    high  two\n"""\n',
    "scripts/lab/low.py": f"# {LICENCE}\nNUMBER = 1\n",
    "scripts/lab/high.py": f"# {LICENCE}\nfrom lab.low import NUMBER\nprint(NUMBER)\n",
    "scripts/tests/test_it.py": f"# {LICENCE}\ndef test_it(untyped):\n    assert untyped\n",
}
# Fixed dates give the same patch in every run, which the cache then knows.
DATE = "--date=@1700000000 +0000"


class Planted:
    """The tree holds the kernel files that a test may edit, below the series' one commit."""

    def __init__(self, lab, directory):
        self.lab = lab
        self.project, self.tree = Repo(directory / "the project"), Repo(directory / "tree")
        self.series = Series(lab.base, self.project.path)

    def for_test(self, directory):
        copy = Planted(self.lab, directory)
        self.project.copy(copy.project)
        self.tree.copy(copy.tree)
        return copy

    def build(self, *kernel_files):
        self._make_project()
        for name in "Makefile", "MAINTAINERS", "tools/testing/selftests/Makefile", *kernel_files:
            self.tree.write(name, (self.lab.sources.stock.source / name).read_text())
        self.tree.commit("base")
        self.tree.write(SELFTEST, PROGRAM)
        self.tree.write("tools/testing/selftests/mock/Makefile",
                        f"# {LICENCE}\nTEST_GEN_PROGS := test\ninclude ../lib.mk\n")
        self.tree.replace("MAINTAINERS", "THE REST", f"{ENTRY}\nTHE REST")
        self.tree.commit_patch("selftests: add a mock")
        self.export()
        self.project.git("init", "-q", "--template=")
        self.commit()
        return self

    def _make_project(self):
        copy_scripts(self.project)
        # git ignores the copied scripts, so that the lint does not spend its time on them.
        copied = [path.name for path in (self.project / "scripts").iterdir()]
        self.project.write(".gitignore", "".join(f"/scripts/{name}\n" for name in copied))
        for name, text in PROJECT.items():
            self.project.write(name, text)
        for base in self.lab.series.bases[1:]:
            self.project.write(f"patches/{base}/cover-letter.txt", COVER)

    def commit(self):
        self.project.git("add", "-A")
        self.project.git("commit", "-q", "-m", "A step")

    def export(self, *commit_options):
        self.tree.git("add", "-A", "-f", ".")
        self.tree.git("commit", "-q", "--amend", "--no-edit", DATE, *commit_options)
        succeeds(self.project / "scripts/export", "--base", "HEAD^", "--group", "all=HEAD",
                 "--selftests", "--force", self.tree)

    def change(self, name, old, new):
        """Edits a file of the tree and exports it, or else edits one of the project."""
        in_tree = (self.tree / name).exists()
        file = (self.tree if in_tree else self.project) / name
        assert old in file.read_text()
        file.write_text(file.read_text().replace(old, new, 1))
        if in_tree:
            self.export()

    def lint(self, *arguments):
        """Returns the command's output, which must agree with its exit status."""
        if (self.project / ".git").exists():
            self.project.git("add", "-A")
        lab = SimpleNamespace(sources=Sources(self.lab.cache, self.series))
        with (patch.object(lint, "Lab", return_value=lab),
              contextlib.redirect_stdout(io.StringIO()) as out):
            status = lint.main(list(arguments))
        assert status == ("not ok - " in out.getvalue())
        return out.getvalue()

    def passes(self, *arguments):
        out = self.lint(*arguments)
        assert out and all(line.startswith("ok - ") for line in out.splitlines()), out
        return out

    def finds(self, text, *arguments, failures=1):
        out = self.lint(*arguments)
        assert any(line.startswith("# ") and text in line for line in out.splitlines()), out
        assert out.count("not ok - ") == failures, out


def planted_fixture(*kernel_files):
    """Returns a fixture that gives each test its own copy of a project that is built once."""
    built = []

    @pytest.fixture
    def planted(lab, tmp_path, tmp_path_factory, monkeypatch):
        isolate_git(monkeypatch, tmp_path)
        if not built:
            built.append(Planted(lab, tmp_path_factory.mktemp("lint")).build(*kernel_files))
        return built[0].for_test(tmp_path)

    return planted
