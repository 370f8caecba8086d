"""A game as plain text: a comment that names the deal, then the moves as keys."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Final

from klondike.engine.game import Game
from klondike.errors import MoveError, SaveError
from klondike.formats import deals
from klondike.formats.text import unquote
from klondike.values.seeds import parse_seed, true_seed

# Short enough that a mail program does not wrap it again.
_WIDTH: Final = 72
_MOVE: Final = "[da]|b[cdhs]?[1-7]|[1-7w][1-7wf]"
_STARTS_WITH_MOVE: Final = re.compile(rf"(?:{_MOVE})++\b", re.IGNORECASE)
# Moves may be run together, as typed. Anything else is kept whole, to be refused by name.
_WORD: Final = re.compile(r"[^\s,;]+")
_KEYS: Final = re.compile(_MOVE, re.IGNORECASE)
_SEED: Final = re.compile(r"\bseed[\s:=#]*(-?\d\w*(?:[.,]\d+)*)", re.IGNORECASE)
_DRAW: Final = re.compile(r"\bdraw[\s:=-]*(\d{1,9})", re.IGNORECASE)
_POSITION: Final = re.compile(r"\bposition (\{.*)")


def wrapped(moves: Iterable[str]) -> str:
    return textwrap.fill(" ".join(moves), _WIDTH)


def write(game: Game) -> str:
    start = game.state_at(0)
    if (seed := true_seed(start)) is None:
        origin = f"position {deals.write_deal(start, 'position')}"
    else:
        origin = f"seed {seed} draw {start.draw}"
    return f"# klondike {origin}\n{wrapped(game.moves)}".rstrip()


def matches(text: str) -> bool:
    heading, first_keys = _heading(text)
    if first_keys:
        return bool(_STARTS_WITH_MOVE.match(first_keys))
    return bool(_SEED.search(heading) or _POSITION.search(heading))


def read(text: str, undo_limit: int | None) -> Game:
    game = _deal(text, undo_limit)
    for number, keys, _ in _lines(text):
        for word in _WORD.finditer(keys):
            moves = _KEYS.findall(word[0])
            for move in moves if "".join(moves) == word[0] else [word[0]]:
                try:
                    game.play(move)
                except MoveError as error:
                    where = f"move {game.state.moves + 1}, on line {number}"
                    raise SaveError(f"{where}, is illegal: {error}") from None
    return game


def _deal(text: str, undo_limit: int | None) -> Game:
    heading, first_keys = _heading(text)
    if position := _POSITION.search(heading):
        return Game.from_position(deals.parse_deal(position[1]), undo_limit=undo_limit)
    if seed := _SEED.search(heading):
        draw = int(named[1]) if (named := _DRAW.search(heading)) else 1
        return Game(parse_seed(seed[1]), draw=draw, undo_limit=undo_limit)
    if _STARTS_WITH_MOVE.match(first_keys):
        raise SaveError('a list of moves needs its seed above it, as in "# seed 42 draw 1"')
    raise SaveError("not a saved game or a list of moves")


def _heading(text: str) -> tuple[str, str]:
    """The comments before the first move, and the line of keys that ends them."""
    comments: list[str] = []
    for _, keys, comment in _lines(text):
        if keys:
            return "\n".join(comments), keys
        comments.append(comment)
    return "\n".join(comments), ""


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Each line's number, keys and comment."""
    for number, line in enumerate(unquote(text).split("\n"), 1):
        keys, _, comment = line.partition("#")
        yield number, keys.strip(), comment
