"""A game from a file, which is a saved game of any release or a list of moves."""

from __future__ import annotations

from pathlib import Path

from klondike.engine.following import FollowedGame
from klondike.engine.game import DEFAULT_UNDO_LIMIT, Game
from klondike.errors import SaveError
from klondike.formats.files import AnyPath, Source, parse_file
from klondike.saves import contents
from klondike.saves.envelope import is_saved_game
from klondike.saves.help import Act, note_act
from klondike.saves.recorder import Recorder
from klondike.saves.saved_game import SavedGame
from klondike.saves.upgrade import upgraded


def load(path: AnyPath, *, undo_limit: int | None = DEFAULT_UNDO_LIMIT) -> Game:
    """Read a saved game or a text list of moves, checking every move against the rules.

    A file that cannot be loaded whole raises SaveError, with the reason.
    """
    return parse_file(path, lambda data: parse_game(data, undo_limit), SaveError)


def open_saved(source: Source, *, allow_followed: bool = False) -> SavedGame:
    """Read a game as `load` does, together with its clock, its record of help and its dates.

    A game from `advise` is refused unless `allow_followed` is set.
    """
    return parse_file(source, lambda data: _parse(data, None, allow_followed), SaveError)


def resume(
    path: Path, undo_limit: int | None = None, *, allow_followed: bool = False
) -> tuple[SavedGame, Recorder | None]:
    """Return the game in a file, and a recorder that saves it back there.

    A list of moves or a policy's game gets no recorder, since its file is to be left as it is.
    A policy's game becomes the player's own, so its `policy` is cleared.
    """

    def parse(data: bytes) -> tuple[SavedGame, Recorder | None]:
        saved = _parse(data, undo_limit, allow_followed)
        if saved.policy or not is_saved_game(upgraded(data)):
            saved.policy = None
            return saved, None
        # The recorder gets the very bytes that were read, so that it notices any later write.
        recorder = Recorder(path, known_bytes=data)
        recorder.prepare(saved.game)
        return saved, recorder

    return parse_file(path, parse, SaveError)


def parse_game(data: bytes, undo_limit: int | None = DEFAULT_UNDO_LIMIT) -> Game:
    """Return the game in a file's bytes."""
    return _parse(data, undo_limit, allow_followed=False).game


def _parse(data: bytes, undo_limit: int | None, allow_followed: bool) -> SavedGame:
    """Return the game in the bytes of a saved game or of a list of moves."""
    data = upgraded(data)
    if not is_saved_game(data):
        return _parse_list_of_moves(data, undo_limit)
    saved = contents.read(data, undo_limit)
    if isinstance(saved.game, FollowedGame) and not allow_followed:
        raise SaveError(
            "it is a game followed from elsewhere: open it with klondike advise --resume"
        )
    return saved


def _parse_list_of_moves(data: bytes, undo_limit: int | None) -> SavedGame:
    """Return the game in a list of moves. Moves not made by hand mark it as played with help."""
    # The import is here because it also loads the parsers of deals, which is slow.
    from klondike.formats import movelist, text

    saved = SavedGame(movelist.read(text.decode(data), undo_limit))
    if saved.game.state.moves:
        note_act(saved, Act.SUPPLIED_MOVE)
    return saved
