"""A line as a person words it, put in the terser form that `statements` reads."""

from __future__ import annotations

import re
from typing import Final

from klondike.errors import DealError
from klondike.formats.deals.names import RANK, RANK_WORD, SUIT, SUIT_WORD, WORDS
from klondike.values.cards import DECK

#: What people call each kind of pile, by its usual name.
PILE_NAMES: Final = {
    "stock": "talon|nalot|stock(?: ?pile)?|draw ?pile|deck|hand|remaining(?: cards)?",
    "waste": "waste(?: ?pile)?|discards?(?: ?pile)?",
    "home": "foundations?(?: piles?)?|home|aces|(?:ace|suit) piles?",
    "column": "tableau(?: piles?)?|columns?|col|piles?|stack|row",
}


def _pattern(text: str) -> re.Pattern[str]:
    # Otherwise a dotless i would match, and then be missing from a table.
    return re.compile(text, re.IGNORECASE | re.ASCII)


_ORDINALS: Final = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh")
# Most lines of a long file are cards alone, and need none of this.
_WORDY: Final = _pattern("[eilorux]")
_BULLET: Final = _pattern(r"^[-*+•] (?=\**(?:[a-z]{3}|[1-7](?:st|nd|rd|th) [a-z]{3}))")
_BOLD: Final = _pattern(r"^(\*\*|__)([a-z][^*_]+)\1")
_ORDINAL: Final = _pattern(
    rf"^(?:([1-7])(?:st|nd|rd|th)|({'|'.join(_ORDINALS)})) (?:{PILE_NAMES['column']})\b"
)
_LETTERED: Final = _pattern(rf"^(?:{PILE_NAMES['column']}) ([a-g])(?= ?:| - )")
_SUIT_LABEL: Final = _pattern(rf"^(?=(?:{SUIT_WORD}) ?[-:=])")
_LABEL: Final = _pattern(
    "(?P<label>(?:"
    + "|".join(f"(?P<{kind}>{names})" for kind, names in PILE_NAMES.items())
    + r")(?:[ _.]*[0-9]{1,2})?|[1-7](?= ?[:.)]| - ))"
    r" ?(?:\((?P<note>[^()]*)\))? ?(?:[:)]|\.(?= )|-(?= )|=(?!=)|$) ?(?P<rest>.*)"
)
_TOP: Final = "(?:next|top|first drawn|playable|face.?up)(?: card)?(?: is)?"
_DRAWN: Final = _pattern(r"(?:in )?(?:the )?(?:draw(?:ing)? order|order(?: drawn)?)|as drawn")
_ENDS: Final = {
    "first": _pattern(rf"{_TOP} first|(?:from )?top (?:to bottom|down)|from the top"),
    "last": _pattern(rf"{_TOP} last|(?:from )?bottom (?:to top|up|(?:card )?first)"),
}
_CARD_COUNT: Final = _pattern(r"([0-9]{1,2})(?: cards?)?(?: left| remaining)?")
_HIDDEN: Final = _pattern(
    r"[(\[]?\b([0-9]{1,2}) (?:cards? )?(?:face.?down|down|hidden|unknown|unseen)(?: cards?)?\b"
    r"(?!:)[)\]]?(?:,? (?:then|and|\+))?"
)
_CROSS: Final = _pattern(rf"\bx+(?=(?:{RANK}){SUIT}|\b)")
_FACE_UP: Final = _pattern(r"(?:face.?down:)?([^()|]*?)\(?face.?up:([^()|]*)\)?")
_NOTHING: Final = _pattern(r"\(?(?:all )?(?:empty|none|nothing)(?: yet)?\)?\.?")
_UNKNOWN: Final = _pattern(r"\(?(?:all )?(?:unknown|unseen|hidden|not seen)(?: yet)?\)?\.?|\?{3}")
_RANGE: Final = _pattern(rf"\ba({SUIT}) ?(?:-|to|through|\.\.+) ?((?:{RANK})\1)(?!\w| ?-)")
_HOME_WORD: Final = _pattern(rf"({SUIT_WORD})|({RANK_WORD}){SUIT}?|0|none|empty|up|to|of|and")
_DRAW_RULE: Final = _pattern(
    r"^(klondike,? )?(?:(?:turn|draw)[- ](\d\d?|one|three)|(\d\d?|one|three)[- ]card draw)$"
)


def terse(text: str) -> str:
    """`text` has single spaces. What is not understood is left for the caller to refuse."""
    text = text.replace("\u2013", "-").replace("\u2014", "-")
    if not _WORDY.search(text):
        return text
    text = _BOLD.sub(r"\2", _BULLET.sub("", text))
    text = _ORDINAL.sub(lambda m: f"Column {m[1] or _ORDINALS.index(m[2].lower()) + 1}", text)
    text = _LETTERED.sub(lambda m: f"Column {'abcdefg'.index(m[1].lower()) + 1}", text)
    text = _SUIT_LABEL.sub("Home: ", text)
    if rule := _DRAW_RULE.match(text):
        return f"draw {rule[2] or rule[3]}"
    if not (line := _LABEL.fullmatch(text)):
        return text if ":" in text else _column(text)
    kind = next((kind for kind in PILE_NAMES if line[kind]), "column")
    end, rest = _end(line["note"] or "", kind), line["rest"]
    if end is None:
        return text
    if _NOTHING.fullmatch(rest):
        rest = "empty"
    elif kind == "stock" and (size := _CARD_COUNT.fullmatch(rest)):
        return f"Stock: {size[1]}"
    elif kind == "stock":
        rest = "?" if _UNKNOWN.fullmatch(rest) else _uncrossed(_HIDDEN.sub(_unknowns, rest))
    else:
        rest = _home(rest) if kind == "home" else _column(rest)
    # As a heading, this says only what is usual.
    if kind == "column" and end == "last" and not rest:
        end = ""
    return f"{line['label']}{f' (top {end})' if end else ''}: {rest}".strip()


def _end(note: str, kind: str) -> str | None:
    """Where a note puts the top card: "first", "last", "" if nowhere, or None if it is obscure."""
    end = ""
    for part in filter(None, map(str.strip, re.split("[,;]", note))):
        if _DRAWN.fullmatch(part) and kind in ("stock", "waste"):
            end = "first" if kind == "stock" else "last"
        elif kind == "column" and part.lower().endswith("top to bottom"):
            raise DealError(
                "'top to bottom' may be of the screen or of the pile: "
                "write 'face-up card last' or 'face-up card first' there"
            )
        elif said := [name for name, words in _ENDS.items() if words.fullmatch(part)]:
            end = said[0]
        elif not _CARD_COUNT.fullmatch(part):
            return None
    return end


def _unknowns(count: re.Match[str]) -> str:
    return " ?" * min(int(count[1]), len(DECK)) + " "


def _uncrossed(text: str) -> str:
    return _CROSS.sub(lambda crosses: "?" * len(crosses[0]), text)


def _column(text: str) -> str:
    """Cards that are only counted lie under the rest, wherever the count stands."""
    under = "".join(map(_unknowns, _HIDDEN.finditer(text)))
    text = _uncrossed(_HIDDEN.sub("", text))
    if sides := _FACE_UP.fullmatch(text):
        text = f"{sides[1]} | {sides[2]}"
    return (under + text).strip()


def _home(text: str) -> str:
    """Each suit's top card, from such as "clubs up to 4" or "A-4 of clubs"."""
    text = _RANGE.sub(r"\2", text)
    words = [_HOME_WORD.fullmatch(word) for word in re.findall(r"[^\s,;:=.()-]+", text)]
    parts = [(word[1], word[2]) for word in words if word and word.lastindex]
    suits_lead = bool(parts and parts[0][0])
    if not all(words) or not (suits_lead or re.search(rf"- ?\w+ of (?:{SUIT_WORD})", text, re.I)):
        return text
    tops, top = [], None
    # Read so that each suit's name follows its ranks.
    for suit, rank in reversed(parts) if suits_lead else parts:
        if rank:
            top = top if top and suits_lead else WORDS.get(rank.lower(), rank)
        elif top:
            tops.append(top + WORDS[suit.lower()])
            top = None
    return text if top else " ".join(tops) or "empty"
