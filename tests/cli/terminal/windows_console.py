"""Runs the terminal and prompt_toolkit's Windows classes over a stand-in for kernel32.

It is a program, since it makes its whole process look like Windows. It drags the mouse, and prints
what the terminal read and how the console was left.
"""

# ruff: noqa: N802 (the names are those of Windows)

import asyncio
import ctypes
import io
import json
import os
import shutil  # noqa: F401 (it must load for the real platform)
import sys
import time
from ctypes import POINTER, cast
from ctypes.wintypes import DWORD
from types import SimpleNamespace

from klondike.cli.render.display import Display
from klondike.cli.terminal.console import Terminal

MOUSE_INPUT, QUICK_EDIT, EXTENDED_FLAGS, VIRTUAL_TERMINAL_INPUT = 0x10, 0x40, 0x80, 0x200
STD_INPUT_HANDLE, WAIT_TIMEOUT = DWORD(-10).value, 0x102
KEY_EVENT, MOUSE_EVENT, MOUSE_MOVED = 1, 2, 1
KEYBOARD, SCREEN, PIPE = 1, 2, 3
SCREEN_DESCRIPTOR = 1


def number(argument):
    return getattr(argument, "value", argument)


class Stream(io.StringIO):
    def __init__(self, descriptor, is_console):
        super().__init__()
        self.fileno = lambda: descriptor
        self.isatty = lambda: is_console


class Kernel32:
    """A console, as far as the documentation of these calls describes one."""

    def __init__(self, input_mode):
        self.modes = {KEYBOARD: input_mode, SCREEN: 0x7}
        self.quick_edit = bool(input_mode & QUICK_EDIT or not input_mode & EXTENDED_FLAGS)
        self.records = []
        self.events = {}

    def GetStdHandle(self, which):
        if number(which) != STD_INPUT_HANDLE:
            return SCREEN
        return KEYBOARD if sys.stdin.isatty() else PIPE

    def GetConsoleMode(self, handle, mode):
        if handle.value == PIPE:
            return 0
        cast(mode, POINTER(DWORD))[0] = self.modes[handle.value]
        return 1

    def SetConsoleMode(self, handle, mode):
        if handle.value == PIPE:
            return 0
        self.modes[handle.value] = number(mode)
        if handle.value == KEYBOARD and number(mode) & EXTENDED_FLAGS:
            self.quick_edit = bool(number(mode) & QUICK_EDIT)
        return 1

    def CreateEventA(self, *_options):
        handle = 100 + len(self.events)
        self.events[handle] = False
        return handle

    def SetEvent(self, handle):
        self.events[handle.value] = True

    def CloseHandle(self, _handle):
        return 1

    def WaitForMultipleObjects(self, _count, handles, _wait_for_all, timeout):
        while True:
            for index, handle in enumerate(handles):
                if self.events.get(handle) or (handle == KEYBOARD and self.records):
                    return index
            if timeout.value == 0:
                return WAIT_TIMEOUT
            time.sleep(0.001)

    def ReadConsoleInputW(self, _handle, buffer, _size, count):
        for index, record in enumerate(self.records):
            buffer.contents[index] = record
        count.contents.value = len(self.records)
        self.records = []

    @property
    def reports_mouse_as_text(self):
        written = sys.stdout.getvalue()
        return written.count("\x1b[?1006h") > written.count("\x1b[?1006l")

    def use_left_button(self, x, y, action):
        """Queue what the console gives a program when the button is pressed, moved or released."""
        from prompt_toolkit.win32_types import INPUT_RECORD

        if self.quick_edit:
            return
        if self.modes[KEYBOARD] & VIRTUAL_TERMINAL_INPUT and self.reports_mouse_as_text:
            button = 32 if action == "move" else 0
            ending = "m" if action == "release" else "M"
            for character in f"\x1b[<{button};{x + 1};{y + 1}{ending}":
                record = INPUT_RECORD(KEY_EVENT)
                record.Event.KeyEvent.KeyDown = True
                record.Event.KeyEvent.uChar.UnicodeChar = character
                self.records.append(record)
        elif self.modes[KEYBOARD] & MOUSE_INPUT:
            record = INPUT_RECORD(MOUSE_EVENT)
            mouse = record.Event.MouseEvent
            mouse.MousePosition.X, mouse.MousePosition.Y = x, y
            mouse.ButtonState = 0 if action == "release" else 1
            mouse.EventFlags = MOUSE_MOVED if action == "move" else 0
            self.records.append(record)


def main(input_mode, piped, mouse):
    # asyncio chooses its kind of loop when it makes the first, which must be for the real platform.
    asyncio.new_event_loop().close()
    console = Kernel32(input_mode)
    ctypes.windll = SimpleNamespace(kernel32=console)
    sys.modules["msvcrt"] = SimpleNamespace(
        get_osfhandle=lambda descriptor: SCREEN if descriptor == SCREEN_DESCRIPTOR else KEYBOARD
    )
    sys.platform, os.O_BINARY = "win32", 0
    sys.stdin, sys.stdout = Stream(0, not piped), Stream(SCREEN_DESCRIPTOR, True)
    with Terminal(Display(), mouse=mouse) as terminal:
        console.use_left_button(4, 9, "press")
        console.use_left_button(12, 10, "move")
        clicks = terminal.read(0)
        drag = terminal.drag
        console.use_left_button(12, 10, "release")
        clicks += terminal.read(0)
        quick_edit_in_play = console.quick_edit
    return {
        "clicks": [[click.x, click.y, click.released] for click in clicks],
        "drag": drag and [drag.x, drag.y],
        "quick_edit_in_play": quick_edit_in_play,
        "quick_edit": console.quick_edit,
        "mode": console.modes[KEYBOARD],
        "reports_mouse": console.reports_mouse_as_text,
    }


if __name__ == "__main__":
    json.dump(main(**json.loads(sys.argv[1])), sys.__stdout__)
