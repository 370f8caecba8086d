"""A game that is played elsewhere, whose cards become known as it shows them.

Its log is an ordinary one, in which each unknown card's place is held by a placeholder: any card
that has not been seen yet. When a card is named, it changes places with that placeholder in the
deal, and the moves are played again.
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
from klondike.values.checks import validated_position
from klondike.values.moves import COLLECT, HOME, WASTE, Move, Pile, move_between
from klondike.values.rules import Rules
from klondike.values.seeds import deal
from klondike.values.state import Column, PartialPosition, Position


class Shown(NamedTuple):
    """A card that has just come into view, and its pile.

    Until the player says which card it is, `card` is a placeholder from among the unknown cards.
    """

    card: Card
    pile: Pile


class FollowedGame(Game):
    """A game with unknown cards, which its player names as they come into view."""

    def __init__(self, start: PartialPosition, named: Mapping[Card, int] | None = None) -> None:
        self.unknown = start.unknown
        #: For each card that the player has named, how many moves had been played at the time.
        self.named = dict(named or {})
        #: The undone moves. Their events are not kept, since naming a card would change those.
        self._to_redo: list[Move] = []
        #: How many of the last draw's lower cards the player has chosen to leave unidentified.
        self._skipped = 0
        self._replay(validated_position(start.position), ())

    @classmethod
    def of_a_deal(cls, rules: Rules) -> FollowedGame:
        """Return a game that has just been dealt, with every card unknown."""
        return cls(PartialPosition(deal(1, rules), frozenset(DECK)))

    @property
    def is_begun(self) -> bool:
        """Return whether a move has been played or any card is known."""
        return bool(self.state.moves) or len(self.unknown) < len(DECK)

    @property
    def known(self) -> PartialPosition:
        """Return the position as the player knows it. No card may be waiting to be named."""
        return PartialPosition.of(self.state, self.unknown)

    @property
    def shown(self) -> list[Shown]:
        """Return the cards that came into view with the last move, or at the start."""
        state = self.state
        waste_top = [Shown(state.waste[-1], WASTE)] if state.waste else []
        if not state.moves:
            columns = enumerate(state.columns)
            column_tops = [Shown(column.up[-1], index) for index, column in columns if column.up]
            return column_tops + waste_top
        match self.events_of(state.moves):
            case (Drew(cards),):
                return [Shown(card, WASTE) for card in cards]
            case (Moved(source="waste"),):
                return waste_top
            case events:
                turned_up = [event for event in events if isinstance(event, TurnedUp)]
                return [Shown(event.card, event.column) for event in turned_up]

    @property
    def asked(self) -> Shown | None:
        """Return the unknown card that the player must identify next, or None if play can go on."""
        wanted = [shown for shown in self.shown if shown.card in self.unknown]
        waste_top_is_known = self.unknown.isdisjoint(self.state.waste[-1:])
        if waste_top_is_known:
            # Any drawn card that is still unknown was skipped, and is not asked for again.
            wanted = [shown for shown in wanted if shown.pile != WASTE]
        # The player may have skipped the first cards of a draw, with `skip_card`.
        return wanted[self._skipped] if wanted else None

    @property
    def can_skip(self) -> bool:
        """Return whether the player may leave the card that is asked for unidentified.

        That is allowed for the lower cards of a draw, such as the first two of three, since the
        other program may show only the top card of the waste.
        """
        asked = self.asked
        return asked is not None and asked.pile == WASTE and asked.card != self.state.waste[-1]

    @property
    def undoable(self) -> int:
        """Return how many moves can be taken back, which is all of them.

        Even a won game can be undone, since the player may have mistyped a card.
        """
        return self.state.moves

    def name(self, card: Card) -> None:
        """Record that the unknown card that the player was asked to identify is `card`.

        `card` changes places with the placeholder in the deal, and the moves are played again.
        Raise DealError if `card` is already known to be elsewhere.
        """
        assert self.asked
        if card not in self.unknown:
            raise DealError(f"{card} cannot be there: it is {self._place_of(card)}")
        self._replay(_exchanged(self.state_at(0).position, card, self.asked.card), self.moves)
        self.unknown -= {card}
        self.named[card] = self.state.moves

    def skip_card(self) -> None:
        """Leave the card that is asked for unidentified, and ask for the next card of the draw.

        This is for the lower cards of a draw, such as the first two of three, which the player may
        be unable to see. For the waste's top card or a column's card, it does nothing.
        """
        if self.can_skip:
            self._skipped += 1

    def forget(self) -> bool:
        """Undo the player's latest naming of a card that the last move showed.

        The card becomes unknown again. Return False if there is no such card.
        """
        self._skipped = 0
        cards = [shown.card for shown in self.shown if self._can_forget(shown)]
        if not cards:
            return False
        self.unknown |= {cards[-1]}
        del self.named[cards[-1]]
        return True

    def _can_forget(self, shown: Shown) -> bool:
        """Return whether the player may erase the name that they typed for a card, to mend it."""
        if shown.card not in self.named:
            return False
        if shown.pile == WASTE and self.state.recycles:
            # A later pass shows cards again that were named long before. Only a card that was
            # named since the last move may be forgotten.
            return self.named[shown.card] == self.state.moves
        return True

    def play(self, move: str) -> tuple[Event, ...]:
        """Play a move and return its events.

        If it is the move that `redo` would play, the later undone moves can still be redone. Any
        other move discards them. A collect stops as soon as it uncovers an unknown card.
        """
        move = Move(move)
        events = self._collect() if move is COLLECT and self.unknown else super().play(move)
        if self._to_redo and self._to_redo[-1] == move:
            self._to_redo = self._to_redo[:-1]
        else:
            self._to_redo = []
        self._skipped = 0
        return events

    def undo(self) -> Move:
        """Take back the last move, and return it."""
        if not self.undoable:
            raise IllegalMoveError("nothing to undo")
        move = super().undo()
        self._to_redo.append(move)
        self._skipped = 0
        return move

    def redo(self) -> Move:
        """Play again the move that was last undone, and return it."""
        if not self._to_redo:
            raise IllegalMoveError("nothing to redo")
        move = self._to_redo[-1]
        self.play(move)
        return move

    def _replay(self, start: Position, moves: Iterable[Move]) -> None:
        """Start a new log at `start` and play `moves`, stopping at any that is now illegal."""
        self._begin(Dealt(None, start), undo_limit=None)
        for move in moves:
            try:
                super().play(move)
            except IllegalMoveError:
                self._skipped = 0
                return

    def _collect(self) -> tuple[Event, ...]:
        """Send cards home one move at a time, and stop when an unknown card comes into view.

        An ordinary collect would go on, and could send home the placeholder for that unknown card.
        """
        collected, *events = decide(self.state, COLLECT)
        played = [collected]
        for event in events:
            if isinstance(event, Swept) and not self.asked:
                super().play(move_between(event.source, HOME))
                played.append(event)
        return tuple(played)

    def _place_of(self, card: Card) -> str:
        """Return a phrase for where a card is, such as "in column 3" or "home"."""
        state = self.state
        for number, column in enumerate(state.columns, 1):
            if card in column.down:
                return f"face down in column {number}"
            if card in column.up:
                return f"in column {number}"
        if card in state.waste:
            return "in the waste"
        return "in the stock" if card in state.stock else "home"


def _exchanged(position: Position, first: Card, second: Card) -> Position:
    """Return the position with two cards in each other's places."""
    substitutes = {first: second, second: first}

    def swap(pile: Sequence[Card]) -> tuple[Card, ...]:
        return tuple(substitutes.get(card, card) for card in pile)

    columns = tuple(Column(swap(column.down), swap(column.up)) for column in position.columns)
    return replace(
        position, columns=columns, stock=swap(position.stock), waste=swap(position.waste)
    )
