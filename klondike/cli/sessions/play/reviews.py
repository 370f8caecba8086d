"""The reviews of the games in play, which are worked on while the player thinks."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from attrs import evolve

from klondike.advice.memo import Memo
from klondike.cli.settings import Settings
from klondike.engine.game import Game
from klondike.saves import SavedGame

if TYPE_CHECKING:
    from klondike.advice.reviewer import Reviewer
    from klondike.cli.sessions.review.session import ReviewSession


class Reviews:
    """Notes which games need work, and does it later. With `keeps`, whole reviews are cached.

    The review's code is imported only when it is first needed, since no key should wait for it.
    """

    def __init__(self, *, keeps: bool) -> None:
        self.memo = Memo()
        #: The review that V last opened.
        self.session: ReviewSession | None = None
        self._keeps = keeps
        #: The games that have changed since they were last worked on, and whether each is over.
        self._changed: dict[Game, bool] = {}
        self._has_begun = False

    @property
    def has_work(self) -> bool:
        return bool(self._changed) or (self._has_begun and self._reviewer.has_work)

    def note(self, game: Game, *, is_over: bool) -> None:
        """Note a change to a game. One that is over, or has been left, gets its whole review."""
        if game.state.moves:
            self._changed[game] = is_over

    def think(self) -> None:
        """Do a few milliseconds of work on the reviews."""
        self._has_begun = True
        for game, is_over in self._changed.items():
            if is_over:
                self._reviewer.review(game)
            else:
                self._reviewer.prepare(game)
        self._changed.clear()
        self._reviewer.think()

    def open(self, saved: SavedGame, settings: Settings) -> ReviewSession:
        """Return the session of a game's review, at its last move."""
        from klondike.cli.sessions.review.session import ReviewSession

        copy = evolve(saved, game=saved.game.copy())
        reviewing = self._reviewer.review(saved.game)
        self.session = ReviewSession(
            copy, reviewing, settings, in_play=True, saves_practice=self._keeps
        )
        self.session.open_at(saved.game.state.moves)
        return self.session

    @cached_property
    def _reviewer(self) -> Reviewer:
        from klondike.advice.reviewer import Reviewer

        return Reviewer(self.memo, keeps=self._keeps)
