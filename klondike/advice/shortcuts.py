"""Choosing the moves that a player need not spell out, as in one-key play, auto-home or a click."""

from __future__ import annotations

from klondike.engine.decide import decide
from klondike.engine.legal import legal_moves
from klondike.events.types import Moved
from klondike.values.cards import SUITS, Card
from klondike.values.moves import HOME, WASTE, Move, Pile, move_between
from klondike.values.state import Position, can_go_home


def moves_from(position: Position, keys: str) -> list[Move]:
    """Return the legal moves from one pile, such as "3" for column 3 or "w" for the waste."""
    return [move for move in legal_moves(position) if move.startswith(keys)]


def only_move_from(position: Position, keys: str) -> Move | None:
    """Return the move from a column or the waste if that pile has exactly one, or else None."""
    moves = moves_from(position, keys) if keys and not keys.startswith("b") else []
    return moves[0] if len(moves) == 1 else None


def safe_move_home(position: Position) -> Move | None:
    """Return a move home that cannot turn a win into a loss, or None if there is none."""
    piles: list[tuple[Pile, tuple[Card, ...]]] = [
        (index, column.up) for index, column in enumerate(position.columns)
    ]
    # A waste card is safe only at draw 1. At a larger draw, taking it changes which cards the next
    # pass shows.
    if position.draw == 1:
        piles.append((WASTE, position.waste))
    for pile, cards in piles:
        if cards and _is_safe_home(cards[-1], position):
            return move_between(pile, HOME)
    return None


def _is_safe_home(card: Card, position: Position) -> bool:
    """Return whether a card can go home, and no column can ever need it."""
    if not can_go_home(card, position.foundations):
        return False
    heights = dict(zip(SUITS, position.foundations, strict=True))
    red, black = min(heights["D"], heights["H"]), min(heights["C"], heights["S"])
    own_colour, other_colour = (red, black) if card.is_red else (black, red)
    if card.rank <= 2:
        # No column needs a two: only an ace could lie on it, and an ace can go home instead.
        return True
    if other_colour < card.rank - 1:
        # A card that could lie on this one is still in play.
        return False
    # If cards can come back from home, a red 7 may be needed to hold a black 6, and that to hold a
    # red 5. There is no such need once both red 4s are home, since a red 5 can then go home.
    return not position.rules.pull_back or own_colour >= card.rank - 3


def best_column(position: Position, keys: str, card: str = "") -> Move | None:
    """Return the best move to a column from the pile that `keys` name, judged by what is in view.

    A move whose run starts at `card` is preferred. After that come the longest run, a target whose
    top card cannot go home, and the target with the fewest face-down cards.
    """

    def rating(move: Move) -> tuple[bool, int, bool, int]:
        moved = decide(position, move)[0]
        assert isinstance(moved, Moved)
        assert isinstance(move.target, int)
        target = position.columns[move.target]
        blocks_way_home = bool(target.up) and can_go_home(target.up[-1], position.foundations)
        return moved.cards[0] == card, len(moved.cards), not blocks_way_home, -len(target.down)

    moves = (move for move in moves_from(position, keys) if move.target != HOME)
    return max(moves, key=rating, default=None)


def all_face_up(position: Position) -> bool:
    """Return whether no column has a face-down card."""
    return not any(column.down for column in position.columns)
