"""The review's help, and the signs of its key moments."""

from __future__ import annotations

from typing import Final

from klondike.advice.moments import Kind
from klondike.cli.render.display import BOLD, RED, YELLOW, Span, mixed
from klondike.cli.sessions.help import Help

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
    "The graph is the chance of winning from the cards seen so far, or under Vegas the money to "
    "expect. Your choices can only lower it."
)


def help_page() -> Help:
    """Return the review's help: what the graph and the signs mean, and the keys."""
    return Help(
        title="The review",
        about=_ABOUT,
        keys=[
            ("Right", "go forward a move"),
            ("Left", "go back a move"),
            ("]", "go to the next key moment"),
            ("[", "go to the key moment before"),
            ("Enter", "step into the better line"),
            ("Esc", "come back from the better line"),
            ("Y", "say why the game is lost, a step for each press"),
            ("R", "retry this mistake, or the next, with the answer hidden"),
            ("Q", "leave the review"),
            ("Mouse", "click the graph, a move in its list, or a key's name here"),
            ("L", "go to just before the losing move"),
            ("C", "show or hide the hidden cards"),
            ("P", "play on from here, which counts as help"),
            ("S", "go to the start, with the account of luck and choices"),
            ("E", "go to the end"),
            ("Down", "go forward ten moves"),
            ("Up", "go back ten moves"),
            ("A", "start or stop autoplay"),
            ("+", "make autoplay faster"),
            ("-", "make autoplay slower"),
            ("F", "the same as Right"),
            ("B", "the same as Left"),
            ("I", "the same as Enter"),
        ],
        signs=[
            *((sign, KIND_NAMES[kind]) for kind, sign in SIGNS.items()),
            (Span("x", BOLD), "on the cards, the move that was played"),
            (Span("*", BOLD), "on the cards, the better move"),
        ],
        place="the review",
        spoken_about=_ABOUT.replace("The graph is the", "Each move has its"),
        screen_reader_keys=[("1-7, W or D", "read that pile")],
    )
