"""Summaries as a picture: win rates, money, paired differences, cards home and kinds of loss."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import Any, Final, NamedTuple

from klondike.errors import SimulationError
from klondike.formats.english import counted_range
from klondike.formats.files import AnyPath, path_text, printable
from klondike.saves.atomic import drafted
from klondike.simulation.parameters import Parameter, varied_parameter
from klondike.simulation.rows import LosingKind
from klondike.simulation.summary import (
    PICTURE_ENDINGS,
    Json,
    Summaries,
    check_baseline,
    gains_over,
    labels_in,
    rules_of,
)
from klondike.values.rules import VEGAS

try:
    from matplotlib import style
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from klondike.simulation.chart_labels import (
        fonts_for,
        policy_labels,
        rule_text,
        shared_rules_text,
        varied_rules,
    )
    from klondike.simulation.charts import (
        Chart,
        Estimate,
        draw_by_parameter,
        draw_by_policy,
        draw_by_rules,
        place_in_sweep,
    )
except ImportError:
    raise SimulationError(
        "a picture needs the plot extra: install it with pip install matplotlib"
    ) from None

#: Each kind of loss has a colour for its bar and one for its text. Grey blames no move.
_KINDS: Final[dict[LosingKind, tuple[str, str]]] = {
    "lost deal": ("#bdbdbd", "black"),
    "waste to column": ("#3b5b92", "white"),
    "column to column": ("#8fb8de", "black"),
    "home too soon": ("#f2c14e", "black"),
    "draw": ("#5aa58c", "black"),
    "given up while winnable": ("#a23b52", "white"),
    "undecided": ("#efefef", "black"),
}
#: The histogram's bins, as the first and last count of cards home, with the colours of each.
_BINS: Final = {
    (0, 9): ("#e3edf6", "black"),
    (10, 19): ("#bdd7ea", "black"),
    (20, 29): ("#8fbcdb", "black"),
    (30, 39): ("#5b9bc9", "black"),
    (40, 51): ("#2f73ae", "white"),
    (52, 52): ("#0b3c6f", "white"),
}
_STYLE: Final[dict[Any, Any]] = {
    # A label such as $a$ stays text.
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#999999",
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
    "legend.frameon": False,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "figure.constrained_layout.w_pad": 0.12,
    "figure.constrained_layout.h_pad": 0.07,
    "svg.fonttype": "none",
}
_TITLE_STYLE: Final[dict[str, Any]] = {"x": 0.015, "ha": "left", "size": 11, "weight": "bold"}
_DOTS_PER_INCH: Final = 120
#: A legend with more entries than fit on one line is set in columns.
_MOST_IN_A_LINE: Final = 6
_LEGEND_COLUMNS: Final = 4
#: A picture wider or taller than this would take more memory than it is worth.
_MOST_INCHES: Final = 100
#: A part of a bar that is smaller than this has no room for its percentage.
_SMALLEST_LABELLED_SHARE: Final = 0.06
#: A policy's difference from itself.
_NO_DIFFERENCE: Final = Estimate(0, 0, 0)


class _Panel(NamedTuple):
    """One chart of a picture: its title, the function that draws it, and its height."""

    title: str
    draw: Callable[[Axes], None]
    inches: float


class _Picture(Figure):
    """A figure that a notebook can show even if pyplot has not been imported."""

    def _repr_png_(self) -> bytes:
        return _file_contents(self, "png")


def plot(summaries: Summaries, path: AnyPath | None, baseline: str | None) -> Figure:
    """Return the picture of some summaries, and write it to `path` unless that is None."""
    file = None if path is None else Path(path_text(path, SimulationError))
    if file and file.suffix.lower() not in PICTURE_ENDINGS:
        raise SimulationError(
            f"cannot write {printable(file)}: its name must end in .png, .svg or .pdf"
        )
    if not summaries:
        raise SimulationError("there are no games to plot")
    labels = labels_in(summaries)
    check_baseline(baseline, labels)
    figure = _figure_of(summaries, labels[0] if baseline is None else baseline)
    if file:
        _save(figure, file)
    return figure


def _figure_of(summaries: Summaries, baseline: str) -> Figure:
    """Return the picture of some summaries, with its panels one above another."""
    parameter = varied_parameter(summaries.settings)
    in_order = sorted(summaries, key=place_in_sweep)
    charts = _charts_for(in_order, baseline, summaries[0])
    panels = [_chart_panel(chart, in_order, parameter) for chart in charts]
    panels += _bar_panels(in_order)
    heights = [panel.inches for panel in panels]
    # The width is in inches: at least 8, or else 2.5 for the margins and 0.85 per set of rules.
    width = max(8, 2.5 + 0.85 * len(summaries))
    if max(width, sum(heights)) > _MOST_INCHES:
        raise SimulationError("there are too many rules and policies for one picture")
    fonts = fonts_for("".join(policy_labels(summaries).values()))
    with style.context(["default", _STYLE, {"font.family": fonts}]):
        figure = _Picture((width, sum(heights)), _DOTS_PER_INCH, layout="constrained")
        parts = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)
        for panel, part in zip(panels, parts.flat, strict=True):
            part.suptitle(panel.title, **_TITLE_STYLE)
            panel.draw(part.add_subplot())
        # Matplotlib makes the ticks only as it draws, so it draws now, while our style applies.
        figure.draw_without_rendering()
    return figure


def _file_contents(figure: Figure, kind: str) -> bytes:
    """Return a figure as the bytes of a file. `kind` is "png", "svg" or "pdf"."""
    picture = io.BytesIO()
    with style.context(["default", _STYLE]):
        figure.savefig(picture, format=kind)
    return picture.getvalue()


def _save(figure: Figure, path: Path) -> None:
    """Write a picture. If that fails, any earlier file of that name is left whole."""
    picture = _file_contents(figure, path.suffix[1:].lower())
    try:
        # A symbolic link is resolved, so that its target is replaced and the link stays.
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise OSError(None, "there is no such folder")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(None, "it is not a regular file that may be written")
        with drafted(picture, target) as put_in_place:
            put_in_place(target)
    except OSError as error:
        raise SimulationError(f"cannot write {printable(path)}: {error.strerror}") from None


def _charts_for(summaries: Sequence[Json], baseline: str, first: Json) -> Iterator[Chart]:
    """Yield the charts of win rates, and of money if all games are Vegas.

    The paired gains over the baseline follow. A sweep ends with each policy's change
    from `first`, the summary of its first rules.
    """
    varied = varied_rules(summaries)
    rules = shared_rules_text(first, varied) if varied else str(rules_of(first) or "")
    at_rules = f" at {rules}" if rules else ""
    policies = [
        {policy["policy"]: policy for policy in summary["policies"]} for summary in summaries
    ]
    gains = [gains_over(baseline, summary) for summary in summaries]
    baseline_label = policy_labels(summaries)[baseline].replace("\n", " ")

    yield _chart(f"Games won{at_rules}", policies, "win_rate", "ci95")
    gain_charts = [_chart(f"Gain in win rate over {baseline_label}", gains, "difference", "ci95")]
    if all(summary.get("scoring") == VEGAS for summary in summaries):
        yield _chart(f"Mean balance{at_rules}", policies, "mean_score", "score_ci95")
        title = f"Gain in balance over {baseline_label}"
        gain_charts.append(_chart(title, gains, "score_difference", "score_ci95"))
    for chart in gain_charts:
        if any(chart.estimates):
            for estimates in chart.estimates:
                if estimates:
                    estimates[baseline] = _NO_DIFFERENCE
            yield chart

    changes = [
        {pair["first"]: pair for pair in summary.get("rule_differences", [])}
        for summary in summaries
    ]
    if any(changes):
        first_rules = ", ".join(rule_text(first, name) for name in varied)
        chart = _chart(f"Change in win rate from {first_rules}", changes, "difference", "ci95")
        chart.estimates[summaries.index(first)] = dict.fromkeys(labels_in([first]), _NO_DIFFERENCE)
        yield chart


def _chart(title: str, parts: Sequence[dict[str, Json]], mean: str, interval: str) -> Chart:
    """Return a chart of one figure, whose keys in the JSON are `mean` and `interval`.

    `parts` has a dict for each summary, from a policy's name to its summary or its pair.
    """
    estimates = [
        {
            name: Estimate(part[mean], *(part[interval] or (part[mean], part[mean])))
            for name, part in by_name.items()
            if part[mean] is not None
        }
        for by_name in parts
    ]
    is_money = mean in ("mean_score", "score_difference")
    is_difference = mean in ("difference", "score_difference")
    deals = [part["deals"] for by_name in parts for part in by_name.values()] or [0]
    interval_name = "paired 95% interval" if is_difference else "95% interval"
    caption = f"Each point is {counted_range(deals, 'deal')}, with its {interval_name}."
    if is_difference and not is_money:
        caption = f"In percentage points. {caption}"
    return Chart(title, caption, estimates, is_money, is_difference)


def _chart_panel(chart: Chart, summaries: Sequence[Json], parameter: Parameter | None) -> _Panel:
    """Return a chart's panel, laid out by the policies' argument, by the rules or by policy."""
    # Heights are in inches. Each has a part for the title and the axis, and a part for each row
    # of the chart or its legend.
    policies = len(labels_in(summaries))
    if parameter:
        draw = partial(draw_by_parameter, chart=chart, summaries=summaries, parameter=parameter)
        inches = max(2.9, 1.3 + 0.2 * len(summaries))
    elif len(summaries) > 1:
        draw = partial(draw_by_rules, chart=chart, summaries=summaries)
        inches = max(2.7, 1.3 + 0.2 * policies)
    else:
        draw = partial(draw_by_policy, chart=chart, summaries=summaries)
        inches = 1.0 + 0.35 * policies
    return _Panel(chart.title, draw, inches)


def _bar_panels(summaries: Sequence[Json]) -> Iterator[_Panel]:
    """Yield the histogram of cards home, and the kinds of loss if any games have them."""
    if bars := _bars(summaries, _binned_cards_home):
        bins = {_bin_name(*ends): colours for ends, colours in _BINS.items()}
        yield _bar_panel("Games by cards home", bars, bins, noun="played")
    if bars := _bars(summaries, itemgetter("losing_kinds")):
        kinds = {str(kind): colours for kind, colours in _KINDS.items()}
        yield _bar_panel("How games were lost", bars, kinds, noun="lost")


def _bar_panel(
    title: str, bars: Sequence[tuple[str, Json]], colours: dict[str, tuple[str, str]], noun: str
) -> _Panel:
    """Return a panel of divided bars, tall enough for their labels."""
    draw = partial(_draw_bars, bars=bars, colours=colours, noun=noun)
    # The height in inches has a part for the title and legend, and one for each line of a label.
    lines = max(label.count("\n") + 1 for label, _ in bars)
    return _Panel(title, draw, 1.1 + (0.08 + 0.14 * lines) * len(bars))


def _bin_name(first: int, last: int) -> str:
    return f"{first} to {last}" if first < last else str(last)


def _binned_cards_home(policy_summary: Json) -> Json:
    """Return how many of a policy's games fall in each bin of the histogram."""
    histogram = policy_summary["histogram"]
    return {_bin_name(first, last): sum(histogram[first : last + 1]) for first, last in _BINS}


def _bars(
    summaries: Sequence[Json], counts_of: Callable[[Json], Json | None]
) -> list[tuple[str, Json]]:
    """Return a label and the counts for each policy and set of rules that has any.

    The bars of one policy are listed next to each other.
    """
    varied = varied_rules(summaries)
    labels = policy_labels(summaries)
    by_policy: dict[str, list[tuple[str, Json]]] = {name: [] for name in labels}
    for summary in summaries:
        rules = [rule_text(summary, name) for name in varied]
        for policy_summary in summary["policies"]:
            name, counts = policy_summary["policy"], counts_of(policy_summary)
            if counts and any(counts.values()):
                by_policy[name].append((", ".join([labels[name], *rules]), counts))
    return [bar for bars in by_policy.values() for bar in bars]


def _draw_bars(
    axes: Axes, bars: Sequence[tuple[str, Json]], colours: dict[str, tuple[str, str]], noun: str
) -> None:
    """Draw bars that are divided by the share of each count. `noun` follows each bar's total."""
    labels, counts = zip(*bars, strict=True)
    rows = range(len(labels))
    totals = [sum(kinds.values()) for kinds in counts]
    starts = [0.0] * len(rows)
    for kind, (colour, ink) in colours.items():
        shares = [kinds[kind] / total for kinds, total in zip(counts, totals, strict=True)]
        if not any(shares):
            continue
        parts = axes.barh(rows, shares, height=0.74, left=starts, color=colour, label=kind)
        texts = [f"{share:.0%}" if share >= _SMALLEST_LABELLED_SHARE else "" for share in shares]
        axes.bar_label(parts, texts, label_type="center", color=ink, fontsize=8)
        starts = [start + share for start, share in zip(starts, shares, strict=True)]
    for row, total in enumerate(totals):
        axes.annotate(
            f"{total:,} {noun}", (1.01, row), xycoords=("axes fraction", "data"), va="center"
        )
    axes.set_yticks(rows, labels)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xticks=[])
    axes.spines[:].set_visible(False)
    # Matplotlib fills a legend column by column, so the entries are reordered to read across.
    columns = len(colours) if len(colours) <= _MOST_IN_A_LINE else _LEGEND_COLUMNS
    handles = []
    for column in range(columns):
        handles += axes.containers[column::columns]
    axes.figure.legend(handles=handles, loc="outside lower center", ncols=columns)
