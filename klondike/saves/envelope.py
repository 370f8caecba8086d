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
#: The largest integer that msgpack writes as one byte.
_LARGEST_VERSION: Final = 0x7F
# The size and the checksum are binaries of four bytes, and not integers, so that every msgpack
# writer gives them the same width.
_BINARY_HEADER: Final = b"\xc4\x04"
_FIXED_NUMBER: Final = struct.Struct(">2sI")
_HEAD_SIZE: Final = len(_START) + _FIXED_NUMBER.size
CHECKSUM_SIZE: Final = _FIXED_NUMBER.size


def wrap(body: bytes) -> bytes:
    """Return a whole file: a head, `body` (the packed overview and events) and a checksum."""
    size = _HEAD_SIZE + len(body) + CHECKSUM_SIZE
    if size > MAX_BYTES:
        raise SaveError(f"the game is too long: its file would be over {SIZE_LIMIT}")
    head = _START + _pack_number(size)
    checksum = zlib.crc32(body, zlib.crc32(head))
    return b"".join((head, body, _pack_number(checksum)))


def unwrap(data: bytes) -> bytes:
    """Return a file's packed overview and events, or raise SaveError if it is cut or altered."""
    body = _body(data)
    if data != wrap(body):
        raise SaveError(_what_is_wrong(data))
    return body


def is_saved_game(data: bytes) -> bool:
    """Return whether these bytes are meant as a saved game, however cut or damaged."""
    # A file that is cut short may hold only the first few bytes of MAGIC.
    if data and MAGIC.startswith(data[: len(MAGIC)]):
        return True
    return _has_intact_body(data)


def _what_is_wrong(data: bytes) -> str:
    """Return the reason why some bytes are not an intact saved game."""
    if not is_saved_game(data):
        return "not a saved game"
    is_only_head_altered = _has_intact_body(data)
    version = data[len(MAGIC)] if len(data) > len(MAGIC) else VERSION
    if VERSION < version <= _LARGEST_VERSION:
        doubt = ", unless it has been altered" if is_only_head_altered else ""
        return (
            f"it needs a newer version of klondike{doubt}: "
            f"its format is version {version}, and this program reads up to {VERSION}"
        )
    if not is_only_head_altered:
        if len(data) < _HEAD_SIZE:
            return "the file is cut short: it ends within its header"
        _, size = _FIXED_NUMBER.unpack_from(data, len(_START))
        if len(data) < size:
            return f"the file is cut short: it has {len(data):,} of its {size:,} bytes"
    return "the file has been altered or damaged: its checksum does not match"


def _has_intact_body(data: bytes) -> bool:
    """Return whether the body matches the checksum, even if the bytes before it are damaged."""
    # The checksum covers the head too, so `wrap` first puts a correct head before the body.
    checksum = wrap(_body(data))[-CHECKSUM_SIZE:]
    return data.endswith(checksum)


def _body(data: bytes) -> bytes:
    """Return the bytes between a file's head and its checksum."""
    return data[_HEAD_SIZE:-CHECKSUM_SIZE]


def _pack_number(number: int) -> bytes:
    return _FIXED_NUMBER.pack(_BINARY_HEADER, number)
