# SPDX-License-Identifier: GPL-2.0
"""Reads the results of KUnit from the kernel's log, and those of run_kselftest.sh."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

RESULT = re.compile(r"[# ]*(?P<bad>not )?ok [0-9]+ ?(- )?(?P<name>.*?)( ?# (?P<comment>.*))?")
PLAN = re.compile(r"(?P<indent>[# ]*)1\.\.(?P<count>[0-9]+)( # SKIP (?P<reason>.*))?")


class Case(NamedTuple):
    outcome: str  # pass, skip or fail.
    name: str  # COLLECTION:PROGRAM:CASE, or kunit:SUITE:CASE.
    reason: str = ""


class Dialect(NamedTuple):
    """The patterns for a program's first line, for one of its cases, and for its last line."""

    first: str
    case: str
    last: str
    name: str  # Made from the groups of the first line.


KUNIT = Dialect(r"    # Subtest: (\S+)", " +(not )?ok [0-9]", "(not )?ok [0-9]", r"kunit:\1")
KSELFTEST = Dialect(r"# selftests: (\S+:) (\S+)$", "# (not )?ok [0-9]",
                    "(not )?ok [0-9]+ selftests: ", r"\1\2")


def parse_result(program: str, line: str) -> Case:
    match = RESULT.fullmatch(line)
    assert match
    outcome = "fail" if match["bad"] else "skip" if "# SKIP" in line else "pass"
    return Case(outcome, f"{program}:{match['name'] or 'all'}",
                re.sub("^SKIP ?", "", match["comment"] or ""))


@dataclass
class Program:
    name: str
    cases: list[Case] = field(default_factory=list)
    # KUnit indents the runs of a case that has parameters, so each depth has its own plan.
    planned: dict[str, int] = field(default_factory=dict)
    reported: dict[str, int] = field(default_factory=dict)
    skip_reason: str = ""

    def whole(self, outcome: str, reason: str) -> Case:
        return Case(outcome, f"{self.name}:all", reason)

    def add_case(self, line: str) -> None:
        indent = line[:-len(line.lstrip("# "))]
        self.reported[indent] = self.reported.get(indent, 0) + 1
        self.cases.append(parse_result(self.name, line))

    def add_plan(self, plan: re.Match[str]) -> None:
        self.planned[plan["indent"]] = self.planned.get(plan["indent"], 0) + int(plan["count"])
        self.skip_reason = plan["reason"] or self.skip_reason

    def finish(self, line: str) -> list[Case]:
        """The program's own verdict counts only where its cases do not explain it."""
        outcome, _, reason = parse_result(self.name, line)
        verdict = self.whole(outcome, reason or self.skip_reason)
        if outcome != "pass" and all(case.outcome != outcome for case in self.cases):
            return [*self.cases, verdict]
        for indent, planned in self.planned.items():
            reported = self.reported.get(indent, 0)
            if reported < planned and outcome != "skip":
                return [*self.cases, self.whole("fail", f"only {reported} of {planned} cases ran")]
        return self.cases or [verdict]


def read_cases(lines: Iterable[str], dialect: Dialect) -> list[Case]:
    cases: list[Case] = []
    program: Program | None = None
    last_name, programs_to_come, announced = "", 0, 0
    for line in lines:
        plan = PLAN.match(line)
        if first := re.match(dialect.first, line):
            if program:
                cases += *program.cases, program.whole("fail", "it never finished")
            last_name = first.expand(dialect.name)
            program = Program(last_name)
            programs_to_come, announced = programs_to_come + announced - 1, 0
        elif not program:
            announced = int(plan["count"]) if plan and not plan["indent"] else announced
        elif re.match(dialect.case, line):
            program.add_case(line)
        elif plan and re.match(dialect.case, f"{plan['indent']}ok 1"):
            program.add_plan(plan)
        elif re.match(dialect.last, line):
            cases += program.finish(line)
            program = None
    if program:
        cases += *program.cases, program.whole("fail", "it never finished")
    elif programs_to_come > 0:
        cases.append(Case("fail", f"{last_name}:next", f"{programs_to_come} more never started"))
    return cases
