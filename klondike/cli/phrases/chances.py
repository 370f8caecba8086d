"""The chance of winning in words."""

from __future__ import annotations

from typing import Final

_LEAST_SHOWN: Final = 0.01
_MOST_SHOWN: Final = 0.99


def percent(chance: float, *, brief: bool = False) -> str:
    """Return a chance as a percentage. Only a proved one reads as 0% or 100%.

    A `brief` one has at most four characters, for a table or a graph.
    """
    if 0 < chance < _LEAST_SHOWN:
        return "<1%" if brief else "under 1%"
    if _MOST_SHOWN < chance < 1:
        return ">99%" if brief else "over 99%"
    return f"{chance:.0%}"


def about(chance: float) -> str:
    """Return an estimated chance, such as "about 35%" or "over 99%"."""
    is_a_plain_figure = _LEAST_SHOWN <= chance <= _MOST_SHOWN
    return f"about {percent(chance)}" if is_a_plain_figure else percent(chance)


def a_chance(chance: float) -> str:
    """Return a chance as the object of a sentence, such as "an 11% chance"."""
    if chance == 0:
        return "no way to win"
    if chance < _LEAST_SHOWN:
        return "almost no chance"
    figure = percent(chance)
    starts_with_vowel = figure.startswith(("8", "11", "18", "over"))
    return f"an {figure} chance" if starts_with_vowel else f"a {figure} chance"
