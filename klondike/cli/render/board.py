"""The board as printed text, and the line of figures that heads every board."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Final

from klondike.cli.render.display import BOLD, DIM, Display, Span, Spans, width_of
from klondike.cli.render.layout import Layout
from klondike.cli.render.plain import Plain
from klondike.cli.render.words import amount, clock_time, score_name
from klondike.values.cards import Card
from klondike.values.state import Position, State

_SIZE: Final = Plain.sizes[-1]
#: The narrowest that a board can be.
WIDTH: Final = _SIZE.table_width
_ROOM_FOR_ALL: Final = 100


def board_text(
    position: Position,
    display: Display,
    *,
    reveal: bool = False,
    best: int | None = None,
    day: date | None = None,
) -> str:
    """The board for printing, under its figures if it is a State. `reveal` shows every card."""
    named = figures(position, display, best=best, day=day) if isinstance(position, State) else {}
    if display.words:
        from klondike.cli.render.piles import board_words
        from klondike.cli.render.speech import spoken_lines

        return "\n".join(spoken_lines(board_words(position, named, reveal=reveal)))
    heading = [figure_line(named), []] if named else []
    if named and not position.rules.pull_back:
        # The figures show every other rule.
        heading.insert(1, [Span(" No card may come back from home.", DIM)])
    faces = {card: None for column in position.columns for card in column.down if reveal}
    lines = Layout(position, Plain(display), _SIZE, WIDTH, faces=faces).lines()
    if reveal:
        lines += _listed("Stock, next card first", position.stock, display)
        lines += _listed("Waste, top card last", position.waste, display)
    return display.text([*heading, *lines])


def figures(
    state: State,
    display: Display,
    *,
    day: date | None = None,
    best: int | None = None,
    bankroll: int | None = None,
    seconds: float | None = None,
) -> dict[str, str]:
    """Seed, score and the other numbers, by name. A daily deal has its `day` for a seed."""
    rules = state.rules
    scores = {score_name(rules).title(): state.score, "Bankroll": bankroll, "Best": best}
    values = {
        "Daily" if day else "Seed": day or ("none" if state.seed is None else state.seed),
        "Draw": state.draw,
        **{name: amount(n, rules) for name, n in scores.items() if n is not None and display.score},
        "Moves": state.moves,
        "Stock": len(state.stock),
        "Turns left": state.recycles_left,
        "Time": None if seconds is None else clock_time(seconds),
    }
    return {name: str(value) for name, value in values.items() if value is not None}


def figure_line(named: Mapping[str, str], width: int = 80) -> Spans:
    # The bankroll needs the room.
    brief = {"Turns left": "Turns"} if "Bankroll" in named and width < _ROOM_FOR_ALL else {}
    shown = {brief.get(name, name): value for name, value in named.items()}
    for least_needed in ("Draw", "Best", "Stock", "Time", "Bankroll"):
        if sum(len(f" {name} {value}") for name, value in shown.items()) > width:
            shown.pop(least_needed, None)
    pairs = [(Span(f"{name} ", DIM), Span(value, BOLD)) for name, value in shown.items()]
    spare = width - 1 - sum(map(width_of, pairs))
    gap = Span(" " * max(1, min(4, spare // (len(pairs) - 1))))
    return [Span(" "), *[span for pair in pairs for span in (gap, *pair)][1:]]


def _listed(title: str, cards: Sequence[Card], display: Display) -> list[Spans]:
    per_row = 12
    names = [display.spell(card).rjust(4) for card in cards]
    rows = [[Span("".join(names[at : at + per_row]))] for at in range(0, len(names), per_row)]
    return [[], [Span(f" {title}:", DIM)], *rows] if cards else []
