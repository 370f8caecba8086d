"""The help of practice."""

from __future__ import annotations

from typing import Final

from klondike.cli.sessions.help import MOVE_KEYS, Help

_ABOUT: Final = (
    "Play on until a move that cannot be taken back, such as one that turns up a card or takes one "
    "from the waste. It solves the puzzle if it is about as good as the best. Going round the "
    "stock with no play is a miss. Every card that you could know is shown."
)


def help_page(*, in_review: bool) -> Help:
    """Return the help: what solves a puzzle, and the keys."""
    to_leave = [("N", "go to the next puzzle, or skip this one"), ("Q", "quit")]
    if in_review:
        to_leave = [("Q", "go back to the review")]
    return Help(
        title="Practice",
        about=_ABOUT,
        keys=[
            *MOVE_KEYS.items(),
            ("D", "draw"),
            ("U", "undo a move"),
            ("S", "show the answer, which counts as a miss"),
            ("R", "try again (only the first try is recorded)"),
            *to_leave,
            ("Mouse", "click or drag cards, as in a game"),
            ("B", "take a card back from home"),
            ("Arrows", "move a cursor"),
            ("Space", "pick or place at the cursor"),
        ],
        place="the puzzle",
    )
