"""What the player is told, in a terminal and from a pipe alike."""

from __future__ import annotations

from typing import Final

from klondike.advice.hints import Hint
from klondike.cli.play.session import Session
from klondike.cli.render.words import counted, gist
from klondike.values.cards import SUIT_NAMES
from klondike.values.state import State, foundation_tops

KEYS: Final = (
    ("1 to 7", "pick a column; then another, to move the run that fits"),
    ("W", "pick the waste"),
    ("F", "send the picked card home (so does its key again)"),
    ("B", "take a card back from home: B, suit C D H or S, column"),
    ("D", "draw, or turn the waste over"),
    ("A", "collect every card that can go home"),
    ("U  R", "undo, redo"),
    ("H  Z", "hint; go back to the last winnable position"),
    ("N  Q", "deal again; quit"),
    ("Esc", "put the picked card down"),
)


def standing(session: Session) -> str:
    """How the game stands, and what to press if it has come to an end."""
    state = session.game.state
    if state.won:
        return (
            f"You won with {counted(state.score, 'point')} in {counted(state.moves, 'move')}! "
            "N deals again, Q quits."
        )
    if session.dead_end:
        return _dead_end(session)
    if session.settings.dead_ends != "proof":
        return ""
    if session.verdict is None:
        return "Still thinking about whether this game can be won..."
    if session.verdict == "unknown":
        return "The solver could not tell whether this game can be won."
    return "This game can be won."


def _dead_end(session: Session) -> str:
    game, losing_move = session.game, session.losing_move
    if losing_move == 0:
        cause = "stuck, and lost" if session.stuck else "this deal cannot be won"
        return f"Dead end: {cause} from the start. N deals again."
    cause = "stuck, with no way on" if session.stuck else "it can no longer be won"
    if not game.undoable or (losing_move and game.state.moves - losing_move >= game.undoable):
        return f"Dead end: {cause}. N deals again."
    back = "U or Z" if session.settings.dead_ends == "proof" else "U"
    return f"Dead end: {cause}. {back} goes back, N deals again."


def hint_words(hint: Hint) -> str:
    return f"Hint: {hint.move} ({gist(hint.events)}), {hint.reason}."


def hint_source(hint: Hint) -> str:
    if hint.peeked:
        return "This hint has seen the hidden cards, and leads to a win."
    return "This hint uses only the cards that you have seen."


def picked_words(picked: str, state: State) -> str:
    """What is in the player's hand, and what to press next."""
    if picked.startswith("b"):
        suit = picked[1:].upper()
        cards = tuple(top for top in foundation_tops(state.foundations) if suit in ("", top.suit))
        if not cards:
            return f"No {SUIT_NAMES[suit] if suit else 'cards'} are home yet. Esc clears."
        suits = "a suit (C D H S) or " if len(cards) > 1 else ""
        return f"Picked {' '.join(cards)}: press {suits}a column, or Esc."
    cards = state.waste[-1:] if picked == "w" else state.columns[int(picked) - 1].up
    if not cards:
        return f"{'The waste' if picked == 'w' else f'Column {picked}'} is empty. Esc clears."
    run = cards[0] if len(cards) == 1 else f"{cards[0]} to {cards[-1]}"
    return f"Picked {run}: press a column, F for home, or Esc."
