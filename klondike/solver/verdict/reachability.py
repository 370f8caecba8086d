"""Which cards can still move in a lost position, and the smallest sets of cards that cannot."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations, pairwise
from typing import Final

from klondike.solver.board.encoding import BIT_OF
from klondike.solver.verdict.search import INTERACTIVE_TUNING, Goal, Search, Tuning
from klondike.solver.work import Budget, Work
from klondike.values.cards import KING, Card
from klondike.values.state import COLUMNS, Position

#: Each set of cards gets this many nodes at first, so that a hard one cannot hold up an easy one.
_FIRST_ROUND_NODES: Final = 60_000
#: Each later round multiplies those nodes by this.
_NODE_GROWTH_PER_ROUND: Final = 4
#: Starting a search and looking at a set take time too, so the budget is charged these nodes.
_NODES_CHARGED_PER_SEARCH: Final = 300
_NODES_CHARGED_PER_SET: Final = 10
_SETS_IN_A_SLICE: Final = 64


class Reachability:
    """Answers whether any line of play from one position can move certain cards.

    It searches only if no earlier answer settles the question. An answer is None if `most` nodes,
    or what is left of the budget, do not decide it.
    """

    def __init__(
        self, position: Position, budget: Budget, tuning: Tuning = INTERACTIVE_TUNING
    ) -> None:
        self._position = position
        self._budget = budget
        self._tuning = tuning
        piles = [column.down + column.up[:1] for column in position.columns if column.up]
        self._card_lying_on = {under: card for pile in piles for under, card in pairwise(pile)}
        #: Each column's face-down cards and lowest face-up card, from the table up. A king on the
        #: bare table is left out, since it covers nothing and so need never move.
        self._dealt_by_column = [pile[1:] if pile[0].rank == KING else pile for pile in piles]
        self._waste_and_stock = position.waste + position.stock
        self._dealt_and_stock_cards = frozenset(self._waste_and_stock).union(*self._dealt_by_column)
        #: What each line found so far achieves, and the goals that no line can achieve.
        self._goals_reached = [Goal()]
        self._goals_ruled_out: list[Goal] = []
        #: For each undecided goal, the limit on nodes under which its last search gave up.
        self._nodes_tried_by_goal: dict[Goal, int] = {}

    def covers_of(self, card: Card) -> list[Card]:
        """Return the cards that must move to turn `card` up, nearest first."""
        cover = self._card_lying_on.get(card)
        return [cover, *self.covers_of(cover)] if cover else []

    def can(self, moved: Iterable[Card], home: Iterable[Card], most: int) -> Work[bool | None]:
        """Return whether one line moves all the `moved` cards and gets all the `home` cards home.

        The answer is None if a search of `most` nodes does not decide it. A card counts as moved
        already if it is at home, lies on a face-up card, or is a king on the bare table.
        """
        cards = set()
        for card in moved:
            cards.add(card)
            cards.update(self.covers_of(card))
        return self._can_reach_goal(
            Goal(self._dealt_and_stock_cards & cards, frozenset(home)), most
        )

    def can_draw(self, card: Card, most: int) -> Work[bool | None]:
        """Return whether a stock card ever comes to the top of the waste."""
        return self._can_reach_goal(Goal(drawn=frozenset([card])), most)

    def _can_reach_goal(self, goal: Goal, most: int) -> Work[bool | None]:
        """Return whether some line reaches `goal`, or None if `most` nodes do not decide that."""
        if any(goal.is_within(reached) for reached in self._goals_reached):
            return True
        if any(part.is_within(goal) for part in self._goals_ruled_out):
            return False
        if self._nodes_tried_by_goal.get(goal, 0) >= most or self._budget.is_spent:
            return None
        yield  # Setting up a search takes time, so the caller may pause first.
        self._budget.nodes += _NODES_CHARGED_PER_SEARCH
        search = Search(self._position, self._tuning, goal=goal)
        if not (yield from self._budget.spend_on(search, most)):
            self._nodes_tried_by_goal[goal] = most
            return None
        if (end := search.win) is None:
            self._goals_ruled_out.append(goal)
            return False
        # The line may achieve more than was asked. All of it is recorded, to save later searches.
        unmoved_mask, home_mask = end.dealt | end.stock, end.home
        reached = Goal(
            goal.moved.union(
                card for card in self._dealt_and_stock_cards if not BIT_OF[card] & unmoved_mask
            ),
            goal.home.union(card for card, bit in BIT_OF.items() if bit & home_mask),
            goal.drawn,
        )
        self._goals_reached = [
            reached,
            *(old for old in self._goals_reached if not old.is_within(reached)),
        ]
        return True

    def fewest_stuck(self) -> Work[list[tuple[Card, ...]]]:
        """Return some smallest sets of cards that cannot all move, or [] if the budget runs out.

        Single cards are tried first, then pairs, and so on. A set needs a search only if no line
        found so far moves all its cards. (This is known as an implicit hitting set search.)

        If one stuck card buries another, the card on top is the one returned.
        """
        # A column's most deeply buried card moves only after all the others have, so one test of
        # that card covers the column. The second deepest cards are tested before those, since a
        # card that hides another explains a loss better.
        columns = self._position.columns
        second_deepest = [self._card_lying_on[column.down[0]] for column in columns if column.down]
        deepest_and_stock = [
            *(pile[0] for pile in self._dealt_by_column if pile),
            *self._waste_and_stock,
        ]
        for size in range(1, len(deepest_and_stock) + 1):
            most, undecided = _FIRST_ROUND_NODES, True
            while undecided:
                for cards in second_deepest, deepest_and_stock:
                    stuck, undecided = yield from self._find_stuck_sets(cards, size, most)
                    if stuck or self._budget.is_spent:
                        return stuck
                most *= _NODE_GROWTH_PER_ROUND
        return []

    def _find_stuck_sets(
        self, cards: list[Card], size: int, most: int
    ) -> Work[tuple[list[tuple[Card, ...]], bool]]:
        """Test each set of `size` of the `cards`, to find sets whose cards cannot all move.

        Return the stuck sets, in which a card may be replaced by a stuck card above it. Also return
        whether any set was left undecided by its `most` nodes.
        """
        stuck, undecided = [], False
        for count, deepest in enumerate(combinations(cards, size), 1):
            self._budget.nodes += _NODES_CHARGED_PER_SET
            if count % _SETS_IN_A_SLICE == 0:
                yield
            # Look for the highest cards at which the set gets stuck. Each line that is found moves
            # some covering cards, so the next question is about cards further down.
            can_move: bool | None = True
            while can_move and not self._known_line_moves(deepest):
                highest = self._with_highest_covers(deepest)
                can_move = yield from self.can(highest, home=(), most=most)
            if can_move is False:
                # A stock card that never comes to the top is left out, since it is merely under a
                # stuck card in the waste.
                from_stock = size == 1 and highest[0] in self._waste_and_stock
                comes_up = (yield from self.can_draw(highest[0], most)) if from_stock else True
                if comes_up:
                    stuck.append(highest)
                undecided |= comes_up is None
            undecided |= can_move is None
            # Seven stuck cards give the caller enough choice to explain the loss simply.
            if self._budget.is_spent or len(stuck) * size >= COLUMNS:
                break
        return stuck, undecided

    def _with_highest_covers(self, deepest: tuple[Card, ...]) -> tuple[Card, ...]:
        """Return the next set to test: `deepest`, with each card swapped for one that covers it.

        Each swap goes as high up the column as it can, but stops short of a set that a line found
        so far moves already. A card stays as it is if no swap is possible.
        """
        cards = deepest
        for index, card in enumerate(deepest):
            for cover in self.covers_of(card):
                higher = *cards[:index], cover, *cards[index + 1 :]
                if self._known_line_moves(higher):
                    break
                cards = higher
        return cards

    def _known_line_moves(self, cards: Iterable[Card]) -> bool:
        """Return whether any single line found so far moves all the `cards`."""
        moved = frozenset(cards)
        return any(moved <= reached.moved for reached in self._goals_reached)
