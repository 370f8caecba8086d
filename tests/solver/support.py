import pytest

from klondike import Game
from klondike.solver import COMPILED

needs_speed = pytest.mark.skipif(not COMPILED, reason="too slow for the interpreted solver")


def after(position, moves):
    game = Game.from_position(position)
    for move in moves:
        game.play(move)
    return game.state


def wins(position, moves):
    return after(position, moves).won
