"""Stopping a user's policy that never returns, from within its own process.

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
from types import FrameType
from typing import Any, Final, NoReturn

_CHECKS_PER_LIMIT: Final = 10
#: A policy's time to tidy up after Overdue, before it is taken to have swallowed it.
_GRACE_SECONDS: Final = 1.0


class Overdue(BaseException):
    """Not an Exception, so that a policy's own ``except Exception`` lets it through."""


class _Insisting(Overdue):
    """Has the policy's next line raise Overdue too. That line is a bare ``except:``, if any."""

    def __init__(self) -> None:
        frame: FrameType | None = sys._getframe()
        while frame and frame.f_globals.get("__name__") == __name__:
            frame = frame.f_back
        while frame and frame.f_globals.get("__package__") != __package__:
            frame.f_trace = _raise_at_next_line
            frame = frame.f_back
        sys.settrace(lambda *_: None)


def patience(seconds: float) -> float:
    """By when the watchdog has done all that it can about a move with this limit."""
    return seconds * (1 + 2 / _CHECKS_PER_LIMIT) + 2 * _GRACE_SECONDS


@contextmanager
def watched(seconds: float, progress: Callable[[], int]) -> Iterator[Callable[[], bool]]:
    """Raise Overdue inside the block once `progress()` has stood still for `seconds`.

    The block gets a function that says whether that has happened.
    """
    finished, overdue = threading.Event(), threading.Event()
    tracer = sys.gettrace()

    def watch(interrupt: Callable[[type[Overdue]], object]) -> None:
        reached, idle_checks = progress(), 0
        while idle_checks < _CHECKS_PER_LIMIT:
            if finished.wait(min(seconds / _CHECKS_PER_LIMIT, threading.TIMEOUT_MAX)):
                return
            before, reached = reached, progress()
            idle_checks = idle_checks + 1 if reached == before else 0
        overdue.set()
        interrupt(Overdue)
        while not finished.wait(_GRACE_SECONDS):
            interrupt(_Insisting)

    with _interrupter() as interrupt:
        watcher = threading.Thread(target=watch, args=[interrupt], daemon=True)
        try:
            # Overdue or Ctrl-C can come even here, and must not leave the watcher running.
            watcher.start()
            yield overdue.is_set
        finally:
            finished.set()
            if watcher.is_alive():
                watcher.join()
            if overdue.is_set():
                sys.settrace(tracer)


@contextmanager
def _interrupter() -> Iterator[Callable[[type[Overdue]], object]]:
    """A function that another thread can call to raise an exception in this one."""
    thread = threading.get_ident()
    if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
        pending = Overdue

        def send(kind: type[Overdue]) -> None:
            nonlocal pending
            pending = kind
            signal.pthread_kill(thread, signal.SIGUSR2)

        def receive(*_details: object) -> NoReturn:
            raise pending

        before = signal.signal(signal.SIGUSR2, receive)
        try:
            yield send
        finally:
            signal.signal(signal.SIGUSR2, before or signal.SIG_DFL)
    else:
        raise_in = ctypes.pythonapi.PyThreadState_SetAsyncExc
        yield lambda kind: raise_in(ctypes.c_ulong(thread), ctypes.py_object(kind))


def _raise_at_next_line(_frame: FrameType, event: str, _argument: object) -> Any:
    if event == "line":
        raise Overdue
    return _raise_at_next_line
