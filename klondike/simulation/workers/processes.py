"""Workers on this machine.

The standard library's pools will not do: one hangs when a worker dies and the other fails every
task, and both leave their workers running when the parent is killed.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection, wait
from time import monotonic
from typing import Final

from klondike.errors import SimulationError
from klondike.simulation.diversion import divert_output
from klondike.simulation.referee import Referee
from klondike.simulation.rows import Row
from klondike.simulation.watchdog import patience
from klondike.simulation.workers.dispatch import Batch
from klondike.simulation.workers.pulse import Pulse

_WAIT_SECONDS: Final = 0.2
#: Windows waits on at most 64 handles, and Python takes some for itself.
_MOST_PIPES: Final = 60 if sys.platform == "win32" else sys.maxsize
_TURN_SECONDS: Final = 0.005


class Processes:
    """Up to `jobs` processes, started as they are needed and replaced when they die or hang."""

    batch_seconds = 0.1

    def __init__(self, referee: Referee, jobs: int) -> None:
        self._referee = referee
        self._jobs = jobs
        self._processes: dict[Connection, multiprocessing.Process] = {}
        self._pulses: dict[Connection, Pulse] = {}
        self._checked = monotonic()
        self._idle: list[Connection] = []
        self._busy: dict[Connection, Batch] = {}

    def capacity(self) -> int:
        return self._jobs

    def send(self, batch: Batch) -> None:
        pipe = self._idle.pop() if self._idle else self._start()
        self._busy[pipe] = batch
        # If the worker has died, `receive` finds that out.
        with suppress(OSError):
            pipe.send(batch.tasks)

    def receive(self) -> tuple[Batch, list[Row]]:
        while (hung := self._find_hung()) is None:
            if pipe := _first_ready(list(self._busy)):
                return self._answer_of(pipe)
        batch = self._busy.pop(hung)
        played = self._pulses[hung].moves_in(batch.tasks[0])
        self._stop(hung)
        # Any rows before it in the batch are lost with the worker, so it must come round again.
        return batch, [] if played is None else [self._referee.hung(batch.tasks[0], played)]

    def close(self) -> None:
        for pipe in list(self._processes):
            self._stop(pipe)

    def _find_hung(self) -> Connection | None:
        if monotonic() < self._checked + _WAIT_SECONDS:
            return None
        self._checked = monotonic()
        # Checks are counted instead of the time, which runs on while a job is suspended.
        limit = patience(self._referee.move_timeout)
        return next(
            (p for p in self._busy if self._pulses[p].still_for(_WAIT_SECONDS) > limit), None
        )

    def _answer_of(self, pipe: Connection) -> tuple[Batch, list[Row]]:
        batch = self._busy.pop(pipe)
        try:
            answer = pipe.recv()
        except (EOFError, OSError):
            self._stop(pipe)
            return batch, []
        if isinstance(answer, SimulationError):
            raise answer
        self._idle.append(pipe)
        return batch, answer

    def _start(self) -> Connection:
        try:
            if sys.platform == "win32":
                # There a process is started first, and would fail noisily if nothing followed.
                pickle.dumps(self._referee)
            ours, theirs = multiprocessing.Pipe()
            self._pulses[ours] = pulse = Pulse()
            process = multiprocessing.Process(
                target=_serve, args=(theirs, pulse, self._referee, self.batch_seconds), daemon=True
            )
            with theirs, _ctrl_c_held():
                process.start()
                self._processes[ours] = process
        except OSError as error:
            raise SimulationError(f"cannot start {self._jobs} workers: {error.strerror}") from None
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise SimulationError(
                f"cannot send a policy to a worker ({error}): define it at the top of a module"
            ) from None
        return ours

    def _stop(self, pipe: Connection) -> None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()
        del self._pulses[pipe]


def _first_ready(pipes: list[Connection]) -> Connection | None:
    """Wait a short while for an answer. The pipe that has been busy longest comes first."""
    seconds = _WAIT_SECONDS if len(pipes) <= _MOST_PIPES else _TURN_SECONDS
    for start in range(0, len(pipes), _MOST_PIPES):
        if ready := wait(pipes[start : start + _MOST_PIPES], seconds):
            return next(pipe for pipe in pipes if pipe in ready)
    return None


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A new process inherits this, and so is safe from Ctrl-C until it can ignore it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(pipe: Connection, pulse: Pulse, referee: Referee, batch_seconds: float) -> None:
    # Ctrl-C reaches every process of the terminal, and it is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    divert_output()
    _die_with_parent()
    with suppress(EOFError, OSError):
        while True:
            try:
                pipe.send(referee.play_for(batch_seconds, pipe.recv(), pulse.beat))
            except SimulationError as error:
                pipe.send(error)


def _die_with_parent() -> None:
    if not (parent := multiprocessing.parent_process()):
        return
    if sys.platform == "linux":
        import fcntl

        # No thread can run during a long call to compiled code, so the kernel is asked too: it
        # sends this signal when the parent's end of the pipe closes.
        with suppress(OSError):
            fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, os.getpid())
            fcntl.fcntl(parent.sentinel, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
