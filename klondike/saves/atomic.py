"""Writing a file in one step, and keeping two programs from writing in one place at once."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Final, TypeVar

_POLL_SECONDS: Final = 0.005
#: With a pause of _POLL_SECONDS after each, these retries take a second.
_RETRIES: Final = 200 if sys.platform == "win32" else 0

_T = TypeVar("_T")


@contextmanager
def locked(path: Path, *, wait: bool) -> Iterator[bool]:
    """Lock a file or folder that exists, and yield whether the caller may go on.

    It yields False only if another program has the lock and `wait` is off. On a file system that
    has no locks, it yields True without locking.
    """
    # The import is late, since a command that writes nothing should not pay for it.
    from filelock import lock_descriptor, unlock_descriptor

    with ExitStack() as stack:
        may_go_on = True
        with suppress(OSError):
            handle = stack.enter_context(_open_for_locking(path))
            may_go_on = lock_descriptor(handle, blocking=wait, poll_interval=_POLL_SECONDS)
            if may_go_on:
                # Closing alone would not unlock it, since a forked process shares the handle.
                stack.callback(unlock_descriptor, handle)
        yield may_go_on


def retry_on_windows(action: Callable[[], _T]) -> _T:
    """Do an action, and on Windows keep trying for a second if it is refused.

    Windows refuses to replace a file that another program, such as a virus scanner, has open.
    """
    # On other systems _RETRIES is 0, so the action is tried only once.
    for _ in range(_RETRIES):
        with suppress(PermissionError):
            return action()
        time.sleep(_POLL_SECONDS)
    return action()


@contextmanager
def _open_for_locking(path: Path) -> Iterator[int]:
    """Yield a file descriptor whose lock stands for the lock on a file or folder."""
    with ExitStack() as stack:
        if sys.platform == "win32":
            # Windows cannot lock a folder or read a locked file, so a hidden file is locked.
            lock_file = _lock_file_for(path.resolve())
            handle = retry_on_windows(lambda: os.open(lock_file, os.O_RDWR | os.O_CREAT))
            stack.callback(_remove_if_free, lock_file)
        else:
            # Over NFS, a file can be locked only if it is open for writing.
            handle = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
        stack.callback(os.close, handle)
        yield handle


def _lock_file_for(path: Path) -> Path:
    """Return the hidden file that is locked in place of a folder or a file."""
    if path.is_dir():
        return path / ".klondike.lock"
    return path.with_name(f".{path.name}.lock")


def _remove_if_free(path: Path) -> None:
    """Remove a lock file on Windows, unless another program has the file open.

    Windows refuses the removal in that case, and the other program removes the file later.
    """
    with suppress(OSError):
        path.unlink()


def unique_token() -> str:
    """Return eight random hexadecimal digits."""
    return os.urandom(4).hex()


def unique_name() -> str:
    """Return a new name that sorts by the time it was made: "20260102-153000-1a2b3c4d"."""
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{unique_token()}"


@contextmanager
def drafted(data: bytes | Iterable[bytes], target: Path) -> Iterator[Callable[[Path], object]]:
    """Write a hidden draft beside `target`, and yield a function that renames it to a given path.

    The draft is on the disk before it is renamed, and is removed if it never is.
    """
    # If a file stands where the folder should be, opening the draft fails with a clearer error.
    with suppress(FileExistsError):
        target.parent.mkdir(parents=True)
    draft = target.with_name(f".klondike-{unique_token()}.tmp")

    def put_in_place(path: Path) -> None:
        retry_on_windows(lambda: draft.replace(path))

    try:
        with draft.open("xb") as file:
            # The draft takes the permissions of the file that it replaces, if there is one.
            with suppress(OSError):
                draft.chmod(target.stat().st_mode)
            file.writelines([data] if isinstance(data, bytes) else data)
            file.flush()
            os.fsync(file.fileno())
        yield put_in_place
        _sync_folder(target.parent)
    finally:
        with suppress(OSError):
            draft.unlink()


def _sync_folder(folder: Path) -> None:
    """Flush a folder's names to the disk, where the system allows it, so that a rename lasts."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
