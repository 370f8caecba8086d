"""Moves in words.

A move can be named in four ways:

| Function | Example | For |
| --- | --- | --- |
| `narrate` | Sent AS home from column 6 (+10) | a move that has been made |
| `as_instruction` | move 9C from column 7 to column 2 | a move for the player to make |
| `move_in_brief` | 9C to column 2 | a short mention |
| `in_cards` | 9C onto TD | a move in a position that is no longer on the table |
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Final, NamedTuple

from klondike.cli.phrases.rules import amount
from klondike.engine.game import Game, Step, played_step
from klondike.events.types import Collected, Drew, Event, Moved, Recycled, Swept, TurnedUp
from klondike.values.cards import Card
from klondike.values.moves import DRAW, HOME, WASTE, Pile
from klondike.values.rules import DEFAULT_RULES, Rules
from klondike.values.state import Position

#: More cards than these are counted, and not named.
_LONGEST_LIST: Final = 4


def pile_name(pile: Pile) -> str:
    """Return a pile's name in a sentence, such as "column 3", "home" or "the waste"."""
    if isinstance(pile, int):
        return f"column {pile + 1}"
    if pile == HOME:
        return "home"
    return "the waste" if pile == WASTE else "the stock"


def narrate(events: Sequence[Event], points: int = 0, rules: Rules = DEFAULT_RULES) -> str:
    """Return what one move did, with the cards that it turned up and the points that it gained."""
    match events[0]:
        case Drew(cards):
            words = f"Drew {' '.join(cards)}"
        case Recycled():
            words = "Turned the waste over"
        case Moved(source, target, cards) if target == HOME:
            words = f"Sent {cards[0]} home from {pile_name(source)}"
        case Moved(source, target, cards):
            run = f"{cards[0]} and {len(cards) - 1} more" if len(cards) > 1 else cards[0]
            words = f"Moved {run} from {pile_name(source)} to {pile_name(target)}"
        case _:
            words = f"Collected {_names_or_count(_collected_cards(events))}"
    if turned_up := [event.card for event in events if isinstance(event, TurnedUp)]:
        words += f", turning up {_names_or_count(turned_up)}"
    return f"{words} ({amount(points, rules, signed=True)})" if points else words


def move_in_words(game: Game, number: int, *, score: bool = True) -> str:
    """Narrate a game's move, with its points if `score` is on. Number 0 is the deal."""
    if number == 0:
        return "The deal"
    points = game.state_at(number).score - game.state_at(number - 1).score
    return narrate(game.events_of(number), points if score else 0, game.state.rules)


def turn_in_words(game: Game, since: int, *, score: bool) -> str:
    """Narrate what one key did: the player's move, and any cards that then went home unasked.

    `since` is how many moves had been made before that key.
    """
    words = move_in_words(game, since + 1, score=score)
    later = [game.events_of(number)[0] for number in range(since + 2, game.state.moves + 1)]
    if cards := [event.cards[0] for event in later if isinstance(event, Moved)]:
        words += f"; {_names_or_count(cards)} went home"
    return words


def move_in_brief(events: Sequence[Event]) -> str:
    """Return a move in a few words, such as "9C to column 2". No unseen card is named."""
    match events[0]:
        case Drew():
            return "draw"
        case Recycled():
            return "turn the waste over"
        case Moved(_, target, cards):
            return f"{cards[0]} home" if target == HOME else f"{cards[0]} to {pile_name(target)}"
        case _:
            return "collect"


def as_instruction(events: Sequence[Event]) -> str:
    """Return a move as an instruction, such as "move 9C from column 7 to column 2"."""
    match events[0]:
        case Moved(source, target, cards) if target == HOME:
            return f"send {cards[0]} home from {pile_name(source)}"
        case Moved(source, target, cards):
            return f"move {cards[0]} from {pile_name(source)} to {pile_name(target)}"
        case _:
            return move_in_brief(events)


class Instruction(NamedTuple):
    """One move, or a run of draws, for the player to make."""

    keys: str
    #: Such as "draw 3 times, to reach 6C".
    words: str
    #: Such as "draw 3 times".
    brief: str


def instructions(line: Sequence[Step], unseen: Sequence[Card]) -> list[Instruction]:
    """Return a line of play as instructions, which name none of the `unseen` cards."""
    result = []
    for is_draw, steps in groupby(line, lambda step: isinstance(step.events[0], Drew)):
        if is_draw:
            result.append(_run_of_draws(list(steps), unseen))
        else:
            for step in steps:
                words, brief = as_instruction(step.events), move_in_brief(step.events)
                result.append(Instruction(step.move, words, brief))
    return result


def _run_of_draws(draws: Sequence[Step], unseen: Sequence[Card]) -> Instruction:
    """Return one instruction for several draws in a row, with the card that they lead to."""
    last_card = draws[-1].after.waste[-1]
    goal = "see a new card" if last_card in unseen else f"reach {last_card}"
    if len(draws) == 1:
        return Instruction("d", f"draw, to {goal}", "draw")
    brief = f"draw {len(draws)} times"
    return Instruction(f"d x{len(draws)}", f"{brief}, to {goal}", brief)


def in_cards(line: Sequence[Step]) -> str:
    """Name a line's first move by its cards and not its columns, as in "9C onto TD".

    A draw is named by the next card that the line moves, as in "drawing to 6C".
    """
    first = line[0]
    match first.events[0]:
        case Moved(target=int(column), cards=cards):
            under = first.after.columns[column].up[: -len(cards)]
            return f"{cards[0]} onto {under[-1]}" if under else f"{cards[0]} to an empty column"
        case Drew() | Recycled() if card := _first_card_moved(line):
            return f"drawing to {card}"
        case Drew():
            return "drawing"
        case Recycled():
            return "turning the waste over"
        case Collected():
            card, *others = _collected_cards(first.events)
            return f"collecting {card} and {len(others)} more" if others else f"collecting {card}"
        case _:
            return move_in_brief(first.events)


def describe_move(before: Position, step: Step) -> str:
    """Name a move by its cards, as in "9C onto TD" or "drawing past 4H"."""
    if isinstance(step.events[0], Drew) and before.waste:
        return f"drawing past {before.waste[-1]}"
    return in_cards([step])


def describe_played_move(game: Game, number: int) -> str:
    """Name move `number` of a game by its cards."""
    return describe_move(game.state_at(number - 1), played_step(game, number))


def describe_plans(line: Sequence[Step]) -> list[str]:
    """Return one or two instructions for playing a line of moves, the longer first.

    The shorter names only the first move. The longer also names the last move, as in "move 9C onto
    TD, then send AS home". There is no longer one if only draws come before the last move, or if
    the last move is not from one pile to another.
    """
    first = _instruction_in_cards(line)
    *earlier, last = line
    card_moves = [step for step in earlier if step.move is not DRAW]
    if not card_moves or not isinstance(last.events[0], Moved):
        return [first]
    is_next_move = len(earlier) == 1
    link = "then" if is_next_move else "and later"
    return [f"{first}, {link} {_instruction_in_cards([last])}", first]


def _instruction_in_cards(line: Sequence[Step]) -> str:
    """Return an instruction to make a line's first move, such as "move 9C onto TD"."""
    match line[0].events[0]:
        case Moved(target=target):
            return f"send {in_cards(line)}" if target == HOME else f"move {in_cards(line)}"
        case Drew() | Recycled() if card := _first_card_moved(line):
            return f"draw on to {card}"
        case _:
            return move_in_brief(line[0].events)


def _first_card_moved(line: Sequence[Step]) -> Card | None:
    openings = (step.events[0] for step in line)
    return next((event.cards[0] for event in openings if isinstance(event, Moved)), None)


def _collected_cards(events: Sequence[Event]) -> list[Card]:
    """Return the cards that a collect sent home."""
    return [event.card for event in events if isinstance(event, Swept)]


def _names_or_count(cards: Sequence[Card]) -> str:
    """Return the names of a few cards, or a count such as "6 cards" if there are many."""
    return " ".join(cards) if len(cards) <= _LONGEST_LIST else f"{len(cards)} cards"
