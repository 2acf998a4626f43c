# SPDX-License-Identifier: GPL-2.0
"""The patterns of log, no-log, log-count and warn. They are POSIX's, so grep matches them."""

import re
from collections.abc import Iterator, Sequence

from lab.host.messages import LabError
from lab.host.process import run
from lab.host.text import lines_of, text_of

TAP_WORD = re.compile(r"[ \t]*# *\(?(SKIP|TODO|XFAIL|XPASS|TIMEOUT|Subtest|Totals|exit=)")
HINT = " (put two spaces before a comment, or write [#] for a # in the pattern)"


def matching(pattern: str, lines: Sequence[str]) -> list[str]:
    result = run("grep", "-a", "-E", "-e", pattern, feed=text_of(lines))
    if result.returncode > 1:
        raise LabError(f"bad pattern: {pattern}")
    return lines_of(result.stdout)


def matches(pattern: str, lines: Sequence[str]) -> bool:
    try:
        return bool(matching(pattern, lines))
    except LabError:
        return False


def before_comment(text: str, start: str) -> str:
    """A # that starts a line or a directive of a test's output starts no comment."""
    head = re.split(start, text)[0]
    if not head.strip("^# \t") or TAP_WORD.match(text, len(head)):
        return text
    return head.rstrip(" \t")


def pattern_of(text: str, lines: Sequence[str]) -> str:
    """Takes off the comment, unless a line matches the whole of the text."""
    head = before_comment(text, r"(?:[ \t]{2}|\t)#")
    return text if head == text or matches(text, lines) else head


def count_faults(text: str, lines: Sequence[str], wanted: int | None) -> Iterator[str]:
    """Without a wanted count, any above 0 will do."""
    pattern = pattern_of(text, lines)
    head = before_comment(pattern, " #")
    hint = HINT if head != pattern else ""
    try:
        found = len(matching(pattern, lines))
    except LabError as error:
        yield f"{error}{hint}"
        return
    if found != wanted and not (wanted is None and found):
        yield f"{found} log lines, not {1 if wanted is None else wanted}, match: {pattern}{hint}"
    elif hint and not found and matches(head, lines):
        yield f"a log line matches '{head}', but none matches: {pattern}{hint}"
