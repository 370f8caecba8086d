"""Runs a bot, and ends it with all that it started: ``supervisor.py LIFELINE COMMAND...``

The supervisor is a process of its own, so that it can end the bot even after klondike is killed.
The lifeline is a pipe from klondike. A byte on it ends the bot at once. If it closes, the bot first
has a moment to exit. The supervisor imports nothing of klondike's, and exits with the bot's status.
"""

from __future__ import annotations

import ctypes
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

#: A bot's time to exit by itself once its input has closed.
_GRACE_SECONDS = 0.5
# As in a shell, the status is 126 if the bot cannot be run, or 128 plus the signal that killed it.
_CANNOT_RUN = 126
_SIGNALLED = 128

if sys.platform == "win32":
    import msvcrt

    _EXTENDED_LIMITS = 9
    _KILL_ON_JOB_CLOSE = 0x2000
    # JOBOBJECT_EXTENDED_LIMIT_INFORMATION has this many 32-bit words, and its flags are in one.
    _WORDS_IN_LIMITS = 36 if sys.maxsize > 2**32 else 28
    _FLAGS_WORD = 4
    _THIS_PROCESS = ctypes.c_void_p(-1)

    def _descriptor_of(lifeline: int) -> int:
        """Return a file descriptor for the lifeline, which Windows passes as a handle."""
        return msvcrt.open_osfhandle(lifeline, os.O_RDONLY)

    def _adopt_orphans() -> None:
        """Join a Windows job object, so that every descendant ends when this process does."""
        kernel = ctypes.windll.kernel32
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = (ctypes.c_uint32 * _WORDS_IN_LIMITS)()
        limits[_FLAGS_WORD] = _KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, _THIS_PROCESS)

    def _kill_descendants(bot: int) -> None:
        """Do nothing, since the job ends them all when this process exits."""

else:
    _SET_CHILD_SUBREAPER = 36

    def _descriptor_of(lifeline: int) -> int:
        return lifeline

    def _adopt_orphans() -> None:
        """On Linux, inherit the bot's orphans, which may have left its process group."""
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    def _kill_descendants(bot: int) -> None:
        """Kill the bot's process group, and then every orphan that this process has adopted."""
        with suppress(OSError):
            os.killpg(bot, signal.SIGKILL)
        # A killed child's own children are adopted in turn, so this repeats until `wait` raises
        # because there are none left.
        with suppress(OSError):
            while True:
                for child in _children():
                    os.kill(child, signal.SIGKILL)
                os.wait()

    def _children() -> list[int]:
        """Return the ids of this process's children. Only Linux lists them."""
        children = []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                # The file reads "id (name) state parent ...", and the name may hold any character.
                after_name = (folder / "stat").read_bytes().rpartition(b")")[2]
                parent = int(after_name.split()[1])
                if parent == os.getpid():
                    children.append(int(folder.name))
        return children


def _supervise(lifeline: int, command: list[str]) -> int:
    """Run the bot until it exits or the lifeline ends it, and return its exit status."""
    _adopt_orphans()
    # The program is looked up here, since Windows would try Python's folder first, and only .exe.
    program = shutil.which(command[0]) or command[0]
    try:
        bot = subprocess.Popen([program, *command[1:]], start_new_session=True)
    except OSError as error:
        sys.stderr.write(f"klondike: cannot run {command[0]!r}: {error.strerror}\n")
        return _CANNOT_RUN

    def watch_lifeline() -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            if not os.read(lifeline, 1):
                bot.wait(_GRACE_SECONDS)
        bot.kill()

    # A batch system sends SIGTERM to every process of a job. This one must outlive it to clean up.
    signal.signal(signal.SIGTERM, lambda *_: bot.kill())
    threading.Thread(target=watch_lifeline, daemon=True).start()
    status = bot.wait()
    _kill_descendants(bot.pid)
    return status if status >= 0 else _SIGNALLED - status


if __name__ == "__main__":
    exit_status = _supervise(_descriptor_of(int(sys.argv[1])), sys.argv[2:])
    # `_exit` is used because at a usual exit Windows would wait for the thread that is reading. It
    # takes a signed int, so an unsigned status from Windows is converted.
    os._exit(ctypes.c_int(exit_status).value)
