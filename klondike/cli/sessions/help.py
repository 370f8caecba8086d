"""The page that ? opens on any screen: what the screen is for, and a line for each key."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from attrs import frozen

from klondike.cli.keys import BACKSPACE, ENTER, ESCAPE, QUIT
from klondike.cli.render.display import BOLD, Display, Span, Spans, Spot
from klondike.cli.render.text import GAP, USUAL_COLUMNS, flowed, labelled, paragraph
from klondike.cli.scene import Sheet
from klondike.cli.session import Page

#: The keys that make a move, on every screen that takes one.
MOVE_KEYS: Final = {
    "1-7": "pick a column, or move the picked card to it",
    "W": "pick the waste's top card",
    "F": "send the picked card home",
    "Esc": "put the picked card down",
}
_SCREEN_READER_KEYS: Final = (("G", "read the whole game"), ("M", "read the legal moves"))
#: The keys whose names on the page are more than one character, and that a click can stand for.
_NAMED_KEYS: Final = {
    "Left": "left",
    "Right": "right",
    "Up": "up",
    "Down": "down",
    "Enter": ENTER,
    "Bksp": BACKSPACE,
}


def way_back(place: str = "the game") -> Spans:
    """Return a sheet's last line, which says that Esc goes back to `place`."""
    spot = Spot(ESCAPE, is_button=True)
    return [Span("Esc", BOLD, spot), Span(f" goes back to {place}.", spot=spot)]


@frozen(kw_only=True)
class Help(Page):
    """A screen's help: what it is for, and its keys."""

    title: str
    about: str
    #: Each key with its meaning, the basic ones first.
    keys: Sequence[tuple[str, str]]
    #: Signs on the screen with their meanings, which follow the keys. They are not spoken.
    signs: Sequence[tuple[Span, str]] = ()
    #: A last paragraph, as phrases that are never split between lines.
    notes: Sequence[str] = ()
    #: Where Esc goes back to.
    place: str = "the game"
    #: What a screen reader says before the keys if that is not `about`, and the keys only it has.
    spoken_about: str = ""
    screen_reader_keys: Sequence[tuple[str, str]] = ()
    ignored_keys: Sequence[str] = ()

    def sheet(self, display: Display, width: int) -> Sheet:
        """Return the purpose, the keys, the signs and the notes, for a screen."""
        sections = [
            paragraph(self.about, width),
            self._key_table(width),
            _table(self.signs, width),
            flowed(([Span(phrase)] for phrase in self.notes), width, gap=1),
        ]
        body = [line for section in sections if section for line in [[], *section]]
        return Sheet(paragraph(self.title, width, BOLD), body[1:], [way_back(self.place)])

    def words(self, display: Display) -> list[str]:
        """Return the help for a screen reader, with its own keys added and the mouse left out."""
        keys = [*_SCREEN_READER_KEYS, *self.screen_reader_keys, *self.keys]
        spoken_keys = [f"{key}: {meaning}." for key, meaning in keys if key != "Mouse"]
        return [self.spoken_about or self.about, *spoken_keys, " ".join(self.notes)]

    def printed(self) -> str:
        return Display().text(self._key_table(USUAL_COLUMNS))

    def _key_table(self, width: int) -> list[Spans]:
        return _table([(Span(key, BOLD, _spot_of(key)), text) for key, text in self.keys], width)


def _table(rows: Sequence[tuple[Span, str]], width: int) -> list[Spans]:
    """Return labels in a column, each with its meaning beside it."""
    label_width = max((len(label.text) for label, _ in rows), default=0) + GAP
    lines = []
    for label, meaning in rows:
        lines += labelled(label._replace(text=label.text.ljust(label_width)), meaning, width)
    return lines


def _spot_of(name: str) -> Spot | None:
    """Return the click target of a key's name, so that a touch screen can press any key."""
    key = name.lower() if len(name) == 1 else _NAMED_KEYS.get(name)
    return Spot(key, is_button=True, acts_on_release=key == QUIT) if key else None
