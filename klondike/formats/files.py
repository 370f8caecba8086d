"""Reading a file within a limit on its size, and naming it safely in a message."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO, Final, NamedTuple, TypeAlias, TypeVar

from klondike.errors import KlondikeError


class OpenFile(NamedTuple):
    """An open file, such as standard input. It can be read only once."""

    name: str
    file: BinaryIO


AnyPath: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Source: TypeAlias = AnyPath | OpenFile

MEGABYTE: Final = 2**20
MAX_BYTES: Final = 16 * MEGABYTE
SIZE_LIMIT: Final = f"the limit of {MAX_BYTES // MEGABYTE} MB"
_BLOCK_SIZE: Final = 2**16

_T = TypeVar("_T")


def printable(source: Source) -> str:
    """Return a file's name, with anything that a terminal might obey written as an escape."""
    name = source.name if isinstance(source, OpenFile) else os.fsdecode(source)
    return "".join(map(_escaped, name))


def _escaped(character: str) -> str:
    """Return a character as it is if it can be printed, or else as Python would escape it."""
    return character if character.isprintable() else repr(character).strip("'")


def path_text(path: AnyPath, error_type: type[KlondikeError]) -> str:
    """Return a path as a string, or raise `error_type` if no file can have that name."""
    with suppress(TypeError, ValueError):
        # Encoding fails for what is not a path, or has a character that the system cannot store.
        if b"\0" not in os.fsencode(path):
            return os.fsdecode(path)
    raise error_type(f"{path!r:.80} cannot be the name of a file")


def parse_file(
    source: Source,
    parse: Callable[[bytes], _T],
    error_type: type[KlondikeError],
    limit: int = MAX_BYTES,
) -> _T:
    """Return what `parse` makes of a file's bytes.

    Any failure is raised as `error_type`, with the file's name before its reason.
    """
    if not isinstance(source, OpenFile):
        source = path_text(source, error_type)
    try:
        return parse(_read(source, limit))
    except KlondikeError as error:
        raise error_type(f"{printable(source)}: {error}") from None


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    """Refuse a file whose size in bytes is over the limit."""
    if size > limit:
        raise KlondikeError(
            f"the file is too large: it is over the limit of {limit // MEGABYTE} MB"
        )


def _read(source: str | OpenFile, limit: int) -> bytes:
    """Return all the bytes of a file. One that is empty or over the limit is refused."""
    try:
        if isinstance(source, OpenFile):
            data = _read_to_end(source.file, limit)
        else:
            # Plain `open` is used because making a Path for each file would slow a long listing.
            with open(source, "rb") as file:  # noqa: PTH123
                data = _read_to_end(file, limit)
    except OSError as error:
        raise KlondikeError(f"cannot be read ({error.strerror})") from None
    if not data:
        raise KlondikeError("the file is empty")
    return data


def _read_to_end(file: BinaryIO, limit: int) -> bytes:
    """Return the rest of a file, read in blocks so that an endless one stops at the limit."""
    blocks = []
    size = 0
    while True:
        block = file.read(_BLOCK_SIZE)
        blocks.append(block)
        size += len(block)
        check_size(size, limit)
        # A short block is the end. Reading again from a terminal would need a second Ctrl-D.
        if len(block) < _BLOCK_SIZE:
            return b"".join(blocks)
