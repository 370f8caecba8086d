"""Judging each move of a game: what it cost, whether it was a mistake, and what was better."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from typing import Final, Literal, NamedTuple, TypeAlias

from attrs import field, frozen

from klondike.advice.better_move import better_line
from klondike.advice.chances import Chances
from klondike.advice.estimator import Cost
from klondike.advice.knowledge import Knowledge
from klondike.advice.lessons import Lesson, lesson_for
from klondike.advice.memo import Memo
from klondike.engine.game import Game, Step, played_step, steps_of
from klondike.errors import MoveError
from klondike.events.types import Moved
from klondike.solver import Work, up_to_reveal
from klondike.values.cards import DECK, Card
from klondike.values.moves import Move
from klondike.values.rules import VEGAS, Rules
from klondike.values.state import PartialPosition, State

#: A "hindsight" move lost the game, but only the hidden cards show that another was better.
Grade: TypeAlias = Literal["mistake", "inaccuracy", "hindsight"]

#: A move that gives up this much of the chance is a mistake.
_CHANCE_LOST_IN_CLEAR_MISTAKE: Final = 0.07
#: When the chance is already low, losing half of it is a mistake, but never a loss below this.
_LEAST_CHANCE_LOST_IN_MISTAKE: Final = 0.03
#: A move that is no clear mistake is an inaccuracy if it costs this much.
_CHANCE_LOST_IN_INACCURACY: Final = 0.03
_DOLLARS_LOST_IN_INACCURACY: Final = 5
#: The loss must pass its threshold by this many standard errors. Samples from one shuffle are
#: correlated, so the computed error is too small, and three of them amount to about two true ones.
_STANDARD_ERRORS_TO_CONFIRM: Final = 3
_NO_LESSON: Final = "No simple pattern explains this one."
_NOTHING_WAS_BETTER: Final = "Nothing that you had seen was clearly better."


@frozen
class Mistake:
    """A move that was worse than another. `move` is its number."""

    move: int
    grade: Grade
    #: The chances with the better move and with the one played, before either reveals a card.
    best_chance: float
    chance: float
    #: Under Vegas scoring, what the move took off the expected balance. Otherwise None.
    dollars_lost: float | None
    #: The name of the pattern that it shows, if any, and an explanation about these cards.
    lesson: str | None
    text: str
    #: The cards that the explanation is about.
    cards: tuple[Card, ...] = field(repr=False)
    #: The state before the move, with the cards that the player had not seen.
    board: PartialPosition = field(eq=False, repr=False)
    played: Step = field(eq=False, repr=False)
    #: The line that starts with the better move, as far as the next card the player had not seen.
    better_line: list[Step] = field(eq=False, repr=False)

    @property
    def better_move(self) -> Move:
        return self.better_line[0].move

    @property
    def chance_lost(self) -> float:
        return round(self.best_chance - self.chance, 3)


class Judgement(NamedTuple):
    """What one move cost, and its mistake or inaccuracy if it made one."""

    chance_lost: float
    #: This is None unless the scoring is Vegas.
    dollars_lost: float | None
    mistake: Mistake | None = None


class Judge:
    """Judges the moves of one game by the cards that its player had seen.

    `memo` may hold work from the same game at an earlier move. `unseen` is as for `Knowledge`.
    """

    def __init__(
        self, game: Game, memo: Memo | None = None, unseen: Collection[Card] | None = None
    ) -> None:
        self._game = game
        self._memo = memo = memo or Memo()
        self.knowledge = Knowledge(game, unseen)
        self.chances = Chances(game, self.knowledge, memo)
        #: Under Vegas scoring, the share of the cards that are expected to get home.
        self._shares_home: Chances | None = None
        if game.state.rules.scoring == VEGAS:
            self._shares_home = Chances(game, self.knowledge, memo, for_money=True)
        #: The estimates by which the best line is chosen: under Vegas money, and otherwise chances.
        self.worths = self._shares_home or self.chances

    def dollars_at(self, number: int) -> Work[float]:
        """Return the expected final balance of a Vegas game after `number` moves, to a dollar."""
        assert self._shares_home is not None
        share = yield from self._shares_home.chance_at(number)
        # A game from a later position earns nothing for the cards that were home at its start.
        state = self._game.state_at(number)
        share_to_come = share - state.cards_home / len(DECK)
        return round(state.score + in_dollars(share_to_come, state.rules))

    def judge(self, number: int) -> Work[Judgement]:
        """Return what move `number` cost, with its mistake or inaccuracy if it made one."""
        chance = yield from self.chances.chance_at(number - 1)
        quick = yield from self.chances.quick_cost(number)
        dollars_lost = yield from self._dollars_lost(number)

        # A quick estimate rules out most moves. It is noisy, so a loss that falls just short of
        # the threshold is also measured again.
        cost, threshold = quick, _least_loss_in_mistake(chance)
        could_reach_threshold = quick.chance_lost + quick.standard_error / 2 >= threshold
        if could_reach_threshold and quick.chance_lost >= _LEAST_CHANCE_LOST_IN_MISTAKE:
            cost = yield from self.chances.thorough_cost(number)
            if _is_clearly_over(cost, threshold) and (yield from self._is_bad_for_money(number)):
                judgement = Judgement(round(quick.chance_lost, 3), dollars_lost)
                return (yield from self._with_mistake(judgement, number, "mistake", cost))

        judgement = Judgement(round(min(chance, _believable(cost)), 3), dollars_lost)
        if dollars_lost is None:
            is_inaccurate = judgement.chance_lost >= _CHANCE_LOST_IN_INACCURACY
        else:
            is_inaccurate = dollars_lost >= _DOLLARS_LOST_IN_INACCURACY
        if is_inaccurate:
            return (yield from self._with_mistake(judgement, number, "inaccuracy", cost))
        return judgement

    def in_hindsight(self, number: int, winning_line: list[Step]) -> Work[Mistake]:
        """Describe a losing move that was no mistake, given a line that would have won."""
        judgement = yield from self.judge(number)
        return (yield from self._mistake(number, "hindsight", judgement, winning_line))

    def _dollars_lost(self, number: int) -> Work[float | None]:
        """Return what a move took off the expected balance, or None unless under Vegas."""
        if self._shares_home is None:
            return None
        cost = yield from self._shares_home.quick_cost(number)
        return round(in_dollars(_believable(cost), self._game.state.rules), 1)

    def _is_bad_for_money(self, number: int) -> Work[bool]:
        """Return True, unless under Vegas the move may have given up the win for more money."""
        if self._shares_home is None or not self.knowledge.unknown_at(number - 1):
            return True
        return _is_clearly_over((yield from self._shares_home.thorough_cost(number)), 0)

    def _with_mistake(
        self, judgement: Judgement, number: int, grade: Grade, cost: Cost
    ) -> Work[Judgement]:
        """Add to a judgement the better line and the lesson, if there is another move to advise.

        `cost` is the measurement that the judgement rests on, which may have a best line already.
        """
        board, played = self.knowledge.board_at(number - 1), played_step(self._game, number)
        best_moves = cost.best_moves
        if not best_moves:
            best_moves = yield from self.worths.best_moves(number)
        line = yield from self._memo.call(_line_to_recommend, board, played, best_moves)
        if not line or line[0].events[0] == played.events[0]:
            return judgement
        lesson = yield from self._memo.call(lesson_for, board, played, tuple(line))
        mistake = yield from self._mistake(number, grade, judgement, line, lesson)
        return judgement._replace(mistake=mistake)

    def _mistake(
        self,
        number: int,
        grade: Grade,
        judgement: Judgement,
        line: list[Step],
        lesson: Lesson | None = None,
    ) -> Work[Mistake]:
        """Return move `number` as a mistake, given what it cost and the better `line`."""
        chance = yield from self.chances.chance_at(number - 1)
        usual_text = _NOTHING_WAS_BETTER if grade == "hindsight" else _NO_LESSON
        return Mistake(
            move=number,
            grade=grade,
            best_chance=chance,
            chance=round(chance - judgement.chance_lost, 3),
            dollars_lost=judgement.dollars_lost,
            lesson=lesson.name if lesson else None,
            text=lesson.text if lesson else usual_text,
            cards=lesson.cards if lesson else (),
            board=self.knowledge.board_at(number - 1),
            played=played_step(self._game, number),
            better_line=line,
        )


def in_dollars(share: float, rules: Rules) -> float:
    """Return what Vegas rules pay for getting this share of the cards home."""
    paid_for_all = len(DECK) * rules.points.home
    return share * paid_for_all


def _least_loss_in_mistake(chance: float) -> float:
    """Return how much of this chance of winning a move must give up to count as a mistake.

    That is half of the chance, kept between a floor and a ceiling.
    """
    return min(_CHANCE_LOST_IN_CLEAR_MISTAKE, max(_LEAST_CHANCE_LOST_IN_MISTAKE, chance / 2))


def _is_clearly_over(cost: Cost, threshold: float) -> bool:
    """Return whether a measured loss is over `threshold` by more than its noise could explain."""
    return cost.chance_lost - _STANDARD_ERRORS_TO_CONFIRM * cost.standard_error > threshold


def _believable(cost: Cost) -> float:
    """Return a measured loss, made smaller the more of it may be noise. It is never negative.

    Without this, the noise in many good moves would add up to a large loss.
    """
    if cost.chance_lost <= 0:
        return 0.0
    signal = cost.chance_lost**2
    noise = cost.standard_error**2
    return cost.chance_lost * signal / (signal + noise)


def _line_to_recommend(
    board: PartialPosition, played: Step, best_moves: tuple[Move, ...]
) -> Work[list[Step]]:
    """Return the steps to recommend in place of the move that was `played`.

    They go as far as the next unknown card. If every card is known, they are a whole win.
    """
    before = board.position
    assert isinstance(before, State)
    if board.unknown:
        moves = up_to_reveal(before, board.unknown, best_moves).moves
        return _without_needless_moves_home(before, moves)
    plan, rest = yield from better_line(before, played, best_moves)
    return plan + rest


def _without_needless_moves_home(state: State, moves: Iterable[Move]) -> list[Step]:
    """Return `moves` as steps, less any move from a column to home that the line does not need.

    A move is not needed if the others do exactly the same without it. The last move always stays.
    """
    line = list(steps_of(state, moves))
    for index in reversed(range(len(line) - 1)):
        match line[index].events[0]:
            case Moved(source=int(), target="home"):
                kept = line[:index] + line[index + 1 :]
                try:
                    shorter = list(steps_of(state, [step.move for step in kept]))
                except MoveError:
                    continue
                if [step.events for step in shorter] == [step.events for step in kept]:
                    line = shorter
    return line
