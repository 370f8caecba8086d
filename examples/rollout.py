"""klondike simulate --games 50 --policy examples/rollout.py:play --policy greedy"""

from klondike import policy, step, view_of

greedy = policy("greedy")


def left_down(state, move, rng):
    while move and any(column.down for column in state.columns):
        move = greedy(view_of(state := step(state, move)), rng)
    return sum(len(column.down) for column in state.columns)


def play(view, rng):
    if view.stock and not view.known_stock and view.recycles_left is None:
        return "d"  # A first look through the stock leaves less to guess.
    usual = greedy(view, rng)
    rivals = [] if usual == "d" else [m for m in view.legal if m != usual and m.source != "home"]
    for count in (10, 40):  # One win over the usual move may be luck, so it takes two.
        guesses = [view.sample(rng) for _ in range(count if rivals else 0)]
        to_beat = sum(left_down(g, usual, rng) for g in guesses)
        left = {m: sum(left_down(g, m, rng) for g in guesses) for m in rivals if to_beat}
        rivals = [m for m in sorted(left, key=left.get) if left[m] < to_beat]
    return rivals[0] if rivals else usual
