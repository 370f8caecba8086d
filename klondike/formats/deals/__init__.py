"""Deals as files: our position JSON, and the formats of other solitaire programs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals import deck, jsontext, position, pysol, solvitaire
from klondike.formats.files import Warn, passed_over, unheard
from klondike.formats.text import unquote
from klondike.values.checks import checked
from klondike.values.rules import Changes
from klondike.values.state import Position

__all__ = ["FORMATS", "parse_deal", "write_deal"]

_WRITERS: Final[dict[str, Callable[[Position], str]]] = {
    "position": position.write,
    "solvitaire": solvitaire.write,
    "pysol": pysol.write,
    "deck": deck.write,
}
FORMATS: Final = tuple(_WRITERS)
# A deal takes about a thousand characters.
_MAX_LENGTH: Final = 200_000


def parse_deal(text: str, changes: Changes | None = None, warn: Warn = unheard) -> Position:
    """The position in a text, whose format is told by its content."""
    if len(text) > _MAX_LENGTH:
        raise DealError(f"not a deal: it is over {_MAX_LENGTH:,} characters long")
    text = unquote(text)
    lines = (line.partition("#")[0].strip() for line in text.split("\n"))
    at, rules = _parse([line for line in lines if line], text, warn)
    return checked(at, {**rules, **(changes or {})})


def write_deal(at: Position, format_name: str) -> str:
    """A position in one of FORMATS, or a DealError if that format cannot hold it."""
    return _WRITERS[format_name](at)


def _parse(lines: list[str], text: str, warn: Warn) -> tuple[Position, Changes]:
    if not lines:
        raise DealError("the file is empty but for blank lines and comments")
    if lines[0].startswith(("{", "[", "//", "/*")):
        fields = jsontext.parse(text)
        rules = jsontext.take_rules(fields)
        known = ("columns", solvitaire.COLUMNS_KEY, "stock", "waste", "foundations", "foundation")
        if unknown := [key for key in fields if key not in (*known, "recycles")]:
            warn(passed_over("key", unknown))
        reader = solvitaire if solvitaire.COLUMNS_KEY in fields else position
        return reader.read(fields), rules
    if pysol.matches(lines):
        return pysol.read(lines), {}
    if deck.matches(lines):
        return deck.read(lines), {}
    raise DealError(
        "not a deal: expected position or Solvitaire JSON, a PySol board with a 'Talon:' line, "
        "or a deck of 156 digits"
    )
