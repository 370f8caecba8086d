"""Cards as people and other programs write them, with their marks for face down."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Final, NamedTuple

from klondike.errors import DealError
from klondike.values.cards import DECK, RANKS, SUIT_NAMES, SUITS, Card

RANK: Final = "1[0-3]?|[2-9atjqk]"
SUIT: Final = "[cdhs♣♦♥♠♧♢♡♤]"

_UNKNOWN: Final = r"\?\??"
_SPELLINGS: Final[dict[str, Card | None]] = {
    "?": None,
    "??": None,
    **{
        name: card
        for card in DECK
        for rank in (card[0], str(card.rank))
        for suit in (SUITS + "♣♦♥♠♧♢♡♤")[SUITS.index(card.suit) :: len(SUITS)]
        for name in (rank + suit, suit + rank)
    },
}
# Cards may be run together, but then they all have their rank at the same end.
_RUNS: Final = [
    re.compile(f"{_UNKNOWN}|{name}", re.IGNORECASE)
    for name in (f"(?:{RANK}){SUIT}", f"{SUIT}(?:{RANK})")
]
_RANK_NAMES: Final = (
    *("ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("jack", "queen", "king"),
)
WORDS: Final = {
    **dict(zip(_RANK_NAMES, RANKS, strict=True)),
    **{name: suit for suit, name in SUIT_NAMES.items()},
}
RANK_WORD: Final = "|".join((RANK, *_RANK_NAMES))
SUIT_WORD: Final = "|".join(SUIT_NAMES.values())
_APART: Final = re.compile(rf"\b({RANK_WORD}) +(?:of +)?({SUIT_WORD}|{SUIT})(?!\w)", re.IGNORECASE)
# These follow a suit symbol that was typed as an emoji.
_VARIATIONS: Final = re.compile("[\ufe0e\ufe0f]")
_WHOLE_LIST: Final = re.compile(r"\[([^][]*)\][,;]?|\(([^()]*)\)[,;]?")
_NO_CARDS: Final = re.compile(r"[\s<\[(]*(?:empty|none)[\s>\])]*", re.IGNORECASE)
_CHUNK: Final = re.compile(r"""[^\s,;./"'`“”]+""")
_PIECE: Final = re.compile(r"[-*|<>\[\]()]|[^-*|<>\[\]()]+")


class Written(NamedTuple):
    #: None is a card that has not been seen.
    card: Card | None
    face_down: bool


def card_named(name: str) -> Card | None:
    """One card, or None for `?` or `??`."""
    try:
        return _SPELLINGS[name.upper()]
    except KeyError:
        tidy = _tidy(name).upper()
        return _SPELLINGS[tidy] if tidy in _SPELLINGS else Card(name)


def looks_like_pile(text: str) -> bool:
    """Whether at least half of the words are cards, so that any other is a slip."""
    words = re.findall(rf"(?:[\w?]|{SUIT})+", _tidy(text))
    if not words or _NO_CARDS.fullmatch(text):
        return bool(words) or set(text) <= set("-|[]<> ")
    return 2 * sum(bool(_names_in(word)) for word in words) >= len(words)


def pile_in(text: str) -> list[Written]:
    """The cards in a line. Face down are those in brackets, after `-` or `*`, or before a `|`."""
    text = _tidy(text)
    if _NO_CARDS.fullmatch(text):
        return []
    if whole := _WHOLE_LIST.fullmatch(text):
        text = whole[1] or whole[2] or ""
    pile: list[Written] = []
    before_bar, bracketed = text.count("|") == 1, False
    for chunk in _CHUNK.findall(text):
        # A dash marks cards in "-7S-AS", but only parts them in "7S-AS".
        dashed = chunk[0] == "-" or "*" in chunk
        for piece in _PIECE.findall(chunk):
            if piece in "<[(>])":
                bracketed = piece in "<[("
            elif piece == "|":
                before_bar = False
            elif piece not in "-*":
                pile += _cards_in(piece, before_bar or bracketed or dashed)
    return pile


def heights(cards: Iterable[Card | None], *, tops_suffice: bool) -> tuple[int, ...]:
    """The foundations that hold these cards. With `tops_suffice`, a suit may have its top alone."""
    home: dict[str, set[int]] = {suit: set() for suit in SUITS}
    for card in cards:
        if card is None:
            raise DealError("a card at home cannot be unknown")
        if card.rank in home[card.suit]:
            raise DealError(f"{card} is repeated in the foundations")
        home[card.suit].add(card.rank)
    for suit, ranks in home.items():
        lacking = set(range(1, max(ranks, default=0))) - ranks
        if lacking and not (tops_suffice and len(ranks) == 1):
            top, under = (RANKS[max(each) - 1] + suit for each in (ranks, lacking))
            raise DealError(f"the foundations hold {top}, but {under} is missing from them")
    return tuple(max(ranks, default=0) for ranks in home.values())


def _tidy(text: str) -> str:
    """`text` with each card as one word: "10 ♦" and "ten of diamonds" become "10♦" and "TD"."""
    return _APART.sub(
        lambda match: "".join(WORDS.get(part.lower(), part) for part in match.groups()),
        _VARIATIONS.sub("", text).strip(),
    )


def _names_in(word: str) -> list[str]:
    if word.upper() in _SPELLINGS:
        return [word]
    for run in _RUNS:
        if "".join(names := run.findall(word)) == word:
            return names
    return []


@lru_cache(maxsize=1024)
def _cards_in(word: str, face_down: bool) -> tuple[Written, ...]:
    return tuple(Written(card_named(name), face_down) for name in _names_in(word) or [word])
