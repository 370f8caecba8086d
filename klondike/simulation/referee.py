"""Playing one game through the engine, and saying why it ended."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from time import perf_counter
from typing import Final, NamedTuple, TypeAlias

from attrs import frozen

from klondike.engine.game import Game
from klondike.engine.view import view_of
from klondike.errors import MoveError, SimulationError
from klondike.formats.files import printable
from klondike.policies.policy import Policy, generator_for
from klondike.simulation.circles import Circles
from klondike.simulation.loading import describe
from klondike.simulation.players import Player
from klondike.simulation.rows import OUTCOMES, Reason, Row
from klondike.simulation.watchdog import Overdue, watched
from klondike.solver.search import DEFAULT_MAX_NODES, solve
from klondike.values.moves import DRAW, Move
from klondike.values.rules import Rules

DEFAULT_MAX_MOVES: Final = 2000
DEFAULT_MOVE_TIMEOUT: Final = 60.0

#: A seed, and an index into the referee's players.
Task: TypeAlias = tuple[int, int]


class _Ending(NamedTuple):
    reason: Reason
    error: str = ""


@frozen
class Referee:
    """All that a worker needs to turn a task into a row."""

    players: tuple[Player, ...]
    draw: int = 1
    max_moves: int = DEFAULT_MAX_MOVES
    max_nodes: int = DEFAULT_MAX_NODES
    move_timeout: float = DEFAULT_MOVE_TIMEOUT

    def __attrs_post_init__(self) -> None:
        Rules(self.draw)
        for name in ("max_moves", "max_nodes", "move_timeout"):
            if (limit := getattr(self, name)) is None or not limit > 0:
                raise SimulationError(f"{name} must be above 0, not {limit}")

    def settings_of(self, player: Player) -> str:
        if player.start is None:
            return f"max-nodes={self.max_nodes}"
        return f"max-moves={self.max_moves} {player.setting}".strip()

    def play(self, task: Task) -> Row:
        seed, player = task[0], self.players[task[1]]
        started = perf_counter()
        game = Game(seed, draw=self.draw)
        played: list[Move] = []
        if player.start is None:
            ending = self._solve(game, played)
        else:
            try:
                with self._watch(player, played):
                    ending = self._follow(player.start(), game, played)
            except Overdue:
                ending = _fault(game, f"no answer in {self.move_timeout:g} s")
            except (KeyboardInterrupt, SimulationError):
                # The second is a file that a worker cannot load, so every game would fail alike.
                raise
            except BaseException as error:
                ending = _fault(game, describe(error))
        return self._row(seed, player, game, ending, perf_counter() - started, played)

    def play_for(self, seconds: float, tasks: list[Task]) -> list[Row]:
        """Rows for the first tasks. The rest are left once time is up, for any free worker."""
        deadline = perf_counter() + seconds
        rows = []
        for task in tasks:
            rows.append(self.play(task))
            if perf_counter() > deadline:
                break
        return rows

    def crashed(self, task: Task) -> Row:
        """The row of a game that kills each worker that plays it."""
        seed, player = task[0], self.players[task[1]]
        if not player.is_users:
            raise SimulationError(
                f"workers keep dying while {player.name} plays seed {seed}: is memory short?"
            )
        ending = _Ending("policy error", "the process that ran the policy died")
        return self._row(seed, player, Game(seed, draw=self.draw), ending, 0.0, [])

    def _watch(self, player: Player, played: list[Move]) -> AbstractContextManager[None]:
        return watched(self.move_timeout, played.__len__) if player.is_users else nullcontext()

    def _solve(self, game: Game, played: list[Move]) -> _Ending:
        solution = solve(game.state, max_nodes=self.max_nodes)
        for move in solution.moves:
            game.play(move)
        played += solution.moves
        if game.state.won:
            return _Ending("won")
        return _Ending("proved lost" if solution.verdict == "unwinnable" else "out of budget")

    def _follow(self, policy: Policy, game: Game, played: list[Move]) -> _Ending:
        view = view_of(game.state)
        rng = generator_for(view)
        circles = Circles()
        while view.legal:
            # The stuck check costs several moves, so it waits until the waste is turned over.
            if not view.waste and played and played[-1] is DRAW and game.is_stuck():
                return _Ending("stuck")
            if circles.closed_by(view):
                return _given_up(game, "going in circles")
            if view.moves >= self.max_moves:
                return _given_up(game, "move limit")
            choice = policy(view, rng)
            if choice is None:
                return _given_up(game, "resigned")
            if not isinstance(choice, str):
                kind = printable(type(choice).__name__)
                return _fault(game, f"the policy returned {kind}, not a move, its text or None")
            try:
                move = choice if type(choice) is Move else Move(choice)
                game.play(move)
            except MoveError as refusal:
                return _fault(game, printable(f"{choice!r:.24} was refused: {refusal}"))
            played.append(move)
            view = view_of(game.state)
        return _Ending("won" if game.state.won else "stuck")

    def _row(
        self,
        seed: int,
        player: Player,
        game: Game,
        ending: _Ending,
        seconds: float,
        played: list[Move],
    ) -> Row:
        return Row(
            seed=seed,
            draw=self.draw,
            policy=player.name,
            outcome=OUTCOMES[ending.reason],
            reason=ending.reason,
            score=game.state.score,
            moves=game.state.moves,
            cards_home=game.state.cards_home,
            seconds=round(seconds, 6),
            error=ending.error,
            settings=self.settings_of(player),
            played=" ".join(played),
        )


def _given_up(game: Game, reason: Reason) -> _Ending:
    return _Ending("stuck" if game.is_stuck() else reason)


def _fault(game: Game, cause: str) -> _Ending:
    return _Ending("policy error", f"move {game.state.moves + 1}: {cause}")
