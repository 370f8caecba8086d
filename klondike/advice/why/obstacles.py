"""What can be claimed about a lost position from the board alone, and what each claim rests on.

A card's *places* are the two cards that it can lie on. Its *twin* is the other card of the same
rank and colour, which competes for those places.

A *claim* says that something never happens, such as "9S never moves". There are a few *routes* by
which it could happen: 9S could move to TD, or to TH, or home. An *obstacle* closes one route for as
long as some other claims hold: TD lies under 5C, so it is of no use while 5C never moves.

Take a set of claims in which every route is closed by an obstacle that rests only on that set. None
of them can be the first to fail, so all of them are true. Such a set is a *proof*. It may also hold
*searched* claims, which the solver has proved by trying every line.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import pairwise
from typing import Final, NamedTuple, TypeAlias

from klondike.advice.why.groups import hidden_cards
from klondike.values.cards import DECK, KING, KINGS, Card, card_of
from klondike.values.state import Position, cards_at_home

_TWIN_SUITS: Final = {"C": "S", "S": "C", "D": "H", "H": "D"}
#: The two cards that each card can lie on in a column. A king has none.
PLACES: Final = {card: tuple(place for place in DECK if card.fits_on(place)) for card in DECK}


class Never(Enum):
    """What a claim says will never happen to its card."""

    #: It never leaves the card that it lies on, or the bare table, or the stock.
    MOVES = auto()
    #: Neither of its places is ever free. For a king, no column is ever empty.
    HAS_A_PLACE = auto()
    #: It never comes to the top of the waste.
    COMES_UP = auto()
    #: It never goes home. Such a claim is always searched.
    GOES_HOME = auto()
    #: It can only ever move to one place, and so it never leaves that place once it is there.
    MOVES_ON = auto()


class Claim(NamedTuple):
    """A statement that something never happens to a card."""

    never: Never
    card: Card
    #: For MOVES_ON, the card's only place. For a king that is a column, counting from 0.
    place: Card | int | None = None
    is_searched: bool = False


class Cause(Enum):
    """Why a card that is needed is of no use."""

    #: It lies under the other card, face down or in the waste of the last pass.
    BURIED = auto()
    #: It is face up, and the other card lies on it.
    COVERED = auto()
    #: The other card has to move first, and takes it.
    TAKEN = auto()
    #: It never comes to the top of the waste.
    HIDDEN = auto()
    #: It never gets from the stock to a column.
    IN_STOCK = auto()
    #: It is home, and never comes back. The other card, if there is one, is home on top of it.
    HOME = auto()
    #: This is the last pass, and it is drawn after the other card has covered the one in need.
    LATE = auto()
    #: It stays in its column, which is therefore never empty.
    STAYS = auto()
    #: It comes up only after a card that is never played. Playing the other cards is not enough.
    GROUPS = auto()
    #: The solver has found that it never goes home.
    NEVER_HOME = auto()


class Obstacle(NamedTuple):
    """What closes one route, for as long as the claims that it `rests_on` hold."""

    #: The card that the route needs.
    card: Card
    cause: Cause
    rests_on: tuple[Claim, ...]
    #: The other cards that `cause` speaks of.
    others: tuple[Card, ...] = ()


#: One way for a claim to fail, given as the obstacles of which any one would close it.
Route: TypeAlias = list[Obstacle]


def twin_of(card: Card) -> Card:
    """Return the other card of the same rank and colour."""
    return card_of(card.rank, _TWIN_SUITS[card.suit])


def column_of(position: Position, card: Card) -> int | None:
    """Return the number of the column that holds a card, counting from 1, or None if none does."""
    for number, column in enumerate(position.columns, 1):
        if card in column.down + column.up:
            return number
    return None


def cards_over(position: Position, card: Card) -> tuple[Card, ...]:
    """Return the cards over a card in its column, nearest first. Other piles give none."""
    for column in position.columns:
        pile = column.down + column.up
        if card in pile:
            return pile[pile.index(card) + 1 :]
    return ()


def no_place_for(card: Card) -> Claim:
    """Return the claim that a card never has a place. Twins share one claim, and so do kings."""
    return Claim(Never.HAS_A_PLACE, KINGS[0] if card.rank == KING else min(card, twin_of(card)))


def stuck(card: Card) -> Claim:
    """Return the claim that a card never moves."""
    return Claim(Never.MOVES, card)


def searched(never: Never, card: Card) -> Claim:
    """Return a claim that needs no argument, because the solver has proved it."""
    return Claim(never, card, is_searched=True)


class Board:
    """Reads from a position the routes of any claim, and the obstacles that could close them."""

    def __init__(self, position: Position) -> None:
        self._position = position
        self._stock = position.waste + position.stock
        self._home = cards_at_home(position.foundations)
        #: The face-up card that lies on each face-up card.
        self._built_on = {
            under: card for column in position.columns for under, card in pairwise(column.up)
        }
        #: Each column's face-down cards and lowest face-up card, from the table up.
        self._piles = [column.down + column.up[:1] for column in position.columns]
        #: The cards that must move before each card can be reached, nearest first.
        self._covers: dict[Card, tuple[Card, ...]] = {}
        for pile in self._piles + self._last_pass_piles():
            self._covers.update({card: pile[index + 1 :] for index, card in enumerate(pile)})
        #: What may keep each stock card from coming to the top of the waste.
        self._hidden_by: dict[Card, Route] = {}
        if position.draw > 1 and position.recycles_left != 0:
            for card, keys, not_enough in hidden_cards(position):
                route = self._hidden_by.setdefault(card, [])
                for claims in map(stuck, keys), (searched(Never.MOVES, key) for key in keys):
                    route.append(Obstacle(card, Cause.GROUPS, tuple(claims), not_enough))

    def _last_pass_piles(self) -> list[tuple[Card, ...]]:
        """Return the waste and each group of the stock, if this is the last pass."""
        position = self._position
        if position.recycles_left != 0:
            return []
        starts = range(0, len(position.stock), position.draw)
        return [position.waste, *(position.stock[at : at + position.draw] for at in starts)]

    def fatal_claims(self) -> list[Claim]:
        """Return the claims of which any one, if true, would show that the game is lost."""
        # A king on the bare table covers nothing, so it is not what a player would call stuck.
        piles = [pile[1:] if pile and pile[0].rank == KING else pile for pile in self._piles]
        claims = [stuck(card) for pile in (*piles, self._stock) for card in reversed(pile)]
        for card in self._hidden_by:
            claims += [Claim(Never.COMES_UP, card), searched(Never.COMES_UP, card)]
        return claims

    def routes(self, claim: Claim) -> list[Route]:
        """Return each way in which a claim that is not searched could fail.

        The way home, if there is one, is last.
        """
        card = claim.card
        match claim.never:
            case Never.MOVES:
                return [*self._routes_to_move(card), self._route_home(card)]
            case Never.HAS_A_PLACE:
                return self._routes_to_places(card)
            case Never.COMES_UP:
                return [self._hidden_by[card]]
            case _:
                # This is MOVES_ON, since a claim of GOES_HOME is always searched.
                return [*self._routes_to_places(card, claim.place), self._route_home(card)]

    def _routes_to_places(self, card: Card, but: Card | int | None = None) -> list[Route]:
        """Return a route for each of a card's places, or each column for a king, `but` one."""
        if card.rank == KING:
            piles = [pile for index, pile in enumerate(self._piles) if index != but]
            return [list(_keeping_a_column_full(pile)) for pile in piles]
        return [list(self._never_free(place)) for place in PLACES[card] if place != but]

    def _routes_to_move(self, card: Card) -> list[Route]:
        """Return the routes by which a card could move to a column."""
        covers = () if card in self._stock else self._covers.get(card, ())
        if card.rank == KING:
            route = [Obstacle(card, Cause.STAYS, (no_place_for(card),))]
            for rival in (cover for cover in covers if cover.rank == KING):
                for column in range(len(self._piles)):
                    claim = Claim(Never.MOVES_ON, rival, column)
                    route.append(Obstacle(card, Cause.TAKEN, (claim,), (rival,)))
            return [route]
        twin = twin_of(card)
        routes = []
        for place in PLACES[card]:
            if self._built_on.get(place) == card:
                continue
            route = [*self._never_free(place), *self._drawn_too_late(place, card)]
            if twin in covers:
                claim = Claim(Never.MOVES_ON, twin, place)
                route.append(Obstacle(place, Cause.TAKEN, (claim,), (twin,)))
            routes.append(route)
        return routes

    def _route_home(self, card: Card) -> Route:
        """Return what could keep a card from going home."""
        route: Route = []
        for rank in range(1, card.rank):
            lower = card_of(rank, card.suit)
            route += [*self._out_of_reach(lower), *self._drawn_too_late(lower, card)]
            route.append(Obstacle(lower, Cause.NEVER_HOME, (searched(Never.GOES_HOME, lower),)))
        if cover := self._built_on.get(card):
            route.append(Obstacle(card, Cause.COVERED, (stuck(cover),), (cover,)))
        return route

    def _out_of_reach(self, card: Card) -> Iterator[Obstacle]:
        """Yield what could keep a card from ever being at the top of its pile."""
        for cover in self._covers.get(card, ()):
            yield Obstacle(card, Cause.BURIED, (stuck(cover),), (cover,))
        if built := self._built_on.get(card):
            yield Obstacle(card, Cause.COVERED, (stuck(built),), (built,))
        if card in self._hidden_by:
            yield Obstacle(card, Cause.HIDDEN, (Claim(Never.COMES_UP, card),))
            yield Obstacle(card, Cause.HIDDEN, (searched(Never.COMES_UP, card),))

    def _never_free(self, card: Card) -> Iterator[Obstacle]:
        """Yield what could keep a card from ever lying in a column with nothing on it."""
        yield from self._out_of_reach(card)
        if card in self._stock:
            yield Obstacle(card, Cause.IN_STOCK, (no_place_for(card),))
            yield Obstacle(card, Cause.IN_STOCK, (stuck(card),))
        elif card in self._home and not self._position.rules.pull_back:
            yield Obstacle(card, Cause.HOME, ())
        elif card in self._home:
            yield Obstacle(card, Cause.HOME, (no_place_for(card),))
            for higher in self._home:
                if higher.suit == card.suit and higher.rank > card.rank:
                    yield Obstacle(card, Cause.HOME, (no_place_for(higher),), (higher,))

    def _drawn_too_late(self, needed: Card, card: Card) -> Iterator[Obstacle]:
        """Yield each card that covers `card` in the last pass, before `needed` is drawn."""
        order = self._stock
        if self._position.recycles_left == 0 and card in order and needed in order:
            for between in order[order.index(card) + 1 : order.index(needed)]:
                yield Obstacle(needed, Cause.LATE, (stuck(between),), (between,))


def _keeping_a_column_full(pile: tuple[Card, ...]) -> Iterator[Obstacle]:
    """Yield what could keep a column from giving a king somewhere new to go."""
    for index, card in enumerate(pile):
        # A king on the bare table takes up a column wherever it moves, unless it goes home.
        is_king_on_table = index == 0 and card.rank == KING
        claim = searched(Never.GOES_HOME, card) if is_king_on_table else stuck(card)
        yield Obstacle(card, Cause.STAYS, (claim,))
