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
from klondike.simulation.rows import BEST_SCORE, OUTCOMES, POLICY_MARKER, Row, Settings
from klondike.solver import DEFAULT_MAX_NODES, BestLineSearch, Budget, Search, Solution, finish
from klondike.values.moves import Move
from klondike.values.numbers import whole
from klondike.values.rules import VEGAS, Rules
from klondike.values.state import Position

_REASON_BY_VERDICT: Final[dict[str, Reason]] = {
    "winnable": "won",
    "unwinnable": "proved lost",
    "unknown": "out of budget",
}
DEFAULT_MAX_MOVES: Final = 2000
DEFAULT_MOVE_TIMEOUT: Final = 60.0

#: A function that is given a game's moves so far whenever a user's policy is about to think, and
#: None when the game ends. A pool watches these beats to keep the time limit for a move.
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
    deal_file_checksum: int | None = None


def _plain_limit(value: Any) -> Any:
    """Return an integer of any kind, such as NumPy's, as an int.

    Any other value is returned as it is, so that 1e6 and infinity can be limits too.
    """
    return whole(value) or value


def _no_beat(_played: Sequence[str] | None) -> None:
    """Ignore a report of a game's progress. It is used when no pool is timing the moves."""


def _plays_lost_deal(solution: Solution, rules: Rules) -> bool:
    """Say whether the solver plays a deal that it cannot win. Under Vegas each card home pays."""
    return solution.verdict == "unwinnable" and rules.scoring == VEGAS


@frozen
class Simulator:
    """Plays tasks into rows. It holds the players and their limits, and is sent to each worker."""

    players: tuple[Player, ...]
    max_moves: int = field(default=DEFAULT_MAX_MOVES, converter=_plain_limit)
    max_nodes: int = field(default=DEFAULT_MAX_NODES, converter=_plain_limit)
    move_timeout: float = field(default=DEFAULT_MOVE_TIMEOUT, converter=_plain_limit)
    #: Whether to find the losing move of each lost game.
    blame: bool = False
    #: A cache for `settings_of`, which is too slow to run for every row.
    _settings: dict[tuple[int, Rules, int | None], str] = field(factory=dict, init=False, eq=False)

    def __attrs_post_init__(self) -> None:
        for name in ("max_moves", "max_nodes", "move_timeout"):
            limit = getattr(self, name)
            is_positive = isinstance(limit, Real) and cast(float, limit) > 0
            if not is_positive:
                raise SimulationError(f"{name} must be a number above 0, not {limit!r:.24}")

    @property
    def has_time_limit(self) -> bool:
        """Whether moves are timed, which needs a worker process. Only users' policies are timed."""
        return self.move_timeout < inf and any(player.is_users for player in self.players)

    def settings_of(self, task: Task) -> str:
        """Return the text that records how a game was set up: its rules, deal file and player.

        An example is "passes=3 deals=1a2b3c4d max-moves=2000". The text goes in the `settings`
        column of the game's row. A game from a seed has no deal file, and so no "deals=".
        """
        key = task.player, task.rules, task.deal_file_checksum
        if key not in self._settings:
            player_settings = self._player_settings(self.players[task.player], task.rules)
            deal_file_checksum = (
                None if task.deal_file_checksum is None else f"{task.deal_file_checksum:08x}"
            )
            self._settings[key] = str(Settings(task.rules, deal_file_checksum, player_settings))
        return self._settings[key]

    def _player_settings(self, player: Player, rules: Rules) -> str:
        """Return a player's part of a row's `settings` column, such as "max-moves=2000".

        The solver, which has no `start`, gives its limit on nodes, and under Vegas that it plays
        for score. A policy gives its limit on moves, and its effort or its code's checksum. If the
        user gave the player a label, the policy's real name is added.
        """
        if player.start is None:
            text = f"max-nodes={self.max_nodes}"
            if rules.scoring == VEGAS:
                text += f" {BEST_SCORE}"
        else:
            text = f"max-moves={self.max_moves} {player.setting}".strip()
        if player.policy_behind_label:
            text += POLICY_MARKER + player.policy_behind_label
        return text

    def play(self, task: Task, beat: Beat = _no_beat) -> Row:
        """Play one game, and return its row.

        `beat` is told of each move of a user's policy, so that a pool can time the moves.
        """
        player = self.players[task.player]
        started = perf_counter()
        game = self._new_game(task)
        played: list[Move] = []
        if player.start is None:  # Only the solver has no policy to start.
            ending = self._solve(game, played)
        elif player.is_users:
            ending = self._play_users_policy(player, task, game, played, beat)
            beat(None)
        else:
            ending = play_out(player.start(), game, played, task.repeat, self.max_moves)
        if player.bot and ending.error:
            # After an error the bot's answers may be out of step, so the next game starts it anew.
            player.bot.stop(at_once=True)
        row = self._row_for(task, game, ending, perf_counter() - started, played)
        if self.blame and row.outcome == "lost":
            return blamed(row, self._new_game(task).state, self.max_nodes)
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
        """Play tasks in order until `seconds` have passed, and return their rows.

        At least one task is played. Before each move of a user's policy, `beat` is called with the
        task's index and the moves so far. It gets None for the moves when that game ends.
        """
        deadline = perf_counter() + seconds
        rows = []
        for index, task in enumerate(tasks):
            rows.append(self.play(task, partial(beat, index) if beat else _no_beat))
            if perf_counter() > deadline:
                break
        return rows

    def crashed(self, task: Task) -> Row:
        """Return the row of a game that kills each worker that plays it.

        Only a user's policy can be to blame. With any other player, this raises SimulationError.
        """
        player = self.players[task.player]
        if not player.is_users:
            deal = f"{'deal' if task.position else 'seed'} {task.number}"
            raise SimulationError(
                f"workers keep dying while {player.name} plays {deal}: is memory short?"
            )
        ending = Ending("policy error", "the process that ran the policy died")
        return self._row_for(task, self._new_game(task), ending, 0.0, [])

    def timed_out(self, task: Task, played: Sequence[str]) -> Row:
        """Return the row of a game whose policy gave no answer after the moves `played`."""
        start = self._new_game(task).state
        game = replayed(start, played, start.seed)
        cause = f"no answer in {self.move_timeout:g} s"
        if self.players[task.player].bot:
            cause += ": does the bot flush its output after each move?"
        return self._row_for(
            task, game, policy_error(game, cause), float(self.move_timeout), played
        )

    def _new_game(self, task: Task) -> Game:
        if task.position:
            return Game.from_position(task.position)
        return Game(task.number, rules=task.rules)

    def _play_users_policy(
        self, player: Player, task: Task, game: Game, played: list[Move], beat: Beat
    ) -> Ending:
        """Play a game with a user's policy. A fault in the policy ends only this game.

        `beat` is given the moves so far before each decision, so that a pool can time the policy.
        """

        def timed_policy(view: View, rng: Random) -> str | None:
            beat(played)
            return policy(cast(View, game.state) if player.peeking else view, rng)

        assert player.start
        if player.source:
            # The file is loaded first, so that loading is not timed and its failure stops the run.
            player.source.load()
        try:
            beat(played)
            policy = player.start()
            return play_out(timed_policy, game, played, task.repeat, self.max_moves)
        except BotError as error:
            return policy_error(game, printable(str(error)))
        except BaseException as error:
            # KeyboardInterrupt usually means Ctrl-C, which stops the run. But a worker ignores
            # Ctrl-C, so there the policy itself raised it. Only a pool's workers pass a `beat`.
            is_in_worker = beat is not _no_beat
            if isinstance(error, KeyboardInterrupt) and not is_in_worker:
                raise
            return policy_error(game, describe(error))

    def _solve(self, game: Game, played: list[Move]) -> Ending:
        """Solve a game, add the solver's moves to `played`, and return how the game ends.

        Under Vegas scoring, a deal that cannot be won is still played for the best score.
        """
        # `Search` is used directly, because `solve` would waste time checking the position.
        budget = Budget(self.max_nodes)
        solution = finish(Search(game.state).decide(budget))
        if _plays_lost_deal(solution, game.state.rules):
            search = BestLineSearch(game.state, budget, verdict=solution.verdict)
            solution = finish(search.find("score"))
        played += solution.moves
        return Ending(_REASON_BY_VERDICT[solution.verdict], solution=solution)

    def _row_for(
        self, task: Task, game: Game, ending: Ending, seconds: float, played: Sequence[str]
    ) -> Row:
        """Return the row of a game that has ended.

        Its score, moves, cards home and length are None after a policy error, and for a deal that
        the solver did not play.
        """
        player, rules, state = self.players[task.player], task.rules, game.state
        solution = ending.solution
        score = moves = cards_home = length = None
        if solution and (solution.verdict == "winnable" or _plays_lost_deal(solution, rules)):
            score, moves = solution.score, len(solution.moves)
            cards_home, length = solution.cards_home, solution.length
        elif not solution and not ending.error:
            score, moves = state.score, state.moves
            cards_home, length = state.cards_home, length_of(game.events)
        # The fields are given in order, because keywords would double the cost of making a row.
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
