"""Reading a file that may be anything, and naming it in a message."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import BinaryIO, Final, NamedTuple, TypeAlias, TypeVar

from klondike.errors import KlondikeError


class OpenFile(NamedTuple):
    """An open file, such as standard input. It can be read only once."""

    name: str
    file: BinaryIO


AnyPath: TypeAlias = str | bytes | os.PathLike[str] | os.PathLike[bytes]
Source: TypeAlias = AnyPath | OpenFile
#: Is told, in one line, of what a reader has passed over.
Warn: TypeAlias = Callable[[str], None]

MAX_BYTES: Final = 16 * 2**20
SIZE_LIMIT: Final = f"the limit of {MAX_BYTES // 2**20} MB"
_BLOCK: Final = 2**16
_MOST_NAMED: Final = 8

_T = TypeVar("_T")


def printable(source: Source) -> str:
    """A file's name, with anything that a terminal might obey written as an escape."""
    name = source.name if isinstance(source, OpenFile) else os.fsdecode(source)
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in name)


def path_text(path: AnyPath, refusal: type[KlondikeError]) -> str:
    """A path as a string, or `refusal` if no file can have that name."""
    try:
        if b"\0" not in os.fsencode(path):
            return os.fsdecode(path)
    except (TypeError, ValueError):
        pass
    raise refusal(f"{path!r:.80} cannot be the name of a file")


def unheard(warning: str) -> None:
    """The Warn of a caller that has no use for warnings."""


def passed_over(kind: str, names: Iterable[str]) -> str:
    """A warning that names what a reader did not know."""
    quoted = [f"{name!r:.40}" for name in dict.fromkeys(names)]
    more = " and more" if quoted[_MOST_NAMED:] else ""
    plural = "s" if quoted[1:] else ""
    return f"ignored the unknown {kind}{plural} {', '.join(quoted[:_MOST_NAMED])}{more}"


def parse_file(source: Source, parse: Callable[[bytes], _T], refusal: type[KlondikeError]) -> _T:
    """Give a file's bytes to `parse`. Any failure is raised as `refusal`, naming the file."""
    with reading(source, refusal) as blocks:
        return parse(joined(blocks))


@contextmanager
def reading(source: Source, refusal: type[KlondikeError]) -> Iterator[Iterator[bytes]]:
    """A file's bytes, a block at a time. Any failure is raised as `refusal`, naming the file."""
    named = source if isinstance(source, OpenFile) else path_text(source, refusal)
    try:
        yield _blocks(named)
    except KlondikeError as error:
        raise refusal(f"{printable(named)}: {error}") from None


def joined(blocks: Iterable[bytes]) -> bytes:
    data = bytearray()
    for block in blocks:
        data += block
        if len(data) > MAX_BYTES:
            raise KlondikeError(f"the file is too large: it is over {SIZE_LIMIT}")
    return bytes(data)


def _opened(source: str | OpenFile) -> AbstractContextManager[BinaryIO]:
    if isinstance(source, OpenFile):
        return nullcontext(source.file)
    # Making a Path slows a long listing.
    return open(source, "rb")  # noqa: PTH123


def _blocks(source: str | OpenFile) -> Iterator[bytes]:
    try:
        with _opened(source) as file:
            if not (block := file.read(_BLOCK)):
                raise KlondikeError("the file is empty")
            yield block
            # After a short block a terminal has had its Ctrl-D, and would wait for another.
            while len(block) == _BLOCK and (block := file.read(_BLOCK)):
                yield block
    except OSError as error:
        raise KlondikeError(f"cannot be read ({error.strerror})") from None
