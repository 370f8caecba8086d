"""The table in words, for a screen reader. Cards keep their plain names, such as TD."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Final

from klondike.advice.shortcuts import moves_from
from klondike.cli.phrases.moves import move_in_brief
from klondike.cli.render.groups import next_pass, this_pass, tops
from klondike.cli.render.speech import to_press
from klondike.cli.render.theme import Faces, shows_stock
from klondike.engine.decide import decide
from klondike.formats.english import counted, sentence
from klondike.values.cards import Card
from klondike.values.state import Column, Position, foundation_tops

UNKNOWN_CARD: Final = "an unknown card"
#: The keys of the piles, in the order in which they are read.
_PILES: Final = "1234567wdb"
#: The stock's own line gives these figures.
_FIGURES_OF_THE_STOCK: Final = ("Stock", "Turns left")


def board_words(
    position: Position,
    figures: Mapping[str, str],
    *,
    faces: Faces | None = None,
    unknown: Collection[Card] = (),
) -> list[str]:
    """Return a line of figures, such as "Score 15.", and then a line for each pile."""
    heading = " ".join(
        f"{name} {value}." for name, value in figures.items() if name not in _FIGURES_OF_THE_STOCK
    )
    piles = [pile_words(position, key, faces=faces, unknown=unknown) for key in _PILES]
    return [heading, *piles] if heading else piles


def pile_words(
    position: Position,
    keys: str,
    *,
    faces: Faces | None = None,
    unknown: Collection[Card] = (),
) -> str:
    """Return a sentence on the pile that `keys` name.

    The hidden cards in `faces` are named too.

    `keys` is a column's number, "w" for the waste, "d" for the stock, "b" for all the foundations,
    or one such as "bh" for the foundation of hearts.
    """
    faces = faces or {}
    if keys.isdigit():
        return f"Column {keys}: {_column(position.columns[int(keys) - 1], faces, unknown)}."
    if keys == "w" and shows_stock(position, faces):
        return f"Waste: {_whole_waste(position.waste, faces)}."
    if keys == "w":
        return f"Waste: {_waste(position, unknown)}."
    if keys == "d":
        return _stock(position, faces)
    suit = keys.removeprefix("b").upper()
    cards = [top for top in foundation_tops(position.foundations) if suit in ("", top.suit)]
    return f"Home: {_card_names(cards, unknown) or 'empty'}."


def changed_piles(before: Position, after: Position) -> list[str]:
    """Return a sentence on each pile that differs between two positions."""
    return [words for key in _PILES if (words := pile_words(after, key)) != pile_words(before, key)]


def uncovered(before: Position, after: Position, narration: str) -> Iterator[str]:
    """Yield a sentence on each pile whose top card a move has changed, for a screen reader.

    A card is left out if `narration`, the move's own description, has already named it.
    """
    piles = {
        f"Column {number}": (old.up, new.up)
        for number, (old, new) in enumerate(zip(before.columns, after.columns, strict=True), 1)
    }
    piles["The waste"] = before.waste, after.waste
    was_turned_over = len(after.stock) > len(before.stock)
    for name, (old_cards, new_cards) in piles.items():
        if old_cards[-1:] == new_cards[-1:]:
            continue
        if not new_cards and not was_turned_over:
            yield f"{name} is empty."
        elif new_cards and new_cards[-1] not in narration:
            yield f"{name} now shows {new_cards[-1]}."
    stock_ran_out_or_refilled = bool(before.stock) != bool(after.stock)
    if stock_ran_out_or_refilled:
        yield pile_words(after, "d")


def move_lines(position: Position, picked: str = "") -> list[str]:
    """Return a sentence on each legal move, with the keys that make it.

    If a pile is `picked`, only its moves are given, with the keys that are still to be pressed.
    """
    lines = [
        sentence(f"{move_in_brief(decide(position, move))}: {to_press(move.removeprefix(picked))}")
        for move in moves_from(position, picked)
    ]
    return lines or ["It has no move. Esc puts it down." if picked else "No move is legal."]


def _column(column: Column, faces: Faces, unknown: Collection[Card]) -> str:
    """Describe a column, as in "2 face down, 9S, 8H". Face-down cards in `faces` are named."""
    up = _card_names(column.up, unknown) or "empty"
    if not column.down:
        return up
    if any(card in faces for card in column.down):
        return f"face down {_seen_names(column.down, faces)}; face up {up}"
    return f"{len(column.down)} face down, {up}"


def _waste(position: Position, unknown: Collection[Card]) -> str:
    """Describe the top of the waste, as in "7H, on top of 2C"."""
    if not position.waste:
        return "empty"
    # As many cards are named as one draw turns over, but at least the top one and the one under it.
    shown = position.waste[-max(2, position.draw) :]
    top = _card_names(shown[-1:], unknown)
    under = [card for card in reversed(shown[:-1]) if card not in unknown]
    return f"{top}, on top of {_card_names(under, unknown)}" if under else top


def _whole_waste(waste: Sequence[Card], faces: Faces) -> str:
    """Describe every card of the waste, from the top down."""
    top, under = _seen_names(waste[-1:], faces), _seen_names(waste[-2::-1], faces)
    return f"{top}, on top of {under}" if under else top or "empty"


def _stock(position: Position, faces: Faces) -> str:
    """Return sentences on the stock's size, any cards of it in `faces`, and any limit on turns."""
    size = counted(len(position.stock), "card") if position.stock else "empty"
    is_shown = shows_stock(position, faces)
    if is_shown and position.stock and position.draw == 1:
        size += f", starting with {_seen_names(position.stock, faces)}"
    sentences = [f"Stock: {size}."]
    if is_shown and position.draw > 1:
        sentences += _passes(position, faces)
    if position.recycles_left is not None:
        sentences.append(f"Turns left: {position.recycles_left or 'none'}.")
    return " ".join(sentences)


def _passes(position: Position, faces: Faces) -> Iterator[str]:
    """Yield sentences on the stock's groups, and on what this pass and the next bring up."""
    if groups := this_pass(position):
        yield f"In groups: {'; '.join(_seen_names(group, faces) for group in groups)}."
        yield f"This pass brings up {_seen_names(tops(groups), faces)}."
    # With an empty waste, the next pass would be the same as this one.
    if position.waste and (groups := next_pass(position)):
        yield f"The next pass brings up {_seen_names(tops(groups), faces)}."


def _seen_names(cards: Iterable[Card], faces: Faces) -> str:
    """Return cards as in "7H, 2 unknown cards, 3C", where only those in `faces` are named."""
    parts: list[str] = []
    for is_seen, run in groupby(cards, key=lambda card: card in faces):
        names = list(run)
        if is_seen:
            parts += names
        else:
            parts.append(UNKNOWN_CARD if len(names) == 1 else f"{len(names)} unknown cards")
    return ", ".join(parts)


def _card_names(cards: Iterable[Card], unknown: Collection[Card]) -> str:
    """Return cards with commas between them, and "an unknown card" for each in `unknown`."""
    return ", ".join(UNKNOWN_CARD if card in unknown else card for card in cards)
