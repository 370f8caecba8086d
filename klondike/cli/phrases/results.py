"""How a game has ended, and how it compares with par, in words."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from klondike.cli.phrases.rules import amount, score_name
from klondike.engine.game import Game
from klondike.formats.english import counted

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
    """Return a sentence on a won game, such as "You scored 725 in 118 moves."."""
    state = game.state
    moves = counted(state.moves, "move")
    if not score:
        return f"It took {moves}."
    return f"You scored {amount(state.score, state.rules)} in {moves}."


def par_in_words(game: Game, par: Par | None, *, score: bool = True) -> str:
    """Return a sentence on the deal's best score, or "" if it is unknown or scores are hidden."""
    if par is None or not score:
        return ""
    rules = game.state.rules
    best = "best possible" if par.score_proved else "best known"
    return f"The {best} {score_name(rules)} is {amount(par.score, rules)}."
