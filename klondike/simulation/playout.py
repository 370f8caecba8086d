"""Playing one game with a policy, and how it ends."""

from __future__ import annotations

from random import Random
from typing import Final, Literal, NamedTuple, TypeAlias

from klondike.engine.decide import decide
from klondike.engine.game import Game
from klondike.engine.legal import legal_moves
from klondike.engine.stuck import is_stuck
from klondike.engine.view import next_view, view_of
from klondike.errors import MoveError
from klondike.formats.files import printable
from klondike.policies.policy import Policy, generator_for
from klondike.solver import Solution
from klondike.values.moves import DRAW, Move
from klondike.values.state import Column, State, count_home

Reason: TypeAlias = Literal[
    "won",
    "stuck",
    "resigned",
    "going in circles",
    "move limit",
    "proved lost",
    "out of budget",
    "policy error",
]

# One return to a position proves nothing, since a policy may be learning the stock or using
# chance. Both limits are far beyond what purposeful play needs.
MOST_VISITS: Final = 10
MOST_IDLE_MOVES: Final = 200

# `Circles` hashes a position to one of so many numbers. Any odd factor mixes the columns.
_HASHES: Final = 128
_HASH_FACTOR: Final = 27


class Ending(NamedTuple):
    """How a game ended. `error` is the message of a policy error."""

    reason: Reason
    error: str = ""
    #: The solver has played its line through the engine already, so its figures are taken as given.
    solution: Solution | None = None


class Playout:
    """A game that a program plays, in a simulation or an environment. It notices the game's end."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._log = game.log
        self._circles = Circles()
        self.state = game.state
        self.legal = legal_moves(self.state)
        #: Why play should stop here, or None if it can go on.
        self.end = self._reason_to_stop(drew=False)

    def play(self, move: Move) -> None:
        """Play a move. A refusal raises MoveError."""
        self._log.append(decide(self._log.state, move))
        self.state = self._log.state
        self.legal = legal_moves(self.state)
        self.end = self._reason_to_stop(drew=move is DRAW)

    def stand_still(self) -> None:
        """Count a turn with no move as another visit to this position.

        Enough such turns end the game as "going in circles".
        """
        self.end = self._reason_to_stop(drew=False)

    def _reason_to_stop(self, drew: bool) -> Reason | None:
        """Return why the game is over, or None. `drew` says whether the last move was a draw."""
        if not self.legal:
            return "won" if self.state.won else "stuck"
        # "stuck" is reported only after a whole pass through the stock. Any sooner, it would tell
        # the policy something about cards that it has not seen.
        if drew and _is_between_passes(self.state) and is_stuck(self.state):
            return "stuck"
        return "going in circles" if self._circles.closed_by(self.state) else None


def _is_between_passes(state: State) -> bool:
    """Return whether the draw just made turned the waste over, or ended the last pass."""
    return not state.waste or (not state.stock and state.recycles_left == 0)


class Circles:
    """Tells when a policy is going in circles, making no progress.

    Progress is turning up a card, playing one off the waste, or a new high of cards home.
    Spending one of a limited number of passes counts too, since no circle can give it back.
    """

    def __init__(self) -> None:
        # These describe the game when it last made progress.
        self._unplayed = 0
        self._most_home = 0
        self._passes_spent = 0
        self._moves_at_progress = 0
        #: The positions since then. The stock never changes its order, so its size and the columns
        #: fix every card's place.
        self._positions: list[tuple[int, tuple[Column, ...]]] = []
        # Comparing positions is slow, so it is done only once MOST_VISITS of them share a hash.
        # The size is _HASHES, written as a literal so that it compiles to a C array.
        self._visits_by_hash = [0] * 128
        # These are worked out again only when the columns have changed.
        self._columns: tuple[Column, ...] = ()
        self._face_down = 0
        self._columns_hash = 0

    def closed_by(self, state: State) -> bool:
        """Record the game's next state, and return whether play is now going in circles.

        Play is going in circles if, since the last progress, one position has come up MOST_VISITS
        times or MOST_IDLE_MOVES moves have been played.
        """
        if state.columns is not self._columns:
            self._note_columns(state.columns)
        self._note_progress(state)
        position = len(state.stock), state.columns
        self._positions.append(position)
        # Counting equal positions is slow, so it waits until enough of them share a hash.
        hashed = (self._columns_hash + len(state.stock)) % _HASHES
        self._visits_by_hash[hashed] += 1
        may_be_circling = self._visits_by_hash[hashed] >= MOST_VISITS
        if may_be_circling and self._positions.count(position) == MOST_VISITS:
            return True
        return state.moves - self._moves_at_progress == MOST_IDLE_MOVES

    def _note_columns(self, columns: tuple[Column, ...]) -> None:
        """Remember the columns, their count of face-down cards and a hash of them.

        The hash uses only the number of face-up cards in each column, which is quick to find.
        """
        self._columns = columns
        self._face_down = 0
        self._columns_hash = 0
        for column in columns:
            down, up = column.down, column.up
            self._face_down += len(down)
            self._columns_hash = (self._columns_hash * _HASH_FACTOR + len(up)) % _HASHES

    def _note_progress(self, state: State) -> None:
        """Reset the counts of repeated positions and idle moves if `state` shows progress.

        Progress is a card turned up or played off the waste, more cards home than ever before, or
        the start of a new pass when passes are limited.
        """
        unplayed = self._face_down + len(state.stock) + len(state.waste)
        home = count_home(state.foundations)
        passes_spent = 0 if state.rules.passes is None else state.recycles
        if (
            unplayed != self._unplayed
            or home > self._most_home
            or passes_spent != self._passes_spent
        ):
            self._unplayed = unplayed
            self._most_home = max(home, self._most_home)
            self._passes_spent = passes_spent
            self._moves_at_progress = state.moves
            self._positions.clear()
            self._visits_by_hash = [0] * 128  # This is _HASHES, but Cython needs a literal.


def play_out(policy: Policy, game: Game, played: list[Move], repeat: int, max_moves: int) -> Ending:
    """Let a policy play a game to its end, and return how it ended.

    Each move is added to `game` and `played` at once, so the caller has them if the policy raises.
    `repeat` is 1 for the first play of this deal, 2 for the second, and so on. Each play gets
    different random numbers.
    """
    playout = Playout(game)
    view = view_of(playout.state)
    rng = generator_for(view)
    if repeat > 1:
        rng = Random(f"{rng.random()} {repeat}")
    while playout.end is None:
        before = playout.state
        if view.moves >= max_moves:
            return _given_up(game, "move limit")
        choice = policy(view, rng)
        if choice is None:
            return _given_up(game, "resigned")
        if not isinstance(choice, str):
            kind = printable(type(choice).__name__)
            return policy_error(game, f"the policy returned {kind}, not a move, its text or None")
        try:
            move = choice if type(choice) is Move else Move(choice)
            playout.play(move)
        except MoveError as refusal:
            return policy_error(game, printable(f"{choice!r:.24} was refused: {refusal}"))
        played.append(move)
        view = next_view(view, before, playout.state, playout.legal)
    if playout.end == "going in circles":
        return _given_up(game, playout.end)
    return Ending(playout.end)


def _given_up(game: Game, reason: Reason) -> Ending:
    """Return the ending of a game that was stopped early for `reason`.

    The reason becomes "stuck" if no move could have made progress anyway.
    """
    return Ending("stuck" if game.is_stuck() else reason)


def policy_error(game: Game, cause: str) -> Ending:
    """Return the ending of a game whose policy failed at its next move."""
    return Ending("policy error", f"move {game.state.moves + 1}: {cause}")
