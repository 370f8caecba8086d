"""Finding what any line can do from a lost position, and the fewest cards that no line moves."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations, pairwise
from typing import Final

from klondike.solver.board.encoding import BIT_OF
from klondike.solver.board.position import Node
from klondike.solver.verdict.search import BETWEEN_KEYS, Goal, Search, Tuning
from klondike.solver.work import Budget, Work
from klondike.values.cards import KING, Card
from klondike.values.state import COLUMNS, Position

#: Each set gets so many nodes at first, so that a hard one cannot hold up an easy one.
_FIRST_ROUND: Final = 60_000
#: Each later round gives a set so many times more.
_GROWTH: Final = 4
#: Work outside the kernel is charged to the budget, as a number of nodes that take as long.
_COST_OF_A_SEARCH: Final = 300
_COST_OF_A_SET: Final = 10
_SETS_IN_A_SLICE: Final = 64


class Reachability:
    """Decides goals by search, or from the lines found and the goals ruled out before.

    An answer is None if `most` nodes, or what is left of the budget, do not decide it.
    """

    def __init__(self, position: Position, budget: Budget, tuning: Tuning = BETWEEN_KEYS) -> None:
        self._position = position
        self._budget = budget
        self._tuning = tuning
        piles = [column.down + column.up[:1] for column in position.columns if column.up]
        #: The card that lies on each face-down card.
        self._cover = {under: card for pile in piles for under, card in pairwise(pile)}
        #: The dealt cards. A king at the foot of a column is not one: it need never be in the way.
        self._dealt = [pile[1:] if pile[0].rank == KING else pile for pile in piles]
        self._stock = position.waste + position.stock
        self._unmoved = frozenset(self._stock).union(*self._dealt)
        self._reached = [Goal()]
        self._ruled_out: list[Goal] = []
        #: The nodes that each undecided goal has had.
        self._tried: dict[Goal, int] = {}

    def covers_of(self, card: Card) -> list[Card]:
        """Return the cards that must move to turn `card` up, nearest first."""
        cover = self._cover.get(card)
        return [cover, *self.covers_of(cover)] if cover else []

    def can(self, moved: Iterable[Card], home: Iterable[Card], most: int) -> Work[bool | None]:
        """Return whether one line moves some cards and has others home.

        A card that is neither dealt nor in the stock counts as moved already.
        """
        cards = set()
        for card in moved:
            cards.add(card)
            cards.update(self.covers_of(card))
        return self._decide(Goal(self._unmoved & cards, frozenset(home)), most)

    def can_draw(self, card: Card, most: int) -> Work[bool | None]:
        """Return whether a stock card ever comes to the top of the waste."""
        return self._decide(Goal(drawn=frozenset([card])), most)

    def _decide(self, goal: Goal, most: int) -> Work[bool | None]:
        """Return whether any line reaches a goal, searching only if earlier answers do not tell."""
        if any(goal.is_within(reached) for reached in self._reached):
            return True
        if any(part.is_within(goal) for part in self._ruled_out):
            return False
        if self._tried.get(goal, 0) >= most or self._budget.is_spent:
            return None
        yield
        self._budget.nodes += _COST_OF_A_SEARCH
        search = Search(self._position, self._tuning, goal=goal)
        if not (yield from self._budget.spend_on(search, most)):
            self._tried[goal] = most
            return None
        if search.win is None:
            self._ruled_out.append(goal)
            return False
        self._note_reached(goal, search.win)
        return True

    def _note_reached(self, goal: Goal, end: Node) -> None:
        """Remember all that a line to `end` has done, which may be more than its goal asked."""
        unmoved = end.dealt | end.stock
        reached = Goal(
            goal.moved.union(card for card in self._unmoved if not BIT_OF[card] & unmoved),
            goal.home.union(card for card, bit in BIT_OF.items() if bit & end.home),
            goal.drawn,
        )
        self._reached = [reached, *(old for old in self._reached if not old.is_within(reached))]

    def fewest_stuck(self) -> Work[list[tuple[Card, ...]]]:
        """Return some smallest sets of cards that no one line moves, or none if the budget ends.

        This is an implicit hitting set search: it asks about a set that no line found so far has
        moved, until the answer is no. Each card of such a set can be turned up in a line that moves
        the rest, so none is merely under a stuck card.
        """
        # Whatever stops a column stops its lowest card, so the sets start from those. A card that
        # hides others says most about a loss, so those come first.
        columns = self._position.columns
        hiding = [self._cover[column.down[0]] for column in columns if column.down]
        candidates = [*(pile[0] for pile in self._dealt if pile), *self._stock]
        for size in range(1, len(candidates) + 1):
            most, undecided = _FIRST_ROUND, True
            while undecided:
                for cards in (hiding, candidates):
                    stuck, undecided = yield from self._try_sets(cards, size, most)
                    if stuck or self._budget.is_spent:
                        return stuck
                most *= _GROWTH
        return []

    def _try_sets(
        self, cards: list[Card], size: int, most: int
    ) -> Work[tuple[list[tuple[Card, ...]], bool]]:
        """Return some sets of `size` that are proved stuck, and whether any was left undecided."""
        stuck, undecided = [], False
        for count, lowest in enumerate(combinations(cards, size), 1):
            self._budget.nodes += _COST_OF_A_SET
            if count % _SETS_IN_A_SLICE == 0:
                yield
            can_move: bool | None = True
            while can_move and not self._is_reached(lowest):
                highest = self._raised(lowest)
                can_move = yield from self.can(highest, (), most)
            if can_move is False:
                # A card that never comes up is merely under a stuck one in the waste.
                comes_up: bool | None = True
                if size == 1 and highest[0] in self._stock:
                    comes_up = yield from self.can_draw(highest[0], most)
                if comes_up:
                    stuck.append(highest)
                undecided |= comes_up is None
            undecided |= can_move is None
            # A card for each column is enough to choose a plain reason from.
            if self._budget.is_spent or len(stuck) * size >= COLUMNS:
                break
        return stuck, undecided

    def _raised(self, lowest: tuple[Card, ...]) -> tuple[Card, ...]:
        """Replace each card by the highest above it that leaves the set unmoved by any line yet."""
        cards = lowest
        for index, card in enumerate(lowest):
            for cover in self.covers_of(card):
                higher = *cards[:index], cover, *cards[index + 1 :]
                if self._is_reached(higher):
                    break
                cards = higher
        return cards

    def _is_reached(self, cards: Iterable[Card]) -> bool:
        """Return whether a line found so far moves all of these cards."""
        moved = frozenset(cards)
        return any(moved <= reached.moved for reached in self._reached)
