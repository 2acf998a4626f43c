# SPDX-License-Identifier: GPL-2.0
# groups: ci
"""What scripts/apply does to mock trees, and that bad input leaves the tree as it was."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from mock_series import Repo, fails, run, snapshot, succeeds, write_program

DIVERGE = ("git checkout -b side; echo a >README; git commit -am a;"
           " git checkout main; echo b >README; git commit -am b")
IN_THE_WAY = "mkdir kernel/policy; echo mine >kernel/policy/new.c"
# What the message says, after these commands have run in the tree.
BAD_TREES = {
    "not a git tree": ("git init && git add -f", "rm -rf .git"),
    "ignored source": ("Debian's .gitignore",
                       "rm -rf .git; git init; git add .; git commit --allow-empty -m base"),
    "not Linux": ("not a Linux tree", "echo all: >Makefile; git commit -am other"),
    "another version": ("is Linux 6.1, but", "sed -i s/12/1/ Makefile; git commit -am old"),
    "changed file": ("M README", "echo mine >>README"),
    "staged file": ("uncommitted changes", "echo mine >new; git add -f new"),
    "hidden change": ("kernel/core.c", "git update-index --assume-unchanged kernel/core.c;"
                      " echo mine >>kernel/core.c"),
    "patched": ("already patched", 'git am "$P"/*.patch'),
    "patched in one commit": ("already patched",
                              'git apply --index "$P"/*.patch; git commit -m all'),
    "partly patched": ("has 2 of the 4", 'git am "$P"/000[12]*'),
    "in git am": ("middle of a git am", '! git am "$P"/0001* "$P"/0001*'),
    "in a rebase": ("middle of a git rebase", f"{DIVERGE}; ! git rebase side"),
    "in a merge": ("middle of a git merge", f"{DIVERGE}; ! git merge side"),
    "in a cherry-pick": ("middle of a git cherry-pick", f"{DIVERGE}; ! git cherry-pick side"),
    "conflict": ("patch 2 of 4 does not apply",
                 "sed -i s/^30/theirs/ kernel/core.c; git commit -am theirs"),
    "ignored file in the way": ("kernel/policy/new.c", IN_THE_WAY),
    "untracked file in the way": ("kernel/policy/new.c",
                                  f"git rm .gitignore; git commit -m tidy; {IN_THE_WAY}"),
    "file where a directory goes": ("in the way", "echo mine >kernel/policy"),
    "locked index": ("index.lock", "touch .git/index.lock"),
    "locked branch": ("undone", "touch .git/refs/heads/main.lock"),
    "missing patch": ("which is missing", 'rm "$P"/0003-*'),
}
# Once the git command $AFTER has run, this git runs $EVENT.
DISTURBING_GIT = """PATH=${PATH#*:} git "$@" || exit
[[ " $* " != *" $AFTER "* ]] || eval "$EVENT"
"""


def is_patched(mock, tree):
    tree.git("diff", "--exit-code", "HEAD")
    tree.git("fsck")
    return tree.tree_id() == mock.patched.tree_id()


def applies(mock, *options, tree=None, **variables):
    """Returns the output of a run that must leave the whole series in the tree."""
    output = succeeds(mock.script("apply"), *options, tree or mock.tree, **variables)
    assert is_patched(mock, tree or mock.tree)
    return output


def fails_unharmed(mock, *command, **options):
    """Returns the output of a command that must fail, and leave no trace anywhere."""
    before, scratch = snapshot(mock.tree), mock.work / "tmp"
    scratch.mkdir()
    output = fails(*command, TMPDIR=scratch, **options)
    assert snapshot(mock.tree) == before
    assert not os.listdir(scratch)
    return output


def test_gives_the_commits_of_git_am(mock):
    log = "log", "--format=%an %ae %ad %cn %ce %T %B"
    applies(mock)
    plain = mock.base.copy(mock.work / "plain")
    plain.git("am", *map(mock.patch, range(1, 5)))
    assert mock.tree.git(*log) == plain.git(*log)


def test_one_group_and_another_later(mock):
    succeeds(mock.script("apply"), "--group", "net", mock.tree)
    assert mock.tree.git("diff", "--name-only", "base") == "drivers/net.c"
    applies(mock, "--group", "core")


def test_without_a_git_identity(mock):
    mock.tree.git("config", "user.useConfigOnly", "true")
    assert "committing as" in applies(mock, GIT_CONFIG_GLOBAL=os.devnull)


def test_no_hook_runs_and_no_setting_changes_a_patch(mock):
    for hook in "applypatch-msg", "reference-transaction", "post-index-change":
        write_program(mock.tree / ".git/hooks" / hook, 'touch "$0.ran"; exit 1')
    mock.tree.git("config", "--global", "am.messageId", "true")
    succeeds(mock.script("apply"), mock.tree)
    assert not list(mock.tree.path.glob(".git/hooks/*.ran"))
    assert is_patched(mock, mock.tree)
    assert "message-id" not in mock.tree.git("log").lower()


def test_with_a_relative_tmpdir(mock):
    (mock.work / "relative").mkdir()
    applies(mock, cwd=mock.work, TMPDIR="relative")
    assert not os.listdir(mock.work / "relative")


def test_leaves_unrelated_files_and_their_times(mock):
    mock.tree.write(".config", "mine\n")
    os.utime(mock.tree / "README", (1000, 1000))
    applies(mock)
    assert mock.tree.lines(".config") == ["mine"]
    assert (mock.tree / "README").stat().st_mtime == 1000


def test_in_a_linked_worktree_by_a_relative_path(mock):
    mock.tree.git("worktree", "add", "--detach", mock.work / "linked")
    succeeds(mock.script("apply"), "linked", cwd=mock.work)
    assert is_patched(mock, Repo(mock.work / "linked"))
    assert mock.tree.tree_id() == mock.base.tree_id()


def test_in_a_shallow_clone(mock):
    mock.tree.git("commit", "--allow-empty", "-m", "newer")
    succeeds("git", "clone", "--depth=1", mock.tree.path.as_uri(), mock.work / "shallow")
    applies(mock, tree=Repo(mock.work / "shallow"))


def test_two_runs_at_once_apply_the_series_once(mock):
    with ThreadPoolExecutor(2) as pool:
        results = list(pool.map(run, [mock.script("apply")] * 2, [mock.tree] * 2))
    assert is_patched(mock, mock.tree)
    assert sum("already patched" in result.stdout for result in results) == 1


def test_help_lists_the_groups(mock):
    assert "groups: core net" in succeeds(mock.script("apply"), "--help")


@pytest.mark.parametrize("arguments, message", [
    ("--group c.* .", "Valid: core net"),
    (". --group", "Valid: core net"),
    ("--force .", "Valid: --group"),
    ("", "no tree given"),
    ("none", "is not a directory"),
    ("kernel", "not the top of a git tree"),
])
def test_refuses_arguments(mock, arguments, message):
    assert message in fails_unharmed(mock, mock.script("apply"), *arguments.split(), cwd=mock.tree)


@pytest.mark.parametrize("message, setup", BAD_TREES.values(), ids=BAD_TREES)
def test_refuses_tree(mock, message, setup):
    mock.tree.shell(setup, P=mock.project / "patches")
    assert message in fails_unharmed(mock, mock.script("apply"), mock.tree)


@pytest.mark.parametrize("after, event, message", [
    ("read-tree -m", "exit 1", "undone"),
    *((step, "kill -INT -- -$APPLY_GROUP", "interrupted")
      for step in ("--no-optional-locks status", "am", "unpack-objects", "read-tree -m")),
])
def test_failure_or_ctrl_c_halfway(mock, after, event, message):
    write_program(mock.work / "bin/git", DISTURBING_GIT)
    assert message in fails_unharmed(
        mock, "env", "--default-signal=INT", "setsid", "--wait",
        "bash", "-c", 'APPLY_GROUP=$$ exec "$@"', "-", mock.script("apply"), mock.tree,
        AFTER=after, EVENT=event, PATH=f"{mock.work}/bin:{os.environ['PATH']}")
