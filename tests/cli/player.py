"""A person at a terminal, who runs a command in this process, presses keys and reads the screen.

    player = Player("play", "--seed", 42, theme="felt")
    assert "A♣ home" in player.press("5f").text

This is the only test module that knows how the front end reaches its terminal. The command runs
in a thread that takes turns with the test, on a clock that moves only when it is read or told to.
"""

import gc
import io
import math
import os
import re
import threading
import time
from contextlib import nullcontext
from functools import cache
from typing import ClassVar
from unittest.mock import patch

import pytest

from klondike.cli import main
from klondike.cli.keys import Pasted
from klondike.cli.terminal.console import Terminal
from klondike.cli.terminal.inputs import Click, Drag

ESCAPE, ENTER, BACKSPACE, CTRL_C = "\x1b", "\r", "\x7f", "\x03"
UP, DOWN, LEFT, RIGHT, HOME, END = "↑↓←→⇱⇲"
F5 = "⑤"
TAB, PAGE_DOWN, WHEEL_DOWN = "\t⇟↡"
#: The name that the keyboard gives to each key that is not a plain character.
KEY_NAMES = {
    ESCAPE: "escape",
    ENTER: "c-m",
    "\n": "c-j",
    BACKSPACE: "c-h",
    CTRL_C: "c-c",
    UP: "up",
    DOWN: "down",
    LEFT: "left",
    RIGHT: "right",
    HOME: "home",
    END: "end",
    F5: "f5",
    TAB: "c-i",
    PAGE_DOWN: "pagedown",
    WHEEL_DOWN: "wheel-down",
}
#: The flags and the environment that bring each look.
_THEMES = {
    "plain": ([], {}),
    "felt": ([], {"TERM": "xterm-256color"}),
    "ascii": (["--ascii"], {"NO_COLOR": "1"}),
    "words": (["--theme", "words"], {}),
    "dumb": ([], {"TERM": "dumb"}),
}
#: Each look at the clock takes this many seconds, so that the program's own deadlines come.
_GLANCE_SECONDS = 0.0002
#: A look this long outlasts the moment for which the program thinks before it draws.
_LONG_GLANCE_SECONDS = 0.005
#: A resize takes this long, which is time enough for a thinking program to draw again.
_RESIZE_SECONDS = 0.25
#: After this many real seconds, a program that has not come to wait for a key is taken to hang.
_PATIENCE_SECONDS = 120
#: A code that is not a style, such as ESC [ 5 H to go to row 5, or ESC [ ? 25 l to set a mode.
_CONTROL_CODE = re.compile(r"\x1b\[([?\d;]*[HJKhl])")
_STYLE_CODE = re.compile(r"\x1b\[([\d;]*)m")
_real_monotonic = time.monotonic


class Killed(BaseException):
    """Ends a program at once, as a signal that cannot be caught would."""


class Screen(io.TextIOBase):
    """All three standard streams of a terminal. It keeps pictures apart from printed lines."""

    encoding = "utf-8"
    errors = "strict"

    def __init__(self, on_write):
        #: Everything that was written, with its escape codes.
        self.output = ""
        #: What was written while the full screen was not in use.
        self.printed = ""
        #: The rows of each picture so far.
        self.frames = []
        self.is_full_screen = False
        #: The rows of the picture with their style codes, by their number from 0.
        self.styled_rows = {}
        self._row = 0
        self._on_write = on_write

    def isatty(self):
        return True

    def fileno(self):
        return _null_device()

    def write(self, text):
        if not isinstance(text, str):
            raise TypeError("a screen takes text")
        if text:
            self._on_write()
        self.output += text
        first, *rest = _CONTROL_CODE.split(text)
        self._put(first)
        for code, following in zip(rest[::2], rest[1::2], strict=True):
            self._obey(code)
            self._put(following)
        return len(text)

    def rows(self):
        count = max(self.styled_rows, default=-1) + 1
        return [_STYLE_CODE.sub("", self.styled_rows.get(y, "")) for y in range(count)]

    def _put(self, text):
        if not self.is_full_screen:
            self.printed += _STYLE_CODE.sub("", text)
        elif _STYLE_CODE.sub("", text):
            self.styled_rows[self._row] = self.styled_rows.get(self._row, "") + text

    def _obey(self, code):
        if code in ("?1049h", "?1049l"):
            self.is_full_screen = code == "?1049h"
            self.styled_rows = {}
        elif code == "2J":
            self.styled_rows = {}
        elif code == "?2026l":
            self.frames.append(self.rows())
        elif code.endswith("H"):
            # The program always writes a row whole, from its first cell.
            self._row = int(code[:-1]) - 1
            self.styled_rows.pop(self._row, None)


class _Program(threading.Thread):
    """The command, with the keyboard and the clock that it is given. It runs only in its turn."""

    closed = False

    def __init__(self):
        super().__init__(daemon=True)
        self.now = 1000.0
        self.inputs = []
        #: How many more times it may find no input and go on thinking.
        self.rounds_of_thought = 0
        self.is_thinking = False
        #: When its present wait for input runs out.
        self.wakes_at = math.inf
        self.is_killed = False
        #: What ended it, which is SystemExit if it ended in the usual way.
        self.ending = None
        self._its_turn, self._tests_turn = threading.Semaphore(0), threading.Semaphore(0)
        self.start()

    def run(self):
        self._its_turn.acquire()
        try:
            main()
        except BaseException as ending:
            self.ending = ending
        # The command tunes the collector for a process of its own.
        gc.unfreeze()
        gc.enable()
        self._tests_turn.release()

    def take_turn(self):
        self._its_turn.release()
        assert self._tests_turn.acquire(timeout=_PATIENCE_SECONDS), "the program hangs"

    def read_clock(self):
        self.now += _GLANCE_SECONDS if self.rounds_of_thought else _LONG_GLANCE_SECONDS
        return self.now

    def listen(self, timeout, **_options):
        """Return the test's next inputs. A timeout of 0 means that the program is thinking."""
        self.is_thinking = timeout == 0
        if self.is_thinking and self.rounds_of_thought > 1:
            self.rounds_of_thought -= 1
            return []
        self.wakes_at = math.inf if timeout is None else self.now + timeout
        if not self.is_killed:
            self._tests_turn.release()
            self._its_turn.acquire()
        if self.is_killed:
            raise Killed
        inputs, self.inputs = self.inputs, []
        return inputs

    def raw_mode(self):
        return nullcontext()


class Player:
    """Runs `klondike` with `args`. Each action returns the Player once the program is idle.

    With `think=False` an action returns as soon as the program has answered it, and before the
    solver has done any work. `on_write` is called just before anything is shown.
    """

    #: The players whose programs are still running.
    running: ClassVar[list["Player"]] = []

    def __init__(
        self,
        *args,
        columns=80,
        rows=24,
        theme="plain",
        think=True,
        on_write=lambda: None,
        **environment,
    ):
        pytest.importorskip("termios")
        flags, variables = _THEMES[theme]
        self.size = columns, rows
        #: The lines that were printed in answer to the last action.
        self.said = []
        self._argv = ["klondike", *map(str, args), *flags]
        usual = {"TERM": "xterm", "COLORTERM": "", "NO_COLOR": "", "LC_ALL": "C.UTF-8"}
        self._environment = usual | variables | environment
        self._screen = Screen(on_write)
        self._program = _Program()
        self.running.append(self)
        self._send([], think)

    def press(self, keys, *, think=True):
        """Press each key in turn, and let the program answer one before the next."""
        said = []
        for key in keys:
            said += self.burst(key, think=think).said
        self.said = said
        return self

    def burst(self, *actions, think=True):
        """Send strings of keys, and clicks given as (x, y), before the program can answer any."""
        inputs = []
        for action in actions:
            if isinstance(action, str):
                inputs += [KEY_NAMES.get(key, key) for key in action]
            else:
                inputs += [Click(*action), Click(*action, released=True)]
        return self._send(inputs, think)

    def paste(self, text, *, think=True):
        return self._send([Pasted(character) for character in text], think)

    def click(self, place, *, right=False, think=True):
        """Click on a cell given as (x, y), or on the first place where a phrase is shown."""
        cell = self._cell(place)
        self._send([Click(*cell, right=right)], think)
        if self.is_running:
            self._send([Click(*cell, released=True, right=right)], think)
        return self

    def mouse_down(self, place, *, think=True):
        return self._send([Click(*self._cell(place))], think)

    def mouse_move(self, place, *, think=True):
        return self._send([Drag(*self._cell(place))], think)

    def mouse_up(self, place, *, think=True):
        return self._send([Click(*self._cell(place), released=True)], think)

    def drag(self, start, end):
        end = self._cell(end)
        return self.mouse_down(start).mouse_move(end).mouse_up(end)

    def resize(self, columns, rows, *, think=True):
        self.size = columns, rows
        self._program.now += _RESIZE_SECONDS
        # A terminal reports a new size by a signal, which reaches the program as Ctrl-L does.
        return self._send(["c-l"], think)

    def wait(self, seconds, *, think=True):
        """Let time pass, so that clocks tick and animations play."""
        program, said = self._program, []
        end = program.now + seconds
        while self.is_running and program.wakes_at <= end:
            program.now = max(program.now, program.wakes_at)
            said += self._send([], think).said
        program.now = max(program.now, end)
        self.said = said
        return self

    def think(self, rounds=math.inf):
        """Let the solver work until it is done, or has looked for a key so many times."""
        if self.is_thinking:
            self._program.rounds_of_thought = rounds
            self._take_turn()
        return self

    def quit(self, keys="q"):
        """Press the keys that end the program, and return its exit status."""
        self.press(keys, think=False)
        assert not self.is_running, self.text
        return self.status

    def kill(self):
        """End the program, and let it put no file in place on the way out."""
        if not self.is_running:
            return
        self._program.is_killed = True
        with patch("os.replace", side_effect=Killed):
            self._take_turn()

    @classmethod
    def kill_all(cls):
        while cls.running:
            cls.running.pop().kill()

    @property
    def is_running(self):
        return self._program.ending is None

    @property
    def is_thinking(self):
        return self.is_running and self._program.is_thinking

    @property
    def status(self):
        """Return the exit status, or None if the program is running or was killed."""
        return getattr(self._program.ending, "code", None)

    @property
    def output(self):
        """Return all that the program has written, with its escape codes."""
        return self._screen.output

    @property
    def frames(self):
        """Return the rows of every picture that has been drawn."""
        return self._screen.frames

    @property
    def rows(self):
        """Return the rows of the picture or, where there is none, all the lines printed."""
        if self._screen.is_full_screen:
            return self._screen.rows()
        return self._screen.printed.splitlines()

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def prose(self):
        """Return the text with single spaces, so that a phrase is found wherever its row ends."""
        return " ".join(self.text.split())

    @property
    def heard(self):
        """Return the lines of `said` as one string."""
        return " ".join(self.said)

    @property
    def fits(self):
        """Return whether no row is wider than the window."""
        return max(map(len, self.rows)) <= self.size[0]

    def shows(self, *phrases):
        """Return whether every phrase is on the screen."""
        return all(phrase in self.prose for phrase in phrases)

    def find(self, phrase):
        """Return the cell at which a phrase first appears."""
        for y, row in enumerate(self.rows):
            if phrase in row:
                return row.index(phrase), y
        pytest.fail(f"{phrase!r} is not shown in:\n{self.text}")

    def styles(self, y):
        """Return the style of each cell in a row, as the parameters of its escape code."""
        unstyled, *rest = _STYLE_CODE.split(self._screen.styled_rows.get(y, ""))
        styles = [""] * len(unstyled)
        for style, text in zip(rest[::2], rest[1::2], strict=True):
            styles += ["" if style == "0" else style] * len(text)
        return styles

    def style(self, place):
        x, y = self._cell(place)
        return self.styles(y)[x]

    def ink(self, place):
        """Return the index of a cell's foreground among the 256 colours, if it has one."""
        return _colour("38", self.style(place))

    def paper(self, place):
        """Return the index of a cell's background among the 256 colours, if it has one."""
        return _colour("48", self.style(place))

    def _cell(self, place):
        return self.find(place) if isinstance(place, str) else place

    def _send(self, inputs, think):
        assert self.is_running, f"the program has ended:\n{self.text}"
        self._program.inputs = inputs
        self._program.rounds_of_thought = math.inf if think else 0
        self._take_turn()
        return self

    def _take_turn(self):
        """Give the process to the program until it waits, and raise any error that ends it."""
        program, already_printed = self._program, len(self._screen.printed)
        with pytest.MonkeyPatch.context() as patches:
            patches.setattr(Terminal, "_keyboard", program)
            patches.setattr(Terminal, "size", self.size)
            patches.setattr(Terminal, "now", property(lambda _: program.read_clock()))
            patches.setattr(time, "monotonic", _monotonic)
            patches.setattr(os, "fsync", lambda _: None)
            patches.setattr("locale.getencoding", lambda: "utf-8")
            patches.setattr("sys.argv", self._argv)
            for name in ("sys.stdin", "sys.stdout", "sys.stderr"):
                patches.setattr(name, self._screen)
            for name, value in self._environment.items():
                patches.setenv(name, value)
            program.take_turn()
        self.said = self._screen.printed[already_printed:].splitlines()
        if not self.is_running:
            program.join()
            if not isinstance(program.ending, SystemExit | Killed):
                raise program.ending


@pytest.fixture(autouse=True)
def no_player_left(games_dir):
    """End the programs that a test leaves running. A module that makes Players imports this."""
    yield
    Player.kill_all()


def _monotonic():
    """Return a program's own time in its thread, and the real time anywhere else."""
    thread = threading.current_thread()
    return thread.read_clock() if isinstance(thread, _Program) else _real_monotonic()


def _colour(layer, style):
    match = re.search(rf"\b{layer};5;(\d+)", style)
    return int(match[1]) if match else None


@cache
def _null_device():
    """Return a descriptor that has no modes for the program to change."""
    return os.open(os.devnull, os.O_RDWR)
