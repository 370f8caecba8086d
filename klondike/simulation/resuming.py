"""Resuming a run: checking that it would have made the rows that its file already has."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from itertools import cycle, islice, product
from random import Random
from typing import Final, Protocol

from attrs import evolve

from klondike.errors import SimulationError
from klondike.simulation.games import Simulator, Task
from klondike.simulation.identity import Roster, result_of
from klondike.simulation.plan import Plan
from klondike.simulation.results import Reader, reporting_failure_to
from klondike.simulation.results_file import ResultsFile
from klondike.simulation.rows import Row, deal_name, deal_number, parse_settings
from klondike.values.rules import RULE_NAMES, Rules, rule_words

#: To show that it has not changed, a user's policy replays some of its games, within these limits.
_GAMES_PLAYED_AGAIN: Final = 50
_SECONDS_PLAYED_AGAIN: Final = 5
_SPREADSHEET_DIGITS: Final = 15
#: This matches the seed that starts a line of CSV or JSON: ``42,`` or ``{"seed": 42,``.
_LEADING_SEED: Final = re.compile(r'(?:\{"seed": "?)?(\d{1,21})\D')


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
    check = _ResumeCheck(results, simulator, plan)
    with reporting_failure_to("resume", results.name):
        with results.reader() as reader:
            yield from check.rows(reader)
        check.play_some_again(play)
    # The file must be rewritten to drop rows, or if it is not in the form that this release writes.
    if check.errors or not reader.is_native:
        results.keep_rows(check.is_kept)
    else:
        results.keep_lines(drop_last=bool(reader.cut_line))
    # `begin` changes the file now. If there are policy errors to drop, that is left until the first
    # new row is written, so that the errors are not lost before anything replaces them.
    if check.kept and not check.errors:
        results.begin()


class _ResumeCheck:
    """Checks that a file's rows belong to this run, and counts those kept and the policy errors."""

    def __init__(self, results: ResultsFile, simulator: Simulator, plan: Plan) -> None:
        self.kept = self.errors = 0
        self._line_of = results.format.line_of
        self._simulator = simulator
        self._plan = plan
        self._players = {player.name: index for index, player in enumerate(simulator.players)}
        self._roster = Roster()
        #: The pairs of policy and settings that have been checked already, and match this run.
        self._agreed_settings: set[tuple[str, str]] = set()
        #: For each policy, how many of its rows have been seen, and a random sample of them.
        self._rows_seen: defaultdict[str, int] = defaultdict(int)
        self._samples: defaultdict[str, list[Row]] = defaultdict(list)
        self._random = Random(0)

    def rows(self, reader: Reader) -> Iterator[Row]:
        """Yield the rows to keep, and mark each as done in the plan.

        Policy errors and a cut-off last line are skipped. SimulationError is raised if a game comes
        twice, or if the file was made with other settings.
        """
        absent_policies = set(self._players)
        for row in reader:
            if self._is_cut_short(row, reader):
                reader.cut_line = reader.line
                continue
            if conflict := self._conflict(row):
                raise SimulationError(f"it was made with other settings ({conflict})")
            absent_policies.discard(row.policy)
            if row.reason == "policy error":
                self.errors += 1
                continue
            if not self._plan.mark_done(self._task_of(row)):
                repeated = f"{deal_name(row)}{_rounding_note(row)}"
                raise SimulationError(f"line {reader.number} repeats {repeated}")
            self.kept += 1
            self._add_to_sample(row)
            yield row
        if reader.cut_line and not self._starts_a_row(reader):
            raise SimulationError(f"line {reader.number} is not a row of this run: delete it")
        # A run gives every policy one game before any gets a second. So if one has had two and
        # another has none, the file was made without the absent policy.
        policies_present = len(self._players) - len(absent_policies)
        has_any_played_twice = self.kept + self.errors > policies_present
        if absent_policies and has_any_played_twice:
            absent = min(absent_policies)
            raise SimulationError(f"it was made with other settings (no policy {absent})")

    def is_kept(self, row: Row, reader: Reader) -> bool:
        """Say whether a row stays when the file is rewritten."""
        return row.reason != "policy error" and not self._is_cut_short(row, reader)

    def play_some_again(self, play: Play) -> None:
        """Raise SimulationError if a player now ends a recorded game differently.

        This finds the changes that no checksum covers, such as a file that a bot loads.
        """
        for name, sample in self._samples.items():
            changed = self._changed_games(_rows_to_replay(sample), play, may_fork=True)
            if not changed:
                continue
            # A player with randomness of its own may differ without having changed. So the changed
            # games are repeated, and the player is refused only if its new results stay the same.
            # Fresh processes are used, which also exposes a player that depends on a set's order.
            repeats = _rows_to_replay(cycle(changed))
            changed_again = self._changed_games(repeats, play, may_fork=False)
            if not changed_again:
                raise SimulationError(
                    f"{name} has changed: it now plays {deal_name(changed[0])} differently"
                )

    def _changed_games(self, rows: list[Row], play: Play, *, may_fork: bool) -> list[Row]:
        """Play the games of `rows` again, and return each new row whose result is different.

        A game that now ends in a policy error is not counted as different.
        """
        simulator = evolve(self._simulator, blame=False)
        tasks = [self._plan.with_deal(self._task_of(row)) for row in rows]
        with closing(play(simulator, tasks, may_fork=may_fork)) as new_rows:
            return [
                new
                for old, new in zip(rows, new_rows, strict=True)
                if new.reason != "policy error" and result_of(new) != result_of(old)
            ]

    def _add_to_sample(self, row: Row) -> None:
        """Offer a row to the random sample of games to replay, by reservoir sampling.

        Only the user's own policies are sampled.
        """
        if not self._simulator.players[self._players[row.policy]].is_users:
            return
        self._rows_seen[row.policy] += 1
        sample = self._samples[row.policy]
        if len(sample) < _GAMES_PLAYED_AGAIN:
            sample.append(row)
            return
        index = self._random.randrange(self._rows_seen[row.policy])
        if index < len(sample):
            sample[index] = row

    def _task_of(self, row: Row) -> Task:
        return Task(deal_number(row), self._players[row.policy], row.rules, row.repeat)

    def _conflict(self, row: Row) -> str | None:
        """Return why this run would not make a row, or None if it would."""
        if row.policy not in self._players:
            return f"policy {row.policy}"
        return (
            self._deal_conflict(row)
            or self._rules_conflict(row)
            or self._blame_conflict(row)
            or self._player_conflict(row)
        )

    def _deal_conflict(self, row: Row) -> str | None:
        """Return why this run would not play a row's deal or its repeat, or None if it would."""
        plan = self._plan
        if plan.files:
            if row.deal is None:
                return "seeds, not a file of deals"
            checksum = parse_settings(row.draw, row.settings).deals
            if all(checksum != f"{file.checksum:08x}" for file in plan.files):
                return "other deals: the file of deals has changed"
        elif row.deal is not None:
            return "a file of deals, not seeds"
        if deal_number(row) not in plan.deal_numbers:
            return f"{deal_name(row)}, which is not asked for now{_rounding_note(row)}"
        if row.repeat > plan.repeats:
            return f"--repeat {row.repeat} or more, not {plan.repeats}"
        return None

    def _rules_conflict(self, row: Row) -> str | None:
        """Return None if this run plays a row's deal under the row's rules.

        Otherwise return how they differ from the run's closest rules, as in "draw 1, not 3".
        """
        rule_sets = self._plan.files_by_rules(deal_number(row))
        if row.rules in rule_sets:
            return None
        differences = [_differences(row.rules, wanted) for wanted in rule_sets]
        fewest = min(differences, key=len)
        return "; ".join(fewest)

    def _blame_conflict(self, row: Row) -> str | None:
        """Return "--blame" or "no --blame" if a row was made that way and this run is not."""
        has_blame = row.losing_kind is not None
        if row.outcome != "lost" or has_blame == self._simulator.blame:
            return None
        return "--blame" if has_blame else "no --blame"

    def _player_conflict(self, row: Row) -> str | None:
        """Return how a row's player differs from this run's player of that name, or None."""
        if (row.policy, row.settings) in self._agreed_settings:
            return None
        # The roster remembers the first settings that it sees for a name, and compares later ones
        # with those. The row's settings go first, so that `had` describes the file.
        for settings in (row.settings, self._settings_for(row)):
            if difference := self._roster.difference(row.policy, settings):
                had, has, cause = difference
                return f"{row.policy} with {had}, not {has}{cause}"
        self._agreed_settings.add((row.policy, row.settings))
        return None

    def _settings_for(self, row: Row) -> str:
        """Return the text of rules and player's limits that this run would record in a row."""
        return self._simulator.settings_of(Task(0, self._players[row.policy], row.rules))

    def _is_cut_short(self, row: Row, reader: Reader) -> bool:
        """Say whether a last line has lost its end, though what is left reads as a row.

        That happens if a line of CSV is cut in its last column. The last column is `losing_kind`,
        or `settings` in a file from release 1.0.0.
        """
        if not reader.is_last_line or row.policy not in self._players:
            return False
        if reader.line.endswith(",") and self._simulator.blame:
            # With --blame, a whole row of a lost game never has an empty `losing_kind`.
            return row.outcome == "lost"
        # Release 1.0.0 did not record imports, so its settings are whole without them.
        whole_settings = self._settings_for(row).partition(" imports=")[0]
        is_partial = whole_settings.startswith(row.settings) and whole_settings != row.settings
        return is_partial and reader.line.endswith(f",{row.settings}")

    def _starts_a_row(self, reader: Reader) -> bool:
        """Say whether the cut-off last line could be the start of this run's header or of a row."""
        is_header = reader.number == 1 and reader.is_native and not reader.line.startswith("{")
        if is_header:
            return True
        # A cut in the middle of a character leaves a replacement character, which is ignored.
        line = reader.cut_line.removesuffix("\N{REPLACEMENT CHARACTER}")
        starts = self._row_starts(line)
        return any(line.startswith(start) or start.startswith(line) for start in starts)

    def _row_starts(self, cut_line: str) -> Iterator[str]:
        """Yield each way that the cut row could begin in this run: its seed, draw and policy."""
        plan = self._plan
        seeds: list[int | None]
        if plan.files:
            seeds = [None]
            draws = {rules.draw for file in plan.files for rules in file.rules}
        else:
            # The seed is the next to be played, or else the one that the line gives in full.
            seeds = [task.number for task in islice(plan.remaining(), 1)]
            draws = {rules.draw for rules in plan.rules_for_seeds}
        # A numbered deal can have a seed too, if a program gave both seeds and positions.
        if match := _LEADING_SEED.match(cut_line):
            seeds.append(int(match.group(1)))
        for seed, draw, name in product(seeds, draws, self._players):
            # A dummy row is written and cut at its outcome, the first field that is not known.
            example = Row(seed, draw, name, "lost", "stuck", 0, 0, 0, 0.0, "", "")
            yield self._line_of(example).rpartition("lost")[0]


def _rows_to_replay(rows: Iterable[Row]) -> list[Row]:
    """Return the first few rows, stopping after the one that takes their time over the limit."""
    taken, seconds = [], 0.0
    for row in islice(rows, _GAMES_PLAYED_AGAIN):
        taken.append(row)
        seconds += row.seconds
        if seconds > _SECONDS_PLAYED_AGAIN:
            break
    return taken


def _rounding_note(row: Row) -> str:
    """Return a note for an error message if a row's seed looks rounded, and otherwise ""."""
    later_digits = str(row.seed)[_SPREADSHEET_DIGITS:]
    if set(later_digits) == {"0"}:
        return f"; a spreadsheet keeps only {_SPREADSHEET_DIGITS} digits"
    return ""


def _differences(had: Rules, wanted: Rules) -> list[str]:
    """Return a phrase such as "draw 1, not 3" for each rule that differs."""
    phrases = []
    for name in RULE_NAMES:
        old, new = getattr(had, name), getattr(wanted, name)
        if old != new:
            phrases.append(f"{' '.join(rule_words(name, old))}, not {rule_words(name, new)[-1]}")
    return phrases
