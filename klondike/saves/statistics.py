"""A player's statistics, from the saved games that were played at a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Final, Literal, NamedTuple, TypeAlias

from klondike.saves.contents import Overview
from klondike.saves.totals import add_up
from klondike.values.rules import Rules

Result: TypeAlias = Literal["won", "helped", "not-won"]

_RECENT: Final = 30


class Finish(NamedTuple):
    result: Result
    score: int


class Statistics(NamedTuple):
    """Wins with help are counted in `helped_wins` alone. They leave a streak as it is."""

    games: int
    wins: int
    helped_wins: int
    streak: int
    best_streak: int
    best_score: int | None
    best_seconds: int | None
    fewest_moves: int | None
    balance: int | None
    #: The latest last.
    recent: tuple[Finish, ...]

    @property
    def win_rate(self) -> float:
        return self.wins / self.games


def statistics(overviews: Iterable[Overview]) -> dict[Rules, Statistics]:
    """From games given oldest first, for each set of rules with the one last played first."""
    games = [game for game in overviews if game.notes and game.moves]
    return {
        rules: _summed([game for game in games if game.rules == rules], games[-1])
        for rules in dict.fromkeys(game.rules for game in reversed(games))
    }


def _summed(games: Sequence[Overview], latest: Overview) -> Statistics:
    unaided = [game for game in games if _result(game) != "helped"]
    # The game in hand may yet be won, so it ends no streak.
    totals = add_up(game for game in unaided if game is not latest or game.status != "playing")
    # A game with no seed may have begun a move from its end.
    whole_wins = [game for game in unaided if game.status == "won" and game.seed is not None]
    return Statistics(
        games=len(games),
        wins=totals.wins,
        helped_wins=len(games) - len(unaided),
        streak=totals.streak,
        best_streak=totals.best_streak,
        best_score=totals.best_score,
        best_seconds=min((game.notes.seconds for game in whole_wins if game.notes), default=None),
        fewest_moves=min((game.moves for game in whole_wins), default=None),
        balance=add_up(games).balance,
        recent=tuple(Finish(_result(game), game.score) for game in games[-_RECENT:]),
    )


def _result(game: Overview) -> Result:
    if game.status != "won":
        return "not-won"
    return "helped" if game.notes and game.notes.helped else "won"
