"""The record of practice: each puzzle that has been tried, and the day on which it comes back."""

from __future__ import annotations

import os
from collections.abc import Iterator
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

import msgpack
from attrs import frozen

from klondike.engine.game import replayed
from klondike.errors import KlondikeError, SaveError
from klondike.events.types import Dealt
from klondike.formats.files import parse_file, printable
from klondike.saves import codec
from klondike.saves.atomic import drafted, locked
from klondike.saves.envelope import is_saved_game, unwrap, wrap
from klondike.saves.library import Library
from klondike.values.moves import Move
from klondike.values.rules import Rules
from klondike.values.state import PartialPosition

#: A missed puzzle comes back after the first wait. Once solved, it comes back after the second.
DAYS_AFTER_MISS: Final = 3
DAYS_AFTER_SOLVING: Final = 10

_FILE: Final = Path("practice", "record")
_VERSION: Final = 1
_MALFORMED: Final = "its contents are not those of a record of practice"


@frozen
class Puzzle:
    """A board with a choice to make. Its unknown cards are in pack order."""

    board: PartialPosition
    #: A tempting line from the board. Its last move is bad, and the others can be taken back.
    trap: tuple[Move, ...]
    #: The name of the trap's lesson, if it has one.
    lesson: str | None
    #: Where the puzzle comes from, such as "Puzzle 7".
    title: str

    @cached_property
    def key(self) -> bytes:
        """The packed board, by which a puzzle is known."""
        return codec.pack(Dealt(None, self.board.position), self.board.unknown)

    @property
    def rules(self) -> Rules:
        return self.board.position.rules


class _Entry(NamedTuple):
    """What the file keeps of a puzzle, beside its board."""

    trap: str
    lesson: str | None
    title: str
    was_missed: bool
    #: The day on which it comes back, or None if it is done.
    due: date | None


class _Attempt(NamedTuple):
    puzzle: Puzzle
    is_solved: bool
    day: date


def today() -> date:
    return date.today()


class PracticeRecord:
    """The record in a folder of saved games, with any tries that have yet to be saved.

    Trouble with the file never stops practice. It gives one warning, and sets `failed` if a try
    could not be saved. `saves` tells whoever holds the record whether to add tries to it.
    """

    def __init__(self, folder: Path | None, *, saves: bool = True) -> None:
        self.saves = saves
        self.failed = False
        #: The first trouble that there was with the file.
        self._fault = ""
        self._folder = folder
        self._unsaved: list[_Attempt] = []
        self._has_warned = False
        #: The entries by their puzzles' keys.
        self._entries: dict[bytes, _Entry] = {}
        try:
            self._entries = _read(self._path)
        except SaveError as error:
            self._note_fault(error)

    @property
    def _path(self) -> Path:
        return Library(self._folder).folder / _FILE

    def has_tried(self, puzzle: Puzzle) -> bool:
        return puzzle.key in self._entries

    def due(self) -> Iterator[Puzzle]:
        """Return the puzzles whose day has come, the longest overdue first."""
        now = today()
        days = {key: entry.due for key, entry in self._entries.items() if entry.due}
        keys = sorted((key for key in days if days[key] <= now), key=lambda key: days[key])
        return (_puzzle_of(key, self._entries[key]) for key in keys)

    def add(self, puzzle: Puzzle, *, is_solved: bool) -> int | None:
        """Note a try, and return in how many days the puzzle comes back, or None for never."""
        attempt = _Attempt(puzzle, is_solved, today())
        _apply(attempt, self._entries)
        self._unsaved.append(attempt)
        due = self._entries[puzzle.key].due
        return (due - attempt.day).days if due else None

    def save(self) -> None:
        """Add the unsaved tries to the file as it is now, since another window may have written."""
        if not self._unsaved:
            return
        try:
            self._entries = _add_to_file(self._path, self._unsaved)
        except SaveError as error:
            self.failed = True
            self._note_fault(error)
        else:
            self._unsaved, self.failed = [], False

    def take_warning(self) -> str:
        """Return the warning, if there is one that has not been taken yet."""
        if self._has_warned or not self._fault:
            return ""
        self._has_warned = True
        return self._fault

    def _note_fault(self, error: SaveError) -> None:
        self._fault = self._fault or f"practice is not being saved: {error}"


def _apply(attempt: _Attempt, entries: dict[bytes, _Entry]) -> None:
    """Bring a puzzle's entry up to date. Solving a puzzle that is not due changes nothing."""
    puzzle, is_solved, day = attempt
    earlier = entries.get(puzzle.key)
    due: date | None
    if not is_solved:
        due = day + timedelta(DAYS_AFTER_MISS)
    elif earlier and (earlier.due is None or earlier.due > day):
        return
    else:
        due = day + timedelta(DAYS_AFTER_SOLVING) if earlier and earlier.was_missed else None
    trap = " ".join(puzzle.trap)
    entries[puzzle.key] = _Entry(trap, puzzle.lesson, puzzle.title, not is_solved, due)


def _add_to_file(path: Path, attempts: list[_Attempt]) -> dict[bytes, _Entry]:
    """Add tries to the file, and return its entries. A file that cannot be read is left alone."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with locked(path.parent, wait=True):
            entries = _read(path)
            for attempt in attempts:
                _apply(attempt, entries)
            with drafted(_encode(entries), path) as put_in_place:
                put_in_place(path)
    except OSError as error:
        raise SaveError(f"cannot write {printable(path)}: {error.strerror}") from None
    return entries


def _read(path: Path) -> dict[bytes, _Entry]:
    """Return a file's entries, or none if there is no file. Any fault raises SaveError."""
    return parse_file(path, _decode, SaveError) if os.path.lexists(path) else {}


def _encode(entries: dict[bytes, _Entry]) -> bytes:
    rows = []
    for key, entry in entries.items():
        day = entry.due.isoformat() if entry.due else None
        rows.append((key, entry.trap, entry.lesson, entry.title, entry.was_missed, day))
    return wrap(msgpack.packb({"practice": _VERSION}) + msgpack.packb(rows))


def _decode(data: bytes) -> dict[bytes, _Entry]:
    """Return the entries in a file's bytes, or raise SaveError."""
    if not is_saved_game(data):
        raise SaveError("not a record of practice")
    unpacker = msgpack.Unpacker(use_list=False)
    unpacker.feed(unwrap(data))
    try:
        version = unpacker.unpack()["practice"]
        if version != _VERSION:
            raise SaveError("it needs a newer version of klondike")
        return dict(map(_entry_of, unpacker.unpack()))
    except SaveError:
        raise
    except (KlondikeError, msgpack.UnpackException, LookupError, TypeError, ValueError):
        raise SaveError(_MALFORMED) from None


def _entry_of(row: object) -> tuple[bytes, _Entry]:
    """Return a row's key and entry. A puzzle that may come back is checked by playing its trap."""
    match row:
        case (bytes(key), str(trap), str() | None as lesson, str(title), bool(was_missed), day):
            due = None if day is None else date.fromisoformat(str(day))
            entry = _Entry(trap, lesson, title, was_missed, due)
            if due:
                puzzle = _puzzle_of(key, entry)
                replayed(puzzle.board.position, puzzle.trap)
            return key, entry
    raise SaveError(_MALFORMED)


def _puzzle_of(key: bytes, entry: _Entry) -> Puzzle:
    record = msgpack.unpackb(key, use_list=False)
    dealt, unknown = codec.from_record(record), codec.unknown_cards(record)
    trap = tuple(map(Move, entry.trap.split()))
    if not (
        isinstance(dealt, Dealt) and unknown is not None and trap and entry.title.isprintable()
    ):
        raise SaveError(_MALFORMED)
    return Puzzle(PartialPosition(dealt.position, unknown), trap, entry.lesson, entry.title)
