"""Which puzzle comes next: one that is due again, a mistake of the player's own, or a new one."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Final, Literal, NamedTuple, TypeAlias

from klondike.advice.knowledge import Knowledge
from klondike.advice.memo import Memo
from klondike.advice.puzzles.finder import find_puzzle
from klondike.advice.puzzles.puzzle import own_title, puzzle_on
from klondike.advice.reviewer import summarize_file
from klondike.advice.summary import Summary, kept_summary
from klondike.engine.game import replayed
from klondike.errors import SaveError
from klondike.saves import Library, open_saved
from klondike.saves.practice import PracticeRecord, Puzzle
from klondike.solver import Work
from klondike.values.rules import Changes, Rules
from klondike.values.seeds import random_seed

Origin: TypeAlias = Literal["due again", "own mistake", "new"]

#: At most this many games are reviewed while the player waits for one puzzle.
_MOST_REVIEWS_FOR_A_PUZZLE: Final = 3


class Task(NamedTuple):
    """A puzzle, and why it is set."""

    puzzle: Puzzle
    origin: Origin


class Wishes(NamedTuple):
    """What the player has asked to practise."""

    #: The rules of new puzzles, and those of them that flags gave, which any puzzle must have.
    rules: Rules
    required: Changes
    lesson: str | None = None

    def allows_rules(self, rules: Rules) -> bool:
        return all(getattr(rules, name) == value for name, value in self.required.items())

    def allows_lesson(self, lesson: str | None) -> bool:
        return self.lesson in (None, lesson)


class Supply:
    """Gives one puzzle after another, and never the same one twice."""

    def __init__(
        self, folder: Path | None, record: PracticeRecord, wishes: Wishes, memo: Memo
    ) -> None:
        self._folder, self._record, self._wishes, self._memo = folder, record, wishes, memo
        #: The puzzles of the game that was read last, which have not been given yet.
        self._own: deque[Puzzle] = deque()
        self._given: set[bytes] = set()

    def next_task(self) -> Work[Task]:
        """Return the next puzzle, or raise DealError if a new one is needed and none is found."""
        wishes = self._wishes
        for puzzle in self._record.due():
            is_wanted = wishes.allows_rules(puzzle.rules) and wishes.allows_lesson(puzzle.lesson)
            if is_wanted and puzzle.key not in self._given:
                return self._give(puzzle, "due again")
        if own := (yield from self._untried_mistake()):
            return self._give(own, "own mistake")
        new = yield from find_puzzle(random_seed(), wishes.rules, wishes.lesson, self._memo)
        return self._give(new, "new")

    def review_older_games(self) -> Work[None]:
        """Put the reviews of the unread games in the cache, so that their mistakes can be given."""
        for file in list(self._unread):
            with suppress(SaveError):
                yield from summarize_file(file)
            yield

    def _give(self, puzzle: Puzzle, origin: Origin) -> Task:
        self._given.add(puzzle.key)
        return Task(puzzle, origin)

    @cached_property
    def _unread(self) -> list[str]:
        """The files of the player's games whose mistakes have not been read, the latest first."""
        with suppress(SaveError):
            return [
                file
                for game, file in reversed(Library(self._folder).entries())
                if game.policy is None and game.moves and self._wishes.allows_rules(game.rules)
            ]
        return []

    def _untried_mistake(self) -> Work[Puzzle | None]:
        """Return the puzzle of the latest mistake that has never been tried, if one is at hand."""
        reviews_left = _MOST_REVIEWS_FOR_A_PUZZLE
        for file in list(self._unread):
            if puzzle := self._take_untried():
                return puzzle
            yield
            # A game that is damaged, or has been deleted meanwhile, gives no puzzles.
            with suppress(SaveError):
                summary = kept_summary(file)
                if summary is None:
                    if not reviews_left:
                        continue
                    reviews_left -= 1
                    summary = yield from summarize_file(file)
                self._own.extend(self._puzzles_of(file, summary))
            self._unread.remove(file)
        return self._take_untried()

    def _take_untried(self) -> Puzzle | None:
        while self._own:
            puzzle = self._own.popleft()
            if puzzle.key not in self._given and not self._record.has_tried(puzzle):
                return puzzle
        return None

    def _puzzles_of(self, file: str, summary: Summary) -> Iterator[Puzzle]:
        """Yield a puzzle for each of a game's mistakes that is wanted, the latest first."""
        allows = self._wishes.allows_lesson
        slips = [slip for slip in summary.slips if slip.is_mistake and allows(slip.lesson)]
        if not slips:
            return
        deal = open_saved(file).game.state_at(0)
        for slip in reversed(slips):
            game = replayed(deal, slip.moves.split())
            number = game.state.moves
            board = Knowledge(game).board_at(number - 1)
            yield puzzle_on(board, game.moves[-1:], slip.lesson, own_title(deal.seed, number))
