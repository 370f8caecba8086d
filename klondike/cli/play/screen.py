"""The whole screen: figures, board, two lines of words, and the keys."""

from __future__ import annotations

import textwrap
from typing import Final

from klondike.cli.play import messages
from klondike.cli.play.keys import Command
from klondike.cli.play.session import Session
from klondike.cli.render import board
from klondike.cli.render.board import Marks
from klondike.cli.render.cards import Mark
from klondike.cli.render.display import (
    BOLD,
    DIM,
    GREEN,
    PLAIN,
    RED,
    Display,
    Span,
    Spans,
    Spot,
    indented,
    mixed,
    width_of,
)
from klondike.cli.render.words import sentence
from klondike.events.types import Moved
from klondike.values.moves import DRAW, HOME
from klondike.values.state import State, foundation_tops

_BUTTONS: Final = (
    ("1-7 W", "Pick"),
    ("F", "Home"),
    ("D", "Draw"),
    ("A", "Collect"),
    ("U", "Undo"),
    ("H", "Hint"),
    ("N", "New"),
    ("?", "Help"),
    ("Q", "Quit"),
)
_WAITING: Final = {
    Command.HINT: "Still thinking about a hint...",
    Command.REWIND: "Looking for the last winnable position... Esc gives up.",
    Command.NEW: "Looking for a deal that can be won... Esc gives up.",
}


def game_screen(
    session: Session, display: Display, size: tuple[int, int] | None, warning: str = ""
) -> list[Spans]:
    """`size` is columns and rows, or None where the screen is printed and so has no edges."""
    state = session.game.state
    columns, rows = size or (80, 0)
    if size and (columns < board.WIDTH or rows < board.FEWEST_ROWS):
        return board.too_small(columns)
    spacing: list[Spans] = [[]] if rows > board.ENOUGH_ROWS + 1 or not size else []
    above = [board.figures(state, session.best, columns), []]
    below = [*_message_lines(session, display, warning, columns), *spacing]
    room = min(rows, board.MOST_ROWS) - len(above) - len(below) - 1 if size else None
    table = board.board_lines(state, display, height=room, marks=_marks(session))
    if room is not None and len(table) > room:
        # The very tallest column needs the blank row as well.
        above.pop()
        if len(table) > room + 1:
            return board.too_small(columns)
    margin = (columns - board.WIDTH) // 2 if size else 0
    keys = _key_line(columns)
    return [
        *(indented(line, margin, columns) for line in (*above, *table, *below)),
        indented(keys, (columns - width_of(keys)) // 2 if size else 1, columns),
    ]


def _message_lines(session: Session, display: Display, warning: str, columns: int) -> list[Spans]:
    state = session.game.state
    first, style = sentence(session.news), PLAIN
    second = messages.standing(session)
    ended = mixed(BOLD, GREEN) if state.won else DIM
    if session.dead_end:
        ended = BOLD if messages.still_pays(session) else mixed(BOLD, RED)
    if session.errand:
        first = _WAITING[session.errand]
    elif session.error:
        first, style = sentence(session.error), BOLD
    elif session.hint:
        first, style = messages.hint_words(session.hint), mixed(BOLD, GREEN)
        second = messages.hint_source(session.hint)
    elif session.picked:
        first = messages.picked_words(session.picked, state)
    elif not first and not state.moves:
        first = "To move, press a pile's key and then the key of where it goes."
    first, second = display.spell(first), display.spell(second)
    if warning:
        return _on_both_rows(warning, mixed(BOLD, RED))
    if len(first) >= columns:
        return _on_both_rows(first, style)
    return [[Span(" "), Span(first, style)], [Span(" "), Span(second, ended)]]


def _on_both_rows(text: str, style: str) -> list[Spans]:
    """If even two rows are too few the middle goes, which is where a long path is."""
    width = board.WIDTH - 1
    rows = textwrap.wrap(text, width)
    if len(rows) > 2:
        rows = [text[:width], "..." + text[3 - width :]]
    return [[Span(" "), Span(row, style)] for row in [*rows, ""][:2]]


def _key_line(columns: int) -> Spans:
    def line(buttons: tuple[tuple[str, str], ...]) -> Spans:
        spans = []
        for key, name in buttons:
            # Quit is no button, since the release of that click would land in the shell.
            spot = Spot(key.lower()) if len(key) == 1 and key != "Q" else None
            spans += [Span("  "), Span(key, BOLD, spot), Span(f" {name}", DIM, spot)]
        return spans[1:]

    whole = line(_BUTTONS)
    return whole if width_of(whole) <= columns else line(_BUTTONS[:1] + _BUTTONS[2:])


def _marks(session: Session) -> Marks:
    state, picked = session.game.state, session.picked
    if picked == "b":
        tops = foundation_tops(state.foundations)
        return {f"b{card.suit.lower()}": (Mark.PICKED, 1) for card in tops}
    if picked:
        return {picked: (Mark.PICKED, _depth(picked, state))}
    if not session.hint:
        return {}
    move, event = session.hint.move, session.hint.events[0]
    if not isinstance(event, Moved):
        return {"d": (Mark.HINTED, 1)} if move is DRAW else {}
    target = f"b{event.cards[0].suit.lower()}" if move.target == HOME else move[-1]
    return {move[:-1]: (Mark.HINTED, len(event.cards)), target: (Mark.HINTED, 1)}


def _depth(picked: str, state: State) -> int:
    return len(state.columns[int(picked) - 1].up) if picked.isdigit() else 1
