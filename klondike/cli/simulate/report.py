"""A simulation's summary, as text and as JSON."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from klondike.cli.render.words import counted
from klondike.simulation.rows import OUTCOMES
from klondike.simulation.summary import Comparison, Summary, Tally
from klondike.values.cards import DECK
from klondike.values.rules import Rules
from klondike.values.scoring import VEGAS

_BINS: Final = ((0, 9), (10, 19), (20, 29), (30, 39), (40, 51), (52, 52))
_BAR_WIDTH: Final = 40


def summary_json(summary: Summary) -> dict[str, object]:
    return {
        "policies": [_tally_json(tally) for tally in summary.tallies.values()],
        "differences": [_comparison_json(pair) for pair in summary.comparisons if pair.games],
    }


def summary_text(summary: Summary, rules: Rules) -> str:
    parts = [_tally_lines(tally, rules) for tally in summary.tallies.values()]
    parts += [_comparison_lines(pair) for pair in summary.comparisons if pair.games]
    return "\n\n".join("\n".join(lines) for lines in parts)


def _tally_json(tally: Tally) -> dict[str, object]:
    def mean(total: int) -> float | None:
        return total / tally.games if tally.games else None

    return {
        "policy": tally.policy,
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
    only_first, only_second = pair.sole_wins()
    return {
        "first": pair.first,
        "second": pair.second,
        "games": pair.games,
        "only_first": only_first,
        "only_second": only_second,
        "difference": pair.difference,
        "ci95": pair.interval,
    }


def _tally_lines(tally: Tally, rules: Rules) -> Iterator[str]:
    games = tally.games
    yield f"{tally.policy}: {counted(games, 'game', grouped=True)} at {rules}"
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
    earned = f"balance {dollars}" if rules.scoring == VEGAS else f"score {score:.1f}"
    yield (
        f"  means       {earned}, moves {tally.moves / games:.1f}, "
        f"cards home {tally.cards_home / games:.1f}"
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


def _comparison_lines(pair: Comparison) -> Iterator[str]:
    low, high = pair.interval
    only_first, only_second = pair.sole_wins()
    deals = counted(pair.games, "deal", grouped=True)
    yield f"{pair.first} minus {pair.second}, on the same {deals}"
    yield (
        f"  win rate    {100 * pair.difference:+.2f} points  "
        f"(paired 95% interval {100 * low:+.2f} to {100 * high:+.2f})"
    )
    yield f"  won alone   {only_first:,} by {pair.first}, {only_second:,} by {pair.second}"
