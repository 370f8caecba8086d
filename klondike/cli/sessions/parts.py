"""Parts that scenes share: the picked card, a lesson's cards, and a screen reader's keys."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Final

from klondike.advice.shortcuts import moves_from
from klondike.cli.keys import QUIT
from klondike.cli.render import piles
from klondike.cli.render.display import Button
from klondike.cli.render.theme import Faces, Mark, Marking, keys_of, move_marks
from klondike.cli.scene import Message, Questions, Table
from klondike.engine.decide import decide
from klondike.events.types import Moved
from klondike.values.cards import SUIT_NAMES, Card
from klondike.values.moves import HOME
from klondike.values.state import Position, foundation_tops

if TYPE_CHECKING:
    from klondike.advice.mistakes import Mistake

QUIT_BUTTON: Final = Button("Q", "Quit", QUIT, closes_screen=True)


def table_in_words(table: Table) -> list[str]:
    """Return a table's figures and piles for a screen reader."""
    # Only the table of `advise` has a title, and its figures are not read out.
    figures = {} if table.title else table.figures
    return piles.board_words(table.position, figures, faces=table.faces, unknown=table.unknown)


def usual_questions(
    game: Callable[[], Iterable[str]], moves: Callable[[], Iterable[str]]
) -> Questions:
    """Return a screen reader's keys: G reads out `game()`, and M reads out `moves()`."""
    return {"g": game, "m": moves}


def picked_marks(position: Position, picked: str) -> list[Marking]:
    """Return highlights for the picked cards, and for each pile that they can move to."""
    if picked == "b":
        # B has been pressed with no suit yet, so it could mean the top card of any foundation.
        tops = foundation_tops(position.foundations)
        marks = [Marking(keys_of(HOME, top), Mark.PICKED) for top in tops]
    else:
        depth = len(position.columns[int(picked) - 1].up) if picked.isdigit() else 1
        marks = [Marking(picked, Mark.PICKED, depth)]
    for move in moves_from(position, picked):
        first_event = decide(position, move)[0]
        _source, target = move_marks(first_event, Mark.DESTINATION)
        marks.append(target)
    return marks


def picked_message(table: Table, row: int, style: str = "") -> Message:
    """Return a message that names the picked card and says what to press next.

    A screen reader is given the picked pile and its legal moves instead.
    """
    position, picked = table.position, table.picked
    pile = piles.pile_words(position, picked, unknown=table.unknown)
    spoken = "\n".join([pile, *piles.move_lines(position, picked)])
    is_from_home = picked.startswith("b")
    text = _picked_at_home(position, picked) if is_from_home else _picked_pile(position, picked)
    return Message(text, row, style, spoken)


def _picked_at_home(position: Position, picked: str) -> str:
    """Return the prompt after B, or B and a suit, has picked a card to bring back from home."""
    if not position.rules.pull_back:
        return "No card may come back from home under these rules. Esc clears."
    # After B alone the suit is "", and the top card of every foundation is offered.
    suit = picked.removeprefix("b").upper()
    cards = [top for top in foundation_tops(position.foundations) if suit in ("", top.suit)]
    if not cards:
        return f"No {SUIT_NAMES[suit] if suit else 'cards'} are home yet. Esc clears."
    next_key = "a suit (C D H S) or a column" if len(cards) > 1 else "a column"
    return f"Picked {' '.join(cards)}: press {next_key}, or Esc."


def _picked_pile(position: Position, picked: str) -> str:
    """Return the prompt after the waste or a column has been picked."""
    if picked == "w":
        name, cards = "The waste", position.waste[-1:]
    else:
        name, cards = f"Column {picked}", position.columns[int(picked) - 1].up
    if not cards:
        return f"{name} is empty. Esc clears."
    run = cards[0] if len(cards) == 1 else f"{cards[0]} to {cards[-1]}"
    return f"Picked {run}: press a column, F for home, or Esc."


def lesson_faces(mistake: Mistake) -> Faces:
    """Return highlights for the cards of a mistake's lesson, other than those of its two moves.

    If any of them is out of sight in the stock or the waste, the seen cards of both are shown too.
    """
    position, unknown = mistake.board.position, mistake.board.unknown
    openings = mistake.played.events[0], mistake.better_line[0].events[0]
    # The card that moves, and any card that it goes onto, already have that move's marks.
    marked = set(position.waste[-1:])
    for event in openings:
        if isinstance(event, Moved):
            marked.add(event.cards[0])
            if isinstance(event.target, int):
                marked.update(position.columns[event.target].up[-1:])
    out_of_sight = position.waste[:-1] + position.stock
    faces: dict[Card, Mark | None] = {}
    if any(card in out_of_sight for card in mistake.cards):
        faces = {card: None for card in position.waste + position.stock if card not in unknown}
    for card in mistake.cards:
        if card not in marked:
            faces[card] = Mark.NEEDED
    return faces
