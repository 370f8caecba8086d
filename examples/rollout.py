"""klondike simulate --games 50 --policy examples/rollout.py:play --policy greedy"""

from klondike import policy, step, view_of

greedy = policy("greedy")


def left_down(guesses, first_move, rng):
    """Return how many cards stay face down in all the guesses, if greedy follows `first_move`."""
    total = 0
    for state in guesses:
        move = first_move
        while move and any(column.down for column in state.columns):
            state = step(state, move)
            move = greedy(view_of(state), rng)
        total += sum(len(column.down) for column in state.columns)
    return total


def play(view, rng):
    if view.stock and not view.known_stock and view.recycles_left is None:
        return "d"  # A first look through the stock leaves less to guess.
    usual = greedy(view, rng)
    rivals = [move for move in view.legal if move != usual and move.source != "home"]
    if usual == "d" or not rivals:
        return usual
    for count in (10, 40):  # One win over the usual move may be luck, so it takes two.
        guesses = [view.sample(rng) for _ in range(count)]
        to_beat = left_down(guesses, usual, rng)
        if to_beat == 0:
            return usual
        left = {move: left_down(guesses, move, rng) for move in rivals}
        rivals = [move for move in sorted(rivals, key=left.get) if left[move] < to_beat]
        if not rivals:
            return usual
    return rivals[0]
