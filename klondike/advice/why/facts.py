"""The steps for a loss that has no short proof: the stuck cards, and what is in their way now."""

from __future__ import annotations

from collections.abc import Iterator

from klondike.advice.why.obstacles import PLACES, cards_over, column_of
from klondike.advice.why.wording import WhyStep, step_saying, stock_or_waste, stuck_clause
from klondike.advice.words import listed
from klondike.values.cards import KING, Card, card_of
from klondike.values.state import Position, can_go_home


def steps_without_proof(position: Position, cards: tuple[Card, ...]) -> list[WhyStep]:
    """Return the steps for cards that cannot all move, if there is no short proof of that."""
    no_reason = "There is no short reason; every line was tried."
    if len(cards) > 1:
        must_move = f"{listed(cards)} must move, but one of them always stays where it is."
        return [step_saying(f"{must_move} {no_reason}")]
    (card,) = cards
    texts = [
        f"{stuck_clause(position, card)}. {no_reason}",
        *_texts_on_places(position, card),
        *_texts_on_going_home(position, card),
    ]
    return list(map(step_saying, texts))


def _texts_on_places(position: Position, card: Card) -> Iterator[str]:
    """Yield where a stuck card could go in the columns, and what is in the way."""
    # A place that is free now cannot be free when the card could use it, since the card is stuck.
    when = f"once {card} is turned up" if column_of(position, card) else f"when {card} comes up"
    if card.rank == KING:
        if _has_a_place(position, card):
            yield f"{card} needs an empty column. One is empty now, but none is {when}."
        else:
            yield f"{_no_place_text(card)}."
    for place in PLACES[card]:
        if place in cards_over(position, card):
            yield f"{card} fits on {place}, but {place} lies above it and has to move away first."
        elif place in _free_cards(position):
            yield f"{card} fits on {place}. {place} is free now, but never {when}."
        elif in_the_way := _what_holds_back(position, place, card):
            yield f"{card} fits on {place}, but {in_the_way}."


def _what_holds_back(position: Position, place: Card, card: Card) -> str | None:
    """Return why a place is not free for `card`, or None if the board shows no reason."""
    if column_of(position, place):
        return _how_buried(position, place, card)
    if place not in position.waste + position.stock:
        verb = "would have to" if position.rules.pull_back else "cannot"
        return f"{place} {verb} come back from home"
    if _has_a_place(position, place):
        return None
    return f"{place} is in the {stock_or_waste(position, place)}. {_no_place_text(place)}"


def _texts_on_going_home(position: Position, card: Card) -> Iterator[str]:
    """Yield what has to happen before a stuck card can go home, if the board shows it."""
    lower = [card_of(rank, card.suit) for rank in range(1, card.rank)]
    if buried := [each for each in lower if cards_over(position, each)]:

        def depth(each: Card) -> tuple[bool, int]:
            covers = cards_over(position, each)
            return card in covers, len(covers)

        deepest = max(buried, key=depth)
        yield f"{card} goes home only after {deepest}, but {_how_buried(position, deepest, card)}."
        if card in cards_over(position, deepest):
            return
    for column in position.columns:
        if card in column.up[:-1]:
            built = cards_over(position, card)[0]
            yield f"{built} lies on {card}, and has to move before {card} can go home."


def _how_buried(position: Position, needed: Card, card: Card) -> str:
    """Return what lies on a card that `card` needs, and what the worst of those cards lacks."""
    covers = cards_over(position, needed)
    if card in covers:
        return f"{needed} is beneath {card} itself"
    more = f" and {len(covers) - 1} more" if len(covers) > 1 else ""
    text = f"{needed} is beneath {covers[0]}{more}"
    # Only a king, or else the nearest card, is followed further: the rest may move as one run.
    blocker = next((cover for cover in covers if cover.rank == KING), covers[0])
    if can_go_home(blocker, position.foundations) or _has_a_place(position, blocker):
        return text
    if blocker != covers[0]:
        text += f", among them {blocker}"
    return f"{text}. {_no_place_text(blocker, needed)}"


def _no_place_text(card: Card, lying_on: Card | None = None) -> str:
    """Return a sentence, without its full stop, on a card that has no place to go to now."""
    if card.rank == KING:
        return f"{card} needs an empty column, and there is none yet"
    places = [place for place in PLACES[card] if place != lying_on]
    which = "that is not" if len(places) == 1 else "neither is"
    return f"{card} fits on {listed(places, 'or')}, but {which} free yet"


def _has_a_place(position: Position, card: Card) -> bool:
    """Return whether a column would take a card now."""
    if card.rank == KING:
        return not all(column.up for column in position.columns)
    return not _free_cards(position).isdisjoint(PLACES[card])


def _free_cards(position: Position) -> set[Card]:
    """Return the cards in the columns that have nothing on them."""
    return {column.up[-1] for column in position.columns if column.up}
