"""Writing a game so that a kill, a full disk or a second program loses nothing."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from klondike.engine.game import Game
from klondike.errors import SaveError
from klondike.formats.files import AnyPath, parse_file, path_text, printable
from klondike.saves.atomic import drafted, locked, unique_token
from klondike.saves.contents import Encoder, encode_game, log_of, overview_of, read
from klondike.saves.envelope import CHECKSUM_SIZE
from klondike.saves.help import Act, note_act
from klondike.saves.saved_game import Overview, SavedGame, timestamp
from klondike.saves.upgrade import upgraded


def save(game: Game, path: AnyPath) -> None:
    """Write a game to a file, atomically. A failure raises SaveError and changes nothing.

    An existing file is replaced only if it is an intact saved game.
    """
    Recorder(path).write(game)


def check_replaceable(path: AnyPath) -> None:
    """Raise SaveError if `path` exists and is anything but an intact saved game."""
    existing_game_bytes(path)


def existing_game_bytes(path: AnyPath) -> bytes | None:
    """Return the bytes of the saved game at `path`, or None if nothing is there.

    Any other file raises SaveError, which says that it will not be overwritten.
    """

    def intact_bytes(data: bytes) -> bytes:
        # Reading the overview raises SaveError unless the file is an intact saved game.
        overview_of(upgraded(data))
        return data

    # os.path is used because Path's methods raise when the folder cannot be read.
    if os.path.isfile(path):  # noqa: PTH113
        try:
            return parse_file(path, intact_bytes, SaveError)
        except SaveError as error:
            raise SaveError(f"will not overwrite {error}") from None
    if os.path.exists(path):  # noqa: PTH110
        raise SaveError(f"will not overwrite {printable(path)}: it is not a regular file")
    return None


class Recorder:
    """Keeps a file up to date with a game.

    If another program plays on in the file meanwhile, its game is left there and this one moves
    to a new name beside it, so `path` may change. Neither program loses the other's record of help.
    """

    def __init__(
        self, path: AnyPath, *, policy: str | None = None, known_bytes: bytes | None = None
    ) -> None:
        """Make a recorder for a file. `known_bytes` are those that a resumed game was read from."""
        self.path = Path(path_text(path, SaveError))
        self._policy = policy
        #: The file as this program last read or wrote it, or None if there was none.
        self._known_bytes = known_bytes or existing_game_bytes(self.path)
        self._encoder: Encoder | None = None

    def prepare(self, game: Game) -> Encoder:
        """Return the game's encoder, with the moves so far packed.

        Calling this when a game is resumed makes its first save as quick as any other.
        """
        if self._encoder is None or self._encoder.game is not game:
            self._encoder = Encoder(game)
            self._encoder.catch_up()
        return self._encoder

    def write(self, game: Game | SavedGame) -> Overview | None:
        """Save and sync the game as it stands, and return the overview that was written.

        The result is None if another program has played on and this one has nothing to add. After
        a SaveError the last good file remains.
        """
        saved = game if isinstance(game, SavedGame) else SavedGame(game, policy=self._policy)
        try:
            return self._store(saved)
        except (OSError, SaveError) as error:
            reason = getattr(error, "strerror", None) or error
            raise SaveError(f"cannot save to {printable(self.path)}: {reason}") from None

    def _store(self, saved: SavedGame) -> Overview | None:
        """Write the game to its file, and return the overview that was written, if any.

        If another program has written the file meanwhile, `_store_after_another` decides what to
        do.
        """
        # A symbolic link is resolved, so that its target is replaced and the link stays.
        target = Path(os.path.realpath(self.path))
        # This check is needed because renaming would replace even a read-only file.
        if target.exists() and not os.access(target, os.W_OK):
            raise SaveError("the file is read-only")
        data = self._encode(saved)
        # The draft is synced before the lock is taken, so that other programs seldom wait.
        with drafted(data, target) as put_in_place, locked(target.parent, wait=True):
            if self._was_written_by_another(target):
                return self._store_after_another(saved, log_of(data), target)
            put_in_place(target)
            self._known_bytes = data
        return saved.overview()

    def _encode(self, saved: SavedGame) -> bytes:
        """Set the game's time of saving to now, and return the bytes of its file."""
        saved.saved_at = timestamp()
        return self.prepare(saved.game).encode(saved, saved.saved_at)

    def _was_written_by_another(self, target: Path) -> bool:
        """Return whether the file has changed since this program last saw it."""
        with suppress(FileNotFoundError), target.open("rb") as file:
            if not self._known_bytes:
                return True
            # Comparing only the checksum spares reading a long game after each move.
            size = file.seek(0, os.SEEK_END)
            file.seek(max(0, size - CHECKSUM_SIZE))
            return file.read() != self._known_bytes[-CHECKSUM_SIZE:]
        return False

    def _store_after_another(self, saved: SavedGame, log: bytes, target: Path) -> Overview | None:
        """Save a game whose file another program has written, without losing either one's moves.

        The file is replaced if the other program made no move. If only the other program moved, the
        file just gains our record of help. Otherwise our game goes to a new file. `log` is our
        packed events, and the caller holds the lock.
        """
        known_log = log_of(upgraded(self._known_bytes)) if self._known_bytes else b""
        theirs = _intact_game_at(target)
        if theirs is None or not _may_be_one_game(overview_of(theirs), saved.overview()):
            return self._store_in_new_file(saved, target)
        saved.marks = saved.marks.joined(overview_of(theirs).marks)
        has_new_move = not known_log.startswith(log)
        if has_new_move:
            # The other program may have opened the review, which makes our move count as help.
            note_act(saved, Act.OWN_MOVE)
        if log_of(theirs) == known_log:
            # The other program has not played on, so replacing its file loses nothing.
            return self._store_at(saved, target)
        if log == known_log:
            # Only the other program has moved. Our clock and status are not worth a second file.
            return _copy_help_record(saved, theirs, target)
        return self._store_in_new_file(saved, target)

    def _store_in_new_file(self, saved: SavedGame, beside: Path) -> Overview:
        """Write the game under a new name beside another file, and make that `self.path`."""
        target = beside.with_stem(f"{beside.stem}-{unique_token()}")
        overview = self._store_at(saved, target)
        self.path = target
        return overview

    def _store_at(self, saved: SavedGame, target: Path) -> Overview:
        """Write the game to `target`, whatever is there. The caller holds the lock."""
        data = self._encode(saved)
        with drafted(data, target) as put_in_place:
            put_in_place(target)
            self._known_bytes = data
        return saved.overview()


def _intact_game_at(path: Path) -> bytes | None:
    """Return the file's bytes in today's format, or None if it is not an intact saved game."""
    with suppress(SaveError):
        if data := existing_game_bytes(path):
            return upgraded(data)
    return None


def _may_be_one_game(first: Overview, second: Overview) -> bool:
    """Return whether two files may be of one game. Games from `advise` cannot be told apart."""
    return first.identity == second.identity or (first.followed and second.followed)


def _copy_help_record(saved: SavedGame, theirs: bytes, target: Path) -> Overview | None:
    """Rewrite another program's file of this game so that it has our record of help.

    `theirs` is the bytes of that file, and `target` is its path. The result is the overview that
    was written, or None if their game is won or already has that record.
    """
    overview = overview_of(theirs)
    if overview.status == "won" or overview.marks == saved.marks:
        return None
    other = read(theirs)
    other.marks = saved.marks
    # The time of saving stays, since it tells which of a game's files was played last.
    with drafted(encode_game(other), target) as put_in_place:
        put_in_place(target)
    return other.overview()
