"""Keys, clicks and signals, as prompt_toolkit and its event loop deliver them.

This is half of the program's imports, so a terminal loads it only once a picture is on the screen.
"""

from __future__ import annotations

import asyncio
import math
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from typing import Final, TextIO

from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from klondike.cli.keys import Pasted
from klondike.cli.terminal.escapes import ESCAPE, EscapeJoiner
from klondike.cli.terminal.inputs import Click, Drag, Input

#: How long Esc waits for the rest of a sequence. If that comes later, `Decoder` still joins it.
_ESCAPE_WAIT: Final = 0.005
#: Seconds after which an unfinished escape sequence is abandoned.
_LONGEST_PAUSE_IN_SEQUENCE: Final = 1.0
_SGR_MOUSE: Final = re.compile(r"\x1b\[<(\d+);(\d+);(\d+)([Mm])")
_X10_MOUSE: Final = re.compile(r"\x1b\[M(.)(.)(.)", re.DOTALL)
_WINDOWS_MOUSE: Final = re.compile(r"(?:(LEFT|RIGHT);MOUSE_DOWN|\w+;MOUSE_(UP));(\d+);(\d+)")
_WINDOWS_DRAG: Final = re.compile(r"LEFT;MOUSE_MOVE;(\d+);(\d+)")
_X10_MOUSE_OFFSET: Final = 32
_X10_MOUSE_RELEASE: Final = 3
_RIGHT_BUTTON: Final = 2
_LEFT_BUTTON_MOVED: Final = 32
_SHIFT_ALT_CONTROL: Final = 0b11100


class Keyboard:
    def __init__(self, file: TextIO) -> None:
        self._input = create_input(file if file.isatty() else None, always_prefer_tty=True)
        self._decoder = Decoder()
        self._loop = asyncio.new_event_loop()
        self._woken = asyncio.Event()
        self._flush_at: float | None = None

    @property
    def closed(self) -> bool:
        return self._input.closed

    def close(self) -> None:
        self._loop.close()

    def on_signal(self, number: int, handler: Callable[[int], None] | None) -> None:
        """A handler runs inside `listen` only, so that it never cuts a move or a save short."""

        def handle() -> None:
            assert handler
            handler(number)
            self._woken.set()

        if handler:
            self._loop.add_signal_handler(number, handle)
        else:
            self._loop.remove_signal_handler(number)

    def raw_mode(self) -> AbstractContextManager[None]:
        """Return a context in which each key arrives at once, and is not echoed."""
        return self._input.raw_mode()

    def listen(self, timeout: float | None, *, takes_bracket: bool) -> list[Input | Drag]:
        """All that has come, waiting up to `timeout` seconds for an input or a signal."""
        if self._flush_at is not None:
            timeout = min(_ESCAPE_WAIT, math.inf if timeout is None else timeout)
        self._loop.run_until_complete(self._wait(timeout))
        presses, paused = self._input.read_keys(), False
        if presses or self._woken.is_set():
            self._flush_at = self._loop.time() + _ESCAPE_WAIT
        elif self._flush_at is not None and self._loop.time() >= self._flush_at:
            presses, self._flush_at, paused = self._input.flush_keys(), None, True
        inputs = [each for press in presses for each in self._decoder.decode(press)]
        return [*inputs, *(self._decoder.release_bracket() if paused and takes_bracket else ())]

    async def _wait(self, timeout: float | None) -> None:
        self._woken.clear()
        with self._input.attach(self._woken.set), suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await self._woken.wait()


class Decoder:
    """Turns prompt_toolkit's key presses into inputs.

    The library splits an escape sequence that it does not know, or that arrives slowly, into
    separate characters. They are joined again here.
    """

    def __init__(self) -> None:
        self._joiner = EscapeJoiner()
        self._last_press = 0.0

    def decode(self, press: KeyPress) -> Iterator[Input | Drag]:
        previous, self._last_press = self._last_press, time.monotonic()
        if self._last_press - previous > _LONGEST_PAUSE_IN_SEQUENCE:
            self._joiner.abandon()
        if press.key is Keys.BracketedPaste:
            # A pasted game starts with a comment, whose letters are not meant as keys.
            for each in self._characters(re.sub(r"#[^\r\n]*", "", press.data)):
                yield Pasted(each) if isinstance(each, str) else each
        elif press.key in (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent):
            self._joiner.abandon()
            yield from _clicks(press.data)
        elif not isinstance(press.key, Keys) or press.data == ESCAPE:
            yield from self._characters(press.data)
        elif press.key is not Keys.Escape:  # which here stands for Alt, held with the next key
            self._joiner.abandon()
            yield press.key.value

    def release_bracket(self) -> Iterator[str]:
        if self._joiner.holds_bracket:
            self._joiner.abandon()
            yield "["

    def _characters(self, text: str) -> Iterator[Input | Drag]:
        for whole in map(self._joiner.feed, text):
            if len(whole) == 1:
                yield "escape" if whole == ESCAPE else whole
            else:
                yield from _clicks(whole)


def _clicks(report: str) -> Iterator[Click | Drag]:
    """Yield the click or drag in a mouse report. The middle button and the wheel give none."""
    if match := _SGR_MOUSE.fullmatch(report):
        if (button := int(match[1]) & ~_SHIFT_ALT_CONTROL) in (0, _RIGHT_BUTTON):
            yield Click(int(match[2]) - 1, int(match[3]) - 1, match[4] == "m", bool(button))
        elif button == _LEFT_BUTTON_MOVED:
            yield Drag(int(match[2]) - 1, int(match[3]) - 1)
    elif match := _X10_MOUSE.fullmatch(report):
        button, x, y = (ord(byte) % 256 - _X10_MOUSE_OFFSET for byte in match.groups())
        if button in (0, _RIGHT_BUTTON, _X10_MOUSE_RELEASE):
            yield Click(x - 1, y - 1, button == _X10_MOUSE_RELEASE, button == _RIGHT_BUTTON)
        elif button == _LEFT_BUTTON_MOVED:
            yield Drag(x - 1, y - 1)
    elif match := _WINDOWS_MOUSE.fullmatch(report):
        yield Click(int(match[3]), int(match[4]), bool(match[2]), match[1] == "RIGHT")
    elif match := _WINDOWS_DRAG.fullmatch(report):
        yield Drag(int(match[1]), int(match[2]))
