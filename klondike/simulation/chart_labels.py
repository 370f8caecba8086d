"""The words on a chart: policies' names in fonts that can draw them, and the rules of a sweep."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Final

from matplotlib import font_manager

from klondike.simulation.summary import Json, display_name
from klondike.simulation.table_layout import shortened
from klondike.values.rules import DEFAULT_RULES, RULE_NAMES, rule_words

_FONT: Final = "DejaVu Sans"
_REGULAR_WEIGHT: Final = 400
_LABEL_WIDTH: Final = 36


def policy_labels(summaries: Sequence[Json]) -> dict[str, str]:
    """Return the text for each policy's name, shortened and wrapped to fit beside a chart."""
    names = {
        policy["policy"]: "".join(map(_drawable, display_name(policy)))
        for summary in summaries
        for policy in summary["policies"]
    }
    texts = shortened(list(names.values()), 2 * _LABEL_WIDTH)
    return {
        name: textwrap.fill(text, _LABEL_WIDTH) for name, text in zip(names, texts, strict=True)
    }


def fonts_for(text: str) -> list[str]:
    """Return the names of the fonts that a text needs, with the usual font first."""
    fonts = {_font_for(letter) for letter in text}
    return [_FONT, *sorted(font for font in fonts if font)]


def varied_rules(summaries: Sequence[Json]) -> list[str]:
    """Return the names of the rules that are not the same in all the summaries."""
    return [name for name in RULE_NAMES if len({summary.get(name) for summary in summaries}) > 1]


def shared_rules_text(summary: Json, varied: list[str]) -> str:
    """Return the rules that a whole sweep shares: the draw, and any that is not the default."""
    texts = []
    for name in RULE_NAMES:
        is_notable = name == "draw" or summary[name] != getattr(DEFAULT_RULES, name)
        if is_notable and name not in varied:
            texts.append(rule_text(summary, name))
    return ", ".join(texts)


def tick_label(summary: Json, varied: list[str]) -> str:
    """Return the rules that set a summary apart in its sweep, on short lines."""
    label = "\n".join(rule_text(summary, name) for name in varied)
    return label.replace("unlimited ", "unlimited\n")


def rule_text(summary: Json, name: str) -> str:
    """Return one of a summary's rules in words, such as "3 passes" or "vegas"."""
    value = summary[name]
    if name == "scoring":
        return str(value)
    if name != "passes":
        return " ".join(rule_words(name, value))
    if value is None:
        return "unlimited passes"
    return "1 pass" if value == 1 else f"{value} passes"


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
