"""Hints that look at no hidden card: the expert policy's moves, with reasons."""

from __future__ import annotations

from collections.abc import Hashable
from random import Random
from typing import Final

from klondike.advice.hints import Hint, reason_for
from klondike.engine.game import Step, step_of
from klondike.engine.view import view_of
from klondike.events.types import Event
from klondike.policies.expert import DEFAULT_EFFORT, Expert
from klondike.policies.greedy import greedy
from klondike.values.moves import DRAW, Move
from klondike.values.state import STOCK_SIZE, State

#: The effort is low enough that a hint does not delay the next key press.
_HINT_EFFORT: Final = DEFAULT_EFFORT // 10
#: A person would rather play a card than go round the stock again for a slightly better chance.
_CHANCE_WORTH_ONE_DRAW: Final = 0.001
#: Two passes bring up every card that drawing can.
_MAX_DRAWS: Final = 2 * (STOCK_SIZE + 1)


class FairHints:
    """Gives hints for one game, using only the cards that its player has seen."""

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        """Forget the expert's plan and the hints given so far."""
        self._expert = Expert(_HINT_EFFORT, draw_price=_CHANCE_WORTH_ONE_DRAW, patient=False)
        self._rng = Random(0)
        #: The hints that the player has followed in a row, so that a cycle can be detected.
        self._hints_given: dict[Hashable, Hint | None] = {}
        #: The key of the position that the latest hint leads to.
        self._key_after_last_hint: Hashable = None

    def hint(self, state: State) -> Hint | None:
        """Return a hint, or None if no move looks useful or the best would repeat a position."""
        here = _position_key(state)
        if here in self._hints_given:
            return self._hints_given[here]
        if self._hints_given and here != self._key_after_last_hint:
            # The player did not follow the last hint, so the expert's plan no longer applies.
            self._reset()
        # This marks the position as visited. The entry stays None unless a hint is found below.
        self._hints_given[here] = None
        move = self._choose_move(state)
        if move is None:
            return None
        step = step_of(state, move)
        self._key_after_last_hint = _position_key(step.after)
        if self._key_after_last_hint in self._hints_given:
            return None
        # It is fair to name the card that the draws lead to only once the whole stock is seen.
        follow_up = None
        if move is DRAW and _stock_is_known(state):
            follow_up = self._card_move_after_draws(step)
        self._hints_given[here] = Hint(move, step.events, reason_for(step, follow_up), peeked=False)
        return self._hints_given[here]

    def _choose_move(self, state: State) -> Move | None:
        """Return the expert policy's move, or the greedy policy's if the expert resigns."""
        view = view_of(state)
        # The expert resigns when nothing that it can reach would pay, though cards may still move.
        return self._expert(view, self._rng) or greedy(view, self._rng)

    def _card_move_after_draws(self, draw: Step) -> Event | None:
        """Return the first event of the next card move that is hinted after `draw`, if any."""
        step = draw
        for _ in range(_MAX_DRAWS):
            move = self._choose_move(step.after)
            if move is None:
                break
            step = step_of(step.after, move)
            if move is not DRAW:
                return step.events[0]
        return None


def _stock_is_known(state: State) -> bool:
    return state.recycles > 0 or not state.stock


def _position_key(state: State) -> Hashable:
    """Return a key for the position together with what its player knows.

    The first pass through the stock comes back to the same position. That is not a cycle, because
    the player has learned the stock.
    """
    return state.position, _stock_is_known(state)
