"""The user's cache of results that are slow to work out, such as reviews.

Each entry records the code that made it, and is ignored once that code changes. So the cache is
never stale, and any of it may be deleted. Entries are pickles, so the cache is private to its user,
and is kept apart from the saved games, which people share.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Final, TypeVar

from klondike.saves.atomic import drafted
from klondike.solver import COMPILED

_Value = TypeVar("_Value")

#: The packages whose code can change a review.
_PACKAGES: Final = ("advice", "engine", "events", "policies", "solver", "values")
_ONLY_THE_USER: Final = 0o700


def load(kind: type[_Value], key: bytes) -> _Value | None:
    """Return the value of this class that is kept under `key`, or None if there is no sound one."""
    try:
        with _path_of(kind, key).open("rb") as file:
            # A pickle can run code, so one that another user has put there is never loaded.
            if sys.platform != "win32" and os.fstat(file.fileno()).st_uid != os.getuid():
                return None
            data = zlib.decompress(file.read())
    except (OSError, RuntimeError, zlib.error):
        return None
    header = _header_for(key)
    if not data.startswith(header):
        return None
    value: _Value = pickle.loads(data[len(header) :])
    return value


def store(key: bytes, value: object) -> None:
    """Keep a value under its class and `key`. A failure is ignored, since it costs only time."""
    data = zlib.compress(_header_for(key) + pickle.dumps(value))
    with suppress(OSError, RuntimeError):
        path = _path_of(type(value), key)
        path.parent.mkdir(_ONLY_THE_USER, parents=True, exist_ok=True)
        with drafted(data, path) as put_in_place:
            put_in_place(path)


def _path_of(kind: type, key: bytes) -> Path:
    return _folder() / f"{hashlib.sha256(key).hexdigest()[:32]}.{kind.__name__.lower()}"


def _folder() -> Path:
    """Return the cache's folder. RuntimeError means that the user has no home folder."""
    if chosen := os.environ.get("KLONDIKE_CACHE"):
        return Path(chosen).expanduser()
    # The import is late, since it is slow.
    from platformdirs import user_cache_path

    return user_cache_path("klondike", appauthor=False)


def _header_for(key: bytes) -> bytes:
    """Return the start of an entry, which ties it to its key and to the present code."""
    return hashlib.sha256(_code_checksum() + key).digest()


@cache
def _code_checksum() -> bytes:
    """Return a checksum of the code and the network weights that a review depends on."""
    root = Path(__file__).parent.parent
    checksum = hashlib.sha256(b"compiled" if COMPILED else b"interpreted")
    for package in _PACKAGES:
        for path in sorted((root / package).rglob("*")):
            if path.suffix in (".py", ".bin"):
                checksum.update(path.read_bytes())
    return checksum.digest()
