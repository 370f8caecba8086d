"""What each line of a deal file is, told from the line alone."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import chain
from types import MappingProxyType
from typing import Final, NamedTuple

from klondike.errors import DealError
from klondike.formats.deals import deck, jsontext, numbered
from klondike.formats.deals.names import RANK, SUIT, Written, heights, looks_like_pile, pile_in
from klondike.formats.deals.wording import PILE_NAMES, terse
from klondike.values.rules import Changes, parse_rules
from klondike.values.state import STOCK_SIZE


class Role(Enum):
    COLUMN = auto()
    STOCK = auto()
    WASTE = auto()
    HOME = auto()
    JSON = auto()
    DIGITS = auto()
    NUMBERED = auto()
    RULES = auto()
    TITLE = auto()
    OTHER = auto()


class Statement(NamedTuple):
    number: int
    role: Role
    text: str
    #: A pile's name in lower case, ":" if it has a number or a colon alone, or else nothing.
    label: str = ""
    pile: int | None = None
    cards: Sequence[Written] = ()
    #: Whether the line says that the card to be played or drawn next comes first, or last.
    top_first: bool | None = None
    rules: Changes = MappingProxyType({})

    @property
    def size(self) -> int:
        """How many cards it accounts for."""
        if self.role is Role.HOME:
            return sum(heights((card for card, _ in self.cards), tops_suffice=True))
        return len(self.cards)


_ROLES: Final = {
    Role.STOCK: PILE_NAMES["stock"],
    Role.WASTE: PILE_NAMES["waste"],
    Role.HOME: PILE_NAMES["home"] + "|f(?=[0-9]+ *:)",
    Role.COLUMN: PILE_NAMES["column"] + "|[ctp](?=[0-9]+ *:)",
}
_NAMED: Final = re.compile(
    "(?:" + "|".join(f"(?P<{role.name}>{names})" for role, names in _ROLES.items()) + ")"
    r"(?![a-z])(?:[ _.#]*(?P<pile>[0-9]{1,2})(?=\s*[:=.)]|\s+\S|$))?"
    r"\s*(?:\([0-9]+(?: cards?)?\)|\((?:next|top)(?: card)? (?P<end>first|last)\))?"
    r"\s*(?:[:.)]|=(?!=))?",
    re.IGNORECASE,
)
_NUMBER: Final = re.compile(rf":|([0-9]{{1,2}})(?:\s*[:.)=]|\s+(?!of |{SUIT}(?!\w)))", re.I)
#: Klondike-Solver numbers all its piles, the columns among them.
_PILE_NUMBERS: Final = {8: Role.STOCK, **dict.fromkeys(range(9, 13), Role.HOME)}
_COMMENT: Final = re.compile("(?:#|//).*")
_PILE_HASH: Final = re.compile(r"^([a-z]+ ?)#(?=[0-9]{1,2} ?:)", re.IGNORECASE)
_NOTHING: Final = re.compile(
    r"""[-=_*~ ]{3,}|[,;"' ]*|(?:tableau(?: piles)?|columns|piles) ?:?"""
    r"|minimum moves needed: *[0-9]+",
    re.IGNORECASE,
)
_TITLE: Final = re.compile(r"klondike|(?:klondike )?(?:deal|game|board) ?[0-9]* ?:?", re.I)
_DECK_LABEL: Final = re.compile(r"(?:deal|deck|game) ?[0-9]* ?[:=]|(?:deal|deck) ", re.IGNORECASE)
_COUNT: Final = re.compile(r"(stock|talon)\s*[:=]?\s*([0-9]{1,2})(?: cards?)?", re.IGNORECASE)
_HEIGHT: Final = re.compile(rf"(?<!\w)({SUIT})\s*[-:=]\s*(0|{RANK})\b", re.IGNORECASE)
_ARROWS: Final = re.compile(r"(.*)==>(.*?)(?:<==)?")


def classified(texts: Iterable[str]) -> Iterator[Statement]:
    """The lines that say something. A JSON object is one, however many it spans."""
    remaining = enumerate(texts, 1)
    for number, whole in remaining:
        if jsontext.starts(whole):
            for first, text in jsontext.objects(chain([(number, whole)], remaining)):
                yield Statement(first, Role.JSON, text)
            continue
        text = " ".join(_COMMENT.sub("", _PILE_HASH.sub(r"\1", whole)).split())
        try:
            jsontext.check_length(len(text))
            if not _NOTHING.fullmatch(text := terse(text)):
                yield statement_of(number, text)
        except DealError as error:
            raise DealError(f"line {number}: {error}") from None


def statement_of(number: int, text: str) -> Statement:
    label = _DECK_LABEL.match(text)
    if label and deck.matches(digits := text[label.end() :]) and not _TITLE.fullmatch(text):
        return Statement(number, Role.DIGITS, digits, label[0])
    if deck.matches(text):
        return Statement(number, Role.DIGITS, text)
    if _TITLE.fullmatch(text):
        return Statement(number, Role.TITLE, text)
    if (count := _COUNT.fullmatch(text)) and int(count[2]) <= STOCK_SIZE:
        unknown = [Written(None, False)] * int(count[2])
        return Statement(number, Role.STOCK, text, count[1].lower(), cards=unknown)
    if numbered.matches(text):
        return Statement(number, Role.NUMBERED, text)
    if named := _NAMED.match(text):
        role = next(role for role in _ROLES if named[role.name])
        pile = int(named["pile"]) if named["pile"] else None
        top_first = named["end"].lower() == "first" if named["end"] else None
        line = Statement(number, role, text, named[role.name].lower(), pile, top_first=top_first)
        rest = text[named.end() :]
        if ":" in named[0] or not rest or looks_like_pile(_HEIGHT.sub("AC", rest)):
            return _with_cards(line, rest)
    elif (label := _NUMBER.match(text)) and looks_like_pile(rest := text[label.end() :]):
        pile = int(label[1]) if label[1] else None
        role = _PILE_NUMBERS.get(pile or 0, Role.COLUMN)
        return _with_cards(Statement(number, role, text, ":", pile), rest)
    elif looks_like_pile(text):
        return _with_cards(Statement(number, Role.COLUMN, text), text)
    words = re.split(r"[\s:=,]+", re.sub(r"draw[ _]?count", "draw", text.lower()))
    if not (rules := _rules(words)):
        return Statement(number, Role.OTHER, text)
    return Statement(number, Role.RULES, text, rules=rules)


def _rules(words: list[str]) -> Changes:
    """The rules that a line gives, if it has nothing else."""
    rules, others = parse_rules(words)
    return rules if set(others) <= {"klondike"} else {}


def _with_cards(line: Statement, text: str) -> Statement:
    if line.role is Role.HOME:
        text = _HEIGHT.sub(lambda height: "" if height[2] == "0" else height[1] + height[2], text)
    elif line.role is Role.STOCK and (arrows := _ARROWS.fullmatch(text)):
        if pile_in(arrows[1]):
            raise DealError(
                "the cards before ==> may run either way: "
                "put them on a line 'Waste:', with the playable one last"
            )
        line, text = line._replace(top_first=True), arrows[2]
    return line._replace(cards=pile_in(text.removesuffix("<==")))
