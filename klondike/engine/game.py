"""A game in progress: play, undo and redo over a log."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple, Unpack

from klondike.engine.decide import decide
from klondike.engine.legal import legal_moves
from klondike.engine.stuck import is_stuck
from klondike.engine.undone import UndoneLine, after_taking_back
from klondike.errors import IllegalMoveError, KlondikeError
from klondike.events.log import Log, move_of
from klondike.events.reducer import advance
from klondike.events.types import Dealt, Event
from klondike.values import seeds
from klondike.values.checks import validated_position
from klondike.values.moves import Move
from klondike.values.numbers import checked_count, whole
from klondike.values.rules import RuleKeywords, rules_from
from klondike.values.state import Position, State

DEFAULT_UNDO_LIMIT: Final = 50


class Game:
    """One deal being played.

    With no seed, one is picked at random. `undo_limit` is how many of the latest moves can be
    taken back, or None for all of them. The rules are given as `rules`, or one by one.
    """

    def __init__(
        self,
        seed: int | None = None,
        *,
        undo_limit: int | None = DEFAULT_UNDO_LIMIT,
        **rules: Unpack[RuleKeywords],
    ) -> None:
        seed = seeds.random_seed() if seed is None else seeds.check_seed(seed)
        self._begin(Dealt(seed, seeds.deal(seed, rules_from(rules))), undo_limit)

    @classmethod
    def from_position(
        cls,
        position: Position,
        *,
        seed: int | None = None,
        undo_limit: int | None = DEFAULT_UNDO_LIMIT,
        **rules: Unpack[RuleKeywords],
    ) -> Game:
        """Start at any position, with no points. `seed` only labels the game.

        Any rule that is given replaces the position's own.
        """
        seed = None if seed is None else seeds.check_seed(seed)
        game = cls.__new__(cls)
        game._begin(Dealt(seed, validated_position(position, rules)), undo_limit)
        return game

    def _begin(self, dealt: Dealt, undo_limit: int | None) -> None:
        """Start a new log at a deal."""
        self.log = Log(dealt)
        #: The lines of play that were taken back, oldest first. They are no part of the log.
        self.undone_lines: tuple[UndoneLine, ...] = ()
        self._undo_limit = None if undo_limit is None else checked_count("undo_limit", undo_limit)
        # The most moves that the game had before any undo. The undo limit counts back from there,
        # since counting from the current move would let the player undo without end.
        self._furthest = 0

    def copy(self) -> Game:
        """Return an independent game with the same log, and the same moves to undo and redo."""
        twin = type(self).__new__(type(self))
        vars(twin).update(vars(self))
        twin.log = self.log.copy()
        return twin

    __copy__ = copy

    def branch(self, moves: int) -> Game:
        """Return a new game that keeps the first `moves` moves, the seed and the undo limit."""
        count = whole(moves)
        if count is None:
            raise KlondikeError(f"give a whole number of moves to keep, not {moves!r:.24}")
        game = Game.__new__(Game)
        game._begin(self.log.dealt, self._undo_limit)
        game.log = self.log.first(count)
        return game

    def __repr__(self) -> str:
        state = self.state
        return f"<Game seed={state.seed} draw={state.draw} moves={state.moves} score={state.score}>"

    def _repr_html_(self) -> str:
        """Return the board as its player sees it, for a notebook to draw."""
        from klondike.cli.notebook import game_html

        return game_html(self)

    @property
    def state(self) -> State:
        """Return the state after the last move."""
        return self.log.state

    @property
    def events(self) -> tuple[Event, ...]:
        """Return the whole log, the deal first."""
        return tuple(self.log)

    @property
    def moves(self) -> tuple[Move, ...]:
        """Return the moves that were played and not undone."""
        return tuple(move_of(self.events_of(number)[0]) for number in range(1, len(self.log) + 1))

    @property
    def undoable(self) -> int:
        """Return how many moves can be taken back now."""
        if self.state.won:
            return 0
        if self._undo_limit is None:
            return len(self.log)
        furthest = max(self._furthest, len(self.log))
        earliest = max(0, furthest - self._undo_limit)
        return max(0, len(self.log) - earliest)

    def state_at(self, moves: int) -> State:
        """Return the state after the first `moves` moves. 0 gives the deal."""
        return self.log.state_at(moves)

    def events_of(self, number: int) -> tuple[Event, ...]:
        """Return the events of one move, counting from 1."""
        return self.log.events_of(number)

    def legal_moves(self) -> list[Move]:
        """Return every legal move except collect, which is a shorthand for several moves home."""
        return legal_moves(self.state)

    def is_stuck(self) -> bool:
        """Return whether no moves can turn up a card, play one off the waste or get more home."""
        return is_stuck(self.state)

    def play(self, move: str) -> tuple[Event, ...]:
        """Play a Move or its text, and return its events. A refusal raises MoveError."""
        events = decide(self.log.state, move if type(move) is Move else Move(move))
        self.log.append(events)
        return events

    def undo(self) -> Move:
        """Take back the last move, and return it."""
        if not self.undoable:
            raise IllegalMoveError(self._why_no_undo())
        self._furthest = max(self._furthest, len(self.log))
        move = move_of(self.log.undo()[0])
        self.undone_lines = after_taking_back(self.undone_lines, len(self.log), (move,))
        return move

    def redo(self) -> Move:
        """Play again the move that was last undone, and return it."""
        return move_of(self.log.redo()[0])

    def _why_no_undo(self) -> str:
        """Return the message that refuses an undo."""
        if self.state.won:
            return "the game is won, and over"
        if self._undo_limit == 0:
            return "undo is turned off"
        if not self.log:
            return "nothing to undo"
        return f"cannot undo further: the undo limit is {self._undo_limit}"


def replayed(position: Position, moves: Iterable[str], seed: int | None = None) -> Game:
    """Return a new game that has played `moves` from `position`."""
    game = Game.from_position(position, seed=seed)
    for move in moves:
        game.play(move)
    return game


def count_shared_moves(first: Iterable[Move], second: Iterable[Move]) -> int:
    """Return how many moves two lines have in common before they first differ."""
    count = 0
    for one, other in zip(first, second, strict=False):
        if one != other:
            break
        count += 1
    return count


def set_undo_limit(game: Game, undo_limit: int | None) -> None:
    """Change the undo limit of a game in progress."""
    game._undo_limit = undo_limit


class Step(NamedTuple):
    """A move, with its events and the state after it."""

    move: Move
    events: tuple[Event, ...]
    after: State


def step_of(state: State, move: Move) -> Step:
    """Return a move with its events and the state after it. A refusal raises MoveError."""
    events = decide(state, move)
    return Step(move, events, advance(state, events))


def played_step(game: Game, number: int) -> Step:
    """Return the step that a game's move made, counting from 1."""
    events = game.events_of(number)
    return Step(move_of(events[0]), events, game.state_at(number))


def steps_of(state: State, moves: Iterable[Move]) -> Iterator[Step]:
    """Play `moves` from `state`, and yield each with its events and the state after it."""
    for move in moves:
        step = step_of(state, move)
        yield step
        state = step.after
