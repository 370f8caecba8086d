"""Moves and views as numbers. Trained models depend on both layouts, so neither may change."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from klondike.engine.view import View
from klondike.values.cards import DECK, KING, SUITS, Card
from klondike.values.moves import DRAW, HOME, WASTE, Move, move_between
from klondike.values.state import COLUMNS, STOCK_SIZE

Observation: TypeAlias = NDArray[np.float32]

_COLUMNS: Final = range(COLUMNS)
#: The move that each action makes.
ACTIONS: Final[tuple[Move, ...]] = (
    DRAW,
    move_between(WASTE, HOME),
    *(move_between(source, HOME) for source in _COLUMNS),
    *(move_between(WASTE, target) for target in _COLUMNS),
    *(move_between(one, other) for one in _COLUMNS for other in _COLUMNS if one != other),
    *(move_between(HOME, target, suit) for suit in SUITS for target in _COLUMNS),
)
_ACTION_OF: Final = {move: action for action, move in enumerate(ACTIONS)}

#: The most that each number of an observation can be, before it is scaled to 1.
_HIGHEST: Final = np.array(
    [1] * len(DECK) * (COLUMNS + 1)
    + [STOCK_SIZE] * len(DECK) * 2
    + [COLUMNS - 1] * COLUMNS
    + [KING] * len(SUITS)
    + [STOCK_SIZE] * 2,
    np.float32,
)
OBSERVATION_SIZE: Final = len(_HIGHEST)


def mask_of(moves: Iterable[Move]) -> NDArray[np.int8]:
    """1 for the action of each move, in the type that `Discrete.sample` takes."""
    mask = bytearray(len(ACTIONS))
    for move in moves:
        mask[_ACTION_OF[move]] = 1
    return np.frombuffer(mask, np.int8)


def observe(view: View) -> Observation:
    """A view as numbers from 0 to 1."""
    # No card needs more than one turn of the waste, so more turns than cards are as good as any.
    turns = STOCK_SIZE if view.recycles_left is None else min(view.recycles_left, STOCK_SIZE)
    parts = [_marked(column.up) for column in view.columns]
    parts += _marked(view.waste[-1:]), _numbered(view.waste), _numbered(view.known_stock)
    parts.append(bytes([column.down for column in view.columns]))
    parts.append(bytes((*view.foundations, view.stock, turns)))
    return np.divide(np.frombuffer(b"".join(parts), np.uint8), _HIGHEST, dtype=np.float32)


@lru_cache(maxsize=1024)
def _marked(cards: tuple[Card, ...]) -> bytes:
    """For each card of the deck, whether it is among `cards`."""
    marks = bytearray(len(DECK))
    for card in cards:
        marks[card.number] = 1
    return bytes(marks)


@lru_cache(maxsize=1024)
def _numbered(cards: tuple[Card, ...]) -> bytes:
    """For each card of the deck, its place among `cards` from 1, or else 0."""
    places = bytearray(len(DECK))
    for number, card in enumerate(cards, 1):
        places[card.number] = number
    return bytes(places)
