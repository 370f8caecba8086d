"""Resuming a run: checking that it would have made the rows that its file already has."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import cycle, islice
from random import Random
from typing import Final, Protocol

from attrs import evolve

from klondike.errors import SimulationError
from klondike.simulation.games import Simulator, Task
from klondike.simulation.identity import Roster, result_of
from klondike.simulation.results import Reader, failing_to
from klondike.simulation.results_file import ResultsFile
from klondike.simulation.rows import Row, deal_name, number_of, parse_settings
from klondike.simulation.tasks import Plan
from klondike.values.rules import RULE_NAMES, Rules, rule_words

#: Each of a user's policies plays again up to so many of its games, and for about so long.
_GAMES_PLAYED_AGAIN: Final = 50
_SECONDS_PLAYED_AGAIN: Final = 5
_SPREADSHEET_DIGITS: Final = 15


class Play(Protocol):
    """Plays tasks as the run will, and yields their rows in order."""

    def __call__(
        self, simulator: Simulator, tasks: Iterable[Task], *, may_fork: bool
    ) -> Generator[Row, None, None]: ...


def earlier_rows(
    results: ResultsFile, simulator: Simulator, plan: Plan, play: Play
) -> Iterator[Row]:
    """Yield the rows that the file keeps, and mark each as done in `plan`.

    A game that ended in a policy error is not kept, so it is played again. If this run would not
    have made the other rows, SimulationError is raised and the file is left as it is.
    """
    check = _Check(results, simulator, plan)
    with failing_to("resume", results.name):
        with results.reader() as reader:
            yield from check.rows(reader)
        check.play_some_again(play)
    if check.errors or not reader.is_native:
        results.keep_rows(check.is_kept)
    else:
        results.keep_lines(drop_last=bool(reader.cut_line))
    # The rows of policy errors stay until the first new row is there to take their place.
    if check.kept and not check.errors:
        results.begin()


class _Check:
    def __init__(self, results: ResultsFile, simulator: Simulator, plan: Plan) -> None:
        self.kept = self.errors = 0
        self._line_of = results.format.line_of
        self._simulator = simulator
        self._plan = plan
        self._players = {player.name: index for index, player in enumerate(simulator.players)}
        self._roster = Roster()
        self._agreed_settings: set[tuple[str, str]] = set()
        #: For each policy, how many of its rows have been seen, and a random sample of them.
        self._seen: defaultdict[str, int] = defaultdict(int)
        self._samples: defaultdict[str, list[Row]] = defaultdict(list)
        self._random = Random(0)

    def rows(self, reader: Reader) -> Iterator[Row]:
        absent = set(self._players)
        for row in reader:
            if self._is_cut_short(row, reader):
                reader.cut_line = reader.line
                continue
            if conflict := self._conflict(row):
                raise SimulationError(f"it was made with other settings ({conflict})")
            absent.discard(row.policy)
            if row.reason == "policy error":
                self.errors += 1
                continue
            if not self._plan.mark_done(self._task_of(row)):
                repeated = f"{deal_name(row)}{_if_rounded(row)}"
                raise SimulationError(f"line {reader.number} repeats {repeated}")
            self.kept += 1
            self._add_to_sample(row)
            yield row
        if reader.cut_line and not self._starts_a_row(reader):
            raise SimulationError(f"line {reader.number} is not a row of this run: delete it")
        # Every policy plays the first deal before any plays the second.
        if absent and self.kept + self.errors > len(self._players) - len(absent):
            raise SimulationError(f"it was made with other settings (no policy {min(absent)})")

    def is_kept(self, row: Row, reader: Reader) -> bool:
        return row.reason != "policy error" and not self._is_cut_short(row, reader)

    def play_some_again(self, play: Play) -> None:
        """Refuse a player that now ends a recorded game differently.

        This finds the changes that no checksum covers, such as a file that a bot loads.
        """
        simulator = evolve(self._simulator, blame=False)

        def play_again(rows: list[Row], *, may_fork: bool) -> Iterator[tuple[Row, Row]]:
            tasks = [self._plan.with_deal(self._task_of(row)) for row in rows]
            with closing(play(simulator, tasks, may_fork=may_fork)) as played:
                pairs = list(zip(rows, played, strict=True))
            return ((old, new) for old, new in pairs if new.reason != "policy error")

        for name, sample in self._samples.items():
            pairs = play_again(_within_limits(sample), may_fork=True)
            changed = [new for old, new in pairs if result_of(old) != result_of(new)]
            if not changed:
                continue
            # A player that uses chance of its own does not agree even with itself, so its games
            # prove nothing. New processes also show up one that depends on the order of a set.
            pairs = play_again(_within_limits(cycle(changed)), may_fork=False)
            if all(result_of(old) == result_of(new) for old, new in pairs):
                raise SimulationError(
                    f"{name} has changed: it now plays {deal_name(changed[0])} differently"
                )

    def _add_to_sample(self, row: Row) -> None:
        """Keep a fair sample of a user's policy's rows, by reservoir sampling."""
        if self._simulator.players[self._players[row.policy]].is_users:
            self._seen[row.policy] += 1
            sample = self._samples[row.policy]
            if len(sample) < _GAMES_PLAYED_AGAIN:
                sample.append(row)
            elif (place := self._random.randrange(self._seen[row.policy])) < len(sample):
                sample[place] = row

    def _task_of(self, row: Row) -> Task:
        return Task(number_of(row), self._players[row.policy], row.rules, row.repeat)

    def _conflict(self, row: Row) -> str | None:
        """Say why this run would not make a row, or return None."""
        plan, number = self._plan, number_of(row)
        if row.policy not in self._players:
            return f"policy {row.policy}"
        if (row.deal is None) == bool(plan.files):
            return "seeds, not a file of deals" if plan.files else "a file of deals, not seeds"
        deals = parse_settings(row.draw, row.settings).deals
        if plan.files and all(deals != f"{file.checksum:08x}" for file in plan.files):
            return "other deals: the file of deals has changed"
        if number not in plan.numbers:
            return f"{deal_name(row)}, which is not asked for now{_if_rounded(row)}"
        if row.repeat > plan.repeats:
            return f"--repeat {row.repeat} or more, not {plan.repeats}"
        if row.rules not in (in_force := plan.rules_of(number)):
            nearest = min((_differences(row.rules, wanted) for wanted in in_force), key=len)
            return "; ".join(nearest)
        if row.outcome == "lost" and (row.losing_kind is None) == self._simulator.blame:
            return "no --blame" if self._simulator.blame else "--blame"
        if (row.policy, row.settings) not in self._agreed_settings:
            for settings in (row.settings, self._settings_for(row)):
                if difference := self._roster.difference(row.policy, settings):
                    had, has, cause = difference
                    return f"{row.policy} with {had}, not {has}{cause}"
            self._agreed_settings.add((row.policy, row.settings))
        return None

    def _settings_for(self, row: Row) -> str:
        return self._simulator.settings_of(Task(0, self._players[row.policy], row.rules))

    def _is_cut_short(self, row: Row, reader: Reader) -> bool:
        """Say whether a last line has lost its end, though what is left reads as a row.

        A line of CSV can lose its blame in that way, or in release 1.0.0 a part of its settings.
        """
        if not reader.is_last_line or row.policy not in self._players:
            return False
        if reader.line.endswith(",") and self._simulator.blame:
            return row.outcome == "lost"
        whole = self._settings_for(row).partition(" imports=")[0]
        is_part = whole.startswith(row.settings) and whole != row.settings
        return is_part and reader.line.endswith(f",{row.settings}")

    def _starts_a_row(self, reader: Reader) -> bool:
        """Say whether the unfinished last line starts as the header or a row of this run does."""
        if reader.number == 1 and reader.is_native and not reader.line.startswith("{"):
            return True
        plan, line = self._plan, reader.cut_line.removesuffix("\ufffd")
        numbers = [task.number for task in islice(plan.remaining(), 1)]
        numbers += map(int, re.findall(r'^(?:\{"seed": "?)?(\d{1,21})\D', line))
        in_force = {rules for file in plan.files for rules in file.rules} or plan.rules_of(0)
        blanks = (
            Row(seed, rules.draw, name, "lost", "stuck", 0, 0, 0, 0.0, "", "")
            for seed in ([None] if plan.files else numbers)
            for rules in in_force
            for name in self._players
        )
        starts = (self._line_of(row).rpartition("lost")[0] for row in blanks)
        return any(line.startswith(start) or start.startswith(line) for start in starts)


def _within_limits(rows: Iterable[Row]) -> list[Row]:
    """Return the first rows that can be played again in a few seconds, and at least one."""
    taken, seconds = [], 0.0
    for row in islice(rows, _GAMES_PLAYED_AGAIN):
        taken.append(row)
        seconds += row.seconds
        if seconds > _SECONDS_PLAYED_AGAIN:
            break
    return taken


def _if_rounded(row: Row) -> str:
    looks_rounded = set(str(row.seed)[_SPREADSHEET_DIGITS:]) == {"0"}
    return f"; a spreadsheet keeps only {_SPREADSHEET_DIGITS} digits" if looks_rounded else ""


def _differences(had: Rules, wanted: Rules) -> list[str]:
    values = ((name, getattr(had, name), getattr(wanted, name)) for name in RULE_NAMES)
    return [
        f"{' '.join(rule_words(name, old))}, not {rule_words(name, new)[-1]}"
        for name, old, new in values
        if old != new
    ]
