"""Boards and reviews as HTML, which is how they draw themselves in a notebook.

The HTML has only inline styles. Text keeps the notebook's own colour, and the other colours are of
a middle brightness, so that all of it can be read on a light page and on a dark one.
"""

from __future__ import annotations

from html import escape
from random import Random
from typing import TYPE_CHECKING, Final

from klondike.cli.phrases.account import Curve, account_in_words, curve_of
from klondike.cli.phrases.rules import rules_in_words
from klondike.cli.render.board import board_text, figure_line, figures
from klondike.cli.render.display import (
    BLUE,
    BOLD,
    CYAN,
    DIM,
    GREEN,
    RED,
    YELLOW,
    Display,
    Span,
    Spans,
)
from klondike.cli.render.theme import Faces
from klondike.engine.game import Game
from klondike.engine.view import View
from klondike.formats.english import sentence
from klondike.values.checks import validated_position
from klondike.values.state import Position, State

if TYPE_CHECKING:
    from klondike.advice.review import Review

_RED: Final = "#e0393e"
_BLUE: Final = "#2f81d6"
#: The CSS for each of the terminal's styles.
_CSS: Final = {
    BOLD: "font-weight:bold",
    DIM: "opacity:0.7",
    RED: f"color:{_RED}",
    GREEN: "color:#2a9148",
    YELLOW: "color:#b07d00",
    BLUE: f"color:{_BLUE}",
    CYAN: "color:#168f9c",
}
#: The lines are close so that the cards' edges join. These fonts all have the suits and the edges.
_BOARD_CSS: Final = (
    "font-family:'DejaVu Sans Mono',Menlo,Consolas,monospace;line-height:1.15;"
    "white-space:pre;overflow-x:auto"
)
#: Without these classes, a notebook would set the words between two dollar signs as a formula.
_NO_FORMULAS: Final = "tex2jax_ignore mathjax_ignore"

# These are the graph's measurements, in pixels.
_GRAPH_WIDTH: Final = 520
_GRAPH_HEIGHT: Final = 100
_LEFT_MARGIN: Final = 48
_MARGIN: Final = 20
_LABEL_GAP: Final = 6
_DOT_RADIUS: Final = 4


class _HtmlDisplay(Display):
    """A display that writes spans as HTML, in place of a terminal's escape codes."""

    def render(self, line: Spans) -> str:
        return "".join(map(_span_html, line)).rstrip()


_DISPLAY: Final = _HtmlDisplay(colour=True)


def _span_html(span: Span) -> str:
    css = ";".join(_CSS[code] for code in span.style.split(";") if code in _CSS)
    text = escape(span.text)
    return f'<span style="{css}">{text}</span>' if css else text


def position_html(position: Position) -> str:
    """Return a position or a state with every card showing."""
    return _board_html(position, reveal=True)


def game_html(game: Game) -> str:
    """Return a game's board as its player sees it."""
    return _board_html(game.state)


def view_html(view: View) -> str:
    """Return a view's board. Once the whole stock has been seen, it is shown card by card."""
    # The renderer needs a whole deck. The guesses at the hidden cards are drawn face down.
    state = view.sample(Random(0))
    faces = dict.fromkeys(view.known_stock + view.waste) if view.known_stock else None
    return _board_html(state, faces=faces)


def _board_html(position: Position, *, reveal: bool = False, faces: Faces | None = None) -> str:
    """Return a board with a heading that gives its rules, and a state's score and moves."""
    board = board_text(validated_position(position), _DISPLAY, reveal=reveal, faces=faces)
    rules = rules_in_words(position.rules)
    heading: list[Spans] = []
    if isinstance(position, State):
        shown = figures(position, _DISPLAY)
        # The draw is given with the other rules.
        del shown["Draw"]
        if position.seed is None:
            del shown["Seed"]
        heading.append(figure_line(shown))
    elif position.recycles and position.rules.passes:
        rules += f", now on pass {position.recycles + 1}"
    heading.append([Span(f" {sentence(rules)}", DIM)])
    return f'<pre style="{_BOARD_CSS}">{_DISPLAY.text(heading)}\n\n{board}</pre>'


def review_html(review: Review) -> str:
    """Return a review's account, its graph, its key moments and the reason for any loss."""
    # These load the solver, which a board should not wait for.
    from klondike.advice.moments import moments_of
    from klondike.cli.phrases.review import headline, mistakes_counted, moment_in_words

    if review.account is None:
        return _paragraph("", "This game has not been reviewed: call klondike.review(game).")
    moments = moments_of(review)
    count = sentence(mistakes_counted(review)) if review.game.state.moves else ""
    played_moves = [moment.move for moment in moments if not moment.taken_back]
    parts = [
        _paragraph(f"{headline(review)}.", count),
        _paragraph("", account_in_words(review)),
        _graph(curve_of(review), played_moves),
    ]
    for moment in moments:
        parts.append(_paragraph(f"Move {moment.move}.", moment_in_words(review, moment)))
    if review.why:
        first, *others = (step.text for step in review.why.steps)
        parts.append(_paragraph("Why:", first))
        if others:
            steps = _paragraph("", "\n".join(others))
            parts.append(f"<details><summary>Step by step</summary>{steps}</details>")
    return f'<div class="{_NO_FORMULAS}" style="max-width:46em">{"".join(parts)}</div>'


def _paragraph(label: str, text: str) -> str:
    """Return some lines of text after a bold label, with their cards spelled as on the board."""
    start = f"<b>{escape(label)}</b> " if label else ""
    lines = [escape(line) for line in _DISPLAY.spell(text).splitlines()]
    return f'<p style="margin:0.6em 0">{start}{"<br>".join(lines)}</p>'


def _graph(curve: Curve, marked_moves: list[int]) -> str:
    """Return an SVG graph of a game's worth, with a dot after each of the marked moves."""
    last_move = len(curve.values) - 1
    if not last_move:
        return ""
    left, right = _LEFT_MARGIN, _LEFT_MARGIN + _GRAPH_WIDTH
    top, bottom = _MARGIN, _MARGIN + _GRAPH_HEIGHT
    points = [
        (left + _GRAPH_WIDTH * move / last_move, bottom - _GRAPH_HEIGHT * curve.height_of(value))
        for move, value in enumerate(curve.values)
    ]
    lowest, highest = curve.limits
    shapes = [
        _line([(left, top), (left, bottom), (right, bottom)], "gray", width=1),
        _line(points, _BLUE, width=2),
        *(_dot(*points[move]) for move in marked_moves),
        _label(left, top - _LABEL_GAP, "start", curve.title),
        _label(left - _LABEL_GAP, top + _LABEL_GAP, "end", curve.figure(highest)),
        _label(left - _LABEL_GAP, bottom, "end", curve.figure(lowest)),
        _label(left, bottom + _MARGIN - _LABEL_GAP, "start", "The deal"),
        _label(right, bottom + _MARGIN - _LABEL_GAP, "end", f"Move {last_move}"),
    ]
    width, height = right + _MARGIN, bottom + _MARGIN
    return (
        f'<svg role="img" aria-label="{escape(curve.title)} after each move" width="{width}" '
        f'height="{height}" viewBox="0 0 {width} {height}" style="max-width:100%">'
        f"{''.join(shapes)}</svg>"
    )


def _line(points: list[tuple[float, float]], colour: str, *, width: int) -> str:
    pairs = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
    return f'<polyline points="{pairs}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def _dot(x: float, y: float) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{_DOT_RADIUS}" fill="{_RED}"/>'


def _label(x: int, y: int, anchor: str, text: str) -> str:
    attributes = f'x="{x}" y="{y}" text-anchor="{anchor}" font-size="12" fill="gray"'
    return f"<text {attributes}>{escape(text)}</text>"
