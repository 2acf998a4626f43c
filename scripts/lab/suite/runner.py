# SPDX-License-Identifier: GPL-2.0
"""Runs the chosen tests, prints each result, and remembers those that passed."""

import sys
import textwrap
import time
import traceback
from collections.abc import Sequence
from pathlib import Path

from lab import ROOT
from lab.build.source import own_tarballs
from lab.host.cache import digest, digest_files
from lab.host.jobs import side_by_side
from lab.host.messages import LabError, Stopped
from lab.host.process import run
from lab.host.text import text_of
from lab.lab import Lab
from lab.suite.kinds import Outcome, ScenarioTest, Test
from lab.verdict.faults import needed_scenarios

MAX_FAULT_LINES = 20
PROJECT = ("README", "MAINTAINERS-snippet", "cover-letter.txt", "configs", "docs", "patches",
           "scripts", "selftests")


class Passes:
    """The tests that have passed with this very project, base and kernel source."""

    def __init__(self, lab: Lab, root: Path = ROOT) -> None:
        files = [file for top in PROJECT for file in [root / top, *sorted(root.glob(f"{top}/**/*"))]
                 if file.is_file() and "__pycache__" not in file.parts]
        debians = run("dpkg-query", "-W", "linux-source-*").stdout
        inputs = digest(lab.base, debians, own_tarballs(), digest_files(files),
                        *(file.relative_to(root) for file in files))
        self.directory = lab.cache.built(f"passed-{inputs}")

    def _mark(self, test: Test) -> Path:
        inputs: list[object] = [test.name]
        if isinstance(test, ScenarioTest):
            needed = map(test.lab.catalog.scenario, needed_scenarios(test.scenario))
            for scenario in test.scenario, *needed:
                inputs += scenario, digest_files(map(Path, scenario.kernel.fragment))
            inputs.append(test.lab.sources.patched.digest())
        return self.directory / digest(*inputs)

    def __contains__(self, test: Test) -> bool:
        try:
            return self._mark(test).exists()
        except LabError:  # Running the test reports it.
            return False

    def record(self, test: Test, passed: bool) -> None:
        self._mark(test).unlink(missing_ok=True)
        if passed:
            self._mark(test).touch()


def in_start_order(tests: Sequence[Test]) -> list[Test]:
    """Each kernel's first scenario leads, so that the jobs do not all wait for one build."""
    leaders = {(test.lab, test.scenario.kernel): test for test in reversed(tests)
               if isinstance(test, ScenarioTest)}
    return sorted(tests, key=lambda test: all(test is not leader for leader in leaders.values()))


def describe(name: str, outcome: Outcome, seconds: int) -> str:
    effort = f"{seconds if outcome.seconds is None else outcome.seconds} s"
    effort += f", {outcome.cases} cases" if outcome.cases else ""
    details = "\n".join(outcome.faults or outcome.notes).splitlines()
    if len(details) > MAX_FAULT_LINES:
        details[MAX_FAULT_LINES:] = ["..."]
    if outcome.faults and outcome.log:
        details.append(f"Log: {outcome.log}")
    return (f"{'FAIL' if outcome.faults else 'ok':4} {name} ({effort})\n"
            + textwrap.indent(text_of(details), " " * 5))


def run_tests(tests: Sequence[Test], jobs: int, passes: Passes) -> list[Test]:
    """Returns those that did not pass."""
    def run_one(test: Test) -> None:
        start = time.monotonic()
        try:
            passes.record(test, False)
            outcome = test.run()
            passes.record(test, not outcome.faults)
        except Stopped:
            sys.stdout.write(f"STOP {test.name} (SIGINT)\n")
            return
        except (LabError, OSError) as error:
            outcome = Outcome([str(error)])
        except Exception:
            outcome = Outcome([traceback.format_exc(-3)])
        if not outcome.faults:
            passed.add(test.name)
        # In one piece, because the other jobs print too.
        sys.stdout.write(describe(test.name, outcome, round(time.monotonic() - start)))
        sys.stdout.flush()

    passed: set[str] = set()
    side_by_side(jobs, run_one, in_start_order(tests))
    return [test for test in tests if test.name not in passed]
