"""The pages of play: the help, which ? opens, and the statistics, which T opens."""

from __future__ import annotations

import textwrap
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Final

from klondike.cli.phrases.rules import amount, rules_in_words, score_name
from klondike.cli.render.board import WIDTH
from klondike.cli.render.display import BOLD, DIM, Display, Span, Spans
from klondike.cli.session import Page
from klondike.cli.sessions.parts import Help, way_back
from klondike.cli.settings import Settings
from klondike.errors import SaveError
from klondike.saves import Library
from klondike.saves.statistics import Record
from klondike.solver import Work, do_slice
from klondike.values.rules import DEFAULT_RULES, Rules

if TYPE_CHECKING:
    from klondike.advice.coach import Coach

_AIM: Final = (
    "Build each suit at home from ace to king. Columns build down in",
    "alternating colours, and only a king goes to an empty one.",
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
_SCORES_IN_A_ROW: Final = 3
#: N and S do nothing on a page, so that someone who is only closing it cannot leave the game.
_IGNORED_KEYS: Final = ("n", "s")


def help_page(rules: Rules, settings: Settings) -> Help:
    """Return the help for play: the aim, the keys and the scoring under these rules."""
    title = f"Klondike: {rules_in_words(rules)}"
    scores = _score_table(rules) if settings.score else []
    last_line = list(way_back())
    if not settings.display().colour:
        last_line.append(Span(" Red cards are in (parentheses)."))
    return Help(
        title=["Klondike"] if rules == DEFAULT_RULES else textwrap.wrap(title, WIDTH - 1),
        about=_AIM,
        keys=_key_meanings(rules, settings),
        footer=[*([Span(row)] for row in scores), [], last_line],
        spoken_about=f"{title}. {' '.join(_AIM)}",
        spoken_footer=" ".join(scores),
        ignored_keys=_IGNORED_KEYS,
    )


def _key_meanings(rules: Rules, settings: Settings) -> list[tuple[str, str]]:
    """Return the keys that apply, each with its meaning."""
    meanings = {
        "1-7  W": "pick a column or the waste; then the column that it goes to",
        "F": "send the picked card home (so does its key again)",
        "B": "take a card back from home: B, suit C D H or S, column",
        "D": _meaning_of_draw(rules.passes),
        "A  E": "collect every card that can go home; finish once all are up",
        "U  R": "undo (so does Backspace); redo" if settings.for_a_person else "undo; redo",
        "H  Z": "hint; go back to the last winnable position",
        "N  S": "deal again; start this deal over (U takes either back)",
        "V O T": "review (to play on after it is help); options; statistics",
        "Esc  Q": "put the picked card down; quit",
        "Mouse": "click a card, then its place; double- or right-click sends it",
        "Arrows": "move a cursor; Space or Enter picks and places",
    }
    if settings.theme == "words":
        meanings["Arrows"] = "read pile after pile, and Space or Enter picks and places"
    if not rules.pull_back:
        del meanings["B"]
    if not settings.for_a_person:
        del meanings["V O T"], meanings["Mouse"], meanings["Arrows"]
    return list(meanings.items())


def _meaning_of_draw(passes: int | None) -> str:
    """Return the help's words for D, given the limit on passes through the stock."""
    if passes is None:
        return "draw, or turn the waste over"
    if passes == 1:
        return "draw; the waste is never turned over"
    turns = passes - 1
    times = {1: "once", 2: "twice"}.get(turns, f"{turns} times")
    return f"draw, or turn the waste over, {times} at most"


def _score_table(rules: Rules) -> list[str]:
    """Return the help's rows on scoring, with entries such as "home +10".

    An event is left out if it scores nothing, or cannot happen under `rules`.
    """
    can_happen = {"pull_back": rules.pull_back, "recycle": rules.passes != 1}
    scores = [
        f"{_EARNED_FOR[name]} {amount(points, rules, signed=True)}"
        for name, points in rules.points._asdict().items()
        if points and can_happen.get(name, True)
    ]
    starts = range(0, len(scores), _SCORES_IN_A_ROW)
    rows = ",\n".join(", ".join(scores[start : start + _SCORES_IN_A_ROW]) for start in starts)
    return f"{score_name(rules).title()}: {rows}.".splitlines()


class StatisticsPage(Page):
    """The player's statistics. The folder is read when the page is first shown."""

    ignored_keys = _IGNORED_KEYS

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self._record: Record | None = None
        self._coach: Coach | None = None
        self._reviews_left: Work[None] | None = None

    def lines(self, display: Display, rows: int | None) -> list[Spans]:
        """Return the statistics for as many sets of rules as fit, the latest played first."""
        from klondike.cli.render.statistics import statistics_blocks

        try:
            record, coach = self._read()
        except SaveError as error:
            return [*([Span(row)] for row in textwrap.wrap(str(error), WIDTH - 1)), [], way_back()]
        by_rules, days = record.statistics(), record.daily(date.today())
        *blocks, daily = statistics_blocks(by_rules, days, coach, display)
        lines: list[Spans] = [[Span("Statistics", BOLD)], []]
        last_line = way_back()
        for index, block in enumerate(blocks):
            has_room = rows is None or len(lines) + len(block) + len(daily) < rows
            if index > 0 and not has_room:
                last_line = [*last_line, Span("  klondike stats shows the other rules.", DIM)]
                break
            lines += block
        return [*lines, *daily, last_line]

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
