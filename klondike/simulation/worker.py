"""What runs inside a worker process: setting it up, and playing batches of games."""

from __future__ import annotations

import ctypes
import multiprocessing
import os
import pickle
import runpy
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Final, NamedTuple

from klondike.errors import SimulationError
from klondike.simulation.games import Simulator, Task
from klondike.simulation.output import divert_output, flush_output
from klondike.simulation.policy_files import describe
from klondike.simulation.rows import Row

#: A game that hangs after more moves than this is reported as it stood at this move.
_MOST_MOVES: Final = 10_000
#: This is ample room for a move's text and the space after it.
_BYTES_PER_MOVE: Final = 8


class Heartbeat(ctypes.Structure):
    """A batch's progress, in memory that the worker shares with its parent."""

    _fields_ = (("pid", ctypes.c_int64), ("text", ctypes.c_char * (_BYTES_PER_MOVE * _MOST_MOVES)))
    #: The worker that has taken the batch, or 0 if none has yet.
    pid: int
    #: The game that a user's policy is thinking about. It is empty between games.
    text: bytes

    def clear(self) -> None:
        """Make the heartbeat ready for a new batch."""
        self.pid = 0
        self.text = b""

    def beat(self, index: int, played: Sequence[str] | None) -> None:
        """Record the moves so far in the batch's game at `index`. `played` is None once it ends."""
        if played is None:
            self.text = b""
        else:
            # The count makes the text change with every move, even past the last one listed.
            self.text = f"{index} {len(played)} {' '.join(played[:_MOST_MOVES])}".encode()


def parse_heartbeat(text: bytes) -> tuple[int, list[str]]:
    """Return the index and the moves of the game that a heartbeat's text describes."""
    index, _count, *played = text.decode().split()
    return int(index), played


class PickledSimulator(NamedTuple):
    """A simulator for a worker that is not forked.

    Policies are copied by value, so the user's script seldom needs to run again.
    """

    data: bytes
    script: str | None

    @classmethod
    def of(cls, simulator: Simulator) -> PickledSimulator:
        """Pickle a simulator, or raise SimulationError if one of its policies cannot be."""
        import cloudpickle  # type: ignore[import-untyped]

        script = getattr(sys.modules["__main__"], "__file__", None)
        try:
            return cls(cloudpickle.dumps(simulator), script)
        except Exception as error:
            # A policy that holds a lock or an open file cannot be copied. Plain pickle may still
            # work, since it sends only the policy's name.
            with suppress(Exception):
                return cls(pickle.dumps(simulator), script)
            raise _cannot_send(error) from None

    def load(self) -> Simulator:
        """Return the simulator, with its policies' files loaded."""
        try:
            simulator = self._unpickle()
        except SimulationError as error:
            raise SimulationError(f"a worker has to run your script again: {error}") from None
        except (Exception, SystemExit) as error:
            raise _cannot_send(error) from None
        for player in simulator.players:
            if player.source:
                # A cluster's worker may not have the user's folder, and then stays where it is.
                with suppress(OSError):
                    os.chdir(player.source.cwd)
                player.source.load()
        return simulator

    def _unpickle(self) -> Simulator:
        """Return the simulator, after running the user's script again if that is needed."""
        try:
            simulator: Simulator = pickle.loads(self.data)
        except AttributeError:
            # Something was sent by name, and only the user's script defines that name.
            if self.script is None:
                raise
            names = runpy.run_path(self.script, run_name="__mp_main__")
            vars(sys.modules["__main__"]).update(names)
            simulator = pickle.loads(self.data)
        return simulator


def _cannot_send(error: BaseException) -> SimulationError:
    return SimulationError(
        f"cannot send a policy to a worker ({describe(error)}): define it at the top of a module, "
        "or play in this process with jobs=1 and move_timeout=math.inf"
    )


class _ThisProcess:
    """The worker's state. It is global because a pool can call only functions."""

    simulator: Simulator | PickledSimulator
    heartbeats: ctypes.Array[Heartbeat]
    is_loading = False


def is_loading() -> bool:
    """Say whether this is a worker that is still loading its policies."""
    return _ThisProcess.is_loading


def start(simulator: Simulator | PickledSimulator, heartbeats: ctypes.Array[Heartbeat]) -> None:
    """Make this process ready to play. The pool has already made it ignore Ctrl-C."""
    _ThisProcess.simulator, _ThisProcess.heartbeats = simulator, heartbeats
    signal.signal(signal.SIGTERM, _close_and_exit)
    if sys.platform != "win32":
        # The pool blocked these signals while it started this process.
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT, signal.SIGTERM])
        # Whatever a policy starts joins this process group, and so is killed with the worker.
        os.setpgid(0, 0)
    _die_with_parent()
    divert_output()


def play(slot: int, tasks: list[Task], seconds: float) -> list[Row]:
    """Play tasks for about `seconds`, and report progress in the heartbeat at `slot`."""
    heartbeat = _ThisProcess.heartbeats[slot]
    heartbeat.pid = os.getpid()
    if isinstance(_ThisProcess.simulator, PickledSimulator):
        _ThisProcess.is_loading = True
        try:
            _ThisProcess.simulator = _ThisProcess.simulator.load()
        finally:
            _ThisProcess.is_loading = False
    rows = _ThisProcess.simulator.play_for(seconds, tasks, heartbeat.beat)
    flush_output()
    return rows


def kill_group(pid: int) -> None:
    """Kill a worker, and on POSIX every process that its policy has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


def _close_and_exit(*_signal: object) -> None:
    """Let any bots exit by themselves, and then end this process."""
    try:
        if isinstance(_ThisProcess.simulator, Simulator):
            _ThisProcess.simulator.close()
    finally:
        os._exit(1)


def _die_with_parent() -> None:
    """Arrange for this process group to be killed when the parent ends, however it ends."""
    parent = multiprocessing.parent_process()
    assert parent
    if sys.platform == "linux":
        import fcntl

        # The thread below cannot run during a long call to compiled code, so the kernel is also
        # asked to send SIGKILL when `parent.sentinel`, a pipe that the parent holds, closes.
        with suppress(OSError):
            fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, -os.getpid())
            fcntl.fcntl(parent.sentinel, fcntl.F_SETSIG, signal.SIGKILL)
            fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)

    def kill_after_parent() -> None:
        parent.join()
        kill_group(os.getpid())

    threading.Thread(target=kill_after_parent, daemon=True).start()
