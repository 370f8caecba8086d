"""What stands in the way of a card that can never move.

A card's *places* are the two cards that it can lie on. Its *twin* is the other card of the same
rank and colour, which competes for those places.

A card can move onto one of its places, or home once the lower cards of its suit are there. So a
stuck card has an obstacle on each of those routes. Every obstacle is proved: it can be read off the
board, or the solver has ruled out getting past it, or it follows from the card's being stuck.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum, auto
from typing import Final, NamedTuple

from klondike.solver import Reachability, Work
from klondike.values.cards import ACE, DECK, KING, SUIT_INDEX, Card, card_of
from klondike.values.state import Position

#: The budget for each question to the solver, while the possible reasons are compared. A question
#: that stays undecided only leaves a vaguer obstacle.
_NODES_TO_COMPARE_REASONS: Final = 20_000
#: The larger budget for each question about the reason that was chosen.
_NODES_FOR_CHOSEN_REASON: Final = 250_000
_TWIN_SUITS: Final = {"C": "S", "S": "C", "D": "H", "H": "D"}


class Kind(Enum):
    """Why a card that the stuck card needs is of no use to it. Obstacles are told in this order."""

    #: The needed card is face down under the stuck card.
    UNDER_IT = auto()
    #: The stuck card's twin lies on the needed card now.
    CARRIES_TWIN = auto()
    #: The needed card follows the stuck card in the stock, and this is the last pass.
    COMES_LATER = auto()
    #: The needed card is home, and never comes back to be free for the stuck card.
    HOME = auto()
    #: The needed card never comes to the top of the waste.
    NEVER_DRAWN = auto()
    #: The needed card never gets from the stock to a column.
    NO_PLACE = auto()
    #: It never gets from the stock to a column in a line that turns up the stuck card.
    NO_PLACE_IN_TIME = auto()
    #: The needed card can be freed, but the twin lies on it by the time the stuck card is face up.
    TAKEN = auto()
    #: It can be freed, but it is home by the time the stuck card is face up.
    GONE_HOME = auto()
    #: It can be freed, but by then either the twin lies on it or it is home.
    TAKEN_OR_HOME = auto()
    #: No line that turns up the stuck card also frees the needed card, or gets it home.
    NOT_BOTH = auto()
    #: The needed card never gets home.
    NEVER_HOME = auto()
    #: The needed card can be home with the stuck card face up, but then a card always covers that.
    COVERED = auto()
    #: All that is known is that the needed card is never free when the stuck card could use it.
    NOT_FREE_IN_TIME = auto()
    #: All that is known is that it is never home when the stuck card could follow it.
    NOT_HOME_IN_TIME = auto()
    #: The needed card is face down under another card that never moves.
    UNDER_STUCK = auto()


#: How hard each kind of obstacle is for a reader to follow. The reason with the lowest sum is told.
_OBSCURITY_BY_KIND: Final = {
    Kind.UNDER_IT: 0,
    Kind.CARRIES_TWIN: 0,
    Kind.TAKEN: 1,
    Kind.COMES_LATER: 1,
    Kind.HOME: 2,
    Kind.NEVER_DRAWN: 2,
    Kind.NO_PLACE: 2,
    Kind.TAKEN_OR_HOME: 2,
    Kind.COVERED: 2,
    Kind.UNDER_STUCK: 3,
    Kind.GONE_HOME: 3,
    Kind.NO_PLACE_IN_TIME: 3,
    Kind.NOT_BOTH: 4,
    Kind.NEVER_HOME: 4,
    Kind.NOT_FREE_IN_TIME: 5,
    Kind.NOT_HOME_IN_TIME: 5,
}
#: A reason that names no obstacle explains least, so it counts for more than any three clauses.
_OBSCURITY_WITHOUT_OBSTACLES: Final = 16


class Obstacle(NamedTuple):
    """A card that the stuck card needs, and why it cannot have it."""

    #: The needed card, which is a place for the stuck card or a lower card of its suit.
    card: Card
    kind: Kind
    #: The stuck card that covers it. For NO_PLACE, the stuck cards that cover its own two places.
    under: tuple[Card, ...] = ()


class Reason(NamedTuple):
    """Why a position is lost: `card` never moves in any line that moves all the `others`.

    There are usually no others. If there are, the obstacles hold only in the lines that move them.
    """

    card: Card
    others: tuple[Card, ...]
    #: Why it cannot move onto each card that it fits on, and then why it cannot go home. This is
    #: empty for an ace that is never drawn.
    obstacles: tuple[Obstacle, ...]
    #: For a king, the numbers of the columns that are cleared in some line that turns it up.
    cleared: tuple[int, ...] = ()


def find_reason(position: Position, reachability: Reachability) -> Work[Reason | None]:
    """Return the plainest reason why a position is lost, or None if the budget runs out."""
    reasons = []
    for stuck_cards in (yield from reachability.fewest_stuck()):
        for card in stuck_cards:
            others = tuple(other for other in stuck_cards if other != card)
            search = _ObstacleSearch(
                position, reachability, card, others, _NODES_TO_COMPARE_REASONS
            )
            reasons.append((yield from search.reason()))
    if not reasons:
        return None
    best = _plainest_reason(position, reasons)
    # The chosen reason is worked out again on a larger budget, which may make it less vague.
    search = _ObstacleSearch(
        position, reachability, best.card, best.others, _NODES_FOR_CHOSEN_REASON
    )
    return (yield from search.reason())


def _plainest_reason(position: Position, reasons: list[Reason]) -> Reason:
    """Return the reason that is easiest to follow. A tie goes to the card that is least buried."""
    # A root cause is a stuck card whose reason blames no other stuck card.
    root_causes = {reason.card for reason in reasons if not _other_stuck_cards_blamed(reason)}

    def difficulty(reason: Reason) -> tuple[int, int]:
        """Return how hard a reason is to follow, and how many cards lie on its stuck card."""
        # Obstacles of one kind under the same cards are told in one clause, so they count once.
        clauses = {(obstacle.kind, obstacle.under) for obstacle in reason.obstacles}
        if clauses:
            obscurity = sum(_OBSCURITY_BY_KIND[kind] for kind, _ in clauses)
        else:
            obscurity = _OBSCURITY_WITHOUT_OBSTACLES
        # A card that is stuck only because another is stuck explains less, so it gets a penalty.
        root_causes_blamed = _other_stuck_cards_blamed(reason) & root_causes
        obscurity += _OBSCURITY_BY_KIND[Kind.UNDER_STUCK] * len(root_causes_blamed)
        return obscurity, len(cards_on(position, reason.card))

    return min(reasons, key=difficulty)


def _other_stuck_cards_blamed(reason: Reason) -> set[Card]:
    """Return the other stuck cards that lie on top of cards that `reason.card` needs."""
    return {card for obstacle in reason.obstacles for card in obstacle.under} - {reason.card}


def places_for(card: Card) -> list[Card]:
    """Return the two cards that `card` can lie on in a column. A king has none."""
    return [place for place in DECK if card.fits_on(place)]


def twin_of(card: Card) -> Card:
    """Return the other card of the same rank and colour."""
    return card_of(card.rank, _TWIN_SUITS[card.suit])


def column_of(position: Position, card: Card) -> int | None:
    """Return the number of the column that holds a card, counting from 1, or None if none does."""
    for number, column in enumerate(position.columns, 1):
        if card in column.down + column.up:
            return number
    return None


def cards_on(position: Position, card: Card) -> tuple[Card, ...]:
    """Return the cards that lie on `card` in its column, nearest first."""
    for column in position.columns:
        pile = column.down + column.up
        if card in pile:
            return pile[pile.index(card) + 1 :]
    return ()


class _ObstacleSearch:
    """Finds why one stuck card can neither move to a column nor go home.

    Only the lines of play that also move the `others` are considered.
    """

    def __init__(
        self,
        position: Position,
        reachability: Reachability,
        stuck: Card,
        others: tuple[Card, ...],
        max_nodes: int,
    ) -> None:
        self._position = position
        self._reachability = reachability
        self._stuck_card = stuck
        #: Cards that cannot all move along with the stuck card. Each line tried must move them.
        self._others_that_move = others
        self._max_nodes = max_nodes
        self._waste_and_stock = position.waste + position.stock
        #: The cards that must move before the stuck card is face up.
        self._covers_of_stuck_card = reachability.covers_of(stuck)

    def reason(self) -> Work[Reason]:
        """Return what keeps the stuck card off each card that it fits on, and from going home."""
        stuck = self._stuck_card
        if stuck.rank == ACE:
            # An ace needs no other card to go home, so it is stuck only if it is never drawn.
            return Reason(stuck, self._others_that_move, ())
        obstacles = []
        for place in places_for(stuck):
            obstacles.append((yield from self._obstacle_to_place(place)))
        obstacles.append((yield from self._obstacle_to_home()))
        cleared: tuple[int, ...] = ()
        if stuck.rank == KING and stuck not in self._waste_and_stock:
            cleared = yield from self._columns_cleared()
        return Reason(stuck, self._others_that_move, tuple(obstacles), cleared)

    def _columns_cleared(self) -> Work[tuple[int, ...]]:
        """Return the numbers of the columns that can be emptied in a line that turns up the king.

        The king is the stuck card. A column that already has a king at its bottom is left out.
        """
        cleared = []
        for number, column in enumerate(self._position.columns, 1):
            bottom = (column.down + column.up)[:1]
            if bottom and bottom[0].rank == KING:
                continue
            if (yield from self._can_move([*self._covers_of_stuck_card, *bottom])):
                cleared.append(number)
        return tuple(cleared)

    def _obstacle_to_place(self, place_card: Card) -> Work[Obstacle]:
        """Return what keeps the stuck card from moving onto `place_card`.

        The causes that are easiest to follow are tried first.
        """
        position, stuck = self._position, self._stuck_card
        if obstacle := (yield from self._obstacle_to_showing(place_card)):
            return obstacle
        is_face_up = not self._reachability.covers_of(place_card)
        # The twin is the other card of the stuck card's rank and colour.
        twin_lies_on_it = cards_on(position, place_card)[:1] == (twin_of(stuck),)
        if is_face_up and twin_lies_on_it:
            return Obstacle(place_card, Kind.CARRIES_TWIN)
        if self._is_drawn_too_late(place_card):
            return Obstacle(place_card, Kind.COMES_LATER)
        if place_card in self._waste_and_stock:
            if obstacle := (yield from self._obstacle_to_reaching_a_column(place_card)):
                return obstacle
        elif column_of(position, place_card) is None:
            # A card that is in neither the stock nor a column is home.
            return Obstacle(place_card, Kind.HOME)
        if stuck in self._waste_and_stock:
            return Obstacle(place_card, Kind.NOT_FREE_IN_TIME)
        return Obstacle(place_card, (yield from self._why_unusable_once_face_up(place_card)))

    def _obstacle_to_reaching_a_column(self, place_card: Card) -> Work[Obstacle | None]:
        """Return why `place_card` never gets from the stock to a column, or None if it might."""
        burying_cards = yield from self._stuck_cards_burying_places_for(place_card)
        if burying_cards:
            return Obstacle(place_card, Kind.NO_PLACE, burying_cards)
        # A stuck card that is face up in a column could move as soon as `place_card` was played.
        # The stuck card never moves, so `place_card` is never played. No search is needed.
        needs_only_a_place = (
            not self._covers_of_stuck_card
            and not self._others_that_move
            and self._stuck_card not in self._waste_and_stock
        )
        if needs_only_a_place or (yield from self._cannot_move([place_card])):
            return Obstacle(place_card, Kind.NO_PLACE)
        return None

    def _why_unusable_once_face_up(self, place_card: Card) -> Work[Kind]:
        """Return why a stuck column card, once it is face up, cannot move onto `place_card`."""
        is_in_stock = place_card in self._waste_and_stock
        # The move needs the stuck card face up, and `place_card` face up in a column.
        if is_in_stock:
            must_move_first = [*self._covers_of_stuck_card, place_card]
        else:
            covers_of_place_card = self._reachability.covers_of(place_card)
            must_move_first = [*self._covers_of_stuck_card, *covers_of_place_card]
        can_show_both = yield from self._can_move(must_move_first)
        if can_show_both is None:
            # The search was undecided, so only the vaguest cause can be claimed.
            return Kind.NOT_FREE_IN_TIME
        if not can_show_both:
            return Kind.NO_PLACE_IN_TIME if is_in_stock else Kind.NOT_BOTH
        # Both cards can be turned up, yet the stuck card never moves. So by then `place_card` is
        # either home, or taken by the twin: the other card of the stuck card's rank and colour.
        # Ruling out one of those two causes proves the other.
        place_cannot_be_home = yield from self._cannot_move(must_move_first, home=[place_card])
        if place_cannot_be_home:
            return Kind.TAKEN
        twin = twin_of(self._stuck_card)
        twin_cannot_move = yield from self._cannot_move([*must_move_first, twin])
        if twin_cannot_move:
            return Kind.GONE_HOME
        return Kind.TAKEN_OR_HOME

    def _obstacle_to_home(self) -> Work[Obstacle]:
        """Return what keeps the stuck card from going home, trying the plainest causes first."""
        stuck = self._stuck_card
        height = self._position.foundations[SUIT_INDEX[stuck.suit]]
        lower_cards = [card_of(rank, stuck.suit) for rank in range(height + 1, stuck.rank)]
        for card in lower_cards:
            if stuck in self._reachability.covers_of(card):
                return Obstacle(card, Kind.UNDER_IT, (stuck,))
        for card in lower_cards:
            if obstacle := (yield from self._obstacle_to_showing(card)):
                return obstacle
        for card in lower_cards:
            if self._is_drawn_too_late(card):
                return Obstacle(card, Kind.COMES_LATER)
        # Next, can each lower card get home in a line that turns up the stuck card? None means that
        # the search could not tell.
        gets_home: bool | None = True
        for card in lower_cards:
            gets_home = yield from self._can_move(self._covers_of_stuck_card, home=[card])
            if gets_home is False:
                never_home = yield from self._cannot_move([], home=[card])
                return Obstacle(card, Kind.NEVER_HOME if never_home else Kind.NOT_BOTH)
        next_lower = card_of(stuck.rank - 1, stuck.suit)
        # `gets_home` is now the answer for `next_lower`. If that card can be home with the stuck
        # card face up, the only obstacle left is that another card then lies on the stuck card.
        if gets_home and stuck not in self._waste_and_stock:
            return Obstacle(next_lower, Kind.COVERED)
        return Obstacle(next_lower, Kind.NOT_HOME_IN_TIME)

    def _obstacle_to_showing(self, card: Card) -> Work[Obstacle | None]:
        """Return why `card` is never turned up or never on top of the waste, or else None."""
        covers = self._reachability.covers_of(card)
        if self._stuck_card in covers:
            return Obstacle(card, Kind.UNDER_IT, (self._stuck_card,))
        for cover in reversed(covers):
            if (yield from self._cannot_move([cover])):
                return Obstacle(card, Kind.UNDER_STUCK, (cover,))
        if card in self._waste_and_stock:
            can_draw = yield from self._reachability.can_draw(card, self._max_nodes)
            if can_draw is False:
                return Obstacle(card, Kind.NEVER_DRAWN)
        return None

    def _stuck_cards_burying_places_for(self, card: Card) -> Work[tuple[Card, ...]]:
        """Return the stuck cards that block `card` by burying both cards that it could lie on.

        For a red 7, these are the stuck cards above the two black 8s. Return () if either 8 is not
        buried under a stuck card.
        """
        covers: list[Card] = []
        for place in places_for(card):
            obstacle = yield from self._obstacle_to_showing(place)
            if obstacle is None or not obstacle.under:
                return ()
            covers += [cover for cover in obstacle.under if cover not in covers]
        return tuple(covers)

    def _is_drawn_too_late(self, card: Card) -> bool:
        """Return whether this is the last pass, and `card` is drawn only after the stuck card."""
        if self._position.recycles_left != 0 or self._stuck_card not in self._waste_and_stock:
            return False
        later = self._waste_and_stock[self._waste_and_stock.index(self._stuck_card) + 1 :]
        return card in later and card in self._position.stock

    def _can_move(self, cards: Iterable[Card], home: Iterable[Card] = ()) -> Work[bool | None]:
        """Return whether a line moves `cards` and gets the `home` cards home, or None if unsure."""
        return self._reachability.can([*self._others_that_move, *cards], home, self._max_nodes)

    def _cannot_move(self, cards: Iterable[Card], home: Iterable[Card] = ()) -> Work[bool]:
        """Return whether it is proved that no line moves `cards` and gets the `home` cards home."""
        return (yield from self._can_move(cards, home)) is False
