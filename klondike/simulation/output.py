"""Keeping what a policy prints out of the results, by sending it to standard error."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from typing import Final

_STDOUT: Final = 1
_STDERR: Final = 2


def divert_output() -> None:
    """Send standard output to standard error, for child processes and compiled code too."""
    flush_output()
    with suppress(OSError):
        os.dup2(_STDERR, _STDOUT)
    sys.stdout = sys.stderr


@contextmanager
def output_diverted() -> Iterator[None]:
    """Send standard output to standard error for the length of a `with` block."""
    # Afterwards `redirect_stdout` restores `sys.stdout`, and the stack restores the descriptor.
    with redirect_stdout(sys.stdout), ExitStack() as stack:
        with suppress(OSError):
            original = os.dup(_STDOUT)
            stack.callback(os.close, original)
            stack.callback(os.dup2, original, _STDOUT)
        stack.callback(flush_output)
        divert_output()
        yield


def flush_output() -> None:
    """Flush standard output and standard error, unless they are closed or missing."""
    for stream in filter(None, (sys.__stdout__, sys.stderr)):
        with suppress(OSError, ValueError):
            stream.flush()
