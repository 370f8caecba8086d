"""Deciding whether rows come from the same player.

A row's settings record the player: its limits, its arguments and checksums of its code. Two rows
are from one player if those agree and, where they are of the same game, their results do too.
`report`, `summarize` and `--resume` all decide it here.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from klondike.formats.files import printable
from klondike.simulation.rows import BEST_SCORE, LABELLED, Row, counts_in_means, parse_settings

_IMPORTS: Final = "imports="
_CAUSES: Final = {
    "code=": ": its code has changed",
    _IMPORTS: ": a module that it imports has changed",
    "endgames=": ": the expert of another release plays differently",
}


class Difference(NamedTuple):
    """The words that only the earlier settings have, and those that only the later ones have."""

    had: str
    has: str
    #: The likely cause, as the end of a sentence. It may be empty.
    cause: str


class Roster:
    """Remembers the player behind each policy's name."""

    def __init__(self) -> None:
        self._players: dict[str, list[str]] = {}

    def difference(self, name: str, settings: str) -> Difference | None:
        """Say how these settings differ from the earlier ones of that name, or return None."""
        new = _words_for_player(settings)
        known = self._players.setdefault(name, new)
        # Rows from before release 2.0.0 do not record imports, so they agree with any.
        if not _has_imports(known) and known == _without_imports(new):
            self._players[name] = new
            return None
        if new in (known, _without_imports(known)):
            return None
        had = " ".join(word for word in known if word not in new) or "none"
        has = " ".join(word for word in new if word not in known) or "none"
        causes = (cause for start, cause in _CAUSES.items() if start in had or start in has)
        return Difference(printable(had), printable(has), next(causes, ""))


def result_of(row: Row) -> tuple[str, int | None, int | None, int | None]:
    """Return the part of a row that one player repeats whenever it plays that game.

    That is the reason, and the score, moves and cards home if they count in the means.
    """
    if counts_in_means(row):
        return row.reason, row.score, row.moves, row.cards_home
    return row.reason, None, None, None


def _words_for_player(settings: str) -> list[str]:
    words, labelled, policy = parse_settings(1, settings).policy.partition(LABELLED)
    # Whether the solver plays for score follows from the rules, so it is still one player.
    own = [word for word in words.split() if word != BEST_SCORE]
    return [*own, (labelled + policy).strip()] if labelled else own


def _has_imports(words: list[str]) -> bool:
    return words != _without_imports(words)


def _without_imports(words: list[str]) -> list[str]:
    return [word for word in words if not word.startswith(_IMPORTS)]
