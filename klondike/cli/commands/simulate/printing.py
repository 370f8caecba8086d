"""Summaries as text or JSON, for `simulate` and `report`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from typing import Final

import click

from klondike.cli.phrases.rules import for_money
from klondike.cli.phrases.text import counted
from klondike.formats.files import printable
from klondike.simulation.rows import OUTCOMES
from klondike.simulation.summary import Json, display_name, rules_of
from klondike.values.rules import Rules

#: The first and last count of cards home in each bar of the histogram.
_BINS: Final = ((0, 9), (10, 19), (20, 29), (30, 39), (40, 51), (52, 52))
_BAR_WIDTH: Final = 40
_TITLE_WIDTH: Final = 11
_KIND_WIDTH: Final = len("given up while winnable")
_INTERVAL_WIDTH: Final = len("(99.9% to 100.0%)")
#: From this many games a second, a speed is shown with no decimals.
_FAST: Final = 100


def print_summaries(summaries: Sequence[Json], *, as_json: bool) -> None:
    """Print each summary as a line of JSON, or as a paragraph for each policy and each pair."""
    if as_json:
        click.echo("\n".join(map(json.dumps, summaries)))
        return
    paragraphs: list[Iterator[str]] = []
    for summary in summaries:
        rules = rules_of(summary)
        policy_summaries = {
            policy_summary["policy"]: policy_summary for policy_summary in summary["policies"]
        }
        paragraphs += [
            _policy_lines(policy_summary, rules) for policy_summary in policy_summaries.values()
        ]
        paragraphs += [
            _difference_lines(pair, policy_summaries, rules) for pair in summary["differences"]
        ]
    if len(summaries) > 1:
        paragraphs.append(_sweep_lines(summaries))
    click.echo("\n\n".join("\n".join(lines) for lines in paragraphs))


def _policy_lines(policy_summary: Json, rules: Rules | None) -> Iterator[str]:
    """Yield the paragraph about one policy's games."""
    under = f"at {rules}" if rules else "under each deal's own rules"
    games = _games(policy_summary["games"])
    yield f"{display_name(policy_summary)}: {games} {under}{_repeats(policy_summary)}"
    if not policy_summary["games"]:
        return
    reasons = policy_summary["reasons"]
    if policy_summary["win_rate"] is not None:
        low, high = policy_summary["ci95"]
        win_rate = policy_summary["win_rate"]
        yield f"  win rate    {win_rate:.2%}  (95% interval {low:.2%} to {high:.2%})"
    if errors := reasons["policy error"]:
        yield f"  left out    {_games(errors)} that ended in a policy error"
    if undecided := reasons["out of budget"]:
        yield f"  undecided   {undecided:,}, which the interval allows to go either way"
    endings = (f"{count:,} {reason}" for reason, count in reasons.items() if count)
    yield f"  endings     {', '.join(endings)}"
    if policy_summary["played"]:
        yield from _titled("means", _mean_lines(policy_summary, rules))
    if speed := policy_summary["games_per_second"]:
        decimals = 0 if speed >= _FAST else 2
        yield f"  speed       {speed:,.{decimals}f} games a second on each core"
    if policy_summary["played"]:
        yield from _titled("cards home", _histogram_lines(policy_summary))
    if policy_summary["losing_kinds"]:
        yield from _titled("lost by", _kind_lines(policy_summary))


def _repeats(policy_summary: Json) -> str:
    """Return words such as ", 5 on each deal", or "" if each deal was played only once."""
    most = policy_summary["repeat"]
    if most == 1:
        return ""
    if policy_summary["games"] == most * policy_summary["deals"]:
        return f", {most:,} on each deal"
    deals = policy_summary["deals"]
    return f", up to {most:,} on a deal; each of the {deals:,} deals has the same weight"


def _mean_lines(policy_summary: Json, rules: Rules | None) -> Iterator[str]:
    """Yield a policy's mean score, moves and cards home, each with its interval."""
    for key in ("score", "moves", "cards_home"):
        is_money = key == "score" and _is_for_money(rules)
        title = "balance" if is_money else key.replace("_", " ")
        line = f"{title} {_amount(policy_summary[f'mean_{key}'], is_money)}"
        if interval := policy_summary[f"{key}_ci95"]:
            low, high = (_amount(end, is_money) for end in interval)
            line += f"  ({low} to {high})"
        yield line
    if policy_summary["played"] < policy_summary["games"]:
        yield f"over the {_games(policy_summary['played'])} played to an end"


def _histogram_lines(policy_summary: Json) -> Iterator[str]:
    """Yield a bar chart of a policy's games, grouped by how many cards reached home."""
    width = len(f"{policy_summary['played']:,}")
    for first, last in _BINS:
        games = sum(policy_summary["histogram"][first : last + 1])
        bar = "#" * round(_BAR_WIDTH * games / policy_summary["played"])
        span = f"{first}-{last}" if first < last else str(last)
        yield f"{span:>5} {games:>{width},} {bar}".rstrip()


def _kind_lines(policy_summary: Json) -> Iterator[str]:
    """Yield a line for each kind of loss that --blame found, with its count and its share.

    A report may also have lost games from a run without --blame. A last line then says how many
    games the shares cover.
    """
    kinds = policy_summary["losing_kinds"]
    blamed = sum(kinds.values())
    width = len(f"{blamed:,}")
    for kind, count in kinds.items():
        if count:
            yield f"{kind:<{_KIND_WIDTH}} {count:>{width},} {count / blamed:>6.1%}"
    lost = sum(
        count for reason, count in policy_summary["reasons"].items() if OUTCOMES[reason] == "lost"
    )
    if blamed < lost:
        yield f"in the {blamed:,} of its {lost:,} lost games that were run with --blame"


def _difference_lines(
    pair: Json, policy_summaries: dict[str, Json], rules: Rules | None
) -> Iterator[str]:
    """Yield the paragraph that compares two policies on the same deals."""
    first, second = policy_summaries[pair["first"]], policy_summaries[pair["second"]]
    deals = counted(pair["deals"], "deal", grouped=True)
    yield f"{display_name(first)} minus {display_name(second)}, on the same {deals}"
    low, high = pair["ci95"]
    yield (
        f"  win rate    {100 * pair['difference']:+.2f} points  "
        f"(paired 95% interval {100 * low:+.2f} to {100 * high:+.2f})"
    )
    if pair["played"]:
        is_money = _is_for_money(rules)
        yield from _titled("balance" if is_money else "score", _lead_lines(pair, is_money))
    yield (
        f"  won alone   {pair['only_first']:,} by {printable(pair['first'])}, "
        f"{pair['only_second']:,} by {printable(pair['second'])}"
    )


def _lead_lines(pair: Json, is_money: bool) -> Iterator[str]:
    """Yield by how much the first policy of a pair outscored the second, with the interval."""
    line = _amount(pair["score_difference"], is_money, plus="+")
    if pair["score_ci95"]:
        low, high = (_amount(end, is_money, plus="+") for end in pair["score_ci95"])
        line += f"  (paired 95% interval {low} to {high})"
    yield line
    if pair["played"] < pair["games"]:
        yield f"over the {_games(pair['played'])} that both played to an end"


def _sweep_lines(summaries: Sequence[Json]) -> Iterator[str]:
    """Yield a table of every policy's win rate under every set of rules."""
    yield "Win rates, with 95% intervals"
    rows = []
    for summary in summaries:
        for policy_summary in summary["policies"]:
            if policy_summary["win_rate"] is not None:
                rows.append((str(rules_of(summary)), policy_summary))
    width = max((len(rules) for rules, _ in rows), default=0)
    for rules, policy_summary in rows:
        low, high = policy_summary["ci95"]
        interval = f"({low:.1%} to {high:.1%})".ljust(_INTERVAL_WIDTH)
        win_rate = policy_summary["win_rate"]
        yield f"  {rules:<{width}} {win_rate:>6.1%} {interval} {display_name(policy_summary)}"


def _titled(title: str, lines: Iterator[str]) -> Iterator[str]:
    """Yield indented lines, with a title in the margin of the first."""
    for index, line in enumerate(lines):
        margin = title if index == 0 else ""
        yield f"  {margin:<{_TITLE_WIDTH}} {line}"


def _games(count: int) -> str:
    return counted(count, "game", grouped=True)


def _is_for_money(rules: Rules | None) -> bool:
    return rules is not None and for_money(rules)


def _amount(value: float, is_money: bool, plus: str = "") -> str:
    """Format a mean as points or as dollars. `plus` is put before a value that is not negative."""
    sign = "-" if value < 0 else plus
    return f"{sign}${abs(value):.2f}" if is_money else f"{sign}{abs(value):.1f}"
