"""Which page is on the screen, and where each key and click goes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Final

from klondike.cli.commands.play.options_panel import OptionsPanel
from klondike.cli.commands.play.panels import help_screen, statistics_lines
from klondike.cli.commands.play.pointer import ARROWS, CHOOSING, Cursor, Mouse
from klondike.cli.commands.play.screen import SHOW_CURSOR, drag_screen, game_screen
from klondike.cli.commands.play.session import Session
from klondike.cli.keys import PUT_DOWN, Command, Refusal, interpret
from klondike.cli.render.display import Spans, Spot, spot_at
from klondike.cli.render.stage import page
from klondike.cli.terminal.console import Terminal
from klondike.cli.terminal.inputs import Click, Input, Pasted

if TYPE_CHECKING:
    from klondike.cli.render.speech import Speech

_PAGES: Final = (Command.HELP, Command.OPTIONS, Command.STATISTICS)
#: Esc and Backspace.
_NAMED_KEYS: Final = {"escape": PUT_DOWN, "c-h": Command.UNDO.value}


class Controls:
    def __init__(self, session: Session, terminal: Terminal, warning: str) -> None:
        self.display = session.settings.display()
        #: Shown until the next key.
        self.warning = warning
        #: Whether the review has been asked for, and is yet to be shown.
        self.wants_review = False
        self._session = session
        self._terminal = terminal
        self._page: Command | None = None
        self._options = OptionsPanel(session)
        self._cursor = Cursor()
        self._mouse = Mouse()
        #: The pile that the last key moved the cursor to, or none if that key was Esc.
        self._pointed: str | None = None

    @property
    def at_table(self) -> bool:
        return self._page is None

    def screen(self) -> list[Spans]:
        session, display = self._session, self.display
        size = None if self._terminal.dumb else self._terminal.size
        match self._page:
            case Command.HELP:
                return help_screen(session.game.state.rules, display, size)
            case Command.OPTIONS:
                return page(display, size, self._options.lines(display))
            case Command.STATISTICS:
                return page(display, size, statistics_lines(session, display, size and size[1]))
        if size and (carried := self._mouse.carried(session, self._terminal.drag)):
            return drag_screen(session, display, size, *carried)
        return game_screen(session, display, size, self.warning, self._cursor.keys)

    def speech(self) -> Speech:
        """The screen of the words theme, where the help and the statistics are asides."""
        from klondike.cli.commands.play.speech import game_speech, options_speech

        session = self._session
        if self._page is Command.OPTIONS:
            return options_speech(session, self._options)
        return game_speech(session, self.display, self.warning, self._cursor.keys, self._pointed)

    def handle(self, each: Input, shown: Sequence[Spans]) -> bool:
        """Act on an input, and say whether it did more than pick a card."""
        spot = spot_at(shown, each.x, each.y) if isinstance(each, Click) else None
        self._pointed = "" if each == "escape" and self.at_table else None
        if self._page is Command.OPTIONS:
            self._set_option(each, spot)
            return True
        pasted = isinstance(each, Pasted)
        return sum(self._press(key, pasted) for key in self._keys_for(each, spot)) > 0

    def _keys_for(self, each: Input, spot: Spot | None) -> Sequence[str]:
        session, cursor = self._session, self._cursor
        if isinstance(each, Click):
            if spot and spot.keys == SHOW_CURSOR:
                cursor.showing = True
                return ""
            cursor.showing &= each.released
            return self._mouse.keys_for(session, each, spot, self._terminal.now)
        if self.at_table and not isinstance(each, Pasted):
            if each in ARROWS:
                cursor.move(each)
                self._pointed = cursor.keys
                return ""
            if each in CHOOSING and cursor.showing:
                return cursor.choose(session)
        # A list of moves has spaces and line ends, and not every terminal says that it is pasted.
        cursor.showing &= each == "c-h" or (each == "escape" and bool(session.picked))
        return _NAMED_KEYS.get(each, each if len(each) == 1 else "")

    def _press(self, key: str, pasted: bool) -> bool:
        self.warning = ""
        if self._page:
            _, action = interpret(self._session.picked, key)
            if action in (Command.NEW, Command.RESTART):
                return False
            leaving, self._page = self._page, None
            if action is leaving or isinstance(action, Refusal):
                return False
        action = self._session.press(key, pasted=pasted)
        if isinstance(action, Command) and action in _PAGES:
            self._page, self._options = action, OptionsPanel(self._session)
        self.wants_review = action is Command.REVIEW
        return action is not None

    def _set_option(self, each: Input, spot: Spot | None) -> None:
        if isinstance(each, Click):
            if each.released:
                return
            each = spot.keys if spot else "escape"
        if each.lower() in ("escape", Command.OPTIONS.value, Command.QUIT.value):
            self._press(_NAMED_KEYS.get(each, each), pasted=False)
        elif not isinstance(each, Pasted):
            self._options.press(each)
            self.display = self._session.settings.display()
            self._terminal.change_to(self.display)
