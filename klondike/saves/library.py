"""The folder of saved games."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Final, NamedTuple

from klondike.engine.game import Game
from klondike.errors import SaveError
from klondike.formats.files import parse_file, printable
from klondike.saves.atomic import drafted, unique_name
from klondike.saves.contents import Encoder, Overview, SavedGame, log_of, overview_of
from klondike.saves.envelope import MAGIC
from klondike.saves.recorder import check_replaceable
from klondike.saves.upgrade import FOLLOWED_JSON, upgraded, upgraded_overview

SUFFIX: Final = ".klondike"
#: The folder of followed games, within that of the player's own.
_FOLLOWED: Final = "advised"
#: The same for the games that `simulate` keeps.
SIMULATED: Final = "simulated"


class Entry(NamedTuple):
    overview: Overview
    file: str


def holds_followed_game(path: str) -> bool:
    """Return whether it is a regular file with a whole followed game. A pipe is left unread."""
    try:
        data = check_replaceable(path)
        return data is not None and overview_of(upgraded(data)).followed
    except SaveError:
        return False


class Library:
    """The games in `folder`, or in the user's data folder, or with `followed` those kept by advise.

    `warn` is told of each damaged file that is passed over.
    """

    def __init__(
        self,
        folder: Path | None = None,
        warn: Callable[[str], None] = lambda fault: None,
        *,
        followed: bool = False,
    ) -> None:
        if folder is None:
            from platformdirs import user_data_path

            try:
                folder = user_data_path("klondike", appauthor=False)
            except RuntimeError:
                raise SaveError(
                    "there is no home folder for saved games: give --dir, or set KLONDIKE_DIR"
                ) from None
        # Path's own method raises for a user that does not exist.
        self._root = Path(os.path.expanduser(folder))  # noqa: PTH111
        self.folder = self._root / _FOLLOWED if followed else self._root
        self._followed = followed
        self._warn = warn

    def new_path(self, game: Game) -> Path:
        """Return a name that no other game has or will take. No file is made yet."""
        return self._new_path(game.state.seed)

    def _new_path(self, seed: int | None) -> Path:
        return self.folder / f"{'deal' if seed is None else seed}-{unique_name()}{SUFFIX}"

    def keep_displaced(self, path: Path, newer: Game) -> Path | None:
        """Copy here the file that `newer` is about to replace at `path`, and say where it went.

        Asking for a file by name replaces the game in it, but must not cost the player that game.
        """
        if not os.access(path, os.W_OK) or (data := check_replaceable(path)) is None:
            return None
        older = overview_of(current := upgraded(data))
        same = log_of(current) == log_of(Encoder(newer).encode(SavedGame(newer), 0))
        if same and older.seconds is None:
            return None
        kept = Library(self._root, followed=older.followed)._new_path(older.seed)
        try:
            with drafted(data, kept) as put_in_place:
                put_in_place(kept)
        except OSError as error:
            raise SaveError(
                f"cannot keep the game that is in {printable(path)}: {error.strerror}"
            ) from None
        return kept

    def entries(self) -> list[Entry]:
        """Return every whole game, from the one saved longest ago to the latest."""
        faults: dict[str, str] = {}
        entries = sorted(self.scan(faults), key=_saving_order)
        for name in sorted(faults):
            self._warn(faults[name])
        return entries

    def latest(self, seed: int) -> Path:
        """Return the player's latest game of a seed, or else the latest that a policy played."""
        faults: dict[str, str] = {}
        games = [entry for entry in self.scan(faults) if entry.overview.seed == seed]
        if own := [entry for entry in games if entry.overview.policy is None]:
            games = own
        else:
            # That folder may be huge, so only the files named for the seed are opened.
            simulated = Library(self._root / SIMULATED).scan(faults, prefix=f"{seed}-")
            games += [entry for entry in simulated if entry.overview.seed == seed]
        return self._latest_of(games, faults, f"{seed}-", self._no_game_of(seed))

    def latest_to_resume(self, seed: int) -> Path:
        """Return the player's latest unfinished game of a seed, or else the latest won."""
        faults: dict[str, str] = {}
        games = [entry for entry in self._own_games(faults) if entry.overview.seed == seed]
        unfinished = [entry for entry in games if entry.overview.status != "won"]
        return self._latest_of(unfinished or games, faults, f"{seed}-", self._no_game_of(seed))

    def latest_unfinished(self) -> Path:
        """Return the player's latest game not won. A dead end counts, since it can be undone."""
        faults: dict[str, str] = {}
        games = [entry for entry in self._own_games(faults) if entry.overview.status != "won"]
        command = "klondike advise" if self._followed else "klondike play"
        lack = f"no unfinished game in {printable(self.folder)}: start one with '{command}'"
        return self._latest_of(games, faults, "", lack)

    def scan(self, faults: dict[str, str], prefix: str = "") -> Iterator[Entry]:
        """Yield each whole game whose name starts with `prefix`, in no order.

        `faults` gets the reason for each file that is not whole, under its name.
        """
        for file in self._files(prefix):
            try:
                overview = parse_file(file.path, partial(upgraded_overview, file), SaveError)
                if overview.followed == self._followed:
                    yield Entry(overview, file.path)
            except SaveError as error:
                faults[file.name] = str(error)

    def _own_games(self, faults: dict[str, str]) -> Iterator[Entry]:
        return (entry for entry in self.scan(faults) if entry.overview.policy is None)

    def _no_game_of(self, seed: int) -> str:
        return (
            f"no saved game of seed {seed} in {printable(self.folder)}: start one with "
            f"'klondike play --seed {seed}', or see a solution with 'klondike solve {seed}'"
        )

    def _latest_of(
        self, games: list[Entry], faults: dict[str, str], prefix: str, lack: str
    ) -> Path:
        """Return the file of the game saved last. With no games, raise the error `lack`."""
        # Only its name can tell whether a damaged file is the one that the player means.
        suspects = [faults[name] for name in sorted(faults) if name.startswith(prefix)]
        if not games:
            raise SaveError(suspects[-1] if suspects else lack)
        for fault in suspects:
            self._warn(fault)
        return Path(max(games, key=_saving_order).file)

    def _files(self, prefix: str) -> Iterator[os.DirEntry[str]]:
        try:
            with os.scandir(self.folder) as files:
                yield from (f for f in files if f.name.startswith(prefix) and _is_game(f))
        except FileNotFoundError:
            return
        except OSError as error:
            raise SaveError(f"cannot read {printable(self.folder)}: {error.strerror}") from None


def _saving_order(entry: Entry) -> tuple[int, str]:
    return entry.overview.saved, entry.file


def _is_game(file: os.DirEntry[str]) -> bool:
    """Return whether a file has our ending or our mark. Hidden files are leftover drafts."""
    try:
        if file.name.startswith(".") or not file.is_file():
            return False
        if file.name.endswith(SUFFIX):
            return True
        with Path(file).open("rb") as opened:
            return opened.read(len(MAGIC)).startswith((MAGIC, FOLLOWED_JSON))
    except OSError:
        return False
