"""Choosing what to do in a position of which some cards are unknown."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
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
from klondike.solver.verdict.search import BETWEEN_KEYS, Search
from klondike.values.cards import DECK, Card
from klondike.values.moves import DRAW, Move
from klondike.values.rules import VEGAS
from klondike.values.state import Column, Position, can_go_home

#: The number of candidates grows as the root of the effort, since among too many one wins by luck.
_CANDIDATES_PER_ROOT: Final = 0.75
_POSITIONS_PER_CANDIDATE: Final = 30
#: What a node costs in a race, in wins. With these, each kind of game takes up to about a second.
_NODE_PRICES: Final = {
    "single": 4e-5,
    "several": 3.5e-4,
    "single-limited": 3e-5,
    "several-limited": 3e-5,
}
_EARLY_PLAY_NODE_PRICE: Final = 3e-4
_MOST_SAMPLES: Final = 1000
#: About how many draws are saved by playing a stock card when it first comes up.
_DRAWS_SAVED: Final = 5
#: Where face-down cards are known: the solver's nodes for each unit of effort, the determinizations
#: that share them, and how many of the network's candidates are raced beside the solver's.
_SOLVER_NODES: Final = 80
_SOLVER_SAMPLES: Final = 8
_NETWORK_CANDIDATES: Final = 8
#: Handicaps in a race, in wins. They break ties for the network's choice, and for playing soon.
_PER_DISCREPANCY: Final = 0.03 / 4096
_DELAY_HANDICAP: Final = 0.3
#: Under Vegas, the reward for a card home in a lost game, where a win's is 1. It is half of what
#: the card pays, so that a close call goes to the likelier win.
CARD_REWARD: Final = 0.5 / len(DECK)


class Decision:
    """One decision: the candidates, and what rollouts say of them.

    `position` may have its `unknown` cards in any order. `draw_price` is the chance of winning that
    it is worth giving up to save one draw. A `patient` player with no limit on passes sees the
    whole stock before it makes any move but safe autoplay.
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
        unlimited = position.rules.passes is None
        self._draw_price = draw_price if unlimited else 0
        hidden = mask_of(unknown)
        self._kind = kind_of(position)
        network = network_for(self._kind)
        layout, root = encode(position)
        stock = [BIT_OF[card] for card in position.waste + position.stock]
        self._determinizer = Determinizer(
            layout, root, stock, len(position.waste), hidden, network, seed
        )
        if position.rules.scoring == VEGAS:
            self._determinizer.card_reward = CARD_REWARD

        self._stock_unknown = bool(root.stock & hidden)
        # A stock with unknown cards can be no reserve, so it is encoded as in a last pass.
        last_pass = replace(position, rules=evolve(position.rules, passes=position.recycles + 1))
        self._layout, start = encode(last_pass if self._stock_unknown else position)
        start.turns = root.turns
        generator = CandidateGenerator(
            self._layout, start, hidden, mask_of(position.stock), network
        )
        # A fresh pass brings up the same cards, unless one has been played from this pass.
        comes_again = unlimited and len(position.waste) % position.draw == 0
        generator.draws_first = patient and comes_again
        most = 1 + int(_CANDIDATES_PER_ROOT * sqrt(effort))
        self._candidates = generator.generate(most, most * _POSITIONS_PER_CANDIDATE)
        self._discrepancies = generator.discrepancies
        if root.dealt & ~root.anchored & ~hidden and not self._stock_unknown:
            solved = _solver_candidates(position, unknown, seed, effort * _SOLVER_NODES)
            self._candidates = solved + self._candidates[:_NETWORK_CANDIDATES]
            self._discrepancies = [0] * len(self._candidates)

    @property
    def candidates(self) -> list[Node]:
        """In the policy network's order, after any of the solver's."""
        return self._candidates

    def ranked(self) -> list[Node]:
        """The candidates, best first. There is none if no unknown card can be reached."""
        candidates = self._candidates
        if len(candidates) < 2:
            return candidates
        arms = list(map(self._arm, candidates, self._discrepancies))
        return race(self._determinizer, arms, self._effort, _NODE_PRICES[self._kind])

    def moves_of(self, candidate: Node) -> tuple[Move, ...]:
        executor = Executor(self._position, Plan(self._layout, candidate))
        executor.play_in_order()
        return (*executor.moves, *(() if candidate.card else (DRAW,)))

    def thrifty_moves_of(self, candidate: Node) -> tuple[Move, ...]:
        """The candidate's moves, with stock cards played as they come up where that is as good."""
        if not (self._layout.reserve and self._draw_price):
            return self.moves_of(candidate)
        plan = Plan(self._layout, candidate)
        executor = Executor(self._position, plan)
        while not plan.is_done():
            if (early := self._play_early(candidate, executor)) is candidate:
                executor.advance()
            candidate = early
        return tuple(executor.moves)

    def share_won(self, candidate: Node, nodes: int) -> float:
        """The rollouts' win rate from a candidate's end, with wins by peeking discounted."""
        determinizer = self._determinizer
        card_reward, determinizer.card_reward = determinizer.card_reward, 0
        rewards: list[float] = []
        limit = determinizer.rollout.nodes + nodes
        while determinizer.rollout.nodes < limit and len(rewards) < _MOST_SAMPLES:
            rewards += determinizer.rewards([candidate], 1)[0]
        determinizer.card_reward = card_reward
        # Jeffreys's prior, so that a finite sample never gives 0 or 1.
        return (sum(rewards) + 0.5) / (len(rewards) + 1)

    def _arm(self, candidate: Node, discrepancy: int) -> Arm:
        if not self._draw_price:
            return Arm(candidate, 0, _PER_DISCREPANCY * discrepancy)
        if not self._stock_unknown:
            draws = self.moves_of(candidate).count(DRAW)
            return Arm(candidate, -self._draw_price * draws, _PER_DISCREPANCY * discrepancy)
        # The networks for unlimited passes are trained on a known stock, and cannot rate a draw.
        played = len(self._position.stock + self._position.waste) - candidate.stock.bit_count()
        saved = _DRAWS_SAVED * (played + bool(candidate.card))
        # A player expects to turn up a card before drawing, unless that is clearly worse.
        delay = len(self.moves_of(candidate)) + (0 if candidate.card else _DRAWS_SAVED)
        return Arm(candidate, self._draw_price * saved, _DELAY_HANDICAP * delay)

    def _play_early(self, candidate: Node, executor: Executor) -> Node:
        """Play the waste's card if that is as good, and return the candidate as it then is."""
        state = executor.state
        # Only a card that the candidate leaves in the stock: the plan plays the others.
        if not state.waste or not BIT_OF[card := state.waste[-1]] & candidate.stock:
            return candidate
        home = can_go_home(card, state.foundations)
        if not home and not any(card in wanted_on(column.up) for column in state.columns):
            return candidate
        if (early := with_card_played(candidate, BIT_OF[card], home)) is None:
            return candidate
        if not is_safe_home(early, BIT_OF[card]):
            arms = Arm(candidate), Arm(early, self._draw_price * _DRAWS_SAVED, _DELAY_HANDICAP)
            if race(self._determinizer, arms, self._effort, _EARLY_PLAY_NODE_PRICE)[0] is candidate:
                return candidate
        return early if executor.take(card, home) else candidate


def _solver_candidates(
    position: Position, unknown: Collection[Card], seed: int, nodes: int
) -> list[Node]:
    """Candidates that use known face-down cards, which the policy network cannot see.

    They are how the solver's wins begin in a few determinizations. All the unknown cards must be in
    the columns.
    """
    rng = Random(seed)
    covers = mask_of(
        above
        for column in position.columns
        for card, above in zip(column.down, (*column.down, *column.up)[1:], strict=False)
        if card in unknown
    )
    candidates = {}
    for _ in range(_SOLVER_SAMPLES):
        cards = rng.sample(sorted(unknown), len(unknown))
        columns = tuple(
            Column(tuple(cards.pop() if card in unknown else card for card in each.down), each.up)
            for each in position.columns
        )
        search = Search(replace(position, columns=columns), BETWEEN_KEYS)
        search.run(nodes // _SOLVER_SAMPLES)
        if (step := _first_to_move(search.win, covers & ~mask_of(unknown))) is not None:
            candidate = without_hindsight(step)
            candidates[candidate.card, candidate.stock, candidate.home, candidate.dealt] = candidate
    return list(candidates.values())


def _first_to_move(step: Node | None, cards: int) -> Node | None:
    first = None
    while step is not None:
        first = step if step.card & cards else first
        step = step.parent
    return first
