"""What the tables of a summary say. The commands print them, and a notebook shows them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Final

from klondike.formats.english import counted, counted_range
from klondike.formats.files import printable
from klondike.simulation.rows import OUTCOMES
from klondike.simulation.summary import Json, Summary, display_name, gains_over, labels_in, rules_of
from klondike.simulation.table_layout import Table
from klondike.values.rules import VEGAS

#: From this many deals, intervals are narrow enough for rates to need a second decimal.
_MANY_DEALS: Final = 10_000
#: This stands for a figure that no game gave.
_MISSING: Final = "-"


def tables_of(summaries: Sequence[Summary], baseline: str | None = None) -> Iterator[Table]:
    """Yield each summary's tables. Without a baseline, each compares with its first policy."""
    for summary in summaries:
        compared_with = labels_in([summary])[0] if baseline is None else baseline
        yield _win_table(summary, compared_with)
        has_scores = any(policy["played"] for policy in summary["policies"])
        if summary.get("scoring") == VEGAS and has_scores:
            yield _balance_table(summary, compared_with)
        yield from _count_table(summary, "endings", "reasons")
        yield from _count_table(summary, "lost by", "losing_kinds", list(_blame_notes(summary)))
    for summary in summaries:
        if summary.get("rule_differences"):
            yield _change_table(summary)


def _win_table(summary: Json, baseline: str) -> Table:
    """Return each policy's win rate, its paired gain over the baseline, and its mean score."""
    policies = summary["policies"]
    decimals = _decimals(policies)
    gains = gains_over(baseline, summary)
    is_compared = labels_in([summary]) != [baseline]
    is_money = summary.get("scoring") == VEGAS
    rows = []
    for policy in policies:
        row = [display_name(policy), *_rate_cells(policy, decimals)]
        if policy["policy"] == baseline and is_compared:
            row += ["", "baseline"]
        elif is_compared:
            row += _gain_cells(gains.get(policy["policy"]), decimals)
        rows.append([*row, _score_cell(policy["mean_score"], is_money=is_money)])
    headings = ["policy", "win rate", "95% interval"]
    if is_compared:
        headings += ["gain", "paired 95%"]
    headings.append("balance" if is_money else "score")
    return Table(_title(summary), headings, rows, list(_notes(summary, baseline)))


def _balance_table(summary: Json, baseline: str) -> Table:
    """Return the interval of each policy's Vegas balance, and its paired gain in dollars."""
    gains = gains_over(baseline, summary)
    signed = partial(_dollars, plus="+")
    rows = []
    for policy in summary["policies"]:
        row = [display_name(policy), _interval(policy["score_ci95"], _dollars)]
        pair = gains.get(policy["policy"])
        if pair and pair["played"]:
            row += [signed(pair["score_difference"]), _interval(pair["score_ci95"], signed)]
        elif gains and policy["policy"] == baseline:
            row += ["", "baseline"]
        elif gains:
            row += [_MISSING, _MISSING]
        rows.append(row)
    headings = ["balance", "95% interval"]
    if gains:
        headings += ["gain", "paired 95%"]
    return Table("", headings, rows)


def _count_table(
    summary: Json, heading: str, key: str, notes: Sequence[str] = ()
) -> Iterator[Table]:
    """Yield a table of the counts under `key`, without columns of zeros, if there are any."""
    policies = [policy for policy in summary["policies"] if policy[key]]
    names = policies[0][key] if policies else []
    columns = [name for name in names if any(policy[key][name] for policy in policies)]
    if columns:
        rows = [
            [display_name(policy), *(f"{policy[key][name]:,}" for name in columns)]
            for policy in policies
        ]
        yield Table("", [heading, *columns], rows, notes)


def _change_table(summary: Summary) -> Table:
    """Return each policy's paired change in win rate from the first rules of its sweep."""
    pairs = summary["rule_differences"]
    names = {policy["policy"]: display_name(policy) for policy in summary["policies"]}
    rows = [
        [
            names[pair["first"]],
            *_gain_cells(pair, _decimals(pairs)),
            f"{pair['only_first']:,}",
            f"{pair['only_second']:,}",
        ]
        for pair in pairs
    ]
    deals = counted_range([pair["deals"] for pair in pairs], "deal")
    title = f"From {summary.first_rules} to {rules_of(summary)}, on the same {deals}"
    return Table(title, ["policy", "change", "paired 95%", "newly won", "newly lost"], rows)


def _title(summary: Json) -> str:
    """Return words such as "100 games at draw 3, 5 on each deal"."""
    rules = rules_of(summary)
    games = counted_range([policy["games"] for policy in summary["policies"]], "game")
    title = f"{games} at {rules}" if rules else f"{games} under each deal's own rules"
    most = max(policy["repeat"] for policy in summary["policies"])
    if most == 1:
        return title
    if all(policy["games"] == most * policy["deals"] for policy in summary["policies"]):
        return f"{title}, {most:,} on each deal"
    return f"{title}, up to {most:,} on a deal; each deal has the same weight"


def _notes(summary: Json, baseline: str) -> Iterator[str]:
    """Yield a sentence for each thing that a reader must know to trust the win rates."""
    if not summary["complete"]:
        yield "This run is incomplete: some games have not been played."
    if baseline not in labels_in([summary]):
        yield f"The baseline, {printable(baseline)}, has no games under these rules."
    for policy in summary["policies"]:
        name = printable(policy["policy"])
        if errors := policy["reasons"]["policy error"]:
            games = counted(errors, "game", grouped=True)
            yield f"{name}: left out {games} that ended in a policy error."
        if undecided := policy["reasons"]["out of budget"]:
            yield f"{name}: {undecided:,} undecided, which the intervals allow to go either way."
        if 0 < policy["played"] < policy["games"] - errors:
            played = counted(policy["played"], "game", grouped=True)
            yield f"{name}: the mean is over the {played} played to an end."


def _blame_notes(summary: Json) -> Iterator[str]:
    """Yield a sentence for each policy that also lost games in a run without --blame."""
    for policy in summary["policies"]:
        blamed = sum((policy["losing_kinds"] or {}).values())
        lost = sum(
            count for reason, count in policy["reasons"].items() if OUTCOMES[reason] == "lost"
        )
        if 0 < blamed < lost:
            name = printable(policy["policy"])
            yield f"{name}: only {blamed:,} of its {lost:,} lost games were run with --blame."


def _rate_cells(policy: Json, decimals: int) -> list[str]:
    """Return a policy's win rate and its interval."""
    if policy["win_rate"] is None:
        return [_MISSING, _MISSING]
    interval = _interval(policy["ci95"], lambda end: f"{100 * end:.{decimals}f}")
    return [f"{policy['win_rate']:.{decimals}%}", interval]


def _gain_cells(pair: Json | None, decimals: int) -> list[str]:
    """Return a pair's difference in win rate and its interval, in percentage points."""
    if pair is None:
        return [_MISSING, _MISSING]

    def points(rate: float) -> str:
        return f"{100 * rate:+.{decimals}f}"

    return [points(pair["difference"]), _interval(pair["ci95"], points)]


def _score_cell(mean: float | None, *, is_money: bool) -> str:
    """Return a mean score, in dollars or in points."""
    if mean is None:
        return _MISSING
    return _dollars(mean) if is_money else f"{mean:.1f}"


def _decimals(parts: Sequence[Json]) -> int:
    """Return how many decimals the rates of some policies or pairs deserve."""
    return 2 if max(part["deals"] for part in parts) >= _MANY_DEALS else 1


def _interval(ends: Sequence[float] | None, text_of: Callable[[float], str]) -> str:
    return " to ".join(map(text_of, ends)) if ends else _MISSING


def _dollars(value: float, plus: str = "") -> str:
    """Return an amount of money. `plus` is put before one that is not negative."""
    sign = "-" if value < 0 else plus
    return f"{sign}${abs(value):.2f}"
