"""The program on a real pseudo-terminal, seen through a terminal emulator."""

import os
import termios
import time

import pexpect
import pyte

from tests.support import KLONDIKE

PATIENCE = 60
FRAME_START, FRAME_END = b"\x1b[?2026h", b"\x1b[?2026l"
_OF_THE_TERMINAL = ("LC_", "NO_COLOR", "COLORTERM")


class Window:
    """It takes in whole pictures, one at a time: a test sees each, and none half drawn."""

    def __init__(self, *args, command=KLONDIKE, columns=80, rows=24, **env):
        self.screen = pyte.Screen(columns, rows)
        self.output = self._unread = b""
        self._stream = pyte.ByteStream(self.screen)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_OF_THE_TERMINAL)}
        self.child = pexpect.spawn(
            command[0],
            [*command[1:], *map(str, args)],
            env=inherited | {"TERM": "xterm", "LANG": "C.UTF-8"} | env,
            dimensions=(rows, columns),
        )
        self.child.delaybeforesend = None
        self.child.ptyproc.delayafterclose = 0.01

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def is_cooked(self):
        wanted = termios.ECHO | termios.ICANON | termios.ISIG
        return termios.tcgetattr(self.child.child_fd)[3] & wanted == wanted

    def send(self, keys):
        self.child.send(keys)
        return self

    def wait(self, *phrases, gone=None):
        return self.until(
            lambda text: all(p in text for p in phrases) and not (gone and gone in text)
        )

    def until(self, is_ready):
        deadline = time.monotonic() + PATIENCE
        while not is_ready(self.text):
            assert time.monotonic() < deadline, self.text
            assert self._read() or is_ready(self.text), self.text
        return self

    def finish(self):
        """Wait for the program to end, and give its exit status."""
        self.until(lambda _: not self._read())
        return self.child.wait()

    def find(self, phrase):
        return next(
            (row.index(phrase), y) for y, row in enumerate(self.screen.display) if phrase in row
        )

    def click(self, x, y):
        return self.drag((x, y), (x, y))

    def right_click(self, x, y):
        return self.send(f"\x1b[<2;{x + 1};{y + 1}M\x1b[<2;{x + 1};{y + 1}m")

    def drag(self, start, end):
        return self.send(
            f"\x1b[<0;{start[0] + 1};{start[1] + 1}M\x1b[<0;{end[0] + 1};{end[1] + 1}m"
        )

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.child.setwinsize(rows, columns)
        return self

    def _read(self):
        if FRAME_END not in self._unread:
            try:
                self._unread += self.child.read_nonblocking(2**16, timeout=0.05)
            except pexpect.TIMEOUT:
                pass
            except pexpect.EOF:
                # What followed the last picture may have come in the same read.
                last, self._unread = self._unread, b""
                self.output += last
                self._stream.feed(last)
                return False
        frame, end, rest = self._unread.partition(FRAME_END)
        # A read may stop within the code that starts a picture.
        begun = any(frame.endswith(FRAME_START[:n]) for n in range(1, len(FRAME_START)))
        if end or not (begun or FRAME_START in frame):
            self.output += frame + end
            self._stream.feed(frame + end)
            self._unread = rest
        return True
