"""Older files, brought up to date as they are read, so that the rest knows one format."""

from __future__ import annotations

import os
import re
from typing import Final

from klondike.engine.following import FollowedGame
from klondike.errors import KlondikeError, SaveError
from klondike.saves.contents import encode_game, overview_of
from klondike.saves.saved_game import NANOSECONDS_PER_MICROSECOND, Overview, SavedGame
from klondike.values.cards import Card
from klondike.values.state import PartialPosition

#: Release 1.1.0 kept a game from `advise` as JSON that starts with these bytes.
FOLLOWED_JSON: Final = b'{"start"'
#: Releases before 2.0 marked a simulated game only by the policy at the end of its file's name,
#: as in "42-20260102-153000-1a2b3c4d-greedy.klondike".
_SIMULATED_NAME: Final = re.compile(
    r"\w+-\d{8}-\d{6}-[0-9a-f]{8}-"
    # Eight more hex digits are no policy: they mark a copy made when two programs shared a file.
    r"(?![0-9a-f]{8}[-.])(?P<policy>.+)\.klondike"
)


def upgraded(data: bytes) -> bytes:
    """Return a file's bytes, converted to a saved game if they are the old JSON of `advise`.

    Any other bytes are returned unchanged.
    """
    if data.startswith(FOLLOWED_JSON):
        return encode_game(SavedGame(_read_followed_json(data)))
    return data


def _read_followed_json(data: bytes) -> FollowedGame:
    """Return the game in a JSON file that `advise` wrote in release 1.1.0."""
    # These imports are late, since the readers of deals are slow to load.
    import json

    from klondike.formats.deals import parse_deal

    try:
        fields = json.loads(data)
        start = parse_deal(json.dumps(fields["start"]))
        named = {Card(name): int(moves) for name, moves in fields["named"].items()}
        game = FollowedGame(PartialPosition(start), named)
        for move in fields["moves"]:
            game.play(move)
        game.unknown = frozenset(map(Card, fields["unseen"]))
    except (KlondikeError, ValueError, LookupError, TypeError, AttributeError, ArithmeticError):
        raise SaveError("the followed game in it is damaged") from None
    except RecursionError:
        raise SaveError("it is nested too deeply to be a followed game") from None
    return game


def upgraded_overview(file: os.DirEntry[str], data: bytes) -> Overview:
    """Return a file's overview, with the fields that older releases did not store filled in.

    An old JSON file from `advise` takes its time of saving from the file's date. An old simulated
    game, which has neither a clock nor a policy, takes its policy from the file's name.
    """
    overview = overview_of(upgraded(data))
    if data.startswith(FOLLOWED_JSON):
        return overview._replace(saved=file.stat().st_mtime_ns // NANOSECONDS_PER_MICROSECOND)
    if overview.seconds is None and not overview.policy:
        name = _SIMULATED_NAME.fullmatch(file.name)
        if name:
            return overview._replace(policy=name["policy"])
    return overview
