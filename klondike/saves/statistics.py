"""A player's statistics, from the saved games that were played at a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from typing import Final, Literal, NamedTuple, TypeAlias

from klondike.saves.saved_game import Identity, Overview
from klondike.values.rules import VEGAS, Rules

Result: TypeAlias = Literal["won", "helped", "not-won"]

_BEST_FIRST: Final = ("won", "helped", "not-won")
#: How many of the latest games the statistics list one by one.
_RECENT_GAMES: Final = 30


class Finish(NamedTuple):
    """How one game ended, or how it stands."""

    result: Result
    score: int


class Statistics(NamedTuple):
    """A player's totals and records under one set of rules.

    Wins with help are counted in `helped_wins` alone. They leave a streak as it is.
    """

    games: int
    wins: int
    helped_wins: int
    streak: int
    best_streak: int
    best_score: int | None
    best_seconds: int | None
    fewest_moves: int | None
    #: The moves and the time in all the games, won or not.
    mean_moves: float
    mean_seconds: float
    total_seconds: int
    #: The dollars won or lost in all, or None unless the scoring is Vegas.
    balance: int | None
    #: The latest games, with the very latest last.
    recent: tuple[Finish, ...]

    @property
    def win_rate(self) -> float:
        """Return the share of games that were won without help."""
        return self.wins / self.games


class Daily(NamedTuple):
    """A player's results in the daily deals. A deal counts for its own day, whenever played."""

    today: date
    #: The best result of each day that was played.
    results: Mapping[date, Result]

    def days(self, result: Result) -> list[date]:
        """Return the days whose best result is this one, in order."""
        return sorted(day for day, best in self.results.items() if best == result)

    @property
    def streak(self) -> int:
        """Return how many days in a row were won, counting back from today.

        Today's deal may still be won, so it never ends the streak. A day won with help neither adds
        to the streak nor ends it.
        """
        day, streak = self.today, 0
        while True:
            result = self.results.get(day, "not-won")
            if result == "won":
                streak += 1
            elif result == "not-won" and day != self.today:
                return streak
            day -= timedelta(days=1)


class Record:
    """A player's games, each counted once. Files may be added in any order, and more than once."""

    def __init__(self, files: Iterable[Overview] = ()) -> None:
        #: For each set of rules, the file that counts for each game.
        self._games: dict[Rules, dict[Identity, Overview]] = {}
        #: When each game first took help, in any of its files.
        self._first_help: dict[Identity, int] = {}
        for file in files:
            self.add(file)

    def add(self, file: Overview) -> None:
        """Add one file of a game. A game may have several, and `_precedence` picks which counts.

        A file has no clock if no move was made at a terminal. Then only its help is noted.
        """
        identity = file.identity
        helped_at = file.marks.helped_at
        if helped_at is not None:
            self._first_help[identity] = min(helped_at, self._first_help.get(identity, helped_at))
        if file.seconds is not None:
            games = self._games.setdefault(file.rules, {})
            games[identity] = max(file, games.get(identity, file), key=_precedence)

    def had_help(self, file: Overview) -> bool:
        """Return whether a game took help in any of its files. Help after a win is ignored."""
        if file.marks.helped_at is not None:
            return True
        first_help = self._first_help.get(file.identity)
        if first_help is None:
            return False
        # The help is recorded in another file of the same game.
        return file.status != "won" or first_help <= file.saved

    def balance(self, rules: Rules) -> int:
        """Return the sum of the scores under `rules`, which for Vegas is in dollars."""
        return sum(game.score for game in self._games.get(rules, {}).values())

    def daily(self, today: date, rules: Rules | None = None) -> Daily:
        """Return the best result of each daily deal under `rules`, or under any if that is None."""
        results: dict[date, Result] = {}
        for game in self._counted(rules):
            if game.daily:
                so_far = results.get(game.daily, "not-won")
                results[game.daily] = min(so_far, self._result(game), key=_BEST_FIRST.index)
        return Daily(today, results)

    def statistics(self) -> dict[Rules, Statistics]:
        """Return the statistics of each set of rules, with the most recently played rules first."""
        games = sorted(self._counted(), key=lambda game: (game.began, game.saved))
        most_recent_first = sorted(games, key=lambda game: game.saved, reverse=True)
        statistics = {}
        # A dict drops repeats and keeps the order.
        for rules in dict.fromkeys(game.rules for game in most_recent_first):
            under_rules = [game for game in games if game.rules == rules]
            statistics[rules] = self._add_up(under_rules, latest=games[-1])
        return statistics

    def first_tries(self) -> dict[Rules, list[Overview]]:
        """Return the games that show the player's own strength, by their rules and oldest first.

        This leaves out a second game of a seed, a game that had help before any dead end, and the
        latest game while it is still being played.
        """
        games = sorted(self._counted(), key=lambda game: (game.began, game.saved))
        by_rules: dict[Rules, list[Overview]] = {}
        seeds_played = set()
        for game in games:
            is_replayed = game.seed is not None and (game.seed, game.rules) in seeds_played
            seeds_played.add((game.seed, game.rules))
            is_own_play = game.lost_unaided or not self.had_help(game)
            is_in_play = game is games[-1] and game.status == "playing"
            if is_own_play and not (is_replayed or is_in_play):
                by_rules.setdefault(game.rules, []).append(game)
        return by_rules

    def _counted(self, rules: Rules | None = None) -> Iterator[Overview]:
        """Yield one overview for each game under `rules`, or for every game if that is None."""
        for played_under, games in self._games.items():
            if rules is None or rules == played_under:
                yield from games.values()

    def _result(self, game: Overview) -> Result:
        """Return whether a game was won, won with help, or not won."""
        if game.status != "won":
            return "not-won"
        return "helped" if self.had_help(game) else "won"

    def _streaks(self, games: list[Overview], latest: Overview) -> tuple[int, int]:
        """Return the current streak of wins in `games`, and the best streak.

        `latest` is the game begun last, under any rules. While it is still being played, it does
        not end a streak. A win with help neither adds to a streak nor ends it.
        """
        streak = best_streak = 0
        for game in games:
            result = self._result(game)
            may_yet_be_won = game is latest and game.status == "playing"
            if result == "won":
                streak += 1
                best_streak = max(best_streak, streak)
            elif result == "not-won" and not may_yet_be_won:
                streak = 0
        return streak, best_streak

    def _add_up(self, games: list[Overview], latest: Overview) -> Statistics:
        """Return the statistics of `games`, which share their rules and are listed oldest first.

        `latest` is the game begun last, under any rules.
        """
        rules = games[0].rules
        streak, best_streak = self._streaks(games, latest)
        wins = [game for game in games if self._result(game) == "won"]
        # A game with no seed may have started nearly won, so it sets no record for time or moves.
        wins_from_deal = [game for game in wins if game.seed is not None]
        total_seconds = sum(game.seconds or 0 for game in games)
        return Statistics(
            games=len(games),
            wins=len(wins),
            helped_wins=sum(self._result(game) == "helped" for game in games),
            streak=streak,
            best_streak=best_streak,
            best_score=max((game.score for game in wins), default=None),
            best_seconds=min((game.seconds or 0 for game in wins_from_deal), default=None),
            fewest_moves=min((game.moves for game in wins_from_deal), default=None),
            mean_moves=sum(game.moves for game in games) / len(games),
            mean_seconds=total_seconds / len(games),
            total_seconds=total_seconds,
            balance=self.balance(rules) if rules.scoring == VEGAS else None,
            recent=tuple(Finish(self._result(game), game.score) for game in games[-_RECENT_GAMES:]),
        )


def _precedence(file: Overview) -> tuple[bool, int]:
    """Return a file's rank among the files of its game. The file with the highest rank counts.

    That is the earliest file in which the game is won, or the latest file if it is won in none.
    """
    if file.status == "won":
        return True, -file.saved
    return False, file.saved
