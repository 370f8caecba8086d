"""A game that is played elsewhere, whose cards become known as it shows them.

Its log is an ordinary one, in which the unknown cards stand in for one another. When a card is
named, it changes places with its stand-in in the deal, and the moves are played again.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from klondike.engine.decide import decide
from klondike.engine.game import Game
from klondike.errors import DealError, IllegalMoveError
from klondike.events.types import Dealt, Drew, Event, Moved, Swept, TurnedUp
from klondike.values.cards import DECK, Card
from klondike.values.checks import checked
from klondike.values.moves import COLLECT, HOME, WASTE, Move, Pile, move_between
from klondike.values.rules import Rules
from klondike.values.seeds import deal
from klondike.values.state import Column, PartialPosition, Position


class Shown(NamedTuple):
    """A card that the last move has shown, or its stand-in."""

    card: Card
    pile: Pile


class FollowedGame(Game):
    def __init__(self, start: PartialPosition, named: Mapping[Card, int] | None = None) -> None:
        self.unknown = start.unknown
        #: The cards that the player has named, each with how many moves had been played.
        self.named = dict(named or {})
        # Moves and not events, since naming a card changes the events.
        self._to_redo: list[Move] = []
        #: How many covered cards of the last draw the player has passed over.
        self._skipped = 0
        self._replay(checked(start.position), ())

    @classmethod
    def of_a_deal(cls, rules: Rules) -> FollowedGame:
        return cls(PartialPosition(deal(1, rules), frozenset(DECK)))

    @property
    def is_begun(self) -> bool:
        return bool(self.state.moves) or len(self.unknown) < len(DECK)

    @property
    def known(self) -> PartialPosition:
        """The position, when no card is being asked for."""
        return PartialPosition.of(self.state, self.unknown)

    @property
    def shown(self) -> list[Shown]:
        """The cards that came into view with the last move, or at the start."""
        state = self.state
        top = [Shown(card, WASTE) for card in state.waste[-1:]]
        if not state.moves:
            return [Shown(c.up[-1], index) for index, c in enumerate(state.columns) if c.up] + top
        match self.events_of(state.moves):
            case (Drew(cards),):
                return [Shown(card, WASTE) for card in cards]
            case (Moved(source="waste"),):
                return top
            case events:
                return [Shown(e.card, e.column) for e in events if isinstance(e, TurnedUp)]

    @property
    def asked(self) -> Shown | None:
        """The card to be named before play can go on."""
        top_is_known = self.unknown.isdisjoint(self.state.waste[-1:])
        wanted = [
            each
            for each in self.shown
            if each.card in self.unknown and not (each.pile == WASTE and top_is_known)
        ]
        return wanted[self._skipped] if wanted else None

    @property
    def can_skip(self) -> bool:
        asked = self.asked
        return bool(asked and asked.pile == WASTE and asked.card != self.state.waste[-1])

    @property
    def undoable(self) -> int:
        """Even a win can be taken back, since it may rest on a mistyped card."""
        return self.state.moves

    def name(self, card: Card) -> None:
        """Say which card the one asked for is."""
        assert self.asked
        if card not in self.unknown:
            raise DealError(f"{card} cannot be there: it is {self._place_of(card)}")
        self._replay(_exchanged(self.state_at(0).position, card, self.asked.card), self.moves)
        self.unknown -= {card}
        self.named[card] = self.state.moves

    def skip(self) -> None:
        """Leave unknown a drawn card that another covers."""
        self._skipped += self.can_skip

    def forget(self) -> bool:
        """Take back the latest card that was named for the last move, if there is one."""
        state = self.state
        # A later pass shows cards again, and play has gone by them since.
        cards = [
            card
            for card, pile in self.shown
            if card in self.named
            and (pile != WASTE or not state.recycles or self.named[card] == state.moves)
        ]
        self._skipped = 0
        for card in cards[-1:]:
            self.unknown |= {card}
            del self.named[card]
        return bool(cards)

    def play(self, move: str) -> tuple[Event, ...]:
        move = Move(move)
        events = self._collect() if move is COLLECT and self.unknown else super().play(move)
        self._to_redo = self._to_redo[:-1] if self._to_redo[-1:] == [move] else []
        self._skipped = 0
        return events

    def undo(self) -> Move:
        if not self.undoable:
            raise IllegalMoveError("nothing to undo")
        self._to_redo.append(super().undo())
        self._skipped = 0
        return self._to_redo[-1]

    def redo(self) -> Move:
        if not self._to_redo:
            raise IllegalMoveError("nothing to redo")
        self.play(move := self._to_redo[-1])
        return move

    def _replay(self, start: Position, moves: Iterable[Move]) -> None:
        """Play `moves` from another deal, as far as a corrected card still allows."""
        self._begin(Dealt(None, start), None)
        for move in moves:
            try:
                super().play(move)
            except IllegalMoveError:
                self._skipped = 0
                return

    def _collect(self) -> tuple[Event, ...]:
        """As single moves that stop at an unknown card, since a collect would take its stand-in."""
        opening, *events = decide(self.state, COLLECT)
        taken = [opening]
        for event in events:
            if isinstance(event, Swept) and not self.asked:
                super().play(move_between(event.source, HOME))
                taken.append(event)
        return tuple(taken)

    def _place_of(self, card: Card) -> str:
        state = self.state
        for number, column in enumerate(state.columns, 1):
            if card in column.down + column.up:
                return f"{'face down ' * (card in column.down)}in column {number}"
        if card in state.waste:
            return "in the waste"
        return "in the stock" if card in state.stock else "home"


def _exchanged(at: Position, first: Card, second: Card) -> Position:
    def swap(pile: Sequence[Card]) -> tuple[Card, ...]:
        return tuple({first: second, second: first}.get(card, card) for card in pile)

    columns = tuple(Column(swap(column.down), swap(column.up)) for column in at.columns)
    return replace(at, columns=columns, stock=swap(at.stock), waste=swap(at.waste))
