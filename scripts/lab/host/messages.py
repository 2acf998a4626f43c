# SPDX-License-Identifier: GPL-2.0
"""Progress and errors. Both go to stderr, so that stdout holds only results."""

import sys
import textwrap
import time
from collections.abc import Iterable

START = time.monotonic()


class LabError(Exception):
    """Something that the user can act on: a message, and indented details."""

    def __init__(self, message: str, *details: str) -> None:
        indented = [textwrap.indent(detail.rstrip(), "  ") for detail in details if detail.strip()]
        super().__init__("\n".join([message, *indented]))


class Stopped(Exception):
    """SIGINT ended a step, which is not a failure of that step."""


def say(text: str) -> None:
    minutes, seconds = divmod(int(time.monotonic() - START), 60)
    sys.stderr.write(f"[{minutes:2}:{seconds:02}] {text}\n")


def listing(title: str, names: Iterable[str]) -> str:
    return textwrap.fill(" ".join([f"{title}:", *names]), 90, break_on_hyphens=False)
