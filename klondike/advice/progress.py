"""Advice that makes progress for a player who plays only its first move, and then asks again.

The adviser plans afresh on every board, so two of its plans can undo each other. Most moves cannot
be part of such a circle: they turn up a card, take one from the stock, or use up a limited pass.
Sending cards home and emptying columns cannot go on for ever either. That leaves two kinds of
circle, and there is a check here for each. One kind takes a card back from home or slides part of a
run. The other has nothing but draws.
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
from klondike.advice.knowledge import face_down_cards
from klondike.engine.decide import step
from klondike.engine.game import Game
from klondike.engine.legal import legal_moves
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
    # A position needs all its cards, so the unseen ones are shuffled in and marked as unknown.
    position = view.sample(Random(0))
    return advise_with_progress(PartialPosition(position, frozenset(view.unseen)))


def advise_with_progress(board: PartialPosition, effort: int = DEFAULT_EFFORT) -> Advice:
    """Return advice for `board`, chosen so that following it never repeats a board.

    This holds even for a player who plays only the first move and then asks again, provided that
    `board.unknown` never includes a card that has been seen.
    """
    board = PartialPosition.of(board.position, board.unknown)
    adviser = cache(partial(advise, effort=effort))
    advice = _advice_avoiding_circles(board, adviser)
    # Advice to draw past a playable card could be repeated in every pass, so it is checked.
    if advice.moves[:1] == (DRAW,) and _top_card_is_playable_every_pass(board):
        return _waste_play_planned_for_this_pass(board, adviser) or advice
    return advice


def _advice_avoiding_circles(board: PartialPosition, adviser: _Adviser) -> Advice:
    """Return the usual advice, or a replacement if following it would move cards in a circle.

    The replacement starts the shortest path to a move that cannot be undone, or to the end of the
    game. Each later board is one move nearer to that point, so the player cannot go in a circle.
    If there is no path, the advice has no moves.
    """
    if not _moves_cards_in_circle(board, adviser):
        return adviser(board)
    seen = {board}
    # The search is breadth first. Each entry holds the advice that its path started with, the board
    # that the path has reached, and the moves that are advised there.
    queue = deque(
        (advice, board, advice.moves) for advice in _advice_and_alternatives(board, adviser)
    )
    while queue:
        first_advice, reached, moves = queue.popleft()
        if not moves or _is_irreversible(reached, moves[0]):
            return first_advice
        after = _board_after(reached, moves[0])
        if after not in seen:
            seen.add(after)
            for advice in _advice_and_alternatives(after, adviser):
                queue.append((first_advice, after, advice.moves))
    return Advice(moves=(), chance=None, verdict="unknown")


def _advice_and_alternatives(board: PartialPosition, adviser: _Adviser) -> Iterator[Advice]:
    """Yield the usual advice, and then equally good alternatives if it moves cards in a circle."""
    advice = adviser(board)
    yield advice
    if not _moves_cards_in_circle(board, adviser):
        return
    # A line that is advised later in the circle may pass through `board`, and then leave it by a
    # different move. The rest of such a line is one alternative.
    for later in _boards_until_repeat(board, adviser):
        yield from _remaining_advice_at(board, later, adviser(later))
    # A runner-up with the same chance is another.
    for other in advice.others:
        if other.chance == advice.chance:
            yield Advice(other.moves, other.chance)


def _moves_cards_in_circle(board: PartialPosition, adviser: _Adviser) -> bool:
    """Return whether the advice starts with a card move that gains nothing and leads to a circle.

    A move gains nothing if it takes a card back from home, or moves only part of a run. There is a
    circle if playing the first advised move on each board brings back an earlier board.
    """
    moves = adviser(board).moves
    if not moves or moves[0] == DRAW:
        return False
    after = _board_after(board, moves[0])
    gains_nothing = _progress_of(after.position) <= _progress_of(board.position)
    return gains_nothing and bool(_boards_until_repeat(board, adviser))


def _boards_until_repeat(board: PartialPosition, adviser: _Adviser) -> list[PartialPosition]:
    """Play the first advised move on each board until a board repeats, and return the boards.

    Return [] if there is no circle, because the advice ends or makes a move that cannot be undone.
    """
    boards: list[PartialPosition] = []
    while board not in boards:
        boards.append(board)
        moves = adviser(board).moves
        if not moves or _is_irreversible(board, moves[0]):
            return []
        board = _board_after(board, moves[0])
    return boards


def _remaining_advice_at(
    target: PartialPosition, start: PartialPosition, advice: Advice
) -> Iterator[Advice]:
    """Follow `advice` from `start`. Each time the board equals `target`, yield the moves left.

    Each result is a copy of `advice` with only the moves not yet played. The play stops at the
    first move that cannot be undone.
    """
    current = start
    for count, move in enumerate(advice.moves, 1):
        if _is_irreversible(current, move):
            return
        current = _board_after(current, move)
        if current == target:
            yield evolve(advice, moves=advice.moves[count:], others=())


def _top_card_is_playable_every_pass(board: PartialPosition) -> bool:
    """Return whether the waste's top card can be played now, and comes to the top in every pass.

    Advice to draw could then put off playing it for ever. The answer is False if the passes are
    limited or some of the stock is unknown, since drawing then makes progress.
    """
    position = board.position
    stock_is_known = board.unknown.isdisjoint(position.stock + position.waste)
    if position.rules.passes is not None or not stock_is_known:
        return False
    # Every pass stops at each multiple of the draw, and at the last card of the stock.
    comes_again = len(position.waste) % position.draw == 0 or not position.stock
    return comes_again and any(move.source == WASTE for move in legal_moves(_state_of(board)))


def _waste_play_planned_for_this_pass(board: PartialPosition, adviser: _Adviser) -> Advice | None:
    """Return advice to play the waste's top card, if that was the plan when this pass began.

    The plan is the advice for the board with the waste put back on the stock. If it draws as far
    as the present board and then plays the waste's card, return the rest of it. Otherwise return
    None. Every board of a pass gets the same plan, so the player cannot be told to draw for ever.
    """
    position = board.position
    undrawn = replace(position, stock=position.waste + position.stock, waste=())
    pass_start = PartialPosition(undrawn, board.unknown)
    plan = _advice_avoiding_circles(pass_start, adviser)
    for remaining in _remaining_advice_at(target=board, start=pass_start, advice=plan):
        if remaining.moves and remaining.moves[0].source == WASTE:
            return remaining
    return None


def _is_irreversible(board: PartialPosition, move: Move) -> bool:
    """Return whether no later move can bring back the board as it was before this one."""
    if move.source == WASTE or (move == DRAW and board.position.rules.passes is not None):
        return True
    line = up_to_reveal(_state_of(board), board.unknown, [move])
    reveals_unknown_card = bool(line.shown)
    turns_up_card = len(face_down_cards(line.end)) < len(face_down_cards(board.position))
    return reveals_unknown_card or turns_up_card


def _progress_of(position: Position) -> tuple[int, int, int]:
    """Return a measure of how far a game has come, in which a higher tuple is nearer to a win.

    Every move raises it, except a draw, taking a card back from home, or sliding part of a run.
    """
    out_of_play = len(face_down_cards(position)) + len(position.stock) + len(position.waste)
    empty_columns = sum(not column.up for column in position.columns)
    return -out_of_play, position.cards_home, empty_columns


def _board_after(board: PartialPosition, move: Move) -> PartialPosition:
    """Return the board after a move that reveals no card."""
    return PartialPosition.of(step(_state_of(board), move), board.unknown)


def _state_of(board: PartialPosition) -> State:
    return Game.from_position(board.position).state
