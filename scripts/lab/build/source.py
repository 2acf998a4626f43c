# SPDX-License-Identifier: GPL-2.0
"""The kernel source: Debian's, or the user's tarball or tree, to which the lab never writes."""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from lab.build import mirror, tree
from lab.build.series import Series
from lab.build.tree import Misfit, Tree
from lab.host import downloads, packages
from lab.host.cache import Cache, digest
from lab.host.messages import LabError, say
from lab.host.process import output, run
from lab.host.text import lines_of

# Debian 12 and 13 both have a package of the default base only.
NEWER_SUITE = "trixie-backports"
OLDER_SUITES = {"6.1": "bookworm"}
# Prints a manifest of a tree, less what a build inside it has left behind.
LIST_TREE = ("find . ( -name .git -o -name .config* -o -name .*.cmd -o -name *.[oa] -o -name *.ko"
             " -o -path ./include/config -o -path */include/generated -o -path ./usr/include/linux"
             " ) -prune -o ! -type d -printf").split() + ["%P\t%s %T@ %C@\n"]


def own_tarballs() -> dict[str, Path]:
    """Returns kernel.org's tarballs in $LAB_TARBALLS by release, oldest first."""
    folder = os.environ.get("LAB_TARBALLS")
    if not folder:
        return {}
    if not os.path.isdir(folder):
        raise LabError(f"LAB_TARBALLS must name a directory, not '{folder}'")
    found = {match[1] + (match[2] or ".0"): file for file in Path(folder).resolve().iterdir()
             if (match := re.fullmatch(r"linux-(\d+\.\d+)(\.\d+)?\.tar\.xz", file.name))}
    if not found:
        raise LabError(f"LAB_TARBALLS, {folder}, holds no linux-RELEASE.tar.xz")
    return {release: found[release] for release in sorted(found, key=downloads.version_order)}


def advice(series: Series, release: str = "") -> str:
    """Says what to do when Debian's source will not serve."""
    release = release or [series.base, *series.releases_tried()][-1]
    return (f"To go on, save kernel.org's linux-{release.removesuffix('.0')}.tar.xz"
            " in a directory, and set LAB_TARBALLS to it.")


@dataclass(frozen=True)
class Sources:
    """With as_is, the given source holds the series already, and Debian's is the stock one."""

    cache: Cache
    series: Series
    given: Path | None = None
    as_is: bool = False

    @property
    def stock(self) -> Tree:
        if self.given and not self.as_is:
            return self._import(self.given)
        return self._import(self._tarball())

    @property
    def patched(self) -> Tree:
        if self.given and self.as_is:
            return self._import(self.given)
        return self.cache.once((self, "patched"), self._apply_series)

    def check(self) -> None:
        """Makes the checks that cost nothing, before anything is downloaded or copied."""
        own_tarballs()
        if not self.given:
            if self.as_is:
                raise LabError("--no-apply needs --tree")
        elif not os.access(self.given, os.R_OK):
            raise LabError(f"cannot read '{self.given}'",
                           "--tree takes a kernel tree or a tarball.")
        elif self.given.is_dir():
            self._check_version(self.given, self.given)
            if self.cache.root.is_relative_to(self.given.resolve()):
                raise LabError(f"the cache, {self.cache.root}, lies inside {self.given}")
            if not self.as_is and (self.given / ".git").exists():
                self._check_clean(self.given)

    def _check_version(self, directory: Path, name: Path) -> None:
        base = self.series.base_of(directory, name)
        if base != self.series.base:
            raise LabError(f"{name} is Linux {base}, but the base is {self.series.base}",
                           f"Give --base {base}.")

    def _check_clean(self, directory: Path) -> None:
        packages.need(self.cache, "git")
        # git refuses another user's repository, for one.
        refusal = run("git", "rev-parse", "--git-dir", cwd=directory)
        if refusal.returncode:
            raise LabError(
                f"cannot tell whether {directory} has uncommitted changes, because git refuses it",
                refusal.stderr, "Or pass a clone of your own to --tree.")
        try:
            self.series.call("series_check_idle && series_check_clean", cwd=directory)
        except LabError as error:
            raise LabError(str(error), "To build the tree as it stands, without applying"
                           " the series, add --no-apply.") from None

    def _apply_series(self) -> Tree:
        origin = self.given or self._tarball()
        try:
            return tree.with_series(self.cache, self.stock, self.series, str(origin))
        except Misfit as misfit:
            if self.given:
                raise
            # The advice of scripts/apply is for a tree that can be edited.
            cause = re.split("(?m)^ *(?:These groups fit|No group fits)", misfit.explanation)
            is_own = origin in own_tarballs().values()
            raise LabError(
                f"the series does not fit Linux {self.series.release_of(self.stock.source)},"
                f" which {origin} holds", cause[0],
                f"First move {origin.name} away: the newest tarball counts." if is_own else "",
                advice(self.series),
                "That is the newest release that was tried.") from None

    def _tarball(self) -> Path:
        return self.cache.once((self.series, "tarball"), self._fetch)

    def _fetch(self) -> Path:
        base = self.series.base
        own = [file for release, file in own_tarballs().items() if release.startswith(f"{base}.")]
        if own:
            say(f"Using {own[-1]}")
            return own[-1]
        packages.need(self.cache, *packages.BUILD)
        if not self.series.is_default:
            return self.cache.built(f"linux-{base}", self._download) / "linux.tar.xz"
        try:
            packages.need(self.cache, f"linux-source-{base}")
        except LabError as error:
            raise LabError(f"Debian's source of Linux {base} is missing: {error}",
                           advice(self.series)) from None
        return Path(f"/usr/src/linux-source-{base}.tar.xz")

    def _download(self, entry: Path) -> None:
        suite = OLDER_SUITES.get(self.series.base, NEWER_SUITE)
        tarball = downloads.download_upstream(self.cache, entry / "work", "linux", self.series.base,
                                              [suite], advice(self.series))
        tarball.rename(entry / "linux.tar.xz")
        shutil.rmtree(entry / "work")

    def _import(self, origin: Path) -> Tree:
        importer = self._mirror if origin.is_dir() else self._unpack
        return self.cache.once((self.series, origin), lambda: importer(origin.resolve()))

    def _unpack(self, tarball: Path) -> Tree:
        def fill(entry: Path) -> None:
            packages.need(self.cache, *packages.BUILD)
            say(f"Unpacking {tarball}")
            result = run("tar", "-xf", tarball, "-C", entry, "--strip-components=1",
                         "--no-same-owner", "--exclude=.git", env={"XZ_OPT": "-T0"})
            if result.returncode:
                raise LabError(f"cannot unpack {tarball}", *lines_of(result.stderr)[:3])
            self._check_version(entry, tarball)

        identity = output("stat", "-c", "%n %s %y", tarball)
        source = self.cache.entry(f"sources/tarball-{digest(identity)}", fill)
        self._check_version(source, tarball)
        return tree.of_source(self.cache, source)

    def _mirror(self, directory: Path) -> Tree:
        name = f"sources/tree-{digest(directory)}"

        def start(_: Path) -> None:
            say(f"Copying {directory} to the cache")
            mirror.forget(self.cache.root / name)

        packages.need(self.cache, *packages.BUILD)
        manifest = sorted(lines_of(output(*LIST_TREE, cwd=directory)))
        with self.cache.lock(name):
            source = self.cache.locked_entry(name, start)
            mirror.update(source, manifest, lambda _: directory)
        return tree.of_source(self.cache, source, manifest)
