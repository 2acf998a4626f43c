# SPDX-License-Identifier: GPL-2.0
"""The cache: an entry is whole or absent, and the lab removes only what it has made."""

import os
import shutil
import time

import pytest

from lab import ROOT
from lab.host.cache import Cache
from lab.host.jobs import Once, side_by_side
from lab.host.messages import LabError


def age(root):
    for entry in root.glob("*/*"):
        os.utime(entry, (0, 0))


def test_overlapping_commands_fill_an_entry_once(tmp_path):
    def fill(entry):
        fills.append(entry)
        time.sleep(0.2)
        (entry / "file").touch()

    fills = []
    entries = side_by_side(4, lambda _: Cache(tmp_path).built("a", fill), range(4))
    assert len(fills) == 1 and all((entry / "file").exists() for entry in entries)


@pytest.mark.parametrize("error", [LabError("broke"), KeyboardInterrupt()])
def test_half_an_entry_is_never_used(tmp_path, error):
    def fill_half(entry):
        (entry / "half").touch()
        raise error

    with pytest.raises(type(error)):
        Cache(tmp_path).built("a", fill_half)
    Cache(tmp_path).built("a")
    assert not list(tmp_path.rglob("half"))


def test_what_was_not_used_for_two_weeks_expires(tmp_path):
    cache = Cache(tmp_path)
    stale, used = cache.built("stale"), cache.built("used")
    age(tmp_path)
    cache.built("used")
    Cache(tmp_path).open()
    assert used.exists() and not stale.exists() and not cache.run_dir.exists()


def test_what_the_lab_did_not_make_stays(tmp_path):
    cache = Cache(tmp_path / "cache")
    shutil.copytree(cache.run_dir, cache.root / "runs/kept")
    shutil.copytree(cache.built("linked"), tmp_path / "link")
    (cache.root / "work/link").symlink_to(tmp_path / "link")
    files = [cache.root / name / "file"
             for name in ("runs/kept", "work/link", "work/poky", "built/a.partial-1")]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.touch()
    age(cache.root)
    Cache(cache.root).built("a")
    assert all(file.exists() for file in files)


def test_a_users_directory_is_not_taken_for_an_entry(tmp_path):
    (tmp_path / "ccache").mkdir()
    with pytest.raises(LabError, match="ccache is in the way"):
        Cache(tmp_path).entry("ccache")


@pytest.mark.parametrize("name, message", [
    *((name, "kbuild cannot build in") for name in ("a b", "a:b", "a,b", "a$b", "a%b")),
    ("file/cache", "cannot write to the cache"),
    (ROOT / "cache", "outside the checkout|kbuild cannot build in"),
])
def test_a_bad_place_is_refused(tmp_path, name, message):
    (tmp_path / "file").touch()
    with pytest.raises(LabError, match=message):
        Cache(tmp_path / name).open()


def test_jobs_share_a_result_and_an_error():
    once, calls = Once(), []
    assert side_by_side(3, lambda n: once("key", lambda: calls.append(n) or 7), range(3)) == [7] * 3
    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            once("bad", lambda: calls.append(0) or 1 / 0)
    assert len(calls) == 2
