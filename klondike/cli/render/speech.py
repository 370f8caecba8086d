"""Text as a screen reader should say it."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import date
from typing import Final

from klondike.formats.english import counted
from klondike.values.cards import RANKS, SUIT_NAMES

_RANK_WORDS: Final = "ace two three four five six seven eight nine ten jack queen king"
RANK_NAMES: Final = dict(zip(RANKS, _RANK_WORDS.split(), strict=True))
#: Full names for the keys that a screen reader would skip as punctuation, or spell out.
_KEY_NAMES: Final = {
    "?": "question mark",
    "[": "left bracket",
    "]": "right bracket",
    "+": "plus",
    "-": "minus",
    "Esc": "Escape",
    "Bksp": "Backspace",
}
_CARD: Final = "[A2-9TJQK][CDHS]"
_WIDTH: Final = 78


def spoken_lines(paragraphs: Iterable[str]) -> list[str]:
    """Return paragraphs as they are spoken, in short lines that end at pauses."""
    rows = (spoken(row) for paragraph in paragraphs for row in paragraph.splitlines())
    return [line for row in rows for line in _short_lines(_capitalised(row))]


def spoken(text: str) -> str:
    """Return a text with its cards, money, times, dates and keys in words."""
    # A file's path (any word with a slash or a backslash) must not be reworded. `re.split` puts the
    # paths at the odd indexes, so only the parts at the even indexes are changed.
    parts = re.split(r"(\S*[/\\]\S*)", text)
    for pattern, words in _WORDINGS:
        parts[::2] = (re.sub(pattern, words, part) for part in parts[::2])
    return "".join(parts)


def to_press(keys: str) -> str:
    """Return "press 2, 5" for the move 25, which would otherwise be read as twenty-five."""
    return f"press {', '.join(keys.upper())}"


def _card(match: re.Match[str]) -> str:
    """Return a card such as TD as "ten of diamonds"."""
    card = match.group()
    return f"{RANK_NAMES[card[0]]} of {SUIT_NAMES[card[1]]}"


def _money(match: re.Match[str]) -> str:
    """Return an amount such as $52 as "52 dollars"."""
    return counted(int(match.group(1)), "dollar")


def _time(match: re.Match[str]) -> str:
    """Return a time such as 4:05 as "4 minutes 5 seconds"."""
    units = zip(match.groups(default="0"), ("hour", "minute", "second"), strict=True)
    amounts = [counted(int(count), unit) for count, unit in units if int(count) > 0]
    return " ".join(amounts) or "0 seconds"


def _day(match: re.Match[str]) -> str:
    """Return a date such as 2026-12-30 as "December 30, 2026". An impossible one is unchanged."""
    with suppress(ValueError):
        day = date.fromisoformat(match.group())
        return f"{day:%B} {day.day}, {day.year}"
    return match.group()


#: Patterns in written text, each with what is said in its place. They are applied in this order.
_WORDINGS: Final[Sequence[tuple[str, str | Callable[[re.Match[str]], str]]]] = (
    # A pause is put between two cards, and then each card is named.
    (rf"\b({_CARD}) (?={_CARD}\b)", r"\1, "),
    (rf"\b{_CARD}\b", _card),
    # A card as it is typed, such as 7h, is spelled out.
    (r"\b(?:[2-9t][cdhs]|ah)\b", lambda keys: " ".join(keys.group().upper())),
    # "(+10)" becomes ", plus 10".
    (r" \(([+-]\$?\d+)\)", r", \1"),
    (r"(?<!\S)[+-](?=\$?\d)", lambda sign: f"{_KEY_NAMES[sign.group()]} "),
    (r"\$(\d+)", _money),
    (r"\b(?:(\d+):)?(\d+):(\d\d)\b", _time),
    (r"\b\d{4}-\d\d-\d\d\b", _day),
    (r"\b(\d)-(\d)\b", r"\1 to \2"),
    # A key that is a sign or an abbreviation gets its full name.
    (r"(?<!\S)(?:[][?+-]|Esc|Bksp)(?![^\s:,.])", lambda key: _KEY_NAMES[key.group()]),
    # Without a pause after it, the key A is read as the article.
    (r"\bA (?=[A-Z2-9]\b)", "A, "),
    (r"'a' is\b", "A: that is"),
    (r", \.\.\., ", ", and later "),
)


def _capitalised(text: str) -> str:
    """Capitalise each sentence, unless it starts with a command such as "klondike stats"."""
    return re.sub(
        r"(?:^|[.!?] )(?!klondike )[a-z]", lambda start: start.group().upper(), text.strip()
    )


def _short_lines(text: str, pauses: Sequence[str] = (".!?", ":;,")) -> list[str]:
    """Break a text into short lines, at full stops if that is enough and otherwise at commas.

    `pauses` has the sets of punctuation to break after, in order of preference.
    """
    if len(text) <= _WIDTH or not pauses:
        return textwrap.wrap(text, _WIDTH, break_long_words=False, break_on_hyphens=False)
    lines: list[str] = []
    for part in re.split(f"(?<=[{pauses[0]}]) ", text):
        if lines and len(lines[-1]) + len(part) < _WIDTH:
            lines[-1] += f" {part}"
        else:
            lines += _short_lines(part, pauses[1:])
    return lines
