"""Where one deal of a file ends and the next begins."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals import deck
from klondike.formats.deals.statements import Role, Statement
from klondike.values.cards import DECK
from klondike.values.state import COLUMNS

PILES: Final = (Role.COLUMN, Role.STOCK, Role.WASTE, Role.HOME)
WORDS: Final = (Role.TITLE, Role.OTHER)
# No deal takes more, though it has a line for each digit.
_MOST_LINES: Final = 200
_LONGEST_SEED: Final = 21


def has_cards(line: Statement) -> bool:
    """Whether a line is part of a deal's cards. Any other may go with the deal above or below."""
    if line.role in PILES:
        return line.role is Role.COLUMN or bool(line.cards)
    return line.role not in (Role.RULES, *WORDS)


def not_understood(line: Statement) -> DealError:
    return DealError(
        f"line {line.number} is not a deal or a part of one: {line.text!r:.40} "
        "(a deal is JSON, 156 digits, or a 'Talon:' line and seven columns; # starts a comment)"
    )


def grouped(lines: Iterable[Statement]) -> Iterator[list[Statement]]:
    """The lines of each deal in turn."""
    deal: list[Statement] = []
    between: list[Statement] = []
    for line in lines:
        if len(deal) + len(between) > _MOST_LINES:
            raise not_understood((between or [line])[0])
        if not has_cards(line):
            between.append(line)
            continue
        if line.role in PILES and _is_bare_number(deal):
            deal, between = [], [*deal[:-1], deal[-1]._replace(role=Role.OTHER), *between]
        if deal and not _continues(deal, line):
            cut = _cut(deal, between, line)
            yield deal + between[:cut]
            deal, between = [], between[cut:]
        deal, between = [*deal, *between, line], []
    if deal or between:
        yield deal + between


def may_be_seeds(deal: list[Statement]) -> bool:
    """Whether what was taken for a deck is short numbers, one to a line."""
    return all(line.text.isdecimal() and len(line.text) <= _LONGEST_SEED for line in deal)


def _is_bare_number(deal: list[Statement]) -> bool:
    """Whether what began as a deck is only the number of the board below it."""
    if not deal or deal[-1].role is not Role.DIGITS:
        return False
    return sum(map(has_cards, deal)) == 1 and len(deal[-1].text) <= _LONGEST_SEED


def _continues(deal: list[Statement], line: Statement) -> bool:
    last = deal[-1]
    if line.role is last.role is Role.DIGITS:
        digits = (deck.digits(each.text) for each in (*deal, line) if each.role is Role.DIGITS)
        return not line.label and sum(map(len, digits)) <= deck.LENGTH
    if line.role not in PILES or last.role not in PILES or _repeats(line, deal):
        return False
    if sum(each.size for each in deal) < len(DECK):
        return True
    return not line.cards and sum(each.role is Role.COLUMN for each in deal) < COLUMNS


def _names(line: Statement) -> set[Hashable]:
    """What a line gives that a deal has only one of."""
    if line.pile is not None or line.role in (Role.STOCK, Role.WASTE):
        return {(line.role, line.pile)}
    return set(line.rules)


def _repeats(line: Statement, earlier: list[Statement]) -> bool:
    return bool(names := _names(line)) and any(names & _names(each) for each in earlier)


def _cut(above: list[Statement], between: list[Statement], below: Statement) -> int:
    """How many of the lines between two deals go with the first."""
    most = 0
    for line in between:
        foreign = line.role in PILES and above[-1].role not in PILES
        if foreign or line.role in WORDS or _repeats(line, above + between[:most]):
            break
        most += 1
    rules = [place for place in range(most) if between[place].role is Role.RULES]
    if not rules:
        return most
    lines = [above[-1], *between, below]
    # A blank line or a comment parts them, if anything does.
    gaps = [
        cut
        for cut in range(most + 1)
        if lines[cut + 1].number > lines[cut].number + lines[cut].text.count("\n") + 1
    ]
    cuts = gaps or ([most] if most < len(between) else [0, most])
    for place in rules:
        # The program that writes DrawCount puts it under its board.
        trails = above[-1].role in PILES and re.match("draw.?count", between[place].text, re.I)
        if cuts[0] <= place < cuts[-1] and not trails:
            raise DealError(
                f"line {between[place].number} may go with the deal above it or the one below: "
                "put a blank line between deals, and none within one"
            )
    return cuts[-1]
