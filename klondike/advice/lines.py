"""Lines of play: a cache of the best known from each position, and how to adapt or shorten one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from klondike.engine.game import Step, replayed, step_of, steps_of
from klondike.engine.legal import drawable
from klondike.errors import MoveError
from klondike.events.log import length_of, move_of, transfer_of
from klondike.events.types import Event, Moved, Recycled
from klondike.solver import INTERACTIVE_TUNING, Budget, Shortening, Work, turn_cost
from klondike.values.cards import DECK, KING, Card
from klondike.values.moves import DRAW, HOME, Move, Pile, move_between, pile_of
from klondike.values.state import COLUMNS, Position, State, foundation_tops

#: The cache is emptied when it holds more positions than this, which take about 15 MB.
_MAX_POSITIONS: Final = 20_000


class LineValue(NamedTuple):
    """How good a line is. Values compare as tuples, and the lower one is better."""

    cards_not_home: int
    #: The line's length, plus a charge for each turn of the waste.
    cost: int


class _Entry(NamedTuple):
    """What the cache knows about the best line from one position."""

    first_step: Step
    value: LineValue
    #: Whether a best-line search has been run from here, so that another would be wasted.
    optimized: bool


class LineCache:
    """Remembers the best known line from each position, by storing the line's first step.

    Each step leads to a position of lower value, and values only ever fall. So a chain of steps has
    no cycle, however many searches they came from.
    """

    def __init__(self) -> None:
        self._entries: dict[Position, _Entry] = {}

    def wins(self, state: State) -> bool:
        """Return whether the best known line from `state` is a win."""
        return self.value(state).cards_not_home == 0

    def value(self, state: State) -> LineValue:
        """Return how many cards the best known line leaves out of home, and what it costs.

        If no line is known from `state`, this is the value of making no more moves.
        """
        entry = self._entries.get(state.position)
        return entry.value if entry else LineValue(len(DECK) - state.cards_home, 0)

    def value_via(self, step: Step) -> LineValue:
        """Return the value of playing `step`, and then the best known line from there."""
        cards_not_home, cost = self.value(step.after)
        turns_waste = isinstance(step.events[0], Recycled)
        # Turning the waste over adds no length but may lose points, which are charged as moves.
        step_cost = turn_cost(step.after.rules) if turns_waste else length_of(step.events)
        return LineValue(cards_not_home, cost + step_cost)

    def is_optimized(self, state: State) -> bool:
        """Return whether another search for the best line from `state` would be wasted."""
        entry = self._entries.get(state.position)
        return state.won or (entry is not None and entry.optimized)

    def steps_from(self, state: State) -> Iterator[Step]:
        """Yield the steps of the best known line from `state`."""
        while entry := self._entries.get(state.position):
            yield entry.first_step
            state = entry.first_step.after

    def moves_from(self, state: State) -> tuple[Move, ...]:
        """Return the moves of the best known line from `state`."""
        return tuple(step.move for step in self.steps_from(state))

    def add(self, start: State, moves: Iterable[Move], *, optimized: bool = False) -> None:
        """Store a line from `start`, for each position on it that has no better line already.

        The moves need not finish the game. If they reach a known line, that line continues them.
        """
        steps = list(steps_of(start, moves))
        self._evict_if_full(steps[-1].after if steps else start)
        self._store_better_steps(start, steps, optimized)

    def adapt(self, start: State, guide: State) -> bool:
        """Try to win from `start` by moving the cards that win from `guide`, in the same order.

        Return whether a win was found. If so, the new line is stored.
        """
        self._evict_if_full(guide)
        steps = []
        for step in adapted(start, self.steps_from(guide)):
            steps.append(step)
            if self.wins(step.after):
                self._store_better_steps(start, steps, optimized=False)
                return True
        return False

    def _store_better_steps(self, start: State, steps: list[Step], optimized: bool) -> None:
        """Cache each of `steps` from `start`, unless its position already has a better line.

        `optimized` says that a best-line search found the steps. Their positions are then flagged
        as needing no further search, even where the old line is kept.
        """
        states = [start, *(step.after for step in steps)]
        # The last step goes first, since each value is computed from the next position's.
        for state, step in reversed(list(zip(states, steps, strict=False))):
            position, value = state.position, self.value_via(step)
            old = self._entries.get(position)
            if old is None:
                self._entries[position] = _Entry(step, value, optimized)
            elif value < old.value or (optimized and value == old.value):
                self._entries[position] = _Entry(step, value, optimized or old.optimized)
            elif optimized:
                self._entries[position] = old._replace(optimized=True)

    def _evict_if_full(self, kept: State) -> None:
        """Empty the cache if it is full, except for the line from `kept`."""
        if len(self._entries) > _MAX_POSITIONS:
            steps, optimized = list(self.steps_from(kept)), self.is_optimized(kept)
            self._entries.clear()
            self._store_better_steps(kept, steps, optimized)


def shortened(state: State, moves: Iterable[Move], widths: Iterable[int]) -> Work[tuple[Move, ...]]:
    """Return `moves`, or a cheaper line if beam searches of these `widths` find one.

    A line's cost is its length, plus a charge for each turn of the waste.
    """
    game = replayed(state.position, moves)
    shortening = Shortening(game, INTERACTIVE_TUNING, turn_cost=turn_cost(state.rules))
    yield from shortening.sweep(widths, Budget())
    return shortening.played().moves


def adapted(state: State, line: Iterable[Step]) -> Iterator[Step]:
    """Yield steps from `state` that copy the card moves of a `line` from another position.

    Draws are added as needed, and a move is skipped if its card is already somewhere as good. The
    steps stop at the first card that cannot be moved.
    """
    transfers = (transfer_of(event) for step in line for event in step.events)
    for moved in transfers:
        if moved is None:
            continue
        card = moved.cards[0]
        draws = draws_to(state, card)
        if draws is None:
            return
        yield from draws
        if draws:
            state = draws[-1].after
        if _can_skip_move(state, moved):
            continue
        played = play_card(state, card, moved.target)
        if played is None:
            return
        yield played
        state = played.after


def single_moves(events: Iterable[Event]) -> tuple[Move, ...]:
    """Return the move that made these events, with a collect split into one move for each card."""
    transfers = map(transfer_of, events)
    return tuple(move_of(moved) for moved in transfers if moved) or (DRAW,)


def draws_to(state: State, card: Card) -> list[Step] | None:
    """Return the draws that bring `card` to the top of the waste, or None if drawing cannot.

    A card in a column or at home needs no draws.
    """
    if card not in state.stock and card not in state.waste:
        return []
    drawable_mask = drawable(state.waste, state.stock, state.draw, state.recycles_left != 0)
    is_drawable = drawable_mask & (1 << card.number)
    if not is_drawable:
        return None
    draws: list[Step] = []
    while state.waste[-1:] != (card,):
        draws.append(step_of(state, DRAW))
        state = draws[-1].after
    return draws


def play_card(state: State, card: Card, target: Pile) -> Step | None:
    """Return the step that moves `card` to `target`, or None if the card cannot move.

    If `target` is a column that the card does not fit on, any other column will do.
    """
    source = pile_of(card, state)
    if source is None:
        return None
    suit = card.suit if source == HOME else None
    places: list[Pile] = [HOME] if target == HOME else [target, *range(COLUMNS)]
    for place in places:
        if place == source:
            continue
        try:
            step = step_of(state, move_between(source, place, suit))
        except MoveError:
            continue
        # A move names only two piles, so it may have moved a different card from `source`.
        event = step.events[0]
        if isinstance(event, Moved) and event.cards[0] == card:
            return step
    return None


def _can_skip_move(state: State, moved: Moved) -> bool:
    """Return whether a line's move can be skipped, as its card is already somewhere as good."""
    card = moved.cards[0]
    pile = pile_of(card, state)
    if pile == HOME:
        # A card at home stays there, unless the line takes it back and it is on top of its pile.
        is_taken_back = moved.source == HOME and card in foundation_tops(state.foundations)
        return not is_taken_back
    if not isinstance(pile, int) or moved.target == HOME:
        return False
    # The card is in a column, and the line moves it to a column. If the line brings it from the
    # waste or from home, any column will do.
    any_column_will_do = not isinstance(moved.source, int)
    is_king_that_hides_nothing = card.rank == KING and not state.columns[pile].down
    return pile == moved.target or any_column_will_do or is_king_that_hides_nothing
