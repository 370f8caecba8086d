"""A game as plain text: a comment that names the deal, then the moves as keys."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Final, NamedTuple

from klondike.engine.game import Game
from klondike.errors import MoveError, SaveError
from klondike.formats import deals, heading
from klondike.formats.text import clean_pasted_text
from klondike.values.rules import rules_from
from klondike.values.seeds import seed_that_deals
from klondike.values.state import COLUMNS

#: Lines are short enough that a mail program does not wrap them again.
_LINE_WIDTH: Final = 72
#: The keys of a move: "d", "a", "bh3", "w5", "4f".
_MOVE: Final = re.compile("[da]|b[cdhs]?[1-7]|[1-7w][1-7wf]", re.IGNORECASE)
#: A word that is all moves, which may be run together as they were typed: "ddw5".
_WORD_OF_MOVES: Final = re.compile(rf"(?>(?:{_MOVE.pattern})+)\b", re.IGNORECASE)
_WORD: Final = re.compile(r"[^\s,;]+")
#: What a deal has and a list of moves cannot: "KD", "h7", "?", "♣", a deck's "082", "clubs".
_SIGN_OF_CARD: Final = re.compile(
    r"\b(?:(?:10|[02-9tjqk])[cdhs]|[chs][2-9tjqka]\b)|[?♣♦♥♠]|0\d\d|\b(?:clubs|hearts)\b",
    re.IGNORECASE,
)
#: This many characters at the start of a text are enough to tell whether it is a list of moves.
_SAMPLE_SIZE: Final = 2**16


class _Line(NamedTuple):
    """A line of a list of moves, split at its "#"."""

    number: int
    keys: str
    comment: str


def wrapped(moves: Iterable[str]) -> str:
    """Return moves as lines of keys."""
    return textwrap.fill(" ".join(moves), _LINE_WIDTH)


def write(game: Game) -> str:
    """Return a game as a list of moves, under a comment that gives its seed or its position."""
    start = game.state_at(0)
    seed = seed_that_deals(start)
    if seed is None:
        origin = f"position {deals.write_deal(start, 'position')}"
    else:
        origin = f"seed {seed} {start.rules}"
    return f"# klondike {origin}\n{wrapped(game.moves)}".rstrip()


def matches(text: str) -> bool:
    """Return whether a text is meant as a list of moves, valid or not."""
    sample = text[:_SAMPLE_SIZE]
    comments, first_keys = _comments_and_first_keys(sample)
    if not first_keys:
        return any(map(heading.names_deal, comments))
    if not _WORD_OF_MOVES.match(first_keys):
        return False
    # A board's first word may look like moves, as "AD" and "A hard one" do. So the text is taken
    # for a board if it has enough cards to give each column one.
    cards = sum(len(_SIGN_OF_CARD.findall(line.keys)) for line in _lines(sample))
    return cards < COLUMNS


def read(text: str, undo_limit: int | None) -> Game:
    """Return the game that a list of moves plays. An illegal move is refused, with its line."""
    game = _new_game(text, undo_limit)
    for number, keys, comment in _lines(text):
        if game.state.moves and not keys and heading.starts_game(comment):
            raise SaveError(f"another game starts on line {number}: a file holds one list of moves")
        for move in _moves_in(keys):
            try:
                game.play(move)
            except MoveError as error:
                where = f"move {game.state.moves + 1}, on line {number}"
                raise SaveError(f"{where}, is illegal: {error}") from None
    return game


def _moves_in(keys: str) -> Iterator[str]:
    """Yield the moves on a line. Any other word is yielded whole, for the error to quote."""
    for word in _WORD.finditer(keys):
        moves = _MOVE.findall(word.group())
        if "".join(moves) == word.group():
            yield from moves
        else:
            yield word.group()


def _new_game(text: str, undo_limit: int | None) -> Game:
    """Return a game of the deal that the comments above the moves name."""
    comments, first_keys = _comments_and_first_keys(text)
    origin, rules = heading.read(comments)
    if isinstance(origin, str):
        return Game.from_position(deals.parse_deal(origin, rules), undo_limit=undo_limit)
    if origin is not None:
        return Game(origin, rules=rules_from(rules), undo_limit=undo_limit)
    if _WORD_OF_MOVES.match(first_keys):
        raise SaveError('a list of moves needs its seed above it, as in "# seed 42 draw 1"')
    raise SaveError("not a saved game or a list of moves")


def _comments_and_first_keys(text: str) -> tuple[list[str], str]:
    """Return the comments at the top of a text, and the first line that has more than a comment."""
    comments: list[str] = []
    for line in _lines(text):
        if line.keys:
            return comments, line.keys
        if line.comment:
            comments.append(line.comment)
    return comments, ""


def _lines(text: str) -> Iterator[_Line]:
    """Yield each line's number, the moves typed on it, and its comment after "#".

    Colour codes and the ">" of quoted mail are removed first.
    """
    for number, line in enumerate(clean_pasted_text(text).split("\n"), 1):
        keys, _, comment = line.partition("#")
        yield _Line(number, keys.strip(), " ".join(comment.split()))
