"""Question marks that are run together, where each card may have one of them or two."""

from __future__ import annotations

import re
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals import piles
from klondike.formats.deals.board import checked_board
from klondike.formats.deals.statements import Statement, statement_of
from klondike.formats.files import unheard

_RUN: Final = re.compile(r"\?+")


def told_apart(lines: list[Statement]) -> list[Statement]:
    """A board's piles. They were read with `??` as one card, which a longer run puts in doubt."""
    if not any("???" in line.text for line in lines):
        return lines
    singly = [statement_of(line.number, _spaced(line.text)) for line in lines]
    # A mark that is a whole pile may stand for all of the stock, however cards are written.
    runs = (run for line in lines for run in _RUN.findall(line.text.removesuffix(": ?")))
    if any(len(run) % 2 for run in runs) or not _is_whole(lines):
        return singly
    if _is_whole(singly):
        raise DealError("'????' may be two cards or four: put a space after each unknown card")
    return lines


def _spaced(text: str) -> str:
    return _RUN.sub(lambda run: " ".join(run[0]), text)


def _is_whole(lines: list[Statement]) -> bool:
    try:
        checked_board(piles.read(lines, unheard), {})
    except DealError:
        return False
    return True
