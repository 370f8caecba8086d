"""What each line of a deal file is: piles, a deck, a title or a comment.

This is the third of the rules in `formats.heading`: a line that names a pile is read or refused,
and never skipped. The line is split at its labels, and `tokens` reads each pile.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Final

from klondike.errors import DealError
from klondike.formats import heading
from klondike.formats.deals import decks
from klondike.formats.deals.tokens import (
    LONGEST_LINE,
    NTH,
    PILE_NAMES,
    TOP_FIRST,
    TOP_LAST,
    Line,
    Role,
    pattern,
    pile_line,
)
from klondike.values.state import COLUMNS

_COMMENT: Final = pattern(r"#|//|/\*")
# A "#" starts no comment in "Pile #3:" or "Game #12".
_NUMBER_SIGN: Final = pattern(r"[a-z]{3}:? ?#(?=\d++\b)|[a-z] ?#(?=\d\d? ?:)")
# Nor does "##" as a card's back. Words after it make it a comment, unless they are another label.
_CARD_BACKS: Final = pattern(r"(?!##$|(?:\s*+##|[^#]*+##(?!.*:)).*[a-z]{3})(?:[^#]*+##(?!#))+")

# "1 2 3 ..." or "T1 T2 T3 ...", or the letters that MinimalKlondike puts above its two rows.
_COLUMN_NAMES: Final = pattern(
    r"\W*+(?:([a-z]*+ ?)1"
    + "".join(rf"\W++\1[{n}]" for n in range(2, COLUMNS + 1))
    + r"|a +b +c +d +e(?: +f +g)?|f +g +h +i +j +k +l)\W*+"
)
_DECK_LABEL: Final = pattern(r"\W*+(?:(?:deal|deck|game) ?#?\d* ?[:=]|(?:deal|deck) )?")
_SEPARATORS: Final = pattern(r"""[\s,;"'`]+""")
# Too many digits for a seed or a date: a deck, whatever else has got in among them.
_MANY_DIGITS: Final = pattern("[0-9]{22}")

_PILE_WORD: Final = r"(?:stock|talon|waste|foundation|tableau|column)s?"
_PILE_LABEL: Final = (
    # Any name with a colon. A word after a plain one is part of the label, as in "Stock size:".
    rf"(?<!\w)(?:{NTH} )?"
    rf"(?:{_PILE_WORD}(?: |/| and | ?[&+] ?)[a-z]++|{'|'.join(PILE_NAMES.values())})"
    r"(?:[ _.#]{0,3}\d\d?| [a-g])?[*_ ]*+(?:\([^()]{0,80}+\)[*_ ]*+)?[:=]"
    # A plain name needs no colon before its count or its card.
    r"|\b(?:stock|talon|waste|foundations?) ++(?=[\d?]|[atjqk][cdhs♣♦♥♠](?!\w))"
)
_NAMES_PILE: Final = pattern(rf"\b{_PILE_WORD}\b|{_PILE_LABEL}")
_COLUMN_NUMBER: Final = pattern(r"(?<![^\s|,;])[1-7]:(?!\d\d\b)")
#: A word of a label such as "Moves made:". Those left out are words that a pile may hold.
_LABEL_WORD: Final = (
    r"\b(?!(?:down|hidden|unknown|unseen|top|card|club|diamond|heart|spade)s?\b)[a-z]{3,20}+"
)
_FIGURE: Final = (
    rf"(?:(?<![a-z] ){_LABEL_WORD} (?!{_PILE_LABEL}))?{_LABEL_WORD}\**+:"
    rf"[\s*]*+[-+$]{{0,2}}\d++(?:[:.,/]\d++)*+(?![\w♣♦♥♠])|{heading.FIGURE}"
)
_LABEL_OR_FIGURE: Final = pattern(rf"(?P<label>{_PILE_LABEL})|{_FIGURE}")
#: Most lines are only cards, after at most a simple label, and need no splitting.
_ONE_PILE: Final = pattern(
    rf"\s*+(?:(?:{_PILE_WORD}|pile)? ?\d?:)?(?:[^a-z:]|[a-z]{{1,2}}+(?![a-z]))*+"
)
#: What may stand before a label, as in "Cards left in the stock:".
_LEAD_IN: Final = pattern(r"\W*+(?:(?:klondike|solitaire|cards|left|in|at|the|my)\b\W*+)*+")
_BETWEEN_PILES: Final = " \t|│┃,;/"

#: The words for each pile, and whether it usually starts with its top card.
_USUALLY_TOP_FIRST: Final = (
    (pattern(r"\b(?:stock|talon|deck|next card|drawn)"), True),
    (pattern(r"\b(?:waste|foundation|tableau|column|face.?up|playable)"), False),
)
_ANY_PILE: Final = pattern(r"\b(?:piles?|cards|(?:top|last) card)\b")
_ORDER: Final = pattern(
    rf"\b(?:(?P<first>{TOP_FIRST}|top to bottom)|(?P<last>{TOP_LAST}|last card is)"
    r"|(?:in )?revers(?:ed?|ing)(?: order)?|backwards?|right.to.left|from the right)\b"
)


def read_line(number: int, whole: str) -> list[Line]:
    """Return what a line says: a Line for each of its piles, one for other text, or none."""
    if len(whole) > LONGEST_LINE:
        raise DealError(f"not a deal: it is over {LONGEST_LINE:,} characters long")
    text, comment = _split_comment(whole)
    lines = _classified(number, text) if text.strip() else []
    if comment and (rules := rules_in_remark(comment, lines)):
        first, *others = lines or [Line(number, Role.TEXT, whole, "#")]
        return [first._replace(rules=first.rules + rules), *others]
    return lines


def rules_in_remark(text: str, beside: Sequence[Line] = ()) -> heading.Facts:
    """Return the rules in a title or a comment. One that turns a pile round is refused."""
    _refuse_other_order(text, beside)
    return heading.rules_in(text)


def _refuse_other_order(text: str, beside: Sequence[Line]) -> None:
    """Refuse words that give a pile any order but its usual one.

    The pile is the one that they name, or else the one that they stand `beside`. Words of order
    with nothing else around them may be about any pile.
    """
    orders_beside = {line.role is Role.STOCK for line in beside if line.cards}
    orders_in_line = _usual_orders(text) or orders_beside
    if not (orders_in_line or _ANY_PILE.search(text) or _ORDER.fullmatch(text.strip(" \t()[]."))):
        return
    for clause in re.split(r"[,;.]", text):
        usual = _usual_orders(clause) or orders_in_line
        for note in _ORDER.finditer(clause):
            if not note.lastgroup or usual != {note.lastgroup == "first"}:
                raise DealError(
                    f"{note[0]!r} may give the order of a pile: "
                    "put that in the pile's label, as in 'Stock (next card last):'"
                )


def _usual_orders(text: str) -> set[bool]:
    """Return, for each pile that a text names, whether it usually starts with its top card."""
    return {top_first for words, top_first in _USUALLY_TOP_FIRST if words.search(text)}


def _split_comment(whole: str) -> tuple[str, str]:
    """Return the text before a line's comment, and the comment's own text."""
    if not _COMMENT.search(whole):
        return whole, ""
    searched = _NUMBER_SIGN.sub(lambda sign: sign[0].replace("#", " "), whole)
    backs = _CARD_BACKS.match(searched)
    if mark := _COMMENT.search(searched, backs.end() if backs else 0):
        return whole[: mark.start()], whole[mark.end() :]
    return whole, ""


def _classified(number: int, text: str) -> list[Line]:
    """Return the Lines of a text that has no comment."""
    if line := _line_of_numbers(number, text):
        return [line]
    if _ONE_PILE.fullmatch(text) and (line := pile_line(number, text)):
        return [line]
    rest, asides = _without_asides(text)
    parts = _split_at_labels(rest)
    if _NAMES_PILE.search(text) or _is_unnamed_pile(pile_line(number, parts[0]), asides):
        first, *others = _piles(number, text, parts)
        rules = tuple(rule for aside in asides for rule in rules_in_remark(aside))
        return [first._replace(rules=rules), *others]
    if re.search(r"\w", text):
        return [Line(number, Role.TEXT, text, rules=rules_in_remark(text))]
    return []


def _line_of_numbers(number: int, text: str) -> Line | None:
    """Return the Line of the columns' numbers, a game's number or a deck's digits, or None."""
    if _COLUMN_NAMES.fullmatch(text):
        return Line(number, Role.HEADING, text, "#")
    if decks.is_numbered(text.strip('",; ')):
        return Line(number, Role.NUMBERED, text.strip('",; '))
    digits = _SEPARATORS.sub("", text)
    if digits.isdecimal():
        return Line(number, Role.DIGITS, text, value=digits)
    if _MANY_DIGITS.search(digits) and (label := _DECK_LABEL.match(text)):
        digits = _SEPARATORS.sub("", text[label.end() :])
        return Line(number, Role.DIGITS, text, label[0], value=digits)
    return None


def _is_unnamed_pile(line: Line | None, asides: list[str]) -> bool:
    """Return whether a line with no pile's name is a pile. "- Draw 3" is not an empty column."""
    if line is None:
        return False
    has_known_card = any(written.card for written in line.cards)
    is_numbered = line.pile is not None and bool(line.cards)
    return not asides or has_known_card or is_numbered


def _piles(number: int, text: str, parts: list[str]) -> list[Line]:
    """Return the pile in each part of a line, or refuse the line."""
    lines = []
    for part in parts:
        if line := pile_line(number, part):
            lines.append(line)
        elif not _LEAD_IN.fullmatch(part):
            raise _unreadable(text)
    if not lines:
        raise _unreadable(text)
    return lines


def _without_asides(text: str) -> tuple[str, list[str]]:
    """Return the text with spaces in place of its rules and figures, and a list of those."""
    asides = []

    def take_out(match: re.Match[str]) -> str:
        if match.lastgroup == "label":
            return match[0]
        asides.append(match[0])
        return " " * len(match[0])

    text = re.sub(heading.RULE, take_out, text, flags=re.IGNORECASE)
    return _LABEL_OR_FIGURE.sub(take_out, text), asides


def _split_at_labels(text: str) -> list[str]:
    """Return the parts of a line, each from one pile's label up to the next."""
    starts = {label.start() for label in re.finditer(_PILE_LABEL, text, re.IGNORECASE)}
    if _COLUMN_NUMBER.match(text.strip(_BETWEEN_PILES)):
        starts.update(label.start() for label in _COLUMN_NUMBER.finditer(text))
    parts = [text[start:end] for start, end in pairwise([0, *sorted(starts), len(text)])]
    if starts and not re.search(r"[\w?#]", parts[0]):
        # What stands before the first label is only a bullet or a border.
        del parts[0]
    if len(parts) == 1:
        return parts
    return [part.rstrip(_BETWEEN_PILES) for part in parts]


def _unreadable(text: str) -> DealError:
    return DealError(
        f"{text.strip()!r:.80} names a pile, but cannot be read as one: "
        "write a pile as in 'Waste: 5H KD', or put a # before a remark"
    )
