"""Play in a terminal: keys and clicks in, screens out, and the solver in the gaps between."""

from __future__ import annotations

import gc
import sys
import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Final

import click
from attrs import evolve

from klondike.cli.commands.play import messages
from klondike.cli.commands.play.controls import Controls
from klondike.cli.commands.play.ledger import Ledger
from klondike.cli.commands.play.screen import game_frames, game_heading
from klondike.cli.commands.play.session import Session
from klondike.cli.render.display import Spans
from klondike.cli.render.stage import FEWEST_ROWS
from klondike.cli.render.words import sentence
from klondike.cli.settings import Preferences, read_preferences
from klondike.cli.streams import BAD_DATA, is_terminal, slow_solver_notice, tell
from klondike.cli.terminal.console import Terminal, animate
from klondike.cli.terminal.inputs import Input
from klondike.engine.game import set_undo_limit
from klondike.saves import SavedGame
from klondike.saves.autosave import Autosave

if TYPE_CHECKING:
    from klondike.cli.commands.replay.session import ReviewSession

#: How long a redraw waits for a verdict. Most come in time, so "still thinking" seldom flickers by.
_GRACE: Final = 0.004
#: A dumb terminal would print a second board for a late verdict.
_DUMB_GRACE: Final = 0.1


def play_on(saved: SavedGame, script: Terminal | None = None, **given: Any) -> None:
    """Play on in a branch that was chosen in the review. `given` are fields of `Settings`."""
    preferences = Preferences() if script else read_preferences()
    settings = preferences.beneath(in_terminal=not script, **given)
    set_undo_limit(saved.game, settings.undo_limit)
    ledger = Ledger(settings.folder)
    autosave = Autosave(settings.folder, on_saved=ledger.record.add)
    autosave.resume(saved)
    session = Session(saved, settings, on_leaving=autosave.leave, ledger=ledger)
    session.play_on(saved.game.moves)
    play_in_terminal(session, autosave, preferences.fault, script)


def play_in_terminal(
    session: Session, autosave: Autosave, warning: str, script: Terminal | None = None
) -> None:
    """`warning` is shown with the first board, and again on leaving. `script` is a pipe's."""
    # A full collection would walk a long game's log, and hold up a key.
    gc.freeze()
    # The command turns collection off while this module loads.
    gc.enable()
    session.notice = sentence(slow_solver_notice())
    try:
        settings = session.settings
        with script or Terminal(settings.display(), mouse=settings.mouse) as terminal:
            play = _Play(session, autosave, terminal, warning)
            try:
                play.run()
            finally:
                play.tick()
                autosave.leave(session.saved)
        autosave.close(session.saved)
    finally:
        # After a hang-up there is nobody to tell.
        with suppress(OSError):
            for each in filter(None, (warning, autosave.take_warning())):
                tell(each)
            wants_advice = not script or session.over or is_terminal(sys.stderr)
            if wants_advice and (farewell := messages.farewell(session, autosave)):
                click.echo(farewell, err=True)
    if autosave.failed:
        raise click.exceptions.Exit(BAD_DATA)


class _Play:
    def __init__(
        self, session: Session, autosave: Autosave, terminal: Terminal, warning: str
    ) -> None:
        self._session = session
        self._autosave = autosave
        self._terminal = terminal
        self._controls = Controls(session, terminal, sentence(warning))
        self._lines: list[Spans] = []
        self._ticked = terminal.now
        self._review: ReviewSession | None = None

    def run(self) -> None:
        session = self._session
        while True:
            self._think_briefly()
            if inputs := self._animate():
                self._handle(inputs)
                continue
            self._draw()
            if session.over:
                return
            self._handle(self._wait())

    def tick(self) -> None:
        """Bring the game's clock up to date."""
        then, self._ticked = self._ticked, self._terminal.now
        if self._clock_runs:
            self._session.saved.seconds = self._seconds + self._ticked - then

    @property
    def _seconds(self) -> float:
        return self._session.saved.seconds or 0

    @property
    def _clock_runs(self) -> bool:
        return self._session.clock_runs and self._controls.at_table

    def _animate(self) -> list[Input]:
        """Play out what the last key did, and give back any input that cuts it short."""
        session, terminal = self._session, self._terminal
        since, session.played_from = session.played_from, None
        if since is None or session.over or terminal.dumb or not session.settings.animation:
            return []
        if not self._controls.at_table:
            return []
        self._save()
        return animate(terminal, game_frames(session, self._controls.display, terminal.size, since))

    def _save(self) -> None:
        """Put the game on file. This comes before anything shows it, so a kill loses no move."""
        self.tick()
        self._autosave.keep(self._session.saved)

    def _think_briefly(self) -> None:
        # In words a late verdict is one more line, but so is the wait for a command.
        is_patient = self._session.pending if self._controls.display.words else self._terminal.dumb
        deadline = time.monotonic() + (_DUMB_GRACE if is_patient else _GRACE)
        while self._session.thinking and not self._session.over and time.monotonic() < deadline:
            self._session.think()

    def _wait(self) -> list[Input]:
        """Think until there is input, or something new to show."""
        session, terminal = self._session, self._terminal

        def progress() -> object:
            return (
                session.assessment.verdict,
                session.assessment.losing_move if self._controls.display.words else None,
                None if terminal.dumb else messages.cause_of_loss(session),
                session.assessment.par,
                session.pending,
                session.thinking,
                session.awaits_ledger,
                session.game.state,
                terminal.size,
                terminal.drag,
            )

        before = progress()
        while not (inputs := terminal.read(0 if session.thinking else self._until_next_second())):
            second = int(self._seconds)
            self.tick()
            session.think()
            if progress() != before or terminal.wiped:
                break
            ticked = int(self._seconds) != second and self._until_next_second()
            if ticked and len(self._lines) >= FEWEST_ROWS:
                self._lines[0] = game_heading(session, self._controls.display, terminal.size)
                terminal.draw(self._lines)
        return inputs

    def _until_next_second(self) -> float | None:
        """None if no clock is going on the screen."""
        shown = self._session.settings.clock and not self._terminal.dumb
        return 1 - self._seconds % 1 if shown and self._clock_runs else None

    def _draw(self) -> None:
        self._save()
        # A run that is ending gives its warning once the screen is gone.
        if not self._session.over and (warning := self._autosave.take_warning()):
            self._controls.warning = sentence(warning)
        if self._controls.display.words:
            self._terminal.speak(self._controls.speech())
        else:
            self._lines = self._controls.screen()
            self._terminal.draw(self._lines)

    def _handle(self, inputs: list[Input]) -> None:
        while inputs:
            self.tick()
            acted = self._controls.handle(inputs.pop(0), self._lines)
            if self._controls.wants_review:
                inputs = self._show_review(inputs)
                self._draw()
            elif acted and self._terminal.dumb:
                self._think_briefly()
                self._draw()

    def _show_review(self, inputs: list[Input]) -> list[Input]:
        # Imported late, since the first board should not wait for the review.
        from klondike.cli.commands.replay.interactive import show_review
        from klondike.cli.commands.replay.session import ReviewSession

        session, review, game = self._session, self._review, self._session.game
        self._controls.wants_review = False
        session.note_review()
        self._save()
        if review is None or review.saved.game.state is not game.state:
            review = self._review = ReviewSession(
                evolve(session.saved, game=game.copy()), game.state.moves, in_play=True
            )
        review.open_at(game.state.moves)
        try:
            inputs = show_review(review, self._terminal, self._controls.display, inputs)
        finally:
            # The clock has stood still.
            self._ticked = self._terminal.now
        if review.chosen is not None:
            session.play_on(review.chosen)
        return inputs
