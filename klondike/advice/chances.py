"""The chance of winning after each move of a game, and the mistakes that gave some of it up.

Each position is judged by what the player had seen at the time. Nothing here depends on where the
unseen cards lie, or on any later move.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final

from attrs import field, frozen

from klondike.advice.better_move import better_line
from klondike.advice.estimator import Effort, Estimate, Estimator, cost_between, rounded
from klondike.engine.game import Game, Step, step_of, steps_of
from klondike.errors import MoveError
from klondike.events.log import move_of, transfer_of
from klondike.events.types import Drew, Event, Moved, Swept, TurnedUp
from klondike.solver import COMPILED, Work, is_reversible, up_to_reveal
from klondike.values.cards import DECK, Card
from klondike.values.moves import DRAW, Move
from klondike.values.rules import VEGAS
from klondike.values.state import PartialPosition, State


def _sliced_effort(*, breadth: int, nodes: int, rollouts: int, samples: int, seed: int) -> Effort:
    """Return an effort that works in short slices, so that a review never delays a key press."""
    return Effort(breadth, nodes, nodes, halving_rollouts=rollouts, samples=samples, seed=seed)


# Every position gets a quick estimate. A move that seems to be a mistake also gets a thorough one.
if COMPILED:
    _QUICK_EFFORT = _sliced_effort(breadth=400, nodes=60_000, rollouts=240, samples=400, seed=0)
    _THOROUGH_EFFORT = _sliced_effort(
        breadth=2500, nodes=300_000, rollouts=2000, samples=1000, seed=1
    )
else:
    _QUICK_EFFORT = _sliced_effort(breadth=10, nodes=500, rollouts=6, samples=12, seed=0)
    _THOROUGH_EFFORT = _sliced_effort(breadth=25, nodes=3000, rollouts=24, samples=48, seed=1)

#: A move that gives up this much of the chance is a mistake.
_CHANCE_LOST_IN_CLEAR_MISTAKE: Final = 0.07
#: When the chance is already low, losing half of it is a mistake, but never a loss below this.
_LEAST_CHANCE_LOST_IN_MISTAKE: Final = 0.03
#: The loss must pass its threshold by this many standard errors. Samples from one shuffle are
#: correlated, so the computed error is too small, and three of them amount to about two true ones.
_STANDARD_ERRORS_TO_CONFIRM: Final = 3
#: A board shows at most this many cards of its waste.
_WASTE_CARDS_SHOWN: Final = 3


@frozen
class Mistake:
    """A move that gave up a clear share of the chance of winning. `move` is its number."""

    move: int
    better_move: Move
    #: The chances with the better move and with the one played, before either reveals a card.
    best_chance: float
    chance: float
    #: The line that starts with the better move, as far as the next card the player had not seen.
    better_line: list[Step] = field(eq=False, repr=False)

    @property
    def chance_lost(self) -> float:
        return round(self.best_chance - self.chance, 3)


def judge_move(game: Game, number: int) -> Work[Mistake | None]:
    """Return the mistake that one move made, if any. The whole review gives the same answer."""
    return Chances(game).judge(number)


class Chances:
    """Estimates the positions of one game, and judges its moves. Position N follows move N."""

    def __init__(self, game: Game) -> None:
        self._game = game
        #: For each card that the player saw, the number of moves after which it was first seen.
        self._position_first_seen = _positions_where_first_seen(game)
        self._estimates: dict[int, Estimate] = {}

    def chance_at(self, number: int) -> Work[float]:
        """Return the chance of winning after `number` moves."""
        return (yield from self._estimate_at(number)).chance

    def judge(self, number: int) -> Work[Mistake | None]:
        """Return the mistake that move `number` made, or None if it was not clearly one."""
        before = self._game.state_at(number - 1)
        if is_reversible(before, self._game.state_at(number)):
            return None
        board = PartialPosition(before, self._unknown_at(number - 1))
        played = step_of(before, move_of(self._game.events_of(number)[0]))

        # 1. A quick estimate rules out most moves, because they lost too little of the chance.
        best = yield from self._estimate_at(number - 1)
        if board.unknown == self._unknown_at(number):
            taken = yield from self._estimate_at(number)
        else:
            # The move revealed a card, and the player is not to blame for which card it was.
            taken = yield from _quick_estimate(board, _single_moves(played))
        threshold = _least_loss_in_mistake(best.chance)
        rough = cost_between(best, taken)
        # The quick figure is noisy, so a loss just short of the threshold is checked too.
        could_reach_threshold = rough.chance_lost + rough.standard_error / 2 >= threshold
        if not could_reach_threshold or rough.chance_lost < _LEAST_CHANCE_LOST_IN_MISTAKE:
            return None

        # 2. A thorough estimate must confirm the loss on new samples.
        cost = yield from Estimator(board, _THOROUGH_EFFORT).cost_of(_single_moves(played))
        if cost.chance_lost - _STANDARD_ERRORS_TO_CONFIRM * cost.standard_error < threshold:
            return None
        if not board.unknown and taken.basis == "guessed":
            # Every card is known, but the quick search could not tell whether the move loses.
            return None

        # 3. There must be another move to recommend.
        line = yield from _line_to_recommend(before, board.unknown, played, cost.best_moves)
        if not line or line[0].events[0] == played.events[0]:
            return None

        # 4. Under Vegas scoring, it may be right to give up the win for more money.
        plays_for_money = before.rules.scoring == VEGAS and bool(board.unknown)
        if plays_for_money and not (yield from _loses_money(board, played)):
            return None
        return Mistake(number, line[0].move, best.chance, taken.chance, line)

    def _estimate_at(self, number: int) -> Work[Estimate]:
        """Return the estimate for the position after `number` moves.

        A reversible move that reveals no card cannot change the chance. So this goes back over
        any such moves, and uses the estimate of the position before them.
        """
        unknown = self._unknown_at(number)
        first, state = number, self._game.state_at(number)
        while first not in self._estimates:
            yield
            if first > 0 and self._unknown_at(first - 1) == unknown:
                earlier = self._game.state_at(first - 1)
                if is_reversible(earlier, state):
                    first, state = first - 1, earlier
                    continue
            self._estimates[first] = yield from _quick_estimate(PartialPosition(state, unknown))
        return self._estimates.setdefault(number, self._estimates[first])

    def _unknown_at(self, number: int) -> frozenset[Card]:
        """Return the cards that the player could not know after `number` moves."""
        first_seen = self._position_first_seen
        unseen = [card for card in DECK if card not in first_seen or first_seen[card] > number]
        # The last unseen card is known by elimination.
        return frozenset(unseen if len(unseen) > 1 else ())


def _least_loss_in_mistake(chance: float) -> float:
    """Return how much of this chance of winning a move must give up to count as a mistake.

    That is half of the chance, kept between a floor and a ceiling.
    """
    return min(_CHANCE_LOST_IN_CLEAR_MISTAKE, max(_LEAST_CHANCE_LOST_IN_MISTAKE, chance / 2))


def _quick_estimate(board: PartialPosition, after: tuple[Move, ...] = ()) -> Work[Estimate]:
    """Return a quick, rounded estimate of the chance on `board`, or `after` some moves from it."""
    estimate = yield from Estimator(board, _QUICK_EFFORT).estimate(after)
    return estimate._replace(chance=rounded(estimate.chance))


def _loses_money(board: PartialPosition, played: Step) -> Work[bool]:
    """Return whether a move clearly gets fewer cards home than the best one does."""
    estimator = Estimator(board, _THOROUGH_EFFORT, for_money=True)
    cost = yield from estimator.cost_of(_single_moves(played))
    # With `for_money`, `chance_lost` is the share of the cards that no longer get home.
    return cost.chance_lost > _STANDARD_ERRORS_TO_CONFIRM * cost.standard_error


def _single_moves(played: Step) -> tuple[Move, ...]:
    """Return the move that was `played`, in the form that an Estimator takes.

    A collect, which sends several cards home at once, becomes one move for each card. Any other
    move is returned alone.
    """
    transfers = [transfer_of(event) for event in played.events]
    return tuple(move_of(moved) for moved in transfers if moved) or (DRAW,)


def _line_to_recommend(
    before: State, unknown: frozenset[Card], played: Step, best_moves: tuple[Move, ...]
) -> Work[list[Step]]:
    """Return the steps to recommend in place of the move that was `played`.

    They go as far as the next unknown card. If every card is known, they are a whole win.
    """
    if unknown:
        return _without_needless_moves_home(before, up_to_reveal(before, unknown, best_moves).moves)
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


def _positions_where_first_seen(game: Game) -> dict[Card, int]:
    """Return the number of the position in which the player first saw each card.

    A game may start with cards in the waste. The player has then seen only those of the last draw,
    and the rest count as buried.
    """
    start = game.state_at(0)
    buried = start.waste[: -min(start.draw, _WASTE_CARDS_SHOWN)]
    face_down = [card for column in start.columns for card in column.down]
    hidden = {*start.stock, *buried, *face_down}
    seen_at = {card: 0 for card in DECK if card not in hidden}
    for number in range(1, game.state.moves + 1):
        if len(seen_at) == len(DECK):
            break
        shown = list(_cards_shown(game.events_of(number)))
        if any(card not in seen_at for card in buried):
            # No event names a waste card when a move uncovers it, so it is read from the board.
            shown += game.state_at(number).waste[-1:]
        for card in shown:
            seen_at.setdefault(card, number)
    return seen_at


def _cards_shown(events: Iterable[Event]) -> Iterator[Card]:
    """Yield the cards that the events bring into the player's view."""
    for event in events:
        if isinstance(event, Drew):
            yield from event.cards
        elif isinstance(event, TurnedUp | Swept):
            yield event.card
