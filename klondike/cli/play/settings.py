"""The choices that last for a whole run of the program."""

from __future__ import annotations

from pathlib import Path
from typing import Final, Literal, TypeAlias

from attrs import frozen

from klondike.cli.options import flag_words
from klondike.cli.render.display import Display, ThemeName
from klondike.engine.game import DEFAULT_UNDO_LIMIT

DeadEnds: TypeAlias = Literal["proof", "stuck", "off"]


@frozen(kw_only=True)
class Settings:
    dead_ends: DeadEnds = "proof"
    undo_limit: int | None = DEFAULT_UNDO_LIMIT
    winnable_only: bool = False
    #: Whether N deals the next seed, and not a random one.
    seeds_in_order: bool = False
    saving: bool = True
    folder: Path | None = None
    ascii_only: bool = False
    mouse: bool = True
    #: None for the best that the terminal can show.
    theme: ThemeName | None = None
    four_colour: bool = False
    animation: bool = True
    #: Whether a person is at the keyboard, and not a pipe.
    in_terminal: bool = False

    def display(self) -> Display:
        return Display.detect(self.ascii_only, self.theme, self.four_colour)

    def flags(self) -> list[str]:
        """The arguments that ask for the same way of playing again."""
        usual = Settings()
        return [
            word
            for name, flag in _FLAGS.items()
            if getattr(self, name) != getattr(usual, name)
            for word in flag_words(flag, getattr(self, name))
        ]


_FLAGS: Final = {
    "dead_ends": "dead-end",
    "undo_limit": "undo-limit",
    "winnable_only": "winnable",
    "ascii_only": "ascii",
    "mouse": "mouse",
    "theme": "theme",
    "four_colour": "four-colour",
    "animation": "animation",
}
