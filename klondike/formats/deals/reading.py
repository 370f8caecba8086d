"""The boards in a text: `statements` reads its lines, and `grouping` gathers those of a deal."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any, Final

from klondike.errors import DealError
from klondike.formats.deals import deck, jsontext, numbered, piles, position, solvitaire
from klondike.formats.deals.board import Board, checked_board
from klondike.formats.deals.grouping import (
    PILES,
    WORDS,
    grouped,
    has_cards,
    may_be_seeds,
    not_understood,
)
from klondike.formats.deals.statements import Role, Statement, classified
from klondike.formats.deals.unknowns import told_apart
from klondike.formats.files import Warn, passed_over
from klondike.values.rules import Changes

_MOST_WARNINGS: Final = 10
_CHAT: Final = re.compile(r"[^\d:=]+")


def boards(
    lines: Iterable[str], changes: Changes, warn: Warn, allow_unknown: bool
) -> Iterator[tuple[Board, int, int]]:
    """Each board, with its number and its line."""
    groups = grouped(classified(lines))
    number, warned = 0, set[str]()
    for number, group in enumerate(groups, 1):
        line = next(filter(has_cards, group), group[0]).number
        notes: list[str] = []
        try:
            board = _board(group, changes, notes.append)
            if board.unknown and not allow_unknown:
                raise DealError(
                    f"{board.unknown} of its cards {'is' if board.unknown == 1 else 'are'} "
                    "unknown: for the best move on such a board, use 'klondike advise'"
                )
        except DealError as fault:
            hint = "; a file of seeds goes in 'simulate --seeds @FILE'" * may_be_seeds(group)
            error = f"{fault}{hint}"
            if number == 1 and not _has_more(groups):
                raise DealError(error) from None
            raise DealError(f"deal {number}, on line {line}: {error}") from None
        if notes and (note := "; ".join(notes)) not in warned and len(warned) < _MOST_WARNINGS:
            warned.add(note)
            warn(note + ("; further warnings are left out" * (len(warned) == _MOST_WARNINGS)))
        yield board, number, line
    if not number:
        raise DealError("the file is empty but for blank lines and comments")


def _has_more(groups: Iterator[list[Statement]]) -> bool:
    try:
        return any(groups)
    except DealError:
        return True


def _board(group: list[Statement], changes: Changes, warn: Warn) -> Board:
    body = list(filter(has_cards, group))
    if not body:
        raise not_understood(group[0])
    _check_words(group, body[0], warn)
    rules: dict[str, Any] = {}
    match body[0].role:
        case Role.JSON:
            board, rules = _from_json(body[0], warn)
        case Role.DIGITS:
            board = deck.read("".join(line.text for line in body))
        case Role.NUMBERED:
            board = numbered.read(body[0].text)
        case _:
            board = piles.read(told_apart([line for line in group if line.role in PILES]), warn)
    for line in group:
        for name, value in line.rules.items():
            if rules.setdefault(name, value) != value:
                raise DealError(f"line {line.number} gives {name} a second value")
    return checked_board(board, {**rules, **changes})


def _check_words(group: list[Statement], first: Statement, warn: Warn) -> None:
    """Any words may head a board of piles, and chat may follow it. Others could be a slip."""
    last = max(line.number for line in group if has_cards(line))
    words = [line for line in group if line.role in WORDS]
    for line in words:
        is_chat = line.number > last and _CHAT.fullmatch(line.text)
        if (line.number > first.number and not is_chat) or (
            line.role is Role.OTHER and first.role not in PILES
        ):
            raise not_understood(line)
    if unknown := [line.text for line in words if line.role is Role.OTHER]:
        warn(passed_over("line", unknown))


def _from_json(line: Statement, warn: Warn) -> tuple[Board, dict[str, Any]]:
    # Each reader takes out the keys that it knows.
    fields = jsontext.parse(line.text, line.number)
    rules = jsontext.take_rules(fields)
    if solvitaire.COLUMNS_KEY not in fields:
        board, rules = position.read(fields, rules)
    elif "columns" in fields:
        raise DealError(f'it has both "columns" and "{solvitaire.COLUMNS_KEY}": keep one')
    else:
        board = solvitaire.read(fields)
    if fields:
        warn(passed_over("key", fields))
    return board, rules
