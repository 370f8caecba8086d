"""What a theme provides, and card highlights. A theme draws cards; `layout.py` places them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import Final, NamedTuple, Protocol, TypeAlias

from klondike.cli.render.display import Display, Span, Spans
from klondike.events.types import Drew, Event, Moved, Recycled
from klondike.values.cards import Card
from klondike.values.moves import HOME, Pile
from klondike.values.state import COLUMNS, Position

#: The cells that the widest name of a card takes, which is a ten's.
NAME_WIDTH: Final = 3
#: The cells that any name takes if a ten is written as T.
SHORT_NAME_WIDTH: Final = 2
#: What is written in place of the name of a card that the player has not seen.
UNKNOWN_NAME: Final = "??"


class Mark(Enum):
    """The ways in which a card or a pile can be highlighted."""

    PICKED = auto()
    #: Somewhere that the picked card can go.
    DESTINATION = auto()
    HINTED = auto()
    LOSING = auto()
    CURSOR = auto()
    #: The waste's top card, moved aside to show the one under it.
    LIFTED = auto()
    #: In the reason for a loss: a card that can never move, one that it needs, and any other.
    STUCK = auto()
    NEEDED = auto()
    DIMMED = auto()


class Marking(NamedTuple):
    """A highlight on the top `depth` cards of the pile that `keys` name: "d", "w", "3" or "bh"."""

    keys: str
    mark: Mark
    depth: int = 1


#: Of two marks on one card, the first gives its colour and left pointer, the last its right one.
Marks: TypeAlias = Sequence[Marking]
#: Cards to show by name wherever they lie, even face down or in the stock, each with any mark.
Faces: TypeAlias = Mapping[Card, Mark | None]


def shows_stock(position: Position, faces: Faces | None) -> bool:
    """Return whether the waste and the stock are shown card by card, as `faces` has some of them.

    Their other cards are then shown as unknown.
    """
    return any(card in (faces or ()) for card in (*position.waste, *position.stock))


def keys_of(pile: Pile, card: Card) -> str:
    """Return the keys that name a pile: "3" for the third column, or "w" for the waste.

    Home is named by "b" and the suit of `card`, as in "bh" for the foundation of hearts.
    """
    if isinstance(pile, int):
        return str(pile + 1)
    return f"b{card.suit.lower()}" if pile == HOME else "w"


def move_marks(event: Event, mark: Mark) -> list[Marking]:
    """Return highlights for the source and the target of the move that starts with `event`.

    A draw or a turn of the waste highlights the stock, and a collect highlights nothing.
    """
    match event:
        case Moved(source, target, cards):
            return [
                Marking(keys_of(source, cards[0]), mark, len(cards)),
                Marking(keys_of(target, cards[0]), mark),
            ]
        case Drew() | Recycled():
            return [Marking("d", mark)]
    return []


class Size(NamedTuple):
    """A card's size in cells, and the spacing that goes with it."""

    width: int
    height: int
    gap: int = 3
    #: The fewest rows of table at which this size is used.
    rows: int = 0
    #: Blank rows above the top piles, and between them and the columns.
    above: int = 0
    between: int = 0
    #: 1 if the top and bottom edges have rows of their own, so that the name is on the second.
    rim: int = 0
    #: Whether it is one of `NARROW_SIZES`.
    is_narrow: bool = False

    @property
    def pitch(self) -> int:
        """The distance from one pile's left edge to the next one's."""
        return self.width + self.gap

    @property
    def body_height(self) -> int:
        """The rows of a card without its rims."""
        return self.height - 2 * self.rim

    @property
    def table_width(self) -> int:
        """The width of all the columns, with a cell on each side for a marked card's pointers."""
        return self.pitch * COLUMNS - self.gap + 2


#: The sizes, in any theme, for a window that is too narrow for the theme's own.
NARROW_SIZES: Final = tuple(
    Size(width, 3, gap, is_narrow=True) for width, gap in ((7, 2), (6, 2), (5, 2), (5, 1), (4, 1))
)


def centred_name(card: Card | None, width: int, display: Display) -> str:
    """Return a card's name in the middle of `width` cells. None stands for an unseen card."""
    if card is None:
        name = UNKNOWN_NAME
    elif width < NAME_WIDTH:
        name = card[0] + display.suit(card.suit)
    else:
        name = display.spell(card)
    return name.rjust(min(width, NAME_WIDTH)).center(width)


class Picture(NamedTuple):
    """A card as it is drawn."""

    rows: Sequence[Spans]
    #: The background colour of a solid card, for drawing the edge of one that lies on it.
    paper: int = 0


class Theme(Protocol):
    """A way of drawing cards."""

    #: The sizes of card that it can draw, the largest first.
    sizes: Sequence[Size]
    #: The cells on either side of a marked card.
    pointers: Mapping[Mark, tuple[Span, Span]]
    #: The fewest cells of a card in the waste's fan.
    narrowest_fanned: int

    def face(self, card: Card, size: Size, mark: Mark | None = None) -> Picture:
        """Draw a face-up card."""

    def revealed(self, card: Card, size: Size, mark: Mark | None = None) -> Picture:
        """Draw a face-down card with its name showing."""

    def name_only(self, card: Card | None, width: int, mark: Mark | None, face_down: bool) -> Span:
        """Draw a card as just its name, such as 10♦, in a `width` of two cells or more.

        None stands for a card that the player has not seen.
        """

    def flying(self, card: Card, size: Size) -> Picture:
        """Draw a card in an animation, where it may pass over any other."""

    def back(self, size: Size, mark: Mark | None = None, label: str = "") -> Picture:
        """Draw a face-down card, with `label` where a name would be."""

    def empty_place(self, size: Size, mark: Mark | None = None, label: str = "") -> Picture:
        """Draw a place with no card. `label` is a suit's letter, or a word for each row."""

    def letter(self, letter: str, size: Size) -> Picture:
        """Draw one letter of the winner's banner as a card."""

    def fanned(self, card: Card, size: Size, width: int, depth: int) -> Picture:
        """Draw the left `width` cells of a card in the waste's fan, with `depth` others on it."""

    def overlapping(
        self, covered: Picture, covering: Picture, size: Size, tight: bool
    ) -> Sequence[Spans]:
        """Return the rows of the card `covering`, drawn as it lies on the card `covered`.

        If a card's top edge has a row of its own, `tight` leaves that row out to save room.
        """

    def shortened(self, rows: Sequence[Spans], height: int) -> Sequence[Spans]:
        """Return a card's rows, cut down to `height`."""

    def label(self, key: str, name: str, mark: Mark | None) -> Spans:
        """Draw the key and the name that go above a pile."""
