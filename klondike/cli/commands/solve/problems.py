"""The positions to solve, from the command's DEAL arguments."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from klondike.cli.arguments import resolve_deals, seed_range_in
from klondike.engine.game import Game
from klondike.formats.deals import Deal
from klondike.saves.named_deals import deal_of_seed
from klondike.saves.sources import DealFile
from klondike.values.cards import Card
from klondike.values.rules import Changes
from klondike.values.state import State


class Problem(NamedTuple):
    """One position to solve, and where it came from."""

    #: The argument, as it was typed.
    source: str
    state: State
    #: In a file of several deals, the "number" and "line" of this one. Otherwise it is empty.
    place: dict[str, int]
    #: The next stock card of a typed deal. It lets the user check which way the stock was read.
    next_card: Card | None


class Argument(NamedTuple):
    """One DEAL argument, with the deals that it stands for."""

    text: str
    deal_count: int
    deals: Iterable[Deal]

    def problems(self) -> Iterator[Problem]:
        """Yield a problem for each of the deals."""
        is_file = isinstance(self.deals, DealFile)
        for deal in self.deals:
            state = Game.from_position(deal.position, seed=deal.seed).state
            next_card = None
            # Only a saved game has a score. Any other file may have been typed by a person, who is
            # shown the next stock card as a check that the stock was read in the right order.
            if deal.score is not None:
                state = replace(state, score=deal.score)
            elif is_file and state.stock:
                next_card = state.stock[0]
            place = {}
            if is_file and self.deal_count > 1:
                place = {"number": deal.number, "line": deal.line}
            yield Problem(self.text, state, place, next_card)


def read_argument(text: str, changes: Changes) -> Argument:
    """Read a DEAL argument. The seeds of a range such as 1-100 are dealt only as needed."""
    if seeds := seed_range_in(text):
        return Argument(text, seeds.count, (deal_of_seed(seed, changes) for seed in seeds))
    deals = resolve_deals(text, changes)
    return Argument(text, len(deals), deals)
