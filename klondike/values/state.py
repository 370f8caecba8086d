"""Where the cards lie, and how a game stands."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Final

from attrs import evolve, frozen

from klondike.values.cards import DECK, KING, SUIT_INDEX, SUITS, Card
from klondike.values.rules import DEFAULT_RULES, Rules, changed

COLUMNS: Final = 7
STOCK_SIZE: Final = 24
NONE_HOME: Final = (0,) * len(SUITS)
ALL_HOME: Final = (KING,) * len(SUITS)


@frozen
class Column:
    """Face-down and face-up cards, each from the bottom of the pile to its top."""

    down: tuple[Card, ...]
    up: tuple[Card, ...]


_set: Final = object.__setattr__


@frozen(init=False, match_args=False)
class Position:
    """Every card's place, the rules, and how often the waste has been turned over.

    The stock starts with the next card drawn and the waste ends with the playable one.
    Foundations are heights, in the order clubs, diamonds, hearts, spades. `draw`, if it is given,
    replaces that of `rules`.
    """

    rules: Rules
    columns: tuple[Column, ...]
    stock: tuple[Card, ...]
    waste: tuple[Card, ...]
    foundations: tuple[int, ...]
    recycles: int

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
        _set(self, "rules", rules if draw is None else changed(rules, {"draw": draw}))
        _set(self, "columns", columns)
        _set(self, "stock", stock)
        _set(self, "waste", waste)
        _set(self, "foundations", foundations)
        _set(self, "recycles", recycles)

    @property
    def draw(self) -> int:
        return self.rules.draw

    @property
    def recycles_left(self) -> int | None:
        """How often the waste may still be turned over, or None for no limit."""
        passes = self.rules.passes
        return None if passes is None else passes - 1 - self.recycles

    @property
    def won(self) -> bool:
        return self.foundations == ALL_HOME

    @property
    def cards_home(self) -> int:
        return sum(self.foundations)

    @property
    def position(self) -> Position:
        """Equal for any two states that allow the same play. Turns count only under a limit."""
        rules = self.rules
        recycles = 0 if rules.passes is None else self.recycles
        piles = self.columns, self.stock, self.waste, self.foundations
        return Position(None, *piles, rules=rules, recycles=recycles)


@frozen(kw_only=True, match_args=False)
class State(Position):
    """A position in a game. Only the reducer makes one. A deal from a file has no seed."""

    seed: int | None
    score: int
    moves: int


@frozen
class PartialPosition:
    """A position as its player knows it: the `unknown` cards may lie in any of their places.

    The engine needs a whole deck, so in `position` they stand in for one another.
    """

    position: Position
    unknown: frozenset[Card] = frozenset()

    @classmethod
    def of(cls, position: Position, unknown: Iterable[Card] = ()) -> PartialPosition:
        """With the stand-ins in pack order, so that equal knowledge gives equal values."""
        given = cls(position.position, frozenset(unknown))
        return cls(given.filled(given.unseen), given.unknown) if given.unknown else given

    @property
    def unseen(self) -> tuple[Card, ...]:
        """The unknown cards, in pack order."""
        return tuple([card for card in DECK if card in self.unknown])

    def filled(self, cards: Iterable[Card]) -> Position:
        """A determinization: `cards` in the unknown places of the columns, stock and waste."""
        at, guesses = self.position, iter(cards)

        def fill(pile: tuple[Card, ...]) -> tuple[Card, ...]:
            return tuple([next(guesses) if card in self.unknown else card for card in pile])

        columns = tuple([Column(fill(column.down), fill(column.up)) for column in at.columns])
        return evolve(at, columns=columns, stock=fill(at.stock), waste=fill(at.waste))


def is_opening(position: Position) -> bool:
    """Whether the cards lie as a deal leaves them."""
    shape = [(len(column.down), len(column.up)) for column in position.columns]
    return shape == [(down, 1) for down in range(COLUMNS)] and len(position.stock) == STOCK_SIZE


def can_go_home(card: Card, foundations: tuple[int, ...]) -> bool:
    return foundations[SUIT_INDEX[card.suit]] + 1 == card.rank


def cards_at_home(foundations: tuple[int, ...]) -> list[Card]:
    cards: list[Card] = []
    for suit, height in enumerate(foundations):
        cards += DECK[suit * KING : suit * KING + height]
    return cards


def foundation_tops(foundations: tuple[int, ...]) -> list[Card]:
    return [DECK[suit * KING + height - 1] for suit, height in enumerate(foundations) if height]
