"""Keys beside what they do: a line of them under a board, or a table on a help page."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from klondike.cli.render.display import BOLD, DIM, Span, Spans, Spot


class Button(NamedTuple):
    key: str
    name: str
    #: The keys that a click on it stands for, if any.
    click: str = ""
    #: In place of the usual styles.
    lit: str = ""


def key_line(buttons: Iterable[Button]) -> Spans:
    spans = []
    for key, name, click, lit in buttons:
        spot = Spot(click) if click else None
        spans += [Span("  "), Span(key, lit or BOLD, spot), Span(f" {name}", lit or DIM, spot)]
    return spans[1:]


def key_table(meanings: Sequence[tuple[str, str]]) -> list[Spans]:
    width = max(len(keys) for keys, _ in meanings) + 2
    return [[Span(keys.ljust(width), BOLD), Span(meaning)] for keys, meaning in meanings]
