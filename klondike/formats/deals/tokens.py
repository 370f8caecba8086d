"""One pile of a typed or printed board: its cards, their marks, and any note on their order.

The text after the pile's label is cut into tokens. Whatever is not a token is decoration, and is
dropped. That is safe because a board is taken only if it has 52 different cards.
"""

from __future__ import annotations

import re
from typing import Final, TypeAlias

from klondike.errors import DealError
from klondike.formats.deals.labels import Label, read_label
from klondike.formats.deals.spellings import (
    ANY_RANK,
    CARD_SPELLINGS,
    HIDDEN_COUNT,
    PLAIN_SIGNS,
    RANK_SPELLINGS,
    SHORT_RANK,
    SHORT_SUIT,
    SPACED_CARD,
    SUIT_NAME,
    SUIT_SIGNS,
    SUIT_SPELLINGS,
    WORD_CHARACTER,
    any_case,
    cards_in,
)
from klondike.formats.deals.types import (
    NUMBER_ONLY,
    THE_REST,
    TOP_ONLY,
    UNSEEN_CARD,
    Line,
    Order,
    Role,
    WrittenCard,
)
from klondike.values.cards import card_of

Token: TypeAlias = re.Match[str]

#: The words for a pile's top card: "next card", "top", "face-up card is".
_TOP_CARD: Final = "(?:next|top|first drawn|playable|face.?up)(?: card)?(?: is)?"
#: A note that a pile starts with its top card: "next card first", "from the top".
TOP_FIRST_NOTE: Final = rf"{_TOP_CARD} (?:first|(?:on|at) the left)|top down|from the top"
#: A note that a pile ends with its top card: "top card last", "bottom to top".
TOP_LAST_NOTE: Final = (
    rf"{_TOP_CARD} (?:last|(?:on|at) the (?:right|end))"
    r"|(?:from )?bottom (?:to top|up|(?:card )?first)"
)

#: The kinds of token, which are tried in this order at each place in a line.
_TOKEN_KINDS: Final = {
    # "TD" is by far the commonest token, so it is tried first.
    "card": f"[2-9atjqk][cdhs](?!{WORD_CHARACTER})",
    # Any bracket counts, except the one that opens a count such as "(24)".
    "bracket": r"[<>\[\])]|\((?!\d\d?\))",
    "spaced_card": SPACED_CARD,
    "hidden_count": HIDDEN_COUNT,
    "top_to_bottom": r"(?:from )?top to bottom",
    "top_first": TOP_FIRST_NOTE,
    "top_last": TOP_LAST_NOTE,
    "as_drawn": r"(?:in )?(?:the )?(?:draw(?:ing)? order|order drawn)|in order|as drawn",
    # The cards before "face up:" or a bar are face down.
    "divider": r"face.?up:|\|",
    # These say nothing that the cards do not: "(24)", "24 cards", "and", "empty", a lone "♣".
    "filler": (
        r"\(\d\d?\)|(?:\d\d? cards?(?: left| remaining)?|face.?down(?=:)|then|and|is|empty"
        rf"|none|nothing|yet|all|_+|[{SUIT_SIGNS}]+)(?!{WORD_CHARACTER})"
    ),
    # Any other word may yet be cards, as "10♦", "??" and "AD7S" are.
    "word": f"{WORD_CHARACTER}+",
}
#: Looking for a token's first character skips spaces without trying every kind on them.
_TOKEN_AHEAD: Final = rf"(?=[<>\[\]()|]|{WORD_CHARACTER})"
_ANY_KIND: Final = "|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _TOKEN_KINDS.items())
_TOKEN: Final = any_case(f"{_TOKEN_AHEAD}(?:{_ANY_KIND})")

#: A token of the foundations, where a suit and its ranks may stand apart: "clubs up to 4".
_HOME_TOKEN: Final = any_case(
    # The words that mean nothing here are in no group.
    r"\b(?:up|to|through|of|and|all|empty|none|nothing|yet|_+|(?:\d+|top) cards?)\b"
    rf"|(?P<suit_name>{SUIT_NAME})|(?P<card>{SHORT_RANK}{SHORT_SUIT}|{SHORT_SUIT}(?!0){SHORT_RANK})"
    rf"|(?P<rank>{ANY_RANK})\b|(?P<short_suit>{SHORT_SUIT})|(?P<word>[\w?]+)"
)

#: An empty column that has no label: "-", "[ ]", "(empty)".
_EMPTY_PILE: Final = any_case(r"--?|\||[<\[(] *[>\])]|\W*(?:empty|none)\W*")
#: A count in place of a pile's cards, as the group: ": 24", ": 9 cards left".
_COUNT_ONLY: Final = any_case(
    r"""[\s:=*,;|[-]*+(\d\d?)(?: cards?)?(?: left| remaining)?[\s.,;"*|()[\]-]*+"""
)
#: A word or a sign in place of a stock that has not been seen: ": unknown", ": ???".
_UNSEEN_STOCK: Final = any_case(
    r"[^\w?🂠]*+(?:(?:all )?(?:unknown|unseen|hidden|not seen)(?: yet)?|\?|\?{3}|🂠)[^\w?🂠]*+"
)
#: The sign in "Pile #3", which is not a card's back.
_NUMBER_SIGN: Final = any_case(r"(?<!#)#(?=\d++\b)")
#: The ways to write an unseen card besides "?": "##", "░░", "XX", or the x's of "xxAD".
_CARD_BACK: Final = any_case(rf"[#█▓▒░■]|\bx++(?={SHORT_RANK}{SHORT_SUIT}|\b)")
_FACE_DOWN_BULLETS: Final = ("*", "•")
#: Some solvers point at the next card of the stock: "Talon: ==> KH QD".
_ARROW: Final = "==>"


def read_pile(number: int, written: str, unknown_width: int | None = None) -> Line | None:
    """Return the pile that is written on line `number`, or None if the text is not a pile.

    A word that is not a card raises DealError if the line has a label such as "Stock:", or is at
    least half cards. Otherwise such a word shows that the line is not a pile.

    `unknown_width` is how many question marks stand for one unknown card. Without it, each run of
    question marks is one card.
    """
    written = written.translate(PLAIN_SIGNS)
    text = _with_backs_as_question_marks(written)
    label = read_label(text)
    line = Line(number, label.role, text, label.name, label.pile)
    if unseen := _as_unseen_pile(line, label):
        return unseen
    if label.role is Role.HOME and label.name != NUMBER_ONLY:
        line, other_words = _read_home(line, label.cards_start)
    else:
        line, other_words = _CardReader(line, label.cards_start, unknown_width).read()

    if other_words:
        is_clearly_labelled = label.has_colon and label.name != NUMBER_ONLY
        if is_clearly_labelled or len(line.cards) >= len(other_words):
            word = written[other_words[0].start() : other_words[0].end()]
            raise DealError(f"unknown card {word!r:.24}: write rank then suit, as in TD")
        return None
    if _is_heading(line):
        return line._replace(role=Role.HEADING)
    if line.cards or line.label or _EMPTY_PILE.fullmatch(text.strip('",; \t')):
        return line
    return None


def _with_backs_as_question_marks(text: str) -> str:
    """Return the text with each drawing of a card's back, such as "##" or "XX", turned into "??".

    Every character keeps its index, so that an error can quote what was written there.
    """
    # The "#" of "Pile #3" is not a card's back.
    text = _NUMBER_SIGN.sub(" ", text)
    return _CARD_BACK.sub(lambda back: "?" * len(back.group()), text)


def _as_unseen_pile(line: Line, label: Label) -> Line | None:
    """Return a stock or a waste whose cards are not listed, or None for any other line.

    "Waste: 9" becomes nine unseen cards. "Stock: unknown" gets the label THE_REST, and is later
    filled with the cards that no other pile has.
    """
    if line.role not in (Role.STOCK, Role.WASTE) or line.label == TOP_ONLY:
        return None
    if line.role is Role.STOCK and _UNSEEN_STOCK.fullmatch(line.text, label.cards_start):
        return line._replace(label=THE_REST)
    # Without a colon, "Deck 2" or "Hand 2" is more likely a title than a count.
    if label.has_colon or line.label in ("stock", "talon", "waste"):
        count = _COUNT_ONLY.fullmatch(line.text, label.cards_start)
        if count:
            return line._replace(cards=[UNSEEN_CARD] * int(count.group(1)))
    return None


def _is_heading(line: Line) -> bool:
    """Return whether a line is a heading such as "Tableau:", and not an empty column."""
    if line.cards or line.pile is not None:
        return False
    return line.label.startswith(("tableau", "columns", "piles"))


class _CardReader:
    """Reads a pile's cards from left to right, noting face-down signs such as "<AD>" or "-AD"."""

    def __init__(self, line: Line, start: int, unknown_width: int | None) -> None:
        self._line = line
        self._start = start
        self._unknown_width = unknown_width
        self._cards: list[WrittenCard] = []
        self._other_words: list[Token] = []
        self._order = Order.UNKNOWN
        self._open_brackets = 0
        self._is_in_angle_brackets = False
        #: Whether the word being read is in a group that starts with a dash, such as "-7S-AS".
        self._is_dashed = False
        self._end_of_last_word: int | None = None

    def read(self) -> tuple[Line, list[Token]]:
        """Return the line with its cards and their order, and the words that are neither."""
        text = self._line.text
        # A single bar divides face-down cards from face-up ones. Several are a table's borders.
        has_one_bar = text.count("|", self._start) == 1
        for token in _TOKEN.finditer(text, self._start):
            match token.lastgroup:
                case "card" | "spaced_card" | "word":
                    self._read_word(token)
                case "bracket":
                    self._read_bracket(token.group())
                case "divider" if token.group() != "|" or has_one_bar:
                    self._mark_cards_so_far_as_face_down()
                case "hidden_count":
                    # The cards of "3 hidden" go under the rest, wherever those words stand.
                    count = int(token.group().split()[0])
                    self._cards = [UNSEEN_CARD] * count + self._cards
                case "top_first":
                    self._order = Order.TOP_FIRST
                case "top_last":
                    self._order = Order.TOP_LAST
                case "top_to_bottom" | "as_drawn":
                    self._read_ambiguous_order(token)
        if self._line.role is Role.STOCK and _ARROW in text:
            self._read_arrow()
        return self._line._replace(cards=self._cards, order=self._order), self._other_words

    def _read_word(self, token: Token) -> None:
        """Add the cards that a word spells, each with any face-down signs and brackets around it.

        A word that spells no card is added to `_other_words` instead.
        """
        text = self._line.text
        start, end = token.span()
        before = text[start - 1] if start > self._start else ""
        after = text[end : end + 1]
        # Both cards of "-7S-AS" are face down, and neither card of "7S-AS" is. So a dash that only
        # joins two words leaves `_is_dashed` as it was.
        dash_joins_words = self._end_of_last_word == start - 1
        if before != "-":
            self._is_dashed = False
        elif not dash_joins_words:
            self._is_dashed = True
        self._end_of_last_word = end
        has_bullet = before in _FACE_DOWN_BULLETS or after in _FACE_DOWN_BULLETS
        down_signs = 1 if self._is_in_angle_brackets or self._is_dashed or has_bullet else 0

        cards = cards_in(token.group(), self._unknown_width)
        if not cards:
            self._other_words.append(token)
        middle = (start + end) // 2
        for card in cards:
            self._cards.append(WrittenCard(card, down_signs, self._open_brackets, middle))

    def _read_bracket(self, bracket: str) -> None:
        """Open or close a bracket around the cards that follow."""
        if bracket in "<>":
            self._is_in_angle_brackets = bracket == "<"
        elif bracket in "[(":
            self._open_brackets += 1
        elif self._open_brackets:
            self._open_brackets -= 1

    def _mark_cards_so_far_as_face_down(self) -> None:
        """Mark the cards before a divider, which is "|" or "face up:", as face down."""
        self._cards = [card._replace(down_signs=card.down_signs + 1) for card in self._cards]
        # The bracket in "AD (face up: TD)" must not mark TD as face down, so it is forgotten.
        self._open_brackets = 0

    def _read_ambiguous_order(self, token: Token) -> None:
        """Set the pile's order from the note "top to bottom" or "as drawn".

        The meaning is clear only for the stock and the waste. On any other line the note is
        refused as ambiguous, or kept as ordinary words if the line may be a title.
        """
        is_as_drawn = token.lastgroup == "as_drawn"
        if self._line.role is Role.STOCK:
            self._order = Order.TOP_FIRST
        elif self._line.role is Role.WASTE:
            self._order = Order.TOP_LAST if is_as_drawn else Order.TOP_FIRST
        elif self._line.label and (self._cards or not is_as_drawn):
            # A column's top card is at the bottom of the screen, so the note is ambiguous there.
            raise DealError(
                f"{token.group()!r} may be of the screen or of the pile: "
                "write 'face-up card last' or 'face-up card first' there"
            )
        else:
            self._other_words.append(token)

    def _read_arrow(self) -> None:
        """Note that a stock such as "==> KH QD" starts with its next card.

        A stock that has cards before the arrow is refused.
        """
        if self._cards and self._cards[0].middle < self._line.text.index(_ARROW):
            raise DealError(
                "the cards before ==> may run either way: "
                "put them on a line 'Waste:', with the playable one last"
            )
        self._order = Order.TOP_FIRST


def _read_home(line: Line, start: int) -> tuple[Line, list[Token]]:
    """Return a line of foundations with its cards, and the words in it that are not cards.

    The cards may be written as "5H 2C", "H-5 C-0", "clubs up to 4" or "A-4 of clubs".
    """
    cards = []
    other_words = []
    suit = None
    for token in _home_tokens(line.text, start):
        word = token.group().lower()
        if card := CARD_SPELLINGS.get(word):
            cards.append(WrittenCard(card))
            suit = card.suit
        elif word in SUIT_SPELLINGS:
            suit = SUIT_SPELLINGS[word]
        elif word == "0":
            # Here a zero is an empty foundation, and not a ten.
            continue
        elif suit and token.lastgroup == "rank" and word in RANK_SPELLINGS:
            cards.append(WrittenCard(card_of(RANK_SPELLINGS[word], suit)))
        else:
            other_words.append(token)
    return line._replace(cards=cards), other_words


def _home_tokens(text: str, start: int) -> list[Token]:
    """Return the words of a line of foundations, ordered so that a suit comes before its ranks.

    "clubs up to 4" is in that order already, but the words of "A-4 of clubs" are reversed.
    """
    tokens = [token for token in _HOME_TOKEN.finditer(text, start) if token.lastgroup]
    kinds = [token.lastgroup for token in tokens if token.lastgroup != "card"]
    if not kinds or kinds[0] == "rank":
        tokens.reverse()
    return tokens
