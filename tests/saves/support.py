"""Games to save, and a second writer of the format that follows its documentation alone."""

import zlib

import msgpack
from hypothesis import strategies as st

from klondike import Game, MoveError
from klondike.saves.contents import Encoder
from klondike.saves.saved_game import SavedGame
from klondike.values.seeds import MAX_SEED
from tests.support import cases, played


def short_game():
    game = Game(1)
    for move in ["d", "d", "6f", "a"]:
        game.play(move)
    return game


def won_game():
    return played(cases("wins")[0])


def encoded(game, saved=1_800_000_000_000_000):
    return Encoder(game).encode(SavedGame(game), saved)


def wander(game, choices):
    """Play, collect, undo and redo as `choices` say, and yield after each."""
    for choice in choices:
        steps = [game.undo, game.redo, lambda: game.play("a")]
        steps += [lambda move=move: game.play(move) for move in game.legal_moves() * 2]
        try:
            steps[choice % len(steps)]()
        except MoveError:
            continue
        yield


choices = st.lists(st.integers(0, 999), min_size=10, max_size=80)
any_rules = st.fixed_dictionaries(
    {"draw": st.sampled_from([1, 3, 2, 24])},
    optional={
        "passes": st.none() | st.integers(1, 3),
        "scoring": st.just("vegas"),
        "pull_back": st.booleans(),
    },
)


@st.composite
def games(draw):
    seed = draw(st.integers(0, MAX_SEED) | st.sampled_from([0, 2**64, MAX_SEED]))
    game = Game(seed, **draw(any_rules))
    list(wander(game, draw(choices)))
    if draw(st.booleans()):
        game = Game.from_position(game.state)
        list(wander(game, draw(choices)))
    return game


@st.composite
def mutations(draw, data):
    """`data` with a few stretches replaced, by noise or by other stretches of itself."""
    places = st.integers(0, len(data))
    for _ in range(draw(st.integers(1, 3))):
        start, other, length = draw(places), draw(places), draw(st.integers(0, 6))
        new = draw(st.binary(max_size=4) | st.just(data[other : other + length]))
        data = data[:start] + new + data[start + length :]
    return data


def sealed(body, version=1):
    """A file with a true size and checksum around any bytes."""
    start = b"\x96" + msgpack.packb("klondike") + msgpack.packb(version)
    head = start + msgpack.packb((len(start) + 6 + len(body) + 6).to_bytes(4))
    return head + body + msgpack.packb(zlib.crc32(head + body).to_bytes(4))


def contents(game):
    """A game's overview and events, as any msgpack reader gives them."""
    return msgpack.unpackb(encoded(game))[3:5]


def forged(overview, events, version=1):
    return sealed(msgpack.packb(overview) + msgpack.packb(events), version)
