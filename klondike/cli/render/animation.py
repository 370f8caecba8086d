"""Animations. Each is a lazy series of whole screens, so frames not shown cost nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Final

from attrs import define

from klondike.cli.render.display import Spans
from klondike.cli.render.stage import Stage
from klondike.cli.render.theme import Marks
from klondike.events.log import transfer_of
from klondike.events.reducer import advance
from klondike.events.types import Drew, Event, Recycled
from klondike.values.cards import ACE, KING, SUITS, Card, card_of
from klondike.values.state import Column, Position, State

#: A card's flight takes fewer frames the more cards there are, to keep near the total.
_FLIGHT_FRAMES: Final = range(2, 7)
_TOTAL_FRAMES: Final = 60
# The cascade's physics, per frame. Vertical figures are shares of the table's height, and
# horizontal ones of its width.
_GRAVITY: Final = 0.011
_HARDEST_THROW: Final = 0.09
_SPEEDS: Final = (0.022, 0.05)
_BOUNCE: Final = 0.78


def play_out(stage: Stage, state: State, events: Sequence[Event]) -> Iterator[list[Spans]]:
    """The events of any number of moves from `state` on, each card flying to its place."""
    flights = sum(transfer_of(event) is not None for event in events)
    frames = min(max(_TOTAL_FRAMES // max(1, flights), _FLIGHT_FRAMES[0]), _FLIGHT_FRAMES[-1])
    for event in events:
        before, state = state, advance(state, [event])
        if isinstance(event, Drew | Recycled):
            yield stage.show(state)
        elif moved := transfer_of(event):
            yield from _flight(stage, before, state, moved.cards, frames)


def _flight(
    stage: Stage, before: Position, after: Position, cards: Sequence[Card], frames: int
) -> Iterator[list[Spans]]:
    start, end = stage.lay(before), stage.lay(after)
    # While the cards are in the air, each pile is the lesser of what it was and what it will be.
    between = replace(
        after,
        columns=tuple(
            min(pair, key=lambda column: len(column.up))
            for pair in zip(before.columns, after.columns, strict=True)
        ),
        foundations=tuple(map(min, before.foundations, after.foundations)),
    )
    for frame in range(1, frames + 1):
        if not (start and end and (layout := stage.lay(between))):
            return
        height, share = layout.height, frame / (frames + 1)
        for card in cards:
            ends = zip(start.places[card], end.places[card], strict=True)
            x, y = (round(first + (last - first) * share) for first, last in ends)
            layout.put(x, y, layout.theme.flying(card, layout.size).rows)
        yield stage.around(layout, height)


def carrying(
    stage: Stage, position: Position, marks: Marks, card: Card, shift: tuple[int, int]
) -> list[Spans]:
    """The table with `card`, and any that lie on it, lifted and moved by so many cells."""
    cards: Sequence[Card] = (card,)
    columns = list(position.columns)
    for index, column in enumerate(columns):
        if card in column.up:
            at = column.up.index(card)
            cards, columns[index] = column.up[at:], Column(column.down, column.up[:at])
    left = replace(
        position,
        columns=tuple(columns),
        waste=tuple(each for each in position.waste if each != card),
        foundations=tuple(
            rank - (card == card_of(rank, suit)) if rank else 0
            for suit, rank in zip(SUITS, position.foundations, strict=True)
        ),
    )
    start, layout = stage.lay(position), stage.lay(left, marks)
    if not (start and layout):
        return stage.show(position)
    height = layout.height
    for each in cards:
        x, y = start.places[each]
        # A card's rim would cover the name of the one before it in a tight column.
        y = max(y, start.places[card][1] + cards.index(each) * (1 + layout.size.rim))
        layout.float_over(x + shift[0], y + shift[1], layout.theme.flying(each, layout.size).rows)
    return stage.around(layout, height)


@define
class _Falling:
    card: Card
    x: float
    y: float
    across: float
    down: float


def cascade(stage: Stage, won: Position) -> Iterator[list[Spans]]:
    """The cards leap from home, kings first, and bounce away to the sides."""
    if (full := stage.lay(won)) is None:
        return
    rng, size = Random(0), full.size
    floor = full.height - size.height
    waiting = [card_of(rank, suit) for rank in range(ACE, KING + 1) for suit in SUITS]
    heights = dict.fromkeys(SUITS, KING)
    falling: list[_Falling] = []
    while True:
        if waiting:
            card = waiting.pop()
            heights[card.suit] -= 1
            across = rng.uniform(*_SPEEDS) * full.width * rng.choice((-1, -1, 1))
            down = rng.uniform(0, _HARDEST_THROW) * full.height
            falling.append(_Falling(card, *full.places[card_of(KING, card.suit)], across, down))
        falling = [each for each in falling if -size.width < each.x < full.width]
        if not falling:
            return
        layout = stage.lay(replace(won, foundations=tuple(heights.values())))
        assert layout is not None
        layout.lay_banner()
        for each in falling:
            each.down += _GRAVITY * full.height
            each.x, each.y = each.x + each.across, each.y + each.down
            if each.y > floor:
                each.y, each.down = floor, -each.down * _BOUNCE
            layout.put(round(each.x), round(each.y), layout.theme.flying(each.card, size).rows)
        yield stage.around(layout, full.height)
