"""Runs a bot, and ends it with all that it started: ``supervisor.py LIFELINE COMMAND...``

It is a process of its own so that it can still do that after its parent is killed. The lifeline
is a pipe from the parent. A byte on it ends the bot at once, and its closing does so shortly.
It imports nothing of klondike's, and exits with the bot's status.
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
_CANNOT_RUN = 126
_SIGNALLED = 128

if sys.platform == "win32":
    import msvcrt

    _EXTENDED_LIMITS, _KILL_ON_JOB_CLOSE = 9, 0x2000

    def _adopt_orphans(lifeline: int) -> int:
        """Join a job, whose processes all end when this one does."""
        kernel = ctypes.windll.kernel32
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, whose fifth word holds the flags.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = _KILL_ON_JOB_CLOSE
        kernel.SetInformationJobObject(job, _EXTENDED_LIMITS, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))
        return msvcrt.open_osfhandle(lifeline, os.O_RDONLY)

    def _kill_descendants(bot: int) -> None:
        """The job does that."""

else:
    _SET_CHILD_SUBREAPER = 36

    def _adopt_orphans(lifeline: int) -> int:
        """On Linux, inherit the bot's orphans, which may have left its process group."""
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        return lifeline

    def _kill_descendants(bot: int) -> None:
        with suppress(OSError):
            os.killpg(bot, signal.SIGKILL)
        # Each one that dies leaves its own children to this process.
        with suppress(OSError):
            while True:
                for child in _children():
                    os.kill(child, signal.SIGKILL)
                os.wait()

    def _children() -> list[int]:
        children = []
        for stat in Path("/proc").glob("[0-9]*"):
            with suppress(OSError, IndexError):
                if int((stat / "stat").read_bytes().rpartition(b")")[2].split()[1]) == os.getpid():
                    children.append(int(stat.name))
        return children


def _supervise(lifeline: int, command: list[str]) -> int:
    lifeline = _adopt_orphans(lifeline)
    # Left to itself, Windows would look beside this Python first, and only for an .exe.
    program = shutil.which(command[0]) or command[0]
    try:
        bot = subprocess.Popen([program, *command[1:]], start_new_session=True)
    except OSError as error:
        sys.stderr.write(f"klondike: cannot run {command[0]!r}: {error.strerror}\n")
        return _CANNOT_RUN

    def watch() -> None:
        with suppress(OSError, subprocess.TimeoutExpired):
            if not os.read(lifeline, 1):
                bot.wait(_GRACE_SECONDS)
        bot.kill()

    # A batch system sends this to every process of a job.
    signal.signal(signal.SIGTERM, lambda *_: bot.kill())
    threading.Thread(target=watch, daemon=True).start()
    status = bot.wait()
    _kill_descendants(bot.pid)
    return status if status >= 0 else _SIGNALLED - status


if __name__ == "__main__":
    # Windows would wait at a usual exit for the thread that is reading.
    os._exit(ctypes.c_int(_supervise(int(sys.argv[1]), sys.argv[2:])).value)
