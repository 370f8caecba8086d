"""A row: how one policy fared on one deal, and the settings that it records."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Final, Literal, NamedTuple, TypeAlias, get_args

from klondike.simulation.playout import Reason
from klondike.values.cards import DECK
from klondike.values.rules import (
    RULE_NAMES,
    STANDARD,
    VEGAS,
    Rules,
    parse_rule,
    rule_fields,
    rule_words,
    rules_from,
)
from klondike.values.state import COLUMNS, STOCK_SIZE

Outcome: TypeAlias = Literal["won", "lost", "unknown"]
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
LosingKind: TypeAlias = Literal[
    "lost deal",
    "waste to column",
    "column to column",
    "home too soon",
    "draw",
    "given up while winnable",
    "undecided",
]
#: The solver's settings have this word when it plays lost deals too, for their best score.
BEST_SCORE: Final = "best=score"
#: In the settings, this comes before the policy behind a label, as in " policy=play(depth=3)". The
#: policy may have spaces in it, so it is the last part of the settings.
POLICY_MARKER: Final = " policy="
#: This word in the settings marks a row as the solver's. Other players have "max-moves=".
_SOLVERS_LIMIT: Final = "max-nodes="
_KINDS: Final = frozenset(get_args(LosingKind))
#: No run has this many moves, repeats or seconds.
_TOO_MANY: Final = 10**12
#: No clock can measure so few seconds.
_SHORTEST_TIME: Final = 1e-10
_FACE_DOWN: Final = len(DECK) - STOCK_SIZE - COLUMNS


class Row(NamedTuple):
    """How one policy fared on one deal. Only `seconds` differs from run to run."""

    #: None for a position, or a deal from a file.
    seed: int | None
    draw: int
    policy: str
    outcome: Outcome
    reason: Reason
    #: These three and `length` are None for a game that was not played to an end.
    score: int | None
    moves: int | None
    cards_home: int | None
    seconds: float
    #: What went wrong in a policy error, and otherwise empty.
    error: str
    #: Whatever else decided the result, such as "passes=3 max-moves=2000".
    settings: str
    #: The moves, as `play` takes them. Results files leave them out.
    played: str = ""
    #: Draws and moves of cards. None in a row that release 1.0.0 wrote.
    length: int | None = None
    #: The deal's number in its file, or in its list of positions.
    deal: int | None = None
    #: Which game this is of those that the policy plays on the deal.
    repeat: int = 1
    #: Whether the policy saw every card.
    peeking: bool = False
    #: None is unlimited.
    passes: int | None = None
    scoring: str = STANDARD
    pull_back: bool = True
    #: With --blame, the number of the move that lost the game, or 0 for a lost deal.
    losing_move: int | None = None
    #: With --blame, what lost the game. None in any game that was not lost.
    losing_kind: LosingKind | None = None

    @property
    def rules(self) -> Rules:
        """The rules that the game was played by."""
        return _cached_rules(self.draw, self.passes, self.scoring, self.pull_back)


_cached_rules = lru_cache(maxsize=1024)(Rules)


def deal_number(row: Row) -> int:
    """Return the number of a row's deal: its place in a file of deals, or else its seed."""
    return row.deal or row.seed or 0


def deal_name(row: Row) -> str:
    """Return a row's deal as a message names it: "seed 42", or "deal 3" for one from a file."""
    return f"{'deal' if row.deal else 'seed'} {deal_number(row)}"


def plays_for_score(row: Row) -> bool:
    """Say whether the row's player tried for a high score, and not only for a verdict.

    Every policy but the solver does. The solver does only under Vegas scoring, and not if it
    stopped on proving the deal lost.
    """
    is_solver = _SOLVERS_LIMIT in row.settings.partition(POLICY_MARKER)[0]
    if not is_solver:
        return True
    return row.scoring == VEGAS and not _is_unplayed_loss(row)


def _is_unplayed_loss(row: Row) -> bool:
    """Say whether the solver proved the deal lost, and did not go on to play it for a score."""
    return row.reason == "proved lost" and BEST_SCORE not in row.settings


def counts_in_means(row: Row) -> bool:
    """Say whether a game was played to its end for a score."""
    return row.outcome != "unknown" and plays_for_score(row)


def impossible_field(row: Row, rules: Rules) -> str | None:
    """Return the name of a field whose value no game could give, or None."""
    if row.reason not in OUTCOMES:
        return "reason"
    if row.outcome != OUTCOMES[row.reason]:
        return "outcome"
    if row.deal is not None and row.deal < 1:
        return "deal"
    if not 1 <= row.repeat < _TOO_MANY:
        return "repeat"
    if not (row.seconds == 0 or _SHORTEST_TIME < row.seconds < _TOO_MANY):
        return "seconds"
    if not 0 <= (row.length or 0) < _TOO_MANY:
        return "length"
    if row.losing_kind is not None and (row.outcome != "lost" or row.losing_kind not in _KINDS):
        return "losing_kind"
    if row.losing_move is not None:
        is_in_game = 0 <= row.losing_move <= (row.moves or 0)
        if not is_in_game or row.losing_kind is None:
            return "losing_move"
    return _impossible_figure(row, rules)


def _impossible_figure(row: Row, rules: Rules) -> str | None:
    """Return "score", "moves" or "cards_home" if no game could give that figure, or None."""
    score, moves, cards_home = row.score, row.moves, row.cards_home
    if score is None or moves is None or cards_home is None:
        figures = ("score", "moves", "cards_home")
        missing = [name for name in figures if getattr(row, name) is None]
        may_be_unplayed = row.outcome == "unknown" or _is_unplayed_loss(row)
        if may_be_unplayed and len(missing) == len(figures):
            return None
        return missing[0]
    if not 0 <= moves < _TOO_MANY:
        return "moves"
    is_all_home = cards_home == len(DECK)
    is_won = row.outcome == "won"
    if not 0 <= cards_home <= len(DECK) or is_all_home != is_won:
        return "cards_home"
    points = rules.points
    worst_move = min(points.pull_back, points.recycle)
    if not points.start + worst_move * moves <= score <= top_score(rules, cards_home):
        return "score"
    return None


def top_score(rules: Rules, cards_home: int = len(DECK)) -> int:
    """Return the most that a game can score if it ends with `cards_home` cards home."""
    points = rules.points
    for_turning_up = points.turn_up * _FACE_DOWN
    for_playing_the_stock = points.off_waste * STOCK_SIZE
    return points.start + for_turning_up + for_playing_the_stock + points.home * cards_home


class Settings(NamedTuple):
    """A row's `settings`, which are written as words such as "passes=3 max-moves=2000"."""

    rules: Rules
    #: The checksum of the deals, unless they are seeds.
    deals: str | None
    #: The words for the policy and its limit.
    policy: str

    def __str__(self) -> str:
        # A default rule is not written. So if the rules came last, a line that was cut off before
        # them would read as a game under the default rules. That is why they come first.
        words = []
        for name, value in rule_fields(self.rules).items():
            if name != "draw":
                words.append("=".join(rule_words(name, value)))
        if self.deals:
            words.append(f"deals={self.deals}")
        return " ".join([*words, self.policy])


@lru_cache(maxsize=1024)
def parse_settings(draw: int, settings: str) -> Settings:
    """Split text such as "passes=3 max-moves=2000" into rules, deal checksum and player.

    The text is a row's `settings`. It leaves out the draw, which is therefore passed separately.
    """
    words, marker, labelled_policy = settings.partition(POLICY_MARKER)
    rules: dict[str, Any] = {"draw": draw}
    deals = None
    policy_words = []
    for word in words.split():
        key, _, value = word.replace("-", "_").partition("=")
        name = key.removeprefix("no_")
        if name in RULE_NAMES:
            # A word with no value is a switch, such as "no-pull-back".
            is_on = not key.startswith("no_")
            rules[name] = parse_rule(name, value or is_on)
        elif key == "deals":
            deals = value
        else:
            policy_words.append(word)
    return Settings(rules_from(rules), deals, " ".join(policy_words) + marker + labelled_policy)
