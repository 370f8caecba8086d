"""Step 1 of reading: what each line of a text is, such as a pile, a deck or a title.

A line that names a pile is read or refused, and never skipped. That is the third of the rules in
`formats.heading`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals import decks
from klondike.formats.deals.json_objects import JsonObjects
from klondike.formats.deals.labels import ORDINAL, PILE_NAMES
from klondike.formats.deals.remarks import rules_in_remark, split_comment
from klondike.formats.deals.spellings import any_case
from klondike.formats.deals.tokens import read_pile
from klondike.formats.deals.types import COMMENT, NUMBER_ONLY, Line, Role
from klondike.formats.heading import FIGURE
from klondike.formats.rule_phrases import RULE_PHRASE
from klondike.values.rules import parse_rule
from klondike.values.state import COLUMNS

_LONGEST_LINE: Final = 10_000

# These patterns find the forms that take many lines.

#: What stands before a JSON object, such as "[" or ", ", or the indent before KPat's XML.
_BEFORE_DOCUMENT: Final = re.compile(r"[ \t\[\],]*+(?=\{)|[ \t]*+(?=<(?:\?xml|!DOCTYPE|kpat-game))")
_END_OF_XML: Final = re.compile(r"</kpat-game\s*>|\Z")

# These patterns find the lines that are only numbers.

#: The numbers of the columns, each after the same word if any: "1 2 3 ...", "T1 T2 T3 ...".
_COLUMN_NUMBERS: Final = r"([a-z]*+ ?)1" + "".join(rf"\W++\1[{n}]" for n in range(2, COLUMNS + 1))
#: The letters "A B C D E F G", or either row of those that MinimalKlondike puts above its piles.
_COLUMN_LETTERS: Final = r"a +b +c +d +e(?: +f +g)?|f +g +h +i +j +k +l"
_COLUMN_NAMES: Final = any_case(rf"\W*+(?:{_COLUMN_NUMBERS}|{_COLUMN_LETTERS})\W*+")
#: What stands before a deck's digits, which may be nothing: "Deal: ", "Game #2 = ".
_DECK_LABEL: Final = any_case(r"\W*+(?:(?:deal|deck|game) ?#?\d* ?[:=]|(?:deal|deck) )?")
_BETWEEN_DIGITS: Final = any_case(r"""[\s,;"'`]+""")
#: More digits than a seed or a date has. They are a deck, whatever else has got in among them.
_MANY_DIGITS: Final = any_case(f"[0-9]{{{decks.LONGEST_SEED + 1}}}")

#: The pass through the stock that a game is on, and the limit: "Pass: 2 of 3".
_CURRENT_PASS: Final = any_case(r"\W*+pass[\s:=*]*+(\d{1,10}) ?(?:of|/) ?(\d{1,10})\W*+")

# These patterns find the piles on a line such as "Score: 0 | Stock: 23 | Waste: AD | Draw: 3".

#: The names that always mean a pile, unlike "home" or "deck".
_PILE_WORD: Final = r"(?:stock|talon|waste|foundation|tableau|column)s?"
#: A pile's label anywhere in a line.
_PILE_LABEL: Final = (
    rf"(?<!\w)(?:{ORDINAL} )?"
    # The name may have a second word, as in "Stock size" or "Stock and waste".
    rf"(?:{_PILE_WORD}(?: |/| and | ?[&+] ?)[a-z]++|{'|'.join(PILE_NAMES.values())})"
    # A number or a note may come before the colon: " #3 (top first):".
    r"(?:[ _.#]{0,3}\d\d?| [a-g])?[*_ ]*+(?:\([^()]{0,80}+\)[*_ ]*+)?[:=]"
    # The plainest names need no colon before a count or a card: "Stock 23", "Waste AD".
    r"|\b(?:stock|talon|waste|foundations?) ++(?=[\d?]|[atjqk][cdhs♣♦♥♠](?!\w))"
)
_MENTION_OF_PILE: Final = any_case(rf"\b{_PILE_WORD}\b|{_PILE_LABEL}")
#: A column's number as its label: "3:", but not the start of the time "3:20".
_COLUMN_NUMBER: Final = any_case(r"(?<![^\s|,;])[1-7]:(?!\d\d\b)")
#: A word of a figure's name. The words left out are those that a pile may hold.
_FIGURE_WORD: Final = (
    r"\b(?!(?:down|hidden|unknown|unseen|top|card|club|diamond|heart|spade)s?\b)[a-z]{3,20}+"
)
#: A number after any name of one or two words and a colon: "Moves made: 12", "**Balance:** -$52".
_LABELLED_FIGURE: Final = (
    rf"(?:(?<![a-z] ){_FIGURE_WORD} (?!{_PILE_LABEL}))?{_FIGURE_WORD}\**+:"
    r"[\s*]*+[-+$]{0,2}\d++(?:[:.,/]\d++)*+(?![\w♣♦♥♠])"
)
#: A pile's label is tried first, so that "Stock: 23" is not taken for a figure.
_LABEL_OR_FIGURE: Final = any_case(rf"(?P<label>{_PILE_LABEL})|{_LABELLED_FIGURE}|{FIGURE}")
#: At most a simple label, and then no word of over two letters: "Pile 2: <AD> TD".
_ONE_SIMPLE_PILE: Final = any_case(
    rf"\s*+(?:(?:{_PILE_WORD}|pile)? ?\d?:)?(?:[^a-z:]|[a-z]{{1,2}}+(?![a-z]))*+"
)
#: The words that may lead up to a label: the "Cards left in the" of "Cards left in the stock:".
_LEAD_IN: Final = any_case(r"\W*+(?:(?:klondike|solitaire|cards|left|in|at|the|my)\b\W*+)*+")
_BETWEEN_PILES: Final = " \t|│┃,;/"


def read_lines(text: str) -> Iterator[Line]:
    """Yield what each line of a text says.

    A JSON object, or a game that the program KPat saved as XML, counts as one line.
    """
    objects = JsonObjects(text)
    json_list = _JsonList()
    start, number = 0, 1
    while start < len(text):
        try:
            if before := _BEFORE_DOCUMENT.match(text, start):
                document, end = _read_document(number, before, objects)
                lines = [document]
                json_list.read_brackets(before.group())
            else:
                end = _end_of_line(text, start)
                written = text[start:end].rstrip("\n")
                lines = _read_line(number, written)
                json_list.read_line(written, lines)
        except DealError as error:
            raise DealError(f"line {number}: {error}") from None
        yield from lines
        number += text.count("\n", start, end)
        start = end
    if json_list.is_open:
        raise DealError("not valid JSON: it ends within a list")


class _JsonList:
    """Follows the square brackets around JSON objects, so that a broken list is refused."""

    def __init__(self) -> None:
        self.is_open = False

    def read_brackets(self, text: str) -> None:
        """Open or close the list, as the last square bracket in a text says."""
        if "[" in text or "]" in text:
            self.is_open = text.rfind("[") > text.rfind("]")

    def read_line(self, written: str, lines: list[Line]) -> None:
        """Note whether a line outside the JSON objects opens or closes the list.

        `written` is the line's text, and `lines` is what `_read_line` made of it. A pile or a title
        is refused while the list is open.
        """
        # Only comments, item numbers and brackets may stand between objects. A line of brackets
        # alone gives an empty `lines`, and so passes too.
        if all(line.label in (COMMENT, NUMBER_ONLY) and not line.cards for line in lines):
            self.read_brackets(written.partition("#")[0])
        elif self.is_open:
            raise DealError("a deal in a list must be a JSON object")


def _end_of_line(text: str, start: int) -> int:
    """Return the index at which the next line starts, or the length of the text."""
    newline = text.find("\n", start)
    return len(text) if newline == -1 else newline + 1


def _read_document(number: int, before: re.Match[str], objects: JsonObjects) -> tuple[Line, int]:
    """Return a JSON object or a KPat game in XML as one Line, and the index at which it ends.

    `before` has matched the indent, and any comma or square bracket, just before the document.
    """
    text, start = before.string, before.end()
    if text[start] == "{":
        fields, end, rules = objects.read(start)
        return Line(number, Role.JSON, text[before.start() : end], rules=rules, fields=fields), end
    # The pattern also matches the end of the text, so it is always found.
    end = next(_END_OF_XML.finditer(text, start)).end()
    return Line(number, Role.XML, text[start:end]), end


def _read_line(number: int, written: str) -> list[Line]:
    """Return a Line for each pile on a line of text, or a single Line if it holds something else.

    Any rules in its comment, such as "# draw 3", are attached to the first Line. A blank line, or a
    comment that states no rule, gives an empty list.
    """
    if len(written) > _LONGEST_LINE:
        raise DealError(f"not a deal: it is over {_LONGEST_LINE:,} characters long")
    text, comment = split_comment(written)
    lines = _read_before_comment(number, text) if text.strip() else []
    rules = rules_in_remark(comment, lines) if comment else ()
    if not rules:
        return lines
    if not lines:
        return [Line(number, Role.TEXT, written, COMMENT, rules=rules)]
    first, *others = lines
    return [first._replace(rules=first.rules + rules), *others]


def _read_before_comment(number: int, text: str) -> list[Line]:
    """Return what a line holds before its comment: piles, a row of numbers, a title or nothing.

    Any rules that stand beside the piles, such as "Draw 3", are attached to the first pile.
    """
    if line := _read_numbers(number, text) or _read_current_pass(number, text):
        return [line]
    # Most lines are one simple pile, and need none of the splitting below.
    if _ONE_SIMPLE_PILE.fullmatch(text):
        line = read_pile(number, text)
        if line:
            return [line]
    rest, rules_and_figures = _take_out_rules_and_figures(text)
    parts = _split_at_labels(rest)
    mentions_pile = bool(_MENTION_OF_PILE.search(text))
    if mentions_pile or _is_pile(number, parts[0], had_rule_or_figure=bool(rules_and_figures)):
        first, *others = _read_piles(number, text, parts)
        rules = tuple(rule for phrase in rules_and_figures for rule in rules_in_remark(phrase))
        return [first._replace(rules=rules), *others]
    has_words = re.search(r"\w", text)
    if has_words:
        return [Line(number, Role.TEXT, text, rules=rules_in_remark(text))]
    return []


def _read_numbers(number: int, text: str) -> Line | None:
    """Return the Line for a text that is made of numbers, or None for any other text.

    The text may be the heading "1 2 3 4 5 6 7" (or "A B C D E F G"), another program's game such as
    "kpat:1", or some of the 156 digits that spell a deck.
    """
    if _COLUMN_NAMES.fullmatch(text):
        return Line(number, Role.HEADING, text, NUMBER_ONLY)
    unquoted = text.strip('",; ')
    if decks.is_game_number(unquoted):
        return Line(number, Role.GAME_NUMBER, unquoted)
    digits = _BETWEEN_DIGITS.sub("", text)
    if digits.isdecimal():
        return Line(number, Role.DIGITS, text, digits=digits)
    if _MANY_DIGITS.search(digits):
        # This is a deck with other characters in it, such as the label "Deal:".
        label = _DECK_LABEL.match(text)
        assert label
        digits = _BETWEEN_DIGITS.sub("", text[label.end() :])
        return Line(number, Role.DIGITS, text, label.group(), digits=digits)
    return None


def _read_current_pass(number: int, text: str) -> Line | None:
    """Return the Line for a text such as "Pass: 2 of 3", or None for any other text."""
    match = _CURRENT_PASS.fullmatch(text)
    if not match:
        return None
    current, passes = int(match[1]), parse_rule("passes", match[2])
    if not 1 <= current <= passes:
        raise DealError(f"there is no pass {current} of {passes}: they count from 1 to {passes}")
    return Line(number, Role.TEXT, text, rules=(("passes", passes),), recycles=current - 1)


def _take_out_rules_and_figures(text: str) -> tuple[str, list[str]]:
    """Return a line with spaces in place of its rules and figures, and a list of those phrases.

    A rule is a phrase such as "Draw 3", and a figure is a named number such as "Score: 5". A pile's
    label, as in "Stock: 23", is left in place.
    """
    rules_and_figures = []

    def take_out(match: re.Match[str]) -> str:
        if match.lastgroup == "label":
            return match.group()
        rules_and_figures.append(match.group())
        return " " * len(match.group())

    text = re.sub(RULE_PHRASE, take_out, text, flags=re.IGNORECASE)
    return _LABEL_OR_FIGURE.sub(take_out, text), rules_and_figures


def _split_at_labels(text: str) -> list[str]:
    """Return the parts of a line, each from one pile's label up to the next."""
    starts = {label.start() for label in re.finditer(_PILE_LABEL, text, re.IGNORECASE)}
    # A number and a colon are a label only on a line that starts with such a label.
    if _COLUMN_NUMBER.match(text.strip(_BETWEEN_PILES)):
        starts.update(label.start() for label in _COLUMN_NUMBER.finditer(text))
    parts = [text[start:end] for start, end in pairwise([0, *sorted(starts), len(text)])]
    if starts and not re.search(r"[\w?#]", parts[0]):
        # What stands before the first label has no word or card, so it is a bullet or a border.
        del parts[0]
    if len(parts) == 1:
        return parts
    return [part.rstrip(_BETWEEN_PILES) for part in parts]


def _is_pile(number: int, text: str, *, had_rule_or_figure: bool) -> bool:
    """Return whether a text that mentions no pile by name is a pile all the same.

    `had_rule_or_figure` says that a rule or a figure, such as "Score: 5", was taken from its line.
    """
    line = read_pile(number, text)
    if line is None:
        return False
    if not had_rule_or_figure:
        return True
    # Taking the rule out of "- Draw 3" leaves "-", which only looks like an empty column. So a
    # known card is needed here, or else a pile's number with unknown cards, as in "3: ? ?".
    has_known_card = any(written.card for written in line.cards)
    return has_known_card or (line.pile is not None and bool(line.cards))


def _read_piles(number: int, text: str, parts: list[str]) -> list[Line]:
    """Return the pile in each of a line's `parts`. `text` is the whole line, for errors to quote.

    A part that only leads up to a label, such as "Cards left in the", is skipped. The line is
    refused if any other part is not a pile, or if it has no pile at all.
    """
    lines = []
    for part in parts:
        if line := read_pile(number, part):
            lines.append(line)
        elif not _LEAD_IN.fullmatch(part):
            raise _unreadable_pile(text)
    if not lines:
        raise _unreadable_pile(text)
    return lines


def _unreadable_pile(text: str) -> DealError:
    """Return the error for a line that names a pile and is not one."""
    return DealError(
        f"{text.strip()!r:.80} names a pile, but cannot be read as one: "
        "write a pile as in 'Waste: 5H KD', or put a # before a remark"
    )
