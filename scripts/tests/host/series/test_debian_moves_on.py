# SPDX-License-Identifier: GPL-2.0
"""When Debian drops a suite or a version, the message names the cause and its advice works."""

import contextlib
import os
import shutil
from pathlib import Path

import pytest

from lab.build.series import Series
from lab.build.source import Sources
from lab.commands import releases
from lab.host import downloads
from lab.host.cache import Cache
from lab.host.messages import LabError
from lab.releases import record
from mock_series import succeeds, write_program

# The archive serves what $SERVED holds. With RETIRED set, one of its suites is gone.
# With OFFLINE, all are. BROKEN names a release that is listed, but does not download.
APT_CACHE = r"""[ -n "$OFFLINE" ] || ls "$SERVED" | sed -E 's/linux-(.*).tar.xz/Version: \1-1/'"""
APT_GET = """release=${*: -1} release=${release#linux=} release=${release%-1}
case " $* " in
*" update "*) [ -z "$RETIRED$OFFLINE" ] ;;
*" source "*) [ "$release" != "$BROKEN" ] &&
    cp "$SERVED/linux-$release.tar.xz" "linux_$release.orig.tar.xz" ;;
*) exit 1 ;;
esac"""


class Debian:
    """A mock archive with two bases, and an empty cache."""

    def __init__(self, mock, monkeypatch, capsys):
        self.mock, self.setenv, self.capsys = mock, monkeypatch.setenv, capsys
        self.served, self.mine = mock.work / "served", mock.work / "mine"
        self.mine.mkdir()
        self.served.mkdir()
        write_program(mock.work / "bin/apt-cache", APT_CACHE)
        write_program(mock.work / "bin/apt-get", APT_GET)
        monkeypatch.setattr(downloads, "mirrors", lambda: [("file:/none", "trixie")])
        monkeypatch.delenv("LAB_TARBALLS", raising=False)
        self.setenv("PATH", f"{mock.work}/bin:{os.environ['PATH']}")
        self.setenv("SERVED", str(self.served))
        self.setenv("LAB_CACHE", str(mock.work / "cache"))

        shutil.copytree(mock.project / "patches", mock.project / "patches/9.1")
        mock.project.write("patches/releases", "6.12.40 yes\n6.12.41 yes\n6.12.42 yes\n")
        mock.project.write("patches/9.1/releases", "9.1.1 yes\n")
        mock.project.write(record.PAGE, f"Above\n{record.BEGIN}\n{record.END}\nBelow\n")
        record.write_page(mock.project.path)
        for release in "6.12.40", "6.12.41", "6.12.42", "9.1.1":
            self.publish(release)

    def publish(self, release, fits=True):
        tree = self.mock.fresh_tree(self.mock.base)
        tree.set_release(release)
        tree.replace("drivers/net.c", "20", "20" if fits else "other")
        succeeds("tar", "-cJf", self.served / f"linux-{release}.tar.xz", "--exclude=.git",
                 tree.path.name, cwd=self.mock.work, XZ_OPT="-0")

    def withdraw(self, release):
        shutil.move(self.served / f"linux-{release}.tar.xz", self.mine)

    def releases(self, *arguments, status=0):
        """Returns the results that scripts/releases prints."""
        self.capsys.readouterr()
        assert releases.main(list(arguments), self.mock.project.path) == status
        output, self.messages = self.capsys.readouterr()
        return output

    def patched(self, base):
        """Returns a file of the tree that a run on that base would build."""
        sources = Sources(Cache(), Series(base, self.mock.project.path))
        sources.check()
        return (sources.patched.files / "kernel/core.c").read_text()


@pytest.fixture
def debian(mock, monkeypatch, capsys):
    return Debian(mock, monkeypatch, capsys)


@contextlib.contextmanager
def error_with(*texts):
    """The advice of scripts/apply for a git tree would mislead here."""
    with pytest.raises(LabError) as error:
        yield
    assert [text for text in texts if text not in str(error.value)] == []
    assert "--reject" not in str(error.value)


def test_a_retired_suite_is_a_warning(debian):
    debian.setenv("RETIRED", "yes")
    assert debian.releases("--ends", "--list").split() == ["6.12.40", "6.12.42", "9.1.1"]
    assert "Warning: not all of Debian's" in debian.messages


def test_a_missing_network_is_named_and_then_forgotten(debian):
    debian.setenv("OFFLINE", "yes")
    with error_with("Check the network"):
        debian.releases("--ends")
    with error_with("mirror cannot be reached"):
        debian.patched("9.1")
    debian.setenv("OFFLINE", "")
    assert debian.releases("--ends", "--list").split() == ["6.12.40", "6.12.42", "9.1.1"]


def test_a_release_that_does_not_download_is_passed_over_unless_named(debian):
    debian.setenv("BROKEN", "6.12.42")
    assert debian.releases("--ends", "--list").split() == ["6.12.40", "6.12.41", "9.1.1"]
    assert "# 6.12.42 is listed, but does not download" in debian.releases("--base", "6.12")
    assert "not ok - releases: 6.12.42 is available" in debian.releases("6.12.42", status=1)


def test_the_next_release_stands_in_for_one_that_is_gone(debian):
    debian.withdraw("6.12.40")
    assert debian.releases("--ends", "--list").split() == ["6.12.41", "6.12.42", "9.1.1"]


def test_a_base_that_is_gone(debian):
    gone, advice = "serves no release of Linux 9.1", ("linux-9.1.1.tar.xz", "LAB_TARBALLS")
    debian.withdraw("9.1.1")
    assert f"# Note: Debian's archive {gone}" in debian.releases("--ends")
    output = debian.releases(status=1)
    assert all(text in output for text in (gone, *advice))
    with error_with("no longer has linux 9.1", *advice):
        debian.patched("9.1")

    debian.setenv("LAB_TARBALLS", str(debian.mine))
    assert "ok - releases: 9.1.1 takes" in debian.releases()
    assert "10 ten" in debian.patched("9.1")


def test_a_new_release_that_a_patch_does_not_fit(debian):
    debian.withdraw("9.1.1")
    debian.publish("9.1.2", fits=False)
    with error_with("does not fit Linux 9.1.2", "0004-net-spell-twenty", "linux-9.1.1.tar.xz",
                    "LAB_TARBALLS"):
        debian.patched("9.1")
    assert "0004-net-spell-twenty" in debian.releases("9.1.2", status=1)
    with error_with("nothing was recorded"):
        debian.releases("--write", "9.1.2")

    debian.setenv("LAB_TARBALLS", str(debian.mine))
    assert "10 ten" in debian.patched("9.1")
    debian.setenv("LAB_TARBALLS", str(debian.served))
    with error_with("move linux-9.1.2.tar.xz away"):
        debian.patched("9.1")


def test_a_tarball_stands_in_for_the_package_of_the_default_base(debian, capsys):
    debian.setenv("LAB_TARBALLS", str(debian.mine))
    with error_with("holds no linux-RELEASE.tar.xz"):
        debian.patched("6.12")
    debian.withdraw("6.12.42")
    assert "10 ten" in debian.patched("6.12")
    assert f"Using {debian.mine}/linux-6.12.42.tar.xz" in capsys.readouterr().err


def test_write_mends_the_record_and_the_table(debian, mock):
    mock.project.write("patches/releases", "6.12.39 no\n6.12.40 no\n")
    output = debian.releases("6.12.40", status=1)
    assert "the record is out of date" in output and "not ok - releases: the table" in output
    debian.releases("--write", "6.12.40")
    assert mock.project.lines("patches/releases")[2:] == ["6.12.39 no", "6.12.40 yes"]
    debian.releases("--write", "--base", "6.12")
    page = mock.project.lines(record.PAGE)
    assert page[0] == "Above" and page[4:] == [
        "| 3 from 6.12.40 to 6.12.42 | yes | none |", "| 9.1.1 | yes | none |", record.END, "Below"]


def test_tarball_and_unpack(debian, mock):
    tarball = Path(debian.releases("--tarball", "6.12.41").strip())
    assert tarball.read_bytes() == (debian.served / "linux-6.12.41.tar.xz").read_bytes()
    # The first excerpt lacks the directory of this file, so the second needs another.
    extra = "tools/testing/selftests/old/test.c"
    for name, more in ("plain", []), ("more", [extra]):
        debian.releases("--unpack", "6.12.41", str(mock.work / name), *more)
        files = succeeds("git", "ls-files", cwd=mock.work / name).split()
        assert files == ["Makefile", "drivers/net.c", "kernel/core.c", *more]
    with error_with("not an empty directory"):
        debian.releases("--unpack", "6.12.41", str(mock.tree.path))
