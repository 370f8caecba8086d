"""The whole screen: figures, board, two lines of words, and the keys."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator
from typing import Final

from klondike.advice.shortcuts import moves_from
from klondike.cli.commands.play import messages
from klondike.cli.commands.play.session import Session
from klondike.cli.keys import Command
from klondike.cli.render import board
from klondike.cli.render.animation import carrying, cascade, play_out
from klondike.cli.render.display import (
    BOLD,
    DIM,
    GREEN,
    PLAIN,
    RED,
    YELLOW,
    Button,
    Display,
    Span,
    Spans,
    fitted_key_line,
    mixed,
)
from klondike.cli.render.stage import ENOUGH_ROWS, Stage
from klondike.cli.render.statistics import streak_words
from klondike.cli.render.theme import Mark, Marking, Marks, keys_of, move_marks
from klondike.cli.render.words import sentence
from klondike.engine.decide import decide
from klondike.events.types import Collected
from klondike.values.cards import Card
from klondike.values.moves import HOME
from klondike.values.state import State, foundation_tops

#: What a click on "Pick" stands for.
SHOW_CURSOR: Final = "cursor"
HOW_TO_MOVE: Final = "To move, press a pile's key and then the key of where it goes."
_BUTTONS: Final = {
    "1-7 W": "Pick",
    "F": "Home",
    "D": "Draw",
    "A": "Collect",
    "E": "Finish",
    "V": "Review",
    "U": "Undo",
    "Z": "Go back",
    "H": "Hint",
    "N": "New",
    "S": "Restart",
    "O": "Options",
    "T": "Stats",
    "?": "Help",
    "Q": "Quit",
}
_FELT_ONLY: Final = ("S", "O", "T")
#: The buttons that a game has no more use for once it is over.
_FOR_PLAYING: Final = ("1-7 W", "F", "D", "A", "H")
#: The buttons that give way in a narrow window, the first soonest.
_LEAST_NEEDED: Final = ("F", "1-7 W", "S", "T", "Z", "O")
WAITING: Final = {
    Command.HINT: "Still thinking about a hint...",
    Command.REWIND: "Looking for the last winnable position... Esc gives up.",
    Command.FINISH: "Looking for the best finish... Esc gives up.",
    Command.NEW: "Looking for a deal that can be won... Esc gives up.",
}


def game_screen(
    session: Session,
    display: Display,
    size: tuple[int, int] | None,
    warning: str = "",
    cursor: str = "",
) -> list[Spans]:
    """`size` is columns and rows, or None where the screen is printed and so has no edges."""
    marks = _marks(session)
    if cursor:
        # The cursor gives a card its colour, unless that card is in the player's hand.
        at = Marking(cursor, Mark.CURSOR)
        marks = [*marks, at] if cursor == session.picked else [at, *marks]
    return _stage(session, display, size, warning, cursor).show(session.game.state, marks)


def drag_screen(
    session: Session, display: Display, size: tuple[int, int], card: Card, shift: tuple[int, int]
) -> list[Spans]:
    places = [each for each in _marks(session) if each.mark is Mark.PLACE]
    return carrying(_stage(session, display, size), session.game.state, places, card, shift)


def game_heading(session: Session, display: Display, size: tuple[int, int]) -> Spans:
    """The screen's first line, which is all that a tick of the clock changes."""
    return _stage(session, display, size).heading()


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
    session: Session,
    display: Display,
    size: tuple[int, int] | None,
    warning: str = "",
    cursor: str = "",
) -> Stage:
    columns, rows = size or (80, 0)
    spacing: list[Spans] = [[]] if rows > ENOUGH_ROWS + 1 or not size else []
    # On felt the line is centred, and needs a margin on the right too.
    above = [board.figure_line(figures(session, display, bool(size)), columns - display.felt), []]
    below = [*_message_lines(session, display, warning, cursor, columns), *spacing]
    keys = _key_line(session, display, columns)
    return Stage(display, size, above, below, keys, note=_note(session))


def figures(session: Session, display: Display, has_clock: bool) -> dict[str, str]:
    state, seconds = session.game.state, session.saved.seconds or 0
    timed = has_clock and session.settings.clock and (display.felt or state.moves or seconds)
    return board.figures(
        state,
        display,
        day=session.saved.daily,
        best=session.best,
        bankroll=session.bankroll,
        seconds=seconds if timed else None,
    )


def _note(session: Session) -> Span | None:
    saved = session.saved
    if session.helped:
        return Span("Played with help", DIM)
    if saved.daily and saved.game.state.won and session.ledger.is_read:
        return Span(streak_words(session.daily()).rstrip("."), BOLD)
    return None


def _message_lines(
    session: Session, display: Display, warning: str, cursor: str, columns: int
) -> list[Spans]:
    state = session.game.state
    first, style = sentence(session.news), PLAIN
    second = messages.standing(session)
    ended = mixed(BOLD, GREEN) if state.won else DIM
    if session.assessment.dead_end:
        ended = BOLD if messages.still_pays(session) else mixed(BOLD, RED)
    if session.assessment.can_finish:
        second, ended = messages.CAN_FINISH, mixed(BOLD, GREEN)
    if state.won and not (session.pending or session.error or session.picked):
        first, second = messages.win_beside_par(session, columns - 1)
        style, ended = ended, PLAIN
    # One who plays on for money has heard of the loss once, and now wants to hear of the moves.
    playing_on = messages.still_pays(session) and state.moves != session.assessment.losing_move
    if (session.narrating or not first) and not playing_on:
        first = messages.cause_of_loss(session) or first
    if session.pending:
        first = WAITING[session.pending]
    elif session.error:
        first, style = sentence(session.error), BOLD
    elif session.hint:
        first, style = messages.hint_words(session.hint), mixed(BOLD, GREEN)
        second = messages.hint_source(session.hint)
    elif session.picked:
        first = messages.picked_words(session.picked, state)
    elif not first and cursor:
        first = "Space or Enter picks a card, and then its place."
    elif not first and not state.moves:
        first = messages.daily_words(session) or HOW_TO_MOVE
    if session.notice:
        if session.assessment.dead_end:
            first, style = second, ended
        second, ended = session.notice, YELLOW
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


def _key_line(session: Session, display: Display, columns: int) -> Spans:
    assessment, won = session.assessment, session.game.state.won
    finished = won or (assessment.dead_end and not messages.still_pays(session))
    offered = {
        **dict.fromkeys(_FOR_PLAYING, not finished),
        **dict.fromkeys(_FELT_ONLY, display.felt or finished),
        "E": assessment.can_finish,
        "V": assessment.is_over,
        "U": not won,
        "Z": bool(assessment.losing_move),
    }
    buttons = [_button(key) for key in _BUTTONS if offered.get(key, True)]
    return fitted_key_line(buttons, _LEAST_NEEDED, columns)


def _button(key: str) -> Button:
    click = key.lower() if len(key) == 1 else SHOW_CURSOR
    return Button(key, _BUTTONS[key], click, lit=mixed(BOLD, GREEN) if key in ("E", "V") else "")


def _marks(session: Session) -> Marks:
    if session.picked:
        lifted = [Marking("w", Mark.LIFTED)] * (session.picked == "w")
        return [*picked_marks(session.game.state, session.picked), *lifted]
    return move_marks(session.hint.events[0], Mark.HINTED) if session.hint else []


def picked_marks(state: State, picked: str) -> Marks:
    """What is in the player's hand, and where it can go."""
    if picked == "b":
        held = [
            Marking(keys_of(HOME, top), Mark.PICKED) for top in foundation_tops(state.foundations)
        ]
    else:
        depth = len(state.columns[int(picked) - 1].up) if picked.isdigit() else 1
        held = [Marking(picked, Mark.PICKED, depth)]
    events = (decide(state, move)[0] for move in moves_from(state, picked))
    return [*held, *(move_marks(event, Mark.PLACE)[-1] for event in events)]
