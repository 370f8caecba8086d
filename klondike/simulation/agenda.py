"""Which games a run is to play, and which of them it has had."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from klondike.saves.sources import DealFile
from klondike.simulation.seeds import SeedSet
from klondike.values.seeds import check_seed
from klondike.values.state import Position


class Task(NamedTuple):
    """One game to play."""

    #: A seed, or with `position` a deal's number in its file.
    number: int
    #: An index into the referee's players.
    player: int
    repeat: int = 1
    position: Position | None = None


class Agenda:
    """Each deal `repeats` times by each player. `numbers` are seeds, or deals of `file`."""

    def __init__(
        self, numbers: Iterable[int], players: int, repeats: int = 1, file: DealFile | None = None
    ) -> None:
        self.numbers = numbers
        self.repeats = repeats
        self.file = file
        self._taken = [SeedSet() for _ in range(players)]

    def take(self, task: Task) -> bool:
        """Note a game as played, and say whether it is the first time."""
        return self._taken[task.player].add(self._key(task.number, task.repeat))

    def tasks(self) -> Iterator[Task]:
        """The games still to play. Each is taken as it is given."""
        for number, position in self._deals():
            for repeat in range(1, self.repeats + 1):
                for player in range(len(self._taken)):
                    if self.take(task := Task(number, player, repeat, position)):
                        yield task

    def following(self, player: int) -> Iterator[int]:
        """The deals that a player has yet to finish."""
        taken = self._taken[player]
        return (number for number in self.numbers if self._key(number, self.repeats) not in taken)

    def _key(self, number: int, repeat: int) -> int:
        return number * self.repeats + repeat - 1

    def _deals(self) -> Iterator[tuple[int, Position | None]]:
        if self.file is None:
            return ((check_seed(seed), None) for seed in self.numbers)
        return ((number, self.file.deal(number).position) for number in self.numbers)
