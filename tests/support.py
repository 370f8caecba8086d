"""Helpers that tests of every layer share."""

import json
import subprocess
import sys
from pathlib import Path

from klondike import Card, Game, Position, Rules
from klondike.saves import sources
from klondike.values.cards import DECK, SUITS
from klondike.values.state import COLUMNS, Column

CASES = Path(__file__).parent / "cases"
KLONDIKE = [sys.executable, "-m", "klondike"]


def cases(name):
    return [json.loads(line) for line in (CASES / f"{name}.jsonl").read_text().splitlines()]


def played(case, **options):
    """The game that a case's moves lead to."""
    game = Game(case["seed"], draw=case.get("position", case)["draw"], **options)
    for move in case["moves"].split():
        game.play(move)
    return game


def read_deal(path):
    return sources.read_deal(str(path), {}).position


def cards(text):
    return tuple(Card(name) for name in text.split())


def position(*columns, stock="", waste="", **rules):
    """A position from columns written as "down cards | up cards". Cards left out are home."""
    piles = [text.rpartition("|") for text in (*columns, *[""] * (COLUMNS - len(columns)))]
    laid = tuple(Column(cards(down), cards(up)) for down, _, up in piles)
    out = set(cards(" ".join([*columns, stock, waste]).replace("|", " ")))
    heights = tuple(sum(c.suit == suit and c not in out for c in DECK) for suit in SUITS)
    return Position(None, laid, cards(stock), cards(waste), heights, rules=Rules(**rules))


def klondike(*args, keys="", **options):
    """Run the program as a user's script would."""
    command = [*KLONDIKE, *map(str, args)]
    return subprocess.run(
        command, input=keys, capture_output=True, encoding="utf-8", timeout=120, **options
    )


def position_of(fields):
    """A position from a case's JSON, read without the product's own parser."""
    columns = tuple(
        Column(*(tuple(map(Card, c[side])) for side in ("down", "up"))) for c in fields["columns"]
    )
    stock, waste = (tuple(map(Card, fields[pile])) for pile in ("stock", "waste"))
    return Position(
        fields["draw"], columns, stock, waste, tuple(map(fields["foundations"].get, SUITS))
    )
