"""A game from a file, which is a saved game or a list of moves."""

from __future__ import annotations

import warnings

from klondike.engine.game import DEFAULT_UNDO_LIMIT, Game
from klondike.errors import SaveError
from klondike.formats.files import AnyPath, Source, Warn, parse_file, printable, unheard
from klondike.formats.text import decode
from klondike.saves import contents, envelope


def load(path: AnyPath, *, undo_limit: int | None = DEFAULT_UNDO_LIMIT) -> Game:
    """Read a saved game or a text list of moves, checking every move against the rules.

    A file that cannot be loaded whole raises SaveError, with the reason. Words in a list's heading
    that mean nothing here are named in a UserWarning.
    """
    return read_game(path, lambda note: warnings.warn(note, stacklevel=4), undo_limit)


def read_game(source: Source, warn: Warn, undo_limit: int | None = DEFAULT_UNDO_LIMIT) -> Game:
    """As `load`, for a caller that shows warnings itself. A file that is refused gives none."""
    notes: list[str] = []
    game = parse_file(source, lambda data: parse_game(data, notes.append, undo_limit), SaveError)
    if notes:
        warn(f"{printable(source)}: {'; '.join(notes)}")
    return game


def parse_game(
    data: bytes, warn: Warn = unheard, undo_limit: int | None = DEFAULT_UNDO_LIMIT
) -> Game:
    if envelope.is_saved_game(data):
        return contents.decode(data, undo_limit)
    # Imported late, since it brings the readers of deals, which are slow to load.
    from klondike.formats import movelist

    return movelist.read(decode(data), warn, undo_limit)


def holds_game(data: bytes) -> bool:
    """Whether a file is meant as a game, valid or not."""
    from klondike.formats import movelist

    return envelope.is_saved_game(data) or movelist.matches(decode(data))
