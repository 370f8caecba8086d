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

from klondike.errors import SimulationError
from klondike.simulation.referee import Referee
from klondike.simulation.rows import Row
from klondike.simulation.workers.dispatch import Batch


class Processes:
    """Up to `jobs` processes, started as they are needed and replaced when they die."""

    batch_seconds = 0.1

    def __init__(self, referee: Referee, jobs: int) -> None:
        self._referee = referee
        self._jobs = jobs
        self._processes: dict[Connection, multiprocessing.Process] = {}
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
        ready = wait(list(self._busy))
        pipe = next(pipe for pipe in self._busy if pipe in ready)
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

    def close(self) -> None:
        for pipe in list(self._processes):
            self._stop(pipe)

    def _start(self) -> Connection:
        try:
            ours, theirs = multiprocessing.Pipe()
            process = multiprocessing.Process(
                target=_serve, args=(theirs, self._referee, self.batch_seconds), daemon=True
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


def _serve(pipe: Connection, referee: Referee, batch_seconds: float) -> None:
    # Ctrl-C reaches every process of the terminal, and it is the parent's to act on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # Whatever a policy prints must stay out of the results.
    sys.stdout = sys.stderr
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            try:
                pipe.send(referee.play_for(batch_seconds, pipe.recv()))
            except SimulationError as error:
                pipe.send(error)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
