"""Styled, clickable text, and how much of it the terminal at hand can show."""

from __future__ import annotations

import locale
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Final, Literal, NamedTuple, TypeAlias

from attrs import frozen

from klondike.cli.streams import takes_escape_codes
from klondike.values.cards import SUIT_SYMBOLS

# Styles are SGR parameters. Black cards keep the terminal's own text colour, and the others come
# from its palette, so that all of them suit its background, dark or light.
PLAIN: Final = ""
BOLD: Final = "1"
DIM: Final = "2"
REVERSE: Final = "7"
RED: Final = "31"
GREEN: Final = "32"
YELLOW: Final = "33"
BLUE: Final = "94"
CYAN: Final = "36"

ThemeName: TypeAlias = Literal["felt", "plain", "words"]
#: Terminals with 256 colours or more, by the name that they give themselves.
_COLOURFUL: Final = re.compile(r"256|direct|truecolor|24bit|kitty|alacritty|foot|ghostty|wezterm")

#: This matches a card's plain name, such as TD. Its groups are the rank and the suit.
CARD_NAME: Final = re.compile(r"\b([A2-9TJQK])([CDHS])\b")


class Spot(NamedTuple):
    """What lies under a cell, for the mouse."""

    #: The keys that name its pile, or that its button stands for.
    keys: str
    #: Whether another card lies on this one.
    covered: bool = False
    card: str = ""
    #: Bare table by a pile. A dragged card can be dropped there, but a click never plays one.
    bare: bool = False
    #: Whether it stands for a key, and is not a pile.
    is_button: bool = False
    acts_on_release: bool = False


class Span(NamedTuple):
    """Some text in one style."""

    text: str
    style: str = PLAIN
    spot: Spot | None = None


Spans: TypeAlias = Sequence[Span]


class Button(NamedTuple):
    """An entry in the line of keys."""

    key: str
    name: str
    #: The keys that a click on it stands for, if any.
    click: str = ""
    #: A style that makes it stand out, in place of the usual bold key and dim name.
    highlight: str = ""
    #: Whether it leaves the screen. It then acts when the mouse's button comes up, so that the
    #: release is not sent to whatever comes next.
    closes_screen: bool = False
    #: Its name in a narrow window, if that is not `name`.
    short_name: str = ""

    def shortened(self) -> Button:
        return self._replace(name=self.short_name or self.name)


@frozen
class Display:
    """What the output can show. It turns spans into text for that output."""

    unicode: bool = True
    colour: bool = False
    felt: bool = False
    four_colour: bool = False
    #: Whether the player wants to see the score and the points.
    score: bool = True
    #: The theme for a screen reader.
    words: bool = False

    @classmethod
    def detect(
        cls,
        ascii_only: bool = False,
        theme: ThemeName | None = None,
        four_colour: bool = False,
        score: bool = True,
    ) -> Display:
        """Return the richest display that standard output can show and the arguments allow.

        With no `theme`, felt is chosen on a terminal with 256 colours. Felt always needs both
        colour and Unicode, and gives way to the plain theme without them.
        """
        if theme == "words":
            return cls(unicode=False, score=score, words=True)
        colour = takes_escape_codes() and not os.environ.get("NO_COLOR")
        unicode = not ascii_only and _shows_unicode()
        wants_felt = (theme == "felt") if theme else _has_256_colours()
        return cls(unicode, colour, wants_felt and colour and unicode, four_colour, score)

    @property
    def bars(self) -> str:
        """The characters for a chart's bar, at each of eight heights."""
        return "▁▂▃▄▅▆▇█" if self.unicode else "_.:-=+*#"

    def suit(self, suit: str) -> str:
        return SUIT_SYMBOLS[suit] if self.unicode else suit

    def spell(self, text: str) -> str:
        """Return `text` with each card's name as this display gives it: TD may become 10♦."""
        if self.words:
            # This is imported late because the other themes do without it.
            from klondike.cli.render.speech import spoken

            return spoken(text)
        return CARD_NAME.sub(self._spell_card, text)

    def _spell_card(self, match: re.Match[str]) -> str:
        rank, suit = match.groups()
        return rank.replace("T", "10") + self.suit(suit)

    def render(self, line: Spans) -> str:
        """Return a line as text, with escape codes for its styles if there is colour."""
        return "".join(
            f"\x1b[{span.style}m{span.text}\x1b[0m" if span.style and self.colour else span.text
            for span in line
        ).rstrip()

    def text(self, lines: Iterable[Spans]) -> str:
        return "\n".join(map(self.render, lines))


def mixed(*styles: str) -> str:
    """Return one style that does what several do."""
    return ";".join(filter(None, styles))


def width_of(line: Spans) -> int:
    return sum(len(span.text) for span in line)


def spot_at(lines: Sequence[Spans], x: int, y: int) -> Spot | None:
    """Return the click target at column `x` and row `y` of a picture, or None if it has none."""
    if not 0 <= y < len(lines):
        return None
    for span in lines[y]:
        if 0 <= x < len(span.text):
            return span.spot
        x -= len(span.text)
    return None


def _has_256_colours() -> bool:
    """Return whether TERM or COLORTERM names a terminal that has 256 colours or more."""
    # prompt_toolkit's answer will not do: it gives even a vt100 256 colours, and ignores COLORTERM.
    names = " ".join(os.environ.get(name, "") for name in ("TERM", "COLORTERM"))
    # A Windows console sets neither variable, but has the colours if it takes escape codes.
    return bool(_COLOURFUL.search(names)) or (os.name == "nt" and names.isspace())


def _shows_unicode() -> bool:
    """Return whether standard output and the user's locale both use UTF-8."""
    if not _is_utf8(sys.stdout.encoding):
        return False
    if sys.platform == "win32":
        return True
    return _is_utf8(locale.getencoding()) and not _locale_was_coerced()


def _locale_was_coerced() -> bool:
    """Return whether Python replaced the user's C locale with a UTF-8 one (PEP 538).

    If it did, the terminal may show only ASCII, although the locale now says UTF-8.
    """
    ctype = os.environ.get("LC_CTYPE")
    user_asked_for_utf8 = os.environ.get("PYTHONUTF8") or any(
        _is_utf8(os.environ.get(name, "")) for name in ("LC_ALL", "LANG")
    )
    if user_asked_for_utf8 or ctype not in ("C.UTF-8", "C.utf8", "UTF-8"):
        return False
    # Python sets LC_CTYPE itself when it coerces, so the test is whether it was set at the start.
    try:
        at_start = Path("/proc/self/environ").read_bytes().split(b"\0")
    except OSError:
        # With no /proc, the only evidence is that coercion also turns on Python's UTF-8 mode. From
        # Python 3.15 that mode is on by default, and so proves nothing.
        return bool(sys.flags.utf8_mode) and sys.version_info < (3, 15)
    return f"LC_CTYPE={ctype}".encode() not in at_start


def _is_utf8(name: str) -> bool:
    return "utf8" in name.lower().replace("-", "")
