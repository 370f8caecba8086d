"""Checks the solver's endgame search against plain expectimax on the real engine.

Run it to compare the two on more boards than the tests do: python -m tests.solver.expectimax 100
"""

import sys
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import permutations
from math import factorial
from random import Random
from statistics import mean

from klondike import Column, Game, Rules
from klondike.engine.decide import step
from klondike.engine.legal import legal_moves
from klondike.solver import Budget, finish
from klondike.solver.fair.endgame import Endgame
from klondike.values.state import PartialPosition
from tests.exhaustive import SOME_RULES, TooManyStatesError, small_position, tiny_position

RULES = [*SOME_RULES, Rules(draw=4, passes=1), Rules(draw=2, passes=9), Rules(draw=1, passes=60)]


def revealed(before, after, unknown, sees_covered):
    """Return the unknown cards that a player sees when a move leads from `before` to `after`."""
    shown = {card for column in after.columns for card in column.up} | {*after.waste[-1:]}
    if sees_covered or unknown.intersection(after.waste[-1:]):
        shown.update(after.waste[len(before.waste) :])
    return sorted(shown & unknown)


def outcomes(state, unknown, shown):
    """Yield each equally likely state once the `shown` cards are seen, with its unknown cards."""
    unshown = sorted(unknown.difference(shown))
    for real_cards in permutations(sorted(unknown), len(shown)):
        still_unknown = unknown.difference(real_cards)
        names = dict(zip([*shown, *unshown], [*real_cards, *sorted(still_unknown)], strict=True))
        yield renamed(state, names), still_unknown


def renamed(state, names):
    """Return the state with each card that is a key of `names` replaced by its value."""

    def rename(pile):
        return tuple(names.get(card, card) for card in pile)

    columns = tuple(Column(rename(column.down), rename(column.up)) for column in state.columns)
    return replace(state, columns=columns, stock=rename(state.stock), waste=rename(state.waste))


def plain_value(board, reward, sees_covered, most_states):
    """Return the mean `reward` of the state where best play stops. No reward may be above 1."""
    values, states = {}, 0

    def key(state):
        return frozenset(state.columns), state.stock, state.waste, state.recycles_left

    def expected(state, unknown, shown):
        return mean(value(*outcome) for outcome in outcomes(state, unknown, shown))

    def value(start, unknown):
        nonlocal states
        if (key(start), unknown) in values:
            return values[key(start), unknown]
        best, pending, seen = Fraction(), [start], {key(start)}
        while pending and best < 1:
            states += 1
            if states > most_states:
                raise TooManyStatesError
            state = pending.pop()
            best = max(best, reward(state))
            following = [step(state, move) for move in legal_moves(state)]
            for after in sorted(following, key=lambda after: after.score):
                if shown := revealed(state, after, unknown, sees_covered):
                    best = max(best, expected(after, unknown, shown))
                elif key(after) not in seen:
                    seen.add(key(after))
                    pending.append(after)
        values[key(start), unknown] = best
        return best

    start = Game.from_position(board.position).state
    return expected(start, board.unknown, revealed(start, start, board.unknown, False))


def value_by_following(board, line_for, reward, sees_covered=True):
    """Return the mean `reward` over all fillings, playing `line_for(board)` after each reveal."""

    def value(state, unknown):
        shown, top = [], set(state.waste[-1:])
        for move in line_for(PartialPosition(state.position, unknown)):
            # A line must stop at the first new card, unless that card is known by elimination.
            assert top.issuperset(shown) or len(unknown) == 1
            before, state = state, step(state, move)
            shown = revealed(before, state, unknown, sees_covered)
        shown = shown or revealed(state, state, unknown, False)
        if not shown or state.won:
            return reward(state)
        return mean(value(*outcome) for outcome in outcomes(state, unknown, shown))

    return value(Game.from_position(board.position).state, board.unknown)


def small_board(rng, rules):
    """Return a small board with two to four unknown cards. Most are neither sure wins nor lost."""
    while True:
        position = rng.choice([small_position, tiny_position])(rng, rules)
        down = [card for column in position.columns for card in column.down]
        stock = [*position.stock, *position.waste]
        hidden = rng.choice([down, down + stock, down[:2] + stock])
        unknown = rng.sample(hidden, min(len(hidden), rng.randint(2, 4)))
        board = PartialPosition.of(position, unknown)
        if len(unknown) < 2:
            continue
        is_in_doubt = 0 < finish(Endgame(board).chance(Budget())) < 1
        if is_in_doubt or rng.random() < 0.05:
            return board


class Check:
    """Checks the solver on one kind of question, with a new search for each board."""

    def __init__(self, rng):
        self.for_cards, self.sees_covered = rng.random() < 0.3, rng.random() < 0.7

    def endgame(self, board):
        return Endgame(board, for_cards=self.for_cards, sees_covered=self.sees_covered)

    def share(self, state, unknown):
        """Return the solver's chance of a win, or share of the cards home, as a fraction."""
        share = finish(self.endgame(PartialPosition(state, unknown)).chance(Budget()))
        fillings = factorial(len(unknown))
        if not self.for_cards:
            return Fraction(round(share * fillings), fillings)
        # The solver counts `fillings + 1` for each card home, and 1 for a win to break ties. The
        # floor division drops the wins.
        total = round(share * fillings * (52 * (fillings + 1) + 1))
        return Fraction(total // (fillings + 1), 52 * fillings)

    def reward(self, state):
        return Fraction(state.cards_home, 52) if self.for_cards else Fraction(state.won)

    def against_plain_search(self, board, most_states):
        plain = plain_value(board, self.reward, self.sees_covered, most_states)
        assert self.share(board.position, board.unknown) == plain, board
        return plain

    def its_lines_gain_its_value(self, board):
        def line_for(board):
            return finish(self.endgame(board).best_line(Budget())).moves

        gained = value_by_following(board, line_for, self.reward, self.sees_covered)
        assert gained == self.share(board.position, board.unknown), board

    def no_move_gains_more(self, board, rng, moves):
        """Check Bellman's inequality along a random walk. Unsound pruning would break it."""
        state, unknown = Game.from_position(board.position).state, board.unknown
        top = revealed(state, state, unknown, False)
        state, unknown = rng.choice(list(outcomes(state, unknown, top)))
        for _ in range(moves):
            share, following = self.share(state, unknown), []
            for after in (step(state, move) for move in legal_moves(state)):
                shown = revealed(state, after, unknown, self.sees_covered)
                results = list(outcomes(after, unknown, shown))
                assert mean(self.share(*result) for result in results) <= share, (state, unknown)
                following.append(rng.choice(results))
            if not following or len(unknown) < 2:
                return
            state, unknown = rng.choice(following)


def compare_many(rules, rng, boards, most_states):
    """Check random boards. Return how many were lost, won, in doubt, or too large to search."""
    kinds = Counter()
    for _ in range(boards):
        board, check = small_board(rng, rules), Check(rng)
        check.its_lines_gain_its_value(board)
        check.no_move_gains_more(board, rng, 8)
        try:
            value = check.against_plain_search(board, most_states)
        except TooManyStatesError:
            kinds["too large"] += 1
        else:
            kinds[{0: "lost", 1: "won"}.get(value, "in doubt")] += 1
    return kinds


if __name__ == "__main__":
    for rules in RULES:
        kinds = compare_many(rules, Random(str(rules)), int(sys.argv[1]), 500)
        sys.stdout.write(f"{rules}: {dict(kinds)}\n")
