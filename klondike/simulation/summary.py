"""Summaries of games, as `simulate --json` prints them. Each deal has the same weight."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from itertools import combinations, islice
from math import inf
from typing import TYPE_CHECKING, Any, Final, NamedTuple, TypeAlias, get_args

from attrs import asdict

from klondike.errors import SimulationError
from klondike.formats.files import AnyPath, printable
from klondike.simulation.intervals import Interval
from klondike.simulation.records import Frame, rows_from
from klondike.simulation.rows import OUTCOMES, LosingKind, Row, top_score
from klondike.simulation.totals import Group, Totals
from klondike.values.cards import DECK
from klondike.values.rules import DEFAULT_RULES, RULE_NAMES, VEGAS, Rules, rule_fields

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: A summary, or a part of one, as `simulate --json` prints it.
Json: TypeAlias = dict[str, Any]
#: The kinds of file that a plot can be written to.
PICTURE_ENDINGS: Final = (".png", ".svg", ".pdf")


class Summary(dict[str, Any]):
    """The summary of one set of rules. It equals its JSON, and a notebook shows it as tables."""

    #: In a sweep, the rules that its `rule_differences` compare with.
    first_rules: Rules | None = None

    def _repr_html_(self) -> str:
        return Summaries([self])._repr_html_()


class Summaries(list[Summary]):
    """The summaries of a study, one for each set of rules. A notebook shows them as tables."""

    def __init__(self, summaries: Iterable[Summary] = ()) -> None:
        super().__init__(summaries)
        #: The settings that each policy's rows record, which tell what its label stands for.
        self.settings: dict[str, str] = {}

    def plot(self, path: AnyPath | None = None, baseline: str | None = None) -> Figure:
        """Return the figure that `report --plot` draws, and write it to `path` if that is given.

        `baseline` is the policy that the others are compared with. The default is the first.
        """
        from klondike.simulation.pictures import plot

        return plot(self, path, baseline)

    def __str__(self) -> str:
        """Return the tables that `report` prints."""
        from klondike.simulation.table_layout import as_text
        from klondike.simulation.tables import tables_of

        return as_text(tables_of(self))

    def _repr_html_(self) -> str:
        from klondike.simulation.table_layout import as_html
        from klondike.simulation.tables import tables_of

        return as_html(tables_of(self))


class _Side(NamedTuple):
    """One side of a comparison: a policy's summary, and the rules that it played under."""

    policy_summary: Json
    rules: Rules | None


def summarize(rows: Iterable[Row | Mapping[str, Any]] | Frame) -> Summaries:
    """Return the summaries that `simulate --json` prints, one for each set of rules.

    The rows may also be dicts, or a pandas frame. They may come from several runs, in any order. A
    game that comes twice counts once, and rows that cannot be compared raise KlondikeError.
    """
    with closing(Totals()) as totals:
        for row in rows_from(rows):
            totals.add(row)
        _check_comparable(totals)
        rule_sets = [None] if _is_one_file_of_mixed_rules(totals) else list(totals.groups)
        summaries = summaries_of(totals, rule_sets)
        for summary, rules in zip(summaries, rule_sets, strict=True):
            summary["complete"] = not totals.has_missing_games(rules)
        return summaries


def summaries_of(totals: Totals, rule_sets: Sequence[Rules | None]) -> Summaries:
    """Return a summary for each set of rules, where None stands for all the games together.

    The caller adds the key `complete`, since only it knows which games were wanted.
    """
    in_sweep = len(rule_sets) > 1
    summaries = Summaries(_summary_of(totals, rules, in_sweep=in_sweep) for rules in rule_sets)
    if in_sweep:
        for summary in summaries:
            summary.first_rules = rule_sets[0]
            summary["rule_differences"] = _rule_differences(totals, summary, summaries[0])
    for group in totals.groups.values():
        for name, entrant in group.entrants.items():
            summaries.settings.setdefault(name, entrant.settings)
    return summaries


def _summary_of(totals: Totals, rules: Rules | None, *, in_sweep: bool) -> Summary:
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
    sides = [_Side(policy_summary, rules) for policy_summary in policy_summaries]
    pairs = [_difference(totals, *pair) for pair in combinations(sides, 2)]
    if rules is None:
        named_rules: Json = {"draw": None}
    else:
        named_rules = asdict(rules) if in_sweep else rule_fields(rules)
    return Summary(
        policies=policy_summaries,
        differences=[pair for pair in pairs if pair],
        repeat=max(policy_summary["repeat"] for policy_summary in policy_summaries),
        **named_rules,
        seconds=seconds,
        version=_version(),
    )


def _version() -> str | None:
    """Return the version of klondike, or None if it runs from a folder without being installed."""
    from importlib.metadata import PackageNotFoundError, version

    try:
        return version("klondike")
    except PackageNotFoundError:
        return None


def rules_of(summary: Json) -> Rules | None:
    """Return a summary's rules, or None if each deal had its own."""
    if summary["draw"] is None:
        return None
    return Rules(**{name: summary[name] for name in RULE_NAMES if name in summary})


def display_name(policy_summary: Json) -> str:
    """Return a policy's name, safe to show, with a mark if it saw every card."""
    return printable(policy_summary["policy"]) + (" (peeking)" if policy_summary["peeking"] else "")


def check_baseline(baseline: str | None, labels: Iterable[str]) -> None:
    """Raise SimulationError if a baseline is given and is not one of the policies' labels."""
    known = list(dict.fromkeys(labels))
    if baseline is not None and baseline not in known:
        raise SimulationError(
            f"the baseline {baseline!r:.100} is not one of the policies: "
            f"choose {' or '.join(map(printable, known))}"
        )


def labels_in(summaries: Sequence[Json]) -> list[str]:
    """Return the label of each policy in some summaries, once each and in order."""
    labels = (policy["policy"] for summary in summaries for policy in summary["policies"])
    return list(dict.fromkeys(labels))


def gains_over(baseline: str, summary: Json) -> dict[str, Json]:
    """Return each policy's pair with the baseline, in which the baseline comes second."""
    pairs = [
        _swapped(pair) if pair["first"] == baseline else pair for pair in summary["differences"]
    ]
    return {pair["first"]: pair for pair in pairs if pair["second"] == baseline}


def _swapped(pair: Json) -> Json:
    """Return a pair with its first and second policies swapped."""
    swapped = dict(pair)
    for one, other in (("first", "second"), ("only_first", "only_second")):
        swapped[one], swapped[other] = pair[other], pair[one]
    for mean, interval in (("difference", "ci95"), ("score_difference", "score_ci95")):
        # Subtracting from 0 keeps a tie at 0.0, where a minus sign would make it -0.0.
        if pair[mean] is not None:
            swapped[mean] = 0 - pair[mean]
        if pair[interval] is not None:
            swapped[interval] = [0 - end for end in reversed(pair[interval])]
    return swapped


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
    # Under Vegas a player loses at most the stake. A standard score has no such limit.
    least = -inf
    if rules and rules.scoring == VEGAS:
        least = min(rules.points.start, score.mean or 0)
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
        "score_ci95": _clipped(score_interval, least, top),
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


def _rule_differences(totals: Totals, summary: Json, first_summary: Json) -> list[Json]:
    """Compare each policy in a summary with itself in the first summary of the sweep."""
    rules, first_rules = rules_of(summary), rules_of(first_summary)
    groups = [*totals.groups_under(rules), *totals.groups_under(first_rules)]
    # Deals from different files may have the same numbers, but they are not the same deals.
    if rules == first_rules or len({group.deals for group in groups}) > 1:
        return []
    pairs = [
        _difference(totals, _Side(here, rules), _Side(there, first_rules))
        for here in summary["policies"]
        for there in first_summary["policies"]
        if here["policy"] == there["policy"]
    ]
    return [pair for pair in pairs if pair]


def _difference(totals: Totals, first_side: _Side, second_side: _Side) -> Json | None:
    """Compare two sides on the games that both have played. Return None if there are none."""
    (first, rules), (second, second_rules) = first_side, second_side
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
        measures, rules, first["policy"], second["policy"], second_rules
    )
    if not lead.games:
        return None
    # `jump` is the most that one win could add. It widens the interval of a sample with few wins.
    lower_mean = min(first["mean_score"] or 0, second["mean_score"] or 0)
    top = max(top_score(side.rules or DEFAULT_RULES) for side in (first_side, second_side))
    score_interval = score.as_mean(jump=top - lower_mean)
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
