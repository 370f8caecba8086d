"""Sharing a run's games among workers, so that the rows still come back in order."""

from __future__ import annotations

import heapq
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Final, NamedTuple, Protocol

from klondike.simulation.games import Simulator, Task
from klondike.simulation.rows import Row

#: A game that has killed this many workers in turn is given up.
MOST_CRASHES: Final = 3
#: How far each worker may run ahead of a slow game. This bounds the rows that wait in memory.
_LEAD_PER_WORKER: Final = 20_000
#: No game is taken to be quicker than this, since a row may record its time as 0.
_FEWEST_SECONDS: Final = 1e-6


class Batch(NamedTuple):
    """Consecutive tasks that go to one worker together."""

    #: The index in the whole run of the first task.
    first: int
    tasks: list[Task]
    #: How many workers have died while playing it.
    crashes: int = 0


class Result(NamedTuple):
    """Rows for consecutive tasks of a batch, from index `start`. A lost worker leaves no rows."""

    batch: Batch
    rows: list[Row]
    start: int = 0


class Workers(Protocol):
    """Anything that plays batches: a pool of processes, or a cluster."""

    #: How long a batch should take. It outweighs the cost of sending, but keeps progress smooth.
    batch_seconds: float

    def capacity(self) -> int:
        """Return how many batches should be under way at once."""

    def send(self, batch: Batch) -> None:
        """Start playing a batch."""

    def receive(self) -> Result:
        """Wait until any batch ends, and return its result."""

    def close(self) -> None:
        """Stop at once, whatever is under way."""


class Dispatcher:
    """Sends tasks to workers in batches, and sends again whatever they did not play."""

    def __init__(self, simulator: Simulator, tasks: Iterable[Task], workers: Workers) -> None:
        self._simulator = simulator
        self._workers = workers
        self._tasks = iter(tasks)
        self._batch_size = 1
        #: A heap of the batches to send again, with the earliest on top.
        self._requeued: list[Batch] = []
        #: Lists of rows that wait for earlier rows. A key is the run's index of a list's first row.
        self._finished: dict[int, list[Row]] = {}
        self._batches_under_way = 0
        self._tasks_taken = 0
        self._rows_yielded = 0

    def rows(self) -> Iterator[Row]:
        """Yield a row for each task, in the order of the tasks."""
        self._send_more()
        while self._batches_under_way:
            self._accept(self._workers.receive())
            ready: list[Row] = []
            while rows := self._finished.pop(self._rows_yielded, None):
                self._rows_yielded += len(rows)
                ready += rows
            # Workers get their next batch first, so that none waits while the rows are used.
            self._send_more()
            yield from ready

    def _send_more(self) -> None:
        """Send batches until the workers are all busy, or there is nothing to send."""
        capacity = self._workers.capacity()
        while self._batches_under_way < capacity:
            batch = self._next_batch(capacity)
            if batch is None:
                return
            self._workers.send(batch)
            self._batches_under_way += 1

    def _next_batch(self, capacity: int) -> Batch | None:
        """Return the batch to send next, or None if no task is left.

        The result is also None while too many rows are waiting behind a slow game.
        """
        if self._requeued:
            return heapq.heappop(self._requeued)
        if self._tasks_taken - self._rows_yielded > capacity * _LEAD_PER_WORKER:
            return None
        batch = Batch(self._tasks_taken, list(islice(self._tasks, self._batch_size)))
        self._tasks_taken += len(batch.tasks)
        return batch if batch.tasks else None

    def _accept(self, result: Result) -> None:
        """Keep a result's rows, and queue the rest of its batch to be sent again.

        A result with no rows means that its worker died, and is handled as a crash.
        """
        self._batches_under_way -= 1
        batch, rows, start = result
        if not rows:
            self._recover_from_crash(batch)
            return
        self._finished[batch.first + start] = rows
        self._batch_size = self._next_batch_size(batch, rows)
        # After a timeout only that game has a row, so the games before it are sent again too.
        self._requeue(batch, 0, start, self._batch_size)
        self._requeue(batch, start + len(rows), len(batch.tasks), self._batch_size)

    def _next_batch_size(self, batch: Batch, rows: list[Row]) -> int:
        """Return how many games to put in the next batch, judging by how long `rows` took."""
        seconds_per_game = sum(row.seconds for row in rows) / len(rows)
        games_that_fit = int(self._workers.batch_seconds / max(seconds_per_game, _FEWEST_SECONDS))
        # That may be too many, since a row's time leaves out the search for its losing move. So the
        # size at most doubles, and after an unfinished batch it is at most the games finished.
        ran_out_of_time = len(rows) < len(batch.tasks)
        most = len(rows) if ran_out_of_time else 2 * self._batch_size
        return max(1, min(games_that_fit, most))

    def _recover_from_crash(self, batch: Batch) -> None:
        """Try a batch again after its worker has died, or give up a game that kills workers."""
        if len(batch.tasks) > 1:
            # The games are sent again one by one, to find which of them kills its worker.
            self._requeue(batch, 0, len(batch.tasks), 1)
        elif batch.crashes + 1 < MOST_CRASHES:
            heapq.heappush(self._requeued, batch._replace(crashes=batch.crashes + 1))
        else:
            self._finished[batch.first] = [self._simulator.crashed(batch.tasks[0])]

    def _requeue(self, batch: Batch, start: int, stop: int, size: int) -> None:
        """Queue a batch's tasks from `start` up to `stop` again, as batches of `size`."""
        for index in range(start, stop, size):
            part = Batch(batch.first + index, batch.tasks[index : min(index + size, stop)])
            heapq.heappush(self._requeued, part)
