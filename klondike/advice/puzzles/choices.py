"""The choices in a position: the moves that cannot be taken back, and the draws that reach them."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from random import Random
from typing import Final, NamedTuple, TypeAlias

from klondike.advice.knowledge import face_down_cards
from klondike.advice.shortcuts import safe_move_home
from klondike.engine.game import Step, step_of
from klondike.engine.legal import legal_moves
from klondike.engine.view import view_of
from klondike.events.log import transfer_of
from klondike.policies.greedy import greedy
from klondike.solver import is_reversible
from klondike.values.cards import Card
from klondike.values.moves import DRAW, HOME, WASTE, Move
from klondike.values.state import STOCK_SIZE, State

#: The card that a move plays and whether it goes home, or None for a draw. Two columns that take
#: the same card are alike, so it does not matter which is chosen.
Play: TypeAlias = tuple[Card, bool] | None

#: The greedy policy needs no more moves than this to reach any card of the stock.
_MOST_GREEDY_MOVES: Final = 40


class Choice(NamedTuple):
    """A move that cannot be taken back or draws an unseen card, after any draws to reach it."""

    draws: int
    #: The state after those draws.
    before: State
    step: Step

    @property
    def moves(self) -> tuple[Move, ...]:
        return (DRAW,) * self.draws + (self.step.move,)


Choices: TypeAlias = dict[Play, Choice]


def unseen_cards(state: State) -> frozenset[Card]:
    """Return the cards that the player has not seen, in a game that began at its deal."""
    face_down = face_down_cards(state)
    return frozenset(face_down if state.recycles else (*face_down, *state.stock))


def choices_in(state: State) -> Choices:
    """Return each choice by what it plays, nearest first. No card is taken back from home."""
    choices: Choices = {}
    states = list(_states_by_drawing(state))
    for draws, drawn in enumerate(states):
        for move in legal_moves(drawn):
            # A move from a column does not need a draw before it.
            if move.source == WASTE or (draws == 0 and isinstance(move.source, int)):
                step = step_of(drawn, move)
                if _commits(drawn, step):
                    choices.setdefault(_play_of(step), Choice(draws, drawn, step))
    last = states[-1]
    if DRAW in legal_moves(last) and _commits(last, step := step_of(last, DRAW)):
        choices[None] = Choice(len(states) - 1, last, step)
    return choices


def ease(choices: Choices, good: Collection[Play]) -> float:
    """Return roughly the chance that random moves make one of the `good` choices."""
    from_columns = [play for play in choices if isinstance(choices[play].step.move.source, int)]
    others = [play for play in choices if play not in from_columns]
    chance, still_drawing = 0.0, 1.0
    for draws in range(STOCK_SIZE + 1):
        in_view = from_columns + [play for play in others if choices[play].draws == draws]
        # A draw that commits the player is one of the choices. Any other is one more move to make.
        can_draw_on = None not in in_view
        moves_to_pick_from = len(in_view) + 1 if can_draw_on else len(in_view)
        still_drawing /= moves_to_pick_from
        chance += still_drawing * sum(play in good for play in in_view)
        if not can_draw_on:
            break
    return chance


def has_idle_move_home(state: State) -> bool:
    """Return whether a card can go home at no risk. Such a move only puts off the real choice."""
    moves_home = (move for move in legal_moves(state) if move.target == HOME)
    is_any_free = any(not _commits(state, step_of(state, move)) for move in moves_home)
    return is_any_free or safe_move_home(state) is not None


def has_unrivalled_column_move(choices: Choices) -> bool:
    """Return whether a choice moves a column's card that no other choice plays, nor its twin."""
    cards = {play: (play[0].rank, play[0].is_red) for play in choices if play}
    kinds = list(cards.values())
    return any(
        kinds.count(kind) == 1 and choices[play].step.move.source != WASTE
        for play, kind in cards.items()
    )


def obvious_play(state: State) -> Play:
    """Return what the greedy policy first commits itself to. None means a draw, or no move."""
    for _ in range(_MOST_GREEDY_MOVES):
        if (move := greedy(view_of(state), Random(0))) is None:
            break
        step = step_of(state, move)
        if _commits(state, step):
            return _play_of(step)
        state = step.after
    return None


def _states_by_drawing(state: State) -> Iterator[State]:
    """Yield `state`, and each other state that drawing reaches with no commitment."""
    waste_sizes = set()
    while len(state.waste) not in waste_sizes:
        waste_sizes.add(len(state.waste))
        yield state
        if DRAW not in legal_moves(state) or _commits(state, step := step_of(state, DRAW)):
            return
        state = step.after


def _commits(before: State, step: Step) -> bool:
    """Return whether a move cannot be taken back, or draws a card that has not been seen."""
    if step.move.source == WASTE:
        return True
    if step.move == DRAW and before.stock and not before.recycles:
        return True
    # The commonest draws are known to be free, which saves much time.
    is_in_step = len(before.waste) % before.draw == 0 or not before.stock
    if step.move == DRAW and before.rules.passes is None and is_in_step:
        return False
    return not is_reversible(before, step.after)


def _play_of(step: Step) -> Play:
    moved = transfer_of(step.events[0])
    return (moved.cards[0], moved.target == HOME) if moved else None
