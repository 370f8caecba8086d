"""The front end for a terminal, where a scene is drawn or, in the words theme, spoken."""

from __future__ import annotations

import gc
from collections import deque
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Final, Self

from klondike.cli.frontends.base import FrontEnd
from klondike.cli.frontends.mouse import Mouse
from klondike.cli.frontends.picture import Picture
from klondike.cli.keys import BACKSPACE, ENTER, TAB, WHEEL_DOWN, WHEEL_UP
from klondike.cli.render.display import Spans
from klondike.cli.scene import Playback
from klondike.cli.session import Session
from klondike.cli.settings import Settings
from klondike.cli.terminal.console import Terminal, animate
from klondike.cli.terminal.inputs import Click, Input

if TYPE_CHECKING:
    from klondike.cli.frontends.voice import Voice

#: Our names for the keys that the keyboard's library names as control characters.
_KEY_NAMES: Final = {"c-m": ENTER, "c-j": ENTER, "c-h": BACKSPACE, "c-i": TAB}
#: How long a picture waits for a verdict. Most come in time, so "still thinking" seldom flickers.
_VERDICT_WAIT: Final = 0.004
#: The wait is longer where output is printed line by line, since a late verdict cannot replace
#: "still thinking" there, and has to be printed as well.
_PRINTED_VERDICT_WAIT: Final = 0.1
#: While a session thinks, the pause between pictures doubles from the shortest to the longest.
_SHORTEST_PAUSE: Final = 0.02
_LONGEST_PAUSE: Final = 0.2


class TerminalFrontEnd(FrontEnd):
    """Draws on the full screen. On a dumb terminal it prints each picture below the last."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._settings = settings
        self._terminal = Terminal(self.display, mouse=settings.mouse)
        self._mouse = Mouse()
        #: Keys and clicks that have been read from the terminal, and not yet looked at.
        self._inputs: deque[Input] = deque()
        #: The keys for the session that the last input was turned into. A click can give several.
        self._keys: deque[str] = deque()
        #: The picture on the screen, which tells what a click is on.
        self._lines: list[Spans] = []
        #: The first line in view of a text that scrolls, and whether the last key scrolled it.
        self._first_line = 0
        self._has_scrolled = False
        #: The last moves that were offered for animation, so that they are not animated twice.
        self._last_playback: Playback | None = None
        #: The seconds between pictures while the session thinks. Each key resets it.
        self._picture_pause = _SHORTEST_PAUSE
        #: Whether a scene has been shown since the last key.
        self._has_shown = False

    def __enter__(self) -> Self:
        """Take over the terminal, and let garbage collection run again."""
        # `play` turned garbage collection off for a quick start. Freezing makes the collector skip
        # the objects loaded so far, since scanning a long game's log would delay the next key.
        gc.freeze()
        gc.enable()
        self._terminal.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._terminal.__exit__(*exception)

    @property
    def now(self) -> float:
        return self._terminal.now

    def seconds_to_think(self, session: Session) -> float:
        """Return how long to hold back the next picture, so it can show the solver's verdict."""
        if not session.thinks_quickly or self._has_next_key(session):
            return 0
        # A dumb terminal waits longer, since it cannot redraw. A screen reader waits longer only
        # while the answer to a key is owed. A verdict that comes late is simply spoken then.
        waits_longer = session.owes_answer if self.display.words else self._terminal.dumb
        return _PRINTED_VERDICT_WAIT if waits_longer else _VERDICT_WAIT

    def next_key(self, session: Session) -> str | None:
        """Return the next key, or None if it is time to show the scene. Clicks become keys."""
        while self._has_next_key(session):
            if not self._keys:
                self._keys.extend(self._keys_of(self._inputs.popleft(), session))
            elif not self._scroll_by(key := self._keys.popleft(), session):
                self._picture_pause = _SHORTEST_PAUSE
                self._has_shown = self._has_scrolled = False
                return key
        return None

    def show(self, session: Session) -> None:
        """Speak what is new in the scene, or animate the last moves and draw it."""
        self.needs_answer = False
        self._has_shown = True
        self._follow_settings(session.settings)
        if self.display.words:
            self._terminal.say(self._voice.unsaid(session, self.display))
            return
        if session.over and self._terminal.dumb:
            return
        picture = self._picture(session)
        self._play_back(picture, session)
        if self._inputs and not self._terminal.dumb and not session.over:
            # A key has cut the animation short. The picture is drawn after that key is played.
            return
        window = picture.window(self._mouse.carried(picture.table, self._terminal.drag))
        self._lines, self._first_line = window.lines, window.viewport.first
        self._terminal.draw(self._lines)

    def listen(self, session: Session, timeout: float | None) -> bool:
        """Wait for input. Return whether some came, or the screen needs to be drawn again."""
        terminal = self._terminal
        if self._inputs or self._keys:
            return True
        terminal.uses_bracket_key = session.uses_bracket_key
        old_size, old_drag = terminal.size, terminal.drag
        self._inputs.extend(terminal.read(timeout))
        if terminal.drag and terminal.drag != old_drag:
            self._keys.extend(self._mouse.keys_of_drag(terminal.drag, self._lines))
        if self._inputs:
            return True
        return terminal.size != old_size or terminal.drag != old_drag or terminal.wiped

    def seconds_to_next_picture(self) -> float:
        """Return how long the session may think before its findings so far are shown.

        The pause doubles with each call, up to a limit. A dumb terminal cannot redraw a picture, so
        there the pause lasts until the session has a result.
        """
        if self._terminal.dumb and not self.display.words:
            return super().seconds_to_next_picture()
        self._picture_pause = min(2 * self._picture_pause, _LONGEST_PAUSE)
        return self._picture_pause

    @cached_property
    def _voice(self) -> Voice:
        # This is imported late because the other themes do without it.
        from klondike.cli.frontends.voice import Voice

        return Voice()

    def _picture(self, session: Session) -> Picture:
        size = None if self._terminal.dumb else self._terminal.size
        return Picture(session, self.display, size, self._first_line, self._has_scrolled)

    def _scroll_by(self, key: str, session: Session) -> bool:
        """Scroll the text by a key. Return False if the key is for the session instead."""
        if key not in (WHEEL_UP, WHEEL_DOWN, *session.scroll_keys):
            return False
        if self._terminal.dumb:
            # A dumb terminal prints all the text, so the wheel has nothing to do.
            return key in (WHEEL_UP, WHEEL_DOWN)
        # The window is made anew, since earlier keys may have changed it without its being drawn.
        first_line = self._picture(session).window().viewport.first_line_after(key)
        if first_line is None:
            return False
        self._first_line, self._has_scrolled = first_line, True
        return True

    def _has_next_key(self, session: Session) -> bool:
        """Return whether a key has come that should be played before anything is shown."""
        # Output that cannot be redrawn must not skip a scene. The words theme speaks after every
        # key, and a dumb terminal prints a picture after every whole move or command.
        must_show = not self._has_shown if self.display.words else self.needs_answer
        if session.over or (self._terminal.dumb and must_show):
            return False
        return bool(self._keys or self._inputs)

    def _keys_of(self, pressed: Input, session: Session) -> Iterator[str]:
        """Yield the keys that the session should get for a key or a click.

        A key that only asks a screen reader to say something is answered here, and yields nothing.
        """
        if isinstance(pressed, Click):
            table = session.scene(self.display).table()
            one_key = session.settings.one_key
            yield from self._mouse.keys_of_click(pressed, self._lines, table, self.now, one_key)
            return
        key = _KEY_NAMES.get(pressed, pressed)
        answer = self._voice.answer(key, session, self.display) if self.display.words else None
        if answer is None:
            yield key
        else:
            self._terminal.say(answer)

    def _follow_settings(self, settings: Settings) -> None:
        """Change the theme if the options panel has changed it."""
        if settings is not self._settings:
            self._settings, self.display = settings, settings.display()
            self._terminal.change_to(self.display)

    def _play_back(self, picture: Picture, session: Session) -> None:
        """Animate the last moves once, if animation is on.

        A key press cuts the animation short, and is queued to be played next.
        """
        playback = picture.table.playback if picture.table else None
        if playback is None or playback is self._last_playback:
            return
        self._last_playback = playback
        if session.settings.animation and not (session.over or self._terminal.dumb):
            self._inputs.extend(animate(self._terminal, picture.frames(playback)))
