"""The engine's speed, early in a game and late in a very long one.

python benchmarks/engine.py
"""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from timeit import repeat

from klondike import Game, fold

LENGTHS = (10, 100_000)
#: Over this many moves a game passes through the log's snapshot interval several times.
STRETCH = 48


def random_game(moves: int) -> Game:
    """Return a game of so many random moves. Its deal is lost, so it never ends."""
    rng = Random(1)
    game = Game(100002, undo_limit=None)
    while game.state.moves < moves:
        game.play(rng.choice(game.legal_moves()))
    return game


def best_seconds(action: Callable[[], object]) -> float:
    """Return the shortest time that an action takes in 30 tries."""
    return min(repeat(action, number=1, repeat=30))


def move_and_undo(game: Game) -> float:
    """Return the seconds that one draw and its undo take at the end of a game."""

    def there_and_back() -> None:
        for _ in range(STRETCH):
            game.play("d")
        for _ in range(STRETCH):
            game.undo()

    return best_seconds(there_and_back) / STRETCH


def main() -> None:
    short, long = map(random_game, LENGTHS)
    events = long.events
    print(f"fold: {long.state.moves / best_seconds(lambda: fold(events)):,.0f} moves a second")
    early, late = move_and_undo(short), move_and_undo(long)
    for length, seconds in zip(LENGTHS, (early, late), strict=True):
        print(f"a move and its undo at move {length:,}: {seconds * 1e6:.1f} µs")
    print(f"late against early: {late / early:.2f}x")


if __name__ == "__main__":
    main()
