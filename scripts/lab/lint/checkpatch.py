# SPDX-License-Identifier: GPL-2.0
"""Runs the kernel's checkpatch on the patches and on the lab's C files."""

import re
import shutil
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from lab.host.cache import digest_files
from lab.host.process import run
from lab.host.text import lines_of, read_lines, text_of
from lab.lint.linter import Check, Linter, for_each

OPTIONS = ("--strict --no-signoff --ignore BAD_SIGN_OFF --terse --show-types --no-summary"
           " --color=never").split()


def run_checkpatch(lint: Linter, file: Path) -> list[str]:
    """Each line of the report starts with ":LINE:"."""
    # Here it finds no settings of the user's, and no git history to look commits up in.
    home, stock = lint.new_directory(), lint.sources.stock.source
    # It hands the name to a shell, unquoted.
    name = f"input{file.suffix}"
    shutil.copyfile(file, home / name)
    result = run("perl", stock / "scripts/checkpatch.pl", f"--root={stock}", *OPTIONS,
                 "--patch" if file.suffix == ".patch" else "--file", name,
                 cwd=home, env={"HOME": home})
    report = lines_of((result.stdout + result.stderr).replace(name, ""))
    return report or ([": checkpatch failed"] if result.returncode else [])


def maintained_patterns(lint: Linter) -> list[str]:
    """Returns those of MAINTAINERS after the last patch, but for "THE REST"."""
    lines = (read_lines(lint.sources.patched.files / "MAINTAINERS")
             or read_lines(lint.sources.stock.source / "MAINTAINERS"))
    return re.findall(r"^F:\s+([^*\s]\S*)", text_of(lines), re.M)


def is_maintained(path: str, patterns: Sequence[str]) -> bool:
    return any(fnmatchcase(path, f"{pattern}*") if pattern.endswith("/")
               else path.count("/") == pattern.count("/") and fnmatchcase(path, pattern)
               for pattern in patterns)


def checks(lint: Linter) -> Iterator[Check]:
    def check(path: str) -> list[str]:
        file = lint.patches.get(path, top / path)
        # A patch that only got a new number needs no second look.
        text = re.sub(r"(?m)^Subject: \[PATCH [0-9/]*\]", "", text_of(read_lines(file)))
        report = lint.remembered("checkpatch", lambda: run_checkpatch(lint, file),
                                 version, OPTIONS, file.suffix, text)
        # checkpatch only asks whether MAINTAINERS needs updating; this answers.
        created = re.findall("^ create mode [0-9]+ (.*)", text, re.M)
        return [path + line for line in report if ":FILE_PATH_CHANGES:" not in line
                or not all(is_maintained(new, patterns) for new in created)]

    lint.need("perl")
    # The selftests are checked as part of their patches.
    c_files = [path for path in lint.files(".c", ".h") if not path.startswith("selftests/")]
    top, patterns = lint.snapshot(c_files), maintained_patterns(lint)
    version = digest_files(lint.sources.stock.source / "scripts" / name
                           for name in ("checkpatch.pl", "spelling.txt"))
    yield f"checkpatch on {len(lint.patches)} patches", for_each(check, lint.patches)
    yield f"checkpatch on the lab's {len(c_files)} C files", for_each(check, c_files)
