"""The lessons of a move that leaves the better line open, but gives up what that line keeps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from klondike.advice.lessons.names import Lesson, lesson
from klondike.advice.lessons.plays import (
    Choice,
    after_play,
    cards_shut_out,
    columns_for,
    depth_of,
    is_on_bare_table,
    try_plays,
)
from klondike.advice.lessons.words import (
    could_have_moved_onto,
    could_have_turned_up,
    shifts_the_groups,
    shuts_out,
)
from klondike.advice.words import colour_and_rank
from klondike.values.cards import BUILDERS, KINGS, SUIT_INDEX, Card
from klondike.values.moves import WASTE
from klondike.values.state import State, can_go_home

#: A card is near home if no more cards of its suit than this must go there, itself included.
_STEPS_NEAR_HOME: Final = 5


def risk_lesson(choice: Choice) -> Lesson | None:
    """Return the lesson of the first pattern that fits. The plainest losses are tried first."""
    return (
        _place_of_column_card_is_taken(choice)
        or _useful_card_is_shut_out(choice)
        or _place_of_later_card_is_taken(choice)
        or _card_near_home_is_covered(choice)
        or _stock_is_unseen(choice)
    )


def _place_of_column_card_is_taken(choice: Choice) -> Lesson | None:
    """Return a lesson if the move takes the last place of a card that lies on face-down cards."""
    rivals = [card for card in _rivals(choice) if card not in choice.unknown]
    rival = max(rivals, key=lambda card: depth_of(choice.before, card), default=None)
    if rival is None or not depth_of(choice.before, rival):
        return None
    return _place_lesson(choice, f"{rival} could have used to turn up a card")


def _place_of_later_card_is_taken(choice: Choice) -> Lesson | None:
    """Return a lesson if the move takes the last place of a card that may need one later."""
    before, rivals = choice.before, _rivals(choice)
    unseen = [card for card in rivals if card in choice.unknown]
    known = [card for card in rivals if card not in choice.unknown]
    for card in known:
        if card in before.waste + before.stock:
            return _place_lesson(choice, f"{card} may need when it comes up")
    if unseen:
        kind = "king" if unseen[0] in KINGS else colour_and_rank(unseen[0])
        return _place_lesson(choice, f"an unseen {kind} may need")
    for card in known:
        if is_on_bare_table(before, card) and card not in KINGS:
            return _place_lesson(choice, f"{card} could have used to empty a column")
    return None


def _rivals(choice: Choice) -> list[Card]:
    """Return the cards whose last place the move takes, and that the better line keeps it for.

    A card that can go home needs no place, and nor does one that the better line plays.
    """
    played = choice.played
    if _line_plays(choice, played.card):
        return []
    fitting: Sequence[Card] = KINGS
    if played.goes_home:
        fitting = BUILDERS[played.card] if played.source != WASTE else ()
    elif played.base:
        fitting = BUILDERS[played.base]
    return [
        card
        for card in fitting
        if card != played.card
        and not _line_plays(choice, card)
        and _steps_from_home(choice.before, card) > 1
        and not columns_for(choice.after, card, choice.unknown)
    ]


def _place_lesson(choice: Choice, need: str) -> Lesson:
    """Return the lesson of a move that takes a place. `need` says which card wanted it."""
    card, base = choice.played.card, choice.played.base
    if choice.played.goes_home:
        name, text = "home-too-soon", f"Sending {card} home takes away a place that"
    elif base:
        name, text = "keep-the-place", f"{card} takes the place on {base}, which"
    else:
        name, text = "empty-column", f"{card} fills the last empty column, which"
    return lesson(name, f"{text} {need}.", _could_wait(choice))


def _useful_card_is_shut_out(choice: Choice) -> Lesson | None:
    """Return a lesson if a card with a use comes up after the better line, but not after both."""
    unknown, line = choice.unknown, choice.line
    with_move = try_plays(choice.after, line, unknown)
    if not choice.shifts_groups or with_move.made < len(line):
        return None
    without_move = try_plays(choice.before, line, unknown).state
    lost = cards_shut_out(choice, without_move, with_move.state)
    for card in sorted(lost, key=lambda card: card.rank):
        if use := _use_of_stock_card(without_move, card, choice):
            return lesson("stock-order", shuts_out(choice, card, line), use)
    return None


def _use_of_stock_card(state: State, card: Card, choice: Choice) -> str:
    """Return a sentence on how a card could go home or help to turn one up, or "" if it cannot."""
    if columns_for(state, card, choice.unknown):
        for cover in BUILDERS[card]:
            if cover not in choice.unknown and depth_of(state, cover):
                return f"{could_have_moved_onto(cover, card)}."
    return f"{card} could have gone home." if can_go_home(card, state.foundations) else ""


def _card_near_home_is_covered(choice: Choice) -> Lesson | None:
    """Return a lesson if the move covers a card that may soon have to go home."""
    before, card, base = choice.before, choice.played.card, choice.played.base
    if base is None or _line_plays(choice, card) or can_go_home(card, before.foundations):
        return None
    steps = _steps_from_home(before, base)
    if depth_of(before, base) and steps <= _STEPS_NEAR_HOME:
        held_up = "go home and turn up a card"
    elif steps <= min(_steps_from_home(before, card), _STEPS_NEAR_HOME):
        held_up = "go home"
    else:
        return None
    text = f"{card} covers {base}, which cannot {held_up} until {card} moves again."
    return lesson("covered-card", text, _could_wait(choice))


def _stock_is_unseen(choice: Choice) -> Lesson | None:
    """Return a lesson if the move takes a waste card that could wait for a look at the stock."""
    if not choice.shifts_groups or not _looks_at_stock(choice) or not _could_wait(choice):
        return None
    text = f"{shifts_the_groups(choice)} before you have seen the whole stock."
    return lesson("see-the-stock", text, "It would have come up again.")


def _could_wait(choice: Choice) -> str:
    """Return a sentence on what the better line finds out first, if the move can follow it."""
    after_both = after_play(choice.end_of_line, choice.played, choice.unknown)
    if after_both is None or _line_plays(choice, choice.played.card):
        return ""
    if _looks_at_stock(choice):
        return "You could have seen more of the stock first."
    goal = next((play for play in choice.line if play.depth), None)
    return f"{could_have_turned_up(goal)}." if goal else ""


def _line_plays(choice: Choice, card: Card) -> bool:
    return any(play.card == card for play in choice.line)


def _looks_at_stock(choice: Choice) -> bool:
    """Return whether the better line draws a card that the player had not seen."""
    drawn = set(choice.before.stock) - set(choice.end_of_line.stock)
    return not choice.unknown.isdisjoint(drawn)


def _steps_from_home(state: State, card: Card) -> int:
    """Return how many cards of its suit must still go home, up to and including `card`."""
    return card.rank - state.foundations[SUIT_INDEX[card.suit]]
