"""Drawing a scene: the figures, the table, any graph, the messages and the line of keys."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterator
from functools import partial
from typing import Final, NamedTuple

from klondike.cli.frontends import timeline
from klondike.cli.render.animation import cascade, drag_frame, move_frames
from klondike.cli.render.board import WIDTH, figure_line
from klondike.cli.render.display import Display, Span, Spans, fitted_key_line
from klondike.cli.render.stage import ENOUGH_ROWS, Sidebar, Stage, page
from klondike.cli.render.theme import Mark
from klondike.cli.scene import Message, Playback, Table
from klondike.cli.session import Session
from klondike.events.types import Collected
from klondike.values.cards import Card

#: The size that is assumed where a picture is printed, and so has no edges.
_PRINTED: Final = (80, ENOUGH_ROWS)
#: The most columns and rows that a review uses in the plain theme.
_LARGEST_PLAIN_REVIEW: Final = (120, 34)


class Carried(NamedTuple):
    """A card that is being dragged, and how many cells across and down it has come."""

    card: Card
    shift: tuple[int, int]


class Picture:
    """A session's scene in a window. `size` is its columns and rows, or None if it is printed."""

    def __init__(self, session: Session, display: Display, size: tuple[int, int] | None) -> None:
        self._session, self._display = session, display
        self._scene = session.scene(display)
        self.table = self._scene.table()
        self._timeline = self._scene.timeline()
        if size and self._timeline and not display.felt:
            # Plain cards stay small, so in a large window the review's graph and list of moves
            # would drift away from them.
            most_columns, most_rows = _LARGEST_PLAIN_REVIEW
            size = min(size[0], most_columns), min(size[1], most_rows)
        self._size = size
        self._columns, self._rows = size or _PRINTED

    def lines(self, carried: Carried | None = None) -> list[Spans]:
        """Return the whole window: a page of text, or the table with any card being dragged."""
        table = self.table
        if table is None:
            rows = self._rows if self._size else None
            return page(self._display, self._size, self._scene.page(rows))
        position = table.with_gaps or table.position
        if carried:
            targets = [marking for marking in table.marks if marking.mark is Mark.DESTINATION]
            return drag_frame(self._stage(table), position, targets, *carried)
        return self._stage(table).show(position, table.marks, table.faces)

    def frames(self, playback: Playback) -> Iterator[list[Spans]]:
        """Yield the frames that animate the moves just made, and on felt any win.

        A single move is not animated, except a collect on felt, which may send many cards home.
        """
        assert self.table
        is_felt, position = self._display.felt, self.table.position
        if playback.moves > 1 or (is_felt and isinstance(playback.events[0], Collected)):
            yield from move_frames(self._stage(self.table), playback.before, playback.events)
        if position.won and is_felt:
            yield from cascade(self._stage(self.table), position)

    def _stage(self, table: Table) -> Stage:
        """Return a `Stage` with all that surrounds the cards: figures, graph, messages, keys."""
        scene, display = self._scene, self._display
        above, below, sidebar = [self._heading(table)], self._below_table(), None
        if self._timeline is None:
            above.append([])
        elif self._columns >= WIDTH + timeline.LIST_WIDTH:
            sidebar = Sidebar(
                timeline.LIST_WIDTH, partial(timeline.move_list, self._timeline, display)
            )
        keys = fitted_key_line(scene.buttons(), scene.droppable_buttons, self._columns)
        return Stage(
            display,
            self._size,
            above,
            below,
            keys,
            note=table.note,
            sidebar=sidebar,
            is_game=table.is_game,
            may_crowd=table.may_crowd,
        )

    def _heading(self, table: Table) -> Spans:
        """Return the line above the table, with its title and as many figures as fit."""
        figures = dict(table.figures)
        if self._size is None:
            # A printed picture is never redrawn, so its clock is left out.
            figures.pop("Time", None)
        # On felt the line is centred, and so needs a margin on the right too.
        width = self._columns - 1 if self._display.felt else self._columns
        return figure_line(figures, width, table.title)

    def _below_table(self) -> list[Spans]:
        """Return any graph, and the rows of messages.

        In a short window, the scene may ask for the graph's rows to go to the messages.
        """
        messages = self._message_lines()
        if self._timeline is None:
            has_room_for_gap = self._size is None or self._rows > ENOUGH_ROWS + 1
            return [*messages, []] if has_room_for_gap else messages
        graph = timeline.graph(self._timeline, self._display, self._columns - 2, self._rows)
        if self._timeline.may_hide_graph and timeline.is_cramped(self._rows):
            return _padded(messages, len(graph) + self._scene.message_rows)
        return [*graph, *messages]

    def _message_lines(self) -> list[Spans]:
        """Return the rows of messages. A message that wraps hides the messages below it."""
        by_row: dict[int | None, Message] = {}
        for message in self._session.messages(self._scene):
            by_row.setdefault(message.row, message)
        lines: list[Spans] = []
        while len(lines) < self._scene.message_rows:
            row = len(lines)
            lines += self._lines_of(by_row.get(row, Message("")), self._scene.message_rows - row)
        return lines

    def _lines_of(self, message: Message, rows_left: int) -> list[Spans]:
        """Return a message as styled lines, wrapped and if need be cut to `rows_left` rows.

        The message's optional last sentence is left out unless everything fits on one row.
        """
        width = max(self._columns, WIDTH) - 2
        text = self._display.spell(message.whole)
        if len(text) > width:
            text = self._display.spell(message.text)
        rows = [row for line in text.split("\n") for row in _wrapped(line, width)]
        # In the review, which has a time line, a long message takes more rows and the table
        # shrinks. Elsewhere the message loses its middle, which is usually a long path.
        if len(rows) > rows_left and self._timeline is None:
            rows = _shortened(text, WIDTH - 1 if rows_left > 1 else width, rows_left)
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


def _shortened(text: str, width: int, rows: int) -> list[str]:
    """Return a row with the start of a text, and if `rows` allows, a second with its end."""
    if rows == 1:
        return [text[:width]]
    end_length = width - len("...")
    return [text[:width], "..." + text[-end_length:]]


def _padded(lines: list[Spans], rows: int) -> list[Spans]:
    """Return the lines with enough blank ones after them to make `rows`."""
    return [*lines, *([Span(" ")] for _ in range(rows - len(lines)))]
