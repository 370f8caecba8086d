"""The whole screen: figures, board, two lines of words, and the keys."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Final

from klondike.cli.play import messages
from klondike.cli.play.keys import Command
from klondike.cli.play.session import Session
from klondike.cli.render import board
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
    mixed,
    width_of,
)
from klondike.cli.render.marks import Mark, Marked, Marks, keys_of, move_marks
from klondike.cli.render.motion import cascade, play_out
from klondike.cli.render.stage import ENOUGH_ROWS, Stage
from klondike.cli.render.words import sentence
from klondike.engine.decide import decide, legal_moves
from klondike.events.types import Collected
from klondike.values.moves import HOME
from klondike.values.state import foundation_tops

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
    return _stage(session, display, size, warning).show(session.game.state, _marks(session))


def game_frames(
    session: Session, display: Display, size: tuple[int, int], since: int
) -> Iterator[list[Spans]]:
    """The moves after move `since`, if they are too much to take in at once, and then any win."""
    game, stage = session.game, _stage(session, display, size)
    numbers = range(since + 1, game.state.moves + 1)
    events = [event for number in numbers for event in game.events_of(number)]
    if len(numbers) > 1 or (display.felt and isinstance(events[0], Collected)):
        yield from play_out(stage, game.state_at(since), events)
    if game.state.won and display.felt:
        yield from cascade(stage, game.state)


def _stage(
    session: Session, display: Display, size: tuple[int, int] | None, warning: str = ""
) -> Stage:
    columns, rows = size or (80, 0)
    spacing: list[Spans] = [[]] if rows > ENOUGH_ROWS + 1 or not size else []
    above = [board.figures(session.game.state, session.best, columns), []]
    below = [*_message_lines(session, display, warning, columns), *spacing]
    return Stage(display, size, above, below, _key_line(columns))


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
        held = [
            Marked(keys_of(HOME, top), Mark.PICKED) for top in foundation_tops(state.foundations)
        ]
    elif picked:
        depth = len(state.columns[int(picked) - 1].up) if picked.isdigit() else 1
        held = [Marked(picked, Mark.PICKED, depth)]
    else:
        return move_marks(session.hint.events[0], Mark.HINTED) if session.hint else []
    events = (decide(state, move)[0] for move in legal_moves(state) if move.startswith(picked))
    return [*held, *(move_marks(event, Mark.PLACE)[-1] for event in events)]
