"""The one table of settings, which drives the flags, the preferences file and the options panel."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, Literal, NamedTuple, get_args

import click
from attrs import Factory, field, fields, frozen

from klondike.cli.render.display import Display, ThemeName
from klondike.engine.game import DEFAULT_UNDO_LIMIT
from klondike.values.rules import (
    MAX_DRAW,
    SCORINGS,
    STANDARD,
    UNLIMITED,
    Changes,
    Rules,
    rule_words,
    rules_from,
)

if TYPE_CHECKING:
    from klondike.advice.dealing import Difficulty

_SWITCH: Final = (False, True)
_DIFFICULTIES: Final = ("any", "easy", "medium", "hard")
_DEAD_ENDS: Final = {
    "proof": "says as soon as no win is left",
    "stuck": "says only when you are stuck",
    "off": "never says that you have lost",
}
_HINTS: Final = {
    "fair": "use only cards that you have seen",
    "peek": "see hidden cards; count as help",
}
_THEMES: Final = {
    "felt": "felt needs colour and Unicode",
    "plain": "outlined cards",
    "words": "for a screen reader",
}


class Setting(NamedTuple):
    """One thing that the player can choose."""

    #: Its flag, without the dashes. This is also its key in the preferences file.
    key: str
    #: What `--help` says of it.
    help: str
    #: Its name in the options panel, or nothing if it is not there.
    label: str = ""
    #: What the panel says that it means, or what each of its values does.
    meaning: str | Mapping[str, str] = ""
    #: The values that the panel steps through.
    choices: Sequence[Any] = _SWITCH
    #: How its text is read. A switch needs nothing, and a rule is read by `parse_rule`.
    type: click.ParamType[Any] | None = None
    #: What stands for its value in `--help`, where the type does not say.
    metavar: str | None = None
    #: The panel's words for values that the file spells in another way.
    spellings: Mapping[str, str] = {}
    #: Whether a change waits for the next deal.
    for_next_deal: bool = False

    @property
    def is_switch(self) -> bool:
        return self.choices is _SWITCH


class _UndoLimit(click.ParamType[int | None]):
    """A whole number, or "unlimited" for None."""

    name = "N|unlimited"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> int | None:
        """Return the limit that an argument gives, or None for "unlimited". Other text fails."""
        text = str(value).strip().lower()
        if text == UNLIMITED:
            return None
        if not re.fullmatch("[0-9]{1,100}", text):
            self.fail(f"give a whole number from 0, or 'unlimited', not {value!r:.40}", param, ctx)
        return int(text)


#: A setting for each field of `Rules`.
RULES: Final = {
    "draw": Setting(
        "draw",
        f"Cards turned by a draw, 1 to {MAX_DRAW}.  [default: 1]",
        label="Draw",
        meaning="cards turned at a time",
        choices=range(1, MAX_DRAW + 1),
        metavar="N",
        for_next_deal=True,
    ),
    "passes": Setting(
        "passes",
        f"Times through the stock.  [default: {UNLIMITED}]",
        label="Passes",
        meaning="times through the stock",
        choices=(None, 1, 2, 3, 4, 5),
        metavar=f"N|{UNLIMITED}",
        for_next_deal=True,
    ),
    "scoring": Setting(
        "scoring",
        "Vegas stakes $52 and pays $5 a card, with one pass at draw 1 and three at any other.  "
        f"[default: {STANDARD}]",
        label="Scoring",
        meaning="points, or dollars",
        choices=tuple(SCORINGS),
        metavar="|".join(SCORINGS),
        spellings={"vegas": "Vegas"},
        for_next_deal=True,
    ),
    "pull_back": Setting(
        "pull-back",
        "Whether a card may come back from home.  [default: it may]",
        label="Pull back",
        meaning="cards may come back from home",
        for_next_deal=True,
    ),
}


def _setting(default: Any, key: str, help: str, **details: Any) -> Any:
    """Return a field of `Settings` that the player can choose."""
    return field(default=default, metadata={Setting: Setting(key, help, **details)})


@frozen(kw_only=True)
class Settings:
    """How a run is played and shown, as the flags, the preferences and the defaults have it."""

    difficulty: Difficulty = _setting(
        "any",
        "difficulty",
        "Deal only winnable games of this grade.  [default: any]",
        label="Difficulty",
        meaning="winnable deals of one grade",
        choices=_DIFFICULTIES,
        type=click.Choice(_DIFFICULTIES),
        for_next_deal=True,
    )
    winnable_only: bool = _setting(
        False,
        "winnable",
        "Deal only games that can be won.",
        label="Winnable",
        meaning="only deals that can be won",
        for_next_deal=True,
    )
    dead_ends: Literal["proof", "stuck", "off"] = _setting(
        "proof",
        "dead-end",
        "Report a game that is proved lost, only one that is stuck, or neither.  [default: proof]",
        label="Tell a loss",
        meaning=_DEAD_ENDS,
        choices=tuple(_DEAD_ENDS),
        type=click.Choice(tuple(_DEAD_ENDS)),
        spellings={"proof": "at once", "stuck": "if stuck", "off": "never"},
    )
    #: None leaves the choice to `dead_ends`, as `kind_of_hints` says.
    hints: Literal["fair", "peek"] | None = _setting(
        None,
        "hints",
        "Whether hints use only the cards seen, or peek at the hidden ones.  "
        "[default: peek with --dead-end proof, otherwise fair]",
        label="Hints",
        meaning=_HINTS,
        choices=tuple(_HINTS),
        type=click.Choice(tuple(_HINTS)),
    )
    undo_limit: int | None = _setting(
        DEFAULT_UNDO_LIMIT,
        "undo-limit",
        f"How many moves can be taken back.  [default: {DEFAULT_UNDO_LIMIT}]",
        label="Undo limit",
        meaning="moves that can be undone",
        choices=(0, 1, 3, 10, 50, None),
        type=_UndoLimit(),
    )
    one_key: bool = _setting(
        False,
        "one-key",
        "A pile's key makes its move, if it has only one.",
        label="One key",
        meaning="a pile with one move makes it",
    )
    auto_home: bool = _setting(
        False,
        "auto-home",
        "Cards that no column can need go home.",
        label="Auto-home",
        meaning="spare cards go home by themselves",
    )
    ascii_only: bool = _setting(False, "ascii", "Draw with ASCII only.")
    #: None asks for the best theme that the terminal can show.
    theme: ThemeName | None = _setting(
        None,
        "theme",
        "How the game is shown: words is for a screen reader.  [default: felt, given 256 colours]",
        label="Theme",
        meaning=_THEMES,
        choices=get_args(ThemeName),
        type=click.Choice(get_args(ThemeName)),
    )
    four_colour: bool = _setting(
        False,
        "four-colour",
        "Give each suit a colour of its own.",
        label="Four colours",
        meaning="one for each suit",
    )
    animation: bool = _setting(
        True,
        "animation",
        "Show cards flying home, and the win.",
        label="Animation",
        meaning="cards fly home",
    )
    clock: bool = _setting(
        True,
        "clock",
        "Show the time that the game has taken.",
        label="Clock",
        meaning="shows the time",
    )
    score: bool = _setting(
        True,
        "score",
        "Show the score and the points.",
        label="Score",
        meaning="shows the score and the points",
    )
    mouse: bool = _setting(True, "mouse", "Take clicks, or leave them to the terminal.")

    # The other fields describe the run.

    #: Whether a person is at the keyboard, and not a pipe.
    in_terminal: bool = False
    #: The folder of saved games, or None for the usual one.
    folder: Path | None = None
    #: Whether N deals the next seed, and not a random one.
    seeds_in_order: bool = False
    #: The rules that N deals under, or None for those of the game in hand.
    next_rules: Rules | None = None
    #: The settings and rules that the preferences file gives, and what is wrong with that file.
    preferred: Mapping[str, Any] = Factory(dict)
    preferences_fault: str = ""

    @property
    def for_a_person(self) -> bool:
        """Whether a person reads or hears the answer to each key, even if it came from a pipe."""
        return self.in_terminal or self.theme == "words"

    @property
    def kind_of_hints(self) -> Literal["fair", "peek"]:
        """The hints that were chosen, or else those that suit the dead-end check."""
        return self.hints or ("peek" if self.dead_ends == "proof" else "fair")

    def rules_for(self, changes: Changes) -> Rules:
        """Return the rules of a new deal: the preferred ones, overridden by `changes`."""
        preferred = {name: value for name, value in self.preferred.items() if name in RULES}
        return rules_from({**preferred, **changes})

    def display(self) -> Display:
        """Return what standard output can show under these settings."""
        return Display.detect(self.ascii_only, self.theme, self.four_colour, self.score)

    def flags(self) -> list[str]:
        """Return the command-line arguments that would give these settings again.

        A setting is left out if it already has this value without a flag, from the preferences
        file or else by default.
        """
        defaults, words = Settings(), []
        for name, setting in SETTINGS.items():
            value = getattr(self, name)
            if value != self.preferred.get(name, getattr(defaults, name)):
                words += flag_words(setting.key, value)
        return words


#: The setting for each field of `Settings` that the player can choose.
SETTINGS: Final[dict[str, Setting]] = {
    attribute.name: attribute.metadata[Setting]
    for attribute in fields(Settings)
    if Setting in attribute.metadata
}
RULES_AND_SETTINGS: Final = RULES | SETTINGS


def flag_words(name: str, value: object) -> list[str]:
    """Return the arguments that give an option a value, such as `--draw 3` or `--no-mouse`."""
    flag, *rest = rule_words(name, value)
    return [f"--{flag}", *rest]
