"""Remarks, which are a deal file's titles and comments, and the rules that they may state.

A comment follows "#", "//" or "/*". A title is a line of words with no such sign and no pile.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Final

from klondike.errors import DealError
from klondike.formats import heading
from klondike.formats.deals.spellings import any_case
from klondike.formats.deals.tokens import TOP_FIRST_NOTE, TOP_LAST_NOTE
from klondike.formats.deals.types import Line, Order, Role
from klondike.formats.rule_phrases import StatedRules

_COMMENT_MARK: Final = any_case(r"#|//|/\*")
#: A word with a "#" that starts no comment: "Game #12", "T#3:".
_WORD_WITH_NUMBER_SIGN: Final = any_case(r"[a-z]{3}:? ?#(?=\d++\b)|[a-z] ?#(?=\d\d? ?:)")
#: A line up to its last "##" that is a card's back: the "3: ## ##" of "3: ## ## 2S".
_UP_TO_LAST_CARD_BACK: Final = any_case(
    # A "##" alone or with words after it is a comment, unless those words are another label.
    r"(?!##$|(?:\s*+##|[^#]*+##(?!.*:)).*[a-z]{3})"
    r"(?:[^#]*+##(?!#))+"
)

#: The words for a pile that usually starts with its top card.
_STOCK_WORDS: Final = any_case(r"\b(?:stock|talon|deck|next card|drawn)")
#: The words for the piles that usually end with their top cards.
_OTHER_PILE_WORDS: Final = any_case(r"\b(?:waste|foundation|tableau|column|face.?up|playable)")
#: The words that may be about any pile.
_ANY_PILE_WORDS: Final = any_case(r"\b(?:piles?|cards|(?:top|last) card)\b")
#: Words about a pile's order. Those that name an order are in the group of that name.
_ORDER_WORDS: Final = any_case(
    rf"\b(?:(?P<TOP_FIRST>{TOP_FIRST_NOTE}|top to bottom)"
    rf"|(?P<TOP_LAST>{TOP_LAST_NOTE}|last card is)"
    r"|(?:in )?revers(?:ed?|ing)(?: order)?|backwards?|right.to.left|from the right)\b"
)
_END_OF_CLAUSE: Final = re.compile(r"[,;.]")


def split_comment(line: str) -> tuple[str, str]:
    """Return the text before a line's "#", "//" or "/*", and the comment after that sign.

    The "#" of "Game #12" starts no comment, and nor does a "##" that stands for a face-down card.
    """
    if not _COMMENT_MARK.search(line):
        return line, ""
    without_number_signs = _WORD_WITH_NUMBER_SIGN.sub(
        lambda word: word.group().replace("#", " "), line
    )
    # A comment can start only after the last "##" that is a face-down card.
    card_backs = _UP_TO_LAST_CARD_BACK.match(without_number_signs)
    search_start = card_backs.end() if card_backs else 0
    mark = _COMMENT_MARK.search(without_number_signs, search_start)
    if not mark:
        return line, ""
    return line[: mark.start()], line[mark.end() :]


def rules_in_remark(text: str, piles_on_line: Sequence[Line] = ()) -> StatedRules:
    """Return the rules in a title or a comment. Refuse one that says that a pile is reversed."""
    _refuse_unusual_order(text, piles_on_line)
    return heading.rules_in(text)


def _refuse_unusual_order(remark: str, piles_on_line: Sequence[Line]) -> None:
    """Refuse a title or a comment that gives a pile an unusual order, such as "stock reversed".

    A stock usually starts with its top card, and any other pile ends with it. The pile meant is the
    one that the text names, or else the one on its line. A text such as "(bottom to top)", which
    names no pile, may be about any.
    """
    usual_orders = _usual_orders_of_named_piles(remark)
    if not usual_orders:
        usual_orders = {_usual_order(pile) for pile in piles_on_line if pile.cards}
    if not usual_orders and not _may_be_about_any_pile(remark):
        return
    for clause in _END_OF_CLAUSE.split(remark):
        expected = _usual_orders_of_named_piles(clause) or usual_orders
        for words in _ORDER_WORDS.finditer(clause):
            # The group that matched is named for an Order. Words such as "reversed" have no group,
            # and are always refused. So is an order that may be about both kinds of pile.
            stated = Order[words.lastgroup] if words.lastgroup else Order.UNKNOWN
            if expected != {stated}:
                raise DealError(
                    f"{words.group()!r} may give the order of a pile: "
                    "put that in the pile's label, as in 'Stock (next card last):'"
                )


def _may_be_about_any_pile(remark: str) -> bool:
    """Return whether a remark speaks of piles in general, or has nothing but words of order."""
    return bool(_ANY_PILE_WORDS.search(remark) or _ORDER_WORDS.fullmatch(remark.strip(" \t()[].")))


def _usual_order(pile: Line) -> Order:
    """Return the order in which people usually write this kind of pile."""
    return Order.TOP_FIRST if pile.role is Role.STOCK else Order.TOP_LAST


def _usual_orders_of_named_piles(text: str) -> set[Order]:
    """Return the usual order of each pile that a text names."""
    orders = set()
    if _STOCK_WORDS.search(text):
        orders.add(Order.TOP_FIRST)
    if _OTHER_PILE_WORDS.search(text):
        orders.add(Order.TOP_LAST)
    return orders
