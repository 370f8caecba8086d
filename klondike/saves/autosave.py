"""Saving games as they are played or followed: which file each goes to, and when."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from weakref import WeakKeyDictionary

from attrs import define

from klondike.engine.following import FollowedGame
from klondike.errors import SaveError
from klondike.saves.contents import NO_MARKS, HelpMarks, Overview, SavedGame, timestamp
from klondike.saves.library import Library
from klondike.saves.recorder import Recorder
from klondike.values.state import State


@define
class Progress:
    """How far a game's file has come."""

    recorder: Recorder | None = None
    #: The moves and the time on file. `moves` is None until this run has written it.
    moves: int | None = None
    seconds: int = 0
    # The game as it was when it was opened, or when a save was last tried.
    _state: State | None = None
    _unknown: object = None
    _marks: HelpMarks = NO_MARKS
    _had_clock: bool = False
    _was_lost: bool = False

    def remember(self, saved: SavedGame) -> None:
        """Take the game as it stands for the one that later changes are measured from."""
        self._state, self._unknown = saved.game.state, _unknown(saved)
        self._marks, self._had_clock = saved.marks, saved.seconds is not None
        self._was_lost = saved.lost_after is not None

    def has_new_log(self, saved: SavedGame) -> bool:
        # By identity, since different moves can lead to equal states.
        return saved.game.state is not self._state or _unknown(saved) != self._unknown

    def has_been_played(self, saved: SavedGame) -> bool:
        """Return whether the player has done more than look. A first move counts if undone."""
        has_first_move = saved.seconds is not None and not self._had_clock
        return self.has_new_log(saved) or has_first_move or saved.marks != self._marks

    def has_new_status(self, saved: SavedGame) -> bool:
        return (saved.lost_after is not None) != self._was_lost


class Autosave:
    """Saves each game that is changed. Only the first goes to `file`, and the rest to `folder`.

    `on_saved` is given the overview of each file that is written, or that would be if `enabled`.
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
        #: Where the game that was in `file` went.
        self.displaced: Path | None = None
        self._folder, self._followed, self._enabled = folder, followed, enabled
        self._on_saved = on_saved
        self._unused = Recorder(file) if file else None
        self._progress: WeakKeyDictionary[SavedGame, Progress] = WeakKeyDictionary()
        #: The games whose files lack a change, each with the reason.
        self._behind: dict[SavedGame, str] = {}
        self._warned = False

    @property
    def library(self) -> Library:
        return Library(self._folder, followed=self._followed)

    @property
    def failed(self) -> bool:
        """Return whether a change to any game is not on file."""
        return bool(self._behind)

    def is_behind(self, saved: SavedGame) -> bool:
        return saved in self._behind

    def is_in_library(self, path: Path) -> bool:
        try:
            return path.parent == self.library.folder
        except SaveError:
            return False

    def progress(self, saved: SavedGame) -> Progress:
        return self._progress.setdefault(saved, Progress())

    def resume(self, saved: SavedGame, recorder: Recorder | None = None) -> None:
        """Take up a game that needs no save until it changes. `recorder` is that of its file."""
        progress, asked = self.progress(saved), self._unused
        if asked and not (recorder and _same_file(recorder.path, asked.path)):
            return
        progress.remember(saved)
        if recorder and self._enabled:
            progress.recorder, self.last, self._unused = recorder, saved, None

    def keep(self, saved: SavedGame) -> None:
        """Bring a game's file up to date. A failure is tried again after the next change."""
        if self._needs_saving(saved):
            self._write(saved)

    def leave(self, saved: SavedGame) -> None:
        """Do as `keep` does, and also save the clock if this run has written the game."""
        self.keep(saved)
        progress = self.progress(saved)
        if progress.moves is not None and progress.seconds != int(saved.seconds or 0):
            self._write(saved)

    def close(self, saved: SavedGame) -> None:
        """Try once more what failed. A new `file` is made even if no game had a move."""
        self.leave(saved)
        last = self.last
        for each in list(self._behind):
            self._write(each)
        self.last = last
        if self._unused and last is None and not os.path.lexists(self._unused.path):
            self._write(saved)

    def take_warning(self) -> str:
        """Return why saving has failed, but only once in a run, however often it fails."""
        if self._warned or not self._behind:
            return ""
        self._warned = True
        return f"{next(iter(self._behind.values()))}; the game goes on"

    def _needs_saving(self, saved: SavedGame) -> bool:
        progress = self.progress(saved)
        if progress.recorder is None and saved.seconds is None:
            # Such a game is in no statistics, so only its moves are worth a new file.
            return progress.has_new_log(saved) and _is_begun(saved)
        if progress.has_been_played(saved):
            return True
        # A run that only looks at a game leaves its file alone, even if it finds a dead end.
        return progress.moves is not None and progress.has_new_status(saved)

    def _write(self, saved: SavedGame) -> None:
        progress = self.progress(saved)
        if not self._enabled:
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
            progress.moves, progress.seconds = saved.game.state.moves, int(saved.seconds or 0)
            if written:
                self._on_saved(written)
        progress.remember(saved)

    def _new_recorder(self, saved: SavedGame) -> Recorder:
        if self._unused is None:
            return Recorder(self.library.new_path(saved.game))
        if os.path.lexists(self._unused.path):
            self.displaced = self.library.keep_displaced(self._unused.path, saved.game)
        recorder, self._unused = self._unused, None
        return recorder


def _unknown(saved: SavedGame) -> object:
    return saved.game.unknown if isinstance(saved.game, FollowedGame) else None


def _is_begun(saved: SavedGame) -> bool:
    game = saved.game
    return game.is_begun if isinstance(game, FollowedGame) else bool(game.state.moves)


def _same_file(first: Path, second: Path) -> bool:
    return os.path.realpath(first) == os.path.realpath(second)
