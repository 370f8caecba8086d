"""Finding the saved game that `replay` is asked for."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from klondike.cli.arguments import open_library, resolve_game, seed_in, source_of
from klondike.cli.options import day_in, refuse_other_rules
from klondike.errors import SaveError
from klondike.formats.files import Source, printable
from klondike.saves import SavedGame, open_saved
from klondike.values.rules import Changes


class Found(NamedTuple):
    """A game to show, and the name of its file. The name is empty if it was played again."""

    saved: SavedGame
    file: str = ""


def find_game(text: str, changes: Changes, folder: Path | None) -> Found:
    """Return the game that a GAME argument names.

    The rules in `changes` choose among the games of a seed. Any other game must have those rules.
    """
    if text == "-":
        return open_game(source_of(text), changes)
    seed = named_seed(text)
    if seed is None:
        return open_game(resolve_game(text, folder), changes)
    return open_game(open_library(folder).latest(seed, changes), changes)


def named_seed(text: str) -> int | None:
    """Return the seed that a GAME argument gives, or None if it names a file or a daily deal."""
    return None if text == "-" or day_in(text) else seed_in(text)


def latest_game(changes: Changes, folder: Path | None) -> Found:
    """Return the player's own game that was saved last. It must have the rules in `changes`."""
    library = open_library(folder)
    for entry in reversed(library.entries()):
        if entry.overview.policy is None:
            return open_game(entry.file, changes)
    raise SaveError(f"no game of yours in {printable(library.folder)}: play one, or give a GAME")


def open_game(file: Source, changes: Changes) -> Found:
    """Return the game in a file, or raise a usage error if it lacks the rules in `changes`."""
    saved = open_saved(file)
    refuse_other_rules(changes, saved.game.state.rules, "a saved game")
    return Found(saved, printable(file))
