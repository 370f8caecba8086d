"""Replacing a file in one step, so that a kill or a full disk leaves the old one or the new."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from klondike.saves.locks import patiently


def unique_token() -> str:
    return os.urandom(4).hex()


def unique_name() -> str:
    """One that sorts by the time it was made."""
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{unique_token()}"


@contextmanager
def drafted(data: bytes, target: Path) -> Iterator[Callable[[Path], object]]:
    """Write a hidden draft beside `target`, and give the function that puts it under a name."""
    # If a file is in the folder's place, writing the draft gives the clearer reason.
    with suppress(FileExistsError):
        target.parent.mkdir(parents=True)
    draft = target.with_name(f".klondike-{unique_token()}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):
                draft.chmod(target.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield lambda name: patiently(lambda: draft.replace(name))
        _sync(target.parent)
    except BaseException:
        with suppress(OSError):
            draft.unlink()
        raise


def _sync(folder: Path) -> None:
    """Make a new name last, where the system can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
