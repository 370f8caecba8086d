"""Par, the best score and least length that a deal allows, and the moves that fell short of it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from attrs import field, frozen

from klondike.advice.lines import LineCache, shortened
from klondike.engine.game import Game, Step, replayed, step_of
from klondike.events.log import length_of
from klondike.solver import (
    BETWEEN_KEYS,
    COMPILED,
    GOOD,
    NODES_PER_SECOND,
    Best,
    BestLineSearch,
    Budget,
    Solution,
    Work,
)
from klondike.values.moves import Move
from klondike.values.state import State

#: The budget for a first win, again for the best score, and again for the least length.
#: More would prove more figures but seldom better one, and a pipe has to wait for it.
_PAR_NODES: Final = NODES_PER_SECOND * 2 // 3
_COSTLY_MOVES_NAMED: Final = 3
#: Each move takes a search, so a longer game gets no list of costly moves.
_LONGEST_GAME: Final = 500 if COMPILED else 0
_MAX_RECHECKS: Final = 12


@frozen
class Par:
    """The length and the score may come from different lines. Until proved, each is best known."""

    length: int
    score: int
    length_proved: bool = False
    score_proved: bool = False

    @property
    def optimal(self) -> bool:
        return self.length_proved and self.score_proved


def find_par(game: Game, max_nodes: int | None = None) -> Work[Par | None]:
    """Return the par of a game's deal, or None if no win is known.

    The search depends on the deal alone, and its budget counts nodes, so every caller gets the same
    figures unless the user gives `max_nodes`. Only a won game that beats the search puts its own
    figure in that place.
    """
    start = game.state_at(0).position

    def find(best: Best | None, known: tuple[Move, ...] = ()) -> Work[Solution]:
        budget = Budget(max_nodes or _PAR_NODES)
        return BestLineSearch(start, budget, BETWEEN_KEYS, known).find(best)

    own_wins = [Par(length_of(game.events), game.state.score)] if game.state.won else []
    good = yield from find(None)
    if good.verdict != "winnable":
        return own_wins[0] if own_wins else None
    highest = yield from find("score", good.moves)
    shortest = yield from find("moves", good.moves)
    wins: list[Solution | Par] = [good, highest, shortest, *own_wins]
    return Par(
        length=min(win.length for win in wins),
        score=max(win.score for win in wins),
        length_proved=shortest.optimal,
        score_proved=highest.optimal,
    )


@frozen
class CostlyMove:
    """Move number `move`, against the best line known from before it, which is `better_line`."""

    move: int
    better_line: list[Step] = field(repr=False)
    extra_length: int
    points_lost: int

    @property
    def better_move(self) -> Move:
        return self.better_line[0].move


def costly_moves(
    game: Game, last_winnable: int, winning_moves: Sequence[Move]
) -> Work[list[CostlyMove]]:
    """The costliest first. `winning_moves` win from position `last_winnable`."""
    if last_winnable > _LONGEST_GAME:
        return []
    states = [game.state_at(number) for number in range(last_winnable + 1)]
    played = list(map(step_of, states, game.moves[:last_winnable]))
    lines = LineCache()
    lines.add(states[-1], winning_moves)
    # Backwards, so that the line after each move bounds the search before it.
    for number, state in reversed(list(enumerate(states))):
        lines.add(state, [step.move for step in played[number : number + 1]])
        yield from _shorten(lines, state, GOOD[:1])

    def regret(number: int) -> int:
        return lines.value_via(played[number - 1]).cost - lines.value(states[number - 1]).cost

    # A move can look costly only because the narrow beam missed the best line after it.
    checked: set[int] = set()
    for _ in range(_MAX_RECHECKS):
        worst = sorted(range(1, len(states)), key=regret, reverse=True)[:_COSTLY_MOVES_NAMED]
        if not (unchecked := [number for number in worst if number not in checked]):
            break
        number = unchecked[0]
        checked.add(number)
        lines.adapt(states[number], states[number - 1])
        yield from _shorten(lines, states[number], GOOD)
    worst = sorted(sorted(checked), key=regret, reverse=True)[:_COSTLY_MOVES_NAMED]
    return [_compared(lines, n, states[n - 1], played[n - 1]) for n in worst if regret(n) > 0]


def _shorten(lines: LineCache, state: State, widths: Iterable[int]) -> Work[None]:
    lines.add(state, (yield from shortened(state, lines.moves_from(state), widths, BETWEEN_KEYS)))
    yield


def _compared(lines: LineCache, number: int, before: State, played: Step) -> CostlyMove:
    better = list(lines.steps_from(before))
    taken, best = (
        replayed(before, [step.move for step in line])
        for line in ([played, *lines.steps_from(played.after)], better)
    )
    extra_length = length_of(taken.events) - length_of(best.events)
    return CostlyMove(number, better, extra_length, best.state.score - taken.state.score)
