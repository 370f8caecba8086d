"""Par, the best score and least length that a deal allows, and the moves that fell short of it."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import Final

from attrs import field, frozen

from klondike.advice.lines import LineCache, shortened
from klondike.engine.game import Game, Step, replayed, step_of
from klondike.events.log import length_of
from klondike.solver import (
    COMPILED,
    GOOD_BEAMS,
    INTERACTIVE_TUNING,
    NARROW_BEAM,
    NODES_PER_SECOND,
    Best,
    BestLineSearch,
    Budget,
    Solution,
    Work,
)
from klondike.values.moves import Move
from klondike.values.state import State

#: The budget for each of three searches: for a first win, the best score and the least length.
#: A larger one would prove more figures but seldom improve one, and would delay piped output.
_PAR_NODES: Final = NODES_PER_SECOND * 2 // 3
_COSTLY_MOVES_NAMED: Final = 3
#: Each move takes a search, so a longer game gets no list of costly moves.
_LONGEST_GAME_FOR_COSTLY_MOVES: Final = 500 if COMPILED else 0
#: At most this many of the moves that look costly are checked with a wider beam.
_MAX_RECHECKS: Final = 12


@frozen
class Par:
    """The least length and the best score of a win, which may come from different lines.

    A figure that is not proved is only the best that is known.
    """

    length: int
    score: int
    length_proved: bool = False
    score_proved: bool = False

    @property
    def optimal(self) -> bool:
        """Whether both figures are proved."""
        return self.length_proved and self.score_proved


def find_par(
    game: Game, max_nodes: int | None = None, *, with_length: bool = True
) -> Work[Par | None]:
    """Return the par of a game's deal, or None if no win is known.

    The solver's figures depend only on the deal and `max_nodes`, never on the clock. If the player
    won with a better length or score than the solver found, the player's figure is used.
    Most of the time goes on the least length, and `with_length=False` skips that search.
    """
    start = game.state_at(0).position

    def find(best: Best | None, known_line: tuple[Move, ...] = ()) -> Work[Solution]:
        budget = Budget(max_nodes or _PAR_NODES)
        return BestLineSearch(start, budget, INTERACTIVE_TUNING, known_line).find(best)

    own_wins = [Par(length_of(game.events), game.state.score)] if game.state.won else []
    # The first search finds a good all-round win, which the other two try to improve.
    good = yield from find(None)
    if good.verdict != "winnable":
        return own_wins[0] if own_wins else None
    highest = yield from find("score", good.moves)
    shortest = (yield from find("moves", good.moves)) if with_length else good
    wins: list[Solution | Par] = [good, highest, shortest, *own_wins]
    return Par(
        length=min(win.length for win in wins),
        score=max(win.score for win in wins),
        length_proved=with_length and shortest.optimal,
        score_proved=highest.optimal,
    )


@frozen
class CostlyMove:
    """A move that made the best known win longer or cost it points. `move` is its number."""

    move: int
    #: The best known line from the position before the move.
    better_line: list[Step] = field(repr=False)
    extra_length: int
    points_lost: int
    #: If the move starts some wasted passes through the stock, how many, and their number of draws.
    passes: int = 0
    draws: int = 0

    @property
    def better_move(self) -> Move | None:
        """The move to play instead. After wasted passes that ended the game, there is none."""
        return self.better_line[0].move if self.better_line else None

    @property
    def numbers(self) -> range:
        """The numbers of the moves that make up its wasted passes."""
        return range(self.move, self.move + self.draws)


def costly_moves(
    game: Game, last_winnable: int, winning_moves: Sequence[Move], ignored: Container[int] = ()
) -> Work[list[CostlyMove]]:
    """Return the few moves that cost most length or points, the costliest first.

    Only the moves up to position `last_winnable` count. `winning_moves` must win from there.
    Each move takes a search, so a game with too many of them gets [].
    """
    if last_winnable > _LONGEST_GAME_FOR_COSTLY_MOVES:
        return []
    costs = _MoveCosts(game, last_winnable)
    yield from costs.find_lines(winning_moves)
    # A good move looks costly if the quick search missed the best line after it. So the costliest
    # moves are searched again more widely, and only those that have been rechecked are named.
    numbers = [number for number in range(1, last_winnable + 1) if number not in ignored]
    checked: set[int] = set()
    for _ in range(_MAX_RECHECKS):
        suspects = costs.costliest(numbers)
        unchecked = [number for number in suspects if number not in checked]
        if not unchecked:
            break
        checked.add(unchecked[0])
        yield from costs.recheck(unchecked[0])
    worst = costs.costliest(sorted(checked))
    return [costs.describe(number) for number in worst if costs.cost_of(number) > 0]


class _MoveCosts:
    """Compares the best known line before each move of a game with the best known line after it."""

    def __init__(self, game: Game, last: int) -> None:
        self._states = [game.state_at(number) for number in range(last + 1)]
        self._played_steps = list(map(step_of, self._states, game.moves[:last]))
        self._lines = LineCache()

    def find_lines(self, winning_moves: Sequence[Move]) -> Work[None]:
        """Find a short win from every position, given the moves that win from the last."""
        self._lines.add(self._states[-1], winning_moves)
        yield from self._shorten_line_from(self._states[-1], NARROW_BEAM)
        # This goes backwards. The move that was played, followed by the win after it, gives each
        # position a first win to shorten.
        for number in reversed(range(len(self._played_steps))):
            self._lines.add(self._states[number], [self._played_steps[number].move])
            yield from self._shorten_line_from(self._states[number], NARROW_BEAM)

    def recheck(self, number: int) -> Work[None]:
        """Search harder for a short win after move `number`."""
        before, after = self._states[number - 1], self._states[number]
        # The card moves that win from before the move may still win after it.
        self._lines.adapt(after, before)
        yield from self._shorten_line_from(after, GOOD_BEAMS)

    def cost_of(self, number: int) -> int:
        """Return how much move `number` added to the cost of the best known line."""
        before, played = self._states[number - 1], self._played_steps[number - 1]
        return self._lines.value_via(played).cost - self._lines.value(before).cost

    def costliest(self, numbers: Iterable[int]) -> list[int]:
        """Return the numbers of the few costliest moves among `numbers`, the costliest first."""
        return sorted(numbers, key=self.cost_of, reverse=True)[:_COSTLY_MOVES_NAMED]

    def describe(self, number: int) -> CostlyMove:
        """Return what move `number` cost in length and in points, and the line that was better."""
        before, played = self._states[number - 1], self._played_steps[number - 1]
        best = replayed(before, self._lines.moves_from(before))
        taken = replayed(before, [played.move, *self._lines.moves_from(played.after)])
        return CostlyMove(
            number,
            better_line=list(self._lines.steps_from(before)),
            extra_length=length_of(taken.events) - length_of(best.events),
            points_lost=best.state.score - taken.state.score,
        )

    def _shorten_line_from(self, state: State, widths: Iterable[int]) -> Work[None]:
        """Shorten the best known line from `state` by beam searches, and store the result."""
        moves = yield from shortened(state, self._lines.moves_from(state), widths)
        self._lines.add(state, moves)
        yield
