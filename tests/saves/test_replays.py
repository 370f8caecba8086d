"""Old saves always open. These files are never saved again: a new format adds files of its own."""

import hashlib
from pathlib import Path

import pytest

from klondike.events import Event
from klondike.saves import load, open_saved
from klondike.saves.contents import overview_of
from tests.saves.support import encoded

REPLAYS = Path(__file__).parents[2] / "replays"
# The start of each file's SHA-256, then its seed, draw, moves, score and status.
STORED = {
    "won.klondike": ("916dfe3e3dc12e38", 42, 1, 139, 695, "won"),
    "dead-end.klondike": ("0fa396bb5d365eef", 15, 1, 80, 330, "dead-end"),
    "draw-3.klondike": ("634938584fce7296", 110, 3, 96, 705, "won"),
    "pull-back.klondike": ("4ab945a5df3184da", None, 1, 87, 740, "won"),
    "vegas.klondike": ("96479987f9465e46", 42, 3, 107, 208, "won"),
}


@pytest.mark.parametrize("path", sorted(REPLAYS.glob("*.klondike")), ids=lambda path: path.name)
def test_a_stored_game_replays_and_is_written_again_byte_for_byte(path):
    data, game = path.read_bytes(), load(path)
    state, digest = game.state, hashlib.sha256(data).hexdigest()[:16]
    loaded = digest, state.seed, state.draw, state.moves, state.score, open_saved(path).status
    assert loaded == STORED[path.name]
    assert encoded(game, overview_of(data).saved) == data


def test_the_stored_games_hold_every_kind_of_event():
    kinds = {type(event) for name in STORED for event in load(REPLAYS / name).events}
    assert kinds == set(Event.__args__)
