"""The result of one game."""

from __future__ import annotations

from typing import Final, Literal, NamedTuple, TypeAlias

Outcome: TypeAlias = Literal["won", "lost", "unknown"]
Reason: TypeAlias = Literal[
    "won",
    "stuck",
    "resigned",
    "going in circles",
    "move limit",
    "proved lost",
    "out of budget",
    "policy error",
]

OUTCOMES: Final[dict[Reason, Outcome]] = {
    "won": "won",
    "stuck": "lost",
    "resigned": "lost",
    "going in circles": "lost",
    "move limit": "lost",
    "proved lost": "lost",
    "out of budget": "unknown",
    "policy error": "unknown",
}


class Row(NamedTuple):
    """How one policy fared on one deal. Only `seconds` differs from run to run."""

    seed: int
    draw: int
    policy: str
    outcome: Outcome
    reason: Reason
    score: int
    moves: int
    cards_home: int
    seconds: float
    #: What went wrong in a policy error, and otherwise empty.
    error: str
    #: Whatever else decided the result, such as "max-moves=2000".
    settings: str
    #: The moves, as `play` takes them. Results files leave them out.
    played: str = ""
