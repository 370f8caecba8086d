"""Summaries of games, as `simulate --json` prints them. Each deal has the same weight."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import closing
from itertools import combinations, islice
from math import inf
from typing import Any, TypeAlias, get_args

from attrs import asdict

from klondike.errors import SimulationError
from klondike.formats.files import printable
from klondike.simulation.intervals import Interval
from klondike.simulation.rows import OUTCOMES, LosingKind, Row, top_score
from klondike.simulation.totals import Group, Totals
from klondike.values.cards import DECK
from klondike.values.rules import DEFAULT_RULES, RULE_NAMES, Rules, rule_fields

#: A summary, or a part of one, as `simulate --json` prints it.
Json: TypeAlias = dict[str, Any]


def summarize(rows: Iterable[Row]) -> list[Json]:
    """Return the summaries that `simulate --json` prints, one for each set of rules.

    The rows may come from several runs, in any order. A game that comes twice counts once, and
    rows that cannot be compared raise KlondikeError.
    """
    if not isinstance(rows, Iterable):
        raise _not_rows(rows)
    with closing(Totals()) as totals:
        for row in rows:
            if not isinstance(row, Row):
                raise _not_rows(row)
            totals.add(row)
        _check_comparable(totals)
        rule_sets = [None] if _is_one_file_of_mixed_rules(totals) else list(totals.groups)
        summaries = []
        for rules in rule_sets:
            summary = summary_of(totals, rules, in_sweep=len(rule_sets) > 1)
            summary["complete"] = not totals.has_missing_games(rules)
            summaries.append(summary)
        return summaries


def summary_of(totals: Totals, rules: Rules | None, *, in_sweep: bool) -> Json:
    """Return the summary of the games under `rules`, or of all games if that is None.

    `in_sweep` means that there are summaries for several sets of rules. Each then names every rule,
    whereas a lone summary leaves out the rules that are at their defaults.
    """
    policy_summaries, seconds = [], 0.0
    for name in totals.policies:
        if rules is None or name in totals.groups[rules].entrants:
            policy_summary = _policy_summary(totals, rules, name)
            seconds += policy_summary.pop("seconds")
            policy_summaries.append(policy_summary)
    pairs = [_difference(totals, rules, *pair) for pair in combinations(policy_summaries, 2)]
    if rules is None:
        named_rules: Json = {"draw": None}
    else:
        named_rules = asdict(rules) if in_sweep else rule_fields(rules)
    return {
        "policies": policy_summaries,
        "differences": [pair for pair in pairs if pair],
        "repeat": max(policy_summary["repeat"] for policy_summary in policy_summaries),
        **named_rules,
        "seconds": seconds,
    }


def rules_of(summary: Json) -> Rules | None:
    """Return a summary's rules, or None if each deal had its own."""
    if summary["draw"] is None:
        return None
    return Rules(**{name: summary[name] for name in RULE_NAMES if name in summary})


def display_name(policy_summary: Json) -> str:
    """Return a policy's name, safe to show, with a mark if it saw every card."""
    return printable(policy_summary["policy"]) + (" (peeking)" if policy_summary["peeking"] else "")


def _policy_summary(totals: Totals, rules: Rules | None, name: str) -> Json:
    """Return one policy's part of a summary."""
    groups = totals.groups_under(rules)
    entrants = [group.entrants[name] for group in groups if name in group.entrants]
    counts = totals.counts(name, rules)
    if all(entrant.plays_for_score for entrant in entrants):
        means = ["score", "moves", "cards_home"]
        histogram = [counts.cards_home[cards] for cards in range(len(DECK) + 1)]
    else:
        # A measure of NULL gives an empty sample, so the policy has no means.
        means = ["NULL", "NULL", "NULL"]
        histogram = [0] * (len(DECK) + 1)
    won, may_win, score, moves, cards_home = totals.samples(["won", "may_win", *means], rules, name)
    games = counts.reasons.total()
    top = top_score(rules or DEFAULT_RULES)
    kinds = {kind: counts.kinds[kind] for kind in get_args(LosingKind)}
    # The lower end counts every undecided game as lost, and the upper end as won.
    win_interval = [won.as_rate()[0], may_win.as_rate()[1]] if won.deals else [0.0, 1.0]
    # `jump` is how far a win lies from the mean. It widens the interval of a sample with few wins.
    score_interval = score.as_mean(jump=top - (score.mean or 0))
    home_interval = cards_home.as_mean(jump=len(DECK) - (cards_home.mean or 0))
    return {
        "policy": name,
        "peeking": entrants[0].peeking,
        "repeat": counts.most_repeats,
        "games": games,
        "deals": won.deals,
        "wins": counts.reasons["won"],
        "unknown": counts.reasons["out of budget"] + counts.reasons["policy error"],
        "win_rate": won.mean,
        "ci95": win_interval,
        "played": score.games,
        "mean_score": score.mean,
        "score_ci95": _clipped(score_interval, most=top),
        "mean_moves": moves.mean,
        "moves_ci95": _clipped(moves.as_mean(), least=0),
        "mean_cards_home": cards_home.mean,
        "cards_home_ci95": _clipped(home_interval, least=0, most=len(DECK)),
        "games_per_second": games / counts.seconds if counts.seconds else None,
        "reasons": {reason: counts.reasons[reason] for reason in OUTCOMES},
        "losing_kinds": kinds if counts.kinds else None,
        "histogram": histogram,
        "seconds": counts.seconds,
    }


def _difference(totals: Totals, rules: Rules | None, first: Json, second: Json) -> Json | None:
    """Compare two policies on the games that both have played. Return None if there are none."""
    # In these measures `a` is the first policy's game, and `b` is the second's on the same deal.
    measures = [
        "a.won - b.won",
        # These two are the first policy's least and greatest lead, however undecided games go.
        "a.won - b.may_win",
        "a.may_win - b.won",
        # These two count only the games that one policy alone has won.
        "nullif(a.won > b.won, 0)",
        "nullif(a.won < b.won, 0)",
        "a.score - b.score" if first["played"] and second["played"] else "NULL",
    ]
    lead, least, most, only_first, only_second, score = totals.samples(
        measures, rules, first["policy"], second["policy"]
    )
    if not lead.games:
        return None
    # `jump` is the most that one win could add. It widens the interval of a sample with few wins.
    lower_mean = min(first["mean_score"] or 0, second["mean_score"] or 0)
    score_interval = score.as_mean(jump=top_score(rules or DEFAULT_RULES) - lower_mean)
    return {
        "first": first["policy"],
        "second": second["policy"],
        "games": lead.games,
        "deals": lead.deals,
        "only_first": only_first.games,
        "only_second": only_second.games,
        "difference": lead.mean,
        "ci95": [least.as_difference()[0], most.as_difference()[1]],
        "played": score.games,
        "score_difference": score.mean,
        "score_ci95": _clipped(score_interval),
    }


def _clipped(
    interval: Interval | None, least: float = -inf, most: float = inf
) -> list[float] | None:
    """Return an interval as a list for JSON, cut to the values that are possible."""
    if interval is None:
        return None
    low, high = interval
    return [max(low, least), min(high, most)]


def _check_comparable(totals: Totals) -> None:
    """Raise SimulationError if the policies fall into sets that have no rules in common.

    A at draw 1 and B at draw 3 are refused, unless a third policy links them by playing both.
    """
    # Starting from the first policy, each round links the rules that a linked policy has played.
    linked_policies = set(islice(totals.policies, 1))
    unlinked = dict(totals.groups)
    while unlinked:
        reached = [
            rules for rules, group in unlinked.items() if linked_policies & group.entrants.keys()
        ]
        if not reached:
            raise SimulationError(
                f"cannot pair {_first_entrant(totals.groups)} with {_first_entrant(unlinked)}: "
                "play them under the same rules, or report them one at a time"
            )
        for rules in reached:
            linked_policies.update(unlinked.pop(rules).entrants)


def _first_entrant(groups: dict[Rules, Group]) -> str:
    """Return the first policy of the first group, as in "greedy at draw 3"."""
    rules, group = next(iter(groups.items()))
    return f"{printable(next(iter(group.entrants)))} at {rules}"


def _is_one_file_of_mixed_rules(totals: Totals) -> bool:
    """Say whether the games come from one file of deals, whose deals differ in their rules.

    That is not a sweep, in which the same deal is played under several sets of rules.
    """
    files = {group.deals for group in totals.groups.values()}
    is_one_file = len(files) == 1 and None not in files
    return is_one_file and len(totals.groups) > 1 and not totals.has_deal_under_two_rules()


def _not_rows(given: object) -> SimulationError:
    return SimulationError(f"expected rows, as from simulate or read_rows, not {given!r:.40}")
