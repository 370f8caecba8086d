"""Which games a run plays, and which of them are already done."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, Final, TypeAlias

from klondike.errors import SimulationError
from klondike.saves.sources import DealFile
from klondike.simulation.games import Task
from klondike.values import seeds
from klondike.values.rules import DEFAULT_RULES, Changes, Rules
from klondike.values.state import Position

_GAMES_PER_BLOCK: Final = 1024
#: A block of consecutive games is known by its player, its rules and its number.
_Block: TypeAlias = tuple[int, Rules, int]


def sweep(rules: Mapping[str, Any]) -> list[Changes]:
    """Return every combination of the rules, each of which is given as one value or several.

    For example, {"draw": [1, 3], "passes": 3} gives two: draw 1 and draw 3, each with 3 passes.
    """
    choices = {}
    for name, given in rules.items():
        is_several = isinstance(given, Iterable) and not isinstance(given, str)
        choices[name] = list(given) if is_several else [given]
        if not choices[name]:
            raise SimulationError(f"the list for {name} is empty")
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


class Plan:
    """The games of a run: each deal under each set of rules, `repeats` times by each player.

    `variants` has an entry for each combination of rules in the sweep. If the entries are rules,
    `deal_numbers` are seeds. Otherwise each entry is the file of deals as read under that
    combination, and `deal_numbers` count its deals from 1.
    """

    def __init__(
        self,
        deal_numbers: Iterable[int],
        player_count: int,
        variants: Sequence[Rules | DealFile] = (DEFAULT_RULES,),
        repeats: int = 1,
    ) -> None:
        self.deal_numbers = deal_numbers
        self.repeats = repeats
        self.files = [variant for variant in variants if isinstance(variant, DealFile)]
        #: The rules that every seed is played under. It is empty if the deals come from a file. It
        #: is a dict so that `files_by_rules` can return it, with None for "no file".
        self.rules_for_seeds: dict[Rules, None] = dict.fromkeys(
            variant for variant in variants if isinstance(variant, Rules)
        )
        self._player_count = player_count
        #: Each game that is done has one bit, so a long range of seeds takes little memory.
        self._done: defaultdict[_Block, int] = defaultdict(int)

    def files_by_rules(self, number: int) -> Mapping[Rules, DealFile | None]:
        """Return each set of rules that deal `number` is played under, mapped to the deal's file.

        That is the file as it was read under those rules, or None if `number` is a seed.
        """
        if self.rules_for_seeds:
            return self.rules_for_seeds
        return {file.rules[number - 1]: file for file in self.files}

    def deals_by_rules(self, deal_count: int) -> Counter[Rules]:
        """Return how many of the run's `deal_count` deals are played under each set of rules."""
        if self.rules_for_seeds:
            return Counter(dict.fromkeys(self.rules_for_seeds, deal_count))
        return Counter(
            rules for number in self.deal_numbers for rules in self.files_by_rules(number)
        )

    def start_of(self, number: int, rules: Rules) -> Position:
        """Return the position that a deal starts from under `rules`."""
        file = self.files_by_rules(number)[rules]
        return file.deal(number).position if file else seeds.deal(number, rules)

    def with_deal(self, task: Task) -> Task:
        """Return a task with the position and checksum from its file of deals, if it has one."""
        if file := self.files_by_rules(task.number)[task.rules]:
            position = file.deal(task.number).position
            return task._replace(position=position, deal_file_checksum=file.checksum)
        return task

    def mark_done(self, task: Task) -> bool:
        """Mark a game as done. Return False if it was marked already."""
        block, bit = self._bit_of(task)
        before = self._done[block]
        self._done[block] = before | bit
        return not before & bit

    def remaining(self) -> Iterator[Task]:
        """Yield the games that are not done. Unlike `tasks`, this does not mark them as done."""
        for task in self._every_task():
            block, bit = self._bit_of(task)
            if not self._done[block] & bit:
                yield task

    def tasks(self) -> Iterator[Task]:
        """Yield the games that are not done, and mark each, so that none is played twice."""
        return filter(self.mark_done, self._every_task())

    def _every_task(self) -> Iterator[Task]:
        """Yield every game of the run in order: by deal, then rules, repeat and player."""
        repeats = range(1, self.repeats + 1)
        players = range(self._player_count)
        for number in map(seeds.check_seed, self.deal_numbers):
            for rules, file in self.files_by_rules(number).items():
                position = file.deal(number).position if file else None
                checksum = file.checksum if file else None
                for repeat in repeats:
                    for player in players:
                        yield Task(number, player, rules, repeat, position, checksum)

    def _bit_of(self, task: Task) -> tuple[_Block, int]:
        """Return the key in `_done` and the bit mask that record whether a game is done.

        Each value in `_done` is an integer that holds the bits of a block of consecutive games.
        """
        game_number = task.number * self.repeats + task.repeat - 1
        block, offset = divmod(game_number, _GAMES_PER_BLOCK)
        return (task.player, task.rules, block), 1 << offset
