"""`klondike games`"""

from __future__ import annotations

import json
import time
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Final

import click

from klondike.advice.dealing import dated
from klondike.cli.arguments import open_library
from klondike.cli.options import dir_option
from klondike.cli.phrases.rules import amount
from klondike.formats.files import printable
from klondike.formats.json_output import seed_json
from klondike.saves.contents import MICROSECONDS, Overview
from klondike.saves.library import Entry
from klondike.saves.statistics import Record
from klondike.values.rules import Rules, rule_fields

_HEADINGS: Final = ("Seed", "Draw", "Date", "Moves", "Score", "Result", "Player", "Rules")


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
        click.echo(_table([_row(dated(entry.overview), record) for entry in entries]))
        click.echo(f"\nSaved in {printable(library.folder)}")
        click.echo("klondike stats totals the games that you played in a terminal.")
    else:
        click.echo(f"No saved games in {printable(library.folder)}. Start one with: klondike play")


def _fields(entry: Entry, record: Record) -> dict[str, object]:
    game = dated(entry.overview)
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
        "daily": game.daily and str(game.daily),
    }


def _player(game: Overview) -> str:
    return game.policy or ("script" if game.seconds is None else "you")


def _table(rows: list[tuple[str, ...]]) -> str:
    columns = zip(_HEADINGS, ">><>><<<", *rows, strict=True)
    padded = [
        [f"{cell:{side}{width}}" for cell in (heading, *cells)]
        for heading, side, *cells in columns
        # A newcomer's games all have the default rules and one player.
        if not {"", "you"}.issuperset(cells)
        for width in [max(len(heading), *map(len, cells))]
    ]
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))


def _row(game: Overview, record: Record) -> tuple[str, ...]:
    seed = "none" if game.seed is None else str(game.seed)
    if game.daily:
        seed = f"daily {game.daily}"
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.saved // MICROSECONDS))
    result = {"playing": "unfinished"}.get(game.status, game.status)
    if game.status == "won" and game.seconds is not None and record.had_help(game):
        result = "won with help"
    draw, others = _rule_cells(game.rules)
    score = amount(game.score, game.rules)
    return seed, draw, date, str(game.moves), score, result, printable(_player(game)), others


@cache
def _rule_cells(rules: Rules) -> tuple[str, str]:
    _, draw, *others = str(rules).split()
    return draw, " ".join(others)
