"""The front ends for a pipe, which print lines or JSON, or speak as the words theme does.

Their output depends on the keys alone, never on how long anything takes.
"""

from __future__ import annotations

import json
import time
from abc import abstractmethod
from math import inf
from typing import Final, Self

import click

from klondike.cli.frontends.base import FrontEnd
from klondike.cli.keys import BACKSPACE, ESCAPE
from klondike.cli.session import Session
from klondike.cli.settings import Settings
from klondike.cli.streams import reader_has_left, tell
from klondike.cli.terminal.pipe import KeyReader

#: Answers are printed in batches, so that one save covers many moves. A batch is held for at most
#: this long.
_BATCH_SECONDS: Final = 0.05
_ESCAPE_CHARACTER: Final = "\x1b"


class _Pipe(FrontEnd):
    """Reads keys from standard input, and passes on the next once the last has been answered."""

    def __init__(self, settings: Settings, *, strict: bool) -> None:
        super().__init__(settings)
        self._strict = strict
        self._reader = KeyReader()
        #: The pipe's clock, in seconds. It ignores real time, and only `listen` moves it on.
        self._now = 0.0

    def __exit__(self, *exception: object) -> None:
        pass

    @property
    def now(self) -> float:
        return self._now

    def listen(self, session: Session, timeout: float | None) -> bool:
        """Wait for more of standard input, and set `has_ended` if there is none.

        If the session must think first, return False at once. Otherwise return True. Given a
        `timeout` above zero, do not wait, but move the pipe's clock on by that much.
        """
        if self._must_think(session):
            return False
        if timeout:
            # Nobody watches a pipe, so autoplay need not take its time.
            self._now += timeout
        elif not self._reader.has_input:
            # A run stops once nobody reads its output, except under --strict, whose exit status
            # depends on every key.
            is_wanted = self._strict or not reader_has_left()
            self.has_ended = not (is_wanted and self._reader.wait_for_input())
        return True

    @abstractmethod
    def _must_think(self, session: Session) -> bool:
        """Return whether the session has to think more before its last key can be answered."""

    def _stop_if_refused(self, session: Session) -> None:
        """Under --strict, end the run as a failure if the last key was refused."""
        if self._strict and session.error:
            self.has_ended = self.has_failed = True


class PrintingPipe(_Pipe):
    """Prints a reply or JSON for each move or command. Refusals go to standard error."""

    def __init__(self, settings: Settings, *, as_json: bool, strict: bool) -> None:
        super().__init__(settings, strict=strict)
        self._as_json = as_json
        #: Answers that are held back until their moves have been saved.
        self._unprinted: list[str] = []
        #: The time by which those answers should be printed. It is infinite while there are none.
        self._print_deadline = inf
        self._has_greeted = False

    def __exit__(self, *exception: object) -> None:
        self._print_queued_answers()

    def seconds_to_think(self, session: Session) -> float:
        return _BATCH_SECONDS if self._must_think(session) else 0

    def next_key(self, session: Session) -> str | None:
        """Queue the answer to the last key, and return the next key from the pipe.

        Return None when the loop should first think, or save and print the queued answers.
        """
        if self._must_think(session):
            return None
        # The first answer is printed at once, before any key is read.
        is_first_answer = not self._has_greeted
        if self.needs_answer and not session.over:
            self._answer(session)
        if (
            session.over
            or self.has_ended
            or is_first_answer
            or time.monotonic() > self._print_deadline
        ):
            return None
        key = self._reader.next_key()
        if key and (page := session.page_for(key)):
            click.echo(page.printed(), err=True)
            # On a screen, opening a page cancels any pick. Esc does the same here.
            return ESCAPE
        return ESCAPE if key == _ESCAPE_CHARACTER else key

    def show(self, session: Session) -> None:
        """Print any warning on standard error, and the queued answers on standard output."""
        if session.warning:
            tell(session.warning)
            session.warning = ""
        self._print_queued_answers()

    def listen(self, session: Session, timeout: float | None) -> bool:
        """Wait for more input, unless an answer is ready and must be printed first."""
        if self.needs_answer and not self._must_think(session):
            return True
        return super().listen(session, timeout)

    def finish(self, session: Session) -> None:
        """Report an unfinished move and, unless the output is JSON, print the scene's ending."""
        if session.half_typed and not session.over:
            tell(f"the input ended in the middle of a move or a card, after {session.half_typed}")
        if not self._as_json:
            session.conclude()
            session.save()
            if ending := session.scene(self.display).ending():
                click.echo(ending)

    def _must_think(self, session: Session) -> bool:
        """Return whether the session must do more background work before its reply is printed."""
        # JSON includes the solver's verdict, and so needs all the work to be done. Text needs only
        # the work that answers this key.
        return not session.over and (session.has_work if self._as_json else session.owes_answer)

    def _answer(self, session: Session) -> None:
        """Queue the reply or the JSON for the last key. A refusal is printed on standard error."""
        self.needs_answer = False
        scene = session.scene(self.display)
        if not self._has_greeted and (greeting := scene.greeting()):
            tell(greeting)
        self._has_greeted = True
        if session.error:
            move = f"{session.refused_move} refused: " if session.refused_move else ""
            tell(f"line {self._reader.line}: {move}{session.error}")
        answer = json.dumps(scene.as_json()) if self._as_json else self.display.spell(scene.reply())
        if answer:
            self._unprinted.append(answer)
            self._print_deadline = min(self._print_deadline, time.monotonic() + _BATCH_SECONDS)
        self._stop_if_refused(session)

    def _print_queued_answers(self) -> None:
        answers = self._unprinted
        self._unprinted = []
        self._print_deadline = inf
        if answers:
            click.echo("\n".join(answers))


class SpeakingPipe(_Pipe):
    """Prints sentences for a screen reader, once the session's background work is done."""

    _KEY_NAMES: Final = {_ESCAPE_CHARACTER: ESCAPE, "\b": BACKSPACE, "\x7f": BACKSPACE}

    def __init__(self, settings: Settings, *, strict: bool) -> None:
        # This is imported late because the other themes do without it.
        from klondike.cli.frontends.voice import Voice

        super().__init__(settings, strict=strict)
        self._voice = Voice()
        self._has_spoken = False

    def __enter__(self) -> Self:
        # This pipe is entered a second time when the player plays on from a review. The first scene
        # of that game must be spoken too.
        self._has_spoken = False
        return self

    def seconds_to_think(self, session: Session) -> float:
        return 0

    def next_key(self, session: Session) -> str | None:
        """Return the next key for the session, or None until the last one has been answered.

        A key that only asks for something to be read out is answered here, and is not returned.
        """
        if not self._has_spoken or self._must_think(session) or session.next_change() is not None:
            return None
        while not (session.over or self.has_ended):
            if (key := self._reader.next_key(in_text=session.takes_text)) is None:
                break
            key = self._KEY_NAMES.get(key, key)
            if (lines := self._voice.answer(key, session, self.display)) is None:
                self._has_spoken = False
                return key
            self._say(lines)
        return None

    def show(self, session: Session) -> None:
        """Print what is new in the scene, as it is spoken, if the session has done thinking."""
        if not self._must_think(session):
            self.display = session.settings.display()
            self._say(self._voice.unsaid(session, self.display))
            self._has_spoken = True
            self._stop_if_refused(session)

    def listen(self, session: Session, timeout: float | None) -> bool:
        """Wait for more input, unless an answer is ready and must be spoken first."""
        if not self._has_spoken and not self._must_think(session):
            return True
        return super().listen(session, timeout)

    def _must_think(self, session: Session) -> bool:
        """Return whether background work remains. Nothing is spoken until it is all done."""
        return session.has_work and not session.over

    def _say(self, lines: list[str]) -> None:
        if lines:
            click.echo("\n".join(lines))
