"""A policy that takes an argument, and builds on another.

klondike simulate --games 1000 --policy 'examples/patient.py:play(lead=2)'
"""

from types import SimpleNamespace

import simple


def play(view, rng, lead):
    """Play as simple.py does, but keep each foundation within `lead` cards of the lowest."""

    def is_too_soon(move):
        pile = view.waste if move.source == "waste" else view.columns[move.source].up
        return pile[-1].rank > min(view.foundations) + lead

    legal = [move for move in view.legal if move.target != "home" or not is_too_soon(move)]
    return simple.play(SimpleNamespace(legal=legal, columns=view.columns), rng)
