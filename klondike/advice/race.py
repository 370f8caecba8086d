"""Ranking lines of play as the expert does, for a player who knows only some of the hidden cards.

A *race* compares candidate lines by their win rates in rollouts, which are quick trial games.

The expert sees every card that it draws. Someone who follows another program's game may see only
the top card of each draw, and may know cards that are still in the stock.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Final, NamedTuple

from klondike.engine.decide import step
from klondike.engine.legal import legal_moves
from klondike.policies.expert import DRAW_PRICE
from klondike.solver import Decision, Line, up_to_reveal
from klondike.values.moves import DRAW, Move
from klondike.values.state import PartialPosition, State

#: For each unit of effort, the rollouts that measure a candidate may search this many nodes.
MEASURING_NODES_PER_EFFORT: Final = 24


class Candidate(NamedTuple):
    """A line that ends by turning up a card or by drawing."""

    moves: tuple[Move, ...]
    #: Returns the same line, with stock cards played as they come up where that is as good.
    moves_saving_draws: Callable[[], tuple[Move, ...]]
    #: Returns the line's win rate in new rollouts, which search the given number of nodes.
    win_rate: Callable[[int], float]


class Race:
    """Ranks candidate lines of play by rollouts, as the expert policy does.

    The unknown cards are those of `board`. `sees_covered` says whether the player sees every card
    of a draw, or only the top one.
    """

    def __init__(self, board: PartialPosition, sees_covered: bool) -> None:
        self._board = board
        self._sees_covered = sees_covered

    def ranked(self, state: State, effort: int) -> Iterator[Candidate]:
        """Return the candidates, best first. There are none if no unknown card can be reached."""
        stock_is_known = self._board.unknown.isdisjoint(state.stock + state.waste)
        if self._sees_covered or stock_is_known:
            return self._candidates_of_one_race(state, effort)
        # The player sees only the top card of each draw, and some of the stock is unknown.
        drawn_states = list(_states_by_drawing(state))
        every_draw = [DRAW] * (len(drawn_states) - 1)
        drawing_reveals_a_card = bool(self._play_until_reveal(state, every_draw).shown)
        if drawing_reveals_a_card:
            return self._candidates_of_one_race(state, effort)
        # The stock's unknown cards never come to the top, so this player can never see them.
        return iter(self._best_candidate_after_each_draw(drawn_states, effort))

    def extended(self, state: State, moves: tuple[Move, ...], effort: int) -> tuple[Move, ...]:
        """Return `moves`, followed by the best candidates until one reveals an unknown card.

        One candidate may not be enough, because its draw may show only known cards.
        """
        line = self._play_until_reveal(state, moves)
        while not line.shown:
            # Each further race gets half the effort, so that the total stays bounded.
            effort = effort // 2 + 1
            best = next(self.ranked(line.end, effort), None)
            if best is None:
                break
            line = self._play_until_reveal(state, line.moves + best.moves)
        return line.moves

    def _best_candidate_after_each_draw(
        self, drawn_states: list[State], effort: int
    ) -> list[Candidate]:
        """Return the best card-moving candidate from each state that drawing reaches, best first.

        This is for a stock whose unknown cards never come to the top. One ordinary race would
        advise drawing for ever in order to see them.
        """
        effort = effort // len(drawn_states) + 1
        winners: list[Candidate] = []
        for draws, drawn_state in enumerate(drawn_states):
            candidates = self._candidates_of_one_race(drawn_state, effort, draws, must_move=True)
            winner = next(candidates, None)
            if winner is not None:
                winners.append(winner)
        nodes = effort * MEASURING_NODES_PER_EFFORT
        return sorted(winners, key=lambda winner: -winner.win_rate(nodes))

    def _candidates_of_one_race(
        self, state: State, effort: int, draws: int = 0, *, must_move: bool = False
    ) -> Iterator[Candidate]:
        """Yield the candidate lines from `state`, best first, as the expert ranks them.

        `draws` is the number of draws that led to `state`, and every line starts with them. With
        `must_move`, lines that only draw are left out.
        """
        decision = Decision(
            state,
            self._board.unseen,
            effort=effort,
            seed=0,
            draw_price=DRAW_PRICE,
            patient=not must_move,
        )
        for node in decision.ranked():
            moves = (DRAW,) * draws + decision.moves_of(node)
            if must_move and set(moves) == {DRAW}:
                continue
            win_rate = partial(decision.win_rate_of, node)
            moves_saving_draws: Callable[[], tuple[Move, ...]]
            if draws:
                # `decision` starts after the draws, so it cannot save any. The moves are unchanged.
                moves_saving_draws = partial(tuple, moves)
            else:
                moves_saving_draws = partial(decision.thrifty_moves_of, node)
            yield Candidate(moves, moves_saving_draws, win_rate)

    def _play_until_reveal(self, state: State, moves: Sequence[Move]) -> Line:
        """Play `moves` from `state`, and stop at the first that reveals an unknown card."""
        return up_to_reveal(state, self._board.unknown, moves, self._sees_covered)


def _states_by_drawing(state: State) -> Iterator[State]:
    """Yield `state` and those that drawing leads to, until the stock ends or comes round again."""
    waste_sizes = set()
    while len(state.waste) not in waste_sizes:
        waste_sizes.add(len(state.waste))
        yield state
        if DRAW not in legal_moves(state):
            return
        state = step(state, DRAW)
