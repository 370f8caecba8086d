"""A game as plain text: a comment that names the deal, then the moves as keys."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Final

from klondike.engine.game import Game
from klondike.errors import MoveError, SaveError
from klondike.formats import deals, heading
from klondike.formats.text import unquote
from klondike.values.rules import rules_from
from klondike.values.seeds import true_seed
from klondike.values.state import COLUMNS

# Short enough that a mail program does not wrap it again.
_WIDTH: Final = 72
_MOVE: Final = "[da]|b[cdhs]?[1-7]|[1-7w][1-7wf]"
_STARTS_WITH_MOVE: Final = re.compile(rf"(?>(?:{_MOVE})+)\b", re.IGNORECASE)
# Moves may be run together, as typed. Anything else is kept whole, to be refused by name.
_WORD: Final = re.compile(r"[^\s,;]+")
_KEYS: Final = re.compile(_MOVE, re.IGNORECASE)
# Cards, and runs of a deck's digits, that cannot be moves.
_CARD: Final = re.compile(
    r"\b(?:(?:10|[02-9tjqk])[cdhs]|[chs][2-9tjqka]\b)|[?♣♦♥♠]|0\d\d|\b(?:clubs|hearts)\b", re.I
)
_HEAD: Final = 2**16


def wrapped(moves: Iterable[str]) -> str:
    return textwrap.fill(" ".join(moves), _WIDTH)


def write(game: Game) -> str:
    start = game.state_at(0)
    if (seed := true_seed(start)) is None:
        origin = f"position {deals.write_deal(start, 'position')}"
    else:
        origin = f"seed {seed} {start.rules}"
    return f"# klondike {origin}\n{wrapped(game.moves)}".rstrip()


def matches(text: str) -> bool:
    """Return whether a text is meant as a list of moves, valid or not."""
    comments, first_keys = _top(text[:_HEAD])
    if not first_keys:
        return any(map(heading.names_deal, comments))
    # A board may start with a column such as "AD", or a title such as "A hard one".
    cards = (len(_CARD.findall(keys)) for _, keys, _ in _lines(text[:_HEAD]))
    return bool(_STARTS_WITH_MOVE.match(first_keys)) and sum(cards) < COLUMNS


def read(text: str, undo_limit: int | None) -> Game:
    game = _deal(text, undo_limit)
    for number, keys, comment in _lines(text):
        if game.state.moves and not keys and heading.starts_game(comment):
            raise SaveError(f"another game starts on line {number}: a file holds one list of moves")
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
    comments, first_keys = _top(text)
    origin, rules = heading.read(comments)
    if isinstance(origin, str):
        return Game.from_position(deals.parse_deal(origin, rules), undo_limit=undo_limit)
    if origin is not None:
        return Game(origin, rules=rules_from(rules), undo_limit=undo_limit)
    if _STARTS_WITH_MOVE.match(first_keys):
        raise SaveError('a list of moves needs its seed above it, as in "# seed 42 draw 1"')
    raise SaveError("not a saved game or a list of moves")


def _top(text: str) -> tuple[list[str], str]:
    """Return the comments before the first move, and the line of keys that ends them."""
    comments: list[str] = []
    for _, keys, comment in _lines(text):
        if keys:
            return comments, keys
        if comment:
            comments.append(comment)
    return comments, ""


def _lines(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each line's number, keys and comment."""
    for number, line in enumerate(unquote(text).split("\n"), 1):
        keys, _, comment = line.partition("#")
        yield number, keys.strip(), " ".join(comment.split())
