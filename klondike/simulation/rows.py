"""The result of one game."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Final, Literal, NamedTuple, Self, TypeAlias

from klondike.values.rules import Rules, parse_rules, rule_fields, rule_words, rules_from
from klondike.values.state import Position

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


class _Tuple(NamedTuple):
    #: None for a deal from a file.
    seed: int | None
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


class Row(_Tuple):
    """How one policy fared on one deal. Only `seconds` differs from run to run.

    Programs unpack it into twelve names, so the attributes below are no part of the tuple.
    """

    #: Draws and moves of cards. None in a results file that has no such column.
    length: int | None = None
    #: For a deal from a file, its number there and its cards.
    deal: int | None = None
    position: Position | None = None
    #: Which game this is of those that the policy plays on the deal.
    repeat: int = 1
    #: Whether the policy saw every card.
    peeking: bool = False

    def _replace(self, **changes: Any) -> Self:
        row = type(self)(*[changes.pop(name, old) for name, old in self._asdict().items()])
        if unknown := changes.keys() - Row.__annotations__:
            raise ValueError(f"Got unexpected field names: {sorted(unknown)}")
        vars(row).update(vars(self), **changes)
        return row

    @property
    def number(self) -> int:
        """What tells its deal from the others of a run."""
        return self.deal or self.seed or 0

    @property
    def deal_name(self) -> str:
        return f"{'deal' if self.deal else 'seed'} {self.number}"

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
