"""Choosing what to do in a position of which some cards are unknown.

A *candidate* is a line that ends by revealing an unknown card. Its node is the line's last step.
A *determinization* is one random guess at where the unknown cards lie, and a *rollout* is a quick
try at winning the game under that guess.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise
from math import sqrt
from random import Random
from typing import Final

from attrs import evolve

from klondike.engine.decide import wanted_on
from klondike.solver.board.encoding import BIT_OF, encode, mask_of
from klondike.solver.board.plan import Executor, Plan
from klondike.solver.board.position import Node
from klondike.solver.fair.candidates import (
    CandidateGenerator,
    is_safe_home,
    with_card_played,
    without_hindsight,
)
from klondike.solver.fair.racing import Arm, race
from klondike.solver.fair.rollout import Determinizer
from klondike.solver.fair.weights import kind_of, network_for
from klondike.solver.verdict.search import INTERACTIVE_TUNING, Search
from klondike.values.cards import DECK, Card
from klondike.values.moves import DRAW, Move
from klondike.values.rules import VEGAS
from klondike.values.state import Column, Position, can_go_home

#: The number of candidates is this times the square root of the effort. It grows so slowly because
#: among too many candidates one wins by luck.
_CANDIDATES_PER_SQRT_EFFORT: Final = 0.75
#: The search for candidates may visit this many positions for each one that is wanted.
_POSITIONS_PER_CANDIDATE: Final = 30
#: What a node costs in a race, in wins. With these, each kind of game takes up to about a second.
_NODE_PRICES: Final = {
    "single": 4e-5,
    "several": 3.5e-4,
    "single-limited": 3e-5,
    "several-limited": 3e-5,
}
#: What a node costs in the small race that decides whether to play a stock card early.
_EARLY_PLAY_NODE_PRICE: Final = 3e-4
#: One measure of a candidate's win rate takes at most this many samples.
_MAX_WIN_RATE_SAMPLES: Final = 1000
#: About how many draws are saved by playing a stock card when it first comes up.
_DRAWS_SAVED_BY_EARLY_PLAY: Final = 5
#: If some face-down cards are known, the solver proposes candidates too. It has this many nodes for
#: each unit of effort, which are shared among this many determinizations.
_SOLVER_NODES_PER_EFFORT: Final = 80
_SOLVER_SAMPLES: Final = 8
#: This many of the network's candidates then race against the solver's.
_NETWORK_CANDIDATES_KEPT: Final = 8
#: These handicaps are in wins. They break ties for the network's choice, and for playing soon.
_DISCREPANCY_HANDICAP: Final = 0.03 / 4096
_DELAY_HANDICAP: Final = 0.3
#: Under Vegas, the reward for a card home in a lost game, where a win's is 1. It is half of what
#: the card pays, so that a close call goes to the likelier win.
CARD_REWARD: Final = 0.5 / len(DECK)


class Decision:
    """The candidates in one position, and the rollouts that compare them.

    The `unknown` cards may lie in any order in `position`. `draw_price` is the chance of winning
    that is worth giving up to save one draw. If there is no limit on passes, a `patient` player
    looks through the whole stock before it makes any move but a safe one home.
    """

    def __init__(
        self,
        position: Position,
        unknown: Collection[Card],
        *,
        effort: int,
        seed: int,
        draw_price: float,
        patient: bool,
    ) -> None:
        self._position = position
        self._effort = effort
        self._draw_price = draw_price if position.rules.passes is None else 0
        self._kind_of_game = kind_of(position)
        network, unknown_mask = network_for(self._kind_of_game), mask_of(unknown)

        layout, root = encode(position)
        stock = [BIT_OF[card] for card in position.waste + position.stock]
        self._determinizer = Determinizer(
            layout, root, stock, len(position.waste), unknown_mask, network, seed
        )
        if position.rules.scoring == VEGAS:
            self._determinizer.card_reward = CARD_REWARD

        self._stock_has_unknown = bool(root.stock & unknown_mask)
        # `encode` often lets any stock card be played at any time, which is wrong if some stock
        # cards are unknown. It keeps the stock's order in a last pass, so such a position is
        # encoded as a last pass. The true number of turns left is restored afterwards.
        self._layout, start = encode(
            as_last_pass(position) if self._stock_has_unknown else position
        )
        start.turns = root.turns
        generator = CandidateGenerator(
            self._layout, start, unknown_mask, mask_of(position.stock), network
        )
        generator.draws_first = patient and _next_pass_is_the_same(position)
        count = 1 + int(_CANDIDATES_PER_SQRT_EFFORT * sqrt(effort))
        #: The candidates in the policy network's order, after any that the solver proposed.
        self.candidates: list[Node] = generator.generate(count, count * _POSITIONS_PER_CANDIDATE)
        #: For each candidate, how far its line strays from the network's first choices.
        self._discrepancies = generator.discrepancies

        known_face_down = root.dealt & ~root.anchored & ~unknown_mask
        if known_face_down and not self._stock_has_unknown:
            solved = _solver_candidates(position, unknown, seed, effort * _SOLVER_NODES_PER_EFFORT)
            self.candidates = solved + self.candidates[:_NETWORK_CANDIDATES_KEPT]
            self._discrepancies = [0] * len(self.candidates)

    def ranked(self) -> list[Node]:
        """Return the candidates, best first. There are none if no unknown card can be reached."""
        if len(self.candidates) < 2:
            return self.candidates
        arms = [
            self._race_entry_for(candidate, discrepancy)
            for candidate, discrepancy in zip(self.candidates, self._discrepancies, strict=True)
        ]
        return race(self._determinizer, arms, self._effort, _NODE_PRICES[self._kind_of_game])

    def moves_of(self, candidate: Node) -> tuple[Move, ...]:
        """Return the moves that play a candidate. A last step that moves no card means a draw."""
        executor = Executor(self._position, Plan(self._layout, candidate))
        executor.play_in_order()
        return tuple(executor.moves) if candidate.card else (*executor.moves, DRAW)

    def thrifty_moves_of(self, candidate: Node) -> tuple[Move, ...]:
        """Return a candidate's moves, changed to save later draws.

        Any stock card that comes up on the way is played at once, if that is as good as leaving it.
        The moves are unchanged if draws have no price, or if the order of the stock matters.
        """
        if not self._layout.reserve or not self._draw_price:
            return self.moves_of(candidate)
        plan = Plan(self._layout, candidate)
        executor = Executor(self._position, plan)
        while not plan.is_done():
            changed = self._play_waste_card_early(candidate, executor)
            if changed is None:
                executor.advance()
            else:
                candidate = changed
        return tuple(executor.moves)

    def win_rate_of(self, candidate: Node, nodes: int) -> float:
        """Return a candidate's win rate, in rollouts that search about `nodes` nodes in all.

        A win counts for less if its rollout backtracked after seeing an unknown card. The cards
        home in a loss count for nothing.
        """
        determinizer = self._determinizer
        card_reward = determinizer.card_reward
        determinizer.card_reward = 0
        rewards: list[float] = []
        limit = determinizer.rollout.nodes + nodes
        while determinizer.rollout.nodes < limit and len(rewards) < _MAX_WIN_RATE_SAMPLES:
            rewards += determinizer.rewards([candidate], 1)[0]
        determinizer.card_reward = card_reward
        return win_rate(rewards)

    def _race_entry_for(self, candidate: Node, discrepancy: int) -> Arm:
        """Return a candidate's entry in the race, adjusted for the draws that it costs or saves.

        `discrepancy` is how far the candidate strays from the policy network's first choices.
        """
        tie_break = _DISCREPANCY_HANDICAP * discrepancy
        if not self._draw_price:
            return Arm(candidate, handicap=tie_break)
        moves = self.moves_of(candidate)
        if not self._stock_has_unknown:
            return Arm(candidate, bonus=-self._draw_price * moves.count(DRAW), handicap=tie_break)
        # The network was trained on a known stock and cannot rate a draw, so `discrepancy` is not
        # used here. Close calls go to the candidate that reveals a card with the least delay.
        # Each card that is played now earns a bonus, as it saves the draws to come back for it.
        stock_and_waste = self._position.stock + self._position.waste
        cards_played = len(stock_and_waste) - candidate.stock.bit_count()
        delay = len(moves)
        if candidate.card:
            cards_played += 1
        else:
            # This candidate ends in a draw. It counts as slower, because a player expects to turn
            # up a card before drawing, unless that is clearly worse.
            delay += _DRAWS_SAVED_BY_EARLY_PLAY
        draws_saved = _DRAWS_SAVED_BY_EARLY_PLAY * cards_played
        return Arm(
            candidate, bonus=self._draw_price * draws_saved, handicap=_DELAY_HANDICAP * delay
        )

    def _play_waste_card_early(self, candidate: Node, executor: Executor) -> Node | None:
        """Play the waste's top card now, if that is as good as leaving it in the stock.

        Return the candidate with that card played, or None if the card was not played.
        """
        state = executor.state
        if not state.waste:
            return None
        card = state.waste[-1]
        candidate_leaves_it_in_stock = BIT_OF[card] & candidate.stock
        if not candidate_leaves_it_in_stock:
            # The candidate's own plan plays this card.
            return None
        goes_home = can_go_home(card, state.foundations)
        if not goes_home and not any(card in wanted_on(column.up) for column in state.columns):
            return None
        early = with_card_played(candidate, BIT_OF[card], goes_home)
        if early is None:
            return None
        if not is_safe_home(early, BIT_OF[card]):
            # Playing the card may do harm, so rollouts compare playing it with leaving it.
            bonus = self._draw_price * _DRAWS_SAVED_BY_EARLY_PLAY
            arms = Arm(candidate), Arm(early, bonus, _DELAY_HANDICAP)
            winner, _ = race(self._determinizer, arms, self._effort, _EARLY_PLAY_NODE_PRICE)
            if winner is candidate:
                return None
        return early if executor.take(card, goes_home) else None


def win_rate(rewards: Sequence[float]) -> float:
    """Return the mean reward under Jeffreys's prior, so that no finite sample gives 0 or 1."""
    return (sum(rewards) + 0.5) / (len(rewards) + 1)


def as_last_pass(position: Position) -> Position:
    """Return the position under rules that allow no more turns of the waste."""
    return replace(position, rules=evolve(position.rules, passes=position.recycles + 1))


def _next_pass_is_the_same(position: Position) -> bool:
    """Return whether drawing through the stock is free, since the same cards come up again.

    That needs unlimited passes, and a waste that holds a whole number of draws. At draw 3, a waste
    of five cards means that the next pass groups the cards differently.
    """
    return position.rules.passes is None and len(position.waste) % position.draw == 0


def _solver_candidates(
    position: Position, unknown: Collection[Card], seed: int, nodes: int
) -> list[Node]:
    """Return candidates that use the known face-down cards, which the policy network cannot see.

    Each is the start of a win that the solver finds in one determinization. All the unknown cards
    must be in the columns.
    """
    rng = Random(seed)
    covers = mask_of(_known_cards_covering_unknown(position, unknown))
    candidates = {}
    for _ in range(_SOLVER_SAMPLES):
        search = Search(_with_columns_shuffled(position, unknown, rng), INTERACTIVE_TUNING)
        search.run(nodes // _SOLVER_SAMPLES)
        revealing_step = _first_step_to_move(search.win, covers)
        if revealing_step is not None:
            candidate = without_hindsight(revealing_step)
            # Several determinizations often give the same candidate, which is kept once.
            candidates[candidate.card, candidate.stock, candidate.home, candidate.dealt] = candidate
    return list(candidates.values())


def _known_cards_covering_unknown(position: Position, unknown: Collection[Card]) -> list[Card]:
    """Return the known cards that lie directly on an unknown one, and reveal it by moving."""
    covers = []
    for column in position.columns:
        for under, cover in pairwise(column.down + column.up[:1]):
            if under in unknown and cover not in unknown:
                covers.append(cover)
    return covers


def _with_columns_shuffled(position: Position, unknown: Collection[Card], rng: Random) -> Position:
    """Return the position with the unknown cards of its columns dealt again at random."""
    shuffled = rng.sample(sorted(unknown), len(unknown))
    columns = []
    for column in position.columns:
        down = tuple(shuffled.pop() if card in unknown else card for card in column.down)
        columns.append(Column(down, column.up))
    return replace(position, columns=tuple(columns))


def _first_step_to_move(last_step: Node | None, cards: int) -> Node | None:
    """Return the earliest step that moves one of `cards`, in the line that ends at `last_step`."""
    earliest = None
    step = last_step
    while step is not None:
        moves_one_of_cards = step.card & cards
        if moves_one_of_cards:
            earliest = step
        step = step.parent
    return earliest
