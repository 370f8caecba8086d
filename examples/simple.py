"""klondike simulate --games 1000 --policy examples/simple.py:play --policy greedy"""


def play(view, rng):
    for move in view.legal:
        if move.target == "home" or move.source == "waste":
            return move
        if isinstance(move.source, int):
            down, up = view.columns[move.source]
            base = view.columns[move.target].up
            # Move a whole run only: that turns up a card or empties a column.
            if up[0].fits_on(base[-1]) if base else down:
                return move
    return "d" if "d" in view.legal else None
