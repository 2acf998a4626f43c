# SPDX-License-Identifier: GPL-2.0
"""Reads text files: those that people write, and those that programs do."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from lab.host.messages import LabError


def read_users_text(path: Path) -> list[str]:
    """Returns the lines, whichever Unicode encoding and line ends an editor chose."""
    if path.exists() and not path.is_file():
        raise LabError(f"cannot read '{path}': it must be a regular file")
    try:
        text = path.read_text(json.detect_encoding(path.read_bytes()), "surrogateescape")
    except OSError as error:
        raise LabError(f"cannot read '{path}': {error.strerror}") from None
    except UnicodeError as error:
        raise LabError(f"{path} is not text: {error}", "Save it as UTF-8.") from None
    if "\0" in text:
        raise LabError(f"{path} is not text: it holds a NUL byte", "Save it as UTF-8.")
    return lines_of(text)


def lines_of(text: str) -> list[str]:
    """Splits at line feeds only, as grep does."""
    return text.removesuffix("\n").split("\n") if text else []


def text_of(lines: Iterable[object]) -> str:
    return "".join(f"{line}\n" for line in lines)


def read_lines(path: Path) -> list[str]:
    """Returns a program's output, whatever its bytes. A missing file has no lines."""
    return lines_of(os.fsdecode(path.read_bytes())) if path.exists() else []


def write_lines(path: Path, lines: Iterable[object]) -> None:
    path.write_bytes(os.fsencode(text_of(lines)))
