"""Which cards a player had seen at each point of a game."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from typing import Final

from klondike.engine.game import Game
from klondike.events.types import Drew, Event, Swept, TurnedUp
from klondike.values.cards import DECK, Card
from klondike.values.state import PartialPosition, Position

#: A board shows at most this many cards of its waste.
_WASTE_CARDS_SHOWN: Final = 3


class Knowledge:
    """What a player who remembers every card knew after each move of a game.

    `unseen` are the cards that the player had not seen at the start. By default they are all those
    that the first board does not show.
    """

    def __init__(self, game: Game, unseen: Collection[Card] | None = None) -> None:
        self._game = game
        if unseen is None:
            unseen = _cards_not_shown(game.state_at(0))
        #: For each card that the player saw, the number of moves after which it was first seen.
        self._first_seen = _moves_until_seen(game, unseen)

    def unknown_at(self, number: int) -> frozenset[Card]:
        """Return the cards that the player could not know after `number` moves."""
        first_seen = self._first_seen
        unseen = [card for card in DECK if card not in first_seen or first_seen[card] > number]
        # The last unseen card is known by elimination.
        return frozenset(unseen if len(unseen) > 1 else ())

    def board_at(self, number: int) -> PartialPosition:
        """Return the state after `number` moves, with the cards that were unknown then."""
        return PartialPosition(self._game.state_at(number), self.unknown_at(number))


def face_down_cards(position: Position) -> list[Card]:
    """Return the face-down cards of the columns."""
    return [card for column in position.columns for card in column.down]


def _cards_not_shown(start: Position) -> set[Card]:
    """Return the face-down cards, the stock, and the waste's cards under its latest draw."""
    buried = start.waste[: -min(start.draw, _WASTE_CARDS_SHOWN)]
    return {*start.stock, *buried, *face_down_cards(start)}


def _moves_until_seen(game: Game, unseen: Collection[Card]) -> dict[Card, int]:
    """Return the number of moves after which the player first saw each card that was ever seen."""
    seen_at = {card: 0 for card in DECK if card not in unseen}
    buried = [card for card in game.state_at(0).waste if card in unseen]
    for number in range(1, game.state.moves + 1):
        if len(seen_at) == len(DECK):
            break
        shown = list(_cards_shown(game.events_of(number)))
        if any(card not in seen_at for card in buried):
            # No event names a waste card when a move uncovers it, so it is read from the board.
            shown += game.state_at(number).waste[-1:]
        for card in shown:
            seen_at.setdefault(card, number)
    return seen_at


def _cards_shown(events: Iterable[Event]) -> Iterator[Card]:
    """Yield the cards that the events bring into the player's view."""
    for event in events:
        if isinstance(event, Drew):
            yield from event.cards
        elif isinstance(event, TurnedUp | Swept):
            yield event.card
