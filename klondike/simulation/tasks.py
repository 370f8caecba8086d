"""Which games a run plays, and sharing them among workers so that the rows come back in order."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any, Final, NamedTuple, Protocol

from klondike.errors import DealError, SimulationError
from klondike.formats.deals import Deal
from klondike.saves.sources import DealFile
from klondike.simulation.games import Simulator, Task
from klondike.simulation.rows import Row
from klondike.values import seeds
from klondike.values.checks import checked
from klondike.values.rules import DEFAULT_RULES, Changes, Rules
from klondike.values.state import PartialPosition, Position

#: A game that has killed this many workers in turn is given up.
MOST_CRASHES: Final = 3
#: How far each worker may run ahead of a slow game. This bounds the rows that wait in memory.
_LEAD_PER_WORKER: Final = 20_000
_BITS_PER_BLOCK: Final = 1024


def sweep(rules: Mapping[str, Any]) -> list[Changes]:
    """Every combination of the rules, each of which is one value or several."""
    choices = {
        name: list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        for name, given in rules.items()
    }
    for name, values in choices.items():
        if not values:
            raise SimulationError(f"the list for {name} is empty")
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def as_deal_file(deals: Iterable[int | Position], changes: Changes) -> DealFile:
    """Positions and seeds, numbered and checksummed as a file of those deals would be."""

    def each() -> Iterator[Deal]:
        for number, deal in enumerate(deals, 1):
            try:
                at = checked(deal if isinstance(deal, Position) else seeds.deal(deal), changes)
            except DealError as error:
                raise DealError(f"deal {number}: {error}") from None
            yield Deal(PartialPosition(at))

    return DealFile(each())


class Plan:
    """Each deal under each set of rules, `repeats` times by each player, in that order.

    `points` are those of a sweep. Each is the rules for `numbers` as seeds, or a file that they
    are deals of, read under that point's rules.
    """

    def __init__(
        self,
        numbers: Iterable[int],
        players: int,
        points: Sequence[Rules | DealFile] = (DEFAULT_RULES,),
        repeats: int = 1,
    ) -> None:
        self.numbers = numbers
        self.repeats = repeats
        self.files = [point for point in points if isinstance(point, DealFile)]
        self._players = players
        self._for_seeds: dict[Rules, DealFile | None] = dict.fromkeys(
            point for point in points if isinstance(point, Rules)
        )
        #: Sparse bitsets, so that memory stays flat over a long range of seeds.
        self._done: defaultdict[tuple[int, Rules, int], int] = defaultdict(int)

    def rules_of(self, number: int) -> Mapping[Rules, DealFile | None]:
        """The distinct rules that a deal is played under, each with any file that has it so."""
        return self._for_seeds or {file.rules[number - 1]: file for file in self.files}

    def start_of(self, number: int, rules: Rules) -> Position:
        file = self.rules_of(number)[rules]
        return file.deal(number).position if file else seeds.deal(number, rules)

    def with_deal(self, task: Task) -> Task:
        """Return a task with the position and checksum from its file of deals, if it has one."""
        if file := self.rules_of(task.number)[task.rules]:
            return task._replace(position=file.deal(task.number).position, deals=file.checksum)
        return task

    def mark_done(self, task: Task) -> bool:
        """Says whether this is the first time."""
        block, bit = self._place_of(task)
        before = self._done[block]
        self._done[block] = before | bit
        return not before & bit

    def remaining(self) -> Iterator[Task]:
        for task in self._all():
            block, bit = self._place_of(task)
            if not self._done[block] & bit:
                yield task

    def tasks(self) -> Iterator[Task]:
        """The games still to play. Each is marked as it is given, so none is played twice."""
        return filter(self.mark_done, self._all())

    def _all(self) -> Iterator[Task]:
        repeats, players = range(1, self.repeats + 1), range(self._players)
        for number in map(seeds.check_seed, self.numbers):
            for rules, file in self.rules_of(number).items():
                position = file.deal(number).position if file else None
                deals = file.checksum if file else None
                for repeat in repeats:
                    for player in players:
                        yield Task(number, player, rules, repeat, position, deals)

    def _place_of(self, task: Task) -> tuple[tuple[int, Rules, int], int]:
        block, bit = divmod(task.number * self.repeats + task.repeat - 1, _BITS_PER_BLOCK)
        return (task.player, task.rules, block), 1 << bit


class Batch(NamedTuple):
    """Consecutive tasks, from number `first` of the run."""

    first: int
    tasks: list[Task]
    crashes: int = 0


class Result(NamedTuple):
    """Rows for consecutive tasks of a batch, from index `start`. A lost worker leaves no rows."""

    batch: Batch
    rows: list[Row]
    start: int = 0


class Workers(Protocol):
    #: How long a batch should take: long beside the cost of sending it, short for the user.
    batch_seconds: float

    def capacity(self) -> int:
        """How many batches to keep under way."""

    def send(self, batch: Batch) -> None: ...

    def receive(self) -> Result:
        """Wait for any batch."""

    def close(self) -> None:
        """Stop at once, whatever is under way."""


class Dispatcher:
    """Sizes batches by the time that games take, and sends again whatever was not played."""

    def __init__(self, simulator: Simulator, tasks: Iterable[Task], workers: Workers) -> None:
        self._simulator = simulator
        self._workers = workers
        self._tasks = iter(tasks)
        self._batch_size = 1
        self._requeued: list[Batch] = []
        self._finished: dict[int, list[Row]] = {}
        self._under_way = self._tasks_taken = self._rows_given = 0

    def rows(self) -> Iterator[Row]:
        self._send_more()
        while self._under_way:
            self._accept(*self._workers.receive())
            ready: list[Row] = []
            while rows := self._finished.pop(self._rows_given, None):
                self._rows_given += len(rows)
                ready += rows
            # Workers get their next batch first, so that none waits while the rows are used.
            self._send_more()
            yield from ready

    def _send_more(self) -> None:
        capacity = self._workers.capacity()
        while self._under_way < capacity and (batch := self._next_batch(capacity)):
            self._workers.send(batch)
            self._under_way += 1

    def _next_batch(self, capacity: int) -> Batch | None:
        if self._requeued:
            return heapq.heappop(self._requeued)
        if self._tasks_taken - self._rows_given > capacity * _LEAD_PER_WORKER:
            return None
        batch = Batch(self._tasks_taken, list(islice(self._tasks, self._batch_size)))
        self._tasks_taken += len(batch.tasks)
        return batch if batch.tasks else None

    def _accept(self, batch: Batch, rows: list[Row], start: int) -> None:
        self._under_way -= 1
        if rows:
            self._finished[batch.first + start] = rows
            seconds_each = sum(row.seconds for row in rows) / len(rows)
            fitting = int(self._workers.batch_seconds / max(seconds_each, 1e-6))
            # Blame is no part of a game's time, and shows only in a batch that ran out of time.
            most = len(rows) if len(rows) < len(batch.tasks) else 2 * self._batch_size
            self._batch_size = max(1, min(fitting, most))
            self._requeue(batch, 0, start, self._batch_size)
            self._requeue(batch, start + len(rows), len(batch.tasks), self._batch_size)
        elif len(batch.tasks) > 1:
            # Played one by one, a game that kills its worker takes no other with it.
            self._requeue(batch, 0, len(batch.tasks), 1)
        elif batch.crashes + 1 < MOST_CRASHES:
            heapq.heappush(self._requeued, batch._replace(crashes=batch.crashes + 1))
        else:
            self._finished[batch.first] = [self._simulator.crashed(batch.tasks[0])]

    def _requeue(self, batch: Batch, start: int, stop: int, size: int) -> None:
        for index in range(start, stop, size):
            part = Batch(batch.first + index, batch.tasks[index : min(index + size, stop)])
            heapq.heappush(self._requeued, part)
