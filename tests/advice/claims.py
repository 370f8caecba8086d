"""Reads explanations as a player would, and checks each claim by plain search on the real engine.

The tests run this on a few positions. To run it on more:

    python -m tests.advice.claims [POSITIONS_FOR_EACH_SET_OF_RULES [MOST_STATES]]
"""

import argparse
import sys
from bisect import bisect
from collections import Counter
from contextlib import suppress
from itertools import count, islice, pairwise
from random import Random

from klondike import Column, Game, Position, solve
from klondike.advice.why import explain
from klondike.engine.game import step_of
from klondike.solver import INTERACTIVE_TUNING, Budget, Reachability, Search, Tuning, finish
from klondike.values.cards import DECK, KING, SUITS, card_of
from klondike.values.state import COLUMNS, cards_at_home
from tests.advice.reader import Reader
from tests.exhaustive import SOME_RULES, TooManyStatesError, every_state, small_position

#: Small positions are decided before the first restart, so these force the relaxations on them.
TUNINGS = [
    INTERACTIVE_TUNING,
    Tuning(first_restart=0, restart_interval=20, prefixes_after=0, prefixes=()),
    Tuning(first_restart=0, restart_interval=20, prefixes_after=0, prefixes=(0, 5)),
]


def long_stock_position(rng, rules):
    """Return a position with 11 to 20 stock cards, and columns too tight for play to go far."""
    heights = tuple(rng.randint(0, 4) for _ in SUITS)
    in_play = [card for card in DECK if card not in cards_at_home(heights)]
    # Low cards tend to come first, and so end up buried.
    in_play.sort(key=lambda card: card.rank + rng.uniform(0, 25))
    stock = [in_play.pop(rng.randrange(len(in_play))) for _ in range(rng.randint(11, 20))]
    piles = [in_play[column::COLUMNS] for column in range(COLUMNS)]
    columns = tuple(Column(tuple(pile[:-1]), tuple(pile[-1:])) for pile in piles)
    return Position(None, columns, tuple(stock), (), heights, rules=rules)


def first_lost(seed, rules):
    """Return a game of random play up to its first lost position, or None if it is of no use."""
    rng = Random(seed)
    make_position = long_stock_position if seed % 2 else small_position
    game = Game.from_position(make_position(rng, rules))
    if is_lost(game.state):
        # Most of these are stuck at once, which tests little, so only a tenth are used.
        return game if rng.random() < 0.1 else None
    while game.state.moves < 80 and game.legal_moves():
        game.play(rng.choice(game.legal_moves()))
    if not is_lost(game.state):
        return None
    losing = bisect(range(game.state.moves), False, key=lambda n: is_lost(game.state_at(n)))
    # The position before may be lost too, if the search's budget did not decide it.
    was_winnable = solve(game.state_at(losing - 1), max_nodes=5000).verdict == "winnable"
    return game.branch(losing) if was_winnable else None


def is_lost(state):
    return solve(state, max_nodes=5000).verdict == "unwinnable"


def is_small(position, most_states):
    """Guess cheaply whether plain search will get through a lost position."""
    unpruned = Search(position, Tuning(prune=False))
    return unpruned.run(most_states // 30) and unpruned.win is None


def all_seen(position, most_states):
    """Return what is seen in every state that play can reach, starting with the position itself."""
    states = list(every_state(position, most_states))
    dealt = dealt_piles(position)
    return [Seen(dealt, state) for state in states]


def lost_positions(rules, most_states):
    """Yield games that have just been lost, each with all that play can still make of it."""
    for seed in count():
        game = first_lost(seed, rules)
        if game and is_small(game.state.position, most_states):
            with suppress(TooManyStatesError):
                yield game, all_seen(game.state.position, most_states)


def losing_move_of(game):
    """Return the keywords that tell `explain` of a game's last move, if it has one."""
    if not game.moves:
        return {}
    before = game.state_at(game.state.moves - 1)
    return {"before": before, "losing": step_of(before, game.moves[-1])}


class Seen:
    """What one state shows, and which cards have left their places."""

    def __init__(self, dealt, state):
        self.state = state
        self.home = set(cards_at_home(state.foundations))
        self.up = {card for column in state.columns for card in column.up}
        #: The waste's top card, if it has one.
        self.top = set(state.waste[-1:])
        #: The cards in the columns that have nothing on them.
        self.bare = {card for column in state.columns for card in column.up[-1:]}
        #: The card that lies on each face-up card.
        self.on = {under: card for column in state.columns for under, card in pairwise(column.up)}
        self.has_space = not all(column.up for column in state.columns)
        #: The cards that lie on the bare table.
        self.bottoms = {(column.down + column.up)[0] for column in state.columns if column.up}
        unmoved = {pile[-1] for pile in bottom_piles(state) & dealt}
        self.moved = set(DECK) - unmoved - {*state.stock, *state.waste}


def bottom_piles(position):
    """Return a pile for each card that is face down or starts a run: it and the cards under it."""
    piles = [column.down + column.up[:1] for column in position.columns]
    return {pile[:height] for pile in piles for height in range(1, len(pile) + 1)}


def dealt_piles(position):
    """Return the bottom piles whose top card has to move. A king on the bare table does not."""
    return {pile for pile in bottom_piles(position) if len(pile) > 1 or pile[0].rank != KING}


def check_goals(position, every_seen, rng, tuning, how_many):
    """Check the solver's answers about random goals, and return a count of each kind of answer."""
    assert not any(seen.state.won for seen in every_seen)
    answers = Counter()
    for _ in range(how_many):
        moved, home = goal_near(rng.choice(every_seen), every_seen[0], rng)
        truth = any(moved <= seen.moved and home <= seen.home for seen in every_seen)
        reachability = Reachability(position, Budget(), tuning)
        assert finish(reachability.can(moved, home, 10**7)) == truth, (position, moved, home)
        answers[f"goal {truth}"] += 1
    stock = position.waste + position.stock
    for card in rng.sample(stock, min(len(stock), how_many // 4)):
        truth = any(card in seen.top for seen in every_seen)
        reachability = Reachability(position, Budget(), tuning)
        assert finish(reachability.can_draw(card, 10**7)) == truth, (position, card)
        answers[f"drawn {truth}"] += 1
    return answers


def goal_near(seen, start, rng):
    """Return cards to move and cards to get home, just within or just beyond what `seen` has."""
    moved = set()
    if moved_since_start := sorted(seen.moved - start.moved):
        moved.add(rng.choice(moved_since_start))
    moved.update(rng.sample(sorted(set(DECK) - seen.moved), rng.randint(0, 1)))
    heights = zip(seen.state.foundations, SUITS, strict=True)
    next_home = [card_of(min(height + 1, KING), suit) for height, suit in heights]
    return moved, set(rng.sample(next_home, rng.randint(0, 1)))


def check(rules, how_many, most_states):
    """Check some lost positions, and return counts of them and of the phrases and answers met."""
    counts, rng = Counter(), Random(0)
    for game, every_seen in islice(lost_positions(rules, most_states), how_many):
        position = game.state.position
        for move in {}, losing_move_of(game):
            why = finish(explain(position, **move))
            counts.update(Reader(position, every_seen, why, **move).check())
        counts.update(["positions", f"reasons of {len(why.cards)}"])
        counts["long stocks"] += len(position.stock + position.waste) > 10
        for tuning in TUNINGS:
            counts += check_goals(position, every_seen, rng, tuning, 8)
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("positions", type=int, nargs="?", default=100)
    parser.add_argument("most_states", type=int, nargs="?", default=3000)
    options = parser.parse_args()
    totals = Counter()
    for rules in SOME_RULES:
        totals += check(rules, options.positions, options.most_states)
    sys.stdout.writelines(f"{number:9,}  {name}\n" for name, number in totals.most_common())
