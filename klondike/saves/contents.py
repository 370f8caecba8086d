"""The inside of a saved game: an overview for listings, then the event log."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import Any, Final, Literal, NamedTuple, TypeAlias

import msgpack
from attrs import define, evolve

from klondike.engine.following import FollowedGame
from klondike.engine.game import Game
from klondike.errors import KlondikeError, SaveError
from klondike.events.log import move_of
from klondike.events.types import Dealt, Event
from klondike.saves import codec
from klondike.saves.envelope import unwrap, wrap
from klondike.values.cards import Card
from klondike.values.moves import Move
from klondike.values.rules import Rules
from klondike.values.seeds import true_seed
from klondike.values.state import PartialPosition

Status: TypeAlias = Literal["playing", "won", "dead-end"]

MICROSECONDS: Final = 10**6

# msgpack sets room aside for whatever length a file claims, so lengths are capped.
_MAX_ITEMS: Final = 256
_MAX_TEXT: Final = 2**16
_LONGEST_ARRAY_HEADER: Final = 5
# The start of the year 3000, where the clock functions of some systems end.
_END_OF_TIME: Final = 32_503_680_000 * MICROSECONDS
_MALFORMED: Final = "its contents are not those of a saved game"
#: Release 2.0.0 stored this among its "tips" once the review had shown hidden cards.
_TIP_FOR_REVIEWED: Final = (0, "", "")

_last_timestamp = 0


def timestamp() -> int:
    """Return the time in microseconds since 1970, UTC.

    Each call returns a later time than the one before, however coarse the system's clock is.
    """
    global _last_timestamp
    _last_timestamp = max(_last_timestamp + 1, time.time_ns() // 1000)
    return _last_timestamp


class HelpMarks(NamedTuple):
    """What a game keeps for the rule of help, which is in `help.py`."""

    #: When the game first took help, or None if it has taken none.
    helped_at: int | None = None
    #: Whether the player has seen the game's review, so that the next move is help.
    reviewed: bool = False

    def joined(self, other: HelpMarks) -> HelpMarks:
        """Return the marks of both, with the earlier time of help."""
        times = [marks.helped_at for marks in (self, other) if marks.helped_at is not None]
        return HelpMarks(min(times, default=None), self.reviewed or other.reviewed)


NO_MARKS: Final = HelpMarks()


@define(eq=False)
class SavedGame:
    """A game, with all that its file holds beside the log. Times are those of `timestamp`."""

    game: Game
    #: The time on its clock, or None if no move was ever made at a terminal.
    seconds: float | None = None
    marks: HelpMarks = NO_MARKS
    #: The player was told that the game was lost after so many moves.
    lost_after: int | None = None
    #: The policy that played it, or None for a person's game.
    policy: str | None = None
    #: When the game began, which its copies and branches share. None if it was never in play.
    began: int | None = None
    #: When it was last saved, or 0 if it never was.
    saved_at: int = 0
    #: The day whose daily deal it is. To work that out takes many games of the novice.
    daily: date | None = None

    @property
    def helped(self) -> bool:
        return self.marks.helped_at is not None

    @property
    def status(self) -> Status:
        game = self.game
        if game.state.won:
            return "won"
        if isinstance(game, FollowedGame):
            return "playing"  # stand-ins prove nothing
        return "dead-end" if self.lost_after is not None or game.is_stuck() else "playing"

    def branch(self, moves: Sequence[Move]) -> SavedGame:
        """Return this same game, with `moves` from the deal in place of its own.

        The branch keeps the time when the game began, its clock, its day and its marks of help.
        """
        shared = 0
        for own, wanted in zip(self.game.moves, moves, strict=False):
            if own != wanted:
                break
            shared += 1
        game = self.game.branch(shared)
        for move in moves[shared:]:
            game.play(move)
        return evolve(self, game=game, lost_after=None, policy=None)

    def overview(self) -> Overview:
        """Return what the game's file would say of itself."""
        state = self.game.state
        return Overview(
            saved=self.saved_at,
            began=self.saved_at if self.began is None else self.began,
            seed=true_seed(self.game.state_at(0)),
            rules=state.rules,
            moves=state.moves,
            score=state.score,
            status=self.status,
            seconds=None if self.seconds is None else int(self.seconds),
            marks=self.marks,
            policy=self.policy,
            followed=isinstance(self.game, FollowedGame),
            daily=self.daily,
        )


class Identity(NamedTuple):
    """What the files of one game have in common, however it was undone, rewound or branched."""

    began: int
    seed: int | None
    rules: Rules


class Overview(NamedTuple):
    """What a file says of itself. Times are those of `timestamp`."""

    saved: int
    began: int
    seed: int | None
    rules: Rules
    moves: int
    score: int
    status: Status
    seconds: int | None = None
    marks: HelpMarks = NO_MARKS
    policy: str | None = None
    followed: bool = False
    daily: date | None = None

    @property
    def identity(self) -> Identity:
        return Identity(self.began, self.seed, self.rules)


class Encoder:
    """Gives one game's file again and again, packing only the moves that are new each time."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._deal: object = None

    def catch_up(self) -> None:
        start = self.game.state_at(0)
        unknown = self.game.unknown if isinstance(self.game, FollowedGame) else None
        # Naming a card changes the deal of a followed game.
        if self._deal != (start, unknown):
            self._deal = start, unknown
            self._packed = bytearray(codec.pack(Dealt(true_seed(start), start.position), unknown))
            self._moves: list[tuple[Event, ...]] = []
            # How many bytes and events there are after the deal, and after each move.
            self._ends = [(len(self._packed), 1)]
        self._drop_undone()
        self._add_played()

    def encode(self, saved: SavedGame, now: int) -> bytes:
        self.catch_up()
        state, packer = self.game.state, msgpack.Packer()
        overview: dict[str, object] = {
            "saved": now,
            "moves": state.moves,
            "score": state.score,
            "status": saved.status,
        }
        if saved.seconds is not None:
            overview.update(seconds=int(saved.seconds), helped=False)
        if saved.helped:
            overview.update(helped=True, helped_at=saved.marks.helped_at)
        optional: dict[str, object] = {
            "began": saved.began,
            "reviewed": saved.marks.reviewed,
            "policy": saved.policy,
            "named": self.game.named if isinstance(self.game, FollowedGame) else None,
            "daily": saved.daily.isoformat() if saved.daily else None,
        }
        overview.update({key: value for key, value in optional.items() if value})
        _, events = self._ends[-1]
        body = packer.pack(overview) + packer.pack_array_header(events) + self._packed
        return wrap(body)

    def _drop_undone(self) -> None:
        kept = min(len(self._moves), self.game.state.moves)
        # Each move played makes a new tuple, so the very same tuple has the same moves before it.
        while kept and self._moves[kept - 1] is not self.game.events_of(kept):
            kept -= 1
        size, _ = self._ends[kept]
        del self._packed[size:], self._moves[kept:], self._ends[kept + 1 :]

    def _add_played(self) -> None:
        _, count = self._ends[-1]
        for number in range(len(self._moves) + 1, self.game.state.moves + 1):
            events = self.game.events_of(number)
            self._packed += b"".join(map(codec.pack, events))
            count += len(events)
            self._moves.append(events)
            self._ends.append((len(self._packed), count))


def overview_of(data: bytes) -> Overview:
    """Return what a whole file says of itself. Its moves are not checked."""
    values = _values(unwrap(data))
    return _overview(next(values), next(values, None))


def log_of(data: bytes) -> bytes:
    """Return the packed events of a whole file, one after another.

    Two logs are equal exactly if the games are, and a game's log starts with that of each of its
    earlier positions.
    """
    body = unwrap(data)
    overview_of(data)
    unpacker = _unpacker(body, max_items=len(body))
    unpacker.skip()
    unpacker.read_array_header()
    return body[unpacker.tell() :]


def read(data: bytes, undo_limit: int | None = None) -> SavedGame:
    """Return all that a file holds, with every move played again under the rules."""
    records = _values(unwrap(data))
    fields, first = next(records), next(records, None)
    overview, dealt = _overview(fields, first), codec.from_record(first)
    assert isinstance(dealt, Dealt)
    if (unknown := codec.unknown_cards(first)) is None:
        game = Game.from_position(dealt.position, seed=dealt.seed, undo_limit=undo_limit)
    else:
        game = FollowedGame(PartialPosition(dealt.position), _named(fields))
    if true_seed(game.state) != dealt.seed:
        raise SaveError(f"it claims seed {dealt.seed}, but its cards are not that seed's deal")
    _play_through(game, map(codec.from_record, records))
    _check_claims(overview, game)
    # Only now, since a collect may have been played before a card was taken back.
    if isinstance(game, FollowedGame) and unknown:
        game.unknown = unknown
    return SavedGame(
        game,
        seconds=overview.seconds,
        marks=overview.marks,
        lost_after=overview.moves if overview.status == "dead-end" else None,
        policy=overview.policy,
        # A player's game that goes on from a policy's begins only when it is taken up.
        began=None if overview.policy else overview.began,
        saved_at=overview.saved,
        daily=overview.daily,
    )


def _check_claims(overview: Overview, game: Game) -> None:
    for what, claimed, found in (
        ("number of moves", overview.moves, game.state.moves),
        ("score", overview.score, game.state.score),
    ):
        if claimed != found:
            raise SaveError(f"it claims that its {what} is {claimed}, but its events give {found}")
    if (overview.status == "won") != game.state.won:
        raise SaveError(f"it claims that the game is {overview.status}, but its events do not")


def _play_through(game: Game, events: Iterator[Event]) -> None:
    number = 1
    try:
        for opening in events:
            played = game.play(move_of(opening))
            if played != (opening, *islice(events, len(played) - 1)):
                raise SaveError("its events are not those that the rules give")
            number += 1
    except KlondikeError as error:
        raise SaveError(f"move {number} is illegal: {error}") from None


def _overview(fields: Any, deal: object) -> Overview:
    seed, rules = codec.seed_and_rules(deal)
    match fields:
        case {
            "saved": int(saved),
            "moves": int(moves),
            "score": int(score),
            "status": "playing" | "won" | "dead-end" as status,
        } if 0 <= saved < _END_OF_TIME:
            began, policy = fields.get("began"), fields.get("policy")
            seconds, followed = _seconds(fields), codec.unknown_cards(deal) is not None
            has_supplied_moves = moves > 0 and seconds is None and not followed
            return Overview(
                saved=saved,
                began=began if isinstance(began, int) else saved,
                seed=seed,
                rules=rules,
                moves=moves,
                score=score,
                status=status,
                seconds=seconds,
                marks=_marks(fields, has_supplied_moves),
                policy=policy if isinstance(policy, str) else None,
                followed=followed,
                daily=_daily(fields["daily"], seed) if "daily" in fields else None,
            )
    raise SaveError(_MALFORMED)


def _daily(claimed: Any, seed: int | None) -> date | None:
    with suppress(TypeError, ValueError):
        if (day := date.fromisoformat(claimed)) == date.fromisoformat(str(seed)[:8]):
            return day
    return None


def _seconds(fields: object) -> int | None:
    match fields:
        case {"seconds": int(seconds), "helped": bool()} if 0 <= seconds < 2**32:
            return seconds
    return None


def _marks(fields: Any, has_supplied_moves: bool) -> HelpMarks:
    """Return a file's marks of help, with those filled in that it leaves unsaid.

    A policy's file, or an older script's, shows its help only by having moves and no clock. Help
    with no time of its own is dated to the time of saving.
    """
    helped_at = None
    if fields.get("helped") is True or has_supplied_moves:
        stored = fields.get("helped_at")
        helped_at = stored if isinstance(stored, int) else fields["saved"]
    tips = fields.get("tips")
    has_old_mark = isinstance(tips, tuple) and _TIP_FOR_REVIEWED in tips
    return HelpMarks(helped_at, reviewed=fields.get("reviewed") is True or has_old_mark)


def _named(fields: Any) -> dict[Card, int]:
    try:
        return {Card(card): int(moves) for card, moves in fields.get("named", {}).items()}
    except (AttributeError, TypeError, ValueError, OverflowError):
        raise SaveError(_MALFORMED) from None


def _values(body: bytes) -> Iterator[object]:
    """Yield the overview and then each record, so that a fault stops the reading at once."""
    try:
        overview = _unpacker(body)
        yield overview.unpack()
        start = overview.tell()
        header = _unpacker(body[start : start + _LONGEST_ARRAY_HEADER], max_items=len(body))
        count = header.read_array_header()
        packed = body[start + header.tell() :]
        records = _unpacker(packed)
        # Iterating the unpacker would drop a cut record without a word.
        for _ in range(count):
            yield records.unpack()
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise SaveError(_MALFORMED) from None
    if records.tell() != len(packed):
        raise SaveError(_MALFORMED)


def _unpacker(packed: bytes, max_items: int = _MAX_ITEMS) -> Any:
    unpacker = msgpack.Unpacker(
        use_list=False,
        read_size=len(packed) + 1,
        max_array_len=max_items,
        max_map_len=max_items,
        max_str_len=_MAX_TEXT,
    )
    unpacker.feed(packed)
    return unpacker
