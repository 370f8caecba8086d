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
from klondike.saves.contents import encode_game, log_of, overview_of
from klondike.saves.envelope import MAGIC
from klondike.saves.recorder import existing_game_bytes
from klondike.saves.saved_game import Overview, SavedGame
from klondike.saves.upgrade import FOLLOWED_JSON, upgraded, upgraded_overview
from klondike.values.rules import Changes, Rules, rule_words, rules_from

SUFFIX: Final = ".klondike"
#: The subfolder for the games that `advise` keeps.
_FOLLOWED: Final = "advised"
#: The subfolder for the games that `simulate` keeps.
SIMULATED: Final = "simulated"
#: A file's name has at most this many characters of its policy's name, taken from the end.
_LONGEST_POLICY_NAME: Final = 40


class Entry(NamedTuple):
    """A game in a folder: its overview, and the path of its file."""

    overview: Overview
    file: str


def is_followed_game_file(path: str) -> bool:
    """Return whether a path is an intact saved game that `klondike advise` wrote.

    Anything but a regular file gives False without being opened, so that a pipe is not used up.
    """
    try:
        data = existing_game_bytes(path)
        return data is not None and overview_of(upgraded(data)).followed
    except SaveError:
        return False


def simulated_name(deal: str, policy: str, repeat: int) -> str:
    """Return how a simulated game's file is named, up to the "-" before its run's hash.

    An example is "42-greedy", or "42-greedy-2" for the second repeat. Only the name records that.
    """
    letters = policy[-_LONGEST_POLICY_NAME:]
    parts = [deal, "".join(letter if letter.isalnum() else "_" for letter in letters)]
    if repeat > 1:
        parts.append(str(repeat))
    return "-".join(parts)


def _default_folder() -> Path:
    """Return the folder that this system has for a program's data."""
    # The import is late, since a command that is given a folder does not need it.
    from platformdirs import user_data_path

    try:
        return user_data_path("klondike", appauthor=False)
    except RuntimeError:
        raise SaveError(
            "there is no home folder for saved games: give --dir, or set KLONDIKE_DIR"
        ) from None


class Library:
    """The saved games in a folder, which by default is the user's data folder."""

    def __init__(
        self,
        folder: Path | None = None,
        warn: Callable[[str], None] = lambda fault: None,
        *,
        followed: bool = False,
    ) -> None:
        """Choose the folder. With `followed`, it is the subfolder of the games of `advise`.

        `warn` is told of each damaged file that is passed over.
        """
        if folder is None:
            folder = _default_folder()
        # os.path is used because Path.expanduser raises for a user that does not exist.
        self._root = Path(os.path.expanduser(folder))  # noqa: PTH111
        self.folder = self._root / _FOLLOWED if followed else self._root
        self._followed = followed
        self._warn = warn

    def new_path(self, game: Game) -> Path:
        """Return a name that no other game has or will take. No file is made yet."""
        return self._new_path(game.state.seed)

    def _new_path(self, seed: int | None) -> Path:
        prefix = "deal" if seed is None else seed
        return self.folder / f"{prefix}-{unique_name()}{SUFFIX}"

    def keep_displaced(self, path: Path, newer: Game) -> Path | None:
        """Copy into the library the file that `newer` is about to replace, and return the copy.

        Saving to a named file replaces the game in it, and the player must not lose that game.
        The result is None if nothing would be lost.
        """
        # A file that is missing or read-only will not be replaced.
        if not os.access(path, os.W_OK):
            return None
        data = existing_game_bytes(path)
        if data is None:
            return None
        older_file = upgraded(data)
        older = overview_of(older_file)
        has_same_log = log_of(older_file) == log_of(encode_game(SavedGame(newer)))
        # A game with a clock counts in the statistics, so it is kept even if its log is the same.
        if has_same_log and older.seconds is None:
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
        """Return every undamaged game, from the one saved longest ago to the latest."""
        faults: dict[str, str] = {}
        entries = sorted(self.scan(faults), key=_saving_order)
        self._warn_of(faults)
        return entries

    def has_games(self) -> bool:
        """Return whether the folder has any game, even a damaged one. No game is read."""
        return any(self._files(prefix=""))

    def latest(self, seed: int, changes: Changes | None = None) -> Path:
        """Return the player's latest game of a seed, or else the latest that a policy played.

        With `changes`, such as {"draw": 3}, only games that have those rules count.
        """
        faults: dict[str, str] = {}
        games = [entry for entry in self.scan(faults) if entry.overview.seed == seed]
        own_games = [entry for entry in games if entry.overview.policy is None]
        chosen = _with_rules(own_games, changes)
        if not chosen:
            # The folder of simulated games may be huge, so only files with this seed are opened.
            simulated = Library(self._root / SIMULATED).scan(faults, prefix=f"{seed}-")
            games += [entry for entry in simulated if entry.overview.seed == seed]
            chosen = _with_rules(games, changes)
        return self._latest_of(chosen, faults, f"{seed}-", self._no_game_message(seed, changes))

    def simulated(self, seed: int, policy: str, rules: Rules, repeat: int) -> list[Entry]:
        """Return the saves that `simulate` has made of one game, the latest first.

        They are in the subfolder of simulated games, or in the folder itself if a run named it.
        """
        name = simulated_name(str(seed), policy, repeat)
        faults: dict[str, str] = {}
        games = []
        for library in (self, Library(self._root / SIMULATED)):
            for entry in library.scan(faults, prefix=f"{name}-"):
                game = entry.overview
                is_same_repeat = Path(entry.file).name.rpartition("-")[0] == name
                if is_same_repeat and (game.seed, game.policy, game.rules) == (seed, policy, rules):
                    games.append(entry)
        self._warn_of(faults)
        return sorted(games, key=_saving_order, reverse=True)

    def latest_to_resume(self, seed: int, changes: Changes | None = None) -> Path:
        """Return the file of the player's latest unfinished game of a seed.

        Games with the rules in `changes` are preferred. If all the games are won, the latest of
        them is returned. If there are none, SaveError is raised.
        """
        faults: dict[str, str] = {}
        games = [entry for entry in self._own_games(faults) if entry.overview.seed == seed]
        games = _with_rules(games, changes) or games
        unfinished = [entry for entry in games if entry.overview.status != "won"]
        return self._latest_of(unfinished or games, faults, f"{seed}-", self._no_game_message(seed))

    def latest_unfinished(self) -> Path:
        """Return the file of the player's latest game that is not won.

        A game at a dead end counts as unfinished, since its moves can be undone.
        """
        faults: dict[str, str] = {}
        games = [entry for entry in self._own_games(faults) if entry.overview.status != "won"]
        command = "klondike advise" if self._followed else "klondike play"
        no_game_message = (
            f"no unfinished game in {printable(self.folder)}: start one with '{command}'"
        )
        return self._latest_of(games, faults, "", no_game_message)

    def scan(self, faults: dict[str, str], prefix: str = "") -> Iterator[Entry]:
        """Yield each undamaged game whose name starts with `prefix`, in no order.

        For each damaged file, the reason is added to `faults` under the file's name. Games from
        `advise` are yielded only by a library made with `followed`, which yields no others.
        """
        for file in self._files(prefix):
            try:
                overview = parse_file(file.path, partial(upgraded_overview, file), SaveError)
                if overview.followed == self._followed:
                    yield Entry(overview, file.path)
            except SaveError as error:
                faults[file.name] = str(error)

    def _warn_of(self, faults: dict[str, str]) -> None:
        """Warn of each damaged file that a scan found, in the order of their names."""
        for name in sorted(faults):
            self._warn(faults[name])

    def _own_games(self, faults: dict[str, str]) -> Iterator[Entry]:
        """Return the undamaged games that a person played, and not a policy."""
        return (entry for entry in self.scan(faults) if entry.overview.policy is None)

    def _no_game_message(self, seed: int, changes: Changes | None = None) -> str:
        """Return the message for a seed that has no saved game, or none with the given rules."""
        if changes:
            rules = ", ".join(" ".join(rule_words(*rule)) for rule in changes.items())
            return (
                f"no saved game of seed {seed} with {rules} in {printable(self.folder)}: "
                "add --policy to see a policy play it"
            )
        return (
            f"no saved game of seed {seed} in {printable(self.folder)}: start one with "
            f"'klondike play --seed {seed}', or see a solution with 'klondike solve {seed}'"
        )

    def _latest_of(
        self, games: list[Entry], faults: dict[str, str], prefix: str, no_game_message: str
    ) -> Path:
        """Return the file of the game that was saved last, or raise SaveError if there is no game.

        `faults` says why each damaged file could not be read. One whose name starts with `prefix`
        may be the game that the player wants, so it gets a warning. If there is no game, the error
        gives the last such fault, or else `no_game_message`.
        """
        relevant_faults = [faults[name] for name in sorted(faults) if name.startswith(prefix)]
        if not games:
            raise SaveError(relevant_faults[-1] if relevant_faults else no_game_message)
        for fault in relevant_faults:
            self._warn(fault)
        return Path(max(games, key=_saving_order).file)

    def _files(self, prefix: str) -> Iterator[os.DirEntry[str]]:
        """Yield the folder's files that are meant as games and whose names start with `prefix`."""
        try:
            with os.scandir(self.folder) as files:
                for file in files:
                    if file.name.startswith(prefix) and _is_game(file):
                        yield file
        except FileNotFoundError:
            return
        except OSError as error:
            raise SaveError(f"cannot read {printable(self.folder)}: {error.strerror}") from None


def _with_rules(games: list[Entry], changes: Changes | None) -> list[Entry]:
    """Return the games that have the given rules.

    If some of them have the default for every other rule, only those are returned.
    """
    if not changes:
        return games
    matching = [
        entry
        for entry in games
        if all(getattr(entry.overview.rules, name) == value for name, value in changes.items())
    ]
    exact = [entry for entry in matching if entry.overview.rules == rules_from(changes)]
    return exact or matching


def _saving_order(entry: Entry) -> tuple[int, str]:
    """Return the key that sorts games by when they were saved, and then by name."""
    return entry.overview.saved, entry.file


def _is_game(file: os.DirEntry[str]) -> bool:
    """Return whether a file ends in ".klondike" or starts with the bytes of a saved game.

    Hidden files do not count, because they are drafts that a crash left behind.
    """
    try:
        if file.name.startswith(".") or not file.is_file():
            return False
        if file.name.endswith(SUFFIX):
            return True
        with Path(file).open("rb") as opened:
            return opened.read(len(MAGIC)).startswith((MAGIC, FOLLOWED_JSON))
    except OSError:
        return False
