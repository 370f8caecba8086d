"""Drawing a game's time line: the graph of the chance of winning, and the list of moves."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import Final

from klondike.cli.keys import GO_TO, GO_TO_IN_GAME
from klondike.cli.render.display import BOLD, DIM, GREEN, PLAIN, RED, Display, Span, Spans, Spot
from klondike.cli.scene import Timeline

LIST_WIDTH: Final = 29
#: The height of the graph in a window of at least so many rows.
_GRAPH_HEIGHTS: Final = {0: 1, 28: 2, 32: 3, 38: 4, 46: 6, 58: 8}
_AXIS_WIDTH: Final = len("Chance ")
#: A narrower graph has no words to its left.
_NARROWEST_WITH_AXIS: Final = 50
#: The number of a move is given room for at least so many digits.
_DIGITS: Final = 3


def is_cramped(rows: int) -> bool:
    """Return whether a window of so many rows has room for only one row of graph."""
    return _graph_height(rows) == 1


def graph(timeline: Timeline, display: Display, width: int, rows: int) -> list[Spans]:
    """Return the graph of what the game was worth, for a window that has `rows` rows.

    The top row points out the key moments and the current position. The other rows are bars, which
    always show the real game. During a better line, the pointer stays at that line's start.
    """
    height, last = _graph_height(rows), timeline.game_moves
    # "Move 12 of 118" gets room for at least three digits in each number, so that the graph keeps
    # its width when a better line of another length is shown.
    label_width = len("Move  of ") + 2 * max(_DIGITS, len(str(last)))
    gap_before_label = 2
    axis_width = _AXIS_WIDTH if width >= _NARROWEST_WITH_AXIS else 0
    cells = _cells(last + 1, max(1, width - axis_width - gap_before_label - label_width))
    current = timeline.in_game
    graph_rows = [
        _track(timeline, current, cells, display),
        *_bars(timeline, current, cells, display, height),
    ]
    spots = [_spot(timeline, cell) for cell in cells]
    place = f"Move {timeline.shown:{len(str(timeline.last))}} of {timeline.last}"
    # These are the words to the right and to the left of the graph, by the number of their row.
    labels = {0: Span(place, BOLD), 1: Span(timeline.label)}
    curve = timeline.curve
    bottom, top = map(curve.figure, curve.limits)
    axis = {0: curve.title, 1: top, height: bottom} if height > 2 else {1: curve.title}
    titled_label = f"{curve.title} {timeline.label}"
    if timeline.label and not axis_width and len(titled_label) <= label_width:
        labels[1] = Span(titled_label)
    lines: list[Spans] = []
    for row, spans in enumerate(graph_rows):
        label = labels.get(row, Span(""))
        lines.append(
            [
                Span(f" {axis.get(row, ''):>6} " if axis_width else " ", DIM),
                *(span._replace(spot=spot) for span, spot in zip(spans, spots, strict=True)),
                label._replace(text=f"  {label.text:{label_width}}"),
            ]
        )
    return lines


def move_list(timeline: Timeline, display: Display, rows: int) -> list[Spans]:
    """Return a heading and the moves around the one that is shown, with the chance after each."""
    title, column = (
        ("Better line", "") if timeline.is_better_line else ("Moves", timeline.curve.title)
    )
    title_width = LIST_WIDTH - len("   Chance ")
    heading = [Span(f"   {title:{title_width}}{column:>6}", DIM)]
    count = rows - 1
    # The move that is shown goes in the middle, unless the list would then run past either end.
    first = max(timeline.first, min(timeline.shown - count // 2, timeline.last + 1 - count))
    numbers = range(first, min(first + count, timeline.last + 1))
    return [heading, *([_listed_move(timeline, number, display)] for number in numbers)]


def _graph_height(rows: int) -> int:
    """Return how many rows of bars the graph has in a window of so many rows."""
    return max(height for least, height in _GRAPH_HEIGHTS.items() if rows >= least)


def _cells(positions: int, width: int) -> list[range]:
    """Share a game's positions among the graph's `width` cells, and return each cell's range.

    In a short game, one position fills several cells.
    """
    starts = (cell * positions // width for cell in range(width + 1))
    return [range(start, max(end, start + 1)) for start, end in pairwise(starts)]


def _cell_of(position: int, cells: Sequence[range]) -> int:
    """Return the index of the graph cell that shows a position, or the middle one if several do."""
    holding = [index for index, cell in enumerate(cells) if position in cell]
    return holding[len(holding) // 2]


def _spot(timeline: Timeline, cell: range) -> Spot:
    """Return the click target of one cell of the graph, which jumps to a position in it.

    It prefers the position just before a key move, such as a mistake, and then the start or the end
    of the game. If the cell has none of those, the jump is to its first position.
    """
    before_key_moves = [move - 1 for move in sorted(timeline.signs)]
    landmarks = (*before_key_moves, 0, timeline.game_moves)
    position = next((landmark for landmark in landmarks if landmark in cell), cell[0])
    return Spot(f"{GO_TO_IN_GAME}{position}", is_button=True)


def _track(timeline: Timeline, current: int, cells: Sequence[range], display: Display) -> Spans:
    """Return the graph's top row: dots, a sign at each key move, and a pointer to `current`."""
    dot, pointer = "·▼" if display.unicode else ".v"
    track = [Span(dot, DIM)] * len(cells)
    for move, sign in timeline.signs.items():
        track[_cell_of(move - 1, cells)] = sign
    here = _cell_of(current, cells)
    # Where the pointer would hide a key move's sign, brackets are put around the sign instead.
    pointers = {here: pointer} if track[here].text == dot else {here - 1: "[", here + 1: "]"}
    for index, text in pointers.items():
        if 0 <= index < len(track) and track[index].text == dot:
            track[index] = Span(text, BOLD)
    return track


def _bars(
    timeline: Timeline, current: int, cells: Sequence[range], display: Display, height: int
) -> list[Spans]:
    """Return the graph's rows of bars: green where the game looks good, and red elsewhere.

    The bar at `current` is bold. While a better line is shown, the other bars are dim.
    """
    # A bar's height is counted in steps. `pieces[n]` is the character that fills n steps of a row.
    pieces, steps_per_row = f" {display.bars}", len(display.bars)
    here = _cell_of(current, cells)
    rows: list[list[Span]] = [[] for _ in range(height)]
    for index, cell in enumerate(cells):
        value = timeline.value_at(current if current in cell else cell[-1])
        steps = 0
        if value is not None:
            steps = max(1, round(timeline.curve.height_of(value) * height * steps_per_row))
        if index == here:
            style = BOLD
        elif timeline.is_better_line:
            style = DIM
        else:
            style = GREEN if timeline.curve.is_good(value or 0) else RED
        # The bar fills its rows from the bottom up.
        for row in reversed(rows):
            row.append(Span(pieces[max(0, min(steps_per_row, steps))], style))
            steps -= steps_per_row
    return list(rows)


def _listed_move(timeline: Timeline, number: int, display: Display) -> Span:
    """Return one clickable row of the list: a move's number, its name and the chance after it.

    A key move, such as a mistake, also has its sign. The moves of a better line have neither a sign
    nor a chance.
    """
    sign, value = Span(" "), None
    if not timeline.is_better_line:
        sign, value = timeline.signs.get(number, sign), timeline.value_at(number)
    if number == timeline.shown:
        pointer = "►" if display.unicode else ">"
        style = BOLD
    else:
        pointer = " "
        style = DIM if number > timeline.shown else PLAIN
    digits = max(_DIGITS, len(str(timeline.last)))
    # The name gets what is left after the number, the pointer, the sign, the chance and the gaps.
    width = LIST_WIDTH - digits - len(" > X  100% ")
    name = display.spell(timeline.move_name(number))[:width]
    figure = "" if value is None else timeline.curve.figure(value, brief=True)
    text = f" {pointer}{number or '':>{digits}} {sign.text} {name:{width}} {figure:>4}"
    return Span(text, sign.style or style, Spot(f"{GO_TO}{number}", is_button=True))
