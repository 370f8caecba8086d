"""Finding a new puzzle in fresh deals.

Each deal is played quickly. At each position with only a few choices, a rough estimate
and then a closer one look for a clear gap between the good choices and the bad. The review's judge
then confirms that one bad choice, the *trap*, is a mistake with a lesson.
"""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import Final, NamedTuple, TypeAlias

from attrs import evolve

from klondike.advice.estimator import Effort, Estimator, sliced_effort
from klondike.advice.knowledge import face_down_cards
from klondike.advice.memo import Memo
from klondike.advice.puzzles.attempts import LastMove, allowed_loss
from klondike.advice.puzzles.by_lesson import (
    likely_lesson,
    may_teach,
    needs_unseen_stock,
    why_impossible,
)
from klondike.advice.puzzles.choices import (
    Choice,
    Choices,
    Play,
    choices_in,
    ease,
    has_idle_move_home,
    has_unrivalled_column_move,
    obvious_play,
    unseen_cards,
)
from klondike.advice.puzzles.puzzle import puzzle_on
from klondike.engine.game import Game, step_of
from klondike.errors import DealError
from klondike.saves.practice import Puzzle
from klondike.solver import COMPILED, Work, kind_of
from klondike.values.moves import DRAW
from klondike.values.rules import VEGAS, Rules
from klondike.values.seeds import FIRST_STRONG_SEED, MAX_SEED
from klondike.values.state import PartialPosition, State

#: The chance of winning after each choice, or under Vegas the share of the cards that get home.
Worths: TypeAlias = dict[Play, float]


class _Kind(NamedTuple):
    """A kind of puzzle."""

    #: Whether the obvious move is a solution. If not, it is the trap.
    is_obvious_right: bool
    #: The most that `ease` may give for its good choices.
    most_ease: float


class _Start(NamedTuple):
    """A state at which a puzzle might start, and its trap."""

    state: State
    trap: Choice


#: The share of the puzzles that are of each kind. The mix keeps any one habit from solving many.
_SHARES: Final = {
    _Kind(is_obvious_right=True, most_ease=0.55): 0.16,
    _Kind(is_obvious_right=False, most_ease=0.5): 0.24,
    _Kind(is_obvious_right=False, most_ease=0.3): 0.6,
}
#: With limited passes even a draw is a choice, so few puzzles could have less ease than a half.
_SHARES_WITH_LIMITED_PASSES: Final = {
    _Kind(is_obvious_right=True, most_ease=0.5): 0.3,
    _Kind(is_obvious_right=False, most_ease=0.5): 0.7,
}
#: These are the kinds that will do once the search has run out of patience.
_EASIEST_KINDS: Final = (
    _Kind(is_obvious_right=True, most_ease=0.67),
    _Kind(is_obvious_right=False, most_ease=0.67),
)
#: That is after so many positions have been estimated, which takes over half a second in each kind
#: of game. "single" is draw 1, and "limited" is a limit on passes.
_PATIENCE: Final = {"single": 160, "several": 60, "single-limited": 450, "several-limited": 130}
#: The search gives up at either of these limits.
_MOST_DEALS: Final = 3000
_MOST_POSITIONS_ESTIMATED: Final = 3000
#: It goes on to the next deal after this many positions.
_MOST_POSITIONS_IN_DEAL: Final = 60

#: Positions with more choices nearly always have harmless ones, which only put off the decision.
_MOST_CHOICES: Final = 4
#: No more than this share of a puzzle's choices may be good.
_MOST_SHARE_GOOD: Final = 2 / 3
#: A deal is left once fewer cards than this are face down, since little is then left to decide.
_FEWEST_FACE_DOWN: Final = 11
#: A deal is also left once its best choice is worth less than this.
_LEAST_WORTH: Final = 0.12
_EVEN_CHANCE: Final = 0.5
#: These are multiples of the loss that a solution is allowed. A trap must seem to cost the first,
#: and be confirmed to cost the second. A choice that costs more than the third is not good.
_LOSS_IN_TRAP: Final = 3.1
_CONFIRMED_LOSS_IN_TRAP: Final = 2.5
_LOSS_IN_BAD_CHOICE: Final = 1.7

# These use only rollouts. Their seeds must differ from the judge's 0 and 1.
if COMPILED:
    _ROUGH_EFFORT = sliced_effort(breadth=10, nodes=0, rollouts=8, samples=32, seed=2)
    _CLOSER_EFFORT = sliced_effort(breadth=100, nodes=0, rollouts=80, samples=160, seed=3)
else:
    _ROUGH_EFFORT = sliced_effort(breadth=2, nodes=0, rollouts=2, samples=4, seed=2)
    _CLOSER_EFFORT = sliced_effort(breadth=10, nodes=0, rollouts=4, samples=12, seed=3)


def find_puzzle(
    seed: int, rules: Rules, lesson: str | None = None, memo: Memo | None = None
) -> Work[Puzzle]:
    """Return the puzzle of a seed, or raise DealError if none is found. It may teach one `lesson`.

    `memo` is given the judge's work on the puzzle, which saves time when a try is judged.
    """
    if reason := why_impossible(lesson, rules):
        raise DealError(f"no new puzzle teaches {lesson}: {reason}")
    random = Random(seed)
    search = _Search(random, rules, lesson, memo or Memo())
    for _ in range(_MOST_DEALS):
        if search.positions_estimated >= _MOST_POSITIONS_ESTIMATED:
            break
        deal = Game(random.randint(FIRST_STRONG_SEED, MAX_SEED), rules=rules).state
        start = deal if needs_unseen_stock(lesson) else _after_free_look(deal)
        if puzzle := (yield from search.play_on(start)):
            return evolve(puzzle, title=f"Puzzle {seed}")
    subject = f"on {lesson} " if lesson else ""
    raise DealError(f"found no puzzle {subject}under these rules: try again, or try others")


def _after_free_look(state: State) -> State:
    """Return the state after drawing through the whole stock, unless passes are limited."""
    while not state.recycles and state.recycles_left is None:
        state = step_of(state, DRAW).after
    return state


class _Search:
    """The search for one puzzle, through any number of deals."""

    def __init__(self, random: Random, rules: Rules, lesson: str | None, memo: Memo) -> None:
        self._random, self._lesson, self._memo = random, lesson, memo
        shares = _SHARES if rules.passes is None else _SHARES_WITH_LIMITED_PASSES
        (self._kind,) = random.choices(list(shares), list(shares.values()))
        self.positions_estimated = 0

    def play_on(self, state: State) -> Work[Puzzle | None]:
        """Play on from `state` until a position gives a puzzle, or is not worth going on from."""
        for _ in range(_MOST_POSITIONS_IN_DEAL):
            yield
            choices = choices_in(state)
            if not choices or len(face_down_cards(state)) < _FEWEST_FACE_DOWN:
                break
            if needs_unseen_stock(self._lesson) and not (state.stock and state.recycles == 0):
                break
            if self._is_promising(state, choices):
                self.positions_estimated += 1
                worths = yield from _worths(state, choices, _ROUGH_EFFORT)
                if max(worths.values()) < _LEAST_WORTH:
                    break
                if puzzle := (yield from self._confirmed_puzzle(state, choices, worths)):
                    return puzzle
                # Choices matter most in a game that hangs in the balance.
                play = min(worths, key=lambda play: abs(worths[play] - _EVEN_CHANCE))
            else:
                play = self._random.choice(list(choices))
            state = choices[play].step.after
        return None

    def _kinds_wanted(self, state: State) -> Sequence[_Kind]:
        """Return the kinds of puzzle that will do now. A lesson is so rare that any kind will."""
        is_patient = COMPILED and self.positions_estimated < _PATIENCE[kind_of(state)]
        return [self._kind] if is_patient and not self._lesson else _EASIEST_KINDS

    def _is_promising(self, state: State, choices: Choices) -> bool:
        """Return whether a position is worth estimating."""
        if not 2 <= len(choices) <= _MOST_CHOICES or has_idle_move_home(state):
            return False
        if self._lesson:
            return any(may_teach(choice, self._lesson) for choice in choices.values())
        # A move from a column is the obvious one, and it is seldom a trap if it has no rival.
        may_be_right = any(kind.is_obvious_right for kind in self._kinds_wanted(state))
        return may_be_right or not has_unrivalled_column_move(choices)

    def _confirmed_puzzle(
        self, state: State, choices: Choices, rough_worths: Worths
    ) -> Work[Puzzle | None]:
        """Return a position's puzzle if a closer estimate and then the judge both bear it out."""
        if (start := self._likely_start(state, choices, rough_worths)) is None:
            return None
        if self._lesson and self._lesson != (yield from likely_lesson(start.trap, _CLOSER_EFFORT)):
            return None
        worths = yield from _worths(state, choices, _CLOSER_EFFORT)
        if (start := self._likely_start(state, choices, worths)) is None:
            return None
        board = PartialPosition(start.state, unseen_cards(start.state))
        puzzle = puzzle_on(board, start.trap.moves, lesson=None, title="")
        trap = LastMove.of_trap(puzzle, self._memo)
        least_loss = _CONFIRMED_LOSS_IN_TRAP * allowed_loss(state.rules)
        if (yield from trap.cost()).chance_lost < least_loss:
            return None
        mistake = yield from trap.mistake()
        if mistake and mistake.lesson and self._lesson in (None, mistake.lesson):
            return evolve(puzzle, lesson=mistake.lesson)
        return None

    def _likely_start(self, state: State, choices: Choices, worths: Worths) -> _Start | None:
        """Return the start of a wanted puzzle if a position's choices have these worths, or None.

        Draws that can be taken back change no choice, but they do change which is the obvious one.
        So the puzzle may also start with any of the choices' cards on top of the waste.
        """
        best, unit = max(worths.values()), allowed_loss(state.rules)
        good = [play for play in worths if best - worths[play] <= _LOSS_IN_BAD_CHOICE * unit]
        traps = [play for play in worths if best - worths[play] >= _LOSS_IN_TRAP * unit]
        traps = [play for play in traps if may_teach(choices[play], self._lesson)]
        if not traps or len(good) / len(choices) > _MOST_SHARE_GOOD:
            return None
        starts = dict.fromkeys([state, *(choice.before for choice in choices.values())])
        choices_at = {start: choices_in(start) for start in starts}
        for start in sorted(starts, key=lambda start: ease(choices_at[start], good)):
            nearest, obvious = choices_at[start], obvious_play(start)
            is_wanted = any(
                obvious in (good if kind.is_obvious_right else traps)
                and ease(nearest, good) <= kind.most_ease
                for kind in self._kinds_wanted(state)
            )
            if is_wanted and nearest.keys() == choices.keys():
                trap = obvious if obvious in traps else min(traps, key=lambda play: worths[play])
                return _Start(start, nearest[trap])
        return None


def _worths(state: State, choices: Choices, effort: Effort) -> Work[Worths]:
    """Return what the position is worth after each choice."""
    board = PartialPosition(state, unseen_cards(state))
    estimator = Estimator(board, effort, for_money=state.rules.scoring == VEGAS)
    worths = {}
    for play, choice in choices.items():
        worths[play] = (yield from estimator.estimate(choice.moves)).chance
    return worths
