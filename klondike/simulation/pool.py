"""Worker processes on this machine, and the time limit for a move.

The limit is kept from outside, by killing the worker, because nothing within a process can stop
compiled code or a loop with a bare ``except:``.

A lost worker is replaced by starting the whole pool again. One that died may have held the lock
of the pipe that all of them share, and a new one can be forked safely only after the pool's
threads have ended.
"""

from __future__ import annotations

import atexit
import multiprocessing
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.process import BaseProcess
from multiprocessing.sharedctypes import RawArray
from queue import Empty, SimpleQueue
from time import monotonic
from types import ModuleType
from typing import Any, Final

import pebble
from attrs import define

from klondike.errors import SimulationError
from klondike.simulation import worker
from klondike.simulation.dispatch import MOST_CRASHES, Batch, Result
from klondike.simulation.games import Simulator
from klondike.simulation.rows import Row

#: Workers are polled this often within a move's time limit, subject to the two bounds below.
_POLLS_PER_LIMIT: Final = 10
_SHORTEST_POLL_SECONDS: Final = 0.001
_LONGEST_POLL_SECONDS: Final = 0.1
_BOT_EXIT_SECONDS: Final = 5
_DESCRIPTORS_PER_WORKER: Final = 2
_OTHER_DESCRIPTORS: Final = 100
# Starting workers changes globals for a moment, so only one thread at a time may do it.
_STARTING: Final = threading.Lock()

# A pebble pool takes this long to stop. Its default of 0.1 s would double a short run's time.
pebble.CONSTS.sleep_unit = 0.005


@define
class _Job:
    """A batch that a worker is playing."""

    batch: Batch
    #: The index of its heartbeat in the shared array.
    slot: int
    last_heartbeat: bytes = b""
    seconds_on_this_move: float = 0.0


class Pool:
    """Plays batches in `jobs` processes, and replaces any that dies or takes too long to move."""

    def __init__(
        self, simulator: Simulator, jobs: int, batch_seconds: float = 0.1, *, may_fork: bool = True
    ) -> None:
        # A worker may import the user's script, and must not start workers of its own from it.
        if worker.is_loading():
            raise SimulationError("call simulate under if __name__ == '__main__':")
        self.batch_seconds = batch_seconds
        self._simulator = simulator
        self._size = jobs
        forks = may_fork and _start_method() == "fork"
        self._simulator_to_send = simulator if forks else worker.PickledSimulator.of(simulator)
        #: Shared memory with a slot for each batch under way, where its worker reports progress.
        self._heartbeats = RawArray(worker.Heartbeat, jobs)
        self._processes: _Processes | None = None
        self._jobs: dict[Future[list[Row]], _Job] = {}
        self._done: SimpleQueue[Future[list[Row]]] = SimpleQueue()
        self._results: deque[Result] = deque()
        #: Whether a move has timed out, so that its worker still has to be killed.
        self._has_timed_out = False
        #: How many times in a row a worker has died while it had no batch.
        self._failed_starts = 0
        poll_seconds = max(simulator.move_timeout / _POLLS_PER_LIMIT, _SHORTEST_POLL_SECONDS)
        self._poll_seconds = min(poll_seconds, _LONGEST_POLL_SECONDS)
        self._next_poll = 0.0

    def capacity(self) -> int:
        """Return how many batches should be under way at once."""
        # After a move times out, no more is sent until the other workers have finished their
        # batches. Then `receive` kills all the workers, and the next `send` starts new ones.
        return 0 if self._has_timed_out else self._size

    def send(self, batch: Batch) -> None:
        """Start playing a batch. The workers are started first if there are none."""
        if self._processes is None:
            self._processes = _Processes(self._size, self._simulator_to_send, self._heartbeats)
        busy_slots = {job.slot for job in self._jobs.values()}
        slot = min(set(range(self._size)) - busy_slots)
        self._heartbeats[slot].clear()
        future = self._processes.submit(slot, batch, self.batch_seconds)
        self._jobs[future] = _Job(batch, slot)
        future.add_done_callback(self._done.put)

    def receive(self) -> Result:
        """Wait until any batch ends, times out or loses its worker, and return its result."""
        while not self._results:
            with suppress(Empty):
                self._collect(self._done.get(timeout=self._poll_seconds))
            if monotonic() >= self._next_poll:
                self._next_poll = monotonic() + self._poll_seconds
                self._poll()
        if self._has_timed_out and not self._jobs:
            # The worker that timed out can now be killed without losing another's batch.
            self._stop()
        return self._results.popleft()

    def close(self) -> None:
        """Stop every worker. If the run is complete, bots first have time to exit by themselves."""
        has_bots = any(player.bot for player in self._simulator.players)
        try:
            if self._processes and has_bots and not self._jobs:
                self._processes.let_bots_exit()
        finally:
            self._stop()

    def _collect(self, future: Future[list[Row]]) -> None:
        """Take the result of a future that is done, or deal with its failure."""
        if future not in self._jobs:
            return  # Its batch has been timed out, or sent again.
        error = future.exception()
        if isinstance(error, BrokenProcessPool | pebble.ProcessExpired):
            self._start_again()
        elif isinstance(error, SimulationError):
            raise error from None
        else:
            self._failed_starts = 0
            self._results.append(Result(self._jobs.pop(future).batch, future.result()))

    def _poll(self) -> None:
        """Start the workers again if one has died, and time out any move that has taken too long.

        A heartbeat's text changes with each move of a user's policy, and is empty between games.
        """
        if self._processes and self._processes.dead_pids():
            self._start_again()
        for future, job in list(self._jobs.items()):
            heartbeat = self._heartbeats[job.slot].text
            # Time is measured by counting polls, so that Ctrl-Z does not make a move time out.
            if heartbeat and heartbeat == job.last_heartbeat:
                job.seconds_on_this_move += self._poll_seconds
            else:
                job.last_heartbeat, job.seconds_on_this_move = heartbeat, 0.0
            if job.seconds_on_this_move >= self._simulator.move_timeout:
                self._time_out(future)

    def _time_out(self, future: Future[list[Row]]) -> None:
        """End a batch with a row for the game whose move has taken too long."""
        job = self._jobs.pop(future)
        index, played = worker.parse_heartbeat(job.last_heartbeat)
        row = self._simulator.timed_out(job.batch.tasks[index], played)
        self._results.append(Result(job.batch, [row], index))
        self._has_timed_out = True

    def _start_again(self) -> None:
        """Report the batches whose workers have died, and send the others to new workers."""
        assert self._processes
        dead = self._processes.dead_pids()
        jobs = list(self._jobs.values())
        crashed = [job for job in jobs if self._heartbeats[job.slot].pid in dead]
        self._stop()
        # If no batch crashed, the worker died before it took one, so it failed to start.
        self._failed_starts = 0 if crashed else self._failed_starts + 1
        if self._failed_starts == MOST_CRASHES:
            raise SimulationError("worker processes keep ending as they start, before any game")
        for job in jobs:
            if job in crashed:
                self._results.append(Result(job.batch, []))
            else:
                self.send(job.batch)

    def _stop(self) -> None:
        """Kill the workers, and forget the batches that they were playing."""
        if self._processes:
            self._processes.stop()
        self._processes = None
        self._jobs = {}
        self._has_timed_out = False


def _start_method() -> str:
    """Return multiprocessing's start method, such as "fork"."""
    # Without `allow_none`, asking would fix the method, and the user could not set it later. The
    # default method is the first in the list.
    chosen = multiprocessing.get_start_method(allow_none=True)
    return chosen or multiprocessing.get_all_start_methods()[0]


class _Processes:
    """One pebble pool, from its start until a worker is lost or the run ends."""

    def __init__(
        self, size: int, simulator: Simulator | worker.PickledSimulator, heartbeats: object
    ) -> None:
        spawns = isinstance(simulator, worker.PickledSimulator)
        self._context = _Context("spawn" if spawns else "fork", size)
        self._pool: Any = pebble.ProcessPool(
            size, initializer=worker.start, initargs=(simulator, heartbeats), context=self._context
        )
        # The workers must be stopped even if the program ends in the middle of a run.
        atexit.register(self.stop)
        _allow_descriptors(size * _DESCRIPTORS_PER_WORKER + _OTHER_DESCRIPTORS)
        try:
            # Making the first lock starts Python's resource tracker, which unblocks signals. So a
            # lock is made now, before they are blocked.
            self._context.RLock()
            with _STARTING, _signals_blocked(), _allowing_children(), _script_hidden(spawns):
                # Pebble starts its workers when it is first asked whether it is active.
                _ = self._pool.active
        except (OSError, BrokenProcessPool) as error:
            self.stop()
            reason = getattr(error.__cause__ or error, "strerror", error)
            raise SimulationError(f"cannot start {size} workers: {reason}") from None
        except KeyboardInterrupt:
            self.stop()
            raise

    def submit(self, slot: int, batch: Batch, seconds: float) -> Future[list[Row]]:
        """Give a batch to a worker, and return the future of its rows."""
        future: Future[list[Row]]
        try:
            future = self._pool.schedule(worker.play, (slot, batch.tasks, seconds))
        except RuntimeError:
            # A worker has died since the last poll, so this batch fails like those already sent.
            future = Future()
            future.set_exception(BrokenProcessPool())
        return future

    def dead_pids(self) -> set[int | None]:
        return {process.pid for process in self._context.processes if not process.is_alive()}

    def let_bots_exit(self) -> None:
        """Ask each worker to close its bots' input, and wait until they have exited."""
        self._pool.stop()
        # A worker takes SIGTERM as the request to close its bots.
        for process in self._context.processes:
            process.terminate()
        deadline = monotonic() + _BOT_EXIT_SECONDS
        for process in self._context.processes:
            process.join(max(0, deadline - monotonic()))

    def stop(self) -> None:
        """Kill every worker with all that it has started, and wait for the pool's threads."""
        self._pool.stop()
        for process in self._context.processes:
            # A worker that is still starting has no process group yet, so it is killed directly.
            process.kill()
            if process.pid and sys.platform != "win32":
                worker.kill_group(process.pid)
        self._pool.join()
        atexit.unregister(self.stop)


class _Context:
    """A multiprocessing context that lets pebble start `size` workers, but never replace one."""

    def __init__(self, method: str, size: int) -> None:
        self._context: Any = multiprocessing.get_context(method)
        self._size = size
        self._workers: list[BaseProcess] = []
        self.Pipe, self.RLock = self._context.Pipe, self._context.RLock
        self.get_start_method = self._context.get_start_method

    @property
    def processes(self) -> list[BaseProcess]:
        """The workers that have been started."""
        return [process for process in self._workers if process.pid]

    def Process(self, **options: Any) -> BaseProcess:  # noqa: N802
        """Make one of the first `size` workers for pebble, or raise if it wants a replacement."""
        if len(self._workers) == self._size:
            # This makes pebble fail every batch that is under way.
            raise OSError("the pool must start again")
        self._workers.append(self._context.Process(**options))
        return self._workers[-1]


def _allow_descriptors(count: int) -> None:
    """Raise the soft limit on open files to `count`, if it is lower and the system allows."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY and soft < count:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (count, hard))


@contextmanager
def _signals_blocked() -> Iterator[None]:
    """Block SIGINT and SIGTERM, so that a new worker gets neither before it has its handlers."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT, signal.SIGTERM])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


@contextmanager
def _allowing_children() -> Iterator[None]:
    """Let this process start others even if it is a daemon, as Dask's workers are.

    Python forbids that for fear of orphans, but our workers always die with their parent.
    """
    current = multiprocessing.current_process()
    is_daemon, current.daemon = current.daemon, False
    try:
        yield
    finally:
        current.daemon = is_daemon


@contextmanager
def _script_hidden(hide: bool) -> Iterator[None]:
    """Hide the user's script, which a spawned process would otherwise run again."""
    main = sys.modules["__main__"]
    if hide:
        sys.modules["__main__"] = ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main
