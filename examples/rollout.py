"""klondike simulate --games 50 --draw 3 --policy examples/rollout.py:play --policy greedy"""

from klondike import policy, step, view_of

greedy = policy("greedy")


def cards_home(state, rng):
    while (view := view_of(state)).legal and (move := greedy(view, rng)):
        state = step(state, move)
    return state.cards_home


def play(view, rng):
    usual = greedy(view, rng)
    if usual in (None, "d", "a"):
        return usual
    guesses = [view.sample(rng) for _ in range(12)]
    moves = [move for move in view.legal if move.source != "home"]
    worth = {move: sum(cards_home(step(g, move), rng) for g in guesses) for move in moves}
    # A lead of under a card a guess is more likely to be luck.
    worth[usual] += len(guesses)
    return max(worth, key=worth.get)
