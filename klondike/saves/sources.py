"""The deals in a file, which is a deal file, a saved game or a list of moves."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from itertools import chain

from klondike.errors import DealError
from klondike.formats.deals import Deal, parse_deals, the_only
from klondike.formats.deals.board import board_of
from klondike.formats.files import Source, Warn, joined, printable, reading, unheard
from klondike.formats.text import lines_of
from klondike.saves.loading import holds_game, parse_game
from klondike.values.checks import checked
from klondike.values.rules import Changes, Rules
from klondike.values.seeds import true_seed


class DealFile:
    """Every deal of a file, in order, as often as it is iterated. `changes` override their rules.

    The whole file is checked first, so that a bad deal is not found after a long run. Only its
    bytes are kept, which take far less room than positions do, and serve for a pipe too.
    """

    def __init__(self, source: Source, changes: Changes, warn: Warn) -> None:
        self._changes = changes
        self._blocks: list[bytes] = []
        #: Each deal's rules, in order.
        self.rules: list[Rules] = []
        #: Of the cards alone, so that comments and forms make no difference.
        self.checksum = 0
        distinct: dict[Rules, Rules] = {}
        with reading(source, DealError) as blocks:
            for deal in _deals(self._kept(blocks), changes, _about(source, warn)):
                self.rules.append(distinct.setdefault(deal.board.rules, deal.board.rules))
                self.checksum = zlib.crc32(deal.board.signature.encode(), self.checksum)

    def __len__(self) -> int:
        return len(self.rules)

    def __iter__(self) -> Iterator[Deal]:
        return _deals(iter(self._blocks), self._changes, unheard)

    def _kept(self, blocks: Iterator[bytes]) -> Iterator[bytes]:
        for block in blocks:
            self._blocks.append(block)
            yield block


def read_deal(source: Source, changes: Changes, warn: Warn, *, allow_unknown: bool = False) -> Deal:
    """The one deal of a file. A file of several is refused, with the count."""
    with reading(source, DealError) as blocks:
        return the_only(_deals(blocks, changes, _about(source, warn), allow_unknown))


def _about(source: Source, warn: Warn) -> Warn:
    return lambda note: warn(f"{printable(source)}: {note}")


def _deals(
    blocks: Iterator[bytes], changes: Changes, warn: Warn, allow_unknown: bool = False
) -> Iterator[Deal]:
    head = next(blocks)
    blocks = chain([head], blocks)
    if not holds_game(head):
        return parse_deals(lines_of(blocks), changes, warn, allow_unknown=allow_unknown)
    notes: list[str] = []
    state = parse_game(joined(blocks), notes.append).state
    deal = Deal(board_of(checked(state, changes)), seed=true_seed(state))
    if notes:
        warn("; ".join(notes))
    return iter([deal])
