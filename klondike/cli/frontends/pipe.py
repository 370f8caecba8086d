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

#: Answers wait for one save that covers them all, but for no longer than this.
_GROUP_SECONDS: Final = 0.05


class _Pipe(FrontEnd):
    """Reads keys from standard input, and gives each only when the one before has its answer."""

    def __init__(self, settings: Settings, *, strict: bool) -> None:
        super().__init__(settings)
        self._strict = strict
        self._reader = KeyReader()
        self._now = 0.0

    def __exit__(self, *exception: object) -> None:
        pass

    @property
    def now(self) -> float:
        return self._now

    def listen(self, session: Session, timeout: float | None) -> bool:
        if self._must_think(session):
            return False
        if timeout:
            # Nobody watches a pipe, so autoplay need not take its time.
            self._now += timeout
        elif not self._reader.has_input:
            # A strict run goes on with nobody reading, since it still owes its status.
            is_wanted = self._strict or not reader_has_left()
            self.has_ended = not (is_wanted and self._reader.wait_for_input())
        return True

    @abstractmethod
    def _must_think(self, session: Session) -> bool:
        """Return whether the session has to think more before its last key can be answered."""

    def _stop_if_refused(self, session: Session) -> None:
        if self._strict and session.error:
            self.has_ended = self.has_failed = True


class PrintingPipe(_Pipe):
    """Prints a reply or JSON for each move or command. Refusals go to standard error."""

    def __init__(self, settings: Settings, *, as_json: bool, strict: bool) -> None:
        super().__init__(settings, strict=strict)
        self._as_json = as_json
        #: Answers that wait for the next save, and the time by which they should be printed.
        self._unprinted: list[str] = []
        self._print_by = inf
        self._has_greeted = False

    def __exit__(self, *exception: object) -> None:
        self._print()

    def patience(self, session: Session) -> float:
        return _GROUP_SECONDS if self._must_think(session) else 0

    def next_key(self, session: Session) -> str | None:
        if self._must_think(session):
            return None
        is_first_answer = not self._has_greeted
        if self.needs_answer and not session.over:
            self._answer(session)
        if session.over or self.has_ended or is_first_answer or time.monotonic() > self._print_by:
            return None
        key = self._reader.next_key()
        if key and (page := session.page_for(key)):
            click.echo(page.printed(), err=True)
            # As on a screen, a page puts down any card that was picked.
            return ESCAPE
        return ESCAPE if key == "\x1b" else key

    def show(self, session: Session) -> None:
        if session.warning:
            tell(session.warning)
            session.warning = ""
        self._print()

    def listen(self, session: Session, timeout: float | None) -> bool:
        if self.needs_answer and not self._must_think(session):
            return True
        return super().listen(session, timeout)

    def finish(self, session: Session) -> None:
        if session.half_typed and not session.over:
            tell(f"the input ended in the middle of a move or a card, after {session.half_typed}")
        if not self._as_json:
            session.conclude()
            session.save()
            if ending := session.scene(self.display).ending():
                click.echo(ending)

    def _must_think(self, session: Session) -> bool:
        # JSON gives the solver's verdict with each answer, and plain text only with the last board.
        return not session.over and (session.thinking if self._as_json else session.waiting)

    def _answer(self, session: Session) -> None:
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
            self._print_by = min(self._print_by, time.monotonic() + _GROUP_SECONDS)
        self._stop_if_refused(session)

    def _print(self) -> None:
        lines, self._unprinted, self._print_by = self._unprinted, [], inf
        if lines:
            click.echo("\n".join(lines))


class SpeakingPipe(_Pipe):
    """Speaks as the words theme does in a terminal, once the session has done thinking."""

    _KEY_NAMES: Final = {"\x1b": ESCAPE, "\b": BACKSPACE, "\x7f": BACKSPACE}

    def __init__(self, settings: Settings, *, strict: bool) -> None:
        # This is imported late because the other themes do without it.
        from klondike.cli.frontends.voice import Voice

        super().__init__(settings, strict=strict)
        self._voice = Voice()
        self._has_spoken = False

    def __enter__(self) -> Self:
        # The pipe may be in use for the second time, for a game that goes on from a review.
        self._has_spoken = False
        return self

    def patience(self, session: Session) -> float:
        return 0

    def next_key(self, session: Session) -> str | None:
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
        if not self._must_think(session):
            self.display = session.settings.display()
            self._say(self._voice.unsaid(session, self.display))
            self._has_spoken = True
            self._stop_if_refused(session)

    def listen(self, session: Session, timeout: float | None) -> bool:
        if not self._has_spoken and not self._must_think(session):
            return True
        return super().listen(session, timeout)

    def _must_think(self, session: Session) -> bool:
        return session.thinking and not session.over

    def _say(self, lines: list[str]) -> None:
        if lines:
            click.echo("\n".join(lines))
