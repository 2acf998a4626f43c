# SPDX-License-Identifier: GPL-2.0
"""Tells the series' warnings from those that stock has too."""

import re
from collections.abc import Iterable, Iterator


def by_text(warnings: Iterable[str]) -> dict[str, list[str]]:
    places: dict[str, list[str]] = {}
    for warning in dict.fromkeys(warnings):
        places.setdefault(re.sub(r":\d+(:\d+)?|\+0x[0-9a-f]+", "", warning), []).append(warning)
    return places


def new_warnings(stock: Iterable[str], patched: Iterable[str]) -> Iterator[str]:
    """Lines move, so a warning is new when a file has its text at more places than before."""
    before = by_text(stock)
    for text, places in by_text(patched).items():
        if len(places) > len(before.get(text, [])):
            yield from places
            if text in before:
                yield f"(stock has {len(before[text])} of these)"
