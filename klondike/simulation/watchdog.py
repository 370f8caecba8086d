"""Stopping a user's policy that never returns.

A signal is best, since it also ends a sleep, but it reaches only a main thread on POSIX. In a
cluster's threads and on Windows the exception is raised through the interpreter's C API.
"""

from __future__ import annotations

import ctypes
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Final, NoReturn

_CHECKS_PER_LIMIT: Final = 10


class Overdue(BaseException):
    """Not an Exception, so that a policy's own ``except Exception`` lets it through."""


@contextmanager
def watched(seconds: float, progress: Callable[[], int]) -> Iterator[None]:
    """Raise Overdue inside the block once `progress()` has stood still for `seconds`."""
    finished = threading.Event()

    def watch(interrupt: Callable[[], object]) -> None:
        reached, idle_checks = progress(), 0
        while not finished.wait(min(seconds / _CHECKS_PER_LIMIT, threading.TIMEOUT_MAX)):
            before, reached = reached, progress()
            idle_checks = idle_checks + 1 if reached == before else 0
            if idle_checks == _CHECKS_PER_LIMIT:
                interrupt()
                idle_checks = 0

    with _interrupter() as interrupt:
        watcher = threading.Thread(target=watch, args=[interrupt], daemon=True)
        try:
            # Overdue or Ctrl-C can come even here, and must not leave the watcher running.
            watcher.start()
            yield
        finally:
            finished.set()
            if watcher.is_alive():
                watcher.join()


@contextmanager
def _interrupter() -> Iterator[Callable[[], object]]:
    """A function that another thread can call to raise Overdue in this one."""
    thread = threading.get_ident()
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        before = signal.signal(signal.SIGUSR2, _raise_overdue)
        try:
            yield lambda: signal.pthread_kill(thread, signal.SIGUSR2)
        finally:
            signal.signal(signal.SIGUSR2, before or signal.SIG_DFL)
    else:
        raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
        yield lambda: raise_in(ctypes.c_ulong(thread), ctypes.py_object(Overdue))


def _raise_overdue(*_details: object) -> NoReturn:
    raise Overdue
