"""Policies that are programs in any language, named as ``exec:COMMAND``."""

from __future__ import annotations

import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from queue import Empty, SimpleQueue
from random import Random
from typing import Any, Final

from klondike.engine.view import View
from klondike.errors import SimulationError
from klondike.formats.json_output import view_json
from klondike.simulation.checksums import checksum_words, imported_by, own_modules, read_source

_RESIGN: Final = "resign"
#: Any other file in a command may be one that the bot writes.
_SCRIPTS: Final = ".py .js .mjs .ts .rb .pl .lua .php .r .jl .sh .ps1 .awk .jar .java .go"
_SUPERVISOR: Final = Path(__file__).with_name("supervisor.py")
_LONGEST_LINE: Final = 4096
# On Windows, Ctrl-C cannot break into a wait.
_WAIT_SECONDS: Final = 0.1


class Bot:
    """One process plays game after game, until a game ends in its fault."""

    def __init__(self, command: list[str], folder: str) -> None:
        self._command = command
        self._folder = Path(folder)
        self._process: _Process | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return Bot, (self._command, str(self._folder))

    def __call__(self, view: View, rng: Random) -> str | None:
        answer = self._ask(json.dumps(view_json(view)).encode() + b"\n", is_new_game=not view.moves)
        move = answer.decode("utf-8-sig", errors="replace").strip()
        return None if move.lower() == _RESIGN else move

    def checksums(self) -> str:
        """Return the words of a row's settings that identify this bot.

        They cover the scripts that its command names, or else the program if it is named by a
        path, and the user's own modules that Python would import.
        """
        named = [self._folder / word for word in self._command[1:]]
        scripts = [path for path in named if path.suffix.lower() in _SCRIPTS.split()]
        code = 0
        imports: dict[str, bytes] = {}
        for path in filter(os.path.isfile, scripts or [self._folder / self._command[0]]):
            text = read_source(path)
            code = zlib.crc32(text.replace(b"\r\n", b"\n"), code)
            if path.suffix.lower() == ".py":
                imports |= own_modules(imported_by(text), str(path.parent))
        run_as_main = [f"{name}.__main__" for flag, name in pairwise(self._command) if flag == "-m"]
        imports |= own_modules(run_as_main, str(self._folder))
        return checksum_words(f"{code:08x}", imports)

    def stop(self, *, at_once: bool = False) -> None:
        if process := self._process:
            self._process = None
            process.end(at_once=at_once)

    def _ask(self, question: bytes, *, is_new_game: bool) -> bytes:
        if self._process and not is_new_game:
            return self._process.ask(question)
        # What a bot did after its last game is no fault of this one's.
        if self._process and self._process.is_quiet:
            with suppress(_ExitedError):
                return self._process.ask(question)
        self.stop(at_once=True)
        # A cluster's worker may not have the folder.
        folder = str(self._folder) if self._folder.is_dir() else None
        self._process = _Process(self._command, folder)
        return self._process.ask(question)


def find_bot(command: str, here: Path) -> Bot:
    splitter = shlex.shlex(command, posix=True)
    splitter.whitespace_split, splitter.commenters = True, ""
    if sys.platform == "win32":
        splitter.escape = ""
    try:
        words = list(splitter)
    except ValueError as error:
        raise SimulationError(f"cannot split the command {command!r:.60}: {error}") from None
    if not words:
        raise SimulationError("exec: needs a command, as in 'exec:python3 bot.py'")
    program = words[0]
    is_path = Path(program).name != program
    if not shutil.which(here / program if is_path else program):
        is_here = os.path.isfile(here / program)  # noqa: PTH113 - any name is safe
        advice = "write its interpreter before it, or make it executable and give its path"
        raise SimulationError(
            f"cannot run {program!r:.60}: {advice if is_here else 'there is no such program'}"
        )
    return Bot(words, str(here))


class BotError(Exception):
    """A bot broke the protocol."""


class _ExitedError(BotError):
    """It had exited before it read the question."""


class _Process:
    """A running bot, which answers a line with a line."""

    def __init__(self, command: Sequence[str], folder: str | None) -> None:
        # The bot's end of its input stays open here too, which shows what it has left unread.
        self._unread, self._input = os.pipe()
        theirs, self._lifeline = os.pipe()
        self._open = [self._unread, self._input, self._lifeline]
        try:
            lifeline, options = _passing(theirs)
            self._supervisor = subprocess.Popen(
                [sys.executable, "-I", "-S", str(_SUPERVISOR), str(lifeline), *command],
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
        self._supervisor.wait()

    def _next_output(self, question: bytes) -> bytes:
        output = None
        while output is None:
            with suppress(Empty):
                output = self._output.get(timeout=_WAIT_SECONDS)
        if output:
            return output
        self._close(self._input)
        kind = _ExitedError if os.read(self._unread, len(question)) == question else BotError
        raise kind(f"the bot exited with status {self._supervisor.wait()}")

    def _listen(self) -> None:
        assert self._supervisor.stdout
        with self._supervisor.stdout as output:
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
