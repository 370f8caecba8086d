"""The pages of play: the help, which ? opens, and the statistics, which T opens."""

from __future__ import annotations

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Final

from klondike.cli.phrases.rules import amount, rules_in_words, score_name
from klondike.cli.render.display import BOLD, Display, Span
from klondike.cli.render.text import paragraph
from klondike.cli.scene import Sheet
from klondike.cli.session import Page
from klondike.cli.sessions.help import MOVE_KEYS, Help, way_back
from klondike.cli.settings import Settings
from klondike.errors import SaveError
from klondike.saves import Library
from klondike.saves.statistics import Record
from klondike.solver import Work, do_slice
from klondike.values.rules import DEFAULT_RULES, Rules

if TYPE_CHECKING:
    from klondike.advice.coach import Coach

_AIM: Final = (
    "Build each suit at home from ace to king. Columns build down in alternating colours, and "
    "only a king goes to an empty one."
)
#: What each field of `Points` is given for.
_EARNED_FOR: Final = {
    "start": "the deal",
    "home": "home",
    "turn_up": "card turned up",
    "off_waste": "off the waste",
    "pull_back": "back from home",
    "recycle": "waste turned over",
}
#: These keys need a person at the keyboard, so a pipe's help leaves them out.
_KEYS_FOR_A_PERSON: Final = ("Mouse", "Arrows", "Space", "Enter", "Bksp", "V", "O", "T")
#: N and S do nothing on a page, so that someone who is only closing it cannot leave the game.
_IGNORED_KEYS: Final = ("n", "s")


def help_page(rules: Rules, settings: Settings) -> Help:
    """Return the help for play: the aim, the keys and the scoring under these rules."""
    title = f"Klondike: {rules_in_words(rules)}"
    display = settings.display()
    has_parentheses = not (display.colour or display.words)
    return Help(
        title="Klondike" if rules == DEFAULT_RULES else title,
        about=f"{_AIM} Red cards are in (parentheses)." if has_parentheses else _AIM,
        keys=_key_meanings(rules, settings),
        notes=_scoring(rules) if settings.score else (),
        spoken_about=f"{title}. {_AIM}",
        ignored_keys=_IGNORED_KEYS,
    )


def _key_meanings(rules: Rules, settings: Settings) -> list[tuple[str, str]]:
    """Return the keys that apply, each with its meaning, the basic ones first."""
    meanings = {
        **MOVE_KEYS,
        "D": _meaning_of_draw(rules.passes),
        "U": "undo a move",
        "H": "show a hint",
        "N": "deal a new game",
        "Q": "quit",
        "Mouse": "click a card and then its place, or a key's name here",
        "A": "collect every card that can go home",
        "E": "finish, once every card is face up",
        "R": "redo a move",
        "Z": "go back to the last winnable position",
        "S": "start this deal over",
        "B": "take a card back from home: press its suit and a column next",
        "V": "review the game (playing on after that counts as help)",
        "O": "change the options",
        "T": "show your statistics",
        "Arrows": "read pile after pile" if settings.theme == "words" else "move a cursor",
        "Space": "pick or place at the cursor",
        "Enter": "the same as Space",
        "Bksp": "the same as U",
    }
    if not rules.pull_back:
        del meanings["B"]
    left_out = () if settings.for_a_person else _KEYS_FOR_A_PERSON
    return [(key, meaning) for key, meaning in meanings.items() if key not in left_out]


def _meaning_of_draw(passes: int | None) -> str:
    """Return the help's words for D, given the limit on passes through the stock."""
    if passes is None:
        return "draw, or turn the waste over"
    if passes == 1:
        return "draw (the waste is never turned over)"
    turns = passes - 1
    times = {1: "once", 2: "twice"}.get(turns, f"{turns} times")
    return f"draw, or turn the waste over, {times} at most"


def _scoring(rules: Rules) -> list[str]:
    """Return the phrases of the help's sentence on scoring, such as "home +10,".

    An event is left out if it scores nothing, or cannot happen under `rules`.
    """
    can_happen = {"pull_back": rules.pull_back, "recycle": rules.passes != 1}
    scores = [
        f"{_EARNED_FOR[name]} {amount(points, rules, signed=True)}"
        for name, points in rules.points._asdict().items()
        if points and can_happen.get(name, True)
    ]
    *others, last = scores
    return [f"{score_name(rules).title()}:", *(f"{score}," for score in others), f"{last}."]


class StatisticsPage(Page):
    """The player's statistics. The folder is read when the page is first shown."""

    ignored_keys = _IGNORED_KEYS

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._record: Record | None = None
        self._coach: Coach | None = None
        self._reviews_left: Work[None] | None = None

    def sheet(self, display: Display, width: int) -> Sheet:
        """Return the statistics for each set of rules, the latest played first."""
        from klondike.cli.render.statistics import statistics_lines

        try:
            record, coach = self._read()
            by_rules, daily = record.statistics(), record.daily(date.today())
            body = statistics_lines(by_rules, daily, coach, display, width)
        except SaveError as error:
            body = paragraph(str(error), width)
        return Sheet([[Span("Statistics", BOLD)]], body, [way_back()])

    def words(self, display: Display) -> list[str]:
        """Return all the statistics for a screen reader, or why they cannot be read."""
        from klondike.cli.render.statistics import statistics_words

        try:
            record, coach = self._read()
        except SaveError as error:
            return [f"{error}."]
        return statistics_words(record.statistics(), record.daily(date.today()), coach, display)

    @property
    def has_work(self) -> bool:
        return self._reviews_left is not None

    def think(self) -> None:
        """Do a slice of the reviews that the strength is waiting for."""
        if self._reviews_left and not do_slice(self._reviews_left):
            self._reviews_left = None

    def _read(self) -> tuple[Record, Coach]:
        """Return the player's record and its coach. The folder is read only at the first call."""
        # These are imported late because the first board should not wait for them.
        from klondike.advice.coach import Coach
        from klondike.cli.arguments import record_of

        if self._record is None or self._coach is None:
            entries = Library(self._folder).entries()
            self._record = record_of(entries)
            self._coach = Coach(entries, self._record)
            self._reviews_left = self._coach.review_waiting() if self._coach.waiting else None
        return self._record, self._coach
