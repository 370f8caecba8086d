"""Workers of a Dask cluster."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Timer
from time import monotonic
from typing import Any, Final
from uuid import uuid4

from klondike.errors import SimulationError
from klondike.formats.files import printable
from klondike.simulation.dispatch import Batch, Result
from klondike.simulation.games import Simulator, Task
from klondike.simulation.pool import Pool
from klondike.simulation.rows import Row

try:
    import distributed
except ImportError:
    raise SimulationError(
        "a scheduler needs Dask: install it with pip install 'dask[distributed]'"
    ) from None

_CONNECT_SECONDS: Final = 10
#: Workers come and go, so their threads are counted again this often.
_RECOUNT_SECONDS: Final = 2
#: Waiting is done in short spells, because on Windows Ctrl-C cannot break into a wait.
_WAIT_SECONDS: Final = 0.2
#: A Dask worker closes a pool that has had no batch for this long.
_IDLE_SECONDS: Final = 2
# A second batch waits at each thread, to hide the trip through the scheduler.
_BATCHES_PER_THREAD: Final = 2

_log = logging.getLogger(__name__)


#: A Dask worker keeps its idle pools here, by their run's id and the timer that will close them.
_idle_pools: Final[dict[tuple[str, Timer], Pool]] = {}


def _play(
    run_id: str, simulator: Simulator, seconds: float, tasks: list[Task]
) -> tuple[list[Row], int]:
    """Play a batch on a Dask worker. Return its rows, and the index of the first one's task."""
    if not simulator.has_time_limit:
        with closing(simulator):
            return simulator.play_for(seconds, tasks), 0
    # A Dask thread cannot be killed, so a policy with a time limit plays in a child process.
    pool = _take_idle_pool(run_id) or Pool(simulator, 1, seconds, may_fork=False)
    try:
        pool.send(Batch(0, tasks))
        result = pool.receive()
    except BaseException:
        # The pool still counts this batch as under way, so it could not take another.
        pool.close()
        raise
    _keep_idle_pool(run_id, pool)
    return result.rows, result.start


def _keep_idle_pool(run_id: str, pool: Pool) -> None:
    """Keep a pool for the run's next batch, or close it if none comes soon.

    A timer does the closing, because a Dask worker cannot tell which batch is the run's last.
    """

    def expire() -> None:
        if _idle_pools.pop((run_id, timer), None):
            pool.close()

    timer = Timer(_IDLE_SECONDS, expire)
    timer.daemon = True
    _idle_pools[run_id, timer] = pool
    timer.start()


def _take_idle_pool(run_id: str) -> Pool | None:
    """Return one of the run's idle pools, or None if it has none."""
    for owner, timer in list(_idle_pools):
        if owner != run_id:
            continue
        # Another thread may have taken this pool, or its timer may have closed it.
        if pool := _idle_pools.pop((owner, timer), None):
            timer.cancel()
            return pool
    return None


def address_of(client: object) -> str:
    """Return the address of a client's scheduler, or raise SimulationError if it cannot be used."""
    if not isinstance(client, distributed.Client):
        raise SimulationError(
            f"scheduler must be an address or a distributed.Client, not {type(client).__name__}"
        )
    if client.asynchronous:
        raise SimulationError("the Dask client is asynchronous: give an ordinary one")
    if client.scheduler is None:
        raise SimulationError("the Dask client is closed")
    return str(client.scheduler.address)


class Cluster:
    """Plays batches on the workers of a Dask scheduler.

    Workers may come and go. Dask itself runs a batch again when its worker is lost.
    """

    batch_seconds = 0.5

    def __init__(self, simulator: Simulator, scheduler: str | distributed.Client) -> None:
        """Connect to a scheduler's address, or borrow a client, which will be left open."""
        address = scheduler if isinstance(scheduler, str) else address_of(scheduler)
        self._simulator = simulator
        self._run_id = uuid4().hex
        self._address = printable(address)
        self._batches: dict[Any, Batch] = {}
        self._done: SimpleQueue[Any] = SimpleQueue()
        # An empty address is refused, because Dask would start a local cluster for it.
        if not address.strip():
            raise SimulationError("the scheduler's address is empty")
        self._is_borrowed = not isinstance(scheduler, str)
        self._client: Any = scheduler if self._is_borrowed else self._connect(address)
        self._count_threads()
        if not self._threads:
            _log.warning("waiting for a worker to join the scheduler at %s", self._address)

    def capacity(self) -> int:
        """Return how many batches should be under way, for the threads that the cluster has now."""
        if monotonic() > self._counted_at + _RECOUNT_SECONDS:
            self._count_threads()
        return _BATCHES_PER_THREAD * max(1, self._threads)

    def send(self, batch: Batch) -> None:
        """Give a batch to the scheduler."""
        # Dask searches a task's arguments for other tasks to run. Ours are bound into the function
        # with `partial`, so that Dask passes them on untouched.
        play = partial(_play, self._run_id, self._simulator, self.batch_seconds, batch.tasks)
        with self._reporting_errors():
            future = self._client.submit(play, key=f"klondike-{uuid4().hex}")
            future.add_done_callback(self._done.put)
        self._batches[future] = batch

    def receive(self) -> Result:
        """Wait until any batch ends, and return its result. If its worker died, it has no rows."""
        future = None
        while future is None:
            with suppress(Empty):
                future = self._done.get(timeout=_WAIT_SECONDS)
        batch = self._batches.pop(future)
        with self._reporting_errors():
            try:
                return Result(batch, *future.result())
            except distributed.KilledWorker:
                return Result(batch, [])

    def close(self) -> None:
        """Close our own client. A borrowed one only has this run's unfinished batches cancelled."""
        if not self._is_borrowed:
            self._client.close()
            return
        # If the connection is lost there is nothing to cancel, and the run has reported the loss.
        with suppress(SimulationError), self._reporting_errors():
            self._client.cancel(list(self._batches))

    def _connect(self, address: str) -> distributed.Client:
        with self._reporting_errors("cannot reach a Dask scheduler"):
            return distributed.Client(  # type: ignore[no-untyped-call]
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )

    def _count_threads(self) -> None:
        with self._reporting_errors():
            self._threads = sum(self._client.nthreads().values())
        self._counted_at = monotonic()

    @contextmanager
    def _reporting_errors(self, trouble: str = "cannot go on with the cluster") -> Iterator[None]:
        """Turn any error in a `with` statement into a SimulationError that starts with `trouble`.

        It has to catch every Exception, because Dask's errors share no base class, and Dask raises
        a worker's error again under its original type.
        """
        try:
            yield
        except Exception as error:
            cause = printable(str(error).partition("\n")[0] or type(error).__name__)
            raise SimulationError(f"{trouble} at {self._address}: {cause}") from None
