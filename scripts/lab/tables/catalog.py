# SPDX-License-Identifier: GPL-2.0
"""Finds the boards, kernels and scenarios of one base by name."""

import re
from collections.abc import Sequence
from pathlib import Path

from lab import LAB, ROOT
from lab.host.messages import LabError, listing
from lab.tables.ini import Table
from lab.tables.records import ARCHES, Arch, Board, Kernel, Scenario

TESTS = ROOT / "scripts/tests"


def ini_files(ours: Path, folder: str) -> list[Path]:
    """Users may keep their own in scripts/boards/, scripts/kernels/ and scripts/scenarios/."""
    return [file for parent in (ours, ROOT / "scripts")
            for file in sorted((parent / folder).glob("[!.]*.ini"))]


def find_arch(name: str) -> Arch:
    if name not in ARCHES:
        raise LabError(f"unknown arch '{name}'", listing("Valid", ARCHES))
    return ARCHES[name]


def check_fit(name: str, board: Board, kernel: Kernel) -> None:
    if kernel.arch != board.arch:
        raise LabError(f"{name}: the kernel {kernel.name} is not for {board.name},"
                       f" which is {board.arch.name}")


class Catalog:
    """It starts without scenarios: each command reads those that it runs."""

    def __init__(self, base: str, bases: Sequence[str]) -> None:
        self.boards = Table(Board, base, bases)
        self.kernels = Table(Kernel, base, bases)
        self.scenarios = Table(Scenario, base, bases)
        self.boards.read(ini_files(LAB, "boards"))
        self.kernels.read(ini_files(LAB, "kernels"))

    def read_test_scenarios(self) -> None:
        self.scenarios.read(ini_files(TESTS, "scenarios"))

    def board(self, name: str) -> Board:
        fields = self.boards.fields(name)
        return Board(name, find_arch(fields.pop("arch", "")), **fields)

    def kernel(self, name: str) -> Kernel:
        fields = self.kernels.fields(name)
        return Kernel(name, find_arch(fields.pop("arch", "")), **fields)

    def scenario(self, name: str) -> Scenario:
        fields = self.scenarios.fields(name)
        if "board" not in fields:
            raise LabError(f"the scenario {name} names no board")
        board = self.board(fields.pop("board"))
        kernel = self.kernel(fields.pop("kernel", board.arch.name))
        check_fit(name, board, kernel)
        return Scenario(name, board, kernel, **fields)

    def is_ours(self, scenario: str) -> bool:
        file = self.scenarios.sections[scenario].file
        return file.is_relative_to(TESTS) or file.is_relative_to(LAB)

    def recorded_as(self, scenario: str) -> str:
        """A scenario that inherits comparisons with a baseline also inherits that baseline."""
        known = self.scenarios.lineage(scenario) if scenario in self.scenarios.sections else []
        owners = [section.name for section in known
                  if self.is_ours(section.name) and not section.name.startswith(".")
                  and any(key == "expect" and re.search(r"[ (]baseline\b", text)
                          for key, text in section.settings)]
        return owners[-1] if owners else scenario
