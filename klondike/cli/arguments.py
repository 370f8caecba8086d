"""GAME and DEAL arguments, each of which is a number, a file, or `-` for standard input."""

from __future__ import annotations

import os
import re
import sys
from datetime import date
from pathlib import Path
from typing import Final

import click

from klondike.advice.dealing import dated
from klondike.cli.options import SeedType, day_in
from klondike.cli.streams import is_terminal, tell
from klondike.engine.game import DEFAULT_UNDO_LIMIT, Game
from klondike.errors import DealError, SaveError
from klondike.formats.deals import Deal, numbered_deal
from klondike.formats.files import OpenFile, Source
from klondike.saves import Library
from klondike.saves.sources import DealFile, read_deal, read_deals
from klondike.saves.statistics import Record
from klondike.values import seeds
from klondike.values.rules import Changes, rules_from
from klondike.values.state import PartialPosition

_NUMBER: Final = re.compile(r"\s*([-+]?\d[\d.,_e^]*)?\s*")
_SHOWN_NUMBER: Final = re.compile(r"\s*(#\s*(ms)?\d[\d-]*|ms\d+|\d+(-\d+)+)\s*", re.IGNORECASE)

seed_option = click.option("--seed", type=SeedType(), help="A seed, in place of the argument.")


def one_argument(text: str | None, seed: int | None, name: str) -> str:
    """The text of an argument that --seed may stand in for."""
    if (text is None) == (seed is None):
        both = "" if text is None else ", not both"
        raise click.UsageError(f"give a {name} (a seed or a file) or --seed{both}")
    return str(seed) if text is None else text


def open_library(folder: Path | None, *, followed: bool = False) -> Library:
    """The folder of saved games, with a warning for each damaged file that is passed over."""
    return Library(folder, warn=lambda fault: tell(f"skipped {fault}"), followed=followed)


def read_record(library: Library) -> Record:
    """Return the player's record, as the games in the folder give it."""
    return Record(dated(entry.overview) for entry in library.entries())


def resolve_game(text: str, folder: Path | None, *, to_resume: bool = False) -> Path:
    """Return the file that a GAME argument means.

    A seed, or a daily deal's date, means the latest game of that deal. `to_resume` leaves out the
    games of policies, and prefers a game that is unfinished.
    """
    day = None if os.path.lexists(text) else day_in(text)
    if (seed := _seed_played_for(day, folder) if day else seed_in(text)) is None:
        return Path(text)
    library = open_library(folder)
    return library.latest_to_resume(seed) if to_resume else library.latest(seed)


def _seed_played_for(day: date, folder: Path | None) -> int | None:
    for game, _ in reversed(Library(folder).entries()):
        if str(game.seed).startswith(f"{day:%Y%m%d}") and dated(game).daily == day:
            return game.seed
    raise SaveError(
        f"no saved game of that daily deal: play it with 'klondike --daily --date {day}'"
    )


def resolve_deal(
    text: str, changes: Changes, *, undo_limit: int | None = DEFAULT_UNDO_LIMIT
) -> Game:
    """A new game at the position that a DEAL argument means. `changes` override its rules."""
    deal = _numbered(text, changes) or read_deal(source_of(text), changes)
    return Game.from_position(deal.position, seed=deal.seed, undo_limit=undo_limit)


def resolve_deals(text: str, changes: Changes) -> list[Deal] | DealFile:
    """Every deal that a DEAL argument means, where a file may have several."""
    deal = _numbered(text, changes)
    return [deal] if deal else read_deals(source_of(text), changes)[0]


def resolve_board(text: str, changes: Changes) -> PartialPosition:
    """The board that a DEAL argument means, where cards may be unknown."""
    deal = _numbered(text, changes) or read_deal(source_of(text), changes, allow_unknown=True)
    return deal.partial


def source_of(text: str) -> Source:
    if text != "-":
        return text
    if is_terminal(sys.stdin):
        tell(f"paste or type it, then press {'Ctrl-Z and Enter' if os.name == 'nt' else 'Ctrl-D'}")
    return OpenFile("standard input", sys.stdin.buffer)


def _numbered(text: str, changes: Changes) -> Deal | None:
    """The deal of a seed or of another program's number, or None for a file."""
    try:
        if not os.path.lexists(text) and (deal := numbered_deal(text, changes)):
            return deal
    except DealError as error:
        raise click.UsageError(str(error)) from None
    if (seed := seed_in(text)) is None:
        return None
    return Deal(PartialPosition(seeds.deal(seed, rules_from(changes))), seed=seed)


def seed_in(text: str) -> int | None:
    """The seed, or None for a file. Plain digits are a seed even if a file has that name."""
    if not (
        _NUMBER.fullmatch(text) or (_SHOWN_NUMBER.fullmatch(text) and not os.path.lexists(text))
    ):
        return None
    try:
        return seeds.parse_seed(text)
    except DealError as error:
        if os.path.lexists(text):
            return None
        raise click.UsageError(str(error)) from None
