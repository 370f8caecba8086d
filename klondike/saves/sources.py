"""The deals in a file, which is a deal file, a saved game or a list of moves."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from klondike.errors import DealError
from klondike.formats import movelist
from klondike.formats.deals import Deal, parse_deals, the_only
from klondike.formats.files import MAX_BYTES, MEGABYTE, Source, check_size, parse_file
from klondike.formats.text import decode
from klondike.saves import envelope
from klondike.saves.loading import parse_game
from klondike.saves.upgrade import upgraded
from klondike.values.cards import DECK, Card
from klondike.values.checks import validated_position
from klondike.values.rules import Changes, Rules
from klondike.values.seeds import seed_that_deals
from klondike.values.state import Column, PartialPosition, Position

#: A file of deals may be this large, which is over a million and a half decks.
_MAX_DEAL_FILE_BYTES: Final = 256 * MEGABYTE
#: This byte separates the piles of a packed position. It is no card's number.
_SEPARATOR: Final = b"\xff"


class _PackedDeal(NamedTuple):
    """A Deal without its rules and its number, with its position as bytes."""

    cards: bytes
    line: int
    seed: int | None
    score: int | None


class DealFile:
    """The deals of a file, in order. Unlike a parser's output, it can be iterated many times.

    The whole file is checked first, so that a bad deal is not found after a long run. Its deals
    are kept packed, since positions would take far more room.
    """

    def __init__(self, deals: Iterable[Deal]) -> None:
        self._deals: list[_PackedDeal] = []
        #: Each deal's rules, in order.
        self.rules: list[Rules] = []
        #: A checksum of the cards alone, so that comments and formats make no difference.
        self.checksum = 0
        # Deals with equal rules share one object, to save room.
        shared_rules: dict[Rules, Rules] = {}
        for deal in deals:
            position = deal.position
            cards = _pack(position)
            self._deals.append(_PackedDeal(cards, deal.line, deal.seed, deal.score))
            self.rules.append(shared_rules.setdefault(position.rules, position.rules))
            self.checksum = zlib.crc32(cards, self.checksum)

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Deal]:
        return map(self.deal, range(1, len(self) + 1))

    def deal(self, number: int) -> Deal:
        """Return the deal with this number, counting from 1."""
        cards, line, seed, score = self._deals[number - 1]
        position = _unpack(cards, self.rules[number - 1])
        return Deal(PartialPosition(position), number, line, seed, score)


def read_deals(source: Source, *rule_changes: Changes) -> list[DealFile]:
    """Return a file's deals once for each set of changes to their rules.

    The file itself is read only once, since it may be a pipe.
    """

    def parse(data: bytes) -> list[DealFile]:
        return [DealFile(_deals(data, changes)) for changes in rule_changes]

    return parse_file(source, parse, DealError, _MAX_DEAL_FILE_BYTES)


def read_deal(source: Source, changes: Changes, *, allow_unknown: bool = False) -> Deal:
    """Return the one deal of a file. A file of several is refused, with their count."""

    def parse(data: bytes) -> Deal:
        return the_only(_deals(data, changes, allow_unknown))

    return parse_file(source, parse, DealError, _MAX_DEAL_FILE_BYTES)


def _deals(data: bytes, changes: Changes, allow_unknown: bool = False) -> Iterator[Deal]:
    """Return the deals in a file's bytes. A saved game or move list gives its last position."""
    is_saved_game = len(data) <= MAX_BYTES and envelope.is_saved_game(upgraded(data))
    if not is_saved_game:
        text = decode(data)
        if not movelist.matches(text):
            return parse_deals(text, changes, allow_unknown=allow_unknown)
    return iter([_last_position(data, changes)])


def _last_position(data: bytes, changes: Changes) -> Deal:
    """Return the last position of a saved game or a list of moves, as a deal."""
    # The size is checked again, because a game has a lower limit than a file of deals.
    check_size(len(data))
    state = parse_game(data).state
    position = validated_position(state, changes)
    # The score so far means nothing under another kind of scoring.
    has_same_scoring = position.rules.scoring == state.rules.scoring
    score = state.score if has_same_scoring else position.rules.points.start
    return Deal(PartialPosition(position), seed=seed_that_deals(state), score=score)


def _pack(position: Position) -> bytes:
    """Return a position without its rules, in about 70 bytes.

    Files of results store a checksum of these bytes, so their layout must not change.
    """
    piles: list[tuple[Card, ...]] = []
    for column in position.columns:
        piles += column.down, column.up
    piles += position.stock, position.waste
    packed_piles = [bytes([card.number for card in pile]) for pile in piles]
    return _SEPARATOR.join([*packed_piles, bytes(position.foundations), b"%d" % position.recycles])


def _unpack(data: bytes, rules: Rules) -> Position:
    """Return the position that `_pack` was given."""
    *packed_piles, foundations, recycles = data.split(_SEPARATOR)
    piles = [tuple([DECK[number] for number in pile]) for pile in packed_piles]
    *column_parts, stock, waste = piles
    face_down, face_up = column_parts[::2], column_parts[1::2]
    return Position(
        columns=tuple(map(Column, face_down, face_up)),
        stock=stock,
        waste=waste,
        foundations=tuple(foundations),
        rules=rules,
        recycles=int(recycles),
    )
