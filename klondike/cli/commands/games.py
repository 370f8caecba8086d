"""`klondike games`"""

from __future__ import annotations

import json
import time
from datetime import UTC, datetime
from pathlib import Path
from typing import Final

import click

from klondike.cli.arguments import open_library
from klondike.cli.options import dir_option
from klondike.cli.render.words import counted
from klondike.formats.files import printable
from klondike.saves.contents import MICROSECONDS, Overview
from klondike.saves.library import Entry
from klondike.saves.totals import Totals, add_up

_HEADINGS: Final = ("Seed", "Draw", "Date", "Moves", "Score", "Result")


@click.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, with file names.")
@dir_option
def games(as_json: bool, folder: Path | None) -> None:
    """List saved games, the latest last, with totals."""
    library = open_library(folder)
    entries = library.entries()
    overviews = [entry.overview for entry in entries]
    totals = add_up(overviews)
    if as_json:
        click.echo(json.dumps({"games": list(map(_fields, entries)), "totals": totals._asdict()}))
    elif entries:
        click.echo(f"{_table(overviews)}\n\n{_in_words(totals)}")
        click.echo(f"Saved in {printable(library.folder)}")
    else:
        click.echo(f"No saved games in {printable(library.folder)}. Start one with: klondike play")


def _fields(entry: Entry) -> dict[str, object]:
    game = entry.overview
    return {
        "seed": game.seed,
        "draw": game.draw,
        "date": datetime.fromtimestamp(game.saved // MICROSECONDS, UTC).isoformat(),
        "moves": game.moves,
        "score": game.score,
        "result": game.status,
        "file": entry.file,
    }


def _table(overviews: list[Overview]) -> str:
    rows = [_HEADINGS, *map(_row, overviews)]
    seed, draw, date, moves, score, _ = (max(map(len, cells)) for cells in zip(*rows, strict=True))
    layout = f"{{:>{seed}}}  {{:>{draw}}}  {{:{date}}}  {{:>{moves}}}  {{:>{score}}}  {{}}"
    return "\n".join(layout.format(*row) for row in rows)


def _row(game: Overview) -> tuple[str, ...]:
    seed = "none" if game.seed is None else str(game.seed)
    date = time.strftime("%Y-%m-%d %H:%M", time.localtime(game.saved // MICROSECONDS))
    result = "unfinished" if game.status == "playing" else game.status
    return seed, str(game.draw), date, str(game.moves), str(game.score), result


def _in_words(totals: Totals) -> str:
    words = (
        f"{counted(totals.played, 'game')} played, {counted(totals.wins, 'win')} "
        f"({totals.wins / totals.played:.0%}). Streak {totals.streak}, best {totals.best_streak}."
    )
    scores = ", ".join(f"{score} at draw {draw}" for draw, score in totals.best_scores.items())
    return f"{words}\nBest score: {scores}." if scores else words
