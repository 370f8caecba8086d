"""Adding up the results of games, for `simulate`, `report` and `summarize`.

Every game is kept, because another policy's game on its deal, or a second copy of it, may come at
any time. They go in a temporary SQLite database, which moves to disk so that memory stays flat.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Final, NamedTuple

from attrs import Factory, define

from klondike.errors import SimulationError
from klondike.formats.files import printable
from klondike.simulation.identity import Roster, result_of
from klondike.simulation.intervals import Sample
from klondike.simulation.rows import Row, deal_name, deal_number, parse_settings, plays_for_score
from klondike.values.rules import Rules

# `won` is 1 for a win and 0 otherwise. `may_win` is also 1 for a game that was left undecided.
# Both are NULL after a policy error, which leaves that game out of every rate.
_SCHEMA: Final = """
    PRAGMA journal_mode = OFF;
    CREATE TABLE games (
        policy, rules, deal, repeat, reason, score, moves, cards_home, kind, seconds, won, may_win,
        PRIMARY KEY (policy, rules, deal, repeat)
    ) WITHOUT ROWID
"""
_VALUES: Final = "INTO games VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
_ADD_IF_NEW: Final = f"INSERT OR IGNORE {_VALUES}"
#: SQLite holds no larger integer, so a larger seed is stored as text.
_LARGEST_INTEGER: Final = 2**63 - 1


@define
class Entrant:
    """A policy under one set of rules."""

    peeking: bool
    #: The settings that its first row records.
    settings: str
    #: Whether it tried for a high score in every game. The solver may stop at its first win.
    plays_for_score: bool = True


@define
class Group:
    """The games under one set of rules."""

    #: Its number in the database.
    number: int
    #: The checksum of its file of deals, or None for seeds.
    deals: str | None
    entrants: dict[str, Entrant] = Factory(dict)


class Counts(NamedTuple):
    """One policy's games, counted with no weights."""

    reasons: Counter[str]
    kinds: Counter[str]
    cards_home: Counter[int]
    most_repeats: int
    seconds: float


class Totals:
    """Takes rows from any runs in any order, and counts each game once.

    Rows that cannot be compared raise SimulationError. Queries take `rules`, which is one set of
    rules or None for all of them together.
    """

    def __init__(self) -> None:
        self.groups: dict[Rules, Group] = {}
        #: Each policy's number in the database, in the order in which they came.
        self.policies: dict[str, int] = {}
        self._roster = Roster()
        #: A cache of the results of `_place_of`, by a row's policy, settings and rules.
        self._cached_place_of: dict[tuple[object, ...], tuple[int, int, Entrant]] = {}
        # An empty name asks SQLite for a temporary database.
        self._database = sqlite3.connect("")
        self._database.executescript(_SCHEMA)

    def close(self) -> None:
        self._database.close()

    def groups_under(self, rules: Rules | None) -> list[Group]:
        """Return the group for `rules` alone, or every group if that is None."""
        return list(self.groups.values()) if rules is None else [self.groups[rules]]

    def admit(self, policy: str, rules: Rules, settings: str, *, peeking: bool) -> Entrant:
        """List a policy under some rules, so that it is summarized even if it plays no game.

        `settings` is the text that the policy's rows record. SimulationError is raised if earlier
        rows under these rules came from other deals, or if another player has the same name.
        """
        deals = parse_settings(rules.draw, settings).deals
        group = self.groups.setdefault(rules, Group(len(self.groups), deals))
        if group.deals != deals:
            kinds = "different files of deals" if deals and group.deals else "seeds and a file"
            raise SimulationError(f"cannot pair games on {kinds}: report them one at a time")
        if difference := self._roster.difference(policy, settings):
            had, has, _ = difference
            raise SimulationError(
                f"two policies are named {printable(policy)}, one with {had} and one with {has}: "
                "give one a label of its own"
            )
        self.policies.setdefault(policy, len(self.policies))
        return group.entrants.setdefault(policy, Entrant(peeking, settings))

    def add(self, row: Row) -> None:
        """Count a row's game. A second row of one game replaces the first only if it tells more."""
        policy_number, group_number, entrant = self._place_of(row)
        if not plays_for_score(row):
            entrant.plays_for_score = False
        deal = deal_number(row)
        stored_deal = deal if deal <= _LARGEST_INTEGER else str(deal)
        key = policy_number, group_number, stored_deal, row.repeat
        won = may_win = None
        if row.reason != "policy error":
            won, may_win = int(row.outcome == "won"), int(row.outcome != "lost")
        game = (*key, *result_of(row), row.losing_kind, row.seconds, won, may_win)
        try:
            is_new = self._database.execute(_ADD_IF_NEW, game).rowcount > 0
            if not is_new and self._tells_more(row, key):
                self._database.execute(f"REPLACE {_VALUES}", game)
        except sqlite3.Error as error:
            raise _no_room(error) from None

    def _place_of(self, row: Row) -> tuple[int, int, Entrant]:
        """Return the database's numbers for a row's policy and rules, and the row's Entrant.

        The first row with a new policy, settings or rules is checked and listed by `admit`.
        """
        key = row.policy, row.settings, row.draw, row.passes, row.scoring, row.pull_back
        if key not in self._cached_place_of:
            entrant = self.admit(row.policy, row.rules, row.settings, peeking=row.peeking)
            self._cached_place_of[key] = (
                self.policies[row.policy],
                self.groups[row.rules].number,
                entrant,
            )
        return self._cached_place_of[key]

    def _tells_more(self, row: Row, key: tuple[object, ...]) -> bool:
        """Say whether a second row of one game tells more than the row that is kept.

        A result tells more than a policy error, and a row with a kind of loss more than one
        without. Two rows with different results raise SimulationError.
        """
        kept_reason, *kept_figures, kept_kind = self._database.execute(
            "SELECT reason, score, moves, cards_home, kind FROM games "
            "WHERE (policy, rules, deal, repeat) = (?, ?, ?, ?)",
            key,
        ).fetchone()
        if row.reason == "policy error":
            return False
        if kept_reason == "policy error":
            return True
        if (kept_reason, *kept_figures) != result_of(row):
            raise SimulationError(
                f"{printable(row.policy)} has two different results on {deal_name(row)} at "
                f"{row.rules}: if they are two policies, give one a label of its own"
            )
        return row.losing_kind is not None and kept_kind in (None, "undecided")

    def counts(self, policy: str, rules: Rules | None) -> Counts:
        """Count one policy's games by how they ended, what lost them and their cards home."""
        reasons: Counter[str] = Counter()
        kinds: Counter[str] = Counter()
        cards_home: Counter[int] = Counter()
        most_repeats, seconds = 1, 0.0
        with self._query(
            "SELECT reason, kind, cards_home, count(*), max(repeat), total(seconds) "
            f"FROM games a WHERE {self._condition_for(policy, rules)} "
            "GROUP BY reason, kind, cards_home"
        ) as cursor:
            for reason, kind, cards, games, repeats, time in cursor:
                reasons[reason] += games
                if kind:
                    kinds[kind] += games
                cards_home[cards] += games
                most_repeats, seconds = max(most_repeats, repeats), seconds + time
        return Counts(reasons, kinds, cards_home, most_repeats, seconds)

    def samples(
        self,
        measures: Sequence[str],
        rules: Rules | None,
        policy: str,
        other: str | None = None,
        other_rules: Rules | None = None,
    ) -> list[Sample]:
        """Return a Sample of `policy`'s games for each measure.

        A measure is an SQL expression such as "a.score", where `a` is one of those games. A game
        whose measure is NULL is left out of that sample.

        With `other`, only the games that both policies have played count. A measure can then call
        the other policy's game `b`, as in "a.won - b.won". That game is under `other_rules` if they
        are given, and otherwise under the same rules as `a`.
        """
        games = "games a"
        if other is not None:
            group = "a.rules" if other_rules is None else self.groups[other_rules].number
            games += (
                f" CROSS JOIN games b ON b.policy = {self.policies[other]}"
                f" AND (b.rules, b.deal, b.repeat) = ({group}, a.deal, a.repeat)"
            )
        for_each_deal, over_deals = [], []
        # The inner query gives a row for each deal, and the outer query sums those rows.
        for n, measure in enumerate(measures):
            for_each_deal.append(
                f"count({measure}) AS games{n}, avg({measure}) AS mean{n}, "
                f"avg(abs({measure})) AS size{n}"
            )
            # These are the fields of a Sample, in order.
            over_deals.append(
                f"count(mean{n}), ifnull(sum(games{n}), 0), total(mean{n}), "
                f"total(mean{n} * mean{n}), total(size{n}), total(1.0 / games{n})"
            )
        with self._query(
            f"SELECT {', '.join(over_deals)} FROM ("
            f"SELECT {', '.join(for_each_deal)} FROM {games} "
            f"WHERE {self._condition_for(policy, rules)} GROUP BY a.rules, a.deal)"
        ) as cursor:
            sums, width = cursor.fetchone(), len(Sample._fields)
        return [Sample(*sums[start : start + width]) for start in range(0, len(sums), width)]

    def has_missing_games(self, rules: Rules | None) -> bool:
        """Say whether one policy lacks a game that another has played under these rules."""
        policies = len({policy for group in self.groups_under(rules) for policy in group.entrants})
        where = "" if rules is None else f"WHERE rules = {self.groups[rules].number}"
        return policies > 1 and self._exists(
            f"SELECT 1 FROM games {where} GROUP BY rules, deal, repeat HAVING count(*) < {policies}"
        )

    def has_deal_under_two_rules(self) -> bool:
        return self._exists("SELECT 1 FROM games GROUP BY deal HAVING min(rules) < max(rules)")

    def _exists(self, query: str) -> bool:
        """Say whether a query gives any row."""
        with self._query(f"SELECT EXISTS ({query})") as cursor:
            return bool(cursor.fetchone()[0])

    def _condition_for(self, policy: str, rules: Rules | None) -> str:
        """Return the SQL condition that picks one policy's games from the table aliased as `a`."""
        condition = f"a.policy = {self.policies[policy]}"
        if rules is not None:
            condition += f" AND a.rules = {self.groups[rules].number}"
        return condition

    @contextmanager
    def _query(self, query: str) -> Iterator[sqlite3.Cursor]:
        """Give a query's cursor for a `with` block, and report a failure as a lack of room."""
        try:
            yield self._database.execute(query)
        except sqlite3.Error as error:
            raise _no_room(error) from None


def _no_room(error: sqlite3.Error) -> SimulationError:
    return SimulationError(
        f"cannot keep the games in a temporary file ({error}): set TMPDIR to a folder with room"
    )
