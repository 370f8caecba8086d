"""Plain search on the real engine, as the measure for the cleverer ones, and positions for it."""

from heapq import heappop, heappush
from itertools import count

from hypothesis import strategies as st

from klondike import Column, Game, Position, Rules
from klondike.engine.decide import decide
from klondike.engine.legal import legal_moves
from klondike.events.reducer import advance
from klondike.values.cards import DECK, SUITS
from klondike.values.state import COLUMNS

#: Each rule alone, and some together.
SOME_RULES = [
    Rules(draw=1),
    Rules(draw=3),
    Rules(draw=2),
    Rules(draw=5),
    Rules(draw=1, passes=1),
    Rules(draw=1, passes=2),
    Rules(draw=3, passes=3),
    Rules(draw=1, pull_back=False),
    Rules(draw=3, pull_back=False),
    Rules(draw=2, passes=2, pull_back=False),
]


class TooManyStatesError(Exception):
    pass


def reaches(position, is_goal, most_states=1500):
    """Whether any sequence of legal moves leads to a state that `is_goal` accepts."""
    return any(map(is_goal, every_state(position, most_states)))


def every_state(position, most_states):
    pending = [Game.from_position(position).state]
    seen = set()
    while pending:
        state = pending.pop()
        yield state
        following = [advance(state, decide(state, move)) for move in legal_moves(state)]
        for after in sorted(following, key=lambda after: after.score):
            key = _key(after)
            if key not in seen:
                seen.add(key)
                pending.append(after)
        if len(seen) > most_states:
            raise TooManyStatesError


def small_position(rng, rules):
    """An endgame with few enough cards and places that it is often lost.

    In half of them some suits are nearly home, so that kings and their places come back from there.
    """
    lopsided = rng.random() < 0.5
    heights = tuple(
        rng.randint(11, 13) if lopsided and rng.random() < 0.5 else rng.randint(3, 8) for _ in SUITS
    )
    cards = [card for card in DECK if card.rank > heights[SUITS.index(card.suit)]]
    # Low cards sink, where they are harder to get at.
    cards.sort(key=lambda card: card.rank + rng.uniform(0, 40 if lopsided else 14))
    loose = [
        cards.pop(rng.randrange(len(cards)))
        for _ in range(min(len(cards), rng.choice([0, 3, 5, 7])))
    ]
    alone = [[cards.pop()] for _ in range(min(len(cards), rng.randint(1, 3) * lopsided))]
    piles = [[] for _ in range(COLUMNS - len(alone))]
    for card in cards:
        room = min(min(map(len, piles)) + 1, COLUMNS - 1)
        rng.choice([pile for pile in piles if len(pile) <= room] or alone).append(card)
    columns = tuple(Column(tuple(pile[:-1]), tuple(pile[-1:])) for pile in piles + alone)
    drawn = rng.randint(0, len(loose))
    game = Game.from_position(
        Position(None, columns, tuple(loose[drawn:]), tuple(loose[:drawn]), heights, rules=rules)
    )
    # Careless play builds runs, and runs into corners.
    for _ in range(rng.choice([0, rng.randrange(60)])):
        if legal := game.legal_moves():
            game.play(rng.choice(legal))
    return game.state.position


def small_positions(rules):
    return st.builds(small_position, st.randoms(use_true_random=True), st.just(rules))


def cheapest(position, cost_of, most_states=3000):
    """By Dijkstra's search: the least cost of a win, or None, and the most cards that get home.

    `cost_of` takes the states before and after a move.
    """
    order = count()
    pending = [(0, next(order), Game.from_position(position).state)]
    done, most_home = set(), 0
    while pending:
        cost, _, state = heappop(pending)
        if state.won:
            return cost, len(DECK)
        if _key(state) in done:
            continue
        done.add(_key(state))
        if len(done) > most_states:
            raise TooManyStatesError
        most_home = max(most_home, state.cards_home)
        for move in legal_moves(state):
            after = advance(state, decide(state, move))
            heappush(pending, (cost + cost_of(state, after), -next(order), after))
    return None, most_home


def _key(state):
    # The order of the columns makes no difference.
    return frozenset(state.columns), state.stock, state.waste, state.recycles_left


def tiny_position(rng, rules):
    """Few enough cards that every line can be tried, and laid so that many must move twice."""
    heights = tuple(rng.choice([8, 9, 9, 10, 10, 11, 13]) for _ in SUITS)
    cards = [card for card in DECK if card.rank > heights[SUITS.index(card.suit)]]
    cards.sort(key=lambda card: card.rank + rng.uniform(0, 7))
    stock = [
        cards.pop(rng.randrange(len(cards))) for _ in range(min(len(cards), rng.randint(0, 6)))
    ]
    piles = [[] for _ in range(COLUMNS)]
    in_use = piles[: rng.choice([3, 5, 7, 7])]
    for card in cards:
        rng.choice([pile for pile in in_use if len(pile) < COLUMNS]).append(card)
    columns = tuple(Column(tuple(pile[:-1]), tuple(pile[-1:])) for pile in piles)
    game = Game.from_position(Position(None, columns, tuple(stock), (), heights, rules=rules))
    for _ in range(rng.randrange(8)):
        if legal := game.legal_moves():
            game.play(rng.choice(legal))
    return game.state.position
