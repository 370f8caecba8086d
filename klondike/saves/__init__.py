"""Saved games: their format, writing them as they are played, and finding them again.

- `saved_game` has the values that a file holds, and `help` the rule for marking a game as helped.
- A file is an `envelope` around its `contents`, whose events are the records of `codec`.
- `autosave` decides when a game is written, `recorder` writes it, and `atomic` makes that safe.
- `loading` reads a game and `sources` reads deals, with `upgrade` for files of older releases.
- `named_deals` finds the deal that a number, a file's name or a text stands for.
- `library` finds games in their folder, and `statistics` adds up a player's results.
"""

from klondike.saves.library import Library
from klondike.saves.loading import load, open_saved
from klondike.saves.recorder import Recorder, check_replaceable, save
from klondike.saves.saved_game import HelpMarks, Overview, SavedGame

__all__ = [
    "HelpMarks",
    "Library",
    "Overview",
    "Recorder",
    "SavedGame",
    "check_replaceable",
    "load",
    "open_saved",
    "save",
]
