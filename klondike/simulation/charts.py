"""Charts of means with their intervals: by policy, across a sweep, or against an argument."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import cycle, groupby, pairwise
from math import inf
from typing import Any, Final, NamedTuple

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from klondike.simulation.chart_labels import policy_labels, rule_text, tick_label, varied_rules
from klondike.simulation.parameters import Parameter
from klondike.simulation.summary import Json

# These are Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS: Final = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
#: These are Matplotlib's names for a circle, a square, a diamond and two triangles.
_MARKERS: Final = ("o", "s", "D", "^", "v")
_GREY: Final = "#555555"
#: A sweep is sorted by these rules, so neighbours differ in the last of them that varies.
_SWEEP_ORDER: Final = ("scoring", "pull_back", "draw", "passes")
#: An axis of rates ends just past 100%, so that a marker there is not cut in half.
_HIGHEST_RATE: Final = 1.03
_ZERO_LINE: Final[dict[str, Any]] = {"color": _GREY, "linewidth": 0.9}
#: An argument gets a logarithmic axis if its largest value is this many times its smallest.
_LOGARITHMIC_RATIO: Final = 30
#: Each value of an argument gets a tick, unless two are closer than this share of the axis.
_CLOSEST_TICKS: Final = 0.04


class Estimate(NamedTuple):
    """A mean and the ends of its 95% interval."""

    mean: float
    low: float
    high: float


class Chart(NamedTuple):
    """What one chart shows, however it is laid out."""

    title: str
    caption: str
    #: For each summary in turn, the estimate of each policy that has one.
    estimates: list[dict[str, Estimate]]
    is_money: bool
    is_difference: bool

    def text(self, value: float, number_format: str) -> str:
        """Return a value in dollars, as a percentage, or as a difference in points."""
        plus = "+" if self.is_difference and value else ""
        sign = "-" if value < 0 else plus
        if self.is_money:
            return f"{sign}${abs(value):{number_format}}"
        unit = "" if self.is_difference else "%"
        return f"{sign}{100 * abs(value):{number_format}}{unit}"


def draw_by_policy(axes: Axes, chart: Chart, summaries: Sequence[Json]) -> None:
    """Draw a single summary, with a row for each policy's mean and its interval."""
    (estimates,) = chart.estimates
    labels = policy_labels(summaries)
    for row, (name, point_style) in enumerate(zip(labels, _point_styles(), strict=False)):
        if name not in estimates:
            continue
        mean, low, high = estimates[name]
        below, above = _reach(estimates[name])
        axes.errorbar(mean, row, xerr=[[below], [above]], capsize=3, **point_style)
        number_format = ".2f" if chart.is_money else ".1f"
        text = chart.text(mean, number_format)
        if low < high:
            text += f"  ({chart.text(low, number_format)} to {chart.text(high, number_format)})"
        # The figures stand just past the right edge of the chart.
        axes.annotate(text, (1.02, row), xycoords=("axes fraction", "data"), va="center")
    axes.set_yticks(range(len(labels)), list(labels.values()))
    axes.set_ylim(len(labels) - 0.5, -0.5)
    _add_ticks(axes.xaxis, chart)
    if chart.is_money or chart.is_difference:
        axes.axvline(0, **_ZERO_LINE)
    else:
        axes.set_xlim(0, min(_HIGHEST_RATE, axes.get_xlim()[1]))
    axes.set_xlabel(chart.caption, color=_GREY, labelpad=6)


def draw_by_rules(axes: Axes, chart: Chart, summaries: Sequence[Json]) -> None:
    """Draw a sweep, with the sets of rules along the bottom and lines for each policy.

    Points are joined if they differ only in the last varied rule of _SWEEP_ORDER. So a sweep of
    draw and passes has one line for each draw.
    """
    varied = varied_rules(summaries)
    other_rules = [name for name in _SWEEP_ORDER if name in varied][:-1]
    labels = policy_labels(summaries)
    # The policies stand side by side, so that their intervals do not hide each other. Sets of rules
    # are 1 apart. Policies are about 1.5% of the axis apart, but together take at most 0.5.
    spacing = min(0.015 * len(summaries), 0.5 / len(labels))

    def other_rules_at(place: int) -> list[Any]:
        return [summaries[place][rule] for rule in other_rules]

    for index, (name, point_style) in enumerate(zip(labels, _point_styles(), strict=False)):
        shift = (index - (len(labels) - 1) / 2) * spacing
        places = [place for place, estimates in enumerate(chart.estimates) if name in estimates]
        for _, line in groupby(places, other_rules_at):
            points = [(place + shift, chart.estimates[place][name]) for place in line]
            _draw_line(axes, points, point_style)
    axes.set_xticks(range(len(summaries)), [tick_label(summary, varied) for summary in summaries])
    axes.set_xlim(-0.4, len(summaries) - 0.6)
    _finish_lines(axes, chart, list(labels.values()))
    axes.set_xlabel(chart.caption, color=_GREY, labelpad=6)


def draw_by_parameter(
    axes: Axes, chart: Chart, summaries: Sequence[Json], parameter: Parameter
) -> None:
    """Draw the policies' argument along the bottom, with a line for each set of rules."""
    for estimates, point_style in zip(chart.estimates, _point_styles(), strict=False):
        points = sorted((parameter.values[name], estimates[name]) for name in estimates)
        _draw_line(axes, points, point_style)
    values = sorted(parameter.values.values())
    if values[0] > 0 and values[-1] >= _LOGARITHMIC_RATIO * values[0]:
        axes.set_xscale("log")
        axes.minorticks_off()
    places = axes.xaxis.get_transform().transform(values)
    smallest_gap = min(right - left for left, right in pairwise(places))
    if smallest_gap >= _CLOSEST_TICKS * (places[-1] - places[0]):
        axes.set_xticks(values, [f"{value:,.10g}" for value in values])
    varied = varied_rules(summaries)
    names = [", ".join(rule_text(summary, name) for name in varied) for summary in summaries]
    _finish_lines(axes, chart, names if varied else [])
    axes.set_xlabel(parameter.name)
    axes.figure.supxlabel(chart.caption, color=_GREY, size="medium")


def _draw_line(
    axes: Axes, points: Sequence[tuple[float, Estimate]], point_style: dict[str, Any]
) -> None:
    """Draw estimates with their intervals at the given values of x, and join them with a line."""
    if not points:
        return
    xs, estimates = zip(*points, strict=True)
    below, above = zip(*map(_reach, estimates), strict=True)
    means = [estimate.mean for estimate in estimates]
    axes.errorbar(xs, means, [below, above], capsize=3, linewidth=1.2, **point_style)


def _reach(estimate: Estimate) -> tuple[float, float]:
    """Return how far an interval reaches below and above its mean."""
    return max(0, estimate.mean - estimate.low), max(0, estimate.high - estimate.mean)


def _finish_lines(axes: Axes, chart: Chart, names: Sequence[str]) -> None:
    """Give a chart of lines its vertical axis, and a legend with a name for each style in turn."""
    _add_ticks(axes.yaxis, chart)
    if chart.is_money or chart.is_difference:
        axes.axhline(0, **_ZERO_LINE)
    else:
        axes.set_ylim(0, min(_HIGHEST_RATE, axes.get_ylim()[1]))
    # These empty lines are drawn only to give the legend a sample of each style.
    handles = [
        axes.plot([], [], **style)[0] for _, style in zip(names, _point_styles(), strict=False)
    ]
    if not handles:
        return
    # The labels are set afterwards, because a new legend drops any label that starts with _.
    legend = axes.legend(handles, ["."] * len(handles), loc="upper left", bbox_to_anchor=(1.01, 1))
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)


def _add_ticks(axis: Axis, chart: Chart) -> None:
    """Give an axis round ticks in the chart's unit, and a grid."""
    axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    # Rounding turns a tick such as 1e-17 into the zero that it stands for.
    axis.set_major_formatter(FuncFormatter(lambda value, _: chart.text(round(value, 10), "g")))
    axis.grid(visible=True)


def _point_styles() -> Iterator[dict[str, Any]]:
    """Yield a colour and a marker for each policy or line in turn, without end."""
    for colour, marker in zip(cycle(_COLOURS), cycle(_MARKERS)):
        yield {"color": colour, "marker": marker, "markersize": 5}


def place_in_sweep(summary: Json) -> list[Any]:
    """Return the key that sorts summaries by their rules, in the order of _SWEEP_ORDER.

    Rules that allow pull-back sort before those that do not. Unlimited passes sort after any limit.
    """
    keys = {
        "scoring": summary.get("scoring"),
        "pull_back": not summary.get("pull_back"),
        "draw": summary.get("draw"),
        "passes": summary.get("passes") or inf,
    }
    return [keys[name] for name in _SWEEP_ORDER]
