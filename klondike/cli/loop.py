"""The one loop, which runs any session on any front end."""

from __future__ import annotations

import sys
import time
from contextlib import suppress
from math import inf
from typing import Final

import click

from klondike.cli.frontends.base import FrontEnd
from klondike.cli.session import Session
from klondike.cli.streams import BAD_DATA, is_terminal, tell

#: How long a session thinks between checks for input. Checking more often would waste time.
_THINKING_SECONDS: Final = 0.004
#: Working ahead starts after this long with no key, so that it does not slow a run of quick keys.
_QUIET_SECONDS: Final = 0.05


def run(session: Session, front_end: FrontEnd) -> None:
    """Run a session until it is over or its input ends, and then save it and say goodbye.

    The program ends with status 1 if a change could not be saved, or the front end has failed.
    """
    try:
        with front_end:
            _run_and_close(session, front_end)
    finally:
        # After a hang-up the terminal is gone, so a failure to print is ignored.
        with suppress(OSError):
            _say_goodbye(session)
    if session.has_unsaved_changes or front_end.has_failed:
        raise click.exceptions.Exit(BAD_DATA)


def _run_and_close(session: Session, front_end: FrontEnd) -> None:
    """Run the loop, and see that the session is saved whether it ends, is stopped or crashes."""
    loop = _Loop(session, front_end)
    try:
        loop.run()
    except (KeyboardInterrupt, SystemExit):
        # One last tick brings the clock up to date before the game is saved.
        loop.tick()
        session.close()
        raise
    except BaseException:
        session.save()
        raise
    front_end.finish(session)
    session.close()


class _Loop:
    """Passes keys from a front end to a session, and the session's scenes back."""

    def __init__(self, session: Session, front_end: FrontEnd) -> None:
        self._first_session = session
        self._front_end = front_end
        self._ticked_at = front_end.now

    def run(self) -> None:
        """Think, take keys, save and show, until the first session is over or input ends."""
        front_end = self._front_end
        while True:
            session = self._session_on_top()
            _think(session, front_end.seconds_to_think(session))
            # Keys that have already come are all played before anything is shown.
            if (key := front_end.next_key(session)) is not None:
                self.tick()
                front_end.needs_answer = session.receive(key)
                continue
            # Saving comes before showing, so that a kill loses no move that the player has seen.
            self._first_session.save()
            front_end.show(session)
            if self._first_session.over or front_end.has_ended:
                return
            self._wait(session)
            self.tick()

    def tick(self) -> None:
        """Tell the active session how much time has passed since the last tick."""
        now = self._front_end.now
        elapsed = now - self._ticked_at
        self._ticked_at = now
        self._session_on_top().tick(elapsed)

    def _session_on_top(self) -> Session:
        """Return the session that now gets the keys.

        A session can open another on top of itself, as a game opens its help. Any such session that
        is over is closed first.
        """
        session = self._first_session
        while (opened := session.opened) is not None:
            if opened.over:
                session.come_back_from(opened)
            else:
                session = opened
        return session

    def _wait(self, session: Session) -> None:
        """Wait until there is input or the scene may have changed. The session thinks meanwhile."""
        front_end, next_change = self._front_end, session.next_change()
        if not session.has_work:
            if session.can_think_ahead:
                self._think_ahead(session, inf if next_change is None else next_change)
            else:
                front_end.listen(session, next_change)
            return
        seconds = front_end.seconds_to_next_picture()
        if next_change is not None:
            seconds = min(seconds, next_change)
        deadline = time.monotonic() + seconds
        owed_answer_at_start = session.owes_answer
        # Short spells of thinking alternate with checks for input, which do not wait.
        while not front_end.listen(session, 0):
            _think(session, _THINKING_SECONDS)
            has_result = not session.has_work or session.owes_answer != owed_answer_at_start
            if has_result or time.monotonic() > deadline:
                return

    def _think_ahead(self, session: Session, seconds: float) -> None:
        """Let a session work ahead for up to `seconds`, for as long as the player is quiet."""
        deadline = time.monotonic() + seconds
        has_input = self._front_end.listen(session, min(seconds, _QUIET_SECONDS))
        while not has_input and session.can_think_ahead and time.monotonic() < deadline:
            session.think_ahead()
            has_input = self._front_end.listen(session, 0)


def _think(session: Session, seconds: float) -> None:
    """Run a session's background work for up to `seconds`.

    Stop sooner if the work runs out, or once the answer to the last key is ready.
    """
    deadline = time.monotonic() + seconds
    owed_answer_at_start = session.owes_answer
    while session.has_work and not session.over and time.monotonic() < deadline:
        session.think()
        if owed_answer_at_start and not session.owes_answer:
            return


def _say_goodbye(session: Session) -> None:
    """Print a session's last warnings, and then its advice on how to come back."""
    for warning in session.last_warnings():
        tell(warning)
    # The advice is left out for a script whose keys simply ran out, unless someone is watching.
    wants_farewell = session.settings.in_terminal or session.over or is_terminal(sys.stderr)
    if wants_farewell and (farewell := session.farewell()):
        click.echo(farewell, err=True)
