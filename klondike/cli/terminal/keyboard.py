"""Keys, clicks and signals, as prompt_toolkit and its event loop deliver them.

This is half of the program's imports, so a terminal loads it only once a picture is on the screen.
"""

from __future__ import annotations

import asyncio
import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, suppress
from typing import Final, TextIO

from prompt_toolkit.input import create_input
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from klondike.cli.keys import WHEEL_DOWN, WHEEL_UP, Pasted
from klondike.cli.terminal.escapes import ESCAPE, EscapeJoiner
from klondike.cli.terminal.inputs import Click, Drag, Input

#: How long Esc waits for the rest of a sequence. If that comes later, `Decoder` still joins it.
_ESCAPE_WAIT: Final = 0.005
#: Seconds after which an unfinished escape sequence is abandoned.
_LONGEST_PAUSE_IN_SEQUENCE: Final = 1.0
#: This matches a comment in pasted text, from # to the end of the line.
_COMMENT: Final = re.compile(r"#[^\r\n]*")

#: An earlier program may have left the keypad in application mode. Its keys then send ESC O and a
#: letter, in place of these characters.
_KEYPAD: Final = {
    f"{ESCAPE}O{letter}": character
    for letter, character in zip("pqrstuvwxyjklmnoX", "0123456789*+,-./=", strict=True)
}
# prompt_toolkit would report each of them as Esc and two letters, and the Esc would cancel a pick.
# Once it is taught them, each arrives as one key press.
ANSI_SEQUENCES.update(dict.fromkeys(_KEYPAD, Keys.Ignore))
ANSI_SEQUENCES[f"{ESCAPE}OM"] = Keys.Enter

#: Most terminals report the mouse as ESC [<0;12;5M. A final m is a release.
_SGR_MOUSE: Final = re.compile(r"\x1b\[<(?P<button>\d+);(?P<x>\d+);(?P<y>\d+)(?P<end>[Mm])")
#: Older ones send ESC [M and then a byte each for the button, the column and the row.
_X10_MOUSE: Final = re.compile(r"\x1b\[M(.)(.)(.)", re.DOTALL)
#: On Windows, prompt_toolkit reports it as LEFT;MOUSE_DOWN;11;4.
_WINDOWS_MOUSE: Final = re.compile(r"(?P<button>\w+);(?P<action>\w+);(?P<x>\d+);(?P<y>\d+)")
#: X10 adds this to each number, to make a printable byte.
_X10_OFFSET: Final = 32

# These are the codes for buttons in a terminal's reports.
_LEFT_BUTTON: Final = 0
_RIGHT_BUTTON: Final = 2
_X10_RELEASE: Final = 3
_LEFT_BUTTON_MOVED: Final = 32
_WHEEL: Final = {64: WHEEL_UP, 65: WHEEL_DOWN}
_SHIFT_ALT_CONTROL: Final = 0b11100
_WINDOWS_WHEEL: Final = {"SCROLL_UP": WHEEL_UP, "SCROLL_DOWN": WHEEL_DOWN}


class Keyboard:
    """Waits for a terminal's keys, clicks and signals."""

    def __init__(self, file: TextIO) -> None:
        self._input = create_input(file if file.isatty() else None, always_prefer_tty=True)
        self._decoder = Decoder()
        self._loop = asyncio.new_event_loop()
        self._woken = asyncio.Event()
        #: prompt_toolkit holds back keys, such as Esc, that may start an escape sequence. This is
        #: the time at which to stop waiting for the rest, or None if nothing is awaited.
        self._flush_at: float | None = None

    @property
    def closed(self) -> bool:
        return self._input.closed

    def close(self) -> None:
        self._loop.close()

    def on_signal(self, number: int, handler: Callable[[int], None] | None) -> None:
        """Set a signal's handler, or remove it with None.

        A handler runs only inside `listen`, so that it never cuts a move or a save short.
        """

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

    def listen(self, timeout: float | None, *, uses_bracket_key: bool) -> list[Input | Drag]:
        """Wait up to `timeout` seconds for an input or a signal, and return all inputs so far.

        Esc and [ usually start an escape sequence. With `uses_bracket_key`, the [ is returned as a
        key if nothing follows it within a short pause.
        """
        if self._flush_at is not None:
            timeout = _ESCAPE_WAIT if timeout is None else min(timeout, _ESCAPE_WAIT)
        self._loop.run_until_complete(self._wait(timeout))
        presses = self._input.read_keys()
        has_paused = False
        if presses or self._woken.is_set():
            # What has just arrived may be the start of an escape sequence, so wait for the rest.
            self._flush_at = self._loop.time() + _ESCAPE_WAIT
        elif self._flush_at is not None and self._loop.time() >= self._flush_at:
            # Nothing more came, so take any keys that prompt_toolkit was holding back.
            presses = self._input.flush_keys()
            self._flush_at = None
            has_paused = True
        inputs: list[Input | Drag] = []
        for press in presses:
            inputs += self._decoder.decode(press)
        if has_paused and uses_bracket_key:
            inputs += self._decoder.release_bracket()
        return inputs

    async def _wait(self, timeout: float | None) -> None:
        """Wait until there is input to read, a signal has been handled, or the time is up."""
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
        """Yield the inputs that one key press gives, which may be none or several."""
        previous, self._last_press = self._last_press, time.monotonic()
        if self._last_press - previous > _LONGEST_PAUSE_IN_SEQUENCE:
            self._joiner.abandon()
        if press.key is Keys.BracketedPaste:
            # A pasted game starts with a comment, whose letters are not meant as keys.
            for pasted in self._characters(_COMMENT.sub("", press.data)):
                yield Pasted(pasted) if isinstance(pasted, str) else pasted
        elif press.key in (Keys.Vt100MouseEvent, Keys.WindowsMouseEvent):
            self._joiner.abandon()
            yield from _clicks(press.data)
        elif press.data in _KEYPAD:
            self._joiner.abandon()
            yield _KEYPAD[press.data]
        elif not isinstance(press.key, Keys) or press.data == ESCAPE:
            # This is an ordinary character or the Esc key. Either may be a part of a sequence.
            yield from self._characters(press.data)
        elif press.key is not Keys.Escape:
            # This is a named key, such as "up". `Keys.Escape` is left out, because here it only
            # means that Alt was held with the next key.
            self._joiner.abandon()
            yield press.key.value

    def release_bracket(self) -> Iterator[str]:
        """Yield a [ that was held back after Esc, if there is one."""
        if self._joiner.holds_bracket:
            self._joiner.abandon()
            yield "["

    def _characters(self, text: str) -> Iterator[Input | Drag]:
        """Yield the keys in some text, and the clicks of any mouse reports that it completes."""
        for whole in map(self._joiner.feed, text):
            if len(whole) == 1:
                yield "escape" if whole == ESCAPE else whole
            else:
                yield from _clicks(whole)


def _clicks(report: str) -> Iterator[Input | Drag]:
    """Yield the click, drag or turn of the wheel in a mouse report. Other buttons give none."""
    if match := _SGR_MOUSE.fullmatch(report):
        yield from _sgr_clicks(match)
    elif match := _X10_MOUSE.fullmatch(report):
        yield from _x10_clicks(match)
    elif match := _WINDOWS_MOUSE.fullmatch(report):
        yield from _windows_clicks(match)


def _sgr_clicks(report: re.Match[str]) -> Iterator[Input | Drag]:
    """Yield the input, if any, in a match of `_SGR_MOUSE`."""
    button = int(report["button"]) & ~_SHIFT_ALT_CONTROL
    # A terminal counts its cells from 1.
    x, y = int(report["x"]) - 1, int(report["y"]) - 1
    if button in (_LEFT_BUTTON, _RIGHT_BUTTON):
        yield Click(x, y, released=report["end"] == "m", right=button == _RIGHT_BUTTON)
    elif button == _LEFT_BUTTON_MOVED:
        yield Drag(x, y)
    elif button in _WHEEL:
        yield _WHEEL[button]


def _x10_clicks(report: re.Match[str]) -> Iterator[Input | Drag]:
    """Yield the input, if any, in a match of `_X10_MOUSE`."""
    # Python decodes a byte that is not valid text as a surrogate, such as U+DC80 for 0x80. Masking
    # with 0xFF gives the byte back.
    button, column, row = ((ord(byte) & 0xFF) - _X10_OFFSET for byte in report.groups())
    x, y = column - 1, row - 1
    if button in (_LEFT_BUTTON, _RIGHT_BUTTON, _X10_RELEASE):
        yield Click(x, y, released=button == _X10_RELEASE, right=button == _RIGHT_BUTTON)
    elif button == _LEFT_BUTTON_MOVED:
        yield Drag(x, y)
    elif button in _WHEEL:
        yield _WHEEL[button]


def _windows_clicks(report: re.Match[str]) -> Iterator[Input | Drag]:
    """Yield the input, if any, in a match of `_WINDOWS_MOUSE`."""
    button, action = report["button"], report["action"]
    x, y = int(report["x"]), int(report["y"])
    if action == "MOUSE_UP":
        yield Click(x, y, released=True)
    elif action == "MOUSE_DOWN" and button in ("LEFT", "RIGHT"):
        yield Click(x, y, right=button == "RIGHT")
    elif action == "MOUSE_MOVE" and button == "LEFT":
        yield Drag(x, y)
    elif action in _WINDOWS_WHEEL:
        yield _WINDOWS_WHEEL[action]
