# SPDX-License-Identifier: GPL-2.0
"""kernel.org's releases, from the upstream tarballs of Debian's source package "linux"."""

import contextlib
import gzip
import lzma
import os
import re
import shutil
import tarfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lab.build.series import Series
from lab.build.source import advice, own_tarballs
from lab.host import downloads
from lab.host.cache import Cache, digest
from lab.host.messages import LabError, say
from lab.host.text import lines_of, read_lines, text_of, write_lines

SUITES = "bookworm", "bookworm-backports", "trixie", "trixie-backports", "forky", "sid"
SECURITY_SUITE = "trixie-security"
EXCERPT_SH = 'set -e; . "$series_root/scripts/series/excerpt.sh";'


class Unavailable(LabError):
    """The release does not download. Some suites list files that they do not have."""


def base_of(release: str) -> str:
    return release.rpartition(".")[0]


@dataclass(frozen=True)
class Archive:
    cache: Cache
    series: Series  # Of any base.

    def releases(self) -> list[str]:
        """Returns those that are listed, and the user's own, oldest first."""
        listed = {release for release, _ in self._versions()}
        return sorted(listed | set(own_tarballs()), key=downloads.version_order)

    def tarball(self, release: str) -> Path:
        return own_tarballs().get(release) or self.cache.built(
            f"release-{release}", lambda entry: self._download(entry, release)) / "linux.tar.xz"

    def paths(self) -> list[str]:
        """Returns what the patches and variants of all bases need."""
        return self.cache.once(
            (self, "paths"), lambda: self.series.call(f"{EXCERPT_SH} excerpt_all_paths"))

    def excerpt(self, release: str, more_paths: Sequence[str] = ()) -> Path:
        """Returns a tarball with the whole directories of the paths.

        Its entry lists the files that it left out, so that it mostly still serves when the series
        touches other files.
        """
        paths = sorted({*self.paths(), *more_paths})
        name = f"excerpt-{release}-{digest(' '.join([release, *paths]))}"
        for listing in self.cache.root.glob(f"built/excerpt-{release}-{'?' * 16}/left-out.gz"):
            if set(paths).isdisjoint(lines_of(os.fsdecode(gzip.decompress(listing.read_bytes())))):
                name = listing.parent.name
        return self.cache.built(
            name, lambda entry: self._fill_excerpt(entry, release, paths)) / "files.tar.gz"

    def unpack(self, release: str, directory: Path, more_paths: Sequence[str] = ()) -> None:
        """Makes a git tree of those of the paths that the release has."""
        excerpt = self.excerpt(release, more_paths)
        directory.mkdir(parents=True, exist_ok=True)
        self.series.call(
            f'{EXCERPT_SH} excerpt_copy "$@"; excerpt_own_settings; excerpt_commit "$2"',
            excerpt, directory.resolve(), *sorted({*self.paths(), *more_paths}))

    def _fill_excerpt(self, entry: Path, release: str, paths: Sequence[str]) -> None:
        tarball = (own_tarballs().get(release)
                   or self.cache.root / f"built/release-{release}/linux.tar.xz")
        if not tarball.exists():
            tarball = self._download(entry, release)
        say(f"Unpacking Linux {release}")
        try:
            left_out = copy_directories(tarball, entry / "files.tar.gz",
                                        {os.path.dirname(path) for path in paths})
        except (tarfile.TarError, lzma.LZMAError, EOFError) as error:
            raise LabError(f"cannot unpack Linux {release} from {tarball}: {error}") from None
        (entry / "left-out.gz").write_bytes(gzip.compress(os.fsencode(text_of(left_out)), 1))
        (entry / "linux.tar.xz").unlink(missing_ok=True)

    def _apt(self) -> contextlib.AbstractContextManager[downloads.Apt]:
        mirror = downloads.main_mirror()
        security = [(uri, SECURITY_SUITE) for uri, suite in downloads.mirrors()
                    if suite.endswith("-security")]
        return downloads.private_apt(self.cache, "releases", "deb-src",
                                     [(mirror, suite) for suite in SUITES] + security[:1])

    def _versions(self) -> list[list[str]]:
        """Returns pairs of a release and Debian's version of it. They are kept for an hour."""
        def fill(entry: Path) -> None:
            with self._apt() as apt:
                rows = [f"{match[1]}{match[2] or '.0'} {version}"
                        for version in apt.source_versions("linux")
                        if (match := re.match(r"(\d+\.\d+)(\.\d+)?-", version))]
            if not rows:
                raise LabError(f"none of these suites lists Linux: {' '.join(SUITES)}",
                               f"Check the network. Log: {apt.log}")
            write_lines(entry / "versions", rows)

        entry = self.cache.built(time.strftime("archive-%F-%H"), fill)
        return [line.split() for line in read_lines(entry / "versions")]

    def _download(self, entry: Path, release: str) -> Path:
        versions = [version for listed, version in self._versions() if listed == release]
        message = f"Debian's archive does not serve Linux {release}"
        if versions:
            say(f"Downloading Linux {release}")
            with self._apt() as apt:
                for version in versions:
                    with contextlib.suppress(LabError):
                        apt.get(entry / "work", f"Linux {release}", "source", "--tar-only",
                                "--download-only", "--only-source", f"linux={version}")
                        next(entry.glob("work/linux_*.orig.tar.xz")).rename(entry / "linux.tar.xz")
                        shutil.rmtree(entry / "work")
                        return entry / "linux.tar.xz"
            message += f". Log: {apt.log}"
        raise Unavailable(message, advice(self.series, release))


def copy_directories(tarball: Path, excerpt: Path, directories: set[str]) -> list[str]:
    """Copies the files right in these directories, and returns the paths of the others."""
    left_out = []
    with (tarfile.open(tarball, "r:xz") as whole,
          tarfile.open(excerpt, "w:gz", compresslevel=1, format=tarfile.GNU_FORMAT) as part):
        for member in whole:
            if member.isdir():
                continue
            path = member.name.partition("/")[2]
            if os.path.dirname(path) in directories:
                part.addfile(member, whole.extractfile(member) if member.isfile() else None)
            else:
                left_out.append(path)
    return left_out
