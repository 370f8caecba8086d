"""Rules and scores in words."""

from __future__ import annotations

from klondike.formats.english import counted
from klondike.values.rules import VEGAS, Rules


def for_money(rules: Rules) -> bool:
    """Return whether scores under these rules are dollars."""
    return rules.scoring == VEGAS


def rules_in_words(rules: Rules) -> str:
    """Return words such as "draw 3, 3 passes, Vegas scoring", without the rules that are usual."""
    parts = [f"draw {rules.draw}"]
    if rules.passes == 1:
        parts.append("one pass")
    elif rules.passes is not None:
        parts.append(f"{rules.passes:,} passes")
    elif for_money(rules):
        parts.append("no limit on passes")
    if for_money(rules):
        parts.append("Vegas scoring")
    if not rules.pull_back:
        parts.append("cards stay home")
    return ", ".join(parts)


def score_name(rules: Rules) -> str:
    """Return what the score is called under these rules."""
    return "balance" if for_money(rules) else "score"


def amount(points: int, rules: Rules, *, signed: bool = False) -> str:
    """Return a score as a figure, such as -20 or -$52. `signed` puts a + before a gain."""
    figure = f"${abs(points)}" if for_money(rules) else str(abs(points))
    if points < 0:
        return f"-{figure}"
    return f"+{figure}" if signed else figure


def score_in_words(points: int, rules: Rules) -> str:
    """Return a score with its unit, such as "20 points" or "$208"."""
    return amount(points, rules) if for_money(rules) else counted(points, "point")
