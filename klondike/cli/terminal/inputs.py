"""From prompt_toolkit's key presses to keys and clicks."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator
from typing import Final, NamedTuple, TypeAlias

from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from klondike.cli.terminal.escapes import ESCAPE, EscapeJoiner

_LONGEST_PAUSE_IN_SEQUENCE: Final = 1.0
_SGR_MOUSE = re.compile(r"\x1b\[<(\d+);(\d+);(\d+)([Mm])")
_OLD_MOUSE = re.compile(r"\x1b\[M(.)(.)(.)", re.DOTALL)
_WINDOWS_MOUSE = re.compile(r"(?:(LEFT|RIGHT);MOUSE_DOWN|\w+;MOUSE_(UP));(\d+);(\d+)")
_OLD_MOUSE_OFFSET: Final = 32
_OLD_MOUSE_RELEASE: Final = 3
_RIGHT_BUTTON: Final = 2
_SHIFT_ALT_CONTROL: Final = 0b11100


class Click(NamedTuple):
    """A button went down, or came up, on a cell counted from 0."""

    x: int
    y: int
    released: bool = False
    right: bool = False


class Pasted(str):
    """A character that the terminal says was pasted."""


#: A click, a character as typed, or a key's name: "escape", "left", "home", "pageup", "c-m".
Input: TypeAlias = Click | str


class Decoder:
    """prompt_toolkit hands over a sequence that it does not know, or that arrives slowly, as
    separate characters. They are put together again here."""

    def __init__(self) -> None:
        self._joiner = EscapeJoiner()
        self._last_press = 0.0

    def decode(self, press: KeyPress) -> Iterator[Input]:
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

    def _characters(self, text: str) -> Iterator[Input]:
        for whole in map(self._joiner.feed, text):
            if len(whole) == 1:
                yield "escape" if whole == ESCAPE else whole
            else:
                yield from _clicks(whole)


def _clicks(report: str) -> Iterator[Click]:
    """The click in a mouse report. The middle button, the wheel and other sequences have none."""
    if match := _SGR_MOUSE.fullmatch(report):
        if (button := int(match[1]) & ~_SHIFT_ALT_CONTROL) in (0, _RIGHT_BUTTON):
            yield Click(int(match[2]) - 1, int(match[3]) - 1, match[4] == "m", bool(button))
    elif match := _OLD_MOUSE.fullmatch(report):
        button, x, y = (ord(byte) % 256 - _OLD_MOUSE_OFFSET for byte in match.groups())
        if button in (0, _RIGHT_BUTTON, _OLD_MOUSE_RELEASE):
            yield Click(x - 1, y - 1, button == _OLD_MOUSE_RELEASE, button == _RIGHT_BUTTON)
    elif match := _WINDOWS_MOUSE.fullmatch(report):
        yield Click(int(match[3]), int(match[4]), bool(match[2]), match[1] == "RIGHT")
