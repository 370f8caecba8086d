"""How a game has ended, and how it compares with par, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from klondike.cli.phrases.rules import amount, score_name
from klondike.cli.phrases.text import counted
from klondike.engine.game import Game
from klondike.events.log import length_of

if TYPE_CHECKING:
    from klondike.advice.par import Par
    from klondike.saves import SavedGame

_ENDINGS: Final = {"won": "Won", "dead-end": "A dead end", "playing": "Unfinished"}


def ending(saved: SavedGame, *, score: bool = True) -> str:
    """Return a sentence such as "Won after 118 moves, with a score of 725."."""
    state = saved.game.state
    words = f"{_ENDINGS[saved.status]} after {counted(state.moves, 'move')}"
    if score:
        words += f", with a {score_name(state.rules)} of {amount(state.score, state.rules)}"
    return f"{words}."


def own_result(game: Game, *, score: bool = True) -> str:
    """Return a sentence on a won game, such as "You scored 725 in 118 moves (length 110).".

    The length is the solver's count of moves, and is left out where the two counts agree.
    """
    state, length = game.state, length_of(game.events)
    moves = counted(state.moves, "move")
    if not score:
        return f"It took {moves}."
    if length != state.moves:
        moves += f" (length {length})"
    return f"You scored {amount(state.score, state.rules)} in {moves}."


def par_in_words(game: Game, par: Par | None, *, score: bool = True) -> str:
    """Return a sentence on par, the deal's best score and least length, or "" if it is unknown."""
    if par is None:
        return ""
    if not score:
        return f"The least length {'is' if par.length_proved else 'known is'} {par.length}."
    best = "The best possible" if par.score_proved else "The best known"
    length = str(par.length) if par.length_proved else f"{par.length} (best known)"
    return f"{best} is {amount(par.score, game.state.rules)}, and the least length {length}."


def how_length_counts(game: Game) -> str:
    """Return why the solver's count of moves (the length) differs from the game's, or ""."""
    excess = length_of(game.events) - game.state.moves
    if excess == 0:
        return ""
    return "Each card collected counts." if excess > 0 else "Waste turns do not count."
