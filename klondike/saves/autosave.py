"""Saving games during `play` and `advise`: which file each goes to, and when."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary

from attrs import define

from klondike.engine.following import FollowedGame
from klondike.engine.undone import UndoneLine
from klondike.errors import SaveError
from klondike.saves.library import Library
from klondike.saves.recorder import Recorder
from klondike.saves.saved_game import NO_MARKS, HelpMarks, Overview, SavedGame, timestamp
from klondike.values.cards import Card
from klondike.values.state import State


@define
class Progress:
    """What has been saved of one game, so that a change to it can be noticed."""

    recorder: Recorder | None = None
    #: The moves and the time on file. `moves` is None until this run has written it.
    moves: int | None = None
    seconds: int = 0
    # These describe the game as it was when it was opened, or when a save was last tried.
    _state: State | None = None
    _unknown: frozenset[Card] | None = None
    _undone_lines: tuple[UndoneLine, ...] = ()
    _marks: HelpMarks = NO_MARKS
    _had_clock: bool = False
    _was_lost: bool = False

    def remember(self, saved: SavedGame) -> None:
        """Note the game's state, help and status, so that a later change to them can be noticed."""
        self._state = saved.game.state
        self._unknown = _unknown_cards(saved)
        self._undone_lines = saved.game.undone_lines
        self._marks = saved.marks
        self._had_clock = saved.seconds is not None
        self._was_lost = saved.lost_after is not None

    @property
    def was_written(self) -> bool:
        """Return whether this run of the program has saved the game."""
        return self.moves is not None

    def has_new_log(self, saved: SavedGame) -> bool:
        """Return whether the game's moves, or the cards typed in `advise`, have changed."""
        # States are compared by identity, since different moves can lead to equal ones.
        if saved.game.state is not self._state or _unknown_cards(saved) != self._unknown:
            return True
        return saved.game.undone_lines != self._undone_lines

    def has_been_played(self, saved: SavedGame) -> bool:
        """Return whether the player has changed the game, taken help or opened the review."""
        # The first move starts the clock, so this notices that move even if it has been undone.
        has_new_clock = saved.seconds is not None and not self._had_clock
        return self.has_new_log(saved) or has_new_clock or saved.marks != self._marks

    def has_new_status(self, saved: SavedGame) -> bool:
        """Return whether the game has been found to be lost, or is no longer known to be."""
        is_lost = saved.lost_after is not None
        return is_lost != self._was_lost


class Autosave:
    """Saves each changed game. The first goes to `file`, if given, and the rest to `folder`.

    `on_saved` is given the overview of each save. If `enabled` is off, nothing is written, but
    `on_saved` is still called. With `followed`, the games are those of `advise`.
    """

    def __init__(
        self,
        folder: Path | None,
        *,
        followed: bool = False,
        file: Path | None = None,
        enabled: bool = True,
        on_saved: Callable[[Overview], None] = lambda overview: None,
    ) -> None:
        #: The game that was last changed, or else resumed.
        self.last: SavedGame | None = None
        #: If `file` already held a game, the path of the copy that was kept of it.
        self.displaced: Path | None = None
        self._folder = folder
        self._followed = followed
        self.enabled = enabled
        self._on_saved = on_saved
        #: The recorder of `file`, until a game has taken it.
        self._file_recorder = Recorder(file) if file else None
        self._progress: WeakKeyDictionary[SavedGame, Progress] = WeakKeyDictionary()
        #: The games whose files lack a change, each with the reason.
        self._behind: dict[SavedGame, str] = {}
        self._warned = False

    @property
    def library(self) -> Library:
        """Return the library that new games go to."""
        return Library(self._folder, followed=self._followed)

    @property
    def failed(self) -> bool:
        """Return whether a change to any game is not on file."""
        return bool(self._behind)

    def is_behind(self, saved: SavedGame) -> bool:
        """Return whether a change to this game is not on file, because saving it failed."""
        return saved in self._behind

    def is_in_library(self, path: Path) -> bool:
        """Return whether a file is in the library's folder."""
        try:
            return path.parent == self.library.folder
        except SaveError:
            # No default folder could be found for the library.
            return False

    def progress(self, saved: SavedGame) -> Progress:
        """Return what has been saved of a game."""
        return self._progress.setdefault(saved, Progress())

    def resume(self, saved: SavedGame, recorder: Recorder | None = None) -> None:
        """Start to track a loaded game, so that it is saved only once it changes.

        `recorder` writes to the file that the game was loaded from. If the player asked for a
        different `file`, the game goes there instead, without waiting for a change.
        """
        progress = self.progress(saved)
        if self._file_recorder and not _have_same_file(recorder, self._file_recorder):
            # Nothing is remembered of the game, so the next call of `keep` sees it as changed.
            return
        progress.remember(saved)
        if recorder and self.enabled:
            progress.recorder = recorder
            self.last = saved
            self._file_recorder = None

    def keep(self, saved: SavedGame) -> None:
        """Save a game if it has changed. A save that fails is tried again after the next change."""
        if self._needs_saving(saved):
            self._write(saved)

    def leave(self, saved: SavedGame) -> None:
        """Save a game that the player is leaving.

        Unlike `keep`, this also saves a change to the clock alone, but only if this run of the
        program has already written the game.
        """
        self.keep(saved)
        progress = self.progress(saved)
        if progress.was_written and progress.seconds != _whole_seconds(saved):
            self._write(saved)

    def close(self, saved: SavedGame) -> None:
        """Save the final game with its clock, and try once more each save that failed.

        If the player named a `file` that does not exist yet, it is made even if no game had a move.
        """
        self.leave(saved)
        # Saving an earlier game again must not make it the one that was last changed.
        last = self.last
        for unsaved in list(self._behind):
            self._write(unsaved)
        self.last = last
        if self._file_recorder and last is None and not os.path.lexists(self._file_recorder.path):
            self._write(saved)

    def take_warning(self) -> str:
        """Return why saving has failed, but only once in a run, however often it fails."""
        if self._warned or not self._behind:
            return ""
        self._warned = True
        first_reason = next(iter(self._behind.values()))
        return f"{first_reason}; the game goes on"

    def _needs_saving(self, saved: SavedGame) -> bool:
        """Return whether a game has changed in a way that is worth writing."""
        progress = self.progress(saved)
        if progress.recorder is None and saved.seconds is None:
            # The game has no file, and no move has been made in it at a terminal. The statistics
            # ignore such a game, so help or a dead end is no reason to save it, but a move is.
            return progress.has_new_log(saved) and _is_begun(saved)
        if progress.has_been_played(saved):
            return True
        # A run that only looks at a game leaves its file alone, even if it finds a dead end.
        return progress.was_written and progress.has_new_status(saved)

    def _write(self, saved: SavedGame) -> None:
        """Write a game to its file, and pass its overview to `on_saved`.

        If saving is turned off, only `on_saved` is called. A failure is not raised. It is noted for
        a warning and a later retry, provided that the player has changed the game.
        """
        progress = self.progress(saved)
        if not self.enabled:
            saved.saved_at = timestamp()
            progress.remember(saved)
            self._on_saved(saved.overview())
            return
        self.last = saved
        has_been_played = progress.has_been_played(saved)
        try:
            progress.recorder = progress.recorder or self._new_recorder(saved)
            written = progress.recorder.write(saved)
        except SaveError as error:
            if has_been_played:
                self._behind[saved] = str(error)
        else:
            self._behind.pop(saved, None)
            progress.moves = saved.game.state.moves
            progress.seconds = _whole_seconds(saved)
            if written:
                self._on_saved(written)
        progress.remember(saved)

    def _new_recorder(self, saved: SavedGame) -> Recorder:
        """Return the recorder that will write a game that has no file yet.

        The first such game goes to the `file` that the player asked for, and any game that would be
        lost from that file is copied to the library. Other games get new files in the library.
        """
        if self._file_recorder is None:
            return Recorder(self.library.new_path(saved.game))
        if os.path.lexists(self._file_recorder.path):
            self.displaced = self.library.keep_displaced(self._file_recorder.path, saved.game)
        recorder = self._file_recorder
        self._file_recorder = None
        return recorder


def _unknown_cards(saved: SavedGame) -> frozenset[Card] | None:
    """Return the cards not yet seen in a game from `advise`, or None for any other game."""
    return saved.game.unknown if isinstance(saved.game, FollowedGame) else None


def _whole_seconds(saved: SavedGame) -> int:
    """Return the time on a game's clock as its file stores it, or 0 if it has no clock."""
    return int(saved.seconds or 0)


def _is_begun(saved: SavedGame) -> bool:
    """Return whether a game has got beyond its deal."""
    if isinstance(saved.game, FollowedGame):
        return saved.game.is_begun
    return saved.game.state.moves > 0


def _have_same_file(first: Recorder | None, second: Recorder) -> bool:
    return first is not None and os.path.realpath(first.path) == os.path.realpath(second.path)
