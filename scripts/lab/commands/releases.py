# SPDX-License-Identifier: GPL-2.0
"""scripts/releases: tries the series on the kernel.org releases that Debian's archive serves."""

import argparse
import os
import re
from pathlib import Path

from lab import ROOT
from lab.build.series import select
from lab.commands.options import Parser
from lab.host import packages
from lab.host.cache import Cache
from lab.host.messages import LabError
from lab.releases import record
from lab.releases.archive import Archive, base_of
from lab.releases.survey import Survey, choose

USAGE = """\
%(prog)s [--base VERSION] [--ends] [--list | --write] [RELEASE...]
       %(prog)s --tarball RELEASE
       %(prog)s --unpack RELEASE DIR [PATH...]"""
DESCRIPTION = """\
Tries scripts/apply, plain git am and scripts/package on each RELEASE, or on
all that Debian's archive serves, and prints "ok" or "not ok" for each."""
ACTIONS = {
    "list": "only print the releases",
    "write": f"record the results in patches/ and {record.PAGE}",
    "tarball": "download a release, and print its path for scripts/run --tree",
    "unpack": "fill DIR with a small git tree of the files that the series needs, and of each PATH",
}


def parse(arguments: list[str], root: Path) -> argparse.Namespace:
    parser = Parser("releases", DESCRIPTION)
    parser.usage = USAGE
    parser.add_argument("releases", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--base", metavar="VERSION",
                        help=f"only this series: {' '.join(select(root=root).all_bases)}")
    parser.add_flag("--ends", "only each base's oldest and newest recorded release that is served")
    for name, text in ACTIONS.items():
        parser.add_argument(f"--{name}", dest="action", action="store_const", const=name, help=text)
    options = parser.parse_intermixed_args(arguments)

    if options.action == "tarball" and len(options.releases) != 1:
        raise LabError("--tarball needs one release")
    if options.action == "unpack":
        if len(options.releases) < 2 or not options.releases[1]:
            raise LabError("--unpack needs a release and a directory")
        release, name, *options.paths = options.releases
        options.releases, options.target = [release], Path(name)
        if options.target.exists() and (not options.target.is_dir() or os.listdir(name)):
            raise LabError(f"{name} exists and is not an empty directory")
    for release in options.releases:
        if not re.fullmatch(r"[0-9]+\.[0-9]+\.[0-9]+", release):
            raise LabError(f"'{release}' is not a release such as 6.12.38")
        select(base_of(release), root=root)
    return options


def main(arguments: list[str], root: Path = ROOT) -> int:
    options = parse(arguments, root)
    archive = Archive(Cache(), select(root=root))
    bases = [select(base, root=root) for base in
             ([options.base] if options.base else archive.series.all_bases)]
    packages.need(archive.cache, "git", "patch")
    if options.action == "tarball":
        print(archive.tarball(options.releases[0]))
    elif options.action == "unpack":
        archive.unpack(options.releases[0], options.target, options.paths)
    elif options.action == "list":
        print(*options.releases or (release for series in bases
                                    for release in choose(archive, series, options.ends)), sep="\n")
    else:
        survey = Survey(archive, options.ends, options.action == "write")
        for release in options.releases:
            survey.try_release(release)
        if not options.releases:
            survey.try_bases(bases)
        if survey.will_write:
            survey.write(keep_other_rows=bool(options.ends or options.releases))
        with survey.reporting(f"the table in {record.PAGE} is that of the records"):
            record.check_page(root)
        return int(survey.failed)
    return 0
