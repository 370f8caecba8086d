"""Which cards of the stock come to the top of the waste, when several are drawn at a time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, NamedTuple

from klondike.values.cards import Card
from klondike.values.state import Position

#: A reader can follow how the groups shift after this many cards are played, but not after more.
_MOST_PLAYED: Final = 2


class Hidden(NamedTuple):
    """A card that never comes to the top of the waste, unless one of the `keys` is played first."""

    card: Card
    keys: tuple[Card, ...]
    #: The other cards that come up on the way. Playing them is not enough to bring `card` up.
    not_enough: tuple[Card, ...]


def hidden_cards(position: Position) -> Iterator[Hidden]:
    """Yield each way to show that a card stays hidden in its group. A card may have several."""
    order = position.waste + position.stock
    # Each entry is a set of cards that might be played. The list grows as it is read.
    choices: list[frozenset[Card]] = [frozenset()]
    for played in choices:
        tops = cards_that_come_up(position, played)
        keys: list[Card] = []
        waiting: list[Card] = []
        for index, card in enumerate(order):
            if card not in tops:
                waiting.append(card)
            elif card not in played:
                # While this card stays, no later card makes a difference to those before it.
                keys.append(card)
                if played.issubset(order[:index]):
                    not_enough = tuple(sorted(played, key=order.index))
                    yield from (Hidden(each, tuple(keys), not_enough) for each in waiting)
                waiting = []
        if len(played) < _MOST_PLAYED:
            choices += [played | {key} for key in keys if played | {key} not in choices]


def cards_that_come_up(position: Position, playable: frozenset[Card] = frozenset()) -> set[Card]:
    """Return the cards that can come to the top of the waste, if only the `playable` can leave."""
    # Each state has the cards in order, how many of them are in the waste, and the recycles left.
    states = [(position.waste + position.stock, len(position.waste), position.recycles_left)]
    seen = set(states)
    tops = set()
    # The list grows as it is read, which makes this a breadth-first search.
    for order, drawn, recycles in states:
        following = []
        if drawn:
            tops.add(order[drawn - 1])
            if order[drawn - 1] in playable:
                following.append((order[: drawn - 1] + order[drawn:], drawn - 1, recycles))
        if drawn < len(order):
            following.append((order, min(drawn + position.draw, len(order)), recycles))
        elif recycles != 0:
            # One pass for each playable card, and one after those, shows all that there is to see.
            left = None if recycles is None or recycles > len(playable) + 1 else recycles - 1
            following.append((order, 0, left))
        states += [state for state in following if state not in seen]
        seen.update(following)
    return tops
