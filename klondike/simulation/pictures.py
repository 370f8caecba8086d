"""Summaries as a picture: win rates by policy or across a sweep, money, and the kinds of loss."""

from __future__ import annotations

import io
import os
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import cycle, groupby
from math import inf
from pathlib import Path
from typing import Any, Final, NamedTuple

from klondike.errors import SimulationError
from klondike.formats.files import printable
from klondike.saves.atomic import drafted
from klondike.simulation.rows import LosingKind
from klondike.simulation.summary import Json, display_name, rules_of
from klondike.values.rules import DEFAULT_RULES, RULE_NAMES, VEGAS, rule_words

try:
    from matplotlib import font_manager, style
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.figure import Figure
    from matplotlib.ticker import FuncFormatter, MaxNLocator, PercentFormatter
except ImportError:
    raise SimulationError(
        "a picture needs the plot extra: install it with pip install matplotlib"
    ) from None

# These are Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS: Final = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS: Final = "osD^v"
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
_FONT: Final = "DejaVu Sans"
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
_HEADING: Final[dict[str, Any]] = {"x": 0.015, "ha": "left", "size": 11, "weight": "bold"}
_DOTS_PER_INCH: Final = 120
_LABEL_WIDTH: Final = 36
_LEGEND_COLUMNS: Final = 4
#: A picture wider or taller than this would take more memory than it is worth.
_MOST_INCHES: Final = 100
#: A sweep is sorted by these rules, so neighbours differ in the last of them that varies.
_SWEEP_ORDER: Final = ("scoring", "pull_back", "draw", "passes")
#: An axis of rates ends just past 100%, so that a marker there is not cut in half.
_HIGHEST_RATE: Final = 1.01
#: A part of a bar that is smaller than this has no room for its percentage.
_SMALLEST_LABELLED_SHARE: Final = 0.06
_ZERO_LINE: Final[dict[str, Any]] = {"color": "#999999", "linewidth": 0.8}
_REGULAR_WEIGHT: Final = 400


class _Measure(NamedTuple):
    """What a panel plots. `mean` and `interval` are keys in a policy's summary."""

    title: str
    mean: str
    interval: str
    is_money: bool

    def text(self, value: float) -> str:
        """Return a value as it is written beside its point."""
        return _dollars(value, ".2f") if self.is_money else f"{value:.1%}"

    def add_ticks(self, axis: Axis) -> None:
        """Give an axis round ticks in this measure's unit, and a grid."""
        axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        if self.is_money:
            axis.set_major_formatter(FuncFormatter(lambda value, _: _dollars(value, "g")))
        else:
            axis.set_major_formatter(PercentFormatter(1))
        axis.grid(visible=True)


_WINS: Final = _Measure("Games won", "win_rate", "ci95", is_money=False)
_MONEY: Final = _Measure("Mean balance", "mean_score", "score_ci95", is_money=True)


class _Panel(NamedTuple):
    """One chart of a picture: the function that draws it, and its height."""

    draw: Callable[[Axes, Sequence[Json]], None]
    inches: float


class _Point(NamedTuple):
    """One policy's mean under one set of rules in a sweep."""

    x: float
    mean: float
    #: How far its interval reaches below and above the mean.
    below: float
    above: float
    summary: Json


def figure_of(summaries: Sequence[Json]) -> Figure:
    """Return the picture of some summaries, with its panels one above another."""
    summaries = sorted(summaries, key=_place_in_sweep)
    panels = _panels_for(summaries)
    heights = [panel.inches for panel in panels]
    # The width is in inches: at least 8, or else 2.5 for the margins and 0.85 per set of rules.
    width = max(8, 2.5 + 0.85 * len(summaries))
    if max(width, sum(heights)) > _MOST_INCHES:
        raise SimulationError("there are too many rules and policies for one picture")
    fonts = {
        _font_for(letter)
        for policy_summary in _policy_summaries_in(summaries)
        for letter in display_name(policy_summary)
    }
    with style.context(["default", _STYLE, {"font.family": [_FONT, *filter(None, fonts)]}]):
        figure = Figure((width, sum(heights)), _DOTS_PER_INCH, layout="constrained")
        parts = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)
        for panel, part in zip(panels, parts.flat, strict=True):
            panel.draw(part.add_subplot(), summaries)
        # Matplotlib makes the ticks only as it draws, so it draws now, while our style applies.
        figure.draw_without_rendering()
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    """Write a picture. If that fails, any earlier file of that name is left whole."""
    picture = io.BytesIO()
    with style.context(["default", _STYLE]):
        figure.savefig(picture, format=path.suffix[1:].lower())
    try:
        # A symbolic link is resolved, so that its target is replaced and the link stays.
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise OSError(None, "there is no such folder")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(None, "it is not a regular file that may be written")
        with drafted(picture.getvalue(), target) as put_in_place:
            put_in_place(target)
    except OSError as error:
        raise SimulationError(f"cannot write {printable(path)}: {error.strerror}") from None


def _panels_for(summaries: Sequence[Json]) -> list[_Panel]:
    """Return the panels: win rates, money if all games are Vegas, and any kinds of loss."""
    policy_summaries = _policy_summaries_in(summaries)
    measures = [_WINS]
    if all(summary.get("scoring") == VEGAS for summary in summaries):
        measures.append(_MONEY)
    # Heights are in inches. A sweep's panel has a fixed height. The others have a fixed part for
    # the title and the axis or legend, and a part for each row.
    if len(summaries) > 1:
        draw, inches = _draw_sweep, 3.4
    else:
        draw, inches = _draw_policies, 1.0 + 0.35 * len(policy_summaries)
    panels = [_Panel(partial(draw, measure=measure), inches) for measure in measures]
    with_kinds_of_loss = [
        policy_summary for policy_summary in policy_summaries if policy_summary["losing_kinds"]
    ]
    if with_kinds_of_loss:
        panels.append(_Panel(_draw_kinds_of_loss, 1.25 + 0.28 * len(with_kinds_of_loss)))
    return panels


def _draw_policies(axes: Axes, summaries: Sequence[Json], measure: _Measure) -> None:
    """Draw a single summary, with a row for each policy's mean and its interval."""
    (summary,) = summaries
    policy_summaries = summary["policies"]
    for row, (policy_summary, point_style) in enumerate(
        zip(policy_summaries, _point_styles(), strict=False)
    ):
        mean = policy_summary[measure.mean]
        if mean is None:
            continue
        low, high = policy_summary[measure.interval] or (mean, mean)
        axes.errorbar(mean, row, xerr=[[mean - low], [high - mean]], capsize=3, **point_style)
        text = measure.text(mean)
        if low < high:
            text += f"  ({measure.text(low)} to {measure.text(high)})"
        axes.annotate(text, (1.02, row), xycoords=("axes fraction", "data"), va="center")
    axes.set_yticks(
        range(len(policy_summaries)),
        [_label(policy_summary) for policy_summary in policy_summaries],
    )
    axes.set_ylim(len(policy_summaries) - 0.5, -0.5)
    measure.add_ticks(axes.xaxis)
    if measure.is_money:
        axes.axvline(0, **_ZERO_LINE)
    else:
        axes.set_xlim(0, min(_HIGHEST_RATE, axes.get_xlim()[1]))
    _add_title(axes, measure, str(rules_of(summary) or ""), summaries)


def _draw_sweep(axes: Axes, summaries: Sequence[Json], measure: _Measure) -> None:
    """Draw a sweep, with the sets of rules along the bottom and lines for each policy."""
    varied = _varied_rules(summaries)
    labels = {
        policy_summary["policy"]: _label(policy_summary)
        for policy_summary in _policy_summaries_in(summaries)
    }
    # The policies stand side by side, so that their intervals do not hide each other. Sets of rules
    # are 1 apart. Policies are about 1.5% of the axis apart, but together take at most 0.5.
    spacing = min(0.015 * len(summaries), 0.5 / len(labels))
    handles = []
    for index, (name, point_style) in enumerate(zip(labels, _point_styles(), strict=False)):
        shift = (index - (len(labels) - 1) / 2) * spacing
        _draw_lines(axes, _points_of(name, summaries, measure, shift), varied, point_style)
        # This empty line is drawn only to give the legend a sample of the policy's style.
        handles += axes.plot([], [], **point_style)
    axes.set_xticks(range(len(summaries)), [_tick_label(summary, varied) for summary in summaries])
    axes.set_xlim(-0.4, len(summaries) - 0.6)
    measure.add_ticks(axes.yaxis)
    if measure.is_money:
        axes.axhline(0, **_ZERO_LINE)
    else:
        axes.set_ylim(0, min(_HIGHEST_RATE, axes.get_ylim()[1]))
    # The labels are set afterwards, because a new legend drops any label that starts with _.
    legend = axes.legend(handles, ["."] * len(handles), loc="upper left", bbox_to_anchor=(1.01, 1))
    for text, label in zip(legend.get_texts(), labels.values(), strict=True):
        text.set_text(label)
    _add_title(axes, measure, _shared_rules_text(summaries[0], varied), summaries)


def _points_of(
    name: str, summaries: Sequence[Json], measure: _Measure, shift: float
) -> Iterator[_Point]:
    """Yield one policy's points in a sweep, each moved sideways by `shift`."""
    for index, summary in enumerate(summaries):
        for policy_summary in summary["policies"]:
            mean = policy_summary[measure.mean]
            if policy_summary["policy"] == name and mean is not None:
                low, high = policy_summary[measure.interval] or (mean, mean)
                yield _Point(index + shift, mean, mean - low, high - mean, summary)


def _draw_lines(
    axes: Axes, points: Iterable[_Point], varied: list[str], point_style: dict[str, Any]
) -> None:
    """Draw one policy's points with their intervals, and join related points with a line.

    Points are joined if they differ only in the last of the `varied` rules in _SWEEP_ORDER. So a
    sweep of draw and passes has one line for each draw.
    """
    other_rules = [name for name in _SWEEP_ORDER if name in varied][:-1]
    for _, group in groupby(points, lambda point: [point.summary[name] for name in other_rules]):
        xs, means, below, above, _ = zip(*group, strict=True)
        axes.errorbar(xs, means, [below, above], capsize=3, linewidth=1.2, **point_style)


def _draw_kinds_of_loss(axes: Axes, summaries: Sequence[Json]) -> None:
    """Draw a bar for each policy and set of rules, divided by what lost its games."""
    labels, counts = zip(*_loss_bars(summaries), strict=True)
    rows = range(len(labels))
    totals = [sum(kinds.values()) for kinds in counts]
    starts = [0.0] * len(rows)
    for kind, (colour, ink) in _KINDS.items():
        shares = [kinds[kind] / total for kinds, total in zip(counts, totals, strict=True)]
        if not any(shares):
            continue
        bars = axes.barh(rows, shares, height=0.74, left=starts, color=colour, label=kind)
        texts = [f"{share:.0%}" if share >= _SMALLEST_LABELLED_SHARE else "" for share in shares]
        axes.bar_label(bars, texts, label_type="center", color=ink, fontsize=8)
        starts = [start + share for start, share in zip(starts, shares, strict=True)]
    for row, total in enumerate(totals):
        axes.annotate(
            f"{total:,} lost", (1.01, row), xycoords=("axes fraction", "data"), va="center"
        )
    axes.set_yticks(rows, labels)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xticks=[])
    axes.spines[:].set_visible(False)
    axes.figure.suptitle("How games were lost", **_HEADING)
    # Matplotlib fills a legend column by column, so the entries are reordered to read across.
    handles = []
    for column in range(_LEGEND_COLUMNS):
        handles += axes.containers[column::_LEGEND_COLUMNS]
    axes.figure.legend(handles=handles, loc="outside lower center", ncols=_LEGEND_COLUMNS)


def _loss_bars(summaries: Sequence[Json]) -> list[tuple[str, Json]]:
    """Return a bar for each policy and set of rules, as a label and a count of each kind of loss.

    The bars of one policy are listed next to each other.
    """
    varied = _varied_rules(summaries)
    by_policy: dict[str, list[tuple[str, Json]]] = {}
    for summary in summaries:
        rules = [_rule_text(summary, name) for name in varied]
        for policy_summary in summary["policies"]:
            bars = by_policy.setdefault(policy_summary["policy"], [])
            if policy_summary["losing_kinds"]:
                bars.append(
                    (", ".join([_label(policy_summary), *rules]), policy_summary["losing_kinds"])
                )
    return [bar for bars in by_policy.values() for bar in bars]


def _add_title(axes: Axes, measure: _Measure, rules: str, summaries: Sequence[Json]) -> None:
    """Give a panel its title, and a caption that says how many games make each point."""
    games = [
        policy_summary["games"] - policy_summary["reasons"]["policy error"]
        for policy_summary in _policy_summaries_in(summaries)
    ]
    fewest, most = min(games), max(games)
    if fewest < most:
        count = f"{fewest:,} to {most:,} games"
    elif most == 1:
        count = "1 game"
    else:
        count = f"{most:,} games"
    axes.figure.suptitle(f"{measure.title} at {rules}" if rules else measure.title, **_HEADING)
    axes.set_xlabel(f"Each point is {count}, with its 95% interval.", color="#555555", labelpad=6)


def _policy_summaries_in(summaries: Sequence[Json]) -> list[Json]:
    """Return every policy's part of every summary."""
    return [policy_summary for summary in summaries for policy_summary in summary["policies"]]


def _point_styles() -> Iterator[dict[str, Any]]:
    """Yield a colour and a marker for each policy in turn, without end."""
    for colour, marker in zip(cycle(_COLOURS), cycle(_MARKERS)):
        yield {"color": colour, "marker": marker, "markersize": 5}


def _place_in_sweep(summary: Json) -> list[Any]:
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


def _varied_rules(summaries: Sequence[Json]) -> list[str]:
    """Return the names of the rules that are not the same in all the summaries."""
    return [name for name in RULE_NAMES if len({summary.get(name) for summary in summaries}) > 1]


def _shared_rules_text(summary: Json, varied: list[str]) -> str:
    """Return the rules that a whole sweep shares: the draw, and any that is not the default."""
    texts = []
    for name in RULE_NAMES:
        is_notable = name == "draw" or summary[name] != getattr(DEFAULT_RULES, name)
        if is_notable and name not in varied:
            texts.append(_rule_text(summary, name))
    return ", ".join(texts)


def _tick_label(summary: Json, varied: list[str]) -> str:
    """Return the rules that set a summary apart in its sweep, on short lines."""
    label = "\n".join(_rule_text(summary, name) for name in varied)
    return label.replace("unlimited ", "unlimited\n")


def _rule_text(summary: Json, name: str) -> str:
    """Return one of a summary's rules in words, such as "3 passes" or "vegas"."""
    value = summary[name]
    if name == "scoring":
        return str(value)
    if name != "passes":
        return " ".join(rule_words(name, value))
    if value is None:
        return "unlimited passes"
    return "1 pass" if value == 1 else f"{value} passes"


def _dollars(value: float, number_format: str) -> str:
    sign = "-" if value < 0 else ""
    return f"{sign}${abs(value):{number_format}}"


def _label(policy_summary: Json) -> str:
    """Return a policy's name, shortened and wrapped to fit beside a chart."""
    name = "".join(map(_drawable, display_name(policy_summary)))
    if len(name) > 2 * _LABEL_WIDTH:
        name = f"{name[: _LABEL_WIDTH - 1]}\N{HORIZONTAL ELLIPSIS}{name[-_LABEL_WIDTH:]}"
    return textwrap.fill(name, _LABEL_WIDTH)


def _drawable(letter: str) -> str:
    """Return a letter, or its escape if no font has it, since empty boxes all look alike."""
    return letter if _font_for(letter) else ascii(letter).strip("'")


@cache
def _font_for(letter: str) -> str | None:
    """Return the name of a font that can draw `letter`, preferably _FONT, or else None."""
    fonts = font_manager.fontManager.ttflist
    regular = [font for font in fonts if font.style == "normal" and font.weight == _REGULAR_WEIGHT]
    for font in sorted(regular, key=lambda font: font.name != _FONT):
        # The Last Resort font is skipped: it claims every letter, but draws only boxes.
        if "Last Resort" in font.name:
            continue
        with suppress(OSError, RuntimeError):
            if font_manager.get_font(font.fname).get_char_index(ord(letter)):
                return font.name
    return None
