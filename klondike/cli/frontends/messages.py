"""The rows of messages below the table, wrapped to a window's width."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable

from klondike.cli.render.display import Display, Span, Spans
from klondike.cli.render.text import USUAL_COLUMNS, padded
from klondike.cli.scene import Message


def message_lines(messages: Iterable[Message], display: Display, columns: int) -> list[Spans]:
    """Return the first message for each row, with blank lines for the rows that have none.

    A long message takes the rows of those that follow it, so that the table need not shrink.
    """
    by_row: dict[int, Message] = {}
    for message in messages:
        if message.row is not None:
            by_row.setdefault(message.row, message)
    lines: list[Spans] = []
    next_free_row = 0
    for row, message in sorted(by_row.items()):
        if row >= next_free_row and message.text:
            own_lines = _lines_of(message, display, columns)
            lines = padded(lines, row) + own_lines
            if columns < USUAL_COLUMNS:
                # A narrow window shows the same messages as the usual one, though in more rows.
                own_lines = _lines_of(message, display, USUAL_COLUMNS)
            next_free_row = row + len(own_lines)
    return lines


def _lines_of(message: Message, display: Display, columns: int) -> list[Spans]:
    """Return a message as styled lines, with a margin on each side.

    The message's optional last sentence is left out unless everything fits on one row.
    """
    width = columns - 2
    text = display.spell(message.whole)
    if len(text) > width:
        text = display.spell(message.text)
    rows = [row for line in text.split("\n") for row in _wrapped(line, width)]
    lines: list[Spans] = [[Span(" "), Span(row, message.style)] for row in rows]
    if message.label_style:
        label, colon, rest = rows[0].partition(":")
        lines[0] = [Span(" "), Span(label + colon, message.label_style), Span(rest)]
    return lines


def _wrapped(text: str, width: int) -> list[str]:
    """Wrap a text so that each sentence starts a row, if that takes no extra rows.

    Otherwise the rows are made about equal in length.
    """
    if len(text) <= width:
        return [text]
    rows = textwrap.wrap(text, width)
    sentences = re.split(r"(?<=\.) ", text)
    by_sentence = [row for sentence in sentences for row in textwrap.wrap(sentence, width)]
    if len(by_sentence) == len(rows):
        return by_sentence
    # The rows are most even at the narrowest width that needs no extra row. To save time, only
    # every third width is tried.
    for narrower in range(len(text) // len(rows), width, 3):
        if len(even := textwrap.wrap(text, narrower)) == len(rows):
            return even
    return rows
