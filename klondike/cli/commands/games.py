"""`klondike games`, which lists the saved games as a table or as JSON."""

from __future__ import annotations

import json
import time
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Final

import click

from klondike.advice.dealing import with_daily_date
from klondike.cli.arguments import open_library
from klondike.cli.options import dir_option
from klondike.cli.phrases.rules import amount
from klondike.formats.files import printable
from klondike.formats.json_output import seed_json
from klondike.saves.library import Entry
from klondike.saves.saved_game import MICROSECONDS, Overview
from klondike.saves.statistics import Record
from klondike.values.rules import Rules, rule_fields

_HEADINGS: Final = ("Seed", "Draw", "Date", "Moves", "Score", "Result", "Player", "Rules")
_RIGHT_ALIGNED: Final = ("Seed", "Draw", "Moves", "Score")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with file names.")
@dir_option
def games(as_json: bool, folder: Path | None) -> None:
    """List saved games, the latest last. For their totals, see stats."""
    library = open_library(folder)
    entries = library.entries()
    record = Record(entry.overview for entry in entries)
    if as_json:
        click.echo(json.dumps({"games": [_fields(entry, record) for entry in entries]}))
    elif entries:
        click.echo(_table([_row(with_daily_date(entry.overview), record) for entry in entries]))
        click.echo(f"\nSaved in {printable(library.folder)}")
        click.echo("klondike stats totals the games that you played in a terminal.")
    else:
        click.echo(f"No saved games in {printable(library.folder)}. Start one with: klondike play")


def _fields(entry: Entry, record: Record) -> dict[str, object]:
    """Return one game's entry in the JSON listing."""
    game = with_daily_date(entry.overview)
    return {
        "seed": seed_json(game.seed),
        **rule_fields(game.rules),
        "date": datetime.fromtimestamp(game.saved // MICROSECONDS, UTC).isoformat(),
        "moves": game.moves,
        "score": game.score,
        "result": game.status,
        "player": _player(game),
        "helped": record.had_help(game),
        "file": entry.file,
        "daily": str(game.daily) if game.daily else None,
    }


def _player(game: Overview) -> str:
    """Return who played a game: a policy's name, "you", or "script" for keys from a pipe."""
    if game.policy:
        return game.policy
    # Only a game that was played in a terminal has a time.
    return "script" if game.seconds is None else "you"


def _table(rows: list[tuple[str, ...]]) -> str:
    """Return the rows as aligned text under their headings."""
    columns = []
    for heading, *cells in zip(_HEADINGS, *rows, strict=True):
        # The rules' column is left out if it is all blank, and the player's if it is all "you".
        if all(cell in ("", "you") for cell in cells):
            continue
        width = max(len(heading), *map(len, cells))
        align = str.rjust if heading in _RIGHT_ALIGNED else str.ljust
        columns.append([align(cell, width) for cell in (heading, *cells)])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _row(game: Overview, record: Record) -> tuple[str, ...]:
    """Return a game's cells, in the order of the headings."""
    seed = "none" if game.seed is None else str(game.seed)
    if game.daily:
        seed = f"daily {game.daily}"
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.saved // MICROSECONDS))
    draw, other_rules = _rule_cells(game.rules)
    score = amount(game.score, game.rules)
    player = printable(_player(game))
    return seed, draw, date, str(game.moves), score, _result(game, record), player, other_rules


def _result(game: Overview, record: Record) -> str:
    """Return a game's entry in the Result column, such as "unfinished" or "won with help"."""
    if game.status == "playing":
        return "unfinished"
    played_in_terminal = game.seconds is not None
    if game.status == "won" and played_in_terminal and record.had_help(game):
        return "won with help"
    return game.status


@cache
def _rule_cells(rules: Rules) -> tuple[str, str]:
    """Return the draw and the other rules: "draw 3 passes 2" gives "3" and "passes 2"."""
    _, draw, *others = str(rules).split()
    return draw, " ".join(others)
