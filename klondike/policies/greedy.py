"""A heuristic player that never looks ahead: it takes the best move in sight, or draws."""

from __future__ import annotations

from random import Random
from typing import Final

from klondike.engine.legal import drawable, due_home, fitting_on, mask_of
from klondike.engine.view import SeenColumn, View
from klondike.values.cards import KING, KINGS, Card
from klondike.values.moves import COLLECT, DRAW, MOVES, WASTE, Move, Pile
from klondike.values.state import can_go_home

_KINGS: Final = mask_of(KINGS)
# Compiled, these tables are quicker to read than a move's attributes.
_SOURCES: Final = [move.source for move in MOVES]
_TARGETS: Final = [move.target for move in MOVES]

# A move's worth is its priority, listed here from lowest to highest. No move above NOTHING undoes
# another. A spare card is one that the columns no longer need for building on. These are plain
# numbers, not an enum, so that they compile to C integers.
(
    NOTHING,
    EMPTIES_COLUMN,
    UNCOVERS_FOR_HOME,
    GOES_HOME,
    DRAWS,
    WASTE_TO_HOME,
    WASTE_TO_COLUMN,
    UNCOVERS_SPARE_CARD,
    MAKES_ROOM_FOR_KING,
    TURNS_UP_BY_GOING_HOME,
    TURNS_UP,
    SPARE_CARD_HOME,
) = range(12)


def greedy(view: View, rng: Random) -> Move | None:
    """Return the best-ranked legal move, or a draw, or None to resign if no move is useful.

    Once the stock and the waste are empty and every card is face up, it collects.
    """
    if not (view.stock or view.waste or _any_face_down(view)):
        return COLLECT
    best, best_worth, best_hidden = None, NOTHING, 0
    for move in view.legal:
        source, target = _SOURCES[move.number], _TARGETS[move.number]
        if isinstance(source, int):
            column = _column(view, source)
            hidden = column.down
            if isinstance(target, int):
                worth = _worth_to_column(view, hidden, column.up, target)
            else:
                worth = _worth_to_home(view, hidden, column.up)
        elif source is WASTE:
            worth, hidden = _worth_from_waste(view, target), 0
        else:
            continue
        if worth == SPARE_CARD_HOME:
            return move
        if worth == NOTHING:
            continue
        # Of two moves of equal worth, take the one from the column that hides more cards.
        if worth > best_worth or (worth == best_worth and hidden > best_hidden):
            best, best_worth, best_hidden = move, worth, hidden
    if best_worth < DRAWS and _is_worth_drawing(view):
        return DRAW
    return best


def _column(view: View, index: int) -> SeenColumn:
    """Return one of a view's columns. Compiled, this makes the index a C integer."""
    return view.columns[index]


def _worth_to_home(view: View, hidden: int, up: tuple[Card, ...]) -> int:
    """Return the priority of sending a column's top card home. A higher one is played first.

    The column has `hidden` cards face down, and the cards `up` face up.
    """
    if _is_spare(up[-1], view.foundations):
        return SPARE_CARD_HOME
    if len(up) == 1 and hidden:
        return TURNS_UP_BY_GOING_HOME
    if len(up) == 1 and _king_is_waiting(view):
        return MAKES_ROOM_FOR_KING
    return GOES_HOME


def _worth_to_column(view: View, hidden: int, up: tuple[Card, ...], target: int) -> int:
    """Return the priority of moving cards from one column to column `target`. Higher is better.

    The source column has `hidden` cards face down, and the cards `up` face up.
    """
    target_up = _column(view, target).up
    if target_up:
        base = target_up[-1]
        rank_that_moves = base.rank - 1
    else:
        rank_that_moves = KING
    highest = up[0]
    # This is how many face-up cards stay in the source column.
    left_behind = highest.rank - rank_that_moves
    if left_behind:
        # Splitting a run is of use only if the card that it uncovers can go home.
        uncovered = up[left_behind - 1]
        if not can_go_home(uncovered, view.foundations):
            return NOTHING
        if _is_spare(uncovered, view.foundations) or (left_behind == 1 and hidden):
            return UNCOVERS_SPARE_CARD
        return UNCOVERS_FOR_HOME
    if hidden:
        return TURNS_UP
    if not target_up:
        # The king hides no cards, so moving it to another empty column gains nothing.
        return NOTHING
    return MAKES_ROOM_FOR_KING if _king_is_waiting(view) else EMPTIES_COLUMN


def _worth_from_waste(view: View, target: Pile) -> int:
    """Return the priority of playing the waste's top card to `target`. Higher is better.

    A card is spare if the columns no longer need it, and sending one home has top priority.
    """
    if isinstance(target, int):
        return WASTE_TO_COLUMN
    return SPARE_CARD_HOME if _is_spare(view.waste[-1], view.foundations) else WASTE_TO_HOME


def _is_spare(card: Card, foundations: tuple[int, ...]) -> bool:
    """Return whether the columns no longer need `card` for building on.

    The cards that could lie on it are of the other colour and one rank lower. They can go home
    instead once both of their foundations are within two ranks of `card`, hence the `+ 2`.
    """
    clubs, diamonds, hearts, spades = foundations
    lowest_of_other_colour = min(clubs, spades) if card.is_red else min(diamonds, hearts)
    return card.rank <= lowest_of_other_colour + 2


def _any_face_down(view: View) -> bool:
    return any(column.down for column in view.columns)


def _king_is_waiting(view: View) -> bool:
    """Return whether a king that has been seen needs an empty column, and there is none."""
    king_hides_cards = False
    for column in view.columns:
        up = column.up
        if not up:
            return False
        highest = up[0]
        if highest.rank == KING and column.down:
            king_hides_cards = True
    if king_hides_cards:
        return True
    kings_in_stock_or_waste = (mask_of(view.waste) | mask_of(view.known_stock)) & _KINGS
    return kings_in_stock_or_waste != 0


def _is_worth_drawing(view: View) -> bool:
    """Return whether drawing can show a new card, or one that can be played."""
    if view.stock and not view.known_stock:
        return True
    playable = due_home(view.foundations)
    for column in view.columns:
        playable |= fitting_on(column.up)
    can_recycle = view.recycles_left != 0
    return drawable(view.waste, view.known_stock, view.rules.draw, can_recycle) & playable != 0
