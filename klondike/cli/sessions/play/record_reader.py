"""The player's record during play, which gives the Vegas bankroll and the daily streak."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path
from typing import Final

from klondike.advice.dealing import with_daily_date
from klondike.errors import SaveError
from klondike.saves import Library
from klondike.saves.statistics import Record
from klondike.solver import Work, do_slice

_SLICE_SECONDS: Final = 0.002


class RecordReader:
    """Builds the player's `record` from the folder of saved games, a little between keys.

    The autosave adds this run's own games to `record` as it saves them.
    """

    def __init__(self, folder: Path | None) -> None:
        self.record = Record()
        #: Whether the folder has been read to its end at least once.
        self.is_read = False
        self._folder = folder
        self._reading: Work[None] | None = None

    @property
    def is_reading(self) -> bool:
        return self._reading is not None

    def start_reading(self) -> None:
        """Begin to read the folder, unless that is under way."""
        self._reading = self._reading or self._read()

    def read_more(self) -> None:
        """Read more saved games for a few milliseconds, and set `is_read` after the last one."""
        if self._reading and not do_slice(self._reading):
            self._reading, self.is_read = None, True

    def _read(self) -> Work[None]:
        """Add each saved game in the folder to `record`, pausing every few milliseconds."""
        pause_at = time.monotonic() + _SLICE_SECONDS
        # An unreadable folder is ignored here, because the first save will report it.
        with suppress(SaveError):
            for entry in Library(self._folder).scan(faults={}):
                self.record.add(with_daily_date(entry.overview))
                if time.monotonic() > pause_at:
                    yield
                    pause_at = time.monotonic() + _SLICE_SECONDS
