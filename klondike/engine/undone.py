"""The lines of play that were undone, which are kept beside a game's log for its review."""

from __future__ import annotations

from typing import Final, NamedTuple

from klondike.values.moves import Move

#: A game keeps this many lines. Past that, it keeps the first half and the latest half.
MAX_LINES: Final = 100
#: A longer line loses its end.
MAX_MOVES_IN_LINE: Final = 300


class UndoneLine(NamedTuple):
    """Moves that were played after the game's first `start` moves, and then taken back."""

    start: int
    moves: tuple[Move, ...]


def after_taking_back(
    lines: tuple[UndoneLine, ...], kept: int, taken_back: tuple[Move, ...]
) -> tuple[UndoneLine, ...]:
    """Return a game's undone lines, oldest first, once more of its moves have been taken back.

    The game now has `kept` moves, and `taken_back` are those that followed them.
    """
    old_end = kept + len(taken_back)
    # If a line already goes on from the game's old end, it will come to include these moves.
    is_new = all(line.start != old_end for line in lines)
    updated = [_starting_within(line, kept, taken_back) for line in lines]
    if taken_back and is_new:
        updated.append(UndoneLine(kept, taken_back[:MAX_MOVES_IN_LINE]))
    # A line that was redone and then undone again is kept only once.
    updated = list(dict.fromkeys(updated))
    if len(updated) > MAX_LINES:
        del updated[MAX_LINES // 2]
    return tuple(updated)


def _starting_within(line: UndoneLine, kept: int, taken_back: tuple[Move, ...]) -> UndoneLine:
    """Return a line that starts within the `kept` moves, by adding the moves that led to it."""
    if line.start <= kept:
        return line
    moves = taken_back[: line.start - kept] + line.moves
    return UndoneLine(kept, moves[:MAX_MOVES_IN_LINE])
