"""The mouse. Each click or drag is turned into the keys that would do the same."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from klondike.cli.frontends.picture import Carried
from klondike.cli.keys import CLICK_ON_NOTHING, ESCAPE, GO_TO_IN_GAME, Clicked
from klondike.cli.pointing import best_move, is_source, keys_for_pile
from klondike.cli.render.display import Spans, Spot, spot_at
from klondike.cli.scene import Table
from klondike.cli.terminal.inputs import Click, Drag
from klondike.values.cards import Card
from klondike.values.state import Position, foundation_tops

_DOUBLE_CLICK_SECONDS: Final = 0.4


class Mouse:
    """Remembers enough of the last press to recognize a drag or a double click."""

    def __init__(self) -> None:
        #: What the button went down on, until it comes up.
        self._pressed_spot: Spot | None = None
        #: Where and when the button last went down, and how the cards then lay.
        self._pressed_cell = (-1, -1)
        self._pressed_at = 0.0
        #: What the last press was on. This outlasts the button's release.
        self._last_spot: Spot | None = None
        self._position_at_press: Position | None = None

    def keys_of_click(
        self, click: Click, lines: Sequence[Spans], table: Table | None, now: float, one_key: bool
    ) -> Sequence[str]:
        """Return the keys that do the same as a press or a release of a mouse button.

        `lines` is the picture that was clicked on. A left click picks or places a card, and a right
        click makes its best move. So does a double click on a covered card. `one_key` is the
        setting by which one click can make a move.
        """
        spot = spot_at(lines, click.x, click.y)
        if spot and not spot.is_button and not (table and table.takes_moves):
            spot = None
        if click.released:
            return self._keys_of_release(spot, table)
        is_same_cell = (click.x, click.y) == self._pressed_cell
        is_double = is_same_cell and now - self._pressed_at < _DOUBLE_CLICK_SECONDS
        position = table.position if table else None
        cards_have_moved = position is not self._position_at_press
        if is_double and spot and spot.is_button and spot != self._last_spot:
            # The first click has put another button here, which the second was not meant for.
            return []
        self._pressed_cell, self._last_spot = (click.x, click.y), spot
        self._pressed_at = now
        self._position_at_press = position
        self._pressed_spot = None if click.right or (spot and spot.bare) else spot
        if spot is None or spot.bare:
            return [CLICK_ON_NOTHING]
        if table is None or spot.is_button:
            return [] if spot.acts_on_release or click.right else _button_keys(spot, table)
        if not is_source(spot):
            return [ESCAPE] if click.right else keys_for_pile(table, spot)
        if is_double and one_key and cards_have_moved and not table.picked and not click.right:
            # The first click has already made the move. The second is ignored, or it would move
            # the next card too.
            return []
        if click.right or (is_double and spot.covered and spot.keys == table.picked):
            return best_move(table.position, spot, home_first=False)
        return keys_for_pile(table, spot)

    def keys_of_drag(self, drag: Drag, lines: Sequence[Spans]) -> Sequence[str]:
        """Return the key that jumps to the position under the mouse on the review's graph.

        There is no key unless the drag began on the graph and is still on it.
        """
        spot = spot_at(lines, *drag)
        if spot and _is_on_graph(spot) and _is_on_graph(self._pressed_spot):
            return [spot.keys]
        return []

    def carried(self, table: Table | None, drag: Drag | None) -> Carried | None:
        """Return the card that is being dragged and how far it has moved, or None if none is."""
        if not (table and drag and self._pressed_spot and self._pressed_spot.keys == table.picked):
            return None
        x, y = self._pressed_cell
        card = _card_at(self._pressed_spot, table.position)
        return Carried(card, (drag.x - x, drag.y - y)) if card else None

    def _keys_of_release(self, spot: Spot | None, table: Table | None) -> Sequence[str]:
        """Return the keys for letting go of the mouse button over `spot`.

        That drops a dragged card there, or completes a click on a button that acts on release.
        """
        pressed = self._pressed_spot
        self._pressed_spot = None
        if pressed is None or spot is None:
            return []
        if spot.is_button:
            return _button_keys(spot, table) if spot == pressed and spot.acts_on_release else []
        assert table
        was_dragged = pressed.keys == table.picked and spot.keys != pressed.keys
        if was_dragged and is_source(spot) and spot.keys != "w":
            # A drag is not precise, so the bare table below a column counts as that column.
            return keys_for_pile(table, Spot(spot.keys))
        return []


def _button_keys(button: Spot, table: Table | None) -> Sequence[str]:
    """Return the keys that a click on a button stands for."""
    # Esc first cancels any pick. If the foundations were picked (with B), the key of a button such
    # as D or H would otherwise be taken for a suit.
    key = Clicked(button.keys)
    return [ESCAPE, key] if table and table.picked else [key]


def _is_on_graph(spot: Spot | None) -> bool:
    return spot is not None and spot.keys.startswith(GO_TO_IN_GAME)


def _card_at(spot: Spot, position: Position) -> Card | None:
    """Return the face-up card that a press on a pile takes hold of, or None if there is none.

    A press on a column's face-down cards takes hold of its first face-up card.
    """
    cards: Sequence[Card]
    if spot.keys.isdigit():
        up = position.columns[int(spot.keys) - 1].up
        pressed_cards = [card for card in up if card == spot.card]
        cards = pressed_cards or up
    elif spot.keys == "w":
        cards = position.waste[-1:]
    else:
        suit = spot.keys.removeprefix("b").upper()
        cards = [top for top in foundation_tops(position.foundations) if top.suit == suit]
    return cards[0] if cards else None
