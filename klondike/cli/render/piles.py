"""The table in words, for a screen reader. Cards keep their plain names, such as TD."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Final

from klondike.advice.shortcuts import moves_from
from klondike.cli.phrases.moves import move_in_brief
from klondike.cli.phrases.text import counted, sentence
from klondike.cli.render.speech import to_press
from klondike.engine.decide import decide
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
    reveal: bool = False,
    unknown: Collection[Card] = (),
) -> list[str]:
    """Return a line of figures, such as "Score 15.", and then a line for each pile."""
    heading = " ".join(
        f"{name} {value}." for name, value in figures.items() if name not in _FIGURES_OF_THE_STOCK
    )
    piles = [pile_words(position, key, reveal=reveal, unknown=unknown) for key in _PILES]
    return [heading, *piles] if heading else piles


def pile_words(
    position: Position, keys: str, *, reveal: bool = False, unknown: Collection[Card] = ()
) -> str:
    """Return a sentence on the pile that `keys` name. `reveal` names its hidden cards too.

    `keys` is a column's number, "w" for the waste, "d" for the stock, "b" for all the foundations,
    or one such as "bh" for the foundation of hearts.
    """
    if keys.isdigit():
        return f"Column {keys}: {_column(position.columns[int(keys) - 1], reveal, unknown)}."
    if keys == "w":
        return f"Waste: {_waste(position, reveal, unknown)}."
    if keys == "d":
        return _stock(position, reveal, unknown)
    suit = keys.removeprefix("b").upper()
    tops = [top for top in foundation_tops(position.foundations) if suit in ("", top.suit)]
    return f"Home: {_card_names(tops, unknown) or 'empty'}."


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


def _column(column: Column, reveal: bool, unknown: Collection[Card]) -> str:
    """Describe a column, as in "2 face down, 9S, 8H". `reveal` names the face-down cards too."""
    up = _card_names(column.up, unknown) or "empty"
    if not column.down:
        return up
    if reveal:
        return f"face down {_card_names(column.down, unknown)}; face up {up}"
    return f"{len(column.down)} face down, {up}"


def _waste(position: Position, reveal: bool, unknown: Collection[Card]) -> str:
    """Describe the waste, as in "7H, on top of 2C". `reveal` names all its known cards."""
    if not position.waste:
        return "empty"
    # As many cards are named as one draw turns over, but at least the top one and the one under it.
    shown = position.waste if reveal else position.waste[-max(2, position.draw) :]
    top = _card_names(shown[-1:], unknown)
    under = [card for card in reversed(shown[:-1]) if card not in unknown]
    return f"{top}, on top of {_card_names(under, unknown)}" if under else top


def _stock(position: Position, reveal: bool, unknown: Collection[Card]) -> str:
    """Return a sentence on the stock's size, and one on the turns left if they are limited."""
    cards = counted(len(position.stock), "card") if position.stock else "empty"
    if reveal and position.stock:
        cards += f", starting with {_card_names(position.stock, unknown)}"
    if position.recycles_left is None:
        return f"Stock: {cards}."
    return f"Stock: {cards}. Turns left: {position.recycles_left or 'none'}."


def _card_names(cards: Iterable[Card], unknown: Collection[Card]) -> str:
    """Return cards with commas between them, and "an unknown card" for each in `unknown`."""
    return ", ".join(UNKNOWN_CARD if card in unknown else card for card in cards)
