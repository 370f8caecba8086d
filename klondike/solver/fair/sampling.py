"""Judging moves by rollouts, which are quick tries at winning with the unknown cards guessed.

One such guess is called a *determinization*.
"""

from __future__ import annotations

from collections.abc import Collection, Hashable
from math import ceil, log2
from typing import Final

from klondike.events.types import Moved
from klondike.solver.board.encoding import BIT_OF, encode
from klondike.solver.board.position import Node
from klondike.solver.fair.decision import Decision
from klondike.solver.work import COMPILED, Work
from klondike.values.cards import DECK, Card
from klondike.values.moves import HOME
from klondike.values.state import Position

_ROLLOUTS_PER_SLICE: Final = 24 if COMPILED else 1


class Sampler(Decision):
    """A decision that spends a fixed number of rollouts, and yields between slices of them.

    Two samplers with the same seed and unknown cards deal the same determinizations in the same
    order. So the rewards of one position pair up with those of the next, until a card is revealed.
    """

    def __init__(self, position: Position, unknown: Collection[Card], effort: int, seed: int):
        # The shuffles are seeded with consecutive numbers, so samplers with the seeds 1 and 2 would
        # share nearly all their shuffles. The shift moves such seeds far apart.
        seed <<= 32
        super().__init__(position, unknown, effort=effort, seed=seed, draw_price=0, patient=False)

    def leader(self, rollouts: int) -> Work[Node | None]:
        """Return the best candidate by sequential halving, or None if there is no candidate.

        Each round gets an equal share of `rollouts`, and drops the worse half of the candidates.
        """
        running = list(self.candidates)
        if not running:
            return None
        totals = dict.fromkeys(running, 0.0)
        rounds = ceil(log2(len(running)))
        for _ in range(rounds):
            samples = ceil(rollouts / rounds / len(running))
            rewards = yield from self._rewards_of_each(running, samples)
            for candidate, its_rewards in zip(running, rewards, strict=True):
                totals[candidate] += sum(its_rewards)
            # `running` keeps the policy network's order, so a tie goes to the network's choice.
            ranking = sorted(running, key=lambda candidate: totals[candidate], reverse=True)
            better_half = ranking[: ceil(len(running) / 2)]
            running = [candidate for candidate in running if candidate in better_half]
        return running[0]

    def rewards(self, candidate: Node, samples: int, for_money: bool) -> Work[list[float]]:
        """Return a candidate's reward in each of `samples` determinizations.

        A win earns 1. A loss earns 0, or with `for_money` 1/52 for each card at home.
        """
        self._determinizer.card_reward = 1 / len(DECK) if for_money else 0
        (rewards,) = yield from self._rewards_of_each([candidate], samples)
        return rewards

    def candidate_of(self, moved: Moved | None) -> Node:
        """Return a candidate that consists of the move `moved`, or of a draw if that is None.

        The move must reveal an unknown card.
        """
        # A candidate is a node for the last step, whose parent is the position before that step.
        _, candidate = encode(self._position)
        _, candidate.parent = encode(self._position)
        if moved is not None:
            candidate.card = BIT_OF[moved.cards[0]]
            candidate.stock &= ~candidate.card
            if moved.target == HOME:
                candidate.went_home = True
                candidate.home |= candidate.card
        return candidate

    def _rewards_of_each(self, candidates: list[Node], samples: int) -> Work[list[list[float]]]:
        """Return a list of rewards for each candidate, all from the same determinizations."""
        rewards: list[list[float]] = [[] for _ in candidates]
        batch = max(1, _ROLLOUTS_PER_SLICE // len(candidates))
        for done in range(0, samples, batch):
            batch_rewards = self._determinizer.rewards(candidates, min(batch, samples - done))
            for so_far, more in zip(rewards, batch_rewards, strict=True):
                so_far.extend(more)
            yield
        return rewards


def is_reversible(before: Position, after: Position) -> bool:
    """Return whether a move between these positions leaves every line of play open."""
    return _irreversible_features(before) == _irreversible_features(after)


def _irreversible_features(position: Position) -> Hashable:
    """Return the parts of a position that no move can change and then change back.

    They are the column cards that have yet to move, the stock's cards and which of them drawing can
    reach, and the turns of the waste left. The cards at home count only if none may be pulled back.
    """
    _, node = encode(position)
    home = None if position.rules.pull_back else node.home
    return node.dealt, node.stock, node.reach, node.next_pass, node.turns, home
