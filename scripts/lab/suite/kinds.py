# SPDX-License-Identifier: GPL-2.0
"""The three kinds of test: a scenario, a file of pytest tests on the host, and the lint."""

import re
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from lab import ROOT
from lab.boot.watch import timeout_scale
from lab.host.process import run_to_log
from lab.host.text import read_lines
from lab.lab import Lab
from lab.tables.records import Scenario

HOST_PACKAGES = "b4", "jq", "patch", "python3-pytest", "quilt"
HOST_TEST_SECONDS = 2 * 3600


@dataclass
class Outcome:
    faults: list[str]
    log: Path | None = None
    seconds: int | None = None  # If the time of the whole test would mislead.
    cases: int = 0
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Test:
    name: str
    groups: tuple[str, ...]
    lab: Lab

    @property
    def is_users(self) -> bool:
        return False

    def run(self) -> Outcome:
        raise NotImplementedError


@dataclass(frozen=True)
class ScenarioTest(Test):
    scenario: Scenario

    @property
    def is_users(self) -> bool:
        return not self.lab.catalog.is_ours(self.scenario.name)

    def run(self) -> Outcome:
        boot = self.lab.boot(self.scenario)
        return Outcome(self.lab.faults(self.scenario), boot.directory / "console.log", boot.seconds)


@dataclass(frozen=True)
class LintTest(Test):
    parts: tuple[str, ...] = ()

    def run(self) -> Outcome:
        log = self.lab.cache.log(self.name)
        status = run_to_log(log, "bash", ROOT / "scripts/lint", "--base", self.lab.base,
                            *self.parts)
        lines = read_lines(log)
        failed = re.findall(r"^not ok.*(?:\n#.*){0,3}", "\n".join(lines), re.M)
        return Outcome([f"exit status {status}", *(failed or lines[-12:])] if status else [], log)


@dataclass(frozen=True)
class HostTest(Test):
    file: Path

    def run(self) -> Outcome:
        log = self.lab.cache.log(self.name)
        report, scratch = log.with_suffix(".xml"), log.with_suffix(".tmp")
        status = run_to_log(
            log, "timeout", "--foreground", str(HOST_TEST_SECONDS * timeout_scale()),
            sys.executable, "-I", "-B", "-X", "utf8", "-m", "pytest", "-v", f"--junitxml={report}",
            f"--basetemp={scratch}", self.file,
            env={"LAB_BASE": self.lab.base, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"})
        outcome = read_junit(report) if report.exists() else Outcome([])
        if not outcome.faults and (status or not outcome.cases):
            outcome.faults = [f"exit status {status} after {outcome.cases} cases"]
        if not outcome.faults:
            shutil.rmtree(scratch, ignore_errors=True)
        outcome.log = log
        return outcome


def read_junit(report: Path) -> Outcome:
    """A case that was skipped counts as a fault."""
    cases = list(ElementTree.parse(report).iter("testcase"))
    faults = [f"{result.tag}: {case.get('name')}: " + result.get("message", "").partition("\n")[0]
              for case in cases for result in case if result.tag in ("failure", "error", "skipped")]
    notes = [note.get("value", "") for case in cases
             for note in case.iterfind("properties/property[@name='note']")]
    return Outcome(faults, cases=len(cases), notes=notes)
