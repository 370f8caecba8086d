"""Describes a line by the cards that it plays, so that it can be tried from another position."""

from __future__ import annotations

from collections.abc import Iterable, Sequence, Set
from itertools import pairwise
from typing import NamedTuple

from klondike.advice.lines import draws_to, play_card
from klondike.engine.game import Step
from klondike.engine.legal import can_recycle, drawable
from klondike.events.log import transfer_of
from klondike.values.cards import KING, Card
from klondike.values.moves import HOME, WASTE, Pile
from klondike.values.state import Position, State, cards_at_home


class Play(NamedTuple):
    """The move of one card, with any that lie on it."""

    card: Card
    source: Pile
    goes_home: bool
    #: The card that it is put on. This is None if it goes home or to an empty column.
    base: Card | None
    #: The face-up card that it leaves, if it moves off one.
    old_base: Card | None
    #: How many face-down cards it lies directly on. If there are any, the play turns one up.
    depth: int


class Choice(NamedTuple):
    """A play that was made, beside the better line that was passed over."""

    before: State
    unknown: Set[Card]
    played: Play
    after: State
    line: list[Play]
    #: The state after the whole line, with its last draws.
    end_of_line: State

    @property
    def shifts_groups(self) -> bool:
        """Whether the play takes a waste card when several cards are drawn at a time."""
        return self.played.source == WASTE and self.before.draw > 1


class Trial(NamedTuple):
    """The result of trying some plays: how many were made in a row, and the state after those."""

    made: int
    state: State


def plays_of(state: State, steps: Iterable[Step]) -> list[Play]:
    """Return the plays that `steps` make from `state`, leaving out the draws."""
    plays = []
    for step in steps:
        for moved in filter(None, map(transfer_of, step.events)):
            card, source, target = moved.cards[0], moved.source, moved.target
            pile = state.columns[target].up if isinstance(target, int) else ()
            base = pile[-1] if pile else None
            old_base, depth = base_of(state, card), depth_of(state, card)
            plays.append(Play(card, source, target == HOME, base, old_base, depth))
        state = step.after
    return plays


def base_of(position: Position, card: Card) -> Card | None:
    """Return the face-up card that `card` lies on in a column, if there is one."""
    pairs = (pair for column in position.columns for pair in pairwise(column.up))
    return next((lower for lower, upper in pairs if upper == card), None)


def depth_of(position: Position, card: Card) -> int:
    """Return how many face-down cards `card` lies directly on."""
    return sum(len(column.down) for column in position.columns if column.up[:1] == (card,))


def is_on_bare_table(position: Position, card: Card) -> bool:
    """Return whether `card` is face up at the very bottom of a column."""
    return any(column.up[:1] == (card,) and not column.down for column in position.columns)


def coming_up(position: Position, unknown: Set[Card]) -> list[Card]:
    """Return the known cards that drawing alone can bring to the top of the waste."""
    mask = drawable(position.waste, position.stock, position.draw, can_recycle(position))
    cards = position.waste + position.stock
    return [card for card in cards if mask & (1 << card.number) and card not in unknown]


def cards_shut_out(choice: Choice, without_move: State, with_move: State) -> list[Card]:
    """Return the known cards that come up without the move but not with it, other than its own."""
    still_coming = [choice.played.card, *coming_up(with_move, choice.unknown)]
    return [card for card in coming_up(without_move, choice.unknown) if card not in still_coming]


def columns_for(position: Position, card: Card, unknown: Set[Card]) -> list[int]:
    """Return the columns that `card` fits on, leaving out any whose top card is unknown."""
    return [
        index
        for index, column in enumerate(position.columns)
        if (card.fits_on(column.up[-1]) if column.up else card.rank == KING)
        and unknown.isdisjoint(column.up)
    ]


def try_plays(state: State, plays: Sequence[Play], unknown: Set[Card]) -> Trial:
    """Make `plays` in order, drawing as needed, and stop at the first that cannot be made."""
    for made, play in enumerate(plays):
        after = after_play(state, play, unknown)
        if after is None:
            return Trial(made, state)
        state = after
    return Trial(len(plays), state)


def plays_that_fail(state: State, plays: Sequence[Play], unknown: Set[Card]) -> list[Play]:
    """Make as many of `plays` as can be made in order, and return the others."""
    failed = []
    for play in plays:
        after = after_play(state, play, unknown)
        if after is None:
            failed.append(play)
        else:
            state = after
    return failed


def after_play(state: State, play: Play, unknown: Set[Card]) -> State | None:
    """Return the state after a play and the draws that it needs, or None if it cannot be made.

    A play that has been made already changes nothing. If its base is not free, the other card that
    it fits on will do.
    """
    if _is_made(state, play):
        return state
    draws = draws_to(state, play.card)
    if draws is None:
        return None
    if draws:
        state = draws[-1].after
    targets: list[Pile] = [HOME]
    if not play.goes_home:
        columns = columns_for(state, play.card, unknown)
        planned = [index for index in columns if play.base in state.columns[index].up]
        targets = [*planned, *columns]
    step = play_card(state, play.card, targets[0]) if targets else None
    return step.after if step else None


def _is_made(state: State, play: Play) -> bool:
    """Return whether a play's card is already where the play would put it, or somewhere as good."""
    if play.goes_home:
        return play.card in cards_at_home(state.foundations)
    if play.card.rank == KING:
        return is_on_bare_table(state, play.card)
    base = base_of(state, play.card)
    # A play that frees the card under it needs the other base. For any other, either will do.
    return base is not None and base != play.old_base
