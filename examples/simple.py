"""klondike simulate --games 1000 --policy examples/simple.py:play --policy greedy"""


def play(view, rng):
    for move in view.legal:
        if move.target == "home" or move.source == "waste":
            return move
        if isinstance(move.source, int) and moves_whole_run(move, view.columns):
            return move
    return "d" if "d" in view.legal else None


def moves_whole_run(move, columns):
    """Say whether a move between columns turns up a card or empties a column."""
    source, target = columns[move.source], columns[move.target]
    if not target.up:
        return source.down > 0
    return source.up[0].fits_on(target.up[-1])
