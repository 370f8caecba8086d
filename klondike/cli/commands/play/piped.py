"""Play from a pipe: the same keys in, and a final board or a line of JSON for each move out."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Callable
from typing import Final, TypeAlias

import click

from klondike.cli.commands.play import messages
from klondike.cli.commands.play.panels import key_meanings
from klondike.cli.commands.play.session import Session
from klondike.cli.keys import Action, Command
from klondike.cli.render.board import board_text
from klondike.cli.render.display import Display, key_table
from klondike.cli.render.findings import how_par_counts
from klondike.cli.render.words import sentence
from klondike.cli.streams import is_terminal, mention_slow_solver, reader_has_left, tell
from klondike.cli.terminal.pipe import Comment, KeyReader, batches
from klondike.engine.game import Game
from klondike.formats.json_output import state_json
from klondike.saves.autosave import Autosave
from klondike.solver import finish
from klondike.values.moves import Move

#: Answers wait for a save that covers them all, but no longer than this.
_GROUP_SECONDS: Final = 0.05

#: Gives the game that a comment asks for, or None if play goes on as it is.
OnComment: TypeAlias = Callable[[str, bool], Game | None]


class PipedPlay:
    """`on_comment` gets each line of comment, and whether a key has come before it."""

    def __init__(
        self,
        session: Session,
        autosave: Autosave,
        on_comment: OnComment,
        *,
        as_json: bool,
        strict: bool,
    ) -> None:
        self._session = session
        self._autosave = autosave
        self._on_comment = on_comment
        self._as_json = as_json
        self._strict = strict
        self._display = session.settings.display()
        self._reader = KeyReader()
        self._has_begun = False
        self._unprinted: list[str] = []
        self._due = 0.0

    def run(self) -> bool:
        """Play to the end of the input. False after a failed save, or a strict run's refusal."""
        session = self._session
        self._think(lambda: session.awaits_ledger)
        if news := session.news or messages.daily_words(session):
            tell(news)
        self._show_state()
        self._commit()
        passed = True
        for batch in batches():
            try:
                passed = self._play(batch)
            finally:
                self._commit()
            # A strict run still owes its status.
            if session.over or not passed or (reader_has_left() and not self._strict):
                break
        else:
            if session.picked:
                tell(f"the input ended in the middle of a move, after {session.picked}")
        # Only this position's verdict is shown, so the ones on the way were not searched.
        session.settle()
        self._autosave.close(session.saved)
        self._warn()
        if not self._as_json:
            self._show_board()
        mention_slow_solver()
        # A script that merely runs out of keys has not quit, and wants no advice.
        if (session.over or is_terminal(sys.stderr)) and (
            farewell := messages.farewell(session, self._autosave)
        ):
            click.echo(farewell, err=True)
        return passed and not self._autosave.failed

    def _play(self, batch: str) -> bool:
        session = self._session
        for line, key in self._reader.keys(batch):
            if isinstance(key, Comment):
                if game := self._on_comment(key, self._has_begun):
                    session.replace(game)
                    self._show_state()
                continue
            self._has_begun = True
            action = session.press(key)
            if session.over:
                break
            if action is not None:
                self._think(lambda: session.pending is not None)
                self._answer(action, line)
                if session.error and self._strict:
                    return False
        return True

    def _think(self, is_needed: Callable[[], bool]) -> None:
        while is_needed():
            self._session.think()
            if self._unprinted and time.monotonic() > self._due:
                self._commit()

    def _answer(self, action: Action, line: int) -> None:
        session = self._session
        if session.error:
            move = f"{action} refused: " if isinstance(action, Move) else ""
            tell(f"line {line}: {move}{session.error}")
            self._show_state()
        elif action is Command.HELP:
            keys = key_meanings(session.game.state.rules, in_terminal=False)
            click.echo(Display().text(key_table(keys)), err=True)
        elif action is Command.HINT:
            self._show_hint()
        else:
            self._show_state()

    def _show_hint(self) -> None:
        hint = self._session.hint
        if self._as_json:
            self._show_state(hint=hint and messages.hint_json(hint))
        elif hint:
            click.echo(
                self._display.spell(f"{messages.hint_words(hint)} {messages.hint_source(hint)}")
            )
        else:
            click.echo(sentence(self._session.news))

    def _show_state(self, **more: object) -> None:
        if not self._as_json:
            return
        session = self._session
        self._think(lambda: session.thinking)
        state = state_json(
            session.game.state,
            best=session.best,
            dead_end=session.assessment.dead_end,
            outlook=session.assessment.verdict,
            error=session.error,
        )
        if not self._unprinted:
            self._due = time.monotonic() + _GROUP_SECONDS
        self._unprinted.append(json.dumps(state | more))

    def _show_board(self) -> None:
        session = self._session
        click.echo(
            board_text(
                session.game.state, self._display, best=session.best, day=session.saved.daily
            )
        )
        if standing := messages.standing(session):
            click.echo(f"\n {standing}")
        if session.assessment.losing_move:
            click.echo(f" No win remains after move {session.assessment.losing_move}.")
            click.echo(f" {self._display.spell(sentence(messages.losing_move_words(session)))}")
            finish(session.assessment.judge_loss())
            click.echo(f" {messages.mistake_or_luck(session)}")
        if session.game.state.won:
            finish(session.assessment.work_out_par())
            par = messages.beside_par(session.game, session.assessment.par, session.settings.score)
            par.append(how_par_counts(session.game))
            click.echo("\n".join(f" {row}" for row in par if row))

    def _commit(self) -> None:
        """Save, and only then print: a program that has read an answer may count on the file."""
        self._autosave.keep(self._session.saved)
        self._warn()
        lines, self._unprinted = self._unprinted, []
        if lines:
            click.echo("\n".join(lines))

    def _warn(self) -> None:
        if warning := self._autosave.take_warning():
            tell(warning)
