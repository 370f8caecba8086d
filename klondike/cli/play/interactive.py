"""Play in a terminal: keys and clicks in, screens out, and the solver in the gaps between."""

from __future__ import annotations

import gc
import time
from contextlib import suppress
from itertools import chain
from typing import Final

import click

from klondike.cli.notices import tell
from klondike.cli.play.autosave import Autosave
from klondike.cli.play.help import help_screen
from klondike.cli.play.keys import PUT_DOWN, Command, Refusal, interpret, keys_for_click
from klondike.cli.play.screen import game_frames, game_screen
from klondike.cli.play.session import Session
from klondike.cli.play.settings import Settings
from klondike.cli.render.display import Display, Spans, Spot, spot_at
from klondike.cli.render.words import sentence
from klondike.cli.terminal.animation import animate
from klondike.cli.terminal.console import Click, Input, Terminal
from klondike.engine.game import Game

#: How long a redraw waits for a verdict. Most come in time, so "still thinking" seldom flickers by.
_GRACE: Final = 0.004
#: A dumb terminal would print a second board for a late verdict.
_DUMB_GRACE: Final = 0.1


def play_on(game: Game, settings: Settings) -> None:
    """Play `game` in the terminal, and save it as a new game."""
    autosave = Autosave(settings)
    play_in_terminal(Session(game, settings, on_leaving=autosave.keep), autosave)


def play_in_terminal(session: Session, autosave: Autosave) -> None:
    display = session.settings.display()
    # A full collection would walk the libraries and a long game's log, and hold up a key.
    gc.freeze()
    try:
        with Terminal(display, mouse=session.settings.mouse) as terminal:
            _Play(session, autosave, terminal, display).run()
        autosave.close(session.game)
    finally:
        # After a hang-up there is nobody to tell.
        with suppress(OSError):
            if warning := autosave.take_warning():
                tell(warning)
            if farewell := autosave.farewell():
                click.echo(farewell, err=True)


class _Play:
    def __init__(
        self, session: Session, autosave: Autosave, terminal: Terminal, display: Display
    ) -> None:
        self._session = session
        self._autosave = autosave
        self._terminal = terminal
        self._display = display
        self._lines: list[Spans] = []
        self._helping = False
        self._warning = ""
        self._pressed: Spot | None = None

    def run(self) -> None:
        session = self._session
        while True:
            self._think_briefly()
            if inputs := self._animate():
                for each in inputs:
                    self._handle(each)
                continue
            # The board comes before the save, so that a slow disk is not felt.
            self._draw()
            self._autosave.keep(session.game)
            if session.over:
                return
            if warning := self._autosave.take_warning():
                self._warning = sentence(warning)
                self._draw()
            for each in self._wait():
                self._handle(each)

    def _animate(self) -> list[Input]:
        """Play out what the last key did, and give back any input that cuts it short."""
        session, terminal = self._session, self._terminal
        since, session.played_from = session.played_from, None
        if since is None or session.over or terminal.dumb or not session.settings.animation:
            return []
        frames = game_frames(session, self._display, terminal.size, since)
        if (first := next(frames, None)) is None:
            return []
        terminal.draw(first)
        # Ctrl-C or a hang-up may end the program during any frame.
        self._autosave.keep(session.game)
        return animate(terminal, chain([first], frames))

    def _think_briefly(self) -> None:
        deadline = time.monotonic() + (_DUMB_GRACE if self._terminal.dumb else _GRACE)
        while self._session.thinking and not self._session.over and time.monotonic() < deadline:
            self._session.think()

    def _wait(self) -> list[Input]:
        """Think until there is input, or something new to show."""
        session, terminal = self._session, self._terminal

        def progress() -> object:
            return session.verdict, session.errand, session.game.state, terminal.size

        if not session.thinking:
            return terminal.read()
        before = progress()
        while not (inputs := terminal.read(0)):
            session.think()
            if not session.thinking or progress() != before:
                break
            if terminal.wiped:
                terminal.draw(self._lines)
        return inputs

    def _draw(self) -> None:
        size = None if self._terminal.dumb else self._terminal.size
        if self._helping:
            self._lines = help_screen(self._session.game.state.rules, self._display, size)
        else:
            self._lines = game_screen(self._session, self._display, size, self._warning)
        self._terminal.draw(self._lines)

    def _handle(self, each: Input) -> None:
        if isinstance(each, Click):
            keys = self._keys_for(each)
        else:
            keys = PUT_DOWN if each == "escape" else each if len(each) == 1 else ""
        for key in keys:
            self._press(key)

    def _keys_for(self, click: Click) -> str:
        spot, picked = spot_at(self._lines, click.x, click.y), self._session.picked
        if not click.released:
            self._pressed = spot
            return keys_for_click(picked, spot)
        pressed, self._pressed = self._pressed, None
        dragged = pressed and pressed.keys == picked and spot and spot.keys != picked
        onto_a_pile = spot and (spot.keys.isdigit() or spot.keys.startswith("b"))
        return keys_for_click(picked, spot) if dragged and onto_a_pile else ""

    def _press(self, key: str) -> None:
        self._warning = ""
        if self._helping:
            self._helping = False
            _, action = interpret(self._session.picked, key)
            if action is Command.HELP or isinstance(action, Refusal):
                return
        action = self._session.press(key)
        self._helping = action is Command.HELP
        if action and self._terminal.dumb:
            self._think_briefly()
            self._draw()
