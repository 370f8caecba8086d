"""What happens to each row of a simulation as it arrives."""

from __future__ import annotations

import os
import shutil
import signal
import sys
import zlib
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Final, NoReturn

from klondike.cli.options import rule_flags
from klondike.cli.shell import command_line
from klondike.cli.streams import is_terminal, tell
from klondike.engine.game import replayed
from klondike.formats.files import printable
from klondike.saves import Recorder
from klondike.saves.atomic import retry_on_windows
from klondike.saves.library import SUFFIX
from klondike.simulation.games import DEFAULT_MAX_MOVES, DEFAULT_MOVE_TIMEOUT, Simulator, Task
from klondike.simulation.output import output_diverted
from klondike.simulation.results_file import ResultsFile
from klondike.simulation.rows import Row, deal_name, number_of
from klondike.simulation.summary import Json, summary_of
from klondike.simulation.tasks import Plan
from klondike.simulation.totals import Totals
from klondike.values.rules import Rules

if TYPE_CHECKING:
    from tqdm import tqdm

#: The outcomes that each choice of --save-games keeps.
KEPT_OUTCOMES: Final = {"wins": ("won",), "losses": ("lost",), "all": ("won", "lost", "unknown")}
ERRORS_SHOWN: Final = 5
#: After Ctrl-C, further presses are ignored for this long, while the workers are stopped.
_GRACE_SECONDS: Final = 2


class SavedGames:
    """A run's games for `replay`. Names are fixed, so a game played again is still one file."""

    def __init__(self, folder: Path, keep: str, results: ResultsFile | None, plan: Plan) -> None:
        self._folder = folder
        self._outcomes = KEPT_OUTCOMES[keep]
        self._plan = plan
        # A run is known by its results file. Without one it cannot be resumed.
        self._run = os.fsencode(results.path) if results else os.urandom(16)
        #: Games are written here and then moved, so that what a kill leaves can be cleared away.
        self._drafts = folder / f".simulation-{self._tag()}"
        self.close()

    def add(self, row: Row) -> None:
        if row.outcome not in self._outcomes:
            return
        start = self._plan.start_of(number := number_of(row), row.rules)
        policy = "".join(c if c.isalnum() else "_" for c in row.policy[-40:])
        repeat = f"-{row.repeat}" if row.repeat > 1 else ""
        tag = self._tag(row.policy, row.draw, row.settings)
        name = f"{'deal' if row.deal else ''}{number}-{policy}{repeat}-{tag}{SUFFIX}"
        game = replayed(start, row.played.split(), row.seed)
        Recorder(self._drafts / name, policy=row.policy).write(game)
        retry_on_windows(lambda: (self._drafts / name).replace(self._folder / name))

    def close(self) -> None:
        shutil.rmtree(self._drafts, ignore_errors=True)

    def _tag(self, *details: object) -> str:
        return f"{zlib.crc32(self._run + ascii(details).encode()):08x}"


def _deals_under(plan: Plan, count: int) -> Counter[Rules]:
    """Return how many of the run's `count` deals are played under each set of rules."""
    if not plan.files:
        return Counter(dict.fromkeys(plan.rules_of(0), count))
    return Counter(rules for number in plan.numbers for rules in plan.rules_of(number))


class Recording:
    """Takes each row to the saved games, the results file, the summary and the progress bar."""

    def __init__(
        self,
        simulator: Simulator,
        plan: Plan,
        count: int,
        deals: str | None,
        results: ResultsFile | None,
        games: SavedGames | None,
    ) -> None:
        """`count` is the number of deals, and `deals` any file of them, as the user named it."""
        deals_under = _deals_under(plan, count)
        self._totals = Totals()
        checksum = plan.files[0].checksum if plan.files else None
        for rules in deals_under:
            for index, player in enumerate(simulator.players):
                settings = simulator.settings_of(Task(0, index, rules, deals=checksum))
                self._totals.admit(player.name, rules, settings, peeking=player.peeking)
        #: The deals of each summary. With no sweep, a file of mixed rules has one, under None.
        self._deals_under: dict[Rules | None, int] = dict(deals_under.items())
        if len(deals_under) > 1 and deals_under.total() == count:
            self._deals_under = {None: count}
        self._repeats = plan.repeats
        self.total = deals_under.total() * len(simulator.players) * plan.repeats
        self.games = 0
        self.errors = 0
        self.seconds = 0.0
        self._simulator = simulator
        self._deals = deals
        self._results = results
        self._saved = games
        self._bar: tqdm[NoReturn] | None = None
        self._recording = False
        self._interrupted_at: float | None = None

    @property
    def interrupted(self) -> bool:
        return self._interrupted_at is not None

    def close(self) -> None:
        self._totals.close()

    def summaries(self) -> list[Json]:
        summaries = []
        for rules, deals in self._deals_under.items():
            summary = summary_of(self._totals, rules, in_sweep=len(self._deals_under) > 1)
            games = {policy["games"] for policy in summary["policies"]}
            is_complete = games == {deals * self._repeats}
            summary.update(repeat=self._repeats, seconds=self.seconds, complete=is_complete)
            summaries.append(summary)
        return summaries

    def count(self, row: Row) -> None:
        self._totals.add(row)
        self.games += 1
        if row.reason == "policy error":
            self.errors += 1
            if self.errors <= ERRORS_SHOWN:
                self._report_error(row)

    def record(self, rows: Generator[Row, None, None]) -> None:
        """Take rows until they end or Ctrl-C comes. The summary then matches the file."""
        started = perf_counter()
        with (
            self._interruptible(),
            self._progress(),
            output_diverted(),
            closing(rows),
        ):
            for row in rows:
                # A policy that catches Ctrl-C plays on, but not as it would have.
                if not self.interrupted:
                    self._record(row)
                if self.interrupted:
                    break
        self.seconds = perf_counter() - started

    def _record(self, row: Row) -> None:
        self._recording = True
        # The game is saved first, since a row in the file is never played again.
        if self._saved:
            self._saved.add(row)
        if self._results:
            self._results.write(row)
        self.count(row)
        if self._bar is not None:
            self._bar.update()
        self._recording = False

    def _report_error(self, row: Row) -> None:
        words = ["--deals", self._deals, "--only"] if self._deals else ["--seeds"]
        player = next(each for each in self._simulator.players if each.name == row.policy)
        words += [str(number_of(row)), "--policy", player.text]
        words += rule_flags(row.rules)
        if row.repeat > 1:
            words += ["--repeat", str(row.repeat)]
        if self._simulator.max_moves != DEFAULT_MAX_MOVES:
            words += ["--max-moves", str(self._simulator.max_moves)]
        if self._simulator.move_timeout != DEFAULT_MOVE_TIMEOUT:
            words += ["--move-timeout", f"{self._simulator.move_timeout:g}"]
        if self._bar is not None:
            self._bar.clear()
        tell(
            f"{row.policy} failed on {deal_name(row)}, {printable(row.error)}\n"
            f"  to repeat it: {command_line(['klondike', 'simulate', *words, '--jobs', '1'])}"
        )

    @contextmanager
    def _interruptible(self) -> Iterator[None]:
        def interrupt(*_details: object) -> None:
            if self._interrupted_at is None:
                self._interrupted_at = perf_counter()
            elif perf_counter() < self._interrupted_at + _GRACE_SECONDS:
                return
            if not self._recording:
                raise KeyboardInterrupt

        # A batch system stops a job with SIGTERM.
        numbers = (signal.SIGINT, signal.SIGTERM)
        before = [signal.signal(number, interrupt) for number in numbers]
        try:
            yield
        except KeyboardInterrupt:
            self._interrupted_at = perf_counter()
        finally:
            # Otherwise the handler stays, so that the grace covers printing the summary too.
            if not self.interrupted:
                for number, handler in zip(numbers, before, strict=True):
                    signal.signal(number, handler)

    @contextmanager
    def _progress(self) -> Iterator[None]:
        if not is_terminal(sys.stderr):
            yield
            return
        from tqdm import tqdm

        # Its monitor is a thread, and forking beside a thread is unsafe.
        tqdm.monitor_interval = 0
        # Rows come in bursts, so the time left goes by the mean rate of the whole run.
        with tqdm(
            total=self.total,
            initial=self.games,
            unit=" games",
            smoothing=0,
            miniters=1,
            dynamic_ncols=True,
            leave=False,
        ) as self._bar:
            yield
