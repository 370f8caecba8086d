"""One simulated game: its task, and playing it through the engine into a row."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from numbers import Real
from random import Random
from time import perf_counter
from typing import Any, Final, NamedTuple, TypeAlias, cast

from attrs import field, frozen

from klondike.engine.game import Game, replayed
from klondike.engine.view import View
from klondike.errors import SimulationError
from klondike.events.log import length_of
from klondike.formats.files import printable
from klondike.simulation.blame import blamed
from klondike.simulation.bots import BotError
from klondike.simulation.players import Player
from klondike.simulation.playout import Ending, Reason, play_out, policy_error
from klondike.simulation.policy_files import describe
from klondike.simulation.rows import BEST_SCORE, LABELLED, OUTCOMES, Row, Settings
from klondike.solver import DEFAULT_MAX_NODES, BestLineSearch, Budget, Search, Solution, finish
from klondike.values.moves import Move
from klondike.values.numbers import whole
from klondike.values.rules import VEGAS, Rules
from klondike.values.state import Position

_REASONS: Final[dict[str, Reason]] = {
    "winnable": "won",
    "unwinnable": "proved lost",
    "unknown": "out of budget",
}
DEFAULT_MAX_MOVES: Final = 2000
DEFAULT_MOVE_TIMEOUT: Final = 60.0

#: Is told a game's moves so far whenever a user's policy is about to think, and None at its end.
Beat: TypeAlias = Callable[[Sequence[str] | None], None]


class Task(NamedTuple):
    """One game to play."""

    #: A seed, or with `position` a deal's number in its file.
    number: int
    #: An index into the simulator's players.
    player: int
    rules: Rules
    repeat: int = 1
    position: Position | None = None
    #: The checksum of the file that `position` is from.
    deals: int | None = None


def _limit(value: Any) -> Any:
    """NumPy's integers become plain ones. Other numbers stay, so 1e6 and infinity are limits."""
    return whole(value) or value


def _no_beat(_played: Sequence[str] | None) -> None:
    pass


def _plays_lost_deal(solution: Solution, rules: Rules) -> bool:
    """Say whether the solver plays a deal that it cannot win. Under Vegas each card home pays."""
    return solution.verdict == "unwinnable" and rules.scoring == VEGAS


@frozen
class Simulator:
    """All that a worker needs to turn a task into a row."""

    players: tuple[Player, ...]
    max_moves: int = field(default=DEFAULT_MAX_MOVES, converter=_limit)
    max_nodes: int = field(default=DEFAULT_MAX_NODES, converter=_limit)
    move_timeout: float = field(default=DEFAULT_MOVE_TIMEOUT, converter=_limit)
    #: Whether to find the losing move of each lost game.
    blame: bool = False
    #: The rows' settings, which are slow to write anew for each.
    _settings: dict[tuple[int, Rules, int | None], str] = field(factory=dict, init=False, eq=False)

    def __attrs_post_init__(self) -> None:
        for name in ("max_moves", "max_nodes", "move_timeout"):
            if not (isinstance(limit := getattr(self, name), Real) and cast(float, limit) > 0):
                raise SimulationError(f"{name} must be a number above 0, not {limit!r:.24}")

    @property
    def has_time_limit(self) -> bool:
        """Only a user's policy has one, and it can be kept only from another process."""
        return self.move_timeout < inf and any(player.is_users for player in self.players)

    def settings_of(self, task: Task) -> str:
        if (key := (task.player, task.rules, task.deals)) not in self._settings:
            player = self.players[task.player]
            limit = f"max-moves={self.max_moves}" if player.start else f"max-nodes={self.max_nodes}"
            own = BEST_SCORE if not player.start and task.rules.scoring == VEGAS else player.setting
            words = f"{limit} {own}".strip() + (player.labelled and LABELLED + player.labelled)
            deals = None if task.deals is None else f"{task.deals:08x}"
            self._settings[key] = str(Settings(task.rules, deals, words))
        return self._settings[key]

    def play(self, task: Task, beat: Beat = _no_beat) -> Row:
        player = self.players[task.player]
        started = perf_counter()
        game = self._deal(task)
        played: list[Move] = []
        if player.start is None:
            ending = self._solve(game, played)
        elif player.is_users:
            ending = self._follow_guarded(player, task, game, played, beat)
            beat(None)
        else:
            ending = play_out(player.start(), game, played, task.repeat, self.max_moves)
        if player.bot and ending.error:
            player.bot.stop(at_once=True)
        row = self._row(task, game, ending, perf_counter() - started, played)
        if self.blame and row.outcome == "lost":
            return blamed(row, self._deal(task).state, self.max_nodes)
        return row

    def close(self) -> None:
        """End any bots that have played in this process."""
        for player in self.players:
            if player.bot:
                player.bot.stop()

    def play_for(
        self,
        seconds: float,
        tasks: list[Task],
        beat: Callable[[int, Sequence[str] | None], None] | None = None,
    ) -> list[Row]:
        """Rows for the first tasks. The rest are left once time is up, for any free worker.

        `beat` is a Beat that is also told the task's index.
        """
        deadline = perf_counter() + seconds
        rows = []
        for index, task in enumerate(tasks):
            rows.append(self.play(task, partial(beat, index) if beat else _no_beat))
            if perf_counter() > deadline:
                break
        return rows

    def crashed(self, task: Task) -> Row:
        """The row of a game that kills each worker that plays it."""
        player = self.players[task.player]
        if not player.is_users:
            deal = f"{'deal' if task.position else 'seed'} {task.number}"
            raise SimulationError(
                f"workers keep dying while {player.name} plays {deal}: is memory short?"
            )
        ending = Ending("policy error", "the process that ran the policy died")
        return self._row(task, self._deal(task), ending, 0.0, [])

    def timed_out(self, task: Task, played: Sequence[str]) -> Row:
        """The row of a game whose worker had to be ended after these moves."""
        start = self._deal(task).state
        game = replayed(start, played, start.seed)
        cause = f"no answer in {self.move_timeout:g} s"
        if self.players[task.player].bot:
            cause += ": does the bot flush its output after each move?"
        return self._row(task, game, policy_error(game, cause), float(self.move_timeout), played)

    def _deal(self, task: Task) -> Game:
        if task.position:
            return Game.from_position(task.position)
        return Game(task.number, rules=task.rules)

    def _follow_guarded(
        self, player: Player, task: Task, game: Game, played: list[Move], beat: Beat
    ) -> Ending:
        """Follow a user's policy, whose faults end only this game."""

        def watched(view: View, rng: Random) -> str | None:
            beat(played)
            return policy(cast(View, game.state) if player.peeking else view, rng)

        assert player.start
        if player.source:
            # Importing is no part of a move's time, and a failure there stops the run.
            player.source.load()
        try:
            beat(played)
            policy = player.start()
            return play_out(watched, game, played, task.repeat, self.max_moves)
        except BotError as error:
            return policy_error(game, printable(str(error)))
        except BaseException as error:
            # A worker ignores Ctrl-C, so there even this one is the policy's own.
            if isinstance(error, KeyboardInterrupt) and beat is _no_beat:
                raise
            return policy_error(game, describe(error))

    def _solve(self, game: Game, played: list[Move]) -> Ending:
        # Not `solve`, which would check again a position that a game has already accepted.
        budget = Budget(self.max_nodes)
        solution = finish(Search(game.state).decide(budget))
        if _plays_lost_deal(solution, game.state.rules):
            search = BestLineSearch(game.state, budget, verdict=solution.verdict)
            solution = finish(search.find("score"))
        played += solution.moves
        return Ending(_REASONS[solution.verdict], solution=solution)

    def _row(
        self, task: Task, game: Game, ending: Ending, seconds: float, played: Sequence[str]
    ) -> Row:
        player, rules, state = self.players[task.player], task.rules, game.state
        solution = ending.solution
        score = moves = cards_home = length = None
        if solution and (solution.verdict == "winnable" or _plays_lost_deal(solution, rules)):
            score, moves = solution.score, len(solution.moves)
            cards_home, length = solution.cards_home, solution.length
        elif not solution and not ending.error:
            score, moves = state.score, state.moves
            cards_home, length = state.cards_home, length_of(game.events)
        # In the order of the fields, since keywords would double the cost.
        return Row(
            state.seed,
            rules.draw,
            player.name,
            OUTCOMES[ending.reason],
            ending.reason,
            score,
            moves,
            cards_home,
            round(seconds, 6),
            ending.error,
            self.settings_of(task),
            " ".join(played),
            length,
            task.number if task.position else None,
            task.repeat,
            player.peeking,
            rules.passes,
            rules.scoring,
            rules.pull_back,
        )
