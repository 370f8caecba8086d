"""Endgames: the exact chance of a board with few unknown cards, and a line that keeps it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import replace
from functools import cached_property
from typing import Final, NamedTuple

from attrs import evolve

from klondike.engine.decide import step
from klondike.events.reducer import fold
from klondike.events.types import Dealt
from klondike.solver.best.optimize import ending
from klondike.solver.board.encoding import encode, mask_of
from klondike.solver.board.plan import Executor, Plan
from klondike.solver.board.position import Node
from klondike.solver.fair.decision import Decision
from klondike.solver.fair.expectimax import Expectimax
from klondike.solver.work import NODES_PER_SECOND, Budget, Work, finish
from klondike.values.cards import Card
from klondike.values.moves import DRAW, WASTE, Move
from klondike.values.rules import VEGAS
from klondike.values.state import STOCK_SIZE, PartialPosition, State

#: With more unknown cards than this, the search seldom ends within a second.
MOST_UNKNOWN: Final = 6
#: No card needs more turns of the waste than one to see it and one to play it.
_TURNS_ENOUGH: Final = 2 * STOCK_SIZE
#: For each unit of effort, the nodes that an endgame may take.
_ENDGAME_NODES: Final = 120
#: For the solver's line in one filling: a short win, or what a lost game still scores.
ENDING_NODES: Final = max(NODES_PER_SECOND // 20, 10_000)
#: These draws bring up every card that drawing can.
TWO_PASSES: Final = (DRAW,) * (2 * STOCK_SIZE + 1)


class Line(NamedTuple):
    """Moves that stop as soon as one shows an unknown card, and the stand-ins of those shown."""

    moves: tuple[Move, ...]
    end: State
    shown: tuple[Card, ...]


def up_to_reveal(
    state: State, unknown: Set[Card], moves: Iterable[Move], sees_covered: bool = True
) -> Line:
    """A draw shows all its cards, but without `sees_covered` only if its top one is unknown."""
    played: list[Move] = []
    shown: list[Card] = []
    for move in moves:
        if move.source == WASTE and state.waste[-1] in unknown:
            return Line(tuple(played), state, state.waste[-1:])
        before, state = state, step(state, move)
        played.append(move)
        shown = [column.up[0] for column in state.columns if column.up]
        top = state.waste[-1:]
        if state.waste != before.waste and (sees_covered or not unknown.isdisjoint(top)):
            shown += state.waste[len(before.waste) :] or top
        if shown := [card for card in shown if card in unknown]:
            break
    return Line(tuple(played), state, tuple(shown))


class Endgame:
    """Best play on a board, for a win or `for_cards` home, by a player who sees what it shows.

    Every answer is exact, or None if the budget runs out first, and is the same however the
    stand-ins lie. What one question proves is kept for the next.
    """

    def __init__(
        self, board: PartialPosition, *, for_cards: bool = False, sees_covered: bool = True
    ) -> None:
        position = PartialPosition.of(board.position, board.unknown).position
        self._start = fold([Dealt(None, position)])
        self._unknown = board.unknown
        self._sees_covered = sees_covered
        left = position.recycles_left
        unread = not board.unknown.isdisjoint(position.stock + position.waste)
        # Looking takes turns of the waste too, so a limit matters sooner than with all cards known.
        if unread and left is not None and left <= _TURNS_ENOUGH:
            position = replace(position, rules=evolve(position.rules, passes=position.recycles + 1))
        self._layout, root = encode(position)
        self._limited = root.turns != Node().turns
        self._search = Expectimax(self._layout, mask_of(board.unknown), for_cards, sees_covered)

    def chance(self, budget: Budget, after: Sequence[Move] = ()) -> Work[float | None]:
        """The chance of a win, now or `after` moves of which only the last may show a card."""
        value = yield from self._value(*self._node_after(after), budget)
        return None if value is None else value / self._search.most

    def can_be_won(self, budget: Budget) -> Work[bool | None]:
        """Whether any filling wins. This can be in reach with any number of unknown cards."""
        return (yield from self._reaches(*self._node_after(()), 1, budget))

    def best_line(
        self, budget: Budget, proposals: Iterable[Sequence[Move]] = ()
    ) -> Work[Line | None]:
        """The first of the `proposals` that shows a card and gives up nothing, or else another.

        After a line that shows no card, nothing more can be gained. A line is also empty if no move
        is safe before the waste's top card is known.
        """
        root, top = self._node_after(())
        if (best := (yield from self._value(root, top, budget))) is None:
            return None
        if (principal := (yield from self._principal_line(best, budget))) is None:
            return None
        for line in map(self._played, proposals if principal.shown and not top else ()):
            if line.shown and (
                yield from self._reaches(*self._node_after(line.moves), best, budget)
            ):
                return line
        return principal

    def _principal_line(self, best: float, budget: Budget) -> Work[Line | None]:
        node, top = self._node_after(())
        while True:
            last, for_stopping, steps = self._search.options(node)
            if for_stopping >= best:
                return self._line_to(last, to_the_end=True)
            for node, shown in steps:
                if top and not node.card:
                    continue
                if (keeps := (yield from self._reaches(node, shown, best, budget))) is None:
                    return None
                if keeps:
                    break
            else:
                assert top
                return Line((), self._start, self._start.waste[-1:])
            if shown or top:
                return self._line_to(node, to_the_end=False)

    def _line_to(self, node: Node, *, to_the_end: bool) -> Line:
        plan = Plan(self._layout, node)
        if to_the_end:
            plan.finish(node)
        executor = Executor(self._start, plan)
        executor.play_in_order()
        return self._played((*executor.moves, *(() if to_the_end or node.card else TWO_PASSES)))

    def _played(self, moves: Iterable[Move]) -> Line:
        return up_to_reveal(self._start, self._unknown, moves, self._sees_covered)

    def _node_after(self, moves: Sequence[Move]) -> tuple[Node, int]:
        """The node at the end of some moves, and the unknown cards that are showing there."""
        _, end, shown = self._played(moves)
        _, root = encode(end)
        root.turns = end.recycles_left or 0 if self._limited else Node().turns
        root.waste = mask_of(end.waste)
        # A stand-in that has just been turned up is no king on the bare table.
        turned_up = mask_of(card for card in shown if card not in end.waste)
        root.dealt |= turned_up
        root.anchored |= turned_up
        top = self._unknown.intersection(end.waste[-1:])
        return self._search.begin_at(root), mask_of(top.union(shown))

    def _value(self, node: Node, shown: int, budget: Budget) -> Work[float | None]:
        # A sure win is common, and is found soonest by asking for nothing less.
        yield from self._reaches(node, shown, self._search.most, budget)
        self._search.ask(node, shown, 0, self._search.most)
        return self._search.value if (yield from self._run(budget)) else None

    def _reaches(self, node: Node, shown: int, value: float, budget: Budget) -> Work[bool | None]:
        self._search.ask(node, shown, value - 1, value)
        return self._search.value >= value if (yield from self._run(budget)) else None

    def _run(self, budget: Budget) -> Work[bool]:
        # What is known already costs nothing, even once the budget is spent.
        return self._search.run(0) or (yield from budget.spend_on(self._search))


class ExactPlay:
    """Best play in an endgame, as far as its budget goes. Under Vegas it is for the most money."""

    def __init__(
        self, board: PartialPosition, effort: int, draw_price: float, *, sees_covered: bool = True
    ) -> None:
        self._board = board
        self._start = fold([Dealt(None, board.position)])
        self._effort = effort
        self._draw_price = draw_price
        self._sees_covered = sees_covered
        self._budget = Budget(effort * _ENDGAME_NODES)
        self._endgame = Endgame(board, sees_covered=sees_covered)

    def chance(self, after: Sequence[Move] = ()) -> float | None:
        return finish(self._endgame.chance(self._budget, after))

    def line(self) -> Line | None:
        if (chance := self.chance()) is None:
            return None
        endgame = self._endgame
        if self._start.rules.scoring == VEGAS and chance < 1:
            endgame = Endgame(self._board, for_cards=True, sees_covered=self._sees_covered)
        elif chance == 0:
            return up_to_reveal(
                self._start, self._board.unknown, self._ending(), self._sees_covered
            )
        return finish(endgame.best_line(self._budget, self._proposals()))

    def _ending(self) -> tuple[Move, ...]:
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
        """The usual candidates and their moves, in the policy network's order."""
        return {each: self._decision.moves_of(each) for each in self._decision.candidates}

    def _proposals(self) -> Iterator[tuple[Move, ...]]:
        """The search's own line may go the long way round, so these are tried first."""
        # The policy network cannot see face-down cards that are known, and the solver can.
        if any(set(column.down) - self._board.unknown for column in self._start.columns):
            yield self._ending()
        lines = self.candidates
        for tried, candidate in enumerate(sorted(lines, key=lambda each: lines[each].count(DRAW))):
            if not tried:
                yield self._decision.thrifty_moves_of(candidate)
            yield lines[candidate]
