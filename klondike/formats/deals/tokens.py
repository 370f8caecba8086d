"""The tokenizer: one pile of a typed or printed board, as its label and its marked cards.

Whatever is not a token is decoration, and is dropped. That is safe because a board is taken only
if it has 52 different cards.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import Any, Final, NamedTuple

from klondike.errors import DealError
from klondike.formats.heading import Facts
from klondike.values.cards import ACE, RANKS, SUIT_NAMES, SUITS, Card, card_of


class Role(Enum):
    COLUMN = auto()
    STOCK = auto()
    WASTE = auto()
    HOME = auto()
    #: It stands above the columns: "Tableau:", or their numbers in a row.
    HEADING = auto()
    DIGITS = auto()
    NUMBERED = auto()
    JSON = auto()
    XML = auto()
    #: A title, a comment or a line of rules.
    TEXT = auto()


class Written(NamedTuple):
    #: None is a card that has not been seen.
    card: Card | None
    #: The brackets around it, plus FACE_DOWN for any other mark.
    mark: int = 0
    #: Where its middle is in the line.
    x: int = 0


class Line(NamedTuple):
    number: int
    role: Role
    text: str
    #: A pile's name in lower case, or "#" for a number or a colon alone.
    label: str = ""
    pile: int | None = None
    cards: Sequence[Written] = ()
    #: Whether a note puts the card that is played or drawn next first, or last.
    top_first: bool | None = None
    rules: Facts = ()
    #: The digits of a deck, or a JSON object.
    value: Any = None


FACE_DOWN: Final = 100
#: The label of a stock that is all the cards left.
THE_REST: Final = "unknown"
#: The label of a waste that shows only its top card.
TOP_ONLY: Final = "waste top"
LONGEST_LINE: Final = 10_000

_SIGNS: Final = "♣♦♥♠♧♢♡♤"
_RANK_NAMES: Final = "ace|two|three|four|five|six|seven|eight|nine|ten|jack|queen|king"
_RANKS: Final = {"0": 10} | {
    name: rank
    for rank, word in enumerate(_RANK_NAMES.split("|"), ACE)
    for name in (word, str(rank), RANKS[rank - 1].lower())
}
_SUITS: Final = {
    name: suit
    for n, suit in enumerate(SUITS)
    for name in (suit.lower(), SUIT_NAMES[suit], *_SIGNS[n :: len(SUITS)])
}
_CARDS: Final = {
    name: card_of(_RANKS[rank], _SUITS[suit])
    for rank in _RANKS
    for suit in _SUITS
    # Otherwise "aces" and "tend" would be cards.
    if not (rank[2:] and suit in SUITS.lower())
    for name in (rank + suit, suit + rank)
}
_RANK: Final = "(?:1[0-3]?|[02-9atjqk])"
_SUIT: Final = f"[cdhs{_SIGNS}]"
_RANK_WORD: Final = f"(?:{_RANK_NAMES}|{_RANK})"
_SUIT_WORD: Final = f"(?:{'|'.join(SUIT_NAMES.values())})"
_LETTER: Final = rf"[\w?🂠{_SIGNS}]"
_TOP: Final = "(?:next|top|first drawn|playable|face.?up)(?: card)?(?: is)?"
#: Notes which say that a pile starts with its top card, or ends with it.
TOP_FIRST: Final = rf"{_TOP} (?:first|(?:on|at) the left)|top down|from the top"
TOP_LAST: Final = (
    rf"{_TOP} (?:last|(?:on|at) the (?:right|end))"
    r"|(?:from )?bottom (?:to top|up|(?:card )?first)"
)

#: Tried in this order at each place in a line.
_TOKENS: Final = {
    "card": f"[2-9atjqk][cdhs](?!{_LETTER})",
    "bracket": r"[<>\[\])]|\((?!\d\d?\))",
    "spelled": rf"(?:{_RANK_WORD} +(?:of +)?(?:{_SUIT_WORD}|{_SUIT})"
    rf"|(?:{_SUIT_WORD}|[{_SIGNS}]) +{_RANK_WORD})(?!{_LETTER})",
    "hidden": r"\d\d? (?:cards? )?(?:face.?down|down|hidden|unknown|unseen)(?: cards?)?\b(?!:)",
    # Notes on a pile's order. A column's top is at the bottom of the screen.
    "screen": r"(?:from )?top to bottom",
    "first": TOP_FIRST,
    "last": TOP_LAST,
    "drawn": r"(?:in )?(?:the )?(?:draw(?:ing)? order|order drawn)|in order|as drawn",
    "face_up": r"face.?up:|\|",
    "filler": rf"\(\d\d?\)|(?:\d\d? cards?(?: left| remaining)?|face.?down(?=:)|then|and|is|empty"
    rf"|none|nothing|yet|all|_+|[{_SIGNS}]+)(?!{_LETTER})",
    "word": f"{_LETTER}+",
}


def pattern(text: str) -> re.Pattern[str]:
    """Return a compiled pattern that ignores case."""
    return re.compile(text, re.IGNORECASE)


_TOKEN: Final = pattern(
    rf"(?=[<>\[\]()|]|{_LETTER})(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _TOKENS.items())})"
)
# Cards may be run together, but then they all have their rank at the same end.
_RUNS: Final = [pattern(rf"\?+|🂠|{name}") for name in (_RANK + _SUIT, _SUIT + _RANK)]
_ORDINALS: Final = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"]
NTH: Final = rf"(?:[1-7](?:st|nd|rd|th)|{'|'.join(_ORDINALS)})"
PILE_NAMES: Final = {
    Role.STOCK: r"talon|nalot|nolat|stock(?: ?pile| \| waste)?|draw ?pile|deck|hand"
    r"|(?<![a-z] )remaining(?: cards)?",
    Role.WASTE: r"(?:(?:waste|discards?)(?: ?pile)? \(?top(?: card)?\)?"
    r"|top (?:card )?of (?:the )?waste)(?= *:)|waste(?: ?pile)?|discards?(?: ?pile)?",
    Role.HOME: r"foundations?(?: piles?)?|home|aces|(?:ace|suit) piles?|f(?=\d+ *:)"
    rf"|{_SUIT_WORD}(?= *[-:=])|[{_SIGNS}](?= *:)",
    Role.COLUMN: r"tableau(?: piles?| columns?)?|columns?|col|piles?|stack|row|[ctp](?=\d+ *:)",
}
_LABEL: Final = pattern(
    r"""[\s"'*_•+=|-]*+(?:"""
    # A name, as in "2nd column", "Foundation 2:", "Pile 2" or "Pile B:",
    rf"(?:(?P<nth>{NTH}) )?"
    rf"(?:{'|'.join(f'(?P<{role.name}>{names})' for role, names in PILE_NAMES.items())})"
    r"(?: (?:cards|count|size|left|remaining)(?= *:))?"
    r"(?(HOME)(?:[ _]*\d\d?(?= *:))?)"
    r"(?(COLUMN)(?:[ _.]*(?P<pile>\d\d?(?!\w)|(?<= )[a-g](?= ?:| - )))?)(?![a-z])"
    # or a number that is not a card's or a count, or a colon alone.
    rf"|(?!{_TOKENS['spelled']}|{_TOKENS['hidden']})(?P<number>\d\d?(?!{_LETTER})|(?=:)))"
    # A colon, even after a note, shows that the name is not just the first word of a title.
    r"[-.)]?(?P<colon>(?=[*_ ]*+(?:\([^()]*+\))?[*_ ]*+:))?"
)
#: Klondike-Solver numbers all its piles, the columns among them.
_PILE_NUMBERS: Final = {8: Role.STOCK, **dict.fromkeys(range(9, 13), Role.HOME)}
_EMPTY: Final = pattern(r"--?|\||[<\[(] *[>\])]|\W*(?:empty|none)\W*")
# All that may follow the label of a pile that has not been seen.
_COUNT: Final = pattern(
    r"""[\s:=*,;|[-]*+(\d\d?)(?: cards?)?(?: left| remaining)?[\s.,;"*|()[\]-]*+"""
)
_UNSEEN: Final = pattern(
    r"[^\w?🂠]*+(?:(?:all )?(?:unknown|unseen|hidden|not seen)(?: yet)?|\?|\?{3}|🂠)[^\w?🂠]*+"
)
_AT_HOME: Final = pattern(
    r"\b(?:up|to|through|of|and|all|empty|none|nothing|yet|_+|(?:\d+|top) cards?)\b"
    rf"|(?P<suit>{_SUIT_WORD})|(?P<card>{_RANK}{_SUIT}|{_SUIT}(?!0){_RANK})"
    rf"|(?P<rank>{_RANK_WORD})\b|(?P<sign>{_SUIT})|(?P<other>[\w?]+)"
)
_NUMBER_SIGN: Final = pattern(r"(?<!#)#(?=\d++\b)")
_BACKS: Final = pattern(rf"[#█▓▒░■]|\bx++(?={_RANK}{_SUIT}|\b)")
# These follow a suit sign that was typed as an emoji.
_PLAIN_SIGNS: Final = str.maketrans("│┃", "||", "\ufe0e\ufe0f")


def card_named(name: str) -> Card | None:
    """Return the card that has this name in any spelling, or None for `?` or `??`."""
    if card := _CARDS.get(name.lower()):
        return card
    name = name.strip().translate(_PLAIN_SIGNS)
    if name in ("?", "??"):
        return None
    return _CARDS.get(name.lower().replace(" of ", "").replace(" ", "")) or Card(name)


def pile_line(number: int, written: str, width: int = LONGEST_LINE) -> Line | None:
    """Return a text as a pile, or None if it is mostly other words.

    `width` is the number of question marks that stand for one card.
    """
    written = written.translate(_PLAIN_SIGNS)
    # Each character keeps its place, so that a refusal can quote what was written.
    text = _BACKS.sub(lambda back: "?" * len(back[0]), _NUMBER_SIGN.sub(" ", written))
    label = _LABEL.match(text)
    line = _labelled(number, text, label) if label else Line(number, Role.COLUMN, text)
    start = label.end() if label else 0
    has_colon = label is not None and label["colon"] is not None
    if label and label["HOME"]:
        # A suit that is the label is also part of its cards' names.
        tops, words = _home(text, label.start("HOME") if line.label in _SUITS else start)
        line = line._replace(cards=tops)
    elif line.role is Role.STOCK and _UNSEEN.fullmatch(text, start):
        return line._replace(label=THE_REST)
    elif _may_be_counted(line, has_colon) and (count := _COUNT.fullmatch(text, start)):
        return line._replace(cards=[Written(None)] * int(count[1]))
    else:
        line, words = _with_cards(line, start, width)
    if words and (len(line.cards) >= len(words) or (has_colon and line.label != "#")):
        word = written[words[0].start() : words[0].end()]
        raise DealError(f"unknown card {word!r:.24}: write rank then suit, as in TD")
    if words or not (line.cards or line.label or _EMPTY.fullmatch(text.strip('",; \t'))):
        return None
    if line.role is Role.COLUMN and line.pile is None and not line.cards:
        is_heading = line.label.startswith(("tableau", "columns", "piles"))
        return line._replace(role=Role.HEADING) if is_heading else line
    return line


def _may_be_counted(line: Line, has_colon: bool) -> bool:
    """Return whether a number alone after the line's label is a count of unseen cards."""
    if line.role not in (Role.STOCK, Role.WASTE) or line.label == TOP_ONLY:
        return False
    return has_colon or line.label in ("stock", "talon", "waste")


def _labelled(number: int, text: str, label: re.Match[str]) -> Line:
    if label["number"] is not None:
        pile = int(label["number"]) if label["number"] else None
        return Line(number, _PILE_NUMBERS.get(pile or 0, Role.COLUMN), text, "#", pile)
    role = next(role for role in PILE_NAMES if label[role.name])
    name, pile = (label["pile"] or label["nth"] or "").casefold(), None
    if digits := re.match(r"\d+", name):
        pile = int(digits[0])
    elif name in (names := _ORDINALS if label["nth"] else list("abcdefg")):
        pile = names.index(name) + 1
    words = label[role.name].lower()
    return Line(number, role, text, TOP_ONLY if "top" in words else words, pile)


def _with_cards(line: Line, start: int, width: int) -> tuple[Line, list[re.Match[str]]]:
    """Return the line with its cards and notes, and the words in it that are neither."""
    text, top_first = line.text, None
    has_one_bar = text.count("|", start) == 1
    cards: list[Written] = []
    words = []
    depth, angled, dashed, last_end = 0, False, False, -2
    for token in _TOKEN.finditer(text, start):
        kind, word, (begin, end) = token.lastgroup, token[0], token.span()
        if kind in ("card", "spelled", "word"):
            before = text[begin - 1] if begin > start else " "
            # A dash marks cards in "-7S-AS", but only parts them in "7S-AS".
            dashed, last_end = before == "-" and (dashed or begin != last_end + 1), end
            is_down = angled or dashed or before in "*•" or text[end : end + 1] in ("*", "•")
            named = _cards_in(word, width)
            mark = depth + FACE_DOWN if is_down else depth
            cards += [Written(card, mark, (begin + end) // 2) for card in named]
            if not named:
                words.append(token)
        elif kind == "bracket":
            if word in "<>":
                angled = word == "<"
            else:
                depth = depth + 1 if word in "[(" else max(0, depth - 1)
        elif kind == "face_up" and (word != "|" or has_one_bar):
            cards, depth = [card._replace(mark=card.mark + FACE_DOWN) for card in cards], 0
        elif kind == "hidden":
            # Cards that are only counted lie under the rest, wherever the count stands.
            cards[:0] = [Written(None)] * int(word.split()[0])
        elif kind in ("screen", "drawn") and line.role not in (Role.STOCK, Role.WASTE):
            if line.label and (cards or kind == "screen"):
                raise DealError(
                    f"{word!r} may be of the screen or of the pile: "
                    "write 'face-up card last' or 'face-up card first' there"
                )
            words.append(token)
        elif kind in ("first", "last", "screen", "drawn"):
            top_first = line.role is Role.STOCK if kind == "drawn" else kind != "last"
    if line.role is Role.STOCK and (arrow := text.find("==>")) >= 0:
        if cards and cards[0].x < arrow:
            raise DealError(
                "the cards before ==> may run either way: "
                "put them on a line 'Waste:', with the playable one last"
            )
        top_first = True
    return line._replace(cards=cards, top_first=top_first), words


@lru_cache(maxsize=1024)
def _cards_in(word: str, width: int) -> list[Card | None]:
    """Return the cards that a word is made of, or none if it is some other word."""
    if card := _CARDS.get(word.lower().replace(" of ", "").replace(" ", "")):
        return [card]
    for run in _RUNS:
        if "".join(names := run.findall(word.lower())) == word.lower():
            sizes = [(name, -(-len(name) // width) if name[0] == "?" else 1) for name in names]
            return [_CARDS.get(name) for name, size in sizes for _ in range(size)]
    return []


def _home(text: str, start: int) -> tuple[list[Written], list[re.Match[str]]]:
    """Return the cards at home, and any other words.

    They may be written as "H-5 C-0", "clubs up to 4" or "A-4 of clubs".
    """
    tokens = [token for token in _AT_HOME.finditer(text, start) if token.lastgroup]
    kinds = [token.lastgroup for token in tokens if token.lastgroup != "card"]
    # Each suit must be read before its ranks.
    if not kinds or kinds[0] == "rank":
        tokens.reverse()
    tops, words, suit = [], [], None
    for token in tokens:
        word = token[0].lower()
        if card := _CARDS.get(word):
            tops.append(Written(card))
            suit = card.suit
        elif word in _SUITS:
            suit = _SUITS[word]
        elif suit and token.lastgroup == "rank" and word in _RANKS and word != "0":
            tops.append(Written(card_of(_RANKS[word], suit)))
        elif word != "0":
            words.append(token)
    return tops, words
