"""The standard streams, made safe to write to, and what lies at their other end."""

from __future__ import annotations

import atexit
import errno
import io
import os
import sys
from typing import Any, Final, TextIO

import click

BAD_DATA: Final = 1
INTERRUPTED: Final = 130


def tell(message: str) -> None:
    click.echo(f"klondike: {message}", err=True)


def slow_solver_notice() -> str:
    """What to install, if the solver is not compiled. It fits one row of the screen."""
    from klondike.solver import COMPILED

    tools = {"win32": "the C++ Build Tools", "darwin": "Xcode's compiler"}
    lacking = tools.get(sys.platform, "gcc and python3-dev")
    return "" if COMPILED else f"the solver is interpreted, so slow: get {lacking}, and reinstall"


def mention_slow_solver() -> None:
    if notice := slow_solver_notice():
        tell(notice)


# Windows reports a closed pipe as an invalid argument.
_CLOSED_PIPE: Final = (errno.EPIPE, errno.EINVAL) if os.name == "nt" else (errno.EPIPE,)
_ESCAPE_CODES_MODE: Final = 0x5


class _Outlet(io.FileIO):
    """Drops all that is written after a failure, so that a command ends with its own status.

    The failure is raised once, unless the reader has merely left or it is standard error's.
    """

    broken = False

    def write(self, data: Any, /) -> int:
        if not self.broken:
            try:
                return super().write(data)
            except OSError as error:
                self.broken = True
                if self.name == "<stdout>" and error.errno not in _CLOSED_PIPE:
                    raise
        return len(data)


def guard_streams() -> None:
    """After this no stream is missing, and neither a closed pipe nor an encoding fails a write."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream is None:  # closed by the shell, as `>&-` does
            setattr(sys, name, _nowhere(mode))
        elif mode == "w" and stream is getattr(sys, f"__{name}__"):
            setattr(sys, name, _guarded(stream))


def reader_has_left() -> bool:
    """Whether output is being dropped. A command that only prints may as well stop then."""
    outlet = getattr(getattr(sys.stdout, "buffer", None), "raw", None)
    return isinstance(outlet, _Outlet) and outlet.broken


def is_terminal(stream: TextIO) -> bool:
    """`isatty` alone is true of NUL on Windows."""
    return stream.isatty() and (os.name != "nt" or console_mode(stream.fileno()) is not None)


def takes_escape_codes() -> bool:
    """Whether standard output obeys them. A Windows console is told to, until the program ends."""
    if not is_terminal(sys.stdout) or os.environ.get("TERM", "").lower() in ("dumb", "unknown"):
        return False
    screen = sys.stdout.fileno()
    mode = console_mode(screen)
    if mode is None or mode & _ESCAPE_CODES_MODE == _ESCAPE_CODES_MODE:
        return True
    atexit.register(console_mode, screen, mode)
    return console_mode(screen, mode | _ESCAPE_CODES_MODE) is not None


def _nowhere(mode: str) -> Any:
    descriptor = os.open(os.devnull, os.O_RDWR)
    return os.fdopen(descriptor, mode, encoding="utf-8", errors="backslashreplace")


def _guarded(stream: io.TextIOWrapper) -> io.TextIOWrapper:
    stream.reconfigure(errors="backslashreplace")
    if os.name == "nt" and is_terminal(stream):
        return stream  # a console takes Unicode through calls of its own
    outlet = _Outlet(stream.fileno(), "w", closefd=False)
    outlet.name = stream.name
    return io.TextIOWrapper(
        io.BufferedWriter(outlet),
        stream.encoding,
        stream.errors,
        line_buffering=bool(stream.line_buffering or stream.write_through),
    )


def console_mode(descriptor: int, new: int | None = None) -> int | None:
    """Return a Windows console's mode, after setting it to any `new` one, or None if that fails."""
    if sys.platform == "win32":
        import msvcrt
        from ctypes import byref, windll, wintypes

        handle, mode = wintypes.HANDLE(msvcrt.get_osfhandle(descriptor)), wintypes.DWORD()
        is_set = new is None or windll.kernel32.SetConsoleMode(handle, new)
        if is_set and windll.kernel32.GetConsoleMode(handle, byref(mode)):
            return mode.value
    return None
