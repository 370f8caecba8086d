"""Doing reviews a slice at a time, sharing work between them, and keeping them once done."""

from __future__ import annotations

from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import Final

from klondike.advice import cache
from klondike.advice.memo import Memo
from klondike.advice.mistakes import Judge, Mistake
from klondike.advice.review import Review
from klondike.advice.summary import Slip, Summary, kept_summary
from klondike.engine.game import Game
from klondike.errors import SaveError
from klondike.saves import SavedGame, open_saved
from klondike.saves.contents import encode_game, play_of
from klondike.solver import Work, do_slice

#: Preparing starts by reading the whole game, which in a longer one would delay the next key.
_MOST_MOVES_TO_PREPARE: Final = 2000


class Reviewing:
    """One game's review, and whatever work is left on it. With `keeps`, the cache is used."""

    def __init__(
        self, game: Game, max_nodes: int | None = None, memo: Memo | None = None, keeps: bool = True
    ) -> None:
        self._key = _key_of(game, max_nodes) if keeps else None
        kept = cache.load(Review, self._key) if self._key else None
        self.review = kept or Review(game, max_nodes)
        self._memo = memo or Memo()
        self._work = None if self.review.is_finished else self.work_out()

    @property
    def has_work(self) -> bool:
        return self._work is not None

    def think(self) -> None:
        """Do a slice of the work that is left."""
        if self._work and not do_slice(self._work):
            self._work = None

    def judge_play(self) -> Work[Review]:
        """Return the review once it has judged every move, though it may lack the best score."""
        if self.review.first_try is None:
            yield from self.review.judge_play(self._memo)
            self.keep()
        return self.review

    def work_out(self) -> Work[Review]:
        """Return the review once it has all that a player is shown."""
        yield from self.judge_play()
        if not self.review.is_finished:
            yield from self.review.compare_with_best()
            self.keep()
        return self.review

    def keep(self) -> None:
        """Put the review as it stands in the cache, with its summary."""
        if self._key:
            cache.store(self._key, self.review)
            cache.store(self._key, _summary_of(self.review))


class Reviewer:
    """Works on the reviews of the games in play, while their player thinks."""

    def __init__(self, memo: Memo, *, keeps: bool) -> None:
        self._memo = memo
        self._keeps = keeps
        #: The whole reviews that were asked for, oldest first, until each is done.
        self._unfinished: deque[Reviewing] = deque()
        #: The whole review that was asked for last, and the game that it is a review of.
        self._latest: tuple[Reviewing, Game] | None = None
        self._preparing: Work[None] | None = None

    @property
    def has_work(self) -> bool:
        return bool(self._unfinished) or self._preparing is not None

    def prepare(self, game: Game) -> None:
        """Start to judge the moves of a game that is still going on, for its later review."""
        is_too_long = game.state.moves > _MOST_MOVES_TO_PREPARE
        self._preparing = None if is_too_long else _judge_moves(game.copy(), self._memo)

    def review(self, game: Game) -> Reviewing:
        """Start the whole review of a game as it stands, unless that was the last one started."""
        self._preparing = None
        if self._latest and self._latest[1] is game:
            earlier = self._latest[0]
            if _is_same_play(earlier.review.game, game):
                return earlier
            if earlier in self._unfinished:
                # The game has moved on, so nobody will ask for that review.
                self._unfinished.remove(earlier)
        reviewing = Reviewing(game, memo=self._memo, keeps=self._keeps)
        self._unfinished.append(reviewing)
        self._latest = reviewing, game
        return reviewing

    def think(self) -> None:
        """Do a slice of work on the game that is going on, or else on the latest whole review."""
        if self._preparing:
            if not do_slice(self._preparing):
                self._preparing = None
        elif self._unfinished:
            self._unfinished[-1].think()
            if not self._unfinished[-1].has_work:
                self._unfinished.pop()


def summarize_file(file: str | Path) -> Work[Summary]:
    """Return a saved game's summary, and review the game first unless the cache has it."""
    if summary := kept_summary(file):
        return summary
    reviewing = Reviewing(open_saved(file).game)
    summary = _summary_of((yield from reviewing.judge_play()))
    # The review may have been in the cache without its summary.
    reviewing.keep()
    return summary


def _judge_moves(game: Game, memo: Memo) -> Work[None]:
    """Judge each move of a game, only so that `memo` will have the results."""
    judge = Judge(game, memo)
    for number in range(1, game.state.moves + 1):
        yield from judge.judge(number)
        yield from judge.chances.chance_at(number)


def _is_same_play(first: Game, second: Game) -> bool:
    """Return whether one game is a copy of the other, with no move or undo since."""
    return first.state is second.state and first.undone_lines == second.undone_lines


def _key_of(game: Game, max_nodes: int | None) -> bytes | None:
    """Return the cache's key for a game's review, or None if the game is too long to save."""
    with suppress(SaveError):
        budget = b"" if max_nodes is None else f"{max_nodes} nodes".encode()
        return budget + play_of(encode_game(SavedGame(game)))
    return None


def _summary_of(review: Review) -> Summary:
    """Return the summary of a review that has judged every move."""
    assert review.first_try is not None
    found = [(review.game, mistake) for mistake in review.mistakes + review.inaccuracies]
    found += [(line.game, line.losing_move) for line in review.lines_taken_back]
    found.sort(key=lambda pair: pair[1].move)
    slips = [_slip_of(game, mistake) for game, mistake in found if mistake.grade != "hindsight"]
    return Summary(review.first_try, tuple(slips))


def _slip_of(game: Game, mistake: Mistake) -> Slip:
    return Slip(
        moves=" ".join(game.moves[: mistake.move]),
        is_mistake=mistake.grade == "mistake",
        lesson=mistake.lesson,
        chance_lost=mistake.chance_lost,
        dollars_lost=mistake.dollars_lost or 0,
    )
