"""The choices of how to play, which come from flags, preferences and the options panel."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, Literal, TypeAlias

from attrs import Factory, frozen

from klondike.advice.dealing import Difficulty
from klondike.cli.options import flag_words
from klondike.cli.render.display import Display, ThemeName
from klondike.engine.game import DEFAULT_UNDO_LIMIT
from klondike.values.rules import Rules

DeadEnds: TypeAlias = Literal["proof", "stuck", "off"]


@frozen(kw_only=True)
class Settings:
    dead_ends: DeadEnds = "proof"
    undo_limit: int | None = DEFAULT_UNDO_LIMIT
    winnable_only: bool = False
    difficulty: Difficulty = "any"
    #: Whether N deals the next seed, and not a random one.
    seeds_in_order: bool = False
    #: The rules that N deals under, or None for those of the game in hand.
    next_rules: Rules | None = None
    one_key: bool = False
    auto_home: bool = False
    saving: bool = True
    folder: Path | None = None
    ascii_only: bool = False
    mouse: bool = True
    #: None for the best that the terminal can show.
    theme: ThemeName | None = None
    four_colour: bool = False
    animation: bool = True
    clock: bool = True
    #: Whether a person is at the keyboard, and not a pipe.
    in_terminal: bool = False
    #: The fields that the preferences set, and so need no flag.
    preferred: Mapping[str, Any] = Factory(dict)

    def display(self) -> Display:
        return Display.detect(self.ascii_only, self.theme, self.four_colour)

    def flags(self) -> list[str]:
        """The arguments that ask for the same way of playing again."""
        usual = Settings(**self.preferred)
        return [
            word
            for name, flag in FLAGS.items()
            if getattr(self, name) != getattr(usual, name)
            for word in flag_words(flag, getattr(self, name))
        ]


#: Each field's flag, which is also its name among the preferences.
FLAGS: Final = {
    "dead_ends": "dead-end",
    "undo_limit": "undo-limit",
    "winnable_only": "winnable",
    "difficulty": "difficulty",
    "one_key": "one-key",
    "auto_home": "auto-home",
    "ascii_only": "ascii",
    "mouse": "mouse",
    "theme": "theme",
    "four_colour": "four-colour",
    "animation": "animation",
    "clock": "clock",
}
