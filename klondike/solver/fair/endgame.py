"""Endgames: the exact chance of winning a board with few unknown cards, and a line that keeps it.

A *filling* is one way that the unknown cards can lie. The engine needs a whole deck, so in a state
the unknown cards fill each other's places, and are called *stand-ins*.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from typing import Final, NamedTuple

from klondike.engine.decide import step
from klondike.events.reducer import fold
from klondike.events.types import Dealt
from klondike.solver.best.optimize import ending
from klondike.solver.board.encoding import encode, mask_of
from klondike.solver.board.plan import Executor, Plan
from klondike.solver.board.position import Node
from klondike.solver.fair.decision import Decision, as_last_pass
from klondike.solver.fair.expectimax import Expectimax
from klondike.solver.work import NODES_PER_SECOND, Budget, Work, finish
from klondike.values.cards import Card
from klondike.values.moves import DRAW, WASTE, Move
from klondike.values.rules import VEGAS
from klondike.values.state import STOCK_SIZE, PartialPosition, State

#: With more unknown cards than this, the search seldom ends within a second.
MOST_UNKNOWN: Final = 6
#: This many turns of the waste are as good as no limit: one to see each card, and one to play it.
_TURNS_AS_GOOD_AS_UNLIMITED: Final = 2 * STOCK_SIZE
#: For each unit of effort, an endgame may search this many nodes.
ENDGAME_NODES_PER_EFFORT: Final = 120
#: The budget for the solver's line in one filling: a short win, or what a lost game still scores.
ENDING_NODES: Final = max(NODES_PER_SECOND // 20, 10_000)
#: These draws bring up every card that drawing can.
_DRAWS_FOR_TWO_PASSES: Final = (DRAW,) * (2 * STOCK_SIZE + 1)
#: A node's count of the turns left, when there is no limit.
_UNLIMITED_TURNS: Final = Node().turns


class Line(NamedTuple):
    """Moves that stop as soon as one reveals an unknown card, and the state that they reach."""

    moves: tuple[Move, ...]
    end: State
    #: The stand-ins of the cards that were revealed. It is empty if the moves revealed none.
    shown: tuple[Card, ...]


def up_to_reveal(
    state: State, unknown: Set[Card], moves: Iterable[Move], sees_covered: bool = True
) -> Line:
    """Play `moves` until one reveals an unknown card, and return the line that was played.

    The line also stops just before a move that would play an unknown card from the waste.

    With `sees_covered`, the player sees every card of a draw, such as all three at draw 3. Without
    it, the player looks at the covered cards only when the top card is unknown.
    """
    played: list[Move] = []
    for move in moves:
        if move.source == WASTE and state.waste[-1] in unknown:
            return Line(tuple(played), state, state.waste[-1:])
        before, state = state, step(state, move)
        played.append(move)
        in_view = [column.up[0] for column in state.columns if column.up]
        top = state.waste[-1:]
        if state.waste != before.waste and (sees_covered or not unknown.isdisjoint(top)):
            drawn = state.waste[len(before.waste) :]
            # A move from the waste draws nothing, but uncovers a new top card.
            in_view += drawn or top
        shown = [card for card in in_view if card in unknown]
        if shown:
            return Line(tuple(played), state, tuple(shown))
    return Line(tuple(played), state, ())


class Endgame:
    """Finds the best play on a board for a player who learns each card as it is revealed.

    The aim is a win, or with `for_cards` the most cards home. Every answer is exact, or is None if
    the budget runs out first. No answer depends on how the stand-ins lie. What one question proves
    is kept for the next. `up_to_reveal` explains `sees_covered`.
    """

    def __init__(
        self, board: PartialPosition, *, for_cards: bool = False, sees_covered: bool = True
    ) -> None:
        position = PartialPosition.of(board.position, board.unknown).position
        self._start = fold([Dealt(None, position)])
        self._unknown_cards = board.unknown
        self.sees_covered = sees_covered
        # `encode` ignores a limit on passes that leaves one turn of the waste for each stock card.
        # An unknown card may need two turns: one to see it and one to play it. Encoding the
        # position as a last pass makes the search count turns. `_node_after` sets the true number.
        turns_left = position.recycles_left
        stock_is_known = board.unknown.isdisjoint(position.stock + position.waste)
        if (
            not stock_is_known
            and turns_left is not None
            and turns_left <= _TURNS_AS_GOOD_AS_UNLIMITED
        ):
            position = as_last_pass(position)
        self._layout, root = encode(position)
        self._counts_turns = root.turns != _UNLIMITED_TURNS
        self._expectimax = Expectimax(self._layout, mask_of(board.unknown), for_cards, sees_covered)

    def chance(self, budget: Budget, after: Sequence[Move] = ()) -> Work[float | None]:
        """Return the chance of a win once the moves in `after`, if any, have been played.

        Only the last of those moves may reveal a card.
        """
        node, shown = self._node_after(after)
        value = yield from self._exact_value(node, shown, budget)
        return None if value is None else value / self._expectimax.most

    def can_be_won(self, budget: Budget) -> Work[bool | None]:
        """Return whether the game can be won for at least one arrangement of the unknown cards.

        Unlike the exact chance, this can often be decided with many cards unknown.
        """
        root, unknown_top = self._node_after(())
        # A node's value counts the arrangements that are won, so any win makes it at least 1.
        return (yield from self._reaches_value(root, unknown_top, 1, budget))

    def best_line(
        self, budget: Budget, proposals: Iterable[Sequence[Move]] = ()
    ) -> Work[Line | None]:
        """Return a line of best play, as far as the next card that it reveals.

        `proposals` are lines that the caller would prefer. The first that is as good as the
        search's own line is returned in its place.

        A line that reveals no card plays the game out, as far as anything can be gained. The line
        is empty if the best move depends on an unknown card on top of the waste.
        """
        root, unknown_top = self._node_after(())
        best_value = yield from self._exact_value(root, unknown_top, budget)
        if best_value is None:
            return None
        principal = yield from self._principal_line(best_value, budget)
        if principal is None or not principal.shown or unknown_top:
            return principal
        for proposal in proposals:
            line = self._play_until_reveal(proposal)
            if line.shown:
                node, shown = self._node_after(line.moves)
                if (yield from self._reaches_value(node, shown, best_value, budget)):
                    return line
        return principal

    def _principal_line(self, best_value: float, budget: Budget) -> Work[Line | None]:
        """Return a line of best play up to the next reveal, or None if the budget runs out.

        `best_value` is the board's exact value. At each node, the line takes the first step after
        which the board is still worth that much.
        """
        node, unknown_top = self._node_after(())
        while True:
            best_stop, value_of_stopping, steps = self._expectimax.options(node)
            if value_of_stopping >= best_value:
                return self._line_to(best_stop, to_the_end=True)
            for node, shown in steps:
                only_draws = not node.card
                if unknown_top and only_draws:
                    # The player must name the waste's top card before drawing past it.
                    continue
                keeps_value = yield from self._reaches_value(node, shown, best_value, budget)
                if keeps_value is None:
                    return None
                if keeps_value:
                    break
            else:
                # No step is best in every case, so the choice must depend on the waste's top card.
                assert unknown_top
                return Line((), self._start, self._start.waste[-1:])
            if shown or unknown_top:
                return self._line_to(node, to_the_end=False)

    def _line_to(self, node: Node, *, to_the_end: bool) -> Line:
        """Return the line that leads to `node`. With `to_the_end`, it goes on to end the game."""
        plan = Plan(self._layout, node)
        if to_the_end:
            plan.finish(node)
        executor = Executor(self._start, plan)
        executor.play_in_order()
        if to_the_end or node.card:
            return self._play_until_reveal(executor.moves)
        # The last step only draws. Two passes are more than enough, and the play stops as soon as
        # an unknown card shows.
        return self._play_until_reveal((*executor.moves, *_DRAWS_FOR_TWO_PASSES))

    def _play_until_reveal(self, moves: Iterable[Move]) -> Line:
        """Play `moves` from the board, and stop at the first that reveals an unknown card."""
        return up_to_reveal(self._start, self._unknown_cards, moves, self.sees_covered)

    def _node_after(self, moves: Sequence[Move]) -> tuple[Node, int]:
        """Return the node after some moves, and the mask of the unknown cards that show there."""
        _, end, shown = self._play_until_reveal(moves)
        _, root = encode(end)
        if self._counts_turns:
            root.turns = end.recycles_left or 0
        else:
            root.turns = _UNLIMITED_TURNS
        root.waste = mask_of(end.waste)
        # An unknown card that has just been turned up is played by a stand-in. If that is a king on
        # the bare table, `encode` treats it as a card that need never move. The real card may be no
        # king, so the card is marked as one that has yet to leave its place.
        turned_up = mask_of(card for card in shown if card not in end.waste)
        root.dealt |= turned_up
        root.anchored |= turned_up
        unknown_top = self._unknown_cards.intersection(end.waste[-1:])
        return self._expectimax.begin_at(root), mask_of(unknown_top.union(shown))

    def _exact_value(self, node: Node, shown: int, budget: Budget) -> Work[float | None]:
        """Return the exact value of `node`, where the `shown` cards are about to be seen."""
        # A sure win is common, and is quickest to prove when asked for directly. The search keeps
        # what this question proves, so its answer is not needed here.
        yield from self._reaches_value(node, shown, self._expectimax.most, budget)
        self._expectimax.ask(node, shown, 0, self._expectimax.most)
        if not (yield from self._answer_latest_question(budget)):
            return None
        return self._expectimax.value

    def _reaches_value(
        self, node: Node, shown: int, value: float, budget: Budget
    ) -> Work[bool | None]:
        """Return whether best play from `node` reaches `value`, or None if the budget runs out.

        A value is a count: of the arrangements of the unknown cards that are won or, under Vegas,
        mainly of the cards that get home in them all.

        `shown` is the mask of the unknown cards that are about to be seen at `node`.
        """
        # Values are whole numbers, so an alpha-beta window of width 1 is enough for a yes or no.
        self._expectimax.ask(node, shown, value - 1, value)
        if not (yield from self._answer_latest_question(budget)):
            return None
        return self._expectimax.value >= value

    def _answer_latest_question(self, budget: Budget) -> Work[bool]:
        """Run the search that `Expectimax.ask` last set up, and return whether it finished."""
        # A run of no nodes finds an answer that is stored already, even once the budget is spent.
        if self._expectimax.run(0):
            return True
        return (yield from budget.spend_on(self._expectimax))


class ExactPlay:
    """Chooses the expert's line in an endgame. Under Vegas scoring it plays for the most money.

    A caller that has searched the board already passes its `endgame`, and what is left of its
    `budget`, so that nothing is proved twice.
    """

    def __init__(
        self,
        board: PartialPosition,
        effort: int,
        draw_price: float,
        endgame: Endgame | None = None,
        budget: Budget | None = None,
    ) -> None:
        self._board = board
        self._start = fold([Dealt(None, board.position)])
        self._effort = effort
        self._draw_price = draw_price
        self._endgame = endgame or Endgame(board)
        self._budget = budget or Budget(effort * ENDGAME_NODES_PER_EFFORT)

    def line(self) -> Line | None:
        """Return the best line up to the next unknown card, or None if the budget runs out."""
        endgame = self._endgame
        chance = finish(endgame.chance(self._budget))
        if chance is None:
            return None
        sees_covered = endgame.sees_covered
        if self._start.rules.scoring == VEGAS and chance < 1:
            endgame = Endgame(self._board, for_cards=True, sees_covered=sees_covered)
        elif chance == 0:
            # Every line loses, so the solver's line is played for the points that it still scores.
            return up_to_reveal(
                self._start, self._board.unknown, self._solver_line_for_stand_ins(), sees_covered
            )
        return finish(endgame.best_line(self._budget, self._lines_to_try_first()))

    def _solver_line_for_stand_ins(self) -> tuple[Move, ...]:
        """Return the solver's best line, supposing that the unknown cards lie as on this board."""
        return ending(self._start, ENDING_NODES).moves

    @cached_property
    def _decision(self) -> Decision:
        return Decision(
            self._start,
            self._board.unseen,
            effort=self._effort,
            seed=0,
            draw_price=self._draw_price,
            patient=False,
        )

    @cached_property
    def candidates(self) -> dict[Node, tuple[Move, ...]]:
        """The candidates that rollouts would choose among, and their moves."""
        return {node: self._decision.moves_of(node) for node in self._decision.candidates}

    def _lines_to_try_first(self) -> Iterator[tuple[Move, ...]]:
        """Yield lines to try before the search's own, which may go the long way round."""
        # If some face-down cards are known, the solver's line comes first, because the policy
        # network that picks the other candidates cannot use them.
        if any(set(column.down) - self._board.unknown for column in self._start.columns):
            yield self._solver_line_for_stand_ins()
        moves_of = self.candidates
        by_fewest_draws = sorted(moves_of, key=lambda node: moves_of[node].count(DRAW))
        if by_fewest_draws:
            yield self._decision.thrifty_moves_of(by_fewest_draws[0])
        for node in by_fewest_draws:
            yield moves_of[node]
