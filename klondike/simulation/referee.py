"""Playing one game through the engine, and saying why it ended."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from random import Random
from time import perf_counter
from typing import Any, Final, NamedTuple, TypeAlias, cast

from attrs import field, frozen

from klondike.engine.game import Game, new_game
from klondike.engine.view import View, view_of
from klondike.errors import MoveError, SimulationError
from klondike.formats.files import printable
from klondike.policies.policy import Policy, generator_for
from klondike.simulation.circles import Circles
from klondike.simulation.loading import describe
from klondike.simulation.players import Player
from klondike.simulation.rows import OUTCOMES, Reason, Row, rule_settings
from klondike.simulation.watchdog import Overdue, watched
from klondike.solver import DEFAULT_MAX_NODES, solve
from klondike.values.moves import DRAW, Move
from klondike.values.numbers import whole
from klondike.values.rules import DEFAULT_RULES, Rules

DEFAULT_MAX_MOVES: Final = 2000
DEFAULT_MOVE_TIMEOUT: Final = 60.0

#: A seed, and an index into the referee's players.
Task: TypeAlias = tuple[int, int]
#: Is told a game's moves so far whenever a user's policy is about to think, and None at its end.
Observer: TypeAlias = Callable[[Task | None, Sequence[str]], None]


class _Ending(NamedTuple):
    reason: Reason
    error: str = ""


def _limit(value: Any) -> Any:
    """NumPy's integers become plain ones. Other numbers stay, so 1e6 and infinity are limits."""
    return whole(value) or value


def _unobserved(_task: Task | None, _played: Sequence[str]) -> None:
    pass


@frozen
class Referee:
    """All that a worker needs to turn a task into a row."""

    players: tuple[Player, ...]
    rules: Rules = DEFAULT_RULES
    max_moves: int = field(default=DEFAULT_MAX_MOVES, converter=_limit)
    max_nodes: int = field(default=DEFAULT_MAX_NODES, converter=_limit)
    move_timeout: float = field(default=DEFAULT_MOVE_TIMEOUT, converter=_limit)

    def __attrs_post_init__(self) -> None:
        for name in ("max_moves", "max_nodes", "move_timeout"):
            if not (isinstance(limit := getattr(self, name), Real) and cast(float, limit) > 0):
                raise SimulationError(f"{name} must be a number above 0, not {limit!r:.24}")

    def settings_of(self, player: Player) -> str:
        limit = f"max-moves={self.max_moves}" if player.start else f"max-nodes={self.max_nodes}"
        # The rules lead, so that no row is another's with its end cut off.
        return " ".join([*rule_settings(self.rules), limit, player.setting]).strip()

    def play(self, task: Task, observer: Observer = _unobserved) -> Row:
        seed, player = task[0], self.players[task[1]]
        started = perf_counter()
        game = new_game(seed, self.rules)
        played: list[Move] = []
        if player.start is None:
            ending = self._solve(game, played)
        elif player.is_users:
            ending = self._guard(player.start, game, played, lambda: observer(task, played))
            observer(None, ())
        else:
            ending = self._follow(player.start(), game, played)
        return self._row(seed, player, game, ending, perf_counter() - started, played)

    def play_for(
        self, seconds: float, tasks: list[Task], observer: Observer = _unobserved
    ) -> list[Row]:
        """Rows for the first tasks. The rest are left once time is up, for any free worker."""
        deadline = perf_counter() + seconds
        rows = []
        for task in tasks:
            rows.append(self.play(task, observer))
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
        return self._row(seed, player, new_game(seed, self.rules), ending, 0.0, [])

    def hung(self, task: Task, played: Sequence[str]) -> Row:
        """The row of a game whose worker had to be ended after these moves."""
        seed, player = task[0], self.players[task[1]]
        game = replayed(seed, self.rules, played)
        return self._row(seed, player, game, self._overdue(game), float(self.move_timeout), played)

    def _guard(
        self, start: Callable[[], Policy], game: Game, played: list[Move], beat: Callable[[], None]
    ) -> _Ending:
        """Follow a user's policy, whose faults end only this game."""

        def timed(view: View, rng: Random) -> str | None:
            beat()
            choice = policy(view, rng)
            # The policy may have caught it, and answered late.
            if is_overdue():
                raise Overdue
            return choice

        try:
            with watched(self.move_timeout, played.__len__) as is_overdue:
                beat()
                policy = start()
                return self._follow(timed, game, played)
        except Overdue:
            return self._overdue(game)
        except (KeyboardInterrupt, SimulationError):
            # The second is a file that a worker cannot load, so every game would fail alike.
            raise
        except BaseException as error:
            return _fault(game, describe(error))

    def _overdue(self, game: Game) -> _Ending:
        return _fault(game, f"no answer in {self.move_timeout:g} s")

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
            # The stuck check costs several moves, so it waits for the end of a pass.
            pass_ended = not view.waste or (view.recycles_left == 0 and not view.stock)
            if pass_ended and played and played[-1] is DRAW and game.is_stuck():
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
        played: Sequence[str],
    ) -> Row:
        return Row(
            seed=seed,
            draw=self.rules.draw,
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


def replayed(seed: int, rules: Rules, moves: Iterable[str]) -> Game:
    game = new_game(seed, rules)
    for move in moves:
        game.play(move)
    return game


def _given_up(game: Game, reason: Reason) -> _Ending:
    return _Ending("stuck" if game.is_stuck() else reason)


def _fault(game: Game, cause: str) -> _Ending:
    return _Ending("policy error", f"move {game.state.moves + 1}: {cause}")
