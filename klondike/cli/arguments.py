"""GAME and DEAL arguments, each of which is a number, a file, or `-` for standard input."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from klondike.advice.dealing import with_daily_date
from klondike.cli.options import SeedType, day_in
from klondike.cli.streams import is_terminal, tell
from klondike.engine.game import DEFAULT_UNDO_LIMIT, Game
from klondike.errors import DealError, KlondikeError, SaveError
from klondike.formats.deals import Deal
from klondike.formats.files import Source
from klondike.saves import Library
from klondike.saves.library import Entry
from klondike.saves.named_deals import deal_by_number, seed_named_by, standard_input
from klondike.saves.sources import DealFile, read_deal, read_deals
from klondike.saves.statistics import Record
from klondike.values.rules import Changes
from klondike.values.state import PartialPosition

if TYPE_CHECKING:
    from klondike.simulation.seeds import Seeds

#: This matches a range of seeds, such as 1-100.
_RANGE: Final = re.compile(r"\s*[0-9]+-[0-9]+\s*")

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


def resolve_game(text: str, folder: Path | None, *, resume_with: Changes | None = None) -> Path:
    """Return the file that a GAME argument means.

    A seed, or a daily deal's date, means the latest game of that deal. To resume it, give
    `resume_with` the rules from any flags. That leaves out the games of policies, and prefers a
    game that has those rules and is unfinished.
    """
    day = None if os.path.lexists(text) else day_in(text)
    seed = _seed_played_for(day, folder) if day else seed_in(text)
    if seed is None:
        return Path(text)
    library = open_library(folder)
    if resume_with is None:
        return library.latest(seed)
    return library.latest_to_resume(seed, resume_with)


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
    return standard_input()


def seed_range_in(text: str) -> Seeds | None:
    """Return the seeds of a range such as 1-100, or None for any other argument."""
    # A file that happens to be named like a range is read as a file.
    if not _RANGE.fullmatch(text) or os.path.lexists(text):
        return None
    from klondike.simulation.seeds import parse_seeds

    with as_usage_error(DealError):
        return parse_seeds(text)


def seed_in(text: str) -> int | None:
    """Return the seed that an argument gives, or None if it names a file."""
    with as_usage_error(DealError):
        return seed_named_by(text)


def _deal_by_number(text: str, changes: Changes) -> Deal | None:
    """Return the deal that an argument's number names, or None if it names a file."""
    with as_usage_error(DealError):
        return deal_by_number(text, changes)


@contextmanager
def as_usage_error(kind: type[KlondikeError]) -> Iterator[None]:
    """Report an error of this kind as a mistake in the command, and not as bad data."""
    try:
        yield
    except kind as error:
        raise click.UsageError(str(error)) from None
