"""Writing a position or a view as a person would type it, which is what `str` gives for them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final

from klondike.engine.view import View
from klondike.values.rules import DEFAULT_RULES, UNLIMITED, Rules, rule_fields
from klondike.values.state import Position, foundation_tops

_UNSEEN: Final = "?"


def write_position(position: Position) -> str:
    """Return a board with every card named, and the face-down ones in angle brackets."""
    columns = [_column(down, up) for down, up in position.columns]
    return _board(position, position.stock, columns)


def write_view(view: View) -> str:
    """Return a board with "?" for each face-down card, and only a count of an unseen stock."""
    columns = [_column([_UNSEEN] * down, up) for down, up in view.columns]
    is_stock_unseen = view.stock > len(view.known_stock)
    return _board(view, [str(view.stock)] if is_stock_unseen else view.known_stock, columns)


def _column(down: Iterable[str], up: Iterable[str]) -> list[str]:
    return [*(f"<{card}>" for card in down), *up]


def _board(board: Position | View, stock: Sequence[str], columns: list[list[str]]) -> str:
    """Return the unusual rules, the piles along the top that have cards, and every column."""
    lines = _rule_lines(board.rules, board.recycles_left)
    top = {"Foundations": foundation_tops(board.foundations), "Stock": stock, "Waste": board.waste}
    lines += [" ".join([f"{name}:", *cards]) for name, cards in top.items() if cards]
    lines += [" ".join([f"{number}:", *cards]) for number, cards in enumerate(columns, 1)]
    return "\n".join(lines)


def _rule_lines(rules: Rules, recycles_left: int | None) -> list[str]:
    """Return a line for each rule that is not the default, such as "Draw: 3"."""
    lines = []
    for name, value in rule_fields(rules).items():
        if name == "draw" and value == DEFAULT_RULES.draw:
            continue
        if name == "passes":
            lines.append(_passes_line(value, recycles_left))
        else:
            word = "no" if value is False else value
            lines.append(f"{name.replace('_', '-').capitalize()}: {word}")
    return lines


def _passes_line(passes: int | None, recycles_left: int | None) -> str:
    """Return "Passes: 3" or, once the waste has been turned over, "Pass: 2 of 3"."""
    if passes is None or recycles_left is None:
        return f"Passes: {UNLIMITED}"
    current_pass = passes - recycles_left
    return f"Passes: {passes}" if current_pass == 1 else f"Pass: {current_pass} of {passes}"
