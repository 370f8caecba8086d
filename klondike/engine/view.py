"""What a player could know of a game."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from klondike.engine.legal import legal_moves
from klondike.values.cards import DECK, Card
from klondike.values.moves import Move
from klondike.values.rules import Rules
from klondike.values.state import Column, State, Value, cards_at_home


class SeenColumn(NamedTuple):
    """How many cards lie face down, and the face-up ones from the bottom to the top."""

    down: int
    up: tuple[Card, ...]


@dataclass(frozen=True, repr=False)
class View(Value):
    """A state without its secrets: no face-down card, no unseen stock order and no seed.

    `stock` counts cards. `known_stock` lists them, the next one drawn first, once the waste has
    been turned over and so every one has been seen; until then it is empty.
    """

    columns: tuple[SeenColumn, ...]
    stock: int
    known_stock: tuple[Card, ...]
    waste: tuple[Card, ...]
    foundations: tuple[int, ...]
    score: int
    moves: int
    legal: tuple[Move, ...]
    rules: Rules
    #: How often the waste may still be turned over, or None for no limit.
    recycles_left: int | None

    def __str__(self) -> str:
        """Return the board as it is typed for `klondike advise`, with "?" for each unseen card."""
        from klondike.formats.deals.typed_board import write_view

        return write_view(self)

    def _repr_html_(self) -> str:
        """Return the board for a notebook to draw."""
        from klondike.cli.notebook import view_html

        return view_html(self)

    @property
    def draw(self) -> int:
        """Return how many cards each draw turns."""
        return self.rules.draw

    @property
    def unseen(self) -> tuple[Card, ...]:
        """Return the cards that are face down or have never been drawn, in pack order."""
        seen = {*self.known_stock, *self.waste, *cards_at_home(self.foundations)}
        for column in self.columns:
            seen.update(column.up)
        return tuple([card for card in DECK if card not in seen])

    def sample(self, rng: Random) -> State:
        """Return a random state that fits this view, each with the same chance. It has no seed."""
        unseen = list(self.unseen)
        rng.shuffle(unseen)
        undealt = tuple(unseen)
        columns = []
        for down, up in self.columns:
            columns.append(Column(undealt[:down], up))
            undealt = undealt[down:]
        if self.rules.passes is None or self.recycles_left is None:
            # With no limit, the view tells only whether the waste has ever been turned over.
            recycles = 1 if self.known_stock else 0
        else:
            recycles = self.rules.passes - 1 - self.recycles_left
        return State(
            rules=self.rules,
            columns=tuple(columns),
            stock=self.known_stock or undealt,
            waste=self.waste,
            foundations=self.foundations,
            recycles=recycles,
            seed=None,
            score=self.score,
            moves=self.moves,
        )


def view_of(state: State) -> View:
    """Return what a player can see of a state."""
    return _view(state, tuple([_seen(column) for column in state.columns]), legal_moves(state))


def next_view(view: View, before: State, after: State, legal: list[Move]) -> View:
    """Return the same as `view_of(after)`, but faster, by reusing the columns that are unchanged.

    `view` is the view of the earlier state `before`, and `legal` has the legal moves of `after`.
    """
    old_columns, new_columns = before.columns, after.columns
    if new_columns is old_columns:
        return _view(after, view.columns, legal)
    seen = list(view.columns)
    for index in range(len(seen)):
        if new_columns[index] is not old_columns[index]:
            seen[index] = _seen(new_columns[index])
    return _view(after, tuple(seen), legal)


def known_stock(state: State) -> tuple[Card, ...]:
    """Return the stock if the player has seen all of it, by turning the waste over, or else ()."""
    return state.stock if state.recycles else ()


def _view(state: State, columns: tuple[SeenColumn, ...], legal: list[Move]) -> View:
    """Return the view of `state`, given its visible columns and its legal moves."""
    return View(
        columns,
        len(state.stock),
        known_stock(state),
        state.waste,
        state.foundations,
        state.score,
        state.moves,
        tuple(legal),
        state.rules,
        state.recycles_left,
    )


def _seen(column: Column) -> SeenColumn:
    """Return a column as the player sees it, with only a count of its face-down cards."""
    # This gives the same as `SeenColumn(...)`, but skips that class's slow Python constructor.
    return tuple.__new__(SeenColumn, (len(column.down), column.up))
