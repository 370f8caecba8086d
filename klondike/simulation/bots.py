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
#: Only a command's files with these endings are code. Any other may be one that the bot writes.
_SCRIPT_ENDINGS: Final = ".py .js .mjs .ts .rb .pl .lua .php .r .jl .sh .ps1 .awk .jar .java .go"
_SUPERVISOR: Final = Path(__file__).with_name("supervisor.py")
_LONGEST_LINE: Final = 4096
#: Reading stops once this many pieces of output wait. The rest of a flood stays in the pipe.
_MOST_WAITING_CHUNKS: Final = 4096
#: Waiting is done in short spells, because on Windows Ctrl-C cannot break into a wait.
_WAIT_SECONDS: Final = 0.1


class Bot:
    """A policy that asks another program for each move.

    One process plays game after game. A new one is started after any policy error.
    """

    def __init__(self, command: list[str], folder: str) -> None:
        self._command = command
        self._folder = Path(folder)
        self._process: _Process | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle only the command and its folder, since each worker starts its own process."""
        return Bot, (self._command, str(self._folder))

    def __call__(self, view: View, rng: Random) -> str | None:
        """Return the bot's move, or None if it resigns."""
        question = json.dumps(view_json(view)).encode() + b"\n"
        answer = self._ask(question, is_new_game=view.moves == 0)
        move = answer.decode("utf-8-sig", errors="replace").strip()
        return None if move.lower() == _RESIGN else move

    def checksums(self) -> str:
        """Return the text "code=... imports=...", by which a row records this bot's code.

        "code" is the checksum of the scripts in the command, such as bot.py in "python3 bot.py".
        With no script, it is that of the program, such as "./bot". "imports" covers the user's own
        modules that a Python script imports, or that "python3 -m" runs.
        """
        program, *arguments = [self._folder / word for word in self._command]
        scripts = [path for path in arguments if path.suffix.lower() in _SCRIPT_ENDINGS.split()]
        code = 0
        imports: dict[str, bytes] = {}
        for path in filter(os.path.isfile, scripts or [program]):
            text = read_source(path)
            code = zlib.crc32(text.replace(b"\r\n", b"\n"), code)
            if path.suffix.lower() == ".py":
                imports |= own_modules(imported_by(text), str(path.parent))
        run_as_main = [f"{name}.__main__" for flag, name in pairwise(self._command) if flag == "-m"]
        imports |= own_modules(run_as_main, str(self._folder))
        return checksum_words(f"{code:08x}", imports)

    def stop(self, *, at_once: bool = False) -> None:
        """End the bot's process. Unless `at_once`, it first has a moment to exit by itself."""
        if process := self._process:
            self._process = None
            process.end(at_once=at_once)

    def _ask(self, question: bytes, *, is_new_game: bool) -> bytes:
        """Return the bot's answer. A process is started if there is none that is fit to play."""
        if self._process and not is_new_game:
            return self._process.ask(question)
        # A bot that has exited or written anything since its last game is restarted, with no error.
        if self._process and self._process.is_quiet:
            with suppress(_ExitedError):
                return self._process.ask(question)
        self.stop(at_once=True)
        # A cluster's worker may not have the user's folder, and then runs the bot in its own.
        folder = str(self._folder) if self._folder.is_dir() else None
        self._process = _Process(self._command, folder)
        return self._process.ask(question)


def find_bot(command: str, folder: Path) -> Bot:
    """Return the bot for a command that is run in `folder`, or raise if it cannot be run."""
    words = _split_command(command)
    if not words:
        raise SimulationError("exec: needs a command, as in 'exec:python3 bot.py'")
    program = words[0]
    is_path = Path(program).name != program
    if shutil.which(folder / program if is_path else program):
        return Bot(words, str(folder))
    if os.path.isfile(folder / program):  # noqa: PTH113 - Path raises for a very long name.
        advice = "write its interpreter before it, or make it executable and give its path"
    else:
        advice = "there is no such program"
    raise SimulationError(f"cannot run {program!r:.60}: {advice}")


def _split_command(command: str) -> list[str]:
    """Split a command into words as a shell does. On Windows a backslash escapes nothing."""
    splitter = shlex.shlex(command, posix=True)
    splitter.whitespace_split = True
    splitter.commenters = ""
    if sys.platform == "win32":
        splitter.escape = ""
    try:
        return list(splitter)
    except ValueError as error:
        raise SimulationError(f"cannot split the command {command!r:.60}: {error}") from None


class BotError(Exception):
    """A bot broke the protocol."""


class _ExitedError(BotError):
    """The bot had exited before it read the question."""


class _Process:
    """A running bot, which answers a line with a line."""

    def __init__(self, command: Sequence[str], folder: str | None) -> None:
        # The reading end of the bot's input is kept open here too, so that after the bot exits we
        # can tell whether it read the last question.
        self._input_reader, self._input = os.pipe()
        # The bot is run by supervisor.py, which can end it even if this process is killed. The
        # lifeline is a pipe that tells the supervisor when to do so.
        supervisors_end, self._lifeline = os.pipe()
        self._open_descriptors = [self._input_reader, self._input, self._lifeline]
        try:
            lifeline, options = _pass_to_child(supervisors_end)
            self._supervisor = subprocess.Popen(
                [sys.executable, "-I", "-S", str(_SUPERVISOR), str(lifeline), *command],
                stdin=self._input_reader,
                stdout=subprocess.PIPE,
                bufsize=0,
                cwd=folder,
                **options,
            )
        except OSError:
            self._close(*self._open_descriptors)
            raise
        finally:
            os.close(supervisors_end)
        #: The bot's output that has not been taken yet. An empty chunk marks its end.
        self._output: SimpleQueue[bytes] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_quiet(self) -> bool:
        """Whether the bot is running, and has written nothing since its last answer."""
        return self._output.empty()

    def ask(self, question: bytes) -> bytes:
        """Send a line and return the line that answers it. Any other reply raises BotError."""
        wrote_unasked = not self.is_quiet
        os.write(self._input, question)
        answer = b""
        while b"\n" not in answer:
            answer += self._next_output(question)
            if len(answer) > _LONGEST_LINE and b"\n" not in answer[:_LONGEST_LINE]:
                raise BotError(f"the bot wrote over {_LONGEST_LINE:,} bytes for a move")
        line, _, more = answer.partition(b"\n")
        if more or wrote_unasked:
            shown = line.decode(errors="replace").strip()
            raise BotError(f"the bot wrote more than one line for a move, from {shown!r:.24}")
        return line

    def end(self, *, at_once: bool) -> None:
        """End the bot and every process that it started, and wait until they are gone."""
        # Any byte on the lifeline pipe has the supervisor kill the bot at once. If the pipe is only
        # closed, the bot first has a moment to exit by itself.
        if at_once and self._lifeline in self._open_descriptors:
            with suppress(OSError):
                os.write(self._lifeline, b"!")
        self._close(*self._open_descriptors)
        self._supervisor.wait()

    def _next_output(self, question: bytes) -> bytes:
        """Wait for more of the bot's output and return it, or raise BotError if it has exited.

        The error is an _ExitedError if the bot never read `question`, so that a new bot can be
        asked instead.
        """
        output = None
        while output is None:
            with suppress(Empty):
                output = self._output.get(timeout=_WAIT_SECONDS)
        if output:
            return output
        # The writing end is closed first, so that reading an empty pipe does not wait for ever.
        self._close(self._input)
        is_question_unread = os.read(self._input_reader, len(question)) == question
        message = f"the bot exited with status {self._supervisor.wait()}"
        if is_question_unread:
            raise _ExitedError(message)
        raise BotError(message)

    def _listen(self) -> None:
        """Copy the bot's output to the queue, in a thread of its own, and then queue b"".

        Copying stops when the output ends, or when the bot has flooded the queue.
        """
        assert self._supervisor.stdout
        with self._supervisor.stdout as output:
            while self._output.qsize() < _MOST_WAITING_CHUNKS:
                chunk = output.read(_LONGEST_LINE)
                if not chunk:
                    break
                self._output.put(chunk)
        self._output.put(b"")

    def _close(self, *descriptors: int) -> None:
        for descriptor in descriptors:
            self._open_descriptors.remove(descriptor)
            os.close(descriptor)


def _pass_to_child(descriptor: int) -> tuple[int, dict[str, Any]]:
    """Return the number that a pipe will have in a child process, and options for `Popen`.

    The options pass the pipe on, and keep Ctrl-C from reaching the child.
    """
    if sys.platform == "win32":
        import msvcrt

        handle = msvcrt.get_osfhandle(descriptor)
        os.set_handle_inheritable(handle, True)
        return handle, {
            "startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [handle]}),
            "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP,
        }
    return descriptor, {"pass_fds": [descriptor], "start_new_session": True}
