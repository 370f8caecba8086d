"""What happens to each row of a simulation as it arrives."""

from __future__ import annotations

import sys
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from time import perf_counter
from typing import TYPE_CHECKING, Final, NoReturn

from klondike.cli.commands.simulate.interruption import Interruption
from klondike.cli.commands.simulate.saved_games import SavedGames
from klondike.cli.options import rule_flags
from klondike.cli.shell import command_line
from klondike.cli.streams import is_terminal, tell
from klondike.formats.english import counted
from klondike.formats.files import printable
from klondike.simulation.games import DEFAULT_MAX_MOVES, DEFAULT_MOVE_TIMEOUT, Simulator, Task
from klondike.simulation.output import output_diverted
from klondike.simulation.plan import Plan
from klondike.simulation.players import Player
from klondike.simulation.results_file import ResultsFile
from klondike.simulation.rows import Row, deal_name, deal_number
from klondike.simulation.summary import Summaries, summaries_of
from klondike.simulation.totals import Totals
from klondike.solver import DEFAULT_MAX_NODES
from klondike.values.rules import Rules

if TYPE_CHECKING:
    from tqdm import tqdm

#: Only this many policy errors are shown in full. The rest are only counted.
ERRORS_SHOWN: Final = 5


class Recording:
    """Passes each game's row to the saved games, results file, summary and progress bar."""

    def __init__(
        self,
        simulator: Simulator,
        plan: Plan,
        deal_count: int,
        deals_file: str | None,
        results: ResultsFile | None,
        saved_games: SavedGames | None,
    ) -> None:
        """Start with no games counted. `deals_file` is the argument of --deals, if any."""
        deals_by_rules = plan.deals_by_rules(deal_count)
        #: How many games the whole run has, and how many have been counted so far.
        self.total = deals_by_rules.total() * len(simulator.players) * plan.repeats
        self.games = 0
        self.errors = 0
        self.seconds = 0.0
        self._simulator = simulator
        self._plan = plan
        self._deals_file = deals_file
        self._results = results
        self._saved_games = saved_games
        self._bar: tqdm[NoReturn] | None = None
        self._interruption = Interruption()
        self._totals = Totals()
        for rules in deals_by_rules:
            self._admit_players(rules)
        #: How many deals each summary covers, by its rules.
        self._deals_by_summary: dict[Rules | None, int] = dict(deals_by_rules.items())
        # If the deals have different rules but each is played under only one set, they share a
        # single summary, whose rules are None.
        if len(deals_by_rules) > 1 and deals_by_rules.total() == deal_count:
            self._deals_by_summary = {None: deal_count}

    @property
    def interrupted(self) -> bool:
        return self._interruption.has_come

    def close(self) -> None:
        self._totals.close()

    def summaries(self) -> Summaries:
        """Return the summaries of the games so far, one for each set of rules."""
        summaries = summaries_of(self._totals, list(self._deals_by_summary))
        repeats = self._plan.repeats
        for summary, deals in zip(summaries, self._deals_by_summary.values(), strict=True):
            is_complete = all(
                policy_summary["games"] == deals * repeats for policy_summary in summary["policies"]
            )
            summary.update(repeat=repeats, seconds=self.seconds, complete=is_complete)
        return summaries

    def count(self, row: Row) -> None:
        """Add a row to the summary, and tell the user if it is one of the first policy errors."""
        self._totals.add(row)
        self.games += 1
        if row.reason == "policy error":
            self.errors += 1
            if self.errors <= ERRORS_SHOWN:
                self._report_error(row)

    def record(self, rows: Generator[Row, None, None]) -> None:
        """Record rows until they end or Ctrl-C comes. No row is left half recorded."""
        started = perf_counter()
        with self._interruption.caught(), self._progress_bar(), output_diverted(), closing(rows):
            for row in rows:
                # A row that arrives after Ctrl-C is dropped. Its policy may have caught the
                # KeyboardInterrupt, and so played differently from an undisturbed game.
                if not self.interrupted:
                    self._record_row(row)
                if self.interrupted:
                    break
        self.seconds = perf_counter() - started

    def saved_games_note(self, folder_flags: list[str]) -> str:
        """Return how many games were saved and where, with a command that replays the first.

        `folder_flags` are the arguments with which `replay` finds the folder.
        """
        saved = self._saved_games
        assert saved
        row = saved.first
        if row is None:
            return "Saved no games."
        if row.deal:
            # A deal from a file has no seed to be found by.
            words = [str(saved.folder / saved.file_name(row))]
        else:
            words = [str(row.seed), "--policy", row.policy, *self._game_flags(row), *folder_flags]
        return (
            f"Saved {counted(saved.count, 'game', grouped=True)} in {printable(saved.folder)}\n"
            f"  to replay one: {command_line(['klondike', 'replay', *words])}"
        )

    def _admit_players(self, rules: Rules) -> None:
        """Give every player a place in the summary, even if the run stops before its first game."""
        checksum = self._plan.files[0].checksum if self._plan.files else None
        for index, player in enumerate(self._simulator.players):
            # This task is never played. The settings do not depend on its deal's number.
            task = Task(number=0, player=index, rules=rules, deal_file_checksum=checksum)
            settings = self._simulator.settings_of(task)
            self._totals.admit(player.name, rules, settings, peeking=player.peeking)

    def _record_row(self, row: Row) -> None:
        """Save a row's game, write the row and count it. Ctrl-C waits until all that is done."""
        self._interruption.is_deferred = True
        # The game is saved first, since --resume never plays a game again once its row is written.
        if self._saved_games:
            self._saved_games.add(row)
        if self._results:
            self._results.write(row)
        self.count(row)
        if self._bar is not None:
            self._bar.update()
        self._interruption.is_deferred = False

    def _report_error(self, row: Row) -> None:
        """Tell the user of a policy error, with a command that repeats it."""
        if self._bar is not None:
            self._bar.clear()
        tell(
            f"{row.policy} failed on {deal_name(row)}, {printable(row.error)}\n"
            f"  to repeat it: {self._command_to_repeat(row)}"
        )

    def _command_to_repeat(self, row: Row) -> str:
        """Return a command that plays just a row's deal with its policy again."""
        simulator = self._simulator
        words = ["klondike", "simulate"]
        if self._deals_file:
            words += ["--deals", self._deals_file, "--only", str(deal_number(row))]
        else:
            words += ["--seeds", str(deal_number(row))]
        words += ["--policy", self._player_of(row).text, *self._game_flags(row)]
        if simulator.move_timeout != DEFAULT_MOVE_TIMEOUT:
            words += ["--move-timeout", f"{simulator.move_timeout:g}"]
        return command_line([*words, "--jobs", "1"])

    def _game_flags(self, row: Row) -> list[str]:
        """Return the arguments that give a row's rules, its repeat and any unusual limits."""
        words = rule_flags(row.rules)
        if row.repeat > 1:
            words += ["--repeat", str(row.repeat)]
        is_solver = self._player_of(row).start is None
        if not is_solver and self._simulator.max_moves != DEFAULT_MAX_MOVES:
            words += ["--max-moves", str(self._simulator.max_moves)]
        if is_solver and self._simulator.max_nodes != DEFAULT_MAX_NODES:
            words += ["--max-nodes", str(self._simulator.max_nodes)]
        return words

    def _player_of(self, row: Row) -> Player:
        return next(player for player in self._simulator.players if player.name == row.policy)

    @contextmanager
    def _progress_bar(self) -> Iterator[None]:
        """Show a progress bar during a `with` block, if standard error is a terminal."""
        if not is_terminal(sys.stderr):
            yield
            return
        from tqdm import tqdm

        # tqdm's monitor thread is turned off, because forking beside a thread is unsafe.
        tqdm.monitor_interval = 0
        # Rows come in bursts, so the time left goes by the mean rate of the whole run.
        self._bar = tqdm(
            total=self.total,
            initial=self.games,
            unit=" games",
            smoothing=0,
            miniters=1,
            dynamic_ncols=True,
            leave=False,
        )
        with self._bar:
            yield
