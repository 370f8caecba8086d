"""How a parent sees that a worker has hung, when the worker's own watchdog cannot stop it."""

from __future__ import annotations

from collections.abc import Sequence
from ctypes import c_char
from multiprocessing.sharedctypes import RawArray
from typing import Final

from klondike.simulation.agenda import Task

#: A game that hangs later than this is reported as it stood here.
_MOST_MOVES: Final = 10_000
_BYTES_PER_MOVE: Final = 8


class Pulse:
    """The game that a user's policy is playing, in memory that both processes share."""

    def __init__(self) -> None:
        self._shared = RawArray(c_char, _MOST_MOVES * _BYTES_PER_MOVE)
        self._seen = b""
        self._still = 0.0

    def beat(self, task: Task | None, played: Sequence[str]) -> None:
        """The worker's side. There is no task between games."""
        game = [*task[:3], len(played), " ".join(played[:_MOST_MOVES])] if task else []
        self._shared.value = " ".join(map(str, game)).encode()

    def still_for(self, elapsed: float) -> float:
        """The parent's side: the seconds since the last beat, given those since it last asked."""
        before, self._seen = self._seen, self._shared.value
        self._still = self._still + elapsed if before and before == self._seen else 0.0
        return self._still

    def moves_in(self, task: Task) -> list[str] | None:
        """The moves so far, if the game is that one."""
        number, player, repeat, _, *played = self._seen.decode().split()
        return played if (int(number), int(player), int(repeat)) == task[:3] else None
