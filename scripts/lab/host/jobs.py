# SPDX-License-Identifier: GPL-2.0
"""Runs jobs side by side, and does the work that they share only once."""

import threading
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(jobs: int, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Starts the items in order. After an error or a signal, it waits only for those under way."""
    with ThreadPoolExecutor(jobs) as executor:
        return list(executor.map(work, items))


class Once:
    """The first job to ask for a key does the work. The others share its result or its error."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._results: dict[Hashable, Future[Any]] = {}

    def __call__(self, key: Hashable, work: Callable[[], Result]) -> Result:
        mine: Future[Result] = Future()
        with self._lock:
            shared: Future[Result] = self._results.setdefault(key, mine)
        if shared is mine:
            try:
                mine.set_result(work())
            except BaseException as error:
                mine.set_exception(error)
        return shared.result()
