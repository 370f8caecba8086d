"""The review of a game: what luck and choices did to it, what lost it, and what to learn."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple, TypeAlias

from klondike.advice.analysis import Analysis, fresh_search
from klondike.advice.losses import (
    TakenBack,
    cost_much,
    explain_loss,
    judge_losing_move,
    losing_lines,
    review_taken_back,
)
from klondike.advice.memo import Memo
from klondike.advice.mistakes import Judge, Mistake
from klondike.advice.par import CostlyMove, Par, costly_moves, find_par
from klondike.advice.strength import FirstTry, first_try
from klondike.advice.wasted_passes import wasted_passes
from klondike.advice.why import Why
from klondike.engine.game import Game, count_shared_moves
from klondike.errors import KlondikeError
from klondike.solver import INTERACTIVE_TUNING, Verdict, Work, finish
from klondike.values.moves import Move
from klondike.values.numbers import whole
from klondike.values.rules import VEGAS

Loss: TypeAlias = Literal["deal", "mistake", "bad luck"]


class Account(NamedTuple):
    """How a game got from its starting chance to its last: `start + luck + choices == end`.

    `choices` is what the player's moves gave up, so it is never above 0. `luck` is what the cards
    changed as they came into view.
    """

    start: float
    luck: float
    choices: float
    end: float

    @classmethod
    def of(cls, values: list[float], costs: Iterable[float]) -> Account:
        """Return a game's account, given what its positions were worth and its moves cost."""
        start, end = values[0], values[-1]
        # Subtracting from 0 gives 0.0 where a minus sign would give -0.0.
        choices = round(0 - sum(costs), 3)
        return cls(start, round(end - start - choices, 3), choices, end)


def review(game: Game, *, max_nodes: int | None = None) -> Review:
    """Review a game. The result has the fields of `replay --analyze --json` as attributes.

    `max_nodes` limits each of the solver's searches: for a verdict, for the reason for a loss, and
    for the best possible win. It does not affect the estimates of the player's chance of winning.
    """
    if not isinstance(game, Game):
        raise KlondikeError(f"review needs a Game, such as load(path) gives, not {game!r:.24}")
    if max_nodes is not None and (whole(max_nodes) or 0) < 1:
        raise KlondikeError(f"max_nodes must be a whole number from 1, not {max_nodes!r:.24}")
    result = Review(game, max_nodes)
    finish(result.judge_play())
    return result


class Review:
    """The findings about one game. `judge_play` fills them in, starting with the most useful."""

    def __init__(self, game: Game, max_nodes: int | None = None) -> None:
        self.game = game = game.copy()
        self.max_nodes = max_nodes
        self.analysis = Analysis(game)
        #: The chance of winning in each position from the deal on, as far as it is worked out.
        self.chances: list[float] = []
        #: The chance that each move gave up, as far as it is worked out.
        self.costs: list[float] = []
        #: Under Vegas scoring, the expected final balance in each position. Otherwise None.
        self.dollars: list[float] | None = [] if game.state.rules.scoring == VEGAS else None
        #: The account in chances and, under Vegas scoring, in dollars. Each is None until known.
        self.account: Account | None = None
        self.dollar_account: Account | None = None
        #: Whether the player's choices gave up so much that luck alone is not to blame.
        self.choices_cost_much = False
        #: The mistakes and the smaller inaccuracies, each in the order of play.
        self.mistakes: list[Mistake] = []
        self.inaccuracies: list[Mistake] = []
        #: What lost the game, once it is proved lost, and the judgement of any losing move.
        self.loss: Loss | None = None
        self.judged_losing_move: Mistake | None = None
        #: Why the first lost position cannot be won.
        self.why: Why | None = None
        #: The lines that lost and were undone, in the order in which they were played.
        self.lines_taken_back: list[TakenBack] = []
        #: What the game shows of the player's strength. It is set once all the play is judged.
        self.first_try: FirstTry | None = None
        #: The deal's best score, as a par whose length is only that of a good win.
        self.best_score: Par | None = None
        #: The moves that cost points and are shown to the player, the costliest first.
        self.points_lost: list[CostlyMove] = []
        self.is_finished = False

    def __repr__(self) -> str:
        mistakes = [mistake.move for mistake in self.mistakes]
        return f"<Review loss={self.loss!r} losing_move={self.losing_move} mistakes={mistakes}>"

    def _repr_html_(self) -> str:
        """Return the findings for a notebook to draw."""
        from klondike.cli.notebook import review_html

        return review_html(self)

    @property
    def losing_move(self) -> int | None:
        return self.analysis.losing_move

    @property
    def better_move(self) -> Move | None:
        return self.analysis.better_move

    @property
    def outlook(self) -> Verdict:
        """The verdict on the game's last position."""
        return self.analysis.verdict

    @property
    def last_winnable(self) -> int | None:
        return self.analysis.last_winnable

    @property
    def first_unwinnable(self) -> int | None:
        return self.analysis.first_unwinnable

    @property
    def winning_moves(self) -> tuple[Move, ...]:
        return self.analysis.winning_moves

    @property
    def taken_back(self) -> list[Mistake]:
        """The losing moves that were undone, each with the number that it had."""
        return [line.losing_move for line in self.lines_taken_back]

    @cached_property
    def par(self) -> Par | None:
        """The deal's par, or None if no win is known. This is slow, so it waits until asked for."""
        return None if self.last_winnable is None else finish(find_par(self.game, self.max_nodes))

    @cached_property
    def costly_moves(self) -> list[CostlyMove]:
        """The wasted passes, and then the few moves that cost most length or points."""
        return finish(self._find_costly_moves())

    def compare_with_best(self) -> Work[None]:
        """Fill in the best score, and a won game's costly moves. This follows `judge_play`."""
        if self.game.state.won:
            self.costly_moves = yield from self._find_costly_moves()
            self.points_lost = [move for move in self.costly_moves if move.points_lost > 0]
        if self.last_winnable is not None:
            self.best_score = yield from find_par(self.game, self.max_nodes, with_length=False)
        self.is_finished = True

    def judge_play(self, memo: Memo | None = None) -> Work[None]:
        """Fill in every finding but those that compare the game with the best possible win.

        `memo` may hold earlier work on this game.
        """
        memo = memo or Memo()
        game, judge = self.game, Judge(self.game, memo)
        yield from self.analysis.work_out(fresh_search(self.max_nodes, INTERACTIVE_TUNING))
        if self.losing_move == 0:
            self.loss = "deal"
        elif self.losing_move:
            self.judged_losing_move = yield from judge_losing_move(self.analysis, judge)
            self.loss = "mistake" if self.judged_losing_move.grade == "mistake" else "bad luck"
        self.why = yield from explain_loss(game, self.analysis, self.max_nodes)
        yield from self._judge_each_move(judge)
        self.points_lost = list(wasted_passes(game))
        lost_lines = yield from losing_lines(game, memo, self.max_nodes)
        yield from self._review_lines_taken_back(lost_lines, memo)
        self.first_try = yield from self._find_first_try(lost_lines, memo)

    def _judge_each_move(self, judge: Judge) -> Work[None]:
        """Fill in the chances, the costs, the mistakes and the inaccuracies, then the account."""
        judgements = []
        for number in range(self.game.state.moves + 1):
            self.chances.append((yield from judge.chances.chance_at(number)))
            if self.dollars is not None:
                self.dollars.append((yield from judge.dollars_at(number)))
            if number == 0:
                continue
            judgement = yield from judge.judge(number)
            judgements.append(judgement)
            self.costs.append(judgement.chance_lost)
            if mistake := judgement.mistake:
                found = self.mistakes if mistake.grade == "mistake" else self.inaccuracies
                found.append(mistake)
        self.choices_cost_much = cost_much(judgements)
        self.account = Account.of(self.chances, self.costs)
        if self.dollars:
            dollar_costs = [judgement.dollars_lost or 0 for judgement in judgements]
            self.dollar_account = Account.of(self.dollars, dollar_costs)

    def _review_lines_taken_back(self, lost_lines: list[Game], memo: Memo) -> Work[None]:
        """Fill in the findings on each lost line whose losing move is no longer in the game."""
        for lost in lost_lines:
            shared_moves = count_shared_moves(lost.moves, self.game.moves)
            if shared_moves < lost.state.moves:
                line = yield from review_taken_back(lost, shared_moves, memo, self.max_nodes)
                self.lines_taken_back.append(line)

    def _find_first_try(self, lost_lines: list[Game], memo: Memo) -> Work[FirstTry]:
        """Sum up the play as far as its first dead end, even if that was undone."""
        if lost_lines:
            game, is_lost = lost_lines[0], True
        elif self.first_unwinnable is not None:
            game, is_lost = self.game.branch(self.first_unwinnable), True
        else:
            game, is_lost = self.game, False
        return first_try(game, Judge(game, memo).chances, is_lost=is_lost)

    def _find_costly_moves(self) -> Work[list[CostlyMove]]:
        """Return the wasted passes, and then the costliest moves that are no part of those."""
        wasted = sorted(wasted_passes(self.game), key=attrgetter("points_lost"), reverse=True)
        if self.last_winnable is None:
            return wasted
        ignored = {number for passes in wasted for number in passes.numbers}
        others = yield from costly_moves(self.game, self.last_winnable, self.winning_moves, ignored)
        return wasted + others
