"""Where the cards lie, and how a game stands.

These are dataclasses, not attrs classes, because Cython compiles a dataclass to a C structure.
Use `dataclasses.replace` to make a changed copy of one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Final

from attrs import frozen

from klondike.values.cards import DECK, KING, SUITS, Card
from klondike.values.rules import DEFAULT_RULES, Rules, changed

COLUMNS: Final = 7
STOCK_SIZE: Final = 24
NONE_HOME: Final = (0,) * len(SUITS)
ALL_HOME: Final = (KING,) * len(SUITS)


class Value:
    """The base of the compiled dataclasses, which gives them a `repr` and a way to be pickled.

    Cython's own `repr` fails outside the main thread, and only a compiled build reads its pickles.
    """

    def __repr__(self) -> str:
        shown = [f"{name}={value!r}" for name, value in _fields_of(self).items()]
        return f"{type(self).__name__}({', '.join(shown)})"

    def __reduce__(self) -> tuple[Any, ...]:
        return _construct, (type(self), _fields_of(self))


def _fields_of(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def _construct(kind: type, arguments: dict[str, Any]) -> Any:
    """Rebuild a pickled dataclass from its class and its fields."""
    return kind(**arguments)


@dataclass(frozen=True, repr=False)
class Column(Value):
    """Face-down and face-up cards, each from the bottom of the pile to its top."""

    down: tuple[Card, ...]
    up: tuple[Card, ...]

    def __iter__(self) -> Iterator[tuple[Card, ...]]:
        """Give the two parts in turn, so that a column unpacks as `down, up`."""
        return iter((self.down, self.up))


@dataclass(frozen=True, repr=False, match_args=False)
class PositionFields(Value):
    """The fields of a Position. They are in a base class so that it can have its own `__init__`."""

    rules: Rules
    columns: tuple[Column, ...]
    stock: tuple[Card, ...]
    waste: tuple[Card, ...]
    foundations: tuple[int, ...]
    recycles: int


@dataclass(frozen=True, repr=False, init=False, match_args=False)
class Position(PositionFields):
    """Every card's place, the rules, and how often the waste has been turned over.

    The stock starts with the next card drawn and the waste ends with the playable one.
    Foundations are heights, in the order clubs, diamonds, hearts, spades. `draw`, if it is given,
    replaces that of `rules`.
    """

    def __init__(
        self,
        draw: int | None = None,
        columns: tuple[Column, ...] = (),
        stock: tuple[Card, ...] = (),
        waste: tuple[Card, ...] = (),
        foundations: tuple[int, ...] = NONE_HOME,
        *,
        rules: Rules = DEFAULT_RULES,
        recycles: int = 0,
    ) -> None:
        if draw is not None:
            rules = changed(rules, {"draw": draw})
        PositionFields.__init__(self, rules, columns, stock, waste, foundations, recycles)

    def __str__(self) -> str:
        """Return the board as it is typed in a deal file, which `klondike.deal` reads back."""
        from klondike.formats.deals.typed_board import write_position

        return write_position(self)

    def _repr_html_(self) -> str:
        """Return the board for a notebook to draw, with every card showing."""
        from klondike.cli.notebook import position_html

        return position_html(self)

    @property
    def draw(self) -> int:
        """Return how many cards each draw turns."""
        return self.rules.draw

    @property
    def recycles_left(self) -> int | None:
        """Return how often the waste may still be turned over, or None for no limit."""
        passes = self.rules.passes
        return None if passes is None else passes - 1 - self.recycles

    @property
    def won(self) -> bool:
        """Return whether every card is home."""
        return self.foundations == ALL_HOME

    @property
    def cards_home(self) -> int:
        """Return how many cards are home."""
        return sum(self.foundations)

    @property
    def position(self) -> Position:
        """Return a plain Position, without a State's score, seed and count of moves.

        Its `recycles` is 0 unless passes are limited, so that two states that allow the same play
        give equal positions.
        """
        recycles = 0 if self.rules.passes is None else self.recycles
        piles = self.columns, self.stock, self.waste, self.foundations
        return Position(None, *piles, rules=self.rules, recycles=recycles)


@dataclass(frozen=True, repr=False, match_args=False)
class State(Position):
    """A position in a game, with the score and the number of moves played.

    A deal that came from a file has no seed.
    """

    seed: int | None
    score: int
    moves: int


@frozen
class PartialPosition:
    """A position in which the player does not know where the `unknown` cards lie.

    The engine needs a whole deck, so `position` has the unknown cards in the unknown places, in an
    arbitrary order.
    """

    position: Position
    unknown: frozenset[Card] = frozenset()

    @classmethod
    def of(cls, position: Position, unknown: Iterable[Card] = ()) -> PartialPosition:
        """Return a PartialPosition with the `unknown` cards rearranged into pack order.

        Two positions that look the same to the player then compare equal.
        """
        given = cls(position.position, frozenset(unknown))
        if not given.unknown:
            return given
        return cls(given.filled(given.unseen), given.unknown)

    @property
    def unseen(self) -> tuple[Card, ...]:
        """Return the unknown cards, in pack order."""
        return tuple([card for card in DECK if card in self.unknown])

    def filled(self, cards: Iterable[Card]) -> Position:
        """Return the position with `cards` in the unknown places: columns, stock, then waste."""
        position = self.position
        guesses = iter(cards)

        def fill(pile: tuple[Card, ...]) -> tuple[Card, ...]:
            return tuple([next(guesses) if card in self.unknown else card for card in pile])

        columns = tuple([Column(fill(column.down), fill(column.up)) for column in position.columns])
        stock = fill(position.stock)
        waste = fill(position.waste)
        return replace(position, columns=columns, stock=stock, waste=waste)


def is_opening(position: Position) -> bool:
    """Return whether the cards lie as a deal leaves them."""
    shape = [(len(column.down), len(column.up)) for column in position.columns]
    return shape == [(down, 1) for down in range(COLUMNS)] and len(position.stock) == STOCK_SIZE


def can_go_home(card: Card, foundations: Sequence[int]) -> bool:
    """Return whether a card is the next one that its foundation needs."""
    # The cards are numbered suit by suit, so dividing by 13 gives the index of the card's suit.
    height = foundations[card.number // KING]
    return card.rank == height + 1


def count_home(foundations: tuple[int, ...]) -> int:
    """Return how many cards are home. Compiled, this loop is much quicker than `sum`."""
    count = 0
    for height in foundations:
        count += height
    return count


def cards_at_home(foundations: tuple[int, ...]) -> list[Card]:
    """Return every card on the foundations, in pack order."""
    cards: list[Card] = []
    for suit, height in enumerate(foundations):
        cards += DECK[suit * KING : suit * KING + height]
    return cards


def foundation_tops(foundations: tuple[int, ...]) -> list[Card]:
    """Return the top card of each foundation that has one."""
    return [DECK[suit * KING + height - 1] for suit, height in enumerate(foundations) if height]
