"""A position as its player may know it, with None for each card that has not been seen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple, TypeAlias

from attrs import evolve, frozen

from klondike.errors import DealError
from klondike.values.cards import DECK, Card
from klondike.values.checks import checked
from klondike.values.rules import DEFAULT_RULES, Changes, Rules
from klondike.values.state import NONE_HOME, Column, Position, cards_at_home

Places: TypeAlias = tuple[Card | None, ...]

_BETWEEN: Final = b"\xff"


class BoardColumn(NamedTuple):
    down: Places
    up: tuple[Card, ...]


@frozen
class Board:
    """Its piles run as those of a Position do."""

    columns: tuple[BoardColumn, ...]
    stock: Places
    waste: Places = ()
    foundations: tuple[int, ...] = NONE_HOME
    rules: Rules = DEFAULT_RULES
    recycles: int = 0

    @property
    def unknown(self) -> int:
        """How many cards are not known."""
        return sum(pile.count(None) for pile in self._piles())

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The cards that lie in the unknown places, in the order of a new pack."""
        seen = set(self._places())
        return tuple(card for card in DECK if card not in seen)

    def filled(self, cards: Iterable[Card] = ()) -> Position:
        """The position with `cards` in the unknown places: columns, then stock, then waste."""
        guesses = iter(cards)

        def fill(pile: Places) -> tuple[Card, ...]:
            return tuple([card or next(guesses) for card in pile])

        columns = tuple([Column(fill(down), up) for down, up in self.columns])
        piles = columns, fill(self.stock), fill(self.waste), self.foundations
        return Position(None, *piles, rules=self.rules, recycles=self.recycles)

    def _piles(self) -> Iterator[Places]:
        for column in self.columns:
            yield from column
        yield from (self.stock, self.waste)

    def _places(self) -> list[Card | None]:
        return [*cards_at_home(self.foundations), *(c for pile in self._piles() for c in pile)]


def board_of(at: Position) -> Board:
    columns = tuple(BoardColumn(column.down, column.up) for column in at.columns)
    return Board(columns, at.stock, at.waste, at.foundations, at.rules, at.recycles)


def packed(board: Board) -> bytes:
    """A board less its rules, in about 70 bytes. It must have no unknown card."""
    piles = [bytes([card.number for card in pile if card]) for pile in board._piles()]
    return _BETWEEN.join([*piles, bytes(board.foundations), b"%d" % board.recycles])


def unpacked(data: bytes, rules: Rules) -> Board:
    *piles, foundations, recycles = data.split(_BETWEEN)
    *sides, stock, waste = [tuple([DECK[number] for number in pile]) for pile in piles]
    columns = tuple(map(BoardColumn, sides[::2], sides[1::2]))
    return Board(columns, stock, waste, tuple(foundations), rules, int(recycles))


def checked_board(board: Board, changes: Changes) -> Board:
    """`board` under any `changes` to its rules, or a DealError that names what is wrong."""
    if unknown := board.unknown:
        counts = Counter(board._places())
        if repeated := [card for card in DECK if counts[card] > 1]:
            raise DealError(f"not a whole deck (repeated: {' '.join(repeated)})")
        if (total := counts.total()) != len(DECK):
            raise DealError(
                f"not a whole deck ({total - unknown} known and {unknown} unknown cards "
                f"make {total}, not {len(DECK)})"
            )
    at = checked(board.filled(board.unseen if unknown else ()), changes)
    return evolve(board, rules=at.rules, recycles=at.recycles)
