"""A game with what is kept beside its log, and the overview that a listing shows of it."""

from __future__ import annotations

import time
from collections.abc import Sequence
from datetime import date
from typing import Final, Literal, NamedTuple, TypeAlias

from attrs import define, evolve

from klondike.engine.following import FollowedGame
from klondike.engine.game import Game, count_shared_moves
from klondike.engine.undone import after_taking_back
from klondike.values.moves import Move
from klondike.values.rules import Rules
from klondike.values.seeds import seed_that_deals

Status: TypeAlias = Literal["playing", "won", "dead-end"]

#: How many units of `timestamp` there are in a second.
MICROSECONDS: Final = 10**6
NANOSECONDS_PER_MICROSECOND: Final = 1000

_last_timestamp = 0


def timestamp() -> int:
    """Return the time in microseconds since 1970, UTC.

    Each call returns a later time than the one before, however coarse the system's clock is.
    """
    global _last_timestamp
    _last_timestamp = max(_last_timestamp + 1, time.time_ns() // NANOSECONDS_PER_MICROSECOND)
    return _last_timestamp


class HelpMarks(NamedTuple):
    """The record of whether a game was played with help. `help.py` decides what counts as help."""

    #: When the game first took help, or None if it has taken none.
    helped_at: int | None = None
    #: Whether the player has seen the game's review, so that the next move is help.
    reviewed: bool = False

    def joined(self, other: HelpMarks) -> HelpMarks:
        """Return two records of help merged, with the earlier time of help and any review."""
        times = [marks.helped_at for marks in (self, other) if marks.helped_at is not None]
        return HelpMarks(min(times, default=None), self.reviewed or other.reviewed)


NO_MARKS: Final = HelpMarks()


@define(eq=False)
class SavedGame:
    """A game, with all that its file holds beside the log. Times are those of `timestamp`."""

    game: Game
    #: The time on its clock, or None if no move was ever made at a terminal.
    seconds: float | None = None
    marks: HelpMarks = NO_MARKS
    #: How many moves had been made when the player was told that the game was lost, or None.
    lost_after: int | None = None
    #: The policy that played it, or None for a person's game.
    policy: str | None = None
    #: When the game began, which its copies and branches share. None if it was never in play.
    began: int | None = None
    #: When it was last saved, or 0 if it never was.
    saved_at: int = 0
    #: The day whose daily deal it is. It is stored because working it out is slow.
    daily: date | None = None
    #: Whether the game was ever proved lost before it had any help.
    lost_unaided: bool = False

    @property
    def helped(self) -> bool:
        """Return whether the game was played with help."""
        return self.marks.helped_at is not None

    @property
    def status(self) -> Status:
        """Return whether the game is won, known to be at a dead end, or still being played."""
        if self.game.state.won:
            return "won"
        if isinstance(self.game, FollowedGame):
            # In a game from `advise` the unseen cards are guesses, so being stuck proves nothing.
            return "playing"
        if self.lost_after is not None or self.game.is_stuck():
            return "dead-end"
        return "playing"

    def branch(self, moves: Sequence[Move]) -> SavedGame:
        """Return a copy of this game in which `moves` are played from the deal instead.

        The copy keeps the time when the game began, its clock, its daily deal's date and its record
        of help. It belongs to no policy, and is not known to be lost. The moves that it drops
        count as undone.
        """
        shared_count = count_shared_moves(self.game.moves, moves)
        game = self.game.branch(shared_count)
        dropped = self.game.moves[shared_count:]
        game.undone_lines = after_taking_back(self.game.undone_lines, shared_count, dropped)
        for move in moves[shared_count:]:
            game.play(move)
        return evolve(self, game=game, lost_after=None, policy=None)

    def overview(self) -> Overview:
        """Return the summary that a listing would show if the game were saved as it stands."""
        state = self.game.state
        return Overview(
            saved=self.saved_at,
            began=self.saved_at if self.began is None else self.began,
            seed=seed_that_deals(self.game.state_at(0)),
            rules=state.rules,
            moves=state.moves,
            score=state.score,
            status=self.status,
            seconds=None if self.seconds is None else int(self.seconds),
            marks=self.marks,
            policy=self.policy,
            followed=isinstance(self.game, FollowedGame),
            daily=self.daily,
            lost_unaided=self.lost_unaided,
        )


class Identity(NamedTuple):
    """What the files of one game have in common, however it was undone, rewound or branched."""

    began: int
    seed: int | None
    rules: Rules


class Overview(NamedTuple):
    """What a file says of its game, for listings and statistics.

    Times are those of `timestamp`, and the other fields are as in SavedGame.
    """

    #: When the file was written.
    saved: int
    began: int
    seed: int | None
    rules: Rules
    moves: int
    score: int
    status: Status
    seconds: int | None = None
    marks: HelpMarks = NO_MARKS
    policy: str | None = None
    #: Whether the game is played elsewhere, and followed with `advise`.
    followed: bool = False
    daily: date | None = None
    lost_unaided: bool = False

    @property
    def identity(self) -> Identity:
        """Return what this file shares with every other file of its game."""
        return Identity(self.began, self.seed, self.rules)
