"""The events, which are the facts of a game.

A log is one `Dealt` and then moves. A move opens with `Drew`, `Recycled`, `Moved` or
`Collected`, and any `Swept` and `TurnedUp` that follow belong to it.
"""

from __future__ import annotations

from typing import TypeAlias

from attrs import frozen

from klondike.values.cards import Card
from klondike.values.moves import Pile
from klondike.values.state import Position


@frozen
class Dealt:
    """A game began. The position holds all 52 cards and the rules, so no shuffler is needed."""

    seed: int | None
    position: Position


@frozen
class Drew:
    """Cards were turned from the stock onto the waste, the last one on top."""

    cards: tuple[Card, ...]


@frozen
class Recycled:
    """The waste was turned over to make the stock."""


@frozen
class Moved:
    """A card, or a run listed from its highest card, went from one pile to another."""

    source: Pile
    target: Pile
    cards: tuple[Card, ...]


@frozen
class Collected:
    """The player sent home every card that could go. A `Swept` follows for each card."""


@frozen
class Swept:
    """A card went home as part of a collect."""

    source: Pile
    card: Card


@frozen
class TurnedUp:
    """An uncovered card turned face up. `column` counts from 0."""

    column: int
    card: Card


Event: TypeAlias = Dealt | Drew | Recycled | Moved | Collected | Swept | TurnedUp
