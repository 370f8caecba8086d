"""Saving a simulation's games, so that they can be replayed."""

from __future__ import annotations

import os
import shutil
import zlib
from pathlib import Path
from typing import Final

from klondike.engine.game import replayed
from klondike.saves import Recorder
from klondike.saves.atomic import retry_on_windows
from klondike.saves.library import SUFFIX, simulated_name
from klondike.simulation.plan import Plan
from klondike.simulation.results_file import ResultsFile
from klondike.simulation.rows import Row, deal_number

#: The outcomes that each choice of --save-games keeps.
KEPT_OUTCOMES: Final = {"wins": ("won",), "losses": ("lost",), "all": ("won", "lost", "unknown")}


class SavedGames:
    """Saves a run's games. A game that a resumed run plays again replaces its earlier file."""

    def __init__(self, folder: Path, keep: str, results: ResultsFile | None, plan: Plan) -> None:
        self.folder = folder
        #: How many games this run has saved, and the row of the first.
        self.count = 0
        self.first: Row | None = None
        self._outcomes = KEPT_OUTCOMES[keep]
        self._plan = plan
        # A resumed run must name its files as before, so its id is the path of its results file.
        # A run with no results file cannot be resumed, and gets a random id.
        self._run_id = os.fsencode(results.path) if results else os.urandom(16)
        #: Each game is written in this folder and then moved to `folder`. If the run is killed,
        #: any half-written file is left here, and is deleted when the run is resumed.
        self._drafts = folder / f".simulation-{self._hash()}"
        self._clear_drafts()

    def add(self, row: Row) -> None:
        """Save a row's game, if its outcome is one of those kept."""
        if row.outcome not in self._outcomes:
            return
        start = self._plan.start_of(deal_number(row), row.rules)
        game = replayed(start, row.played.split(), row.seed)
        name = self.file_name(row)
        Recorder(self._drafts / name, policy=row.policy).write(game)
        retry_on_windows(lambda: (self._drafts / name).replace(self.folder / name))
        self.count += 1
        self.first = self.first or row

    def close(self) -> None:
        self._clear_drafts()

    def _clear_drafts(self) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)

    def file_name(self, row: Row) -> str:
        """Return the name for a game's file: its deal, policy, any repeat number, and a hash.

        The hash keeps apart the games of different runs, rules or settings.
        """
        deal = f"deal{row.deal}" if row.deal else str(deal_number(row))
        name = simulated_name(deal, row.policy, row.repeat)
        return f"{name}-{self._hash(row.policy, row.draw, row.settings)}{SUFFIX}"

    def _hash(self, *details: object) -> str:
        """Return eight hexadecimal digits that depend only on this run and on `details`."""
        return f"{zlib.crc32(self._run_id + ascii(details).encode()):08x}"
