"""Moves, and their notation: a move is written as the keys that make it."""

from __future__ import annotations

from typing import Final, Literal, NoReturn, TypeAlias

from klondike.errors import MalformedMoveError
from klondike.values.cards import SUITS, Card
from klondike.values.state import COLUMNS, Position

#: A column's index, from 0, or another pile's name.
Pile: TypeAlias = int | Literal["stock", "waste", "home"]
STOCK: Final = "stock"
WASTE: Final = "waste"
HOME: Final = "home"


class MoveFields(str):
    """The base class that holds a Move's `number`, for quick access from compiled code.

    Move needs a `__new__`, which a compiled class cannot have, so only this base is compiled. The
    other fields stay in Move, where Python code reads them faster.
    """

    __slots__ = ("number",)
    #: The move's index in MOVES.
    number: int


class Move(MoveFields):
    """A request to move cards, which is also its own notation: ``Move("W3") == "w3"``.

    ``source`` and ``target`` are a column's index from 0, ``"stock"``, ``"waste"`` or
    ``"home"``. Collect has no source. ``suit`` is set only on a move back from home.
    """

    __slots__ = ("source", "suit", "target")
    source: Pile | None
    target: Pile
    suit: str | None

    def __new__(cls, keys: str) -> Move:
        """Return the move of MOVES for keys such as "w3", or raise MalformedMoveError."""
        try:
            return _BY_KEYS[keys.strip().lower()]
        except (KeyError, AttributeError):
            raise MalformedMoveError(
                f"{keys!r:.24} is not a move: moves look like d, w3, wf, 25, 2f, bh3 or a"
            ) from None

    def __setattr__(self, name: str, value: object) -> None:
        """Let each field be set only once, when the move is defined."""
        if hasattr(self, name):
            raise AttributeError("a move cannot be changed")
        super().__setattr__(name, value)

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("a move cannot be changed")

    def __reduce__(self) -> tuple[type[Move], tuple[str]]:
        return Move, (str(self),)


_BY_KEYS: dict[str, Move] = {}
_BY_PILES: dict[tuple[Pile | None, Pile, str | None], Move] = {}


def _define(keys: str, source: Pile | None, target: Pile, suit: str | None = None) -> Move:
    """Make a move, and enter it in the tables by which moves are looked up."""
    move = MoveFields.__new__(Move, keys)
    move.source = source
    move.target = target
    move.suit = suit
    move.number = len(_BY_PILES)
    _BY_KEYS[keys] = move
    _BY_PILES[source, target, suit] = move
    return move


def _define_card_moves() -> None:
    """Define every move from a column, from the waste and from home."""
    sources: dict[str, Pile] = {str(index + 1): index for index in range(COLUMNS)}
    sources["w"] = WASTE
    for key, source in sources.items():
        move_home = _define(f"{key}f", source, HOME)
        # Pressing a pile's key twice also sends its card home.
        _BY_KEYS[key + key] = move_home
        for target in range(COLUMNS):
            if target != source:
                _define(f"{key}{target + 1}", source, target)
    for target in range(COLUMNS):
        _define(f"b{target + 1}", HOME, target)
        for suit in SUITS:
            _define(f"b{suit.lower()}{target + 1}", HOME, target, suit)


DRAW: Final = _define("d", STOCK, WASTE)
COLLECT: Final = _define("a", None, HOME)
_define_card_moves()
MOVES: Final = tuple(_BY_PILES.values())


def move_between(source: Pile, target: Pile, suit: str | None = None) -> Move:
    """Return the move from one pile to another. From home, `suit` picks the foundation."""
    return _BY_PILES[source, target, suit]


def pile_of(card: Card, position: Position) -> Pile | None:
    """Return the pile of a card that is not in the stock, or None if the card is face down."""
    for index, column in enumerate(position.columns):
        if card in column.up:
            return index
        if card in column.down:
            return None
    return WASTE if card in position.waste else HOME
