"""The little that statistics and practice need from a game's review, which is quick to load."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from klondike.advice import cache
from klondike.advice.strength import FirstTry
from klondike.errors import SaveError
from klondike.formats.files import parse_file
from klondike.saves.contents import play_of
from klondike.saves.upgrade import upgraded


class Slip(NamedTuple):
    """A mistake or an inaccuracy, in the game itself or in a line that was taken back."""

    #: The moves from the deal up to and including it, with spaces between them.
    moves: str
    is_mistake: bool
    lesson: str | None
    chance_lost: float
    #: This is 0 unless the scoring is Vegas.
    dollars_lost: float


class Summary(NamedTuple):
    """What one game shows of its player's strength, and its slips in the order of play."""

    first_try: FirstTry
    slips: tuple[Slip, ...]


def kept_summary(file: str | Path) -> Summary | None:
    """Return a saved game's summary if the cache has it. An unreadable file raises SaveError."""
    return cache.load(Summary, parse_file(file, lambda data: play_of(upgraded(data)), SaveError))
