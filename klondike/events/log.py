"""A game's events, grouped by move."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Final

from klondike.errors import IllegalMoveError, KlondikeError
from klondike.events.reducer import advance, fold
from klondike.events.types import Collected, Dealt, Drew, Event, Moved, Swept
from klondike.values.moves import COLLECT, DRAW, HOME, Move, move_between
from klondike.values.state import State

# A state is kept every so many moves, so undo and seeking cost the same in a game of any length.
_SNAPSHOT_INTERVAL: Final = 16
#: The events that count towards the length of a line.
_COUNTED: Final = frozenset({Drew, Moved, Swept})


class NoSuchMoveError(KlondikeError, IndexError):
    """A move's number lies outside the game."""


class Log:
    """A game's events, with the state that they lead to.

    It grows and shrinks only at its end. Its length counts moves.
    """

    def __init__(self, dealt: Dealt) -> None:
        self.dealt = dealt
        self.state = fold([dealt])
        self._moves: list[tuple[Event, ...]] = []
        # The state at the deal and after every `_SNAPSHOT_INTERVAL` moves, as far as yet needed.
        self._snapshots = [self.state]
        self._undone: list[tuple[Event, ...]] = []

    def __len__(self) -> int:
        return len(self._moves)

    def __iter__(self) -> Iterator[Event]:
        return chain([self.dealt], chain.from_iterable(self._moves))

    def copy(self) -> Log:
        """Return an independent log, with the same moves to redo."""
        twin = self.first(len(self._moves))
        twin._undone = self._undone.copy()
        return twin

    def first(self, moves: int) -> Log:
        """Return a new log of the deal and the first `moves` moves, with nothing to redo."""
        twin = Log.__new__(Log)
        twin.dealt = self.dealt
        twin.state = self.state_at(moves)
        twin._moves = self._moves[:moves]
        twin._undone = []
        twin._snapshots = self._snapshots[: moves // _SNAPSHOT_INTERVAL + 1]
        return twin

    def append(self, events: tuple[Event, ...]) -> None:
        """Record a new move's events, which leaves nothing to redo."""
        self._extend(events)
        if self._undone:
            self._undone = []

    def undo(self) -> tuple[Event, ...]:
        """Take off the last move, and return its events."""
        self.state = self.state_at(len(self._moves) - 1)
        self._undone.append(self._moves.pop())
        del self._snapshots[len(self._moves) // _SNAPSHOT_INTERVAL + 1 :]
        return self._undone[-1]

    def redo(self) -> tuple[Event, ...]:
        """Put back the move that was last undone, and return its events."""
        if not self._undone:
            raise IllegalMoveError("nothing to redo")
        self._extend(self._undone.pop())
        return self._moves[-1]

    def state_at(self, moves: int) -> State:
        """Return the state after `moves` moves (0 gives the deal), or raise NoSuchMoveError."""
        if moves == len(self._moves):
            return self.state
        if not 0 <= moves <= len(self._moves):
            raise NoSuchMoveError(f"the game has {len(self)} moves, so no state after move {moves}")
        snapshot, moves_since = divmod(moves, _SNAPSHOT_INTERVAL)
        events = chain.from_iterable(self._moves[moves - moves_since : moves])
        return advance(self._snapshot(snapshot), events)

    def _snapshot(self, index: int) -> State:
        """Return the state after `index * _SNAPSHOT_INTERVAL` moves, and cache it.

        Snapshots are made on first use, since a simulated game needs none.
        """
        while len(self._snapshots) <= index:
            end = len(self._snapshots) * _SNAPSHOT_INTERVAL
            events = chain.from_iterable(self._moves[end - _SNAPSHOT_INTERVAL : end])
            self._snapshots.append(advance(self._snapshots[-1], events))
        return self._snapshots[index]

    def events_of(self, number: int) -> tuple[Event, ...]:
        """Return the events of move `number`, counting from 1, or raise NoSuchMoveError.

        Each move that is played gets a new tuple. So if a later call returns the very same tuple,
        the game is unchanged up to and including that move.
        """
        if not 1 <= number <= len(self._moves):
            raise NoSuchMoveError(f"the game has {len(self)} moves, so no move {number}")
        return self._moves[number - 1]

    def _extend(self, events: tuple[Event, ...]) -> None:
        """Add one move's events, and bring the state up to date."""
        self.state = advance(self.state, events)
        self._moves.append(events)


def move_of(opening: Event) -> Move:
    """Return the move that was played, given the first of its events."""
    if isinstance(opening, Moved):
        suit = opening.cards[0].suit if opening.source == HOME else None
        return move_between(opening.source, opening.target, suit)
    return COLLECT if isinstance(opening, Collected) else DRAW


def length_of(events: Iterable[Event]) -> int:
    """Return how many moves these events make, in the way that solvers count moves.

    Each draw and each move of cards counts as one, and so does each card of a collect. Turning the
    waste over is free.
    """
    return len([event for event in events if type(event) in _COUNTED])


def transfer_of(event: Event) -> Moved | None:
    """Return an event that moves cards to a column or home as a `Moved`, or None for any other.

    A `Swept`, which is one card of a collect, becomes that card's move home.
    """
    if isinstance(event, Swept):
        return Moved(event.source, HOME, (event.card,))
    return event if isinstance(event, Moved) else None
