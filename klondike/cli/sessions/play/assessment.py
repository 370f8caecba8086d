"""What the solver works out about a game in play: how it stands, its hints, and its par.

Nothing here changes a game.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, Literal

from attrs import evolve

from klondike.advice.dead_ends import DeadEndCheck, VerdictCache
from klondike.advice.hints import Hint, solver_hint
from klondike.advice.memo import Memo
from klondike.advice.par import Par, find_par
from klondike.advice.shortcuts import all_face_up
from klondike.cli.phrases.rules import for_money
from klondike.cli.sessions.play.commands import refuse_if_won
from klondike.cli.settings import Settings
from klondike.engine.game import Game
from klondike.solver import (
    INTERACTIVE_TUNING,
    NODES_PER_SECOND,
    Budget,
    Search,
    Verdict,
    Work,
    do_slice,
    finish,
)

if TYPE_CHECKING:
    from klondike.advice.fair_hints import FairHints
    from klondike.advice.mistakes import Mistake

#: The budget for proving that no more cards can go home.
_ONE_MORE_CARD_NODES: Final = NODES_PER_SECOND // 20


class Assessment:
    """The solver's findings on one game: its verdict, any losing move, hints and par.

    Call `changed` after each change to the game. Between keys, run the generator that `work`
    returns.
    """

    def __init__(self, game: Game, settings: Settings, verdicts: VerdictCache, memo: Memo) -> None:
        self.settings = settings
        self.check = DeadEndCheck(game, verdicts)
        #: Whether it is proved that no more cards can go home in this Vegas game.
        self.no_money_left = False
        #: What is to blame for the loss, or None until that is worked out.
        self.loss_cause: Mistake | Literal["earlier choices", "bad luck"] | None = None
        #: The deal's par (its best score and least length), which is worked out after a win.
        self.par: Par | None = None
        self._loss_cause_work: Work[None] | None = None
        self._par_work: Work[None] | None = None
        self._game = game
        self._verdicts = verdicts
        self._memo = memo
        self._fair_hints: FairHints | None = None
        #: The cached value of `stuck`, or None if it has not been found for this position.
        self._stuck: bool | None = None
        #: Whether the player has been through the whole stock.
        self._seen_stock = game.state.recycles > game.state_at(0).recycles

    @property
    def verdict(self) -> Verdict | None:
        """The verdict, or None while the solver is thinking or if the player wants none."""
        return self.check.verdict if self._reports_proved_loss else None

    @property
    def losing_move(self) -> int | None:
        """The number of the move that lost, 0 for a lost deal, or None if none is to be named."""
        return self.check.losing_move if self.verdict else None

    @property
    def stuck(self) -> bool:
        """Whether the game is stuck, and the player may be told so."""
        if self._stuck is None:
            self._stuck = self.settings.dead_ends != "off" and self._seen_to_be_stuck()
        return self._stuck

    @property
    def dead_end(self) -> bool:
        """Whether the player is told that the game is lost."""
        return self.verdict == "unwinnable" or (self.verdict != "winnable" and self.stuck)

    @property
    def can_win_money(self) -> bool:
        """Whether this is a Vegas game in which more cards may go home, even if it is lost."""
        return for_money(self._game.state.rules) and not (self.stuck or self.no_money_left)

    @property
    def is_over(self) -> bool:
        """Whether the player has been told that the game is won or lost."""
        return self._game.state.won or self.dead_end

    @property
    def can_finish(self) -> bool:
        """Whether E would win: the columns are all face up, and the solver has found a win."""
        return self._is_all_face_up and self.check.verdict == "winnable"

    def only_needs_finish(self) -> bool:
        """Return whether E (finish) would win the game. This runs the solver if need be."""
        return (
            self._is_all_face_up
            and finish(self._verdicts.verdict_of(self._game.state)) == "winnable"
        )

    def changed(self) -> None:
        """Take note of a move or an undo, and forget the findings that it may have made untrue."""
        self._stuck = None
        self.no_money_left = False
        if not self._game.state.stock:
            self._seen_stock = True
        self.check.forget()
        if self.check.loss is None:
            self.loss_cause = self._loss_cause_work = None

    def work(self) -> Work[None] | None:
        """Return the background work for this position: finding its verdict, or a win's par.

        The verdict is needed if the player wants to hear of a proved loss, or if all cards in the
        columns are face up, so that E (finish) may be offered. With nothing to find, return None.
        """
        if self._game.state.won and self.settings.for_a_person:
            # A won game never changes, so the same work is carried on after each key.
            self._par_work = self._par_work or self._work_out_par()
            return self._par_work
        if self._reports_proved_loss or self._is_all_face_up:
            return self._judge_position()
        return None

    def judge_result(self) -> Work[None]:
        """Work out a win's par, or whether a loss was a mistake."""
        yield from self._work_out_par() if self._game.state.won else self._judge_loss()

    def _work_out_par(self) -> Work[None]:
        yield from self.check.work_out()
        self.par = yield from find_par(self._game, with_length=False)

    def _judge_loss(self) -> Work[None]:
        """Work out whether the losing move was a mistake or bad luck.

        The work is kept in `_loss_cause_work`, so that the next call resumes it after a key.
        """
        if self.losing_move:
            self._loss_cause_work = self._loss_cause_work or self._find_loss_cause(self.losing_move)
            while do_slice(self._loss_cause_work):
                yield

    def _find_loss_cause(self, number: int) -> Work[None]:
        """Set `loss_cause` by judging move `number` on the cards that the player had seen."""
        # The import below is slow, so yield first to let the screen say that the game is lost.
        yield
        from klondike.advice.losses import cause_of_loss

        self.loss_cause = yield from cause_of_loss(self._game.branch(number), self._memo)

    def hint(self) -> Work[Hint | str]:
        """Return a hint, or the reason why there is none.

        The hint comes from the solver if hints may peek and it has an answer. Otherwise it comes
        from `FairHints`, which looks at no hidden card.
        """
        state = self._game.state
        refuse_if_won(state)
        if self.settings.kind_of_hints == "peek" and (answer := (yield from self._peeking_hint())):
            return answer
        # This is imported late because it is slow to load, and is seldom needed.
        from klondike.advice.fair_hints import FairHints

        self._fair_hints = self._fair_hints or FairHints()
        # That the game is stuck can depend on stock cards that the player has yet to see.
        may_know_stock = self._seen_stock or self.settings.hints != "fair"
        hint = None if may_know_stock and self._seen_to_be_stuck() else self._fair_hints.hint(state)
        return hint or "the cards in view offer nothing useful"

    def _peeking_hint(self) -> Work[Hint | str | None]:
        """Return the solver's hint, the reason why it has none, or None if it has nothing to say.

        A player who does not want to hear of a proved loss is never told where a hint leads. That
        goes for a win too, since they could otherwise tell a loss from the silence.
        """
        yield from self.check.work_out()
        if self.check.verdict == "unknown":
            return None
        is_lost = self.check.verdict == "unwinnable"
        hint = yield from solver_hint(self._verdicts, self._game.state, lost=is_lost)
        if self._reports_proved_loss:
            return hint or "no move wins from here, nor was a way found to send a card home"
        return evolve(hint, cards_home=None, passed_up=None) if hint else None

    def _judge_position(self) -> Work[None]:
        """Find the verdict and, for a lost game, the cause and whether more money can be won."""
        yield from self.check.work_out()
        state = self._game.state
        if self.verdict == "unwinnable" and for_money(state.rules):
            one_more = Search(state.position, INTERACTIVE_TUNING, goal=state.cards_home + 1)
            solution = yield from one_more.decide(Budget(_ONE_MORE_CARD_NODES))
            self.no_money_left = solution.verdict == "unwinnable"
        if self.settings.for_a_person:
            yield from self._judge_loss()

    @property
    def _reports_proved_loss(self) -> bool:
        """Whether the player wants to be told as soon as the solver proves a loss."""
        return self.settings.dead_ends == "proof"

    @property
    def _is_all_face_up(self) -> bool:
        """Whether the game is not yet won, and no card in a column is face down."""
        return all_face_up(self._game.state) and not self._game.state.won

    def _seen_to_be_stuck(self) -> bool:
        """Return whether the game is stuck, unless saying so would give away unseen stock cards.

        For a person who has not asked to hear of proved losses, this is False until they have been
        through the whole stock.
        """
        avoids_spoilers = self.settings.for_a_person and not self._reports_proved_loss
        if avoids_spoilers and not self._seen_stock:
            return False
        return self._game.is_stuck()
