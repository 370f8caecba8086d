"""Games as a table of CSV, with a row for each move."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Final

from klondike.cli.commands.replay.finding import Found
from klondike.engine.game import steps_of
from klondike.formats.cells import text_cell
from klondike.formats.files import printable
from klondike.saves import SavedGame
from klondike.values.rules import RULE_NAMES

_COLUMNS: Final = ("file", "number", "move", "score", "cards_home", "seed", "policy", *RULE_NAMES)


def csv_lines(games: Iterable[Found]) -> Iterator[str]:
    """Yield a header, and then each game's lines of CSV, with one line for each move.

    A game's lines come as one text, since writing them one by one is slow. The header waits
    until the first game has been read, so that a bad file prints nothing.
    """
    for index, (saved, file) in enumerate(games):
        if index == 0:
            yield ",".join(_COLUMNS)
        game, name, game_cells = saved.game, text_cell(file), _game_cells(saved)
        lines = [
            f"{name},{number},{move},{after.score},{after.cards_home},{game_cells}"
            for number, (move, _, after) in enumerate(steps_of(game.state_at(0), game.moves), 1)
        ]
        if lines:
            yield "\n".join(lines)


def _game_cells(saved: SavedGame) -> str:
    """Return the cells for a game's seed, policy and rules, as a results file has them."""
    state = saved.game.state
    policy = text_cell(printable(saved.policy or ""))
    values = [state.seed, policy, *(getattr(state.rules, name) for name in RULE_NAMES)]
    return ",".join("" if value is None else str(value) for value in values)
