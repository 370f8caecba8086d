"""The result of one game."""

from __future__ import annotations

from functools import lru_cache
from typing import Final, Literal, NamedTuple, TypeAlias

from klondike.values.rules import Rules, parse_rules, rule_fields, rule_words, rules_from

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
    #: Whatever else decided the result, such as "passes=3 max-moves=2000".
    settings: str
    #: The moves, as `play` takes them. Results files leave them out.
    played: str = ""

    @property
    def rules(self) -> Rules:
        return _rules(self.draw, self.settings)


@lru_cache(maxsize=16)
def rule_settings(rules: Rules) -> tuple[str, ...]:
    """The rules as words of a row's settings. The draw has a column of its own."""
    fields = rule_fields(rules).items()
    return tuple("=".join(rule_words(name, value)) for name, value in fields if name != "draw")


@lru_cache(maxsize=16)
def _rules(draw: int, settings: str) -> Rules:
    named, _ = parse_rules(settings.replace("=", " ").split())
    return rules_from({**named, "draw": draw})
