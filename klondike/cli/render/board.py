"""The board as printed text, and the line of figures that heads every board."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Final

from klondike.cli.phrases.rules import amount, score_name
from klondike.cli.render.display import BOLD, DIM, Display, Span, Spans, width_of
from klondike.cli.render.layout import Layout
from klondike.cli.render.plain import Plain
from klondike.cli.render.text import GAP, USUAL_COLUMNS
from klondike.cli.render.theme import Faces
from klondike.formats.english import clock_time
from klondike.values.cards import DECK, Card
from klondike.values.state import Position, State

_SIZE: Final = Plain.sizes[-1]
#: The width of a printed board. A window that is narrower gets narrower cards.
WIDTH: Final = _SIZE.table_width
#: The figures that a narrow window may drop, from the most useful to the least.
_OPTIONAL_FIGURES: Final = ("Moves", "Stock", "Daily", "Seed", "Bankroll", "Time", "Best", "Draw")
_WIDEST_GAP: Final = 4


def board_text(
    position: Position,
    display: Display,
    *,
    reveal: bool = False,
    faces: Faces | None = None,
    best: int | None = None,
    day: date | None = None,
) -> str:
    """Return a board for printing. With `reveal`, it names every card.

    `faces` are hidden cards to show as a screen does, with the stock in its groups.
    If the position is a State, the board is headed by its figures, such as the seed and the score.
    """
    heading_figures = {}
    if isinstance(position, State):
        heading_figures = figures(position, display, best=best, day=day)
    if display.words:
        from klondike.cli.render.piles import board_words
        from klondike.cli.render.speech import spoken_lines

        words = board_words(
            position, heading_figures, faces=dict.fromkeys(DECK) if reveal else faces
        )
        return "\n".join(spoken_lines(words))
    heading = [figure_line(heading_figures), []] if heading_figures else []
    if heading_figures and not position.rules.pull_back:
        # This is the only rule that the figures do not show, so it gets a line of its own.
        heading.insert(1, [Span(" No card may come back from home.", DIM)])
    if reveal:
        faces = dict.fromkeys(card for column in position.columns for card in column.down)
    lines = Layout(position, Plain(display), _SIZE, WIDTH, faces=faces).lines()
    if reveal:
        lines += _pile_listing("Stock, next card first", position.stock, display)
        lines += _pile_listing("Waste, top card last", position.waste, display)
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
    """Return the figures that head a board, by name, such as {"Seed": "42", "Draw": "1", ...}.

    For a daily deal, its `day` takes the place of the seed.
    """
    rules = state.rules
    values: dict[str, object] = {}
    if day:
        values["Daily"] = day
    else:
        values["Seed"] = "none" if state.seed is None else state.seed
    values["Draw"] = state.draw
    scores = {score_name(rules).title(): state.score, "Bankroll": bankroll, "Best": best}
    for name, points in scores.items():
        if display.score and points is not None:
            values[name] = amount(points, rules)
    values |= {"Moves": state.moves, "Stock": len(state.stock), "Turns left": state.recycles_left}
    if seconds is not None:
        values["Time"] = clock_time(seconds)
    return {name: str(value) for name, value in values.items() if value is not None}


def figure_line(figures: Mapping[str, str], width: int | None = None, title: str = "") -> Spans:
    """Return a heading line such as "Seed 42  Score 15", after any `title`.

    Given a window's `width`, it has only the most useful figures that fit. Otherwise it has all.
    """
    parts: dict[str, Spans] = {"": [Span(title, BOLD)]} if title else {}
    parts |= {name: [Span(f"{name} ", DIM), Span(value, BOLD)] for name, value in figures.items()}
    # The line starts with a space.
    room = (width or USUAL_COLUMNS) - 1
    shown = _parts_that_fit(parts, room) if width else list(parts.values())
    free_cells = room - sum(map(width_of, shown))
    gap = Span(" " * max(GAP, min(_WIDEST_GAP, free_cells // max(1, len(shown) - 1))))
    line = [Span(" "), *shown[0]]
    for part in shown[1:]:
        line += [gap, *part]
    return line


def _parts_that_fit(parts: Mapping[str, Spans], width: int) -> list[Spans]:
    """Return the most useful parts of a heading that fit in `width`, in their usual order."""
    by_usefulness = [name for name in parts if name not in _OPTIONAL_FIGURES]
    by_usefulness += [name for name in _OPTIONAL_FIGURES if name in parts]
    kept = set()
    # The first part needs no gap before it.
    free_cells = width + GAP
    for name in by_usefulness:
        cells = GAP + width_of(parts[name])
        if cells <= free_cells:
            kept.add(name)
            free_cells -= cells
    return [part for name, part in parts.items() if name in kept]


def _pile_listing(title: str, cards: Sequence[Card], display: Display) -> list[Spans]:
    """Return a title and the cards of a pile in rows, or nothing if the pile is empty."""
    per_row = 12
    names = [display.spell(card).rjust(4) for card in cards]
    starts = range(0, len(names), per_row)
    rows = [[Span("".join(names[start : start + per_row]))] for start in starts]
    return [[], [Span(f" {title}:", DIM)], *rows] if cards else []
