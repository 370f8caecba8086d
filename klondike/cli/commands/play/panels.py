"""The help and the statistics, which `?` and T show in place of the table."""

from __future__ import annotations

import textwrap
from datetime import date
from typing import Final

from klondike.cli.commands.play.session import Session
from klondike.cli.render.board import WIDTH
from klondike.cli.render.display import BOLD, DIM, Display, Span, Spans, key_table
from klondike.cli.render.stage import WAY_BACK, page
from klondike.cli.render.statistics import statistics_blocks
from klondike.cli.render.words import amount, rules_in_words, score_name
from klondike.errors import SaveError
from klondike.saves import Library
from klondike.saves.statistics import Daily, Statistics
from klondike.values.rules import DEFAULT_RULES, Rules

AIM: Final = (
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


def key_meanings(rules: Rules, *, in_terminal: bool = True) -> list[tuple[str, str]]:
    """Return the rows of the table of keys, less those that do not apply."""
    meanings = {
        "1-7  W": "pick a column or the waste; then the column that it goes to",
        "F": "send the picked card home (so does its key again)",
        "B": "take a card back from home: B, suit C D H or S, column",
        "D": _draw_meaning(rules.passes),
        "A  E": "collect every card that can go home; finish once all are up",
        "U  R": "undo (so does Backspace); redo" if in_terminal else "undo; redo",
        "H  Z": "hint; go back to the last winnable position",
        "N  S": "deal again; start this deal over (U takes either back)",
        "V O T": "review (to play on after it is help); options; statistics",
        "Esc  Q": "put the picked card down; quit",
        "Mouse": "click a card, then its place; double- or right-click sends it",
        "Arrows": "move a cursor; Space or Enter picks and places",
    }
    if not rules.pull_back:
        del meanings["B"]
    if not in_terminal:
        del meanings["V O T"], meanings["Mouse"], meanings["Arrows"]
    return list(meanings.items())


def help_screen(rules: Rules, display: Display, size: tuple[int, int] | None) -> list[Spans]:
    red = "" if display.colour else " Red cards are in (parentheses)."
    title = "Klondike" if rules == DEFAULT_RULES else f"Klondike: {rules_in_words(rules)}"
    lines: list[Spans] = [
        *([Span(row, BOLD)] for row in textwrap.wrap(title, WIDTH - 1)),
        *([Span(row)] for row in AIM),
        [],
        *key_table(key_meanings(rules)),
        *([Span(row)] for row in score_table(rules) if display.score),
        [],
        [*WAY_BACK, Span(red)],
    ]
    return page(display, size, lines)


def _draw_meaning(passes: int | None) -> str:
    if passes is None:
        return "draw, or turn the waste over"
    if passes == 1:
        return "draw; the waste is never turned over"
    times = {2: "once", 3: "twice"}.get(passes, f"{passes - 1} times")
    return f"draw, or turn the waste over, {times} at most"


def score_table(rules: Rules) -> list[str]:
    possible = {"pull_back": rules.pull_back, "recycle": rules.passes != 1}
    scores = [
        f"{_EARNED_FOR[name]} {amount(points, rules, signed=True)}"
        for name, points in rules.points._asdict().items()
        if points and possible.get(name, True)
    ]
    starts = range(0, len(scores), _SCORES_IN_A_ROW)
    rows = ",\n".join(", ".join(scores[at : at + _SCORES_IN_A_ROW]) for at in starts)
    return f"{score_name(rules).title()}: {rows}.".splitlines()


def read_statistics(session: Session) -> tuple[dict[Rules, Statistics], Daily]:
    # Imported late, since the first board should not wait for the readers of files.
    from klondike.cli.arguments import read_record

    record = read_record(Library(session.settings.folder))
    return record.statistics(), record.daily(date.today())


def statistics_lines(session: Session, display: Display, rows: int | None) -> list[Spans]:
    """The rules last played, and as many others as there is room for."""
    try:
        *blocks, last = statistics_blocks(*read_statistics(session), display)
    except SaveError as error:
        return [*([Span(row)] for row in textwrap.wrap(str(error), WIDTH - 1)), [], WAY_BACK]
    head: list[Spans] = [[Span("Statistics", BOLD)], []]
    foot = [*last, [], WAY_BACK]
    shown = max(1, (rows - len(head + foot)) // len(blocks[0])) if rows and blocks else len(blocks)
    if blocks[shown:]:
        foot[-1] = [*foot[-1], Span("  klondike stats shows the other rules.", DIM)]
    return [*head, *(line for block in blocks[:shown] for line in block), *foot]
