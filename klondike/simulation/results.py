"""The results file: written a row at a time, and read back to resume."""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, TypeAlias

from klondike.errors import SimulationError
from klondike.formats.files import printable
from klondike.simulation.referee import Referee
from klondike.simulation.rowfiles import FORMATS
from klondike.simulation.rows import Row
from klondike.simulation.seeds import Seeds, SeedSet

IfExists: TypeAlias = Literal["refuse", "overwrite", "resume"]


class ResultsFile:
    """What an existing file holds is left as it is until the first new row is written."""

    def __init__(self, path: Path, if_exists: IfExists) -> None:
        self._path = path
        self._name = printable(path)
        self._format = FORMATS[path.suffix.lower()]
        self._is_new = not os.path.lexists(path)
        if not self._is_new and if_exists == "refuse":
            raise SimulationError(
                f"{self._name} exists: add --resume to finish it, or --overwrite to replace it"
            )
        with self._failing_to("write"):
            self._file = path.open("x+b" if self._is_new else "r+b", buffering=0)
        #: The size of what is to be kept, until writing starts.
        self._kept: int | None = 0
        self._lock()

    def earlier_rows(self, referee: Referee, seeds: Seeds, taken: list[SeedSet]) -> Iterator[Row]:
        """The rows so far, each added to `taken`. Raises unless this run would have made them."""
        players = {player.name: index for index, player in enumerate(referee.players)}
        absent, rows = set(players), 0
        for number, row in self._read():
            if conflict := _conflict(row, referee, seeds):
                raise self._refusal(f"it was made with other settings ({conflict})")
            if not taken[players[row.policy]].add(row.seed):
                raise self._refusal(f"line {number} repeats seed {row.seed}")
            absent.discard(row.policy)
            rows += 1
            yield row
        # Every policy plays the first seed before any plays the second.
        if absent and rows > len(players) - len(absent):
            raise self._refusal(f"it was made with other settings (no policy {min(absent)})")

    def write(self, row: Row) -> None:
        text = self._format.write(row)
        with self._failing_to("write"):
            if self._kept is not None:
                self._file.truncate(self._file.seek(self._kept))
                text = text if self._kept else self._format.header + text
                self._kept = None
            data = text.encode()
            while data:
                data = data[self._file.write(data) :]

    def close(self) -> None:
        with self._failing_to("write"):
            with self._file:
                os.fsync(self._file.fileno())
            # An empty file would only stand in the way of the next try.
            if self._is_new and self._kept == 0:
                self._path.unlink(missing_ok=True)

    def _read(self) -> Iterator[tuple[int, Row]]:
        mark = self._format.mark
        with self._failing_to("read"), open(self._file.fileno(), "rb", closefd=False) as lines:
            for number, line in enumerate(lines, 1):
                text = line.decode("utf-8-sig", errors="replace").strip()
                whole = line.endswith(b"\n")
                if number == 1 and not text.startswith(mark if whole else mark[: len(text)]):
                    raise self._refusal("it is not a file of simulation results")
                # A kill can cut the last line short. That game is played again.
                if not whole:
                    return
                self._kept = lines.tell()
                if text and not (number == 1 and text == self._format.header.strip()):
                    try:
                        yield number, self._format.read(text)
                    except ValueError:
                        raise self._refusal(f"line {number} is not a row of results") from None

    def _lock(self) -> None:
        if sys.platform == "win32":
            return
        import fcntl

        try:
            fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Any other error means a file system without locks, which is no reason to stop.
            if error.errno in (errno.EACCES, errno.EAGAIN):
                self._file.close()
                raise SimulationError(f"another simulation is writing {self._name}") from None

    def _refusal(self, reason: str) -> SimulationError:
        return SimulationError(f"cannot resume {self._name}: {printable(reason)}")

    @contextmanager
    def _failing_to(self, verb: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise SimulationError(
                f"cannot {verb} {self._name}: {error.strerror or error}"
            ) from None


def _conflict(row: Row, referee: Referee, seeds: Seeds) -> str | None:
    player = next((player for player in referee.players if player.name == row.policy), None)
    if player is None:
        return f"policy {row.policy}"
    if row.draw != referee.draw:
        return f"draw {row.draw}, not {referee.draw}"
    if row.settings != (settings := referee.settings_of(player)):
        return f"{row.policy} with {row.settings}, not {settings}"
    return None if row.seed in seeds else f"seed {row.seed}, which is not asked for now"
