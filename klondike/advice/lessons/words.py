"""The phrases that several lessons share."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from klondike.advice.lessons.plays import Choice, Play, coming_up
from klondike.values.cards import Card
from klondike.values.moves import WASTE

_GROUP_SIZES: Final = {2: "two", 3: "three", 4: "four", 5: "five"}


def could_have_gone(play: Play) -> str:
    """Return the words for a play that was not made, such as "6C could have gone on 7H"."""
    place = f"on {play.base}" if play.base else "to an empty column"
    return f"{play.card} could have gone {'home' if play.goes_home else place}"


def could_have_turned_up(play: Play) -> str:
    """Return the words for a play that would have turned up a card before the move."""
    return f"You could have turned up the card under {play.card} first"


def could_have_moved_onto(cover: Card, base: Card) -> str:
    """Return the words for a card that needed `base` in order to turn up the card under it."""
    return f"{cover} could have moved onto {base} and turned up a card"


def shifts_the_groups(choice: Choice) -> str:
    """Return the words for what taking a waste card does to the stock."""
    draw = choice.before.draw
    return f"Taking {choice.played.card} shifts the groups of {_GROUP_SIZES.get(draw, draw)}"


def shuts_out(choice: Choice, card: Card, plays: Sequence[Play]) -> str:
    """Return a sentence on a card that comes up after `plays`, but not if the move is made first.

    The plays are named only if they matter.
    """
    too_soon = choice.played.card
    text = f"{shifts_the_groups(choice)}, so {card} no longer comes up"
    came_up = card in coming_up(choice.before, choice.unknown)
    if came_up and card not in coming_up(choice.after, choice.unknown):
        return f"{text}."
    taken = [play.card for play in plays if play.source == WASTE]
    names = " and ".join(taken) if len(taken) <= 2 else f"{taken[0]} and {len(taken) - 1} more"
    if too_soon in taken:
        return f"{card} comes up after you play {names}, but not if you take {too_soon} first."
    return f"{text} once you play {names}."
