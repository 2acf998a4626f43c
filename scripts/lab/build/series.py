# SPDX-License-Identifier: GPL-2.0
"""The patches of one base. scripts/series/series.sh reads them, for scripts/apply and for us."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from lab import ROOT
from lab.host.messages import LabError
from lab.host.process import Word, run
from lab.host.text import lines_of

LOAD = '. "$1/scripts/series/series.sh" && . "$1/scripts/series/releases.sh"'


@dataclass(frozen=True)
class Series:
    base: str
    root: Path = ROOT

    def call(self, code: str, *arguments: Word, cwd: Path | None = None,
             feed: str = "") -> list[str]:
        """Returns what the shell code prints. It gets the arguments as "$@"."""
        script = f'{LOAD} && series_select "${{2:-$series_default_base}}" && shift 2 && {code}'
        result = run("bash", "-c", script, "", self.root, self.base, *arguments, cwd=cwd, feed=feed)
        if result.returncode:
            raise LabError(result.stderr.removeprefix(": ").rstrip())
        return lines_of(result.stdout)

    @functools.cached_property
    def bases(self) -> list[str]:
        """Those that have the whole series, with the default first."""
        return self.call("series_whole_bases")

    @functools.cached_property
    def all_bases(self) -> list[str]:
        return self.call("series_bases")

    @property
    def is_partial(self) -> bool:
        return self.base not in self.bases

    @property
    def is_default(self) -> bool:
        return self.base == self.bases[0]

    @functools.cached_property
    def directory(self) -> Path:
        return Path(*self.call('echo "$series_dir"'))

    def groups(self) -> list[str]:
        return self.call("series_groups")

    def patches(self, *groups: str) -> list[Path]:
        code = ('series_check_groups "$@" && series_load patches "$@" &&'
                ' for patch in "${patches[@]}"; do echo "$patch"; done')
        return [Path(line) for line in self.call(code, *groups)]

    def with_variants(self, patches: Sequence[Path]) -> list[Path]:
        return [Path(line) for line in self.call('series_with_variants "$@"', *patches)]

    def paths(self, patches: Sequence[Path]) -> list[str]:
        """Returns every path that the patches touch, or that a variant's condition tests."""
        return self.call('series_paths "$@"', *patches)

    def releases_tried(self) -> dict[str, str]:
        """Returns the rest of each release's row in the file "releases", oldest first."""
        rows = (row.partition(" ") for row in self.call('releases_rows "$series_dir"'))
        return {release: result for release, _, result in rows}

    def base_of(self, tree: Path, name: Word) -> str:
        """Returns the base for a tree, which the user knows by that name."""
        return "".join(self.call('series_version_of "$1"', name, feed=makefile_of(tree, name)))

    def release_of(self, tree: Path) -> str:
        return "".join(self.call("series_release", feed=makefile_of(tree, tree)))


def makefile_of(tree: Path, name: Word) -> str:
    try:
        return (tree / "Makefile").read_text(errors="replace")
    except OSError:
        raise LabError(f"{name} is not a Linux tree: it has no Makefile") from None


def select(base: str = "", tree: Path | None = None, root: Path = ROOT) -> Series:
    """Returns the series of that base, or else of the tree's version, or else the default one."""
    series = Series(base, root)
    default = series.bases[0]  # This also refuses an unknown base.
    if not base and tree and tree.is_dir():
        base = series.base_of(tree, tree)
    return Series(base or default, root)
