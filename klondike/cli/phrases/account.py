"""A review's account of luck and choices in words, and the figures for its graph."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from klondike.cli.phrases.chances import percent
from klondike.cli.phrases.rules import amount
from klondike.formats.english import counted
from klondike.values.rules import Rules

if TYPE_CHECKING:
    from klondike.advice.review import Review


class Curve(NamedTuple):
    """What a game was worth at each position: a chance of winning, or under Vegas a balance."""

    #: The values from the deal on, as far as they are worked out.
    values: Sequence[float]
    #: The rules that give the dollars, or None if the values are chances.
    money_rules: Rules | None = None

    @property
    def title(self) -> str:
        return "Money" if self.money_rules else "Chance"

    @property
    def limits(self) -> tuple[float, float]:
        """The values at the bottom and at the top of the graph."""
        if self.money_rules is None:
            return 0, 1
        stake = -self.money_rules.points.start
        return min([-stake, *self.values]), max([stake, *self.values])

    def height_of(self, value: float) -> float:
        """Return how high a value is on the graph, from 0 to 1."""
        bottom, top = self.limits
        return (value - bottom) / (top - bottom)

    def is_good(self, value: float) -> bool:
        """Return whether a value is a profit, or at least an even chance."""
        return value >= (0 if self.money_rules else 0.5)

    def figure(self, value: float, *, brief: bool = False) -> str:
        """Return a value as text, such as "40%" or "-$12"."""
        if self.money_rules:
            return amount(round(value), self.money_rules)
        return percent(value, brief=brief)


def curve_of(review: Review, *, score: bool = True) -> Curve:
    """Return the curve to draw for a review. It is in dollars under Vegas, if scores are shown."""
    if review.dollars is None or not score:
        return Curve(review.chances)
    return Curve(review.dollars, review.game.state.rules)


def account_in_words(review: Review, *, score: bool = True) -> str:
    """Return sentences on what the deal offered, what the choices cost and what the cards did."""
    curve = curve_of(review, score=score)
    start, end = curve.figure(curve.values[0]), curve.figure(curve.values[-1])
    deal = f"This deal was worth {start}" if curve.money_rules else f"This deal gave you {start}"
    is_really_lost = review.outlook == "unwinnable" and not curve.money_rules
    as_seen = " as far as you could see" if is_really_lost else ""
    if not review.game.state.moves:
        return f"{deal}{as_seen}. The game has no moves."
    choices_cost, luck = _whole_figures(review, curve)
    if not curve.money_rules and curve.values[-1] == 0 and choices_cost > 0 and luck < 0:
        choices = f"Your choices cost {_in_units(choices_cost, curve)} of that"
        return f"{deal}. {choices}, and the cards cost the other {-luck}."
    words = f"{deal}. {_choices_and_cards(choices_cost, luck, curve)}"
    is_end_obvious = not curve.money_rules and curve.values[-1] in (0, 1)
    if is_end_obvious:
        return f"{words}."
    return f"{words}, which left {end}{as_seen}."


def account_in_brief(review: Review) -> str:
    """Return the account for a message to a friend, as in "Deal 78%, choices -37, luck -41."."""
    curve = curve_of(review)
    deal = f"Deal {curve.figure(curve.values[0])}"
    if not review.game.state.moves:
        return f"{deal}."
    choices_cost, luck = _whole_figures(review, curve)
    choices_text, luck_text = (
        amount(change, review.game.state.rules, signed=change != 0)
        for change in (-choices_cost, luck)
    )
    return f"{deal}, choices {choices_text}, luck {luck_text}."


def _whole_figures(review: Review, curve: Curve) -> tuple[int, int]:
    """Return what the choices cost and what luck gave, in whole dollars or percentage points.

    Luck takes up the rounding, so that the figures in a sentence add up.
    """
    account = review.dollar_account if curve.money_rules else review.account
    assert account is not None
    scale = 1 if curve.money_rules else 100
    choices_cost = round(-account.choices * scale)
    return choices_cost, round(account.end * scale) - round(account.start * scale) + choices_cost


def _choices_and_cards(choices_cost: int, luck: int, curve: Curve) -> str:
    """Return words such as "The cards added 34 points, and your choices cost 12 points"."""
    choices, cards = _in_units(choices_cost, curve), _in_units(abs(luck), curve)
    if luck > 0:
        return f"The cards added {cards}, and your choices cost {choices}"
    return f"Your choices cost {choices}, and the cards cost {cards}"


def _in_units(size: int, curve: Curve) -> str:
    if size == 0:
        return "nothing"
    return curve.figure(size) if curve.money_rules else counted(size, "point")
