"""A memory of finished work, so that a game's review does not start again after each move."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, Final, TypeVar

from klondike.solver import Work

_Result = TypeVar("_Result")

#: This is enough for a game of several hundred moves. A memo that outgrows it starts afresh.
_MAX_RESULTS: Final = 3000


class Memo:
    """Remembers the results of slow functions whose answers depend on their arguments alone."""

    def __init__(self) -> None:
        self._results: dict[Hashable, Any] = {}

    def call(self, function: Callable[..., Work[_Result]], *arguments: Hashable) -> Work[_Result]:
        """Return the result of `function(*arguments)`, and do that work only the first time."""
        key = function, arguments
        if key not in self._results:
            if len(self._results) >= _MAX_RESULTS:
                self._results.clear()
            self._results[key] = yield from function(*arguments)
        result: _Result = self._results[key]
        return result
