"""Drawing a scene: the figures, the table, any graph, the messages and the line of keys."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from typing import Final, NamedTuple

from klondike.cli.frontends import timeline
from klondike.cli.frontends.messages import message_lines
from klondike.cli.frontends.scrolling import Viewport
from klondike.cli.frontends.sheet import rows_for_body, sheet_window, text_width
from klondike.cli.keys import TAB
from klondike.cli.render.animation import cascade, drag_frame, move_frames
from klondike.cli.render.board import WIDTH, figure_line
from klondike.cli.render.display import BOLD, GREEN, Button, Display, Span, Spans, mixed
from klondike.cli.render.stage import MOST_PLAIN_ROWS, Sidebar, Stage
from klondike.cli.render.text import (
    USUAL_COLUMNS,
    filled_out,
    fitted_button_lines,
    padded,
    paragraph,
)
from klondike.cli.render.theme import Mark
from klondike.cli.scene import Playback, Table
from klondike.cli.session import Session
from klondike.events.types import Collected
from klondike.values.cards import Card

#: The columns and rows of the smallest window, which holds any scene.
_SMALLEST: Final = (40, 20)
#: The size that is assumed where a picture is printed, and so has no edges.
_PRINTED: Final = (USUAL_COLUMNS, 24)
#: The most columns and rows that a review uses in the plain theme.
_LARGEST_PLAIN_REVIEW: Final = (120, MOST_PLAIN_ROWS)
#: A window with this many rows has a blank one between the messages and the keys.
_ROWS_FOR_GAP: Final = 26
_FEWEST_NARROW_MESSAGE_ROWS: Final = 3
_MORE: Final = Button("Tab", "more", TAB, mixed(BOLD, GREEN))


class Carried(NamedTuple):
    """A card that is being dragged, and how many cells across and down it has come."""

    card: Card
    shift: tuple[int, int]


class Window(NamedTuple):
    """The lines of a whole window, and which part of its text they show."""

    lines: list[Spans]
    viewport: Viewport = Viewport()


class Picture:
    """A session's scene in a window. `size` is its columns and rows, or None if it is printed.

    Text that does not fit is shown from `first_line` on. Unless the player `has_scrolled` since
    their last other key, it is then scrolled to its start, or to its line in focus.
    """

    def __init__(
        self,
        session: Session,
        display: Display,
        size: tuple[int, int] | None,
        first_line: int = 0,
        has_scrolled: bool = False,
    ) -> None:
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
        self._is_narrow = self._columns < WIDTH
        self._first_line, self._has_scrolled = first_line, has_scrolled

    def window(self, carried: Carried | None = None) -> Window:
        """Return the whole window: a sheet of text, or the table with any card being dragged."""
        table = self.table
        if table is None and not self._is_too_small:
            return self._sheet_window()
        if table is None or self._staged is None:
            notice = "Window too small: {}x{} is enough. Q quits.".format(*_SMALLEST)
            return Window(paragraph(notice, self._columns))
        stage, window = self._staged
        if carried:
            targets = [marking for marking in table.marks if marking.mark is Mark.DESTINATION]
            position = table.with_gaps or table.position
            if lines := drag_frame(stage, position, targets, table.faces, *carried):
                return window._replace(lines=lines)
        return window

    def frames(self, playback: Playback) -> Iterator[list[Spans]]:
        """Yield the frames that animate the moves just made, and on felt any win.

        A single move is not animated, except a collect on felt, which may send many cards home.
        """
        if self.table is None or self._staged is None:
            return
        stage, _ = self._staged
        is_felt, position = self._display.felt, self.table.position
        if playback.moves > 1 or (is_felt and isinstance(playback.events[0], Collected)):
            yield from move_frames(stage, playback.before, playback.events)
        if position.won and is_felt:
            yield from cascade(stage, position)

    @property
    def _is_too_small(self) -> bool:
        fewest_columns, fewest_rows = _SMALLEST
        return self._columns < fewest_columns or self._rows < fewest_rows

    def _scroll(self, lines: Sequence[Spans], rows: int, focus: int = 0) -> Viewport:
        """Return the part of some lines that so many rows show."""
        line_to_show = None if self._has_scrolled else focus
        return Viewport.of(len(lines), rows, self._first_line, line_to_show)

    def _sheet_window(self) -> Window:
        sheet = self._scene.sheet(text_width(self._columns))
        rows = rows_for_body(sheet, self._rows) if self._size else len(sheet.body)
        viewport = self._scroll(sheet.body, rows, sheet.focus)
        # A picture that is printed has no rows to fill.
        window_rows = self._rows if self._size else 0
        lines = sheet_window(sheet, viewport, self._display, self._columns, window_rows)
        return Window(lines, viewport)

    # The table.

    @cached_property
    def _staged(self) -> tuple[Stage, Window] | None:
        """The roomiest stage on which the table fits, and its window, or None if there is none."""
        table = self.table
        if table is None or self._is_too_small:
            return None
        for stage, viewport in self._stages(table):
            if lines := stage.show(table.with_gaps or table.position, table.marks, table.faces):
                return stage, Window(lines, viewport)
        return None

    def _stages(self, table: Table) -> Iterator[tuple[Stage, Viewport]]:
        """Yield ever tighter ways to surround the table, each with the part of the text in view.

        The blank rows go first, and tall columns are crowded. Then the graph goes, and then the
        messages get fewer rows and scroll.
        """
        scene, buttons = self._scene, self._scene.buttons()
        messages = message_lines(self._session.messages(scene), self._display, self._columns)
        text = [line for line in messages if any(span.text.strip() for span in line)]
        graph = self._graph()
        kept_rows = self._rows_kept_for_messages(graph)
        below = padded(messages, kept_rows)
        if graph and not self._hides_graph:
            below = [*graph, *below]
        elif not graph and (self._size is None or self._rows >= _ROWS_FOR_GAP):
            below.append([])
        borrowed_rows = max(0, len(messages) - kept_rows)
        yield self._stage(table, below, buttons, borrowed_rows=borrowed_rows), Viewport()

        crowded_stage = partial(self._stage, table, may_crowd=True)
        if graph and not self._hides_graph:
            yield crowded_stage([*graph, *text], buttons), Viewport()
        yield crowded_stage(text, buttons), Viewport()
        for rows in reversed(range(1, min(len(text), self._rows))):
            viewport = self._scroll(text, rows)
            yield crowded_stage(viewport.part_of(text), [_MORE, *buttons]), viewport

    def _stage(
        self,
        table: Table,
        below: Sequence[Spans],
        buttons: Sequence[Button],
        *,
        may_crowd: bool = False,
        borrowed_rows: int = 0,
    ) -> Stage:
        """Return a `Stage` with the figures above the cards, and some lines and buttons below."""
        above, sidebar = [self._heading(table)], None
        if self._timeline is None and not (may_crowd or self._is_narrow):
            above.append([])
        if self._timeline and self._columns >= WIDTH + timeline.LIST_WIDTH:
            sidebar = Sidebar(
                timeline.LIST_WIDTH, partial(timeline.move_list, self._timeline, self._display)
            )
        return Stage(
            self._display,
            self._size,
            above,
            below,
            self._button_lines(buttons),
            note=None if self._is_narrow else table.note,
            sidebar=sidebar,
            is_game=table.is_game,
            may_crowd=may_crowd,
            borrowed_rows=borrowed_rows,
        )

    def _button_lines(self, buttons: Sequence[Button]) -> list[Spans]:
        """Return one line of buttons, or two in a narrow window.

        A narrow window may be a touch screen. Its lines start at the left edge with the scene's
        steady buttons, so that those never move under a finger that is tapping them.
        """
        scene = self._scene
        if not self._is_narrow:
            return fitted_button_lines(buttons, scene.droppable_buttons, self._columns, rows=1)
        by_key = {button.key: button.shortened() for button in buttons}
        steady = [by_key.pop(key) for key in scene.steady_buttons if key in by_key]
        droppable = [key for key in scene.droppable_buttons if key in by_key]
        lines = fitted_button_lines([*steady, *by_key.values()], droppable, self._columns - 1, 2)
        return [filled_out([Span(" "), *line], self._columns) for line in lines]

    def _heading(self, table: Table) -> Spans:
        """Return the line above the table, with its title and as many figures as fit."""
        figures, title = dict(table.figures), table.title
        if self._size is None:
            # A printed picture is never redrawn, so its clock is left out.
            figures.pop("Time", None)
        if self._is_narrow and table.note:
            # A narrow table has no free corner for its note.
            title = table.note.text
        # On felt the line is centred, and so needs a margin on the right too.
        width = self._columns - 1 if self._display.felt else self._columns
        return figure_line(figures, width, title)

    def _graph(self) -> list[Spans]:
        if self._timeline is None:
            return []
        return timeline.graph(self._timeline, self._display, self._columns - 2, self._rows)

    @property
    def _hides_graph(self) -> bool:
        """Whether the window is short, and the scene wants the graph's rows for its text."""
        may_hide = self._timeline is not None and self._timeline.may_hide_graph
        return may_hide and timeline.is_cramped(self._rows)

    def _rows_kept_for_messages(self, graph: list[Spans]) -> int:
        """Return how many rows the messages get even if they are short, to keep the table still."""
        rows = self._scene.message_rows
        if self._is_narrow:
            rows = max(rows, _FEWEST_NARROW_MESSAGE_ROWS)
        return rows + len(graph) if self._hides_graph else rows
