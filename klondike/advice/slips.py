"""The moves of a game that cost most, among those that kept the win."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final, NamedTuple

from klondike.advice.lines import Lines
from klondike.advice.steps import Step, step_of
from klondike.engine.game import Game, replayed
from klondike.events.log import length_of
from klondike.solver import COMPILED
from klondike.solver.best import turn_cost
from klondike.solver.search import USUAL
from klondike.solver.shortening import GOOD, Shortening
from klondike.solver.work import Budget, finish
from klondike.values.moves import Move
from klondike.values.state import State

_MOST_NAMED: Final = 3
#: Each move takes a search, so a longer game is not looked into.
_LONGEST_GAME: Final = 500 if COMPILED else 0
_MOST_SECOND_LOOKS: Final = 12


class Slip(NamedTuple):
    """Move `number`, against the best line known from before it, which starts with `better`."""

    number: int
    better: list[Step]
    extra_length: int
    points_lost: int


def costliest(game: Game, last_winnable: int, winning_moves: Sequence[Move]) -> list[Slip]:
    """The costliest first. `winning_moves` win from position `last_winnable`."""
    if last_winnable > _LONGEST_GAME:
        return []
    states = [game.state_at(number) for number in range(last_winnable + 1)]
    played = list(map(step_of, states, game.moves[:last_winnable]))
    lines = Lines()
    lines.learn(states[-1], winning_moves)
    for number, state in reversed(list(enumerate(states))):
        lines.learn(state, [step.move for step in played[number : number + 1]])
        _improve(lines, state, GOOD[:1])

    def regret(number: int) -> int:
        return lines.worth_by(played[number - 1]).cost - lines.worth(states[number - 1]).cost

    # A move can look costly only because the narrow search missed the best line after it.
    checked: set[int] = set()
    for _ in range(_MOST_SECOND_LOOKS):
        worst = sorted(range(1, len(states)), key=regret, reverse=True)[:_MOST_NAMED]
        if not (unchecked := [number for number in worst if number not in checked]):
            break
        number = unchecked[0]
        checked.add(number)
        lines.adapt(states[number], states[number - 1])
        _improve(lines, states[number], GOOD)
    worst = sorted(sorted(checked), key=regret, reverse=True)[:_MOST_NAMED]
    return [_slip(lines, n, states[n - 1], played[n - 1]) for n in worst if regret(n) > 0]


def _improve(lines: Lines, state: State, widths: Iterable[int]) -> None:
    known = replayed(state.position, lines.moves_from(state))
    shortening = Shortening(known, USUAL, turn_cost=turn_cost(state.rules))
    finish(shortening.sweep(widths, Budget()))
    lines.learn(state, shortening.played().moves)


def _slip(lines: Lines, number: int, before: State, played: Step) -> Slip:
    better = list(lines.steps_from(before))
    taken, best = (
        replayed(before, [step.move for step in line])
        for line in ([played, *lines.steps_from(played.after)], better)
    )
    extra_length = length_of(taken.events) - length_of(best.events)
    return Slip(number, better, extra_length, best.state.score - taken.state.score)
