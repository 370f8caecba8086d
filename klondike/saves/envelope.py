"""The outside of a saved game, which tells a whole file from a cut, altered or foreign one.

A file is one msgpack array: magic mark, version, size, overview, events, checksum.
"""

from __future__ import annotations

import struct
import zlib
from typing import Final

from klondike.errors import SaveError
from klondike.formats.files import MAX_BYTES, SIZE_LIMIT

#: The array's header and its first item.
MAGIC: Final = b"\x96\xa8klondike"
VERSION: Final = 1

_START: Final = MAGIC + bytes([VERSION])
_LARGEST_VERSION: Final = 0x7F
# Size and checksum are four-byte binaries, which every msgpack writer gives the same width.
_WORD: Final = struct.Struct(">2sI")
_HEAD_SIZE: Final = len(_START) + _WORD.size
CHECKSUM_SIZE: Final = _WORD.size


def wrap(body: bytes) -> bytes:
    """The file around a packed overview and events."""
    size = _HEAD_SIZE + len(body) + CHECKSUM_SIZE
    if size > MAX_BYTES:
        raise SaveError(f"the game is too long: its file would be over {SIZE_LIMIT}")
    head = _START + _word(size)
    return b"".join((head, body, _word(zlib.crc32(body, zlib.crc32(head)))))


def is_saved_game(data: bytes) -> bool:
    """Whether these bytes are meant as a saved game, however cut or damaged."""
    return (bool(data) and MAGIC.startswith(data[: len(MAGIC)])) or _only_head_differs(data)


def unwrap(data: bytes) -> bytes:
    """The packed overview and events of a file, once it is known to be as it was written."""
    body = data[_HEAD_SIZE:-CHECKSUM_SIZE]
    if data == wrap(body):
        return body
    if not is_saved_game(data):
        raise SaveError("not a saved game")
    altered = _only_head_differs(data)
    if len(data) > len(MAGIC) and VERSION < (version := data[len(MAGIC)]) <= _LARGEST_VERSION:
        doubt = ", unless it has been altered" if altered else ""
        raise SaveError(
            f"it needs a newer version of klondike{doubt}: "
            f"its format is version {version}, and this program reads up to {VERSION}"
        )
    if not altered:
        _check_size(data)
    raise SaveError("the file has been altered or damaged: its checksum does not match")


def _only_head_differs(data: bytes) -> bool:
    """Whether the checksum is right for the head that we would write, whatever head is there."""
    return data.endswith(wrap(data[_HEAD_SIZE:-CHECKSUM_SIZE])[-CHECKSUM_SIZE:])


def _check_size(data: bytes) -> None:
    if len(data) < _HEAD_SIZE:
        raise SaveError("the file is cut short: it ends within its header")
    _, size = _WORD.unpack_from(data, len(_START))
    if len(data) < size:
        raise SaveError(f"the file is cut short: it has {len(data):,} of its {size:,} bytes")


def _word(number: int) -> bytes:
    return _WORD.pack(b"\xc4\x04", number)
