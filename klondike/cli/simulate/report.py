"""A simulation's summary, as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from klondike.cli.render.words import counted, for_money
from klondike.simulation.rows import OUTCOMES
from klondike.simulation.summary import Comparison, Summary, Tally
from klondike.values.cards import DECK
from klondike.values.rules import Rules

_BINS: Final = ((0, 9), (10, 19), (20, 29), (30, 39), (40, 51), (52, 52))
_BAR_WIDTH: Final = 40


def summary_json(summary: Summary) -> dict[str, object]:
    return {
        "policies": [_tally_json(tally) for tally in summary.tallies.values()],
        "differences": [_comparison_json(pair) for pair in summary.comparisons if pair.games],
        "repeat": summary.repeats,
    }


def summary_text(summary: Summary, rules: Rules | None) -> str:
    """`rules` is None where the deals differ in them."""
    parts = [_tally_lines(tally, rules, summary.repeats) for tally in summary.tallies.values()]
    parts += [_comparison_lines(pair, summary) for pair in summary.comparisons if pair.games]
    return "\n\n".join("\n".join(lines) for lines in parts)


def _tally_json(tally: Tally) -> dict[str, object]:
    def mean(total: int) -> float | None:
        return total / tally.games if tally.games else None

    return {
        "policy": tally.policy,
        "peeking": tally.peeking,
        "games": tally.games,
        "wins": tally.wins,
        "unknown": tally.unknown,
        "win_rate": mean(tally.wins),
        "ci95": tally.interval if tally.games else (0.0, 1.0),
        "mean_score": mean(tally.score),
        "mean_moves": mean(tally.moves),
        "mean_cards_home": mean(tally.cards_home),
        "games_per_second": tally.games / tally.seconds if tally.seconds else None,
        "reasons": {reason: tally.reasons[reason] for reason in OUTCOMES},
        "histogram": [tally.endings[cards] for cards in range(len(DECK) + 1)],
    }


def _comparison_json(pair: Comparison) -> dict[str, object]:
    return {
        "first": pair.first,
        "second": pair.second,
        "games": pair.games,
        "only_first": pair.only_first,
        "only_second": pair.only_second,
        "difference": pair.difference,
        "ci95": pair.interval,
    }


def _tally_lines(tally: Tally, rules: Rules | None, repeats: int) -> Iterator[str]:
    games = tally.games
    each = f", {repeats:,} on each deal" if repeats > 1 else ""
    under = f"at {rules}" if rules else "under each deal's own rules"
    yield f"{_name(tally)}: {counted(games, 'game', grouped=True)} {under}{each}"
    if not games:
        return
    low, high = tally.interval
    yield f"  win rate    {tally.wins / games:.2%}  (95% interval {low:.2%} to {high:.2%})"
    if tally.unknown:
        yield f"  undecided   {tally.unknown:,}, which the interval allows to go either way"
    endings = (f"{tally.reasons[why]:,} {why}" for why in OUTCOMES if tally.reasons[why])
    yield f"  endings     {', '.join(endings)}"
    score = tally.score / games
    dollars = f"{'-' if score < 0 else ''}${abs(score):.2f}"
    is_money = rules is not None and for_money(rules)
    unplayed = is_money and tally.reasons["proved lost"] + tally.reasons["out of budget"]
    bound = "at least " if unplayed else ""
    earned = f"balance {bound}{dollars}" if is_money else f"score {score:.1f}"
    yield (
        f"  means       {earned}, moves {tally.moves / games:.1f}, "
        f"cards home {tally.cards_home / games:.1f}"
    )
    if unplayed:
        yield (
            f"  unplayed    {counted(unplayed, 'game', grouped=True)} not won, "
            "counted as losing the whole stake"
        )
    if tally.seconds:
        speed = games / tally.seconds
        yield f"  speed       {speed:,.{0 if speed >= 100 else 2}f} games a second on each core"
    for first, last in _BINS:
        count = sum(tally.endings[cards] for cards in range(first, last + 1))
        title = "" if first else "cards home"
        span = f"{first}-{last}" if first < last else str(last)
        bar = "#" * round(_BAR_WIDTH * count / games)
        yield f"  {title:<11} {span:>5} {count / games:>6.1%} {bar}".rstrip()


def _comparison_lines(pair: Comparison, summary: Summary) -> Iterator[str]:
    low, high = pair.interval
    deals = counted(-(-pair.games // summary.repeats), "deal", grouped=True)
    first, second = summary.tallies[pair.first], summary.tallies[pair.second]
    yield f"{_name(first)} minus {_name(second)}, on the same {deals}"
    yield (
        f"  win rate    {100 * pair.difference:+.2f} points  "
        f"(paired 95% interval {100 * low:+.2f} to {100 * high:+.2f})"
    )
    yield (
        f"  won alone   {pair.only_first:,} by {pair.first}, {pair.only_second:,} by {pair.second}"
    )


def _name(tally: Tally) -> str:
    return f"{tally.policy} (peeking)" if tally.peeking else tally.policy
