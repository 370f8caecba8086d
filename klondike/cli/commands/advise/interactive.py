"""Following a game in a terminal."""

from __future__ import annotations

from math import inf
from time import monotonic
from typing import Final

from klondike.cli.commands.advise.form import BoardForm
from klondike.cli.commands.advise.screen import screen
from klondike.cli.commands.advise.session import AGREE, BOARD, ERASE, AdviceSession
from klondike.cli.commands.advise.speech import advice_speech
from klondike.cli.commands.play.pointer import CHOOSING
from klondike.cli.keys import PUT_DOWN, keys_for_click
from klondike.cli.render.display import Display, Spans, spot_at
from klondike.cli.terminal.console import Terminal
from klondike.cli.terminal.inputs import Click, Input, Pasted
from klondike.saves.autosave import Autosave

_NAMED_KEYS: Final = {"escape": PUT_DOWN, "c-h": ERASE, "delete": ERASE}
_ENTER: Final = ("c-m", "c-j")
#: People end a card with Enter, and must not by that play a move which they have not read.
_READING_SECONDS: Final = 0.4


def follow_in_terminal(
    session: AdviceSession, autosave: Autosave, display: Display, terminal: Terminal
) -> None:
    lines: list[Spans] = []
    with terminal:
        unread_at, warning = -inf, ""
        while not session.over:
            size = None if terminal.dumb else terminal.size
            # The game is on file before it is shown, so that a kill loses nothing that was seen.
            autosave.keep(session.saved)
            warning = autosave.take_warning() or warning
            if display.words:
                terminal.speak(advice_speech(session, warning))
            else:
                terminal.draw(lines := screen(session, display, size, warning))
            if session.has_advice:
                inputs = terminal.read()
            elif not (inputs := terminal.read(0)):
                session.think()
                unread_at = monotonic()
            for each in inputs:
                if session.form:
                    _fill_in(session, session.form, each)
                    continue
                is_read = monotonic() > unread_at + _READING_SECONDS
                for key in "" if session.over else _keys_for(each, session, lines, is_read):
                    session.press(key)
                    warning = ""


def _fill_in(session: AdviceSession, form: BoardForm, each: Input) -> None:
    if each in _ENTER and form.is_at_end:
        session.submit_form()
    elif each in _ENTER or each in ("down", "c-i"):
        form.move(1)
    elif each == "up":
        form.move(-1)
    elif each in ("c-h", "delete"):
        form.erase()
    elif each == "escape":
        session.form, session.error = None, ""
    elif isinstance(each, str) and len(each) == 1:
        form.type(each)


def _keys_for(each: Input, session: AdviceSession, lines: list[Spans], is_read: bool) -> str:
    asked = session.game.asked
    if isinstance(each, Click):
        spot = spot_at(lines, each.x, each.y)
        # A column's key is also a rank.
        if each.released or (asked and not (spot and spot.keys in (ERASE, BOARD))):
            return ""
        return keys_for_click(session.picked, spot)
    if each not in CHOOSING:
        return _NAMED_KEYS.get(each, each if len(each) == 1 else "")
    if session.helping:
        return PUT_DOWN
    is_meant = is_read and session.has_advice and not asked and not isinstance(each, Pasted)
    return AGREE if is_meant else ""
