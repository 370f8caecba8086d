"""A saved game told again, in words and boards."""

from __future__ import annotations

from collections.abc import Iterator

from klondike.cli.phrases.moves import move_in_words
from klondike.cli.phrases.results import ending
from klondike.cli.render.board import board_text
from klondike.cli.render.display import Display
from klondike.saves import SavedGame


def transcript(saved: SavedGame, display: Display, *, boards: bool) -> Iterator[str]:
    """Yield the deal, each move in words, and the last board or, with `boards`, every board."""
    game, last = saved.game, saved.game.state.moves
    yield f"{board_text(game.state_at(0), display, day=saved.daily)}\n"
    for number, move in enumerate(game.moves, 1):
        words = display.spell(move_in_words(game, number))
        keys = "" if display.words else f"{move:3}  "
        yield f" {number:{len(str(last))}}. {keys}{words}"
        if boards or number == last:
            yield f"\n{board_text(game.state_at(number), display, day=saved.daily)}\n"
    yield f" {display.spell(ending(saved))}"
