# SPDX-License-Identifier: GPL-2.0
"""A copy of the scripts with a small series, and git trees that pass for Debian's Linux 6.12."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from lab import ROOT

GIT_SETTINGS = "[user]\nname = Tést\nemail = test@example.org\n[init]\ndefaultBranch = main\n"
BODY = "\n\nFrom now on it is different.\n\nAssisted-by: LLM"


def isolate_git(monkeypatch, directory):
    """Gives git an identity, and hides the user's settings from it."""
    for name in list(os.environ):
        if name.startswith("GIT_") or name == "EMAIL":
            monkeypatch.delenv(name)
    (directory / "gitconfig").write_text(GIT_SETTINGS, "utf-8")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(directory / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")


def run(*command, cwd=None, feed="", **variables):
    """The result's stdout includes stderr. Other keywords add to the environment."""
    env = os.environ | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, cwd=cwd, env=env, input=feed, encoding="utf-8", errors="replace",
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def succeeds(*command, **options):
    """Returns the output of a command that must succeed."""
    result = run(*command, **options)
    assert result.returncode == 0, f"{command} failed:\n{result.stdout}"
    return result.stdout


def fails(*command, **options):
    """Returns the output of a command that must fail."""
    result = run(*command, **options)
    assert result.returncode != 0, f"{command} succeeded:\n{result.stdout}"
    return result.stdout


def snapshot(directory):
    """Returns every name, mode and byte, with git's refs, logs and index entries."""
    top, found = Path(directory), {}
    for path in top.rglob("*"):
        name = str(path.relative_to(top))
        if name == ".git/index":
            found[name] = succeeds("git", "ls-files", "--stage", cwd=top)
        elif path.is_symlink():
            found[name] = path.readlink()
        elif not name.startswith(".git/objects"):
            found[name] = path.stat().st_mode, path.is_file() and path.read_bytes()
    return found


def write_program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/bash\n{text}\n")
    path.chmod(0o755)


@dataclass(frozen=True)
class Repo:
    """A directory that is or will be a git tree. It serves wherever a path does."""

    path: Path

    def __fspath__(self):
        return str(self.path)

    def __truediv__(self, name):
        return self.path / name

    def git(self, *arguments, **options):
        return succeeds("git", *arguments, cwd=self, **options).removesuffix("\n")

    def shell(self, script, **variables):
        return succeeds("bash", "-ec", script, cwd=self, **variables)

    def lines(self, name):
        return (self / name).read_text().splitlines()

    def write(self, name, text):
        (self / name).parent.mkdir(parents=True, exist_ok=True)
        (self / name).write_text(text)

    def replace(self, name, old, new):
        """Replaces a whole line."""
        lines = self.lines(name)
        lines[lines.index(old)] = new
        self.write(name, "\n".join(lines) + "\n")

    def set_release(self, release):
        text = "VERSION = {}\nPATCHLEVEL = {}\nSUBLEVEL = {}\n"
        self.write("Makefile", text.format(*release.split(".")))

    def commit(self, message):
        """Commits every file, in a new repository if need be."""
        if not (self / ".git").exists():
            self.git("init", "-q", "--template=")
        self.git("add", "-A", "-f", ".")
        self.git("commit", "-q", "-m", message)

    def commit_patch(self, subject):
        self.commit(subject + BODY)

    def tree_id(self):
        return self.git("rev-parse", "HEAD^{tree}")

    def copy(self, path):
        """Replaces what is at that path by a copy."""
        shutil.rmtree(path, ignore_errors=True)
        shutil.copytree(self, path, symlinks=True)
        copy = Repo(Path(path))
        if (copy / ".git").exists():
            copy.git("update-index", "-q", "--refresh")
        return copy


class Mock:
    """The project's series has three patches in the group core, and one in net.

    The project is no git tree until it is committed. All tests share the trees base and patched,
    so they work on a copy, tree. The odd names find missing quotes in the scripts.
    """

    def __init__(self, work, shared):
        self.work = work
        self.base, self.patched = Repo(shared / "base"), Repo(shared / "patched")
        self.project, self.tree = Repo(work / "the project"), Repo(work / "a tree's $name")

    def script(self, name):
        return self.project / "scripts" / name

    def patch(self, number):
        return next((self.project / "patches").glob(f"{number:04}-*.patch"))

    def fresh_tree(self, origin):
        return origin.copy(self.tree)

    def for_test(self, work):
        mock = Mock(work, self.work)
        self.project.copy(mock.project)
        mock.fresh_tree(self.base)
        return mock


def build(directory):
    mock = Mock(directory, directory)
    commit_base(mock.base)
    commit_series(mock.base.copy(mock.patched))
    copy_scripts(mock.project)
    mock.project.write("cover-letter.txt", "A title\n\nResults (3):\n  by hand\n---\nMore text.\n")
    succeeds(mock.script("export"), "--base", "base", "--group", "core=HEAD~3",
             "--group", "net=HEAD", mock.patched)
    return mock


def commit_base(tree):
    tree.write(".gitignore", "/*\n")
    tree.set_release("6.12.1")
    for name in "kernel/core.c", "drivers/net.c":
        tree.write(name, "".join(f"{number}\n" for number in range(1, 41)))
    for name in "README", "tools/testing/selftests/old/test.c":
        tree.write(name, "old\n")
    tree.commit("Linux 6.12.1")
    tree.git("tag", "base")


def commit_series(tree):
    tree.replace("kernel/core.c", "10", "10 ten")
    tree.commit_patch("core: spell ten")
    tree.replace("kernel/core.c", "30", "thirty")
    tree.write("kernel/policy/new.c", "policy\n")
    tree.commit_patch(
        "core: add a policy, with a subject so long that a mail header has to fold it")
    write_program(tree / "tools/testing/selftests/new/run.sh", "true")
    tree.commit_patch("selftests: add a naïve test")
    tree.replace("drivers/net.c", "20", "twenty")
    tree.commit_patch("net: spell twenty")


def copy_scripts(project):
    """Copies the scripts that only drive git, and what they read apart from the series."""
    shutil.copytree(ROOT / "scripts", project / "scripts",
                    ignore=shutil.ignore_patterns("lab", "linter", "tests"))
    shutil.copytree(ROOT / "configs", project / "configs")
    for name in ".gitattributes", ".gitignore":
        shutil.copy(ROOT / name, project)
