"""Summaries as a picture: win rates by policy or across a sweep, money, and the kinds of loss."""

from __future__ import annotations

import io
import os
import textwrap
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import cycle, groupby
from pathlib import Path
from typing import Any, Final, NamedTuple

from klondike.errors import SimulationError
from klondike.formats.files import printable
from klondike.saves.atomic import drafted
from klondike.simulation.rows import LosingKind
from klondike.simulation.summary import Json, name_of, rules_of
from klondike.values.rules import DEFAULT_RULES, MAX_PASSES, RULE_NAMES, VEGAS, rule_words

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

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS: Final = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_MARKERS: Final = "osD^v"
#: Each kind's colour, and that of text on it. Grey is for what no policy can help.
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
_LEGEND_WIDTH: Final = 4
#: Past this, in inches, a picture would take more memory than it is worth.
_LARGEST: Final = 100
#: Neighbours in a sweep differ in the last of these that varies.
_ORDER: Final = ("scoring", "pull_back", "draw", "passes")


class _Measure(NamedTuple):
    title: str
    mean: str
    interval: str
    is_money: bool

    def text(self, value: float) -> str:
        if self.is_money:
            return f"{'-' if value < 0 else ''}${abs(value):.2f}"
        return f"{value:.1%}"

    def mark(self, axis: Axis) -> None:
        axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
        axis.set_major_formatter(
            FuncFormatter(lambda value, _: f"{'-' if value < 0 else ''}${abs(value):g}")
            if self.is_money
            else PercentFormatter(1)
        )
        axis.grid(visible=True)


_WINS: Final = _Measure("Games won", "win_rate", "ci95", is_money=False)
_MONEY: Final = _Measure("Mean balance", "mean_score", "score_ci95", is_money=True)


def figure_of(summaries: Sequence[Json]) -> Figure:
    """A panel of win rates, one of money if all games are for money, and one of any blame."""
    summaries = sorted(summaries, key=lambda each: [_rank(each, name) for name in _ORDER])
    tallies = [tally for summary in summaries for tally in summary["policies"]]
    measures = [_WINS] + [_MONEY] * all(each.get("scoring") == VEGAS for each in summaries)
    is_sweep = len(summaries) > 1
    draw = _across_rules if is_sweep else _by_policy
    panels = [partial(draw, measure=measure) for measure in measures]
    heights = [3.4 if is_sweep else 1.0 + 0.35 * len(tallies)] * len(panels)
    if blamed := sum(bool(tally["losing_kinds"]) for tally in tallies):
        panels.append(partial(_kinds_of_loss))
        heights.append(1.25 + 0.28 * blamed)
    size = max(8, 2.5 + 0.85 * len(summaries)), sum(heights)
    if max(size) > _LARGEST:
        raise SimulationError("there are too many rules and policies for one picture")
    fonts = {_font_for(letter) for tally in tallies for letter in name_of(tally)}
    with style.context(["default", _STYLE, {"font.family": [_FONT, *filter(None, fonts)]}]):
        figure = Figure(size, _DOTS_PER_INCH, layout="constrained")
        parts = figure.subfigures(len(panels), squeeze=False, height_ratios=heights)
        for panel, part in zip(panels, parts.flat, strict=True):
            panel(part.add_subplot(), summaries)
        # Ticks are made as it is drawn, and must be made in this style.
        figure.draw_without_rendering()
    return figure


def save_figure(figure: Figure, path: Path) -> None:
    """Write a picture. If that fails, any earlier file of that name is left whole."""
    picture = io.BytesIO()
    with style.context(["default", _STYLE]):
        figure.savefig(picture, format=path.suffix[1:].lower())
    try:
        # A link is followed, so that the file that it names is replaced and the link stays.
        target = Path(os.path.realpath(path))
        if not target.parent.is_dir():
            raise OSError(None, "there is no such folder")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(None, "it is not a regular file that may be written")
        with drafted(picture.getvalue(), target) as put_in_place:
            put_in_place(target)
    except OSError as error:
        raise SimulationError(f"cannot write {printable(path)}: {error.strerror}") from None


def _by_policy(axes: Axes, summaries: Sequence[Json], measure: _Measure) -> None:
    (summary,) = summaries
    tallies = summary["policies"]
    for place, (tally, look) in enumerate(zip(tallies, _looks(), strict=False)):
        if (mean := tally[measure.mean]) is None:
            continue
        low, high = tally[measure.interval] or (mean, mean)
        axes.errorbar(mean, place, xerr=[[mean - low], [high - mean]], capsize=3, **look)
        ends = f"  ({measure.text(low)} to {measure.text(high)})" if low < high else ""
        axes.annotate(
            measure.text(mean) + ends,
            (1.02, place),
            xycoords=("axes fraction", "data"),
            va="center",
        )
    axes.set_yticks(range(len(tallies)), [_label(tally) for tally in tallies])
    axes.set_ylim(len(tallies) - 0.5, -0.5)
    measure.mark(axes.xaxis)
    if measure.is_money:
        axes.axvline(0, color="#999999", linewidth=0.8)
    else:
        axes.set_xlim(0, min(1.01, axes.get_xlim()[1]))
    rules = rules_of(summary)
    _title(axes, measure, f" at {rules}" if rules else "", summaries)


def _across_rules(axes: Axes, summaries: Sequence[Json], measure: _Measure) -> None:
    varied = _varied(summaries)
    outer = [name for name in _ORDER if name in varied][:-1]
    tallies = {tally["policy"]: tally for each in summaries for tally in each["policies"]}
    handles = []
    for number, (policy, look) in enumerate(zip(tallies, _looks(), strict=False)):
        # Side by side, so that intervals do not hide each other.
        shift = (number - (len(tallies) - 1) / 2) * min(0.015 * len(summaries), 0.5 / len(tallies))
        points = [
            (place + shift, summary, tally[measure.mean], tally[measure.interval])
            for place, summary in enumerate(summaries)
            for tally in summary["policies"]
            if tally["policy"] == policy and tally[measure.mean] is not None
        ]
        for _, line in groupby(points, lambda point: [point[1][name] for name in outer]):
            places, _, means, intervals = zip(*line, strict=True)
            spans = [
                (mean - ends[0], ends[1] - mean) if ends else (0, 0)
                for mean, ends in zip(means, intervals, strict=True)
            ]
            errors = list(zip(*spans, strict=True))
            axes.errorbar(places, means, errors, capsize=3, linewidth=1.2, **look)
        handles += axes.plot([], [], **look)
    labels = ["\n".join(_rule_text(each, name) for name in varied) for each in summaries]
    axes.set_xticks(range(len(summaries)), [x.replace("unlimited ", "unlimited\n") for x in labels])
    axes.set_xlim(-0.4, len(summaries) - 0.6)
    measure.mark(axes.yaxis)
    if measure.is_money:
        axes.axhline(0, color="#999999", linewidth=0.8)
    else:
        axes.set_ylim(0, min(1.01, axes.get_ylim()[1]))
    legend = axes.legend(handles, ["."] * len(handles), loc="upper left", bbox_to_anchor=(1.01, 1))
    # Given to the legend at first, a label that starts with _ would be left out.
    for text, tally in zip(legend.get_texts(), tallies.values(), strict=True):
        text.set_text(_label(tally))
    shared = [
        _rule_text(summaries[0], name)
        for name in RULE_NAMES
        if name not in varied
        and (name == "draw" or summaries[0][name] != getattr(DEFAULT_RULES, name))
    ]
    _title(axes, measure, f" at {', '.join(shared)}" if shared else "", summaries)


def _kinds_of_loss(axes: Axes, summaries: Sequence[Json]) -> None:
    varied = _varied(summaries)
    bars = [
        (", ".join([_label(tally), *(_rule_text(each, name) for name in varied)]), kinds)
        for policy in dict.fromkeys(t["policy"] for each in summaries for t in each["policies"])
        for each in summaries
        for tally in each["policies"]
        if tally["policy"] == policy and (kinds := tally["losing_kinds"])
    ]
    totals = [sum(kinds.values()) for _, kinds in bars]
    starts = [0.0] * len(bars)
    for kind, (colour, ink) in _KINDS.items():
        shares = [kinds[kind] / total for (_, kinds), total in zip(bars, totals, strict=True)]
        if any(shares):
            drawn = axes.barh(range(len(bars)), shares, 0.74, starts, color=colour, label=kind)
            texts = [f"{share:.0%}" if share >= 0.06 else "" for share in shares]
            axes.bar_label(drawn, texts, label_type="center", color=ink, fontsize=8)
            starts = [start + share for start, share in zip(starts, shares, strict=True)]
    for place, total in enumerate(totals):
        axes.annotate(
            f"{total:,} lost", (1.01, place), xycoords=("axes fraction", "data"), va="center"
        )
    axes.set_yticks(range(len(bars)), [label for label, _ in bars])
    axes.set(xlim=(0, 1), ylim=(len(bars) - 0.5, -0.5), xticks=[])
    axes.spines[:].set_visible(False)
    axes.figure.suptitle("How games were lost", **_HEADING)
    # A legend fills its columns first, and this one is to be read across, as the bars are.
    shown = [
        each for column in range(_LEGEND_WIDTH) for each in axes.containers[column::_LEGEND_WIDTH]
    ]
    axes.figure.legend(handles=shown, loc="outside lower center", ncols=_LEGEND_WIDTH)


def _title(axes: Axes, measure: _Measure, under: str, summaries: Sequence[Json]) -> None:
    games = {
        tally["games"] - tally["reasons"]["policy error"]
        for summary in summaries
        for tally in summary["policies"]
    }
    each = f"{min(games):,}" + (f" to {max(games):,}" if len(games) > 1 else "")
    axes.figure.suptitle(f"{measure.title}{under}", **_HEADING)
    caption = f"Each point is {each} game{'s' * (each != '1')}, with its 95% interval."
    axes.set_xlabel(caption, color="#555555", labelpad=6)


def _looks() -> Iterator[dict[str, Any]]:
    for colour, marker in zip(cycle(_COLOURS), cycle(_MARKERS)):
        yield {"color": colour, "marker": marker, "markersize": 5}


def _rank(summary: Json, name: str) -> Any:
    """Where a rule's value goes along an axis: unlimited passes last, and pull-back first."""
    value = summary.get(name)
    return not value if name == "pull_back" else value or MAX_PASSES + 1


def _varied(summaries: Sequence[Json]) -> list[str]:
    return [name for name in RULE_NAMES if len({each.get(name) for each in summaries}) > 1]


def _rule_text(summary: Json, name: str) -> str:
    value = summary[name]
    if name == "passes":
        return f"{value} pass{'es' * (value > 1)}" if value else "unlimited passes"
    return str(value) if name == "scoring" else " ".join(rule_words(name, value))


def _label(tally: Json) -> str:
    """A letter that no font has is written as its escape, since boxes all look alike."""
    name = "".join(c if _font_for(c) else ascii(c)[1:-1] for c in name_of(tally))
    if len(name) > 2 * _LABEL_WIDTH:
        name = f"{name[: _LABEL_WIDTH - 1]}\u2026{name[-_LABEL_WIDTH:]}"
    return textwrap.fill(name, _LABEL_WIDTH)


@cache
def _font_for(letter: str) -> str | None:
    fonts = font_manager.fontManager.ttflist
    regular = [font for font in fonts if (font.style, font.weight) == ("normal", 400)]
    for font in sorted(regular, key=lambda font: font.name != _FONT):
        if "Last Resort" not in font.name:
            try:
                if font_manager.get_font(font.fname).get_char_index(ord(letter)):
                    return font.name
            except (OSError, RuntimeError):
                continue
    return None
