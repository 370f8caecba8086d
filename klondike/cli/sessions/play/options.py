"""The options panel, which O opens. It has a row for each setting that has a label."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Final

from attrs import evolve

from klondike.cli import keys
from klondike.cli.keys import Pasted
from klondike.cli.preferences import read_preferences, save_preferences
from klondike.cli.render.display import BOLD, DIM, GREEN, RED, Display, Span, Spans, Spot, mixed
from klondike.cli.render.text import flowed, padded, paragraph
from klondike.cli.scene import Message, Questions, Scene, Sheet
from klondike.cli.session import Session
from klondike.cli.sessions.help import way_back
from klondike.cli.settings import RULES, RULES_AND_SETTINGS, Settings
from klondike.errors import SaveError
from klondike.formats.english import sentence
from klondike.values.rules import UNLIMITED, Rules

if TYPE_CHECKING:
    from klondike.cli.sessions.play.session import PlaySession

#: The names of the fields that the panel shows, from its first row to its last.
_NAMES: Final = [name for name, setting in RULES_AND_SETTINGS.items() if setting.label]
#: How far each key moves through the rows, and through the values of a row.
_ROW_STEPS: Final = {"up": -1, "down": 1, "k": -1, "j": 1, keys.TAB: 1, "s-tab": -1}
_VALUE_STEPS: Final = {"left": -1, "-": -1, "right": 1, "+": 1, " ": 1, keys.ENTER: 1}
_NARROW_NOTE_ROWS: Final = 4
_MOST_NOTE_ROWS: Final = 6
_WIDTH_WITH_MEANINGS: Final = 65
_INSTRUCTIONS: Final = (
    "Options. J and K, or Down and Up, go to the next option and the one before.\n"
    "+ and -, or Right and Left, change it. Esc goes back to the game."
)


class OptionsSession(Session):
    """Changes the settings of a game in play. Each change is saved at once, so none can be lost."""

    scroll_keys = ("pageup", "pagedown")

    def __init__(self, play: PlaySession) -> None:
        super().__init__(play.settings)
        self._play = play
        self.row = 0
        #: What came of the last change.
        self.note = Span("")

    def scene(self, display: Display) -> Scene:
        return _OptionsScene(self, display)

    def value_of(self, name: str) -> Any:
        """Return the value that the panel shows for a setting, or for a rule of the next deal."""
        if name in RULES:
            return getattr(self._play.next_rules, name)
        if name == "theme" and self.settings.theme is None:
            return "felt" if self.settings.display().felt else "plain"
        if name == "hints":
            return self.settings.kind_of_hints
        return getattr(self.settings, name)

    def ignores(self, key: str) -> bool:
        return isinstance(key, Pasted)

    def press(self, key: str) -> bool:
        """Act on a key. A mouse click arrives as a key such as "3 +", to step row 3 forward."""
        key = keys.lower(key)
        row, _, sign = key.partition(" ")
        if sign:
            self.row, key = int(row), sign
        if key in (keys.ESCAPE, keys.CLICK_ON_NOTHING, "o", keys.QUIT):
            self.over = True
            # Q ends the game's session as well as this panel.
            self._play.over = key == keys.QUIT
        elif key in _ROW_STEPS:
            self.row = (self.row + _ROW_STEPS[key]) % len(_NAMES)
        elif key in _VALUE_STEPS:
            self._step_setting(_NAMES[self.row], _VALUE_STEPS[key])
        return True

    def _step_setting(self, name: str, step: int) -> None:
        """Move a setting `step` places along its choices, and save and apply the new value."""
        # A pipe has no screen to draw another theme on.
        if name == "theme" and not self.settings.in_terminal:
            return
        choices, value = RULES_AND_SETTINGS[name].choices, self.value_of(name)
        index = choices.index(value) + step if value in choices else 0
        changes = {name: choices[index % len(choices)]}
        if name in RULES:
            # A new scoring or draw can bring a new limit on passes through the stock. If the
            # preferences hold the old limit, the new one must be saved over it.
            rules = _with_rule(self._play.next_rules, name, changes[name])
            if rules.passes != self._play.next_rules.passes and "passes" in self.settings.preferred:
                changes["passes"] = rules.passes
            settings = evolve(self.settings, next_rules=rules)
        else:
            settings = evolve(self.settings, **changes)
        self.settings = self._save_preferences(settings, changes)
        self._play.adopt(self.settings)

    def _save_preferences(self, settings: Settings, changes: Mapping[str, Any]) -> Settings:
        """Save changes to the preferences file, and put the outcome in `note`.

        Return `settings`, updated with the new preferences if the save worked.
        """
        is_for_next_deal = any(RULES_AND_SETTINGS[name].for_next_deal for name in changes)
        later = " It takes effect at the next deal." if is_for_next_deal else ""
        if not settings.in_terminal:
            self.note = Span(f"For this run only, since a pipe has no preferences.{later}")
            return settings
        try:
            save_preferences(changes)
        except SaveError as error:
            self.note = Span(f"Not saved: {error}", mixed(BOLD, RED))
            return settings
        preferred, fault = read_preferences()
        self.note = Span(f"Saved.{later} {sentence(fault)}", GREEN)
        return evolve(settings, preferred=preferred)


def _with_rule(rules: Rules, name: str, value: Any) -> Rules:
    """Return the rules with one of them changed.

    If the limit on passes was the default for the old scoring and draw, it becomes the default for
    the new ones.
    """
    fields = {rule: getattr(rules, rule) for rule in RULES} | {name: value}
    if name != "passes" and rules.passes == _default_passes(rules):
        # `Rules` fills in the default for a field that is left out.
        del fields["passes"]
    return Rules(**fields)


def _default_passes(rules: Rules) -> int | None:
    """Return the default limit on passes for the draw and the scoring of `rules`."""
    return Rules(rules.draw, scoring=rules.scoring).passes


class _OptionsScene(Scene):
    """The panel of options, with a note on the last change below it."""

    def __init__(self, session: OptionsSession, display: Display) -> None:
        self._session, self._display = session, display

    def sheet(self, width: int) -> Sheet:
        """Return a line for each option, the note on the last change, and the keys to use.

        A narrow window has the meaning of only the chosen option, above the note.
        """
        session, is_wide = self._session, width >= _WIDTH_WITH_MEANINGS
        body = [self._line(row, with_meaning=is_wide) for row in range(len(_NAMES))]
        note = paragraph(session.note.text, width, session.note.style)
        if is_wide:
            foot = padded(note, 1)
        else:
            label, _, meaning = self._in_words(session.row)
            # These rows are kept while they are empty, so that no option moves under a finger.
            foot = padded(
                [*paragraph(f"{label}: {meaning}.", width, DIM), *note], _NARROW_NOTE_ROWS
            )
        arrows = "↑ ↓ ← →" if self._display.unicode else "Arrows"
        keys = flowed([[Span(arrows, BOLD), Span(" choose and change.")], way_back()], width)
        title = [Span("Options", BOLD)]
        return Sheet([title], body, [*foot[:_MOST_NOTE_ROWS], *keys], focus=session.row)

    def messages(self) -> Iterator[Message]:
        """Yield the instructions, the chosen option and any note, for a screen reader."""
        session = self._session
        label, value, meaning = self._in_words(session.row)
        yield Message(_INSTRUCTIONS, topic="page", version=session)
        yield Message(f"{label}: {value}. {sentence(meaning)}")
        yield Message(session.note.text, topic="saved", version=session.settings)

    def questions(self) -> Questions:
        return {keys.HELP: _INSTRUCTIONS.splitlines}

    def _in_words(self, row: int) -> tuple[str, str, str]:
        """Return a row's label, its value, and what that means."""
        setting, value = RULES_AND_SETTINGS[_NAMES[row]], self._session.value_of(_NAMES[row])
        if setting.is_switch:
            word = "on" if value else "off"
        else:
            word = UNLIMITED if value is None else setting.spellings.get(value, str(value))
        meaning = setting.meaning if isinstance(setting.meaning, str) else setting.meaning[value]
        return setting.label, word, meaning

    def _line(self, row: int, *, with_meaning: bool) -> Spans:
        """Return an option's line, on which a click changes the value.

        A click on the left arrow gives the previous value, and a click anywhere else the next. If
        the meaning is not on the line, a click on the label only chooses the option, to show that.
        """
        label, value, meaning = self._in_words(row)
        left, right = "◄►" if self._display.unicode else "<>"
        pointer, style = (right, mixed(BOLD, GREEN)) if row == self._session.row else (" ", "")
        back, forward = Spot(f"{row} -", is_button=True), Spot(f"{row} +", is_button=True)
        choose = Spot(f"{row} =", is_button=True)
        return [
            Span(f"{pointer} {label:14}", style, forward if with_meaning else choose),
            Span(f"{left} ", style or DIM, back),
            Span(value.center(9), style or BOLD, forward),
            Span(f" {right}   ", style or DIM, forward),
            Span(meaning if with_meaning else "", DIM, forward),
        ]
