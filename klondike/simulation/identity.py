"""Deciding whether rows come from the same player.

A row's settings record the player: its limits, its arguments and checksums of its code. Two rows
are from one player if those agree and, where they are of the same game, their results do too.
`report`, `summarize` and `--resume` all decide it here.
"""

from __future__ import annotations

from typing import Final, NamedTuple

from klondike.formats.files import printable
from klondike.simulation.rows import BEST_SCORE, POLICY_MARKER, Row, counts_in_means, parse_settings

_IMPORTS: Final = "imports="
#: What it means when a word of the settings that starts in each of these ways has changed.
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
        """Return how a player's recorded limits and checksums differ from its first ones, or None.

        `settings` is the text in a row, such as "max-moves=2000 code=1a2b3c4d". The first text seen
        for each name is remembered.
        """
        new = _player_terms(settings)
        known = self._players.setdefault(name, new)
        # Rows from before release 2.0.0 have no "imports=", so that term is compared only if both
        # texts have it. Once a text with the term is seen, it is the one remembered.
        if not _has_imports(known) and known == _without_imports(new):
            self._players[name] = new
            return None
        if new in (known, _without_imports(known)):
            return None
        lost = [word for word in known if word not in new]
        gained = [word for word in new if word not in known]
        return Difference(
            had=printable(" ".join(lost) or "none"),
            has=printable(" ".join(gained) or "none"),
            cause=_cause_of(lost + gained),
        )


def result_of(row: Row) -> tuple[str, int | None, int | None, int | None]:
    """Return the fields of a row that must be the same whenever its player plays that game again.

    They are why the game ended, its score, its moves and its cards home. The last three are None
    unless the game was played to its end for a score.
    """
    if counts_in_means(row):
        return row.reason, row.score, row.moves, row.cards_home
    return row.reason, None, None, None


def _cause_of(changed_words: list[str]) -> str:
    """Return the likely cause of a change to terms such as "code=1a2b3c4d", or else ""."""
    for start, cause in _CAUSES.items():
        if any(word.startswith(start) for word in changed_words):
            return cause
    return ""


def _player_terms(settings: str) -> list[str]:
    """Return the terms of a row's `settings` text that identify its player.

    Examples are "max-moves=2000" and "code=1a2b3c4d". The rules and the deals are left out.
    """
    # `parse_settings` needs the number of cards drawn. Any will do, since the rules are not used.
    text, marker, labelled_policy = parse_settings(1, settings).policy.partition(POLICY_MARKER)
    # "best=score" is left out, because it follows from the rules and not from the player.
    words = [word for word in text.split() if word != BEST_SCORE]
    if marker:
        # A labelled player's text ends as in "policy=play(a=1, b=2)". All of that is one term.
        words.append((marker + labelled_policy).strip())
    return words


def _has_imports(words: list[str]) -> bool:
    return words != _without_imports(words)


def _without_imports(words: list[str]) -> list[str]:
    return [word for word in words if not word.startswith(_IMPORTS)]
