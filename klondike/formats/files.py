"""Reading a file that may be anything, and naming it in a message."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Final, TypeAlias, TypeVar

from klondike.errors import KlondikeError

AnyPath: TypeAlias = str | os.PathLike[str]
MAX_BYTES: Final = 16 * 2**20
SIZE_LIMIT: Final = f"the limit of {MAX_BYTES // 2**20} MB"

_T = TypeVar("_T")


def printable(path: AnyPath) -> str:
    """A file's name, with anything that a terminal might obey written as an escape."""
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in os.fspath(path))


def parse_file(path: AnyPath, parse: Callable[[bytes], _T], refusal: type[KlondikeError]) -> _T:
    """Give a file's bytes to `parse`. Any failure is raised as `refusal`, naming the file."""
    try:
        return parse(_read(path))
    except KlondikeError as error:
        raise refusal(f"{printable(path)}: {error}") from None


def _read(path: AnyPath) -> bytes:
    try:
        with open(path, "rb") as file:  # noqa: PTH123 - making a Path slows a long listing
            # A pipe has no size, so it is read up to the limit.
            size = os.fstat(file.fileno()).st_size
            data = b"" if size > MAX_BYTES else file.read(size or MAX_BYTES + 1)
    except OSError as error:
        raise KlondikeError(f"cannot be read ({error.strerror})") from None
    if max(size, len(data)) > MAX_BYTES:
        raise KlondikeError(f"the file is too large: it is over {SIZE_LIMIT}")
    if not data:
        raise KlondikeError("the file is empty")
    return data
