# SPDX-License-Identifier: GPL-2.0
"""Chooses releases, tries each, and prints "ok" or "not ok" for it."""

import contextlib
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from lab.build.series import Series
from lab.build.source import advice
from lab.host.messages import LabError
from lab.releases import record, trial
from lab.releases.archive import Archive, Unavailable, base_of


def first_served(archive: Archive, releases: Iterable[str]) -> list[str]:
    for release in releases:
        with contextlib.suppress(Unavailable):
            archive.excerpt(release)
            return [release]
    return []


def choose(archive: Archive, series: Series, only_ends: bool) -> list[str]:
    """Returns nothing if the archive has dropped the base."""
    found = []
    if only_ends:
        recorded = series.releases_tried()
        found = first_served(archive, recorded) + first_served(archive, reversed(recorded))
    found = found or [release for release in archive.releases() if base_of(release) == series.base
                      and trial.is_covered(release, series.base, trial.APPLY_FROM)]
    return list(dict.fromkeys(found[:1] + found[-1:])) if only_ends else found


@dataclass
class Survey:
    archive: Archive
    only_ends: bool
    will_write: bool
    failed: bool = False
    results: dict[Series, record.Results] = field(default_factory=dict)

    def fail(self, text: str, error: LabError) -> None:
        self.failed = True
        print(f"not ok - releases: {text}\n{textwrap.indent(str(error), '# ')}")

    @contextlib.contextmanager
    def reporting(self, text: str) -> Iterator[None]:
        try:
            yield
        except LabError as error:
            self.fail(text, error)
        else:
            print(f"ok - releases: {text}")

    def try_release(self, release: str, is_required: bool = True) -> bool:
        """Returns whether the release was there to be tried."""
        series = Series(base_of(release), self.archive.series.root)
        try:
            self.archive.excerpt(release)
        except LabError as error:
            if is_required or not isinstance(error, Unavailable):
                self.fail(f"{release} is available", error)
            else:
                print(f"# {release} is listed, but does not download")
            return False
        with self.reporting(f"{release} takes the series"):
            recorded = series.releases_tried().get(release, "")
            found = trial.result_of(self.archive, series, release, recorded)
            self.results.setdefault(series, {})[release] = found
            if recorded not in ("", found) and not self.will_write:
                raise LabError("the record is out of date: run scripts/releases --write",
                               f"recorded: {release} {recorded}", f"found:    {release} {found}")
        return True

    def try_bases(self, bases: Sequence[Series]) -> None:
        for series in bases:
            releases = choose(self.archive, series, self.only_ends)
            if sum(self.try_release(release, self.only_ends) for release in releases):
                continue
            gone = (f"Debian's archive serves no release of Linux {series.base},"
                    " so that series was not tried.", advice(series))
            # The quick tests are about the default base.
            if self.only_ends and not series.is_default and len(bases) > 1:
                print(*(f"# Note: {line}" for line in gone), sep="\n")
            else:
                self.fail(f"Linux {series.base}", LabError(*gone))

    def write(self, keep_other_rows: bool) -> None:
        if self.failed:
            raise LabError("nothing was recorded, because a release failed")
        for series, results in self.results.items():
            record.write(series, (series.releases_tried() if keep_other_rows else {}) | results)
        record.write_page(self.archive.series.root)
