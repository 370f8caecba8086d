"""The strongest fair player: it guesses at the face-down cards, and tries its choices on them."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from random import Random
from typing import Final

from klondike.engine.game import Game
from klondike.engine.view import View, view_of
from klondike.solver import COMPILED, solve
from klondike.solver.guessing import best_turn_up
from klondike.values.cards import DECK
from klondike.values.moves import DRAW, HOME, Move
from klondike.values.state import Column, Position, cards_at_home

DEFAULT_EFFORT: Final = 2500 if COMPILED else 25
#: Nothing ever needs to lie on these.
_SURE_RANKS: Final = 2


class Expert:
    """Plays one game. `effort` is about how many guessed games it plays out for each decision."""

    def __init__(self, effort: int = DEFAULT_EFFORT) -> None:
        self._effort = effort
        self._plan: dict[Hashable, Move] = {}

    def __call__(self, view: View, rng: Random) -> Move | None:
        if view.stock and not view.known_stock:
            # Passes are unlimited, so it pays to see the whole stock before deciding anything.
            return _sure_move(view) or DRAW
        if _board(view) not in self._plan:
            guess = _any_position_like(view)
            if any(column.down for column in view.columns):
                moves = best_turn_up(guess, self._effort, rng.getrandbits(62))
            else:
                moves = solve(guess).moves
            self._plan = _by_board(guess, moves)
        return self._plan.get(_board(view))


def _sure_move(view: View) -> Move | None:
    for move in view.legal:
        if move.target != HOME or not isinstance(move.source, int):
            continue
        if view.columns[move.source].up[-1].rank <= _SURE_RANKS:
            return move
    return None


def _any_position_like(view: View) -> Position:
    seen = {*view.known_stock, *view.waste, *(c for column in view.columns for c in column.up)}
    seen.update(cards_at_home(view.foundations))
    unseen = (card for card in DECK if card not in seen)
    columns = tuple(
        Column(tuple([next(unseen) for _ in range(column.down)]), column.up)
        for column in view.columns
    )
    return Position(view.draw, columns, view.known_stock, view.waste, view.foundations)


def _board(view: View) -> Hashable:
    return view.columns, view.stock, view.waste, view.foundations


def _by_board(start: Position, moves: Sequence[Move]) -> dict[Hashable, Move]:
    game = Game.from_position(start)
    plan = {}
    for move in moves:
        plan[_board(view_of(game.state))] = move
        game.play(move)
    return plan
