"""Stopping a user's policy that never returns.

An alarm signal would reach only a main thread, and only on POSIX. A cluster's worker plays in
other threads, so the exception is raised through the interpreter's C API instead.
"""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable
from typing import Final

_CHECKS_PER_LIMIT: Final = 10


class Overdue(BaseException):
    """Not an Exception, so that a policy's own ``except Exception`` lets it through."""


class Watchdog:
    """Raises Overdue inside its ``with`` block once `progress()` stands still for `seconds`."""

    def __init__(self, seconds: float, progress: Callable[[], int]) -> None:
        self._interval = min(seconds / _CHECKS_PER_LIMIT, threading.TIMEOUT_MAX)
        self._progress = progress
        self._watched = ctypes.c_ulong(threading.get_ident())
        self._finished = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> None:
        self._thread.start()

    def __exit__(self, *_exception: object) -> None:
        self._finished.set()
        self._thread.join()

    def _watch(self) -> None:
        reached, idle_checks = self._progress(), 0
        while not self._finished.wait(self._interval):
            before, reached = reached, self._progress()
            idle_checks = idle_checks + 1 if reached == before else 0
            if idle_checks == _CHECKS_PER_LIMIT:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(self._watched, ctypes.py_object(Overdue))
                idle_checks = 0
