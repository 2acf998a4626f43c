# SPDX-License-Identifier: GPL-2.0
"""scripts/run refuses bad input by its cause, before it downloads or builds anything."""

import os
import shutil

import pytest

from lab.boot.additions import MAX_MEBIBYTES, list_additions
from lab.commands import run
from lab.host.messages import LabError
from lab.tables.records import ARCHES


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LAB_CACHE", str(tmp_path / "cache"))
    for folder in "mine/data", "mine/.git", "foreign", "large", "odd":
        os.makedirs(folder)
    for file in "mine/tool", "mine/data/file", "mine/.git/config", "large/file":
        (tmp_path / file).touch()
    shutil.copy("/bin/true", "foreign")
    os.truncate("large/file", (MAX_MEBIBYTES << 20) + 1)
    os.mkfifo("odd/pipe")


@pytest.mark.parametrize("arguments, message", [
    (["--board", "cortex-a99"], "Valid: cortex-a7"),
    (["--kernel", "mips"], "Valid: arm "),
    (["--bord", "x86"], "--bord x86\n  Valid: --help --board"),
    (["--kernel", "x86"], "is not for cortex-a17"),
    (["--board"], "--board: expected one argument"),
    (["--smp=2x"], "a whole number above 0, not '2x'"),
    (["--smp", "8"], "at most 4 CPUs, not 8"),
    (["--cmdline", "a\nb"], "must be one line"),
    (["--config", "none"], "cannot read '.*none'"),
    (["--config", "odd/pipe"], "must be a regular file"),
    (["--tree", "none"], "cannot read 'none'"),
    (["--tree", ""], "needs a path"),
    (["--no-apply"], "needs --tree"),
    (["--add", "none"], "cannot read the directory 'none'"),
    (["--add", "mine/tool"], "Not a directory"),
    (["--add", "foreign"], "foreign/true is not a program for arm\n.*arm-linux-gnueabihf-gcc"),
    (["--add", "large"], "at most 64 MiB"),
    (["--add", "odd"], "odd/pipe is neither"),
])
def test_refusals(arguments, message):
    with pytest.raises(LabError, match=message):
        run.main(arguments)
    assert not os.path.exists("cache")


def test_additions_keep_their_folders(tmp_path):
    assert sorted(map(str, list_additions([tmp_path / "mine"], ARCHES["arm"]))) == [
        "data/file", "tool"]
