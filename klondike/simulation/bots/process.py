"""A running bot, which answers a line with a line."""

from __future__ import annotations

import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, Final

_WARDEN: Final = Path(__file__).with_name("warden.py")
_LONGEST_LINE: Final = 4096
# A long wait would keep out the watchdog, and Ctrl-C on Windows.
_WAIT_SECONDS: Final = 0.1


class BotError(Exception):
    """A bot broke the protocol."""


class BotLeftError(BotError):
    """It had exited before it read the question."""


class BotProcess:
    def __init__(self, command: Sequence[str], folder: str | None) -> None:
        # The bot's end of its input stays open here too, which shows what it has left unread.
        self._unread, self._input = os.pipe()
        theirs, self._lifeline = os.pipe()
        self._open = [self._unread, self._input, self._lifeline]
        try:
            lifeline, options = _passing(theirs)
            self._warden = subprocess.Popen(
                [sys.executable, "-I", "-S", str(_WARDEN), str(lifeline), *command],
                stdin=self._unread,
                stdout=subprocess.PIPE,
                bufsize=0,
                cwd=folder,
                **options,
            )
        except OSError:
            self._close(*self._open)
            raise
        finally:
            os.close(theirs)
        #: What it has written and no one has taken, then b"" at its end.
        self._output: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_quiet(self) -> bool:
        """Whether it is running, and has written nothing since its last answer."""
        return self._output.empty()

    def ask(self, question: bytes) -> bytes:
        is_early = not self.is_quiet
        os.write(self._input, question)
        answer = b""
        while b"\n" not in answer:
            answer += self._next_output(question)
            if len(answer) > _LONGEST_LINE and b"\n" not in answer[:_LONGEST_LINE]:
                raise BotError(f"the bot wrote over {_LONGEST_LINE:,} bytes for a move")
        line, _, more = answer.partition(b"\n")
        if more or is_early:
            shown = line.decode(errors="replace").strip()
            raise BotError(f"the bot wrote more than one line for a move, from {shown!r:.24}")
        return line

    def end(self, *, at_once: bool) -> None:
        """Return when the bot and all that it started are gone."""
        if at_once and self._lifeline in self._open:
            with suppress(OSError):
                os.write(self._lifeline, b"!")
        self._close(*self._open)
        self._warden.wait()

    def _next_output(self, question: bytes) -> bytes:
        output = None
        while output is None:
            with suppress(Empty):
                output = self._output.get(timeout=_WAIT_SECONDS)
        if output:
            return output
        self._close(self._input)
        kind = BotLeftError if os.read(self._unread, len(question)) == question else BotError
        raise kind(f"the bot exited with status {self._warden.wait()}")

    def _listen(self) -> None:
        assert self._warden.stdout
        with self._warden.stdout as output:
            # Reading stops at a flood, which then waits in the pipe and takes no memory.
            while self._output.qsize() < _LONGEST_LINE and (chunk := output.read(_LONGEST_LINE)):
                self._output.put(chunk)
        self._output.put(b"")

    def _close(self, *descriptors: int) -> None:
        for descriptor in descriptors:
            self._open.remove(descriptor)
            os.close(descriptor)


def _passing(descriptor: int) -> tuple[int, dict[str, Any]]:
    """A pipe's number in a child, and the options that pass it on and keep Ctrl-C from it."""
    if sys.platform == "win32":
        import msvcrt

        handle = msvcrt.get_osfhandle(descriptor)
        os.set_handle_inheritable(handle, True)
        return handle, {
            "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]}),
            "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP,
        }
    return descriptor, {"pass_fds": [descriptor], "start_new_session": True}
