"""Advice that makes progress for a player who plays only its first move, and then asks again.

The adviser plans afresh on every board, so two of its plans can undo each other. Most moves cannot
be part of such a circle: they turn up a card, take one from the stock, or use up a limited pass.
Sending cards home and emptying columns cannot go on for ever either. So a circle must have a
retreat, which is a pull-back or a slide of part of a run, or else it has nothing but draws. There
is a check here for each of those two kinds.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from random import Random
from typing import TypeAlias

from attrs import evolve

from klondike.advice.adviser import Advice, advise
from klondike.engine.decide import legal_moves, step
from klondike.engine.game import Game
from klondike.engine.view import View
from klondike.errors import KlondikeError
from klondike.policies.expert import DEFAULT_EFFORT
from klondike.solver import up_to_reveal
from klondike.values.moves import DRAW, WASTE, Move
from klondike.values.state import PartialPosition, Position, State

_Adviser: TypeAlias = Callable[[PartialPosition], Advice]


def advise_view(view: View) -> Advice:
    """Return what the expert would do from a player's view, and its chance of winning."""
    if not isinstance(view, View):
        raise KlondikeError(f"advice is for a View, such as view_of(game.state), not {view!r:.24}")
    return advise_with_progress(PartialPosition(view.sample(Random(0)), frozenset(view.unseen)))


def advise_with_progress(board: PartialPosition, effort: int = DEFAULT_EFFORT) -> Advice:
    """Return advice whose first moves, played one by one, never come back to an earlier board.

    This holds as long as each board names every card that has been seen.
    """
    board = PartialPosition.of(board.position, board.unknown)
    adviser = cache(partial(advise, effort=effort))
    advice = _without_circling_retreat(board, adviser)
    if advice.moves[:1] == (DRAW,) and _has_play_on_every_pass(board):
        return _play_planned_for_this_pass(board, adviser) or advice
    return advice


def _without_circling_retreat(board: PartialPosition, adviser: _Adviser) -> Advice:
    """Return the adviser's advice, or the nearest way out if it retreats into a circle.

    The search is breadth first, over the choices of each board, for a move that cannot be undone.
    The next board is then one step nearer to such a move, so the way out has no circle of its own.
    """
    if not _retreats_into_circle(board, adviser):
        return adviser(board)
    seen = {board}
    queue = deque((choice, board, choice.moves) for choice in _choices(board, adviser))
    while queue:
        first_choice, reached, moves = queue.popleft()
        if not moves or _is_for_good(reached, moves[0]):
            return first_choice
        after = _after(reached, moves[0])
        if after not in seen:
            seen.add(after)
            queue.extend((first_choice, after, each.moves) for each in _choices(after, adviser))
    return Advice((), None, (), "unknown")


def _choices(board: PartialPosition, adviser: _Adviser) -> Iterator[Advice]:
    """Yield the adviser's advice, and what can replace it if it retreats into a circle."""
    advice = adviser(board)
    yield advice
    if not _retreats_into_circle(board, adviser):
        return
    # Some later advice may take the retreat back, and then go on in another way.
    for later in _walk_into_circle(board, adviser):
        yield from _rests_from(board, later, adviser(later))
    for other in advice.others:
        if other.chance == advice.chance:
            yield Advice(other.moves, other.chance)


def _retreats_into_circle(board: PartialPosition, adviser: _Adviser) -> bool:
    """Return whether the advice starts with a retreat, and its first moves then go in a circle."""
    moves = adviser(board).moves
    if not moves or moves[0] == DRAW:
        return False
    is_retreat = _standing(_after(board, moves[0]).position) <= _standing(board.position)
    return is_retreat and bool(_walk_into_circle(board, adviser))


def _walk_into_circle(board: PartialPosition, adviser: _Adviser) -> list[PartialPosition]:
    """Return the boards that the adviser's first moves lead through, if they go in a circle.

    The list is empty if they come to an end, or to a move that cannot be part of a circle.
    """
    boards: list[PartialPosition] = []
    while board not in boards:
        boards.append(board)
        moves = adviser(board).moves
        if not moves or _is_for_good(board, moves[0]):
            return []
        board = _after(board, moves[0])
    return boards


def _rests_from(board: PartialPosition, start: PartialPosition, advice: Advice) -> Iterator[Advice]:
    """Yield what is left of the advice for `start`, each time that its moves lead to `board`."""
    for count, move in enumerate(advice.moves, 1):
        if _is_for_good(start, move):
            return
        start = _after(start, move)
        if start == board:
            yield evolve(advice, moves=advice.moves[count:], others=())


def _has_play_on_every_pass(board: PartialPosition) -> bool:
    """Return whether the waste's top card can be played, and comes up again in endless passes."""
    at = board.position
    if at.rules.passes is not None or not board.unknown.isdisjoint(at.stock + at.waste):
        return False
    comes_again = len(at.waste) % at.draw == 0 or not at.stock
    return comes_again and any(move.source == WASTE for move in legal_moves(_state_of(board)))


def _play_planned_for_this_pass(board: PartialPosition, adviser: _Adviser) -> Advice | None:
    """Return the rest of the advice for the start of the pass, if it plays the waste's card here.

    Every board of a pass has the same start, so they all agree on one card that is not passed over.
    """
    at = board.position
    start = evolve(board, position=replace(at, stock=at.waste + at.stock, waste=()))
    for rest in _rests_from(board, start, _without_circling_retreat(start, adviser)):
        if rest.moves and rest.moves[0].source == WASTE:
            return rest
    return None


def _is_for_good(board: PartialPosition, move: Move) -> bool:
    """Return whether no later move can bring back the board as it was before this one."""
    if move.source == WASTE or (move == DRAW and board.position.rules.passes is not None):
        return True
    line = up_to_reveal(_state_of(board), board.unknown, [move])
    return bool(line.shown) or _face_down(line.end) < _face_down(board.position)


def _standing(position: Position) -> tuple[int, int, int]:
    """Return a measure that every move raises, except for a draw or a retreat."""
    out_of_play = _face_down(position) + len(position.stock) + len(position.waste)
    empty_columns = sum(not column.up for column in position.columns)
    return -out_of_play, position.cards_home, empty_columns


def _face_down(position: Position) -> int:
    return sum(len(column.down) for column in position.columns)


def _after(board: PartialPosition, move: Move) -> PartialPosition:
    return PartialPosition.of(step(_state_of(board), move), board.unknown)


def _state_of(board: PartialPosition) -> State:
    return Game.from_position(board.position).state
