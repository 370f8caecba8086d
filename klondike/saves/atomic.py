"""Keeping two programs from writing in one place at once."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final, TypeVar

_POLL_SECONDS: Final = 0.005
_RETRIES: Final = 200 if sys.platform == "win32" else 0

_T = TypeVar("_T")


@contextmanager
def locked(path: Path, *, wait: bool) -> Iterator[bool]:
    """Lock a file or folder that exists. Gives False if another has it and `wait` is off.

    A file system without locks is no reason to stop, so there it gives True.
    """
    # Imported late, since a command that writes nothing should not pay for it.
    from filelock import lock_descriptor, unlock_descriptor

    with ExitStack() as stack:
        ours = True
        with suppress(OSError):
            handle = stack.enter_context(_handle_for(path))
            if ours := lock_descriptor(handle, blocking=wait, poll_interval=_POLL_SECONDS):
                # Closing would not do, since a forked process shares the lock.
                stack.callback(unlock_descriptor, handle)
        yield ours


def retry_on_windows(action: Callable[[], _T]) -> _T:
    """Do an action, and on Windows keep trying for a second if it is refused.

    Windows refuses to replace a file that another program, such as a virus scanner, has open.
    """
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(_POLL_SECONDS)
    return action()


@contextmanager
def _handle_for(path: Path) -> Iterator[int]:
    with ExitStack() as stack:
        if sys.platform == "win32":
            # A folder cannot be locked there, nor a locked file read, so another stands in.
            path = path.resolve()
            path = (
                path / ".klondike.lock" if path.is_dir() else path.with_name(f".{path.name}.lock")
            )
            handle = retry_on_windows(lambda: os.open(path, os.O_RDWR | os.O_CREAT))
            stack.callback(_remove_if_free, path)
        else:
            # Over NFS, a file can be locked only if it is open for writing.
            handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        stack.callback(os.close, handle)
        yield handle


def _remove_if_free(path: Path) -> None:
    # Windows refuses while another program has it open, so the last one removes it.
    with suppress(OSError):
        path.unlink()


def unique_token() -> str:
    return os.urandom(4).hex()


def unique_name() -> str:
    """One that sorts by the time it was made."""
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{unique_token()}"


@contextmanager
def drafted(data: bytes | Iterable[bytes], target: Path) -> Iterator[Callable[[Path], object]]:
    """Write a hidden draft beside `target`, and give the function that puts it under a name."""
    # If a file is in the folder's place, writing the draft gives the clearer reason.
    with suppress(FileExistsError):
        target.parent.mkdir(parents=True)
    draft = target.with_name(f".klondike-{unique_token()}.tmp")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):
                draft.chmod(target.stat().st_mode)
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        yield lambda name: retry_on_windows(lambda: draft.replace(name))
        _sync(target.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def _sync(folder: Path) -> None:
    """Make a new name last, where the system can."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
