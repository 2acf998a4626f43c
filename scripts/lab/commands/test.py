# SPDX-License-Identifier: GPL-2.0
"""scripts/test: runs the scenarios, the host's tests and the lint."""

import argparse
import os
import shlex
import shutil
from collections.abc import Sequence

from lab import ROOT
from lab.boot.watch import timeout_scale
from lab.commands.options import Parser, open_lab, path
from lab.host import packages
from lab.host.cache import Cache, default_location
from lab.host.messages import say
from lab.lab import Lab
from lab.suite.kinds import HOST_PACKAGES, ScenarioTest, Test
from lab.suite.runner import Passes, run_tests
from lab.suite.selection import find_tests, select

DESCRIPTION = f"""\
Runs the quick tests, which need only the kernels arm and arm64, or those named.
Installs what it needs, and caches in {default_location()}."""


def parse(arguments: list[str]) -> argparse.Namespace:
    parser = Parser("test", DESCRIPTION)
    parser.add_argument("words", metavar="NAME", nargs="*", help="a test, a tag or a glob")
    parser.add_flag("--ci", "also the tag ci: more kernels, and the whole default lint")
    parser.add_flag("--all", "also the tags ci and slow")
    parser.add_flag("--list", "list them with their tags, and run nothing")
    parser.add_flag("--resume", "leave out those that have passed since the project last changed")
    parser.add_argument("--scenarios", metavar="FILE", type=path, action="append", default=[],
                        help="more scenarios, from a file of your own; may be repeated")
    parser.add_source()
    parser.add_jobs()
    return parser.parse_intermixed_args(arguments)


def run_from_a_copy(arguments: list[str]) -> None:
    """A zip file loses the execute permissions, and the tests start the commands directly."""
    copy = Cache().run_dir / "checkout"
    say(f"The scripts are not executable, so the tests run from a copy in {copy}")
    shutil.copytree(ROOT, copy, symlinks=True, copy_function=shutil.copyfile)
    for file in copy.glob("[!.]*/**/*"):
        if file.is_file() and file.read_bytes().startswith(b"#!"):
            file.chmod(0o755)
    os.execv(copy / "scripts/test", ["scripts/test", *arguments])


def prepare(lab: Lab, tests: Sequence[Test]) -> None:
    timeout_scale()
    # If Debian has dropped another base, only the tests of that base fail.
    scenarios = [test.scenario for test in tests
                 if isinstance(test, ScenarioTest) and test.lab is lab]
    lab.prepare(*scenarios)
    if len(scenarios) < len(tests):
        packages.need(lab.cache, *packages.BUILD, *HOST_PACKAGES)


def repeat_command(lab: Lab, options: argparse.Namespace, failed: Sequence[Test]) -> str:
    words = [os.path.join(os.path.relpath(ROOT / "scripts"), "test")]
    words += [] if lab.series.is_default else ["--base", lab.base]
    words += ["--tree", str(options.tree)] if options.tree else []
    words += ["--no-apply"] if options.no_apply else []
    words += [f"--scenarios={file}" for file in options.scenarios]
    return shlex.join(words + [test.name for test in failed])


def main(arguments: list[str]) -> int:
    options = parse(arguments)
    if not options.list and not os.access(ROOT / "scripts/test", os.X_OK):
        run_from_a_copy(arguments)
    lab = open_lab(options, allow_partial=True)
    lab.catalog.read_test_scenarios()
    lab.catalog.scenarios.read(options.scenarios)
    tier = "all" if options.all else "ci" if options.ci else "quick"
    tests = select(find_tests(lab), tier, options.words)
    if options.list:
        for test in tests:
            kernel = test.scenario.kernel.name if isinstance(test, ScenarioTest) else "-"
            print(f"{test.name:40} {kernel:14} {' '.join(test.groups)}")
        return 0

    prepare(lab, tests)
    passes = Passes(lab)
    due = [test for test in tests if not (options.resume and test in passes)]
    if options.resume and len(due) == len(tests):
        say("None of these tests has passed since the project or the kernel source last changed")
    say(f"Running {len(due)} tests; logs: {lab.cache.run_dir}")
    failed = run_tests(due, options.jobs, passes)
    if failed:
        print(f"To repeat: {repeat_command(lab, options, failed)}")
    if len(due) < len(tests):
        print(f"{len(tests) - len(due)} had passed in earlier runs, and are counted below")
    print(f"{len(tests) - len(failed)} passed, {len(failed)} failed")
    return 1 if failed else 0
