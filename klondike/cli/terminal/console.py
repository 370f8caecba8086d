"""The full-screen terminal: drawing, waiting for input, and restoring its modes on the way out.

Use it like this:

    with Terminal(display) as terminal:
        while True:
            terminal.draw(lines_for(*terminal.size))
            for key in terminal.read():
                ...
"""

from __future__ import annotations

import gc
import os
import re
import signal
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Final, Self, TextIO

from klondike.cli.render.display import Display, Spans
from klondike.cli.streams import console_mode, takes_escape_codes
from klondike.cli.terminal.inputs import Click, Drag, Input

if TYPE_CHECKING:
    from klondike.cli.terminal.keyboard import Keyboard

#: Windows sends no signal when its window changes size.
_RESIZE_POLL: Final = 0.25
_INTERRUPT: Final = "c-c"
_SUSPEND: Final = "c-z"
_REPAINT: Final = "c-l"
#: By convention, the exit status is this plus the number of the signal.
_KILLED_BY_SIGNAL: Final = 128
# The alternate screen, with no cursor and no wrapping, and with pastes marked.
_SCREEN_ON: Final = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
_SCREEN_OFF: Final = "\x1b[?2004l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h"
# Presses, drags and releases, but not every movement of the mouse.
_MOUSE_ON: Final = "\x1b[?1000h\x1b[?1002h\x1b[?1006h"
_MOUSE_OFF: Final = "\x1b[?1006l\x1b[?1002l\x1b[?1000l"
# The flags of a Windows console's input mode, as SetConsoleMode names them.
_ENABLE_MOUSE_INPUT: Final = 0x10
_ENABLE_INSERT_MODE: Final = 0x20
_ENABLE_QUICK_EDIT_MODE: Final = 0x40
_ENABLE_EXTENDED_FLAGS: Final = 0x80
_ERASE_SCREEN: Final = "\x1b[2J"
_ERASE_TO_RIGHT: Final = "\x1b[K"
# Synchronized output: a terminal that supports it shows a frame all at once, with no tearing.
_BEGIN_FRAME: Final = "\x1b[?2026h"
_END_FRAME: Final = "\x1b[?2026l"
_STYLE: Final = re.compile(r"\x1b\[[\d;]*m")
_FRAME_SECONDS: Final = 1 / 30


class Terminal:
    """Draws pictures on the full screen, and reads keys and clicks.

    Where escape codes are not understood it is `dumb`, and prints each picture below the last.
    In the words theme it is dumb too, and is given lines to say in place of pictures.
    """

    def __init__(self, display: Display, *, mouse: bool = True) -> None:
        self._set_display(display)
        self._mouse = mouse
        #: Where the pointer has been dragged to, until its button comes up.
        self.drag: Drag | None = None
        #: Whether the current screen uses [ as a key. If so, Esc and then [ count as two keys after
        #: a short pause, and not as the start of an escape sequence.
        self.uses_bracket_key = False
        self._queued_inputs: deque[Input] = deque()
        self._shown: list[str] = []
        self._shown_size: tuple[int, int] | None = None
        #: What `read` will raise to end the program, once the waiting keys are handed over.
        self._exit: BaseException | None = None
        #: The files and the blocked signals to release on the way out.
        self._resources = ExitStack()
        #: The terminal's modes to restore, on the way out and also at Ctrl-Z.
        self._modes = ExitStack()
        self._suspended_for = 0.0

    def __enter__(self) -> Self:
        """Choose where keys are read from, and put the terminal in raw, full-screen mode."""
        self._keys_file = sys.stdin
        if sys.platform != "win32":
            # Signals are held back until the keyboard is loaded, which then handles them.
            signal.pthread_sigmask(signal.SIG_BLOCK, self._handlers())
            self._resources.callback(signal.pthread_sigmask, signal.SIG_UNBLOCK, self._handlers())
            if not sys.stdin.isatty():
                # A pipe brought the game, so keys come from the terminal that we draw on.
                with suppress(OSError):
                    name = os.ttyname(sys.stdout.fileno())
                    self._keys_file = self._resources.enter_context(Path(name).open())
        self._enter_modes()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._modes.close()
        self._resources.close()

    @cached_property
    def _keyboard(self) -> Keyboard:
        """The keyboard, which is slow to load and so is not loaded before the first picture."""
        from klondike.cli.terminal.keyboard import Keyboard

        # The garbage collector is told to skip all that is loaded so far, since scanning it would
        # delay the answer to a key.
        gc.freeze()
        keyboard = Keyboard(self._keys_file)
        self._resources.callback(keyboard.close)
        if sys.platform != "win32":
            for number, handler in self._handlers().items():
                keyboard.on_signal(number, handler)
            signal.pthread_sigmask(signal.SIG_UNBLOCK, self._handlers())
        return keyboard

    def _handlers(self) -> dict[int, Callable[[int], None]]:
        """Return the handler for each signal that concerns a program on the full screen."""
        endings = (signal.SIGHUP, signal.SIGINT, signal.SIGQUIT, signal.SIGTERM)
        return {
            **dict.fromkeys(endings, self._exit_on),
            signal.SIGWINCH: lambda _: self._queued_inputs.append(_REPAINT),
            signal.SIGTSTP: lambda _: self._queued_inputs.append(_SUSPEND),
        }

    def change_to(self, display: Display) -> None:
        """Change the theme, and leave or enter the full screen if the new theme needs that.

        The words theme, which is for screen readers, is the only one that prints plain lines.
        """
        changes_screen = display.words != self._display.words
        if changes_screen:
            self._modes.close()
        self._set_display(display)
        if changes_screen:
            self._enter_modes()

    def say(self, lines: Sequence[str]) -> None:
        """Print some lines below whatever is on the screen."""
        self._write("".join(f"{line}\n" for line in lines))

    @property
    def size(self) -> tuple[int, int]:
        """The window's columns and rows."""
        columns = rows = 0
        with suppress(OSError):
            columns, rows = os.get_terminal_size(sys.stdout.fileno())
        return columns or 80, rows or 24

    @property
    def now(self) -> float:
        """Seconds on a clock that stands still while the program is suspended."""
        return time.monotonic() - self._suspended_for

    @property
    def wiped(self) -> bool:
        """Whether the picture has been lost since it was drawn, as it is by Ctrl-Z."""
        return self._shown_size is None and not self.dumb

    def draw(self, lines: Sequence[Spans]) -> None:
        """Show `lines`, rewriting only the rows that changed."""
        if self.dumb:
            self._print(lines)
            return
        columns, height = size = self.size
        codes = []
        if size != self._shown_size:
            codes.append(_ERASE_SCREEN)
            self._shown, self._shown_size = [], size
        rows = [self._display.render(line) for line in lines[:height]]
        changed = [
            (y, row)
            for y, (row, old) in enumerate(zip_longest(rows, self._shown, fillvalue=""))
            if row != old
        ]
        for y, row in changed:
            # A full row leaves the cursor on its last cell, so erasing to the right would wipe that
            # cell. So only a shorter row is followed by the code to erase.
            is_short = len(_STYLE.sub("", row)) < columns
            move_to_row = f"\x1b[{y + 1}H"
            codes.append(move_to_row + row)
            if is_short:
                codes.append(_ERASE_TO_RIGHT)
        self._shown = rows
        if codes:
            self._write("".join([_BEGIN_FRAME, *codes, _END_FRAME]))

    def read(self, timeout: float | None = None) -> list[Input]:
        """Return all that has been typed or clicked, waiting up to `timeout` seconds for it.

        An empty list may also mean that the screen needs drawing again. Ctrl-C raises
        KeyboardInterrupt and a hang-up raises SystemExit, but only after any earlier keys have
        been returned.
        """
        if not self._queued_inputs and not self._exit:
            if sys.platform == "win32" and timeout is None:
                timeout = _RESIZE_POLL
            self._listen(timeout)
        controls: dict[Input, Callable[[], None]] = {
            _INTERRUPT: self._interrupt,
            _SUSPEND: self._suspend,
            _REPAINT: self._repaint,
        }
        inputs: list[Input] = []
        # A control key is obeyed only at the front of the queue, so earlier keys are played first.
        if self._queued_inputs and self._queued_inputs[0] in controls:
            controls[self._queued_inputs.popleft()]()
        while self._queued_inputs and self._queued_inputs[0] not in controls:
            inputs.append(self._queued_inputs.popleft())
        if self._exit and not inputs:
            raise self._exit
        return [event for event in inputs if self._mouse or not isinstance(event, Click)]

    def _set_display(self, display: Display) -> None:
        self._display = display
        self.dumb = display.words or not takes_escape_codes()

    def _listen(self, timeout: float | None) -> None:
        """Wait for the keyboard, and queue its keys and clicks. A drag only updates `drag`."""
        for event in self._keyboard.listen(timeout, uses_bracket_key=self.uses_bracket_key):
            # Only the latest drag is kept, and none is queued, so a slow screen never falls behind.
            self.drag = event if isinstance(event, Drag) and self._mouse else None
            if not isinstance(event, Drag):
                self._queued_inputs.append(event)
        if self._keyboard.closed:
            self._exit = self._exit or SystemExit(0)

    def _exit_on(self, number: int) -> None:
        """Handle a signal such as SIGTERM, by making the next `read` end the program."""
        interrupted = number == signal.SIGINT
        self._exit = KeyboardInterrupt() if interrupted else SystemExit(_KILLED_BY_SIGNAL + number)

    def _interrupt(self) -> None:
        raise KeyboardInterrupt

    def _repaint(self) -> None:
        """Forget what is on the screen, so that the next `draw` writes every row."""
        self._shown_size = None

    def _suspend(self) -> None:
        """Give the terminal back and stop, as Ctrl-Z does. This returns when the job goes on."""
        if sys.platform == "win32":
            return
        began = time.monotonic()
        self._modes.close()
        self._keyboard.on_signal(signal.SIGTSTP, None)
        # Like a real Ctrl-Z, this stops the whole process group, so a wrapper script stops too.
        os.kill(0, signal.SIGTSTP)
        self._suspended_for += time.monotonic() - began
        self._keyboard.on_signal(signal.SIGTSTP, self._handlers()[signal.SIGTSTP])
        self._enter_modes()

    def _enter_modes(self) -> None:
        """Turn on raw keys, the full screen and the mouse. Closing `_modes` turns them off."""
        if sys.platform == "win32":
            self._modes.enter_context(self._keyboard.raw_mode())
        else:
            self._modes.enter_context(_raw_mode(self._keys_file))
        self._shown, self._shown_size = [], None
        if self.dumb:
            return
        self._modes.callback(self._write, _SCREEN_OFF)
        self._write(_SCREEN_ON)
        if self._mouse:
            if sys.platform == "win32":
                self._modes.enter_context(_windows_mouse_mode())
            self._modes.callback(self._write, _MOUSE_OFF)
            self._write(_MOUSE_ON)

    def _print(self, lines: Sequence[Spans]) -> None:
        """Print a picture below the last one, unless it is the same."""
        rows = [self._display.render(line) for line in lines]
        if rows != self._shown:
            self._shown = rows
            self.say(["", *rows])

    def _write(self, text: str) -> None:
        try:
            sys.stdout.write(text)
            sys.stdout.flush()
        except OSError:
            # The terminal has gone. The next read ends the program, after the caller has saved.
            self._exit = self._exit or SystemExit(0)


@contextmanager
def _raw_mode(file: TextIO) -> Iterator[None]:
    """Make each key arrive at once, without being echoed, until the context ends.

    `tty.setraw` is not used, because it would also change how output is written.
    """
    import termios
    import tty

    with ExitStack() as stack:
        with suppress(termios.error):
            mode = termios.tcgetattr(file)
            # Restoring the mode fails if the terminal has hung up, and that failure is ignored.
            stack.enter_context(suppress(termios.error))
            stack.callback(termios.tcsetattr, file, termios.TCSANOW, termios.tcgetattr(file))
            mode[tty.LFLAG] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
            mode[tty.IFLAG] &= ~(termios.IXON | termios.IXOFF | termios.ICRNL | termios.INLCR)
            mode[tty.CC][termios.VMIN] = 1
            termios.tcsetattr(file, termios.TCSANOW, mode)
            # Another program may have left the terminal non-blocking. Writing a large frame would
            # then fail half way, so blocking is turned on.
            os.set_blocking(file.fileno(), True)
        yield


@contextmanager
def _windows_mouse_mode() -> Iterator[None]:
    """Make a Windows console send clicks to the program, until the context ends.

    This turns off Quick Edit mode, in which the console keeps clicks for selecting text.
    """
    # This name gives the console's input even when standard input is a pipe.
    console = os.open("CONIN$", os.O_RDWR)
    with ExitStack() as stack:
        stack.callback(os.close, console)
        if (mode := console_mode(console)) is not None:
            if not mode & _ENABLE_EXTENDED_FLAGS:
                # Without that flag, the console does not report Insert and Quick Edit modes. Both
                # are on by default, so they are added to the mode that will be restored.
                mode |= _ENABLE_EXTENDED_FLAGS | _ENABLE_INSERT_MODE | _ENABLE_QUICK_EDIT_MODE
            stack.callback(console_mode, console, mode)
            console_mode(console, (mode | _ENABLE_MOUSE_INPUT) & ~_ENABLE_QUICK_EDIT_MODE)
        yield


def animate(terminal: Terminal, frames: Iterable[list[Spans]]) -> list[Input]:
    """Show frames until a key, a click or a resize, and return the input that came meanwhile."""
    size, due = terminal.size, time.monotonic()
    inputs: list[Input] = []
    for frame in frames:
        terminal.draw(frame)
        due += _FRAME_SECONDS
        while True:
            inputs += terminal.read(max(0, due - time.monotonic()))
            # Releasing a mouse button does not stop the animation, since that may only be the end
            # of the click that started it.
            acted = not all(isinstance(event, Click) and event.released for event in inputs)
            if acted or terminal.size != size:
                return inputs
            if time.monotonic() >= due:
                break
    return inputs
