"""GAME and DEAL arguments, each of which is a number, a file, or `-` for standard input."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Final

import click

from klondike.advice.dealing import with_daily_date
from klondike.cli.options import SeedType, day_in
from klondike.cli.streams import is_terminal, tell
from klondike.engine.game import DEFAULT_UNDO_LIMIT, Game
from klondike.errors import DealError, SaveError
from klondike.formats.deals import Deal, numbered_deal
from klondike.formats.files import OpenFile, Source
from klondike.saves import Library
from klondike.saves.library import Entry
from klondike.saves.sources import DealFile, read_deal, read_deals
from klondike.saves.statistics import Record
from klondike.values import seeds
from klondike.values.rules import Changes, rules_from
from klondike.values.state import PartialPosition

#: This matches a blank, or text that is meant as a number even if it is no seed: 42, -1, 1.5, 1e6.
_NUMBER: Final = re.compile(r"\s*([-+]?\d[\d.,_e^]*)?\s*")
#: This matches a game's number as PySolFC shows it: #1234, ms24 or 1234-5678.
_PYSOL_NUMBER: Final = re.compile(r"\s*(#\s*(ms)?\d[\d-]*|ms\d+|\d+(-\d+)+)\s*", re.IGNORECASE)

seed_option = click.option("--seed", type=SeedType(), help="A seed, in place of the argument.")


def argument_or_seed(text: str | None, seed: int | None, name: str) -> str:
    """Return an argument's text, or the --seed that stands in for it. Exactly one is needed."""
    request = f"give a {name} (a seed or a file) or --seed"
    if text is None and seed is None:
        raise click.UsageError(request)
    if text is not None and seed is not None:
        raise click.UsageError(f"{request}, not both")
    return str(seed) if text is None else text


def open_library(folder: Path | None, *, followed: bool = False) -> Library:
    """Return the library of saved games, which warns of each damaged file that it skips."""
    return Library(folder, warn=lambda fault: tell(f"skipped {fault}"), followed=followed)


def read_record(library: Library) -> Record:
    """Return the player's record, as the games in the folder give it."""
    return record_of(library.entries())


def record_of(entries: Iterable[Entry]) -> Record:
    """Return the player's record, as some saved games give it."""
    return Record(with_daily_date(entry.overview) for entry in entries)


def resolve_game(text: str, folder: Path | None, *, to_resume: bool = False) -> Path:
    """Return the file that a GAME argument means.

    A seed, or a daily deal's date, means the latest game of that deal. `to_resume` leaves out the
    games of policies, and prefers a game that is unfinished.
    """
    day = None if os.path.lexists(text) else day_in(text)
    seed = _seed_played_for(day, folder) if day else seed_in(text)
    if seed is None:
        return Path(text)
    library = open_library(folder)
    return library.latest_to_resume(seed) if to_resume else library.latest(seed)


def _seed_played_for(day: date, folder: Path | None) -> int | None:
    """Return the seed of the latest saved game of a day's daily deal, or raise SaveError."""
    for game, _ in reversed(Library(folder).entries()):
        # A daily seed starts with its date. That is tested first, since the full check is slow.
        if str(game.seed).startswith(f"{day:%Y%m%d}") and with_daily_date(game).daily == day:
            return game.seed
    raise SaveError(
        f"no saved game of that daily deal: play it with 'klondike --daily --date {day}'"
    )


def resolve_deal(
    text: str, changes: Changes, *, undo_limit: int | None = DEFAULT_UNDO_LIMIT
) -> Game:
    """Return a new game at the position that a DEAL argument means, with `changes` to its rules."""
    deal = _deal_by_number(text, changes) or read_deal(source_of(text), changes)
    return Game.from_position(deal.position, seed=deal.seed, undo_limit=undo_limit)


def resolve_deals(text: str, changes: Changes) -> list[Deal] | DealFile:
    """Return every deal that a DEAL argument means. A file may have several."""
    deal = _deal_by_number(text, changes)
    if deal:
        return [deal]
    # `read_deals` gives one result for each set of changes, and there is just one set here.
    (deals,) = read_deals(source_of(text), changes)
    return deals


def resolve_board(text: str, changes: Changes) -> PartialPosition:
    """Return the board that a DEAL argument means. Some of its cards may be unknown."""
    deal = _deal_by_number(text, changes) or read_deal(source_of(text), changes, allow_unknown=True)
    return deal.partial


def source_of(text: str) -> Source:
    """Return what to read for a file argument: the file's name, or standard input for `-`."""
    if text != "-":
        return text
    if is_terminal(sys.stdin):
        tell(f"paste or type it, then press {'Ctrl-Z and Enter' if os.name == 'nt' else 'Ctrl-D'}")
    return OpenFile("standard input", sys.stdin.buffer)


def _deal_by_number(text: str, changes: Changes) -> Deal | None:
    """Return the deal that a seed or a number such as kpat:7 names, or None for a file's name."""
    if not os.path.lexists(text):
        try:
            deal = numbered_deal(text, changes)
        except DealError as error:
            raise click.UsageError(str(error)) from None
        if deal:
            return deal
    seed = seed_in(text)
    if seed is None:
        return None
    return Deal(PartialPosition(seeds.deal(seed, rules_from(changes))), seed=seed)


def seed_in(text: str) -> int | None:
    """Return the seed that an argument gives, or None if it names a file.

    Plain digits are a seed even if a file has that name. A number as PySolFC shows it, such as
    #1234, counts only if no file has that name. A number that is no valid seed is a usage error,
    unless it names a file.
    """
    is_file = os.path.lexists(text)
    is_pysol_number = _PYSOL_NUMBER.fullmatch(text) is not None and not is_file
    if not _NUMBER.fullmatch(text) and not is_pysol_number:
        return None
    try:
        return seeds.parse_seed(text)
    except DealError as error:
        if is_file:
            return None
        raise click.UsageError(str(error)) from None
