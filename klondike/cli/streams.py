"""The standard streams, made safe to write to, and what lies at their other end."""

from __future__ import annotations

import atexit
import errno
import io
import os
import sys
from typing import Any, Final, TextIO

import click

# These are exit statuses. Click itself gives 2 for a mistake in the command line.
BAD_DATA: Final = 1
INTERRUPTED: Final = 130

# Windows reports a closed pipe as an invalid argument.
_CLOSED_PIPE: Final = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
#: A Windows console needs ENABLE_PROCESSED_OUTPUT and ENABLE_VIRTUAL_TERMINAL_PROCESSING.
_ESCAPE_CODES_MODE: Final = 0x1 | 0x4


def tell(message: str) -> None:
    """Print a message on standard error, after the program's name."""
    click.echo(f"klondike: {message}", err=True)


def slow_solver_notice() -> str:
    """Return one row of text on what to install to compile the solver, or "" if it is compiled."""
    from klondike.solver import COMPILED

    if COMPILED:
        return ""
    tools = {"win32": "the C++ Build Tools", "darwin": "Xcode's compiler"}
    lacking = tools.get(sys.platform, "gcc and python3-dev")
    return f"the solver is interpreted, so slow: get {lacking}, and reinstall"


def mention_slow_solver() -> None:
    """Tell the user if the solver is not compiled."""
    if notice := slow_solver_notice():
        tell(notice)


class _Outlet(io.FileIO):
    """A file that drops all that is written after a failure, so the command can still finish."""

    broken = False

    def write(self, data: Any, /) -> int:
        """Write the data or, after a failure, drop it and report it as written.

        Only the first failure of standard output is raised, and not if it is a closed pipe.
        """
        if not self.broken:
            try:
                return super().write(data)
            except OSError as error:
                self.broken = True
                if self.name == "<stdout>" and error.errno not in _CLOSED_PIPE:
                    raise
        return len(data)


def guard_streams() -> None:
    """Make the standard streams safe to use.

    Afterwards none is missing, and no write fails for a closed pipe or for a character that the
    encoding lacks.
    """
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        original = getattr(sys, f"__{name}__")
        if stream is None:
            # The shell has closed it, as `>&-` does.
            setattr(sys, name, _open_null_device(mode))
        elif mode == "w" and stream is original:
            setattr(sys, name, _guarded(stream))


def reader_has_left() -> bool:
    """Say whether a write to standard output has failed, as it does when `head` closes a pipe.

    Later output is dropped, so a command that only prints may as well stop.
    """
    buffer = getattr(sys.stdout, "buffer", None)
    outlet = getattr(buffer, "raw", None)
    return isinstance(outlet, _Outlet) and outlet.broken


def is_terminal(stream: TextIO) -> bool:
    """Say whether a stream is a terminal. On Windows, `isatty` alone is true of NUL too."""
    return stream.isatty() and (os.name != "nt" or console_mode(stream.fileno()) is not None)


def takes_escape_codes() -> bool:
    """Say whether standard output obeys escape codes.

    If a Windows console has escape codes turned off, this turns them on until the program ends.
    """
    if not is_terminal(sys.stdout) or os.environ.get("TERM", "").lower() in ("dumb", "unknown"):
        return False
    screen = sys.stdout.fileno()
    mode = console_mode(screen)
    if mode is None:
        return True  # It is not a Windows console.
    needed_mode = mode | _ESCAPE_CODES_MODE
    if mode == needed_mode:
        return True
    atexit.register(console_mode, screen, mode)
    return console_mode(screen, needed_mode) is not None


def _open_null_device(mode: str) -> Any:
    descriptor = os.open(os.devnull, os.O_RDWR)
    return os.fdopen(descriptor, mode, encoding="utf-8", errors="backslashreplace")


def _guarded(stream: io.TextIOWrapper) -> io.TextIOWrapper:
    """Return a version of `stream` that survives a closed pipe and an unencodable character."""
    stream.reconfigure(errors="backslashreplace")
    if os.name == "nt" and is_terminal(stream):
        # Python writes Unicode to a Windows console by special calls, which an `_Outlet` lacks.
        return stream
    outlet = _Outlet(stream.fileno(), "w", closefd=False)
    outlet.name = stream.name
    return io.TextIOWrapper(
        io.BufferedWriter(outlet),
        stream.encoding,
        stream.errors,
        line_buffering=bool(stream.line_buffering or stream.write_through),
    )


def console_mode(descriptor: int, new: int | None = None) -> int | None:
    """Return a Windows console's mode, after setting it to `new` if that is given.

    Return None if the descriptor is not a Windows console, or if the mode cannot be set.
    """
    if sys.platform == "win32":
        import msvcrt
        from ctypes import byref, windll, wintypes

        handle, mode = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor)), wintypes.DWORD()
        is_set = new is None or windll.kernel32.SetConsoleMode(handle, new)
        if is_set and windll.kernel32.GetConsoleMode(handle, byref(mode)):
            return mode.value
    return None
