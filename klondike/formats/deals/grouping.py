"""Step 2 of reading: where each deal of a file ends, and which titles and rules go with it.

A deal ends when the next line of cards cannot be a part of it: the deal is full, it has that pile
already, or the line is in another form. The lines between two deals are then shared out.
"""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals import decks
from klondike.formats.deals.piles import foundation_heights
from klondike.formats.deals.types import COMMENT, SIMPLEST_FORM, THE_REST, Line, Role
from klondike.values.cards import DECK
from klondike.values.state import COLUMNS

#: The roles of the lines that make up a typed board.
_BOARD_ROLES: Final = (Role.COLUMN, Role.STOCK, Role.WASTE, Role.HOME, Role.HEADING)
#: No deal takes more lines than this, even with a line for each digit.
_MOST_LINES: Final = 200
#: The line above a mail's signature. It looks like an empty column, but is skipped if none fits.
_SIGNATURE_MARK: Final = "--"
#: The words that make a line a deal's title, with its number if it has one: "My game", "Deal 2".
_TITLE: Final = re.compile(r"\b(?:deal|game|board)\W*(?P<number>\d+\b(?! card))?", re.IGNORECASE)
#: The line "DrawCount: 3", which sigoden's solver puts under its board.
_DRAW_COUNT: Final = re.compile(r"\s*draw.?count", re.IGNORECASE)


def group_into_deals(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """Yield the lines of each deal in turn."""
    deal = _OpenDeal()
    # These lines have no cards, and wait for the next line of cards to show where they belong.
    waiting: list[Line] = []
    for line in lines:
        if len(deal.lines) + len(waiting) > _MOST_LINES:
            raise not_a_deal(waiting[0] if waiting else line)
        # "--" is an empty column if the deal has room for one, or else starts a mail's signature.
        if line.text.strip() == _SIGNATURE_MARK and not deal.accepts([line]):
            continue
        if not has_cards(line):
            waiting.append(line)
            continue
        if line.role is not Role.DIGITS and deal.is_only_a_number():
            # A number such as "42" was taken for the start of a deck of digits. No more digits
            # follow, so it is really a title for the deal on this line.
            waiting = deal.take_back_as_titles() + waiting
        if not deal.accepts([*waiting, line]):
            cut = _where_to_cut(deal, waiting, line)
            yield deal.lines + waiting[:cut]
            deal, waiting = _OpenDeal(), waiting[cut:]
        deal.add(waiting, line)
        waiting = []
    if deal.lines or waiting:
        yield deal.lines + waiting


class _OpenDeal:
    """The lines of a deal whose end has not been found yet. Its last line has cards."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        #: A key from `_unique_part` for each pile or heading that the deal may have only once.
        self.parts: set[Hashable] = set()
        #: How many cards the deal has so far, or how many digits if it is written as digits.
        self._size = 0

    def add(self, lines_above: list[Line], line: Line) -> None:
        """Add a line of cards, with the lines above it that have none."""
        for new_line in (*lines_above, line):
            self.lines.append(new_line)
            if part := _unique_part(new_line):
                self.parts.add(part)
        self._size += _size(line)

    def accepts(self, new_lines: list[Line]) -> bool:
        """Return whether `new_lines` can continue this deal. Only the last of them has cards.

        Digits can continue a deck that has room for them. A pile can continue a board that is not
        yet complete, unless a pile or a heading would be repeated.
        """
        if not self.lines:
            return True
        last, line = self.lines[-1], new_lines[-1]
        if last.role is Role.DIGITS and line.role is Role.DIGITS:
            # A label such as "Deal:" starts another deck.
            return not line.label and self._size + len(line.digits) <= decks.DECK_LENGTH
        if last.role not in _BOARD_ROLES or line.role not in _BOARD_ROLES:
            return False
        if any(_unique_part(new_line) in self.parts for new_line in new_lines):
            return False
        # A line such as "Stock: unknown" lists no cards, so even a full deal has room for it.
        if self._size < len(DECK) or line.label == THE_REST:
            return True
        # A deal that has all its cards may still lack an empty column.
        columns = sum(own.role is Role.COLUMN for own in self.lines)
        return not line.cards and columns < COLUMNS

    def is_only_a_number(self) -> bool:
        """Return whether the deal so far is only a number that is short enough to be a seed."""
        if not self.lines:
            return False
        return self._size <= decks.LONGEST_SEED and may_be_seed(self.lines[-1])

    def take_back_as_titles(self) -> list[Line]:
        """Empty the deal, and return its lines marked as plain text, to serve as titles."""
        titles = [line._replace(role=Role.TEXT) for line in self.lines]
        self.lines = []
        self._size = 0
        return titles


def has_cards(line: Line) -> bool:
    """Return whether a line gives some of a deal's cards.

    An empty column and a line such as "Stock: unknown" also count, though they name no card.
    """
    if line.role in _BOARD_ROLES:
        return bool(line.cards) or line.role is Role.COLUMN or line.label == THE_REST
    return line.role is not Role.TEXT


def may_be_seed(line: Line) -> bool:
    """Return whether a line is a number that is short enough to be a seed."""
    return line.role is Role.DIGITS and len(line.digits) <= decks.LONGEST_SEED


def may_be_title_of_file(line: Line) -> bool:
    """Return whether a line above the first deal may be a title for the whole file.

    A comment or a title such as "My game" may be. A numbered title, such as "Deal 1", may not.
    """
    if line.role is not Role.TEXT:
        return False
    if title := _TITLE.search(line.text):
        return not title["number"]
    return line.label == COMMENT


def not_a_deal(line: Line) -> DealError:
    """Return the error for a line of text that no cards follow."""
    return DealError(
        f"line {line.number} is not a deal or a part of one: {line.text.strip()!r:.40} "
        f"({SIMPLEST_FORM})"
    )


def _size(line: Line) -> int:
    """Return how many cards a line accounts for, or how many digits it has."""
    if line.role is Role.DIGITS:
        return len(line.digits)
    if line.role is Role.HOME:
        return sum(foundation_heights(written.card for written in line.cards if written.card))
    return len(line.cards)


def _unique_part(line: Line) -> Hashable | None:
    """Return a key for a line that a deal has only once, such as its stock, or None for others."""
    if line.role is Role.HEADING:
        return line.text.strip()
    is_numbered_pile = line.pile is not None and line.role in _BOARD_ROLES
    if is_numbered_pile or line.role in (Role.STOCK, Role.WASTE):
        return line.role, line.pile
    if line.label == "foundations" and not line.cards:
        return Role.HOME
    return None


def _where_to_cut(above: _OpenDeal, between: list[Line], below: Line) -> int:
    """Return how many of the lines between two deals go with the deal above.

    The cut is made as late as possible. If that would give a line of rules to the deal above, a
    gap (a blank line or a plain comment) is preferred as the place to cut. A line of rules that
    could still go with either deal is refused.
    """
    if not between:
        return 0
    gaps = _cuts_at_gaps([above.lines[-1], *between, below])
    latest = _latest_cut(above, between, gaps)
    if not any(line.rules for line in between[:latest]):
        return latest
    cuts = [gap for gap in gaps if gap <= latest]
    if not cuts:
        # There is no gap. If some line must go with the deal below, the cut is just above that
        # line. Otherwise the cut could be anywhere from the first line to the last.
        cuts = [latest] if latest < len(between) else [0, latest]
    # The lines between the first and the last possible cut could go with either deal.
    for line in between[cuts[0] : cuts[-1]]:
        # One solver prints "DrawCount: 3" under its board, so that line goes with the board above.
        ends_board = above.lines[-1].role in _BOARD_ROLES and bool(_DRAW_COUNT.match(line.text))
        if line.rules and not ends_board:
            raise DealError(
                f"line {line.number} may go with the deal above it or the one below: "
                "put a blank line between deals, and none within one"
            )
    return cuts[-1]


def _cuts_at_gaps(lines: list[Line]) -> list[int]:
    """Return the index of each line that has a blank line or a plain comment under it.

    Such lines are not in `lines`, so they show only as a jump in the line numbers.
    """
    cuts = []
    for index, (upper, lower) in enumerate(pairwise(lines)):
        end_of_upper = upper.number + upper.text.count("\n")
        if lower.number > end_of_upper + 1:
            cuts.append(index)
    return cuts


def _latest_cut(above: _OpenDeal, between: list[Line], gaps: list[int]) -> int:
    """Return the most lines of `between` that can belong to the deal above them.

    The count stops at the first line that repeats a rule or a pile of that deal, or that starts the
    next deal. `gaps` has the index of each line that follows a blank line or a plain comment.
    """
    taken = above.parts | {name for line in above.lines for name, _ in line.rules}
    for index, line in enumerate(between):
        ends_paragraph = index not in gaps and index + 1 in gaps
        given = _rules_or_part(line)
        if given & taken or _starts_next_deal(line, above, ends_paragraph):
            return index
        taken |= given
    return len(between)


def _rules_or_part(line: Line) -> set[Hashable]:
    """Return the names of the rules on a line, or else the key of its pile or heading.

    A deal has each of these only once, so a repeat shows that the next deal has begun.
    """
    if line.rules:
        return {name for name, _ in line.rules}
    part = _unique_part(line)
    return {part} if part else set()


def _starts_next_deal(line: Line, above: _OpenDeal, ends_paragraph: bool) -> bool:
    """Return whether a line between two deals must go with the deal below it.

    `ends_paragraph` says that the line has a gap, such as a blank line, under it and none above it.
    """
    if line.role is Role.HEADING:
        return True
    if line.role is not Role.TEXT:
        # The line is an empty pile. It can go with the deal above only if that is written as piles.
        return above.lines[-1].role not in _BOARD_ROLES
    if not line.rules:
        return True
    # The line states rules. As a title or a comment it goes below, unless it ends a paragraph.
    is_title = line.label == COMMENT or bool(_TITLE.search(line.text))
    return is_title and not ends_paragraph
