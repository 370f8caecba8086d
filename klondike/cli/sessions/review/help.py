"""The review's help, and the signs of its key moments."""

from __future__ import annotations

from typing import Final

from klondike.advice.moments import Kind
from klondike.cli.render.display import BOLD, RED, YELLOW, Display, Span, mixed
from klondike.cli.sessions.parts import Help, way_back

#: The sign of each kind of key moment, with the gravest last.
SIGNS: Final[dict[Kind, Span]] = {
    "costly": Span("~", BOLD),
    "inaccuracy": Span("!", YELLOW),
    "mistake": Span("?", mixed(BOLD, YELLOW)),
    "taken back": Span("U", mixed(BOLD, RED)),
    "losing": Span("X", mixed(BOLD, RED)),
}
KIND_NAMES: Final[dict[Kind, str]] = {
    "costly": "a costly move",
    "inaccuracy": "an inaccuracy",
    "mistake": "a mistake",
    "taken back": "a losing move that you took back",
    "losing": "the losing move",
}
_ABOUT: Final = (
    "The graph is the chance of winning from the cards seen so far, or",
    "under Vegas the money to expect. Your choices can only lower it.",
)


def help_page(display: Display) -> Help:
    """Return the review's help: what the graph and the signs mean, and the keys."""
    arrows = "←  →" if display.unicode else "Arrows"
    if display.words:
        arrows = "Left Right"

    def signs(*kinds: Kind) -> list[Span]:
        return [span for kind in kinds for span in (SIGNS[kind], Span(f" {KIND_NAMES[kind]}   "))]

    marks = Span("On the cards, x is the move that was played and * the better one.")
    return Help(
        title=["The review"],
        about=_ABOUT,
        keys=[
            (arrows, "a move back or forward (so do B and F, or Space)"),
            ("Up Down", "ten moves back or forward"),
            ("S  E", "the start, with the account of luck and choices; the end"),
            ("[  ]", "the key moment before; the next one"),
            ("L", "just before the losing move"),
            ("Enter", "step into the better line (so does I); Esc comes back"),
            ("R", "retry this mistake, or the next, with the answer hidden"),
            ("Y", "why the game is lost, a step for each press"),
            ("C", "show the hidden cards, or hide them again"),
            ("A", "autoplay; + is faster and - slower"),
            ("P", "play on from here, which counts as help"),
            ("Mouse", "click or drag on the graph, or click a move in the list"),
            ("Q", "leave the review"),
        ],
        footer=[
            [],
            signs("mistake", "inaccuracy", "costly"),
            signs("losing", "taken back"),
            [marks],
            way_back("the review"),
        ],
        spoken_about=" ".join(_ABOUT).replace("The graph is the", "Each move has its"),
        screen_reader_keys=[("1-7, W or D", "read that pile")],
    )
