"""The inside of a saved game's file: a map of fields for its overview, then its event log."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import islice
from typing import Any, Final, NamedTuple

import msgpack

from klondike.engine.following import FollowedGame
from klondike.engine.game import Game, steps_of
from klondike.engine.undone import MAX_LINES, MAX_MOVES_IN_LINE, UndoneLine
from klondike.errors import KlondikeError, SaveError
from klondike.events.log import move_of
from klondike.events.types import Dealt, Event
from klondike.saves import codec
from klondike.saves.envelope import unwrap, wrap
from klondike.saves.saved_game import MICROSECONDS, HelpMarks, Overview, SavedGame
from klondike.values.cards import Card
from klondike.values.moves import Move
from klondike.values.seeds import seed_that_deals
from klondike.values.state import PartialPosition

# msgpack sets room aside for whatever length a file claims, so lengths are capped.
_MAX_ITEMS: Final = 256
_MAX_TEXT: Final = 2**16
_LONGEST_ARRAY_HEADER: Final = 5
#: The start of the year 3000, where the clock functions of some systems end.
_END_OF_TIME: Final = 32_503_680_000 * MICROSECONDS
_MAX_SECONDS: Final = 2**32 - 1
_MALFORMED: Final = "its contents are not those of a saved game"
#: Release 2.0.0 stored this among its "tips" once the review had shown hidden cards.
_TIP_FOR_REVIEWED: Final = (0, "", "")


class _LogSize(NamedTuple):
    """How long a packed log is."""

    byte_count: int
    event_count: int


class Encoder:
    """Makes one game's file again and again, packing only the moves that are new each time."""

    def __init__(self, game: Game) -> None:
        self.game = game
        #: The first state and the unknown cards that the log was started with.
        self._deal: object = None
        self._packed_log = bytearray()
        #: The events of each move in the log.
        self._moves: list[tuple[Event, ...]] = []
        #: The log's size after the deal, and after each move.
        self._sizes: list[_LogSize] = []

    def encode(self, saved: SavedGame, now: int) -> bytes:
        """Return the whole file of the game as it stands, with `now` as its time of saving."""
        self.catch_up()
        packer = msgpack.Packer()
        overview = packer.pack(_overview_fields(saved, now))
        log_header = packer.pack_array_header(self._sizes[-1].event_count)
        return wrap(overview + log_header + self._packed_log)

    def catch_up(self) -> None:
        """Bring the packed log up to date with the game."""
        start = self.game.state_at(0)
        unknown = self.game.unknown if isinstance(self.game, FollowedGame) else None
        # In a game from `advise`, naming a card changes the deal, so the log is started again.
        if self._deal != (start, unknown):
            self._deal = start, unknown
            dealt = Dealt(seed_that_deals(start), start.position)
            self._packed_log = bytearray(codec.pack(dealt, unknown))
            self._moves = []
            self._sizes = [_LogSize(len(self._packed_log), event_count=1)]
        self._drop_undone_moves()
        self._add_new_moves()

    def _drop_undone_moves(self) -> None:
        """Cut the packed log back to the last move that the game still has."""
        kept = min(len(self._moves), self.game.state.moves)
        # Playing a move always makes a new tuple of events. So if the game still has the very same
        # tuple for a move, neither that move nor any before it has been undone.
        while kept and self._moves[kept - 1] is not self.game.events_of(kept):
            kept -= 1
        del self._packed_log[self._sizes[kept].byte_count :]
        del self._moves[kept:]
        del self._sizes[kept + 1 :]

    def _add_new_moves(self) -> None:
        """Pack the game's moves that the log does not have yet."""
        event_count = self._sizes[-1].event_count
        for number in range(len(self._moves) + 1, self.game.state.moves + 1):
            events = self.game.events_of(number)
            self._packed_log += b"".join(map(codec.pack, events))
            event_count += len(events)
            self._moves.append(events)
            self._sizes.append(_LogSize(len(self._packed_log), event_count))


def encode_game(saved: SavedGame) -> bytes:
    """Return a game's whole file, with the time at which it was last saved."""
    return Encoder(saved.game).encode(saved, saved.saved_at)


def _overview_fields(saved: SavedGame, now: int) -> dict[str, object]:
    """Return the map of fields that a file starts with. Optional ones are left out if unset."""
    game = saved.game
    fields: dict[str, object] = {
        "saved": now,
        "moves": game.state.moves,
        "score": game.state.score,
        "status": saved.status,
    }
    if saved.seconds is not None:
        # "seconds" is ignored on loading unless "helped" is there too. Help is recorded below.
        fields.update(seconds=int(saved.seconds), helped=False)
    if saved.helped:
        fields.update(helped=True, helped_at=saved.marks.helped_at)
    if saved.began:
        fields["began"] = saved.began
    if saved.marks.reviewed:
        fields["reviewed"] = True
    if saved.policy:
        fields["policy"] = saved.policy
    if isinstance(game, FollowedGame) and game.named:
        fields["named"] = game.named
    if saved.daily:
        fields["daily"] = saved.daily.isoformat()
    if saved.lost_unaided:
        fields["lost_unaided"] = True
    if game.undone_lines and not isinstance(game, FollowedGame):
        fields["undone"] = [(line.start, " ".join(line.moves)) for line in game.undone_lines]
    return fields


def overview_of(data: bytes) -> Overview:
    """Return the overview in a saved game's bytes. The checksum is checked, but not the moves."""
    values = _unpack_values(unwrap(data))
    fields = next(values)
    deal_record = next(values, None)
    return _read_overview(fields, deal_record)


def log_of(data: bytes) -> bytes:
    """Return the packed events in a saved game's bytes, one after another.

    Two logs are equal exactly if the games are. Playing a move only adds to the end of a log.
    """
    body = unwrap(data)
    # Reading the overview refuses a malformed file, so the unpacking below cannot fail.
    overview_of(data)
    unpacker = _unpacker(body, max_items=len(body))
    unpacker.skip()
    unpacker.read_array_header()
    return body[unpacker.tell() :]


def play_of(data: bytes) -> bytes:
    """Return bytes that are equal for two files exactly if their moves and undone lines are."""
    fields: Any = next(_unpack_values(unwrap(data)))
    log = log_of(data)
    return bytes(msgpack.packb(fields.get("undone"))) + log


def read(data: bytes, undo_limit: int | None = None) -> SavedGame:
    """Return all that a file holds, with every move played again under the rules."""
    values = _unpack_values(unwrap(data))
    fields = next(values)
    deal_record = next(values, None)
    overview = _read_overview(fields, deal_record)
    dealt = codec.from_record(deal_record)
    assert isinstance(dealt, Dealt)
    unknown = codec.unknown_cards(deal_record)
    if unknown is None:
        game = Game.from_position(dealt.position, seed=dealt.seed, undo_limit=undo_limit)
    else:
        game = FollowedGame(PartialPosition(dealt.position), _read_named_cards(fields))
    if seed_that_deals(game.state) != dealt.seed:
        raise SaveError(f"it claims seed {dealt.seed}, but its cards are not that seed's deal")
    _replay(game, map(codec.from_record, values))
    _check_claims(overview, game)
    game.undone_lines = tuple(_read_undone_lines(fields, game))
    # The moves were replayed with every card treated as known. In `advise` a player can take back
    # a card that they typed, and an earlier "collect" move may have needed to know that card.
    if isinstance(game, FollowedGame) and unknown:
        game.unknown = unknown
    return SavedGame(
        game,
        seconds=overview.seconds,
        marks=overview.marks,
        lost_after=overview.moves if overview.status == "dead-end" else None,
        policy=overview.policy,
        # If a player resumes a policy's game, it counts as a new game that begins at that time.
        began=None if overview.policy else overview.began,
        saved_at=overview.saved,
        daily=overview.daily,
        lost_unaided=overview.lost_unaided,
    )


def _replay(game: Game, events: Iterator[Event]) -> None:
    """Play each move of a log. Its stored events must be the ones that the rules give."""
    number = 1
    try:
        for first_event in events:
            # A move's first event says which move it is. Playing it shows how many more to read.
            played = game.play(move_of(first_event))
            stored = (first_event, *islice(events, len(played) - 1))
            if played != stored:
                raise SaveError("its events are not those that the rules give")
            number += 1
    except KlondikeError as error:
        raise SaveError(f"move {number} is illegal: {error}") from None


def _check_claims(overview: Overview, game: Game) -> None:
    """Refuse a file whose overview does not agree with the game that its events give."""
    _check_claim("number of moves", overview.moves, game.state.moves)
    _check_claim("score", overview.score, game.state.score)
    claims_win = overview.status == "won"
    if claims_win != game.state.won:
        raise SaveError(f"it claims that the game is {overview.status}, but its events do not")


def _check_claim(what: str, claimed: int, actual: int) -> None:
    if claimed != actual:
        raise SaveError(f"it claims that its {what} is {claimed}, but its events give {actual}")


def _read_overview(fields: Any, deal_record: object) -> Overview:
    """Return the overview in a file's fields and its first record.

    A bad value is refused in a field that every file has, and ignored in any other.
    """
    seed, rules = codec.seed_and_rules(deal_record)
    match fields:
        case {
            "saved": int(saved),
            "moves": int(moves),
            "score": int(score),
            "status": "playing" | "won" | "dead-end" as status,
        } if 0 <= saved < _END_OF_TIME:
            began = fields.get("began")
            policy = fields.get("policy")
            seconds = _read_seconds(fields)
            followed = codec.unknown_cards(deal_record) is not None
            # Only a move at a terminal starts the clock, and games from `advise` have no clock.
            played_by_program = moves > 0 and seconds is None and not followed
            return Overview(
                saved=saved,
                began=began if isinstance(began, int) else saved,
                seed=seed,
                rules=rules,
                moves=moves,
                score=score,
                status=status,
                seconds=seconds,
                marks=_read_marks(fields, played_by_program),
                policy=policy if isinstance(policy, str) else None,
                followed=followed,
                daily=_read_daily(fields, seed),
                lost_unaided=fields.get("lost_unaided") is True,
            )
    raise SaveError(_MALFORMED)


def _read_daily(fields: Any, seed: int | None) -> date | None:
    """Return the date in a file's "daily" field, which says that the game is a daily deal.

    The result is None if the field is missing or malformed, or if the seed does not start with that
    date.
    """
    if "daily" not in fields:
        return None
    try:
        claimed = date.fromisoformat(fields["daily"])
        day_of_seed = date.fromisoformat(str(seed)[: len("YYYYMMDD")])
    except (TypeError, ValueError):
        return None
    return claimed if claimed == day_of_seed else None


def _read_seconds(fields: object) -> int | None:
    """Return the time on a saved game's clock, or None if it has no valid one.

    The time counts only if the file also says whether the game had help.
    """
    match fields:
        case {"seconds": int(seconds), "helped": bool()} if 0 <= seconds <= _MAX_SECONDS:
            return seconds
    return None


def _read_marks(fields: Any, played_by_program: bool) -> HelpMarks:
    """Return when a file's game first had help, and whether its review has been opened.

    `played_by_program` means that a policy or a script made the moves, which is help even if the
    file does not say so. If the file gives no time for the help, its time of saving is used.
    """
    helped_at = None
    if fields.get("helped") is True or played_by_program:
        stored = fields.get("helped_at")
        helped_at = stored if isinstance(stored, int) else fields["saved"]
    # Release 2.0.0 recorded the review as a special entry in "tips".
    tips = fields.get("tips")
    has_old_mark = isinstance(tips, tuple) and _TIP_FOR_REVIEWED in tips
    return HelpMarks(helped_at, reviewed=fields.get("reviewed") is True or has_old_mark)


def _read_undone_lines(fields: Any, game: Game) -> Iterator[UndoneLine]:
    """Yield the lines that a file says were undone in `game`, except any that are illegal."""
    stored = fields.get("undone")
    if not isinstance(stored, tuple):
        return
    for entry in stored[:MAX_LINES]:
        match entry:
            case (int(start), str(text)):
                with suppress(KlondikeError):
                    moves = [Move(word) for word in text.split()[:MAX_MOVES_IN_LINE]]
                    steps = list(steps_of(game.state_at(start), moves))
                    yield UndoneLine(start, tuple(step.move for step in steps))


def _read_named_cards(fields: Any) -> dict[Card, int]:
    """Return a map from each card typed in `advise` to the number of moves played before it."""
    try:
        return {Card(card): int(moves) for card, moves in fields.get("named", {}).items()}
    except (AttributeError, TypeError, ValueError, OverflowError):
        raise SaveError(_MALFORMED) from None


def _unpack_values(body: bytes) -> Iterator[object]:
    """Yield the map of fields at the start of a file's body, and then each event's record.

    A value is unpacked only when it is asked for, so a caller can stop at the first bad one.
    """
    try:
        overview = _unpacker(body)
        yield overview.unpack()
        log_start = overview.tell()
        # The log is the only array that may be long, so its header gets an unpacker of its own.
        header = _unpacker(body[log_start : log_start + _LONGEST_ARRAY_HEADER], max_items=len(body))
        count = header.read_array_header()
        packed = body[log_start + header.tell() :]
        records = _unpacker(packed)
        # Records are counted out, since iterating would silently drop one that is cut short.
        for _ in range(count):
            yield records.unpack()
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise SaveError(_MALFORMED) from None
    if records.tell() != len(packed):
        raise SaveError(_MALFORMED)


def _unpacker(packed: bytes, max_items: int = _MAX_ITEMS) -> Any:
    """Return an unpacker of some bytes, which refuses an array or a map of over `max_items`."""
    unpacker = msgpack.Unpacker(
        use_list=False,
        read_size=len(packed) + 1,
        max_array_len=max_items,
        max_map_len=max_items,
        max_str_len=_MAX_TEXT,
    )
    unpacker.feed(packed)
    return unpacker
