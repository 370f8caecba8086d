"""GAME and DEAL arguments, each of which is a seed or a file."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import Final

import click

from klondike.cli.notices import tell
from klondike.cli.options import SeedType
from klondike.engine.game import DEFAULT_UNDO_LIMIT, Game, new_game
from klondike.errors import DealError
from klondike.formats.deals import parse_deal
from klondike.formats.files import parse_file, printable
from klondike.formats.text import decode
from klondike.saves import Library
from klondike.saves.loading import holds_game, parse_game, read_game
from klondike.values.checks import checked
from klondike.values.rules import Changes, rules_from
from klondike.values.seeds import parse_seed, true_seed

_NUMBER: Final = re.compile(r"\s*([-+]?\d[\d.,_e^]*)?\s*")

seed_option = click.option("--seed", type=SeedType(), help="A seed, in place of the argument.")


def one_argument(text: str | None, seed: int | None, name: str) -> str:
    """The text of an argument that --seed may stand in for."""
    if (text is None) == (seed is None):
        both = "" if text is None else ", not both"
        raise click.UsageError(f"give a {name} (a seed or a file) or --seed{both}")
    return str(seed) if text is None else text


def open_library(folder: Path | None) -> Library:
    """The folder of saved games, with a warning for each damaged file that is passed over."""
    return Library(folder, warn=lambda fault: tell(f"skipped {fault}"))


def resolve_game(text: str, folder: Path | None) -> Path:
    """The file that a GAME argument means. A seed means its latest saved game."""
    seed = _seed_in(text)
    return Path(text) if seed is None else open_library(folder).latest(seed)


def open_game(text: str, folder: Path | None) -> Game:
    """The game that a GAME argument means."""
    return read_game(resolve_game(text, folder), tell)


def resolve_deal(
    text: str, changes: Changes, *, undo_limit: int | None = DEFAULT_UNDO_LIMIT
) -> Game:
    """A new game at the position that a DEAL argument means. `changes` override its rules."""
    if (seed := _seed_in(text)) is not None:
        return new_game(seed, rules_from(changes), undo_limit)

    def warn(note: str) -> None:
        tell(f"{printable(text)}: {note}")

    def parse(data: bytes) -> Game:
        if not holds_game(data):
            position = parse_deal(decode(data), changes, warn)
            return Game.from_position(position, undo_limit=undo_limit)
        state = parse_game(data, warn).state
        position = checked(state, changes)
        return Game.from_position(position, seed=true_seed(state), undo_limit=undo_limit)

    return parse_file(text, parse, DealError)


def _seed_in(text: str) -> int | None:
    """The seed, or None for a file. Digits are a seed even if a file has that name."""
    if not _NUMBER.fullmatch(text):
        return None
    try:
        return parse_seed(text)
    except DealError as error:
        if os.path.lexists(text):
            return None
        raise click.UsageError(str(error)) from None
