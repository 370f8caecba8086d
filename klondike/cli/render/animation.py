"""Animations. Each is a lazy series of whole screens, so frames not shown cost nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import Final

from attrs import define

from klondike.cli.render.display import Spans
from klondike.cli.render.layout import Layout
from klondike.cli.render.stage import Stage
from klondike.cli.render.theme import Faces, Marks
from klondike.events.log import transfer_of
from klondike.events.reducer import advance
from klondike.events.types import Drew, Event, Recycled
from klondike.values.cards import ACE, KING, SUITS, Card, card_of
from klondike.values.state import Column, Position, State

#: A card's flight takes fewer frames the more cards there are, to keep near this total.
_TOTAL_FRAMES: Final = 60
_FEWEST_FLIGHT_FRAMES: Final = 2
_MOST_FLIGHT_FRAMES: Final = 6

# These are the cascade's physics, for one frame. Vertical figures are shares of the table's height,
# and horizontal ones of its width.
_GRAVITY: Final = 0.011
_HARDEST_THROW: Final = 0.09
_SIDEWAYS_SPEEDS: Final = (0.022, 0.05)
#: A card keeps this share of its speed when it bounces.
_BOUNCE: Final = 0.78
#: Home is on the right of the table, so two cards in three leap to the left.
_DIRECTIONS: Final = (-1, -1, 1)


def move_frames(stage: Stage, state: State, events: Sequence[Event]) -> Iterator[list[Spans]]:
    """Yield the frames that animate `events` from `state`, each moved card flying to its place.

    The more flights there are, the fewer frames each one gets.
    """
    flights = sum(transfer_of(event) is not None for event in events)
    frames = _TOTAL_FRAMES // max(1, flights)
    frames = min(max(frames, _FEWEST_FLIGHT_FRAMES), _MOST_FLIGHT_FRAMES)
    for event in events:
        before, state = state, advance(state, [event])
        if isinstance(event, Drew | Recycled):
            if frame := stage.show(state):
                yield frame
        elif transfer := transfer_of(event):
            yield from _flight(stage, before, state, transfer.cards, frames)


def _flight(
    stage: Stage, before: Position, after: Position, cards: Sequence[Card], frames: int
) -> Iterator[list[Spans]]:
    """Yield the frames in which `cards` fly in a straight line to their places in `after`."""
    start, end = stage.fitted_layout(before), stage.fitted_layout(after)
    if start is None or end is None:
        return
    in_flight = _position_in_flight(before, after)
    for frame in range(1, frames + 1):
        layout = stage.fitted_layout(in_flight)
        if layout is None:
            return
        # A flying card may make the layout taller, and the window must not grow with it.
        height = layout.height
        progress = frame / (frames + 1)
        for card in cards:
            start_x, start_y = start.places[card]
            end_x, end_y = end.places[card]
            x = round(start_x + (end_x - start_x) * progress)
            y = round(start_y + (end_y - start_y) * progress)
            layout.put(x, y, layout.theme.flying(card, layout.size).rows)
        yield stage.around(layout, height)


def _position_in_flight(before: Position, after: Position) -> Position:
    """Return the position while cards are in the air: gone from one pile, not yet on the next."""
    # Each column and foundation is taken from the position in which it has fewer face-up cards.
    columns = tuple(
        old if len(old.up) <= len(new.up) else new
        for old, new in zip(before.columns, after.columns, strict=True)
    )
    foundations = tuple(map(min, before.foundations, after.foundations))
    return replace(after, columns=columns, foundations=foundations)


def drag_frame(
    stage: Stage,
    position: Position,
    marks: Marks,
    faces: Faces | None,
    card: Card,
    shift: tuple[int, int],
) -> list[Spans] | None:
    """Return the screen with `card`, and any that lie on it, dragged by `shift` cells.

    Return None if the table does not fit.
    """
    lifted_cards, left_behind = _lift(position, card)
    start = stage.fitted_layout(position, faces=faces)
    layout = stage.fitted_layout(left_behind, marks, faces)
    if start is None or layout is None:
        return None
    height = layout.height
    shift_x, shift_y = shift
    _, first_y = start.places[card]
    for index, lifted in enumerate(lifted_cards):
        x, y = start.places[lifted]
        # Cards from a tightly packed column are spread out, so that no card's top edge covers the
        # name of the card beneath it.
        y = max(y, first_y + index * (1 + layout.size.rim))
        layout.float_over(x + shift_x, y + shift_y, layout.theme.flying(lifted, layout.size).rows)
    return stage.around(layout, height)


def _lift(position: Position, card: Card) -> tuple[Sequence[Card], Position]:
    """Return `card` with any cards that lie on it, and the position without them."""
    columns = list(position.columns)
    for index, column in enumerate(columns):
        if card in column.up:
            start = column.up.index(card)
            columns[index] = Column(column.down, column.up[:start])
            return column.up[start:], replace(position, columns=tuple(columns))
    waste = tuple(other for other in position.waste if other != card)
    foundations = list(position.foundations)
    suit_index = SUITS.index(card.suit)
    if foundations[suit_index] == card.rank:
        foundations[suit_index] -= 1
    return [card], replace(position, waste=waste, foundations=tuple(foundations))


@define
class _FallingCard:
    """A card in the cascade. Its speeds are in cells a frame."""

    card: Card
    x: float
    y: float
    x_speed: float
    y_speed: float

    def move(self, gravity: float, floor: int) -> None:
        """Move on by one frame, and bounce off the floor."""
        self.y_speed += gravity
        self.x += self.x_speed
        self.y += self.y_speed
        if self.y > floor:
            self.y = floor
            self.y_speed *= -_BOUNCE


def cascade(stage: Stage, won: Position) -> Iterator[list[Spans]]:
    """Yield the frames in which the cards leap from home, kings first, and bounce away."""
    table = stage.fitted_layout(won)
    if table is None:
        return
    rng, size = Random(0), table.size
    still_home = [card_of(rank, suit) for rank in range(ACE, KING + 1) for suit in SUITS]
    heights = dict.fromkeys(SUITS, KING)
    falling: list[_FallingCard] = []
    while True:
        if still_home:
            card = still_home.pop()
            heights[card.suit] -= 1
            falling.append(_thrown(card, table, rng))
        # A card that has left the table on either side is dropped.
        falling = [each for each in falling if -size.width < each.x < table.width]
        if not falling:
            return
        layout = stage.fitted_layout(replace(won, foundations=tuple(heights.values())))
        assert layout is not None
        layout.lay_banner()
        for falling_card in falling:
            falling_card.move(gravity=_GRAVITY * table.height, floor=table.height - size.height)
            picture = layout.theme.flying(falling_card.card, size)
            layout.put(round(falling_card.x), round(falling_card.y), picture.rows)
        yield stage.around(layout, table.height)


def _thrown(card: Card, table: Layout, rng: Random) -> _FallingCard:
    """Return a card as it leaves its foundation, with a random speed and direction."""
    # `table` shows the won game, in which the king marks the place of each foundation.
    x, y = table.places[card_of(KING, card.suit)]
    x_speed = rng.uniform(*_SIDEWAYS_SPEEDS) * table.width * rng.choice(_DIRECTIONS)
    y_speed = rng.uniform(0, _HARDEST_THROW) * table.height
    return _FallingCard(card, x, y, x_speed, y_speed)
