"""Par: the best score and the fewest moves that a deal allows."""

from __future__ import annotations

from typing import Final

from attrs import frozen

from klondike.engine.game import Game
from klondike.events.log import length_of
from klondike.solver import NODES_PER_SECOND, Solution
from klondike.solver.best import Best, Quest
from klondike.solver.search import Tuning
from klondike.solver.work import Budget, Work
from klondike.values.moves import Move

#: For the score, and again for the length.
PAR_NODES: Final = 2 * NODES_PER_SECOND


@frozen
class Par:
    """The two need not come from one line. One that is not proved is the best known."""

    length: int
    score: int
    length_proved: bool = False
    score_proved: bool = False

    @property
    def is_proved(self) -> bool:
        return self.length_proved and self.score_proved


class ParSearch:
    """`par` improves as the work goes on. It stays None for a deal with no known win."""

    def __init__(self, game: Game) -> None:
        self.par: Par | None = None
        self._start = game.state_at(0).position
        self._played = Par(length_of(game.events), game.state.score) if game.state.won else None

    def work_out(self, max_nodes: int, tuning: Tuning) -> Work[None]:
        def pursue(best: Best | None, known: tuple[Move, ...] = ()) -> Work[Solution]:
            return Quest(self._start, Budget(max_nodes), tuning, known).pursue(best)

        good = yield from pursue(None)
        if good.verdict != "winnable":
            self.par = self._played
            return
        self._take_in(good)
        highest = yield from pursue("score", good.moves)
        self._take_in(highest, score_proved=highest.optimal)
        shortest = yield from pursue("moves", good.moves)
        self._take_in(shortest, length_proved=shortest.optimal, score_proved=highest.optimal)

    def _take_in(self, line: Solution, **proved: bool) -> None:
        known = self.par or self._played or Par(line.length, line.score)
        self.par = Par(min(known.length, line.length), max(known.score, line.score), **proved)
