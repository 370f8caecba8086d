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
from klondike.simulation.summary import Json, name_of, rules_of
from klondike.values.rules import Rules

_BINS: Final = ((0, 9), (10, 19), (20, 29), (30, 39), (40, 51), (52, 52))
_BAR_WIDTH: Final = 40


def print_summaries(summaries: Sequence[Json], *, as_json: bool) -> None:
    if as_json:
        click.echo("\n".join(map(json.dumps, summaries)))
        return
    parts: list[Iterator[str]] = []
    for summary in summaries:
        rules, tallies = rules_of(summary), {each["policy"]: each for each in summary["policies"]}
        parts += [_tally_lines(tally, rules) for tally in tallies.values()]
        parts += [_difference_lines(pair, tallies, rules) for pair in summary["differences"]]
    if len(summaries) > 1:
        parts.append(_sweep_lines(summaries))
    click.echo("\n\n".join("\n".join(lines) for lines in parts))


def _tally_lines(tally: Json, rules: Rules | None) -> Iterator[str]:
    games, played, errors = tally["games"], tally["played"], tally["reasons"]["policy error"]
    under = f"at {rules}" if rules else "under each deal's own rules"
    yield f"{name_of(tally)}: {_games(games)} {under}{_repeats(tally)}"
    if not games:
        return
    if tally["win_rate"] is not None:
        low, high = tally["ci95"]
        yield f"  win rate    {tally['win_rate']:.2%}  (95% interval {low:.2%} to {high:.2%})"
    if errors:
        yield f"  left out    {_games(errors)} that ended in a policy error"
    if undecided := tally["reasons"]["out of budget"]:
        yield f"  undecided   {undecided:,}, which the interval allows to go either way"
    endings = (f"{count:,} {reason}" for reason, count in tally["reasons"].items() if count)
    yield f"  endings     {', '.join(endings)}"
    if played:
        yield from _titled("means", _mean_lines(tally, rules))
    if speed := tally["games_per_second"]:
        yield f"  speed       {speed:,.{0 if speed >= 100 else 2}f} games a second on each core"
    if played:
        yield from _titled("cards home", _histogram_lines(tally))
    if tally["losing_kinds"]:
        yield from _titled("lost by", _kind_lines(tally))


def _repeats(tally: Json) -> str:
    """Say how many games were played on each deal, if that is more than one."""
    most = tally["repeat"]
    if most == 1:
        return ""
    if tally["games"] == most * tally["deals"]:
        return f", {most:,} on each deal"
    return f", up to {most:,} on a deal; each of the {tally['deals']:,} deals has the same weight"


def _mean_lines(tally: Json, rules: Rules | None) -> Iterator[str]:
    in_dollars = bool(rules and for_money(rules))
    for key in ("score", "moves", "cards_home"):
        is_money = in_dollars and key == "score"
        ends = [_amount(end, is_money) for end in tally[f"{key}_ci95"] or ()]
        title = "balance" if is_money else key.replace("_", " ")
        interval = f"  ({' to '.join(ends)})" if ends else ""
        yield f"{title} {_amount(tally[f'mean_{key}'], is_money)}{interval}"
    if tally["played"] < tally["games"]:
        yield f"over the {_games(tally['played'])} played to an end"


def _histogram_lines(tally: Json) -> Iterator[str]:
    width = len(f"{tally['played']:,}")
    for first, last in _BINS:
        games = sum(tally["histogram"][first : last + 1])
        bar = "#" * round(_BAR_WIDTH * games / tally["played"])
        span = f"{first}-{last}" if first < last else str(last)
        yield f"{span:>5} {games:>{width},} {bar}".rstrip()


def _kind_lines(tally: Json) -> Iterator[str]:
    kinds = tally["losing_kinds"]
    blamed = sum(kinds.values())
    for kind, count in kinds.items():
        if count:
            yield f"{kind:<23} {count:>{len(f'{blamed:,}')},} {count / blamed:>6.1%}"
    lost = sum(count for why, count in tally["reasons"].items() if OUTCOMES[why] == "lost")
    if blamed < lost:
        yield f"in the {blamed:,} of its {lost:,} lost games that have blame"


def _difference_lines(pair: Json, tallies: dict[str, Json], rules: Rules | None) -> Iterator[str]:
    low, high = pair["ci95"]
    first, second = (tallies[pair[side]] for side in ("first", "second"))
    deals = counted(pair["deals"], "deal", grouped=True)
    yield f"{name_of(first)} minus {name_of(second)}, on the same {deals}"
    yield (
        f"  win rate    {100 * pair['difference']:+.2f} points  "
        f"(paired 95% interval {100 * low:+.2f} to {100 * high:+.2f})"
    )
    if pair["played"]:
        is_money = bool(rules and for_money(rules))
        ends = [_amount(end, is_money, "+") for end in pair["score_ci95"] or ()]
        interval = f"  (paired 95% interval {' to '.join(ends)})" if ends else ""
        lead = _amount(pair["score_difference"], is_money, "+")
        yield f"  {'balance' if is_money else 'score':<11} {lead}{interval}"
        if pair["played"] < pair["games"]:
            yield f"{'':14}over the {_games(pair['played'])} that both played to an end"
    yield (
        f"  won alone   {pair['only_first']:,} by {printable(pair['first'])}, "
        f"{pair['only_second']:,} by {printable(pair['second'])}"
    )


def _sweep_lines(summaries: Sequence[Json]) -> Iterator[str]:
    yield "Win rates, with 95% intervals"
    rows = [
        (str(rules_of(summary)), tally)
        for summary in summaries
        for tally in summary["policies"]
        if tally["win_rate"] is not None
    ]
    width = max((len(rules) for rules, _ in rows), default=0)
    for rules, tally in rows:
        low, high = tally["ci95"]
        interval = f"({low:.1%} to {high:.1%})"
        yield f"  {rules:<{width}} {tally['win_rate']:>6.1%} {interval:<17} {name_of(tally)}"


def _titled(title: str, lines: Iterator[str]) -> Iterator[str]:
    for number, line in enumerate(lines):
        yield f"  {'' if number else title:<11} {line}"


def _games(count: int) -> str:
    return counted(count, "game", grouped=True)


def _amount(value: float, is_money: bool, plus: str = "") -> str:
    sign = "-" if value < 0 else plus
    return f"{sign}${abs(value):.2f}" if is_money else f"{sign}{abs(value):.1f}"
