"""The help of practice."""

from __future__ import annotations

from typing import Final

from klondike.cli.sessions.parts import Help, way_back

_ABOUT: Final = (
    "Play on until a move that cannot be taken back, such as one that",
    "turns up a card or takes one from the waste. It solves the puzzle",
    "if it is about as good as the best. Going round the stock with no",
    "play is a miss. Every card that you could know is shown.",
)


def help_page(*, in_review: bool) -> Help:
    """Return the help: what solves a puzzle, and the keys."""
    to_leave = [("N  Enter", "the next puzzle, which may skip this one"), ("Q", "quit")]
    if in_review:
        to_leave = [("Q  Esc", "go back to the review")]
    return Help(
        title=["Practice"],
        about=_ABOUT,
        keys=[
            ("1-7  W", "pick a pile; then press a column, or F for home"),
            ("D", "draw"),
            ("B", "bring a card back from home"),
            ("U", "undo"),
            ("S", "show the answer, which counts as a miss"),
            ("R", "try again; only the first try is recorded"),
            ("Arrows", "point at a pile; Space or Enter chooses it"),
            ("Mouse", "click or drag cards, as in a game"),
            *to_leave,
        ],
        footer=[[], way_back("the puzzle")],
        spoken_about=" ".join(_ABOUT),
    )
