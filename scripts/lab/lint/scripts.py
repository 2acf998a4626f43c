# SPDX-License-Identifier: GPL-2.0
"""Checks the project's scripts with shellcheck, mypy and flake8."""

import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from lab.host.cache import digest_files
from lab.host.messages import LabError
from lab.host.process import output, run
from lab.host.text import lines_of, read_lines
from lab.lint.linter import Check, Linter, for_each

SHELLCHECK = "env", "SHELLCHECK_OPTS=", "shellcheck", "--norc", "--external-sources", "--format=gcc"
SETTINGS = "scripts/setup.cfg"


def findings(directory: Path, *command: str) -> list[str]:
    """These tools exit with 1 if they find something. A crash is an error, and so not cached."""
    result = run(*command, cwd=directory)
    if result.returncode > 1 or (result.returncode and not result.stdout):
        raise LabError(f"the check ended with status {result.returncode}",
                       result.stdout, result.stderr)
    return lines_of(result.stdout + result.stderr)


def with_sourced(top: Path, script: str) -> list[Path]:
    """Returns the script, and all that shellcheck reads along with it."""
    files = [top / script]
    for file in files:
        for line in read_lines(file):
            match = re.match(r"\s*# shellcheck .*source=(\S+)", line)
            if match and (top / match[1]).is_file() and top / match[1] not in files:
                files.append(top / match[1])
    return files


def shell_checks(lint: Linter) -> Iterator[Check]:
    def check(script: str) -> list[str]:
        return lint.remembered("shellcheck", lambda: findings(top, *SHELLCHECK, script),
                               SHELLCHECK, version, script, digest_files(with_sourced(top, script)))

    lint.need("shellcheck")
    scripts = lint.shell_scripts()
    top, version = lint.snapshot(scripts), output("shellcheck", "--version")
    yield f"shellcheck on {len(scripts)} scripts", for_each(check, scripts)


def python_tool(lint: Linter, paths: Sequence[str], tool: str, *arguments: str) -> Iterator[str]:
    top = lint.snapshot([SETTINGS, *paths])
    version = output("dpkg-query", "-W", tool)
    command = sys.executable, "-I", "-B", "-m", tool, *arguments
    yield from lint.remembered(tool, lambda: findings(top, *command), command, version, paths,
                               digest_files(top / path for path in [SETTINGS, *paths]))


def python_checks(lint: Linter) -> Iterator[Check]:
    lint.need("mypy", "flake8")
    paths = lint.files(".py")
    package = [path for path in paths if path.startswith("scripts/lab/")]
    yield f"mypy --strict on the lab's {len(package)} Python files", python_tool(
        lint, package, "mypy", f"--config-file={SETTINGS}", "--no-error-summary", "scripts/lab")
    yield f"flake8 on {len(paths)} Python files", python_tool(
        lint, paths, "flake8", f"--config={SETTINGS}", ".")
