"""Saved games come back whole, and damaged or forged files are refused."""

import sys

import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike import Game, KlondikeError
from klondike.errors import SaveError
from klondike.formats.files import MAX_BYTES
from klondike.saves import load, save
from klondike.saves.contents import Encoder, overview_of
from klondike.saves.loading import parse_game
from klondike.saves.saved_game import SavedGame
from tests.saves.support import (
    choices,
    contents,
    encoded,
    forged,
    games,
    mutations,
    sealed,
    short_game,
    wander,
    won_game,
)
from tests.support import cases, played

WHOLE = encoded(short_game())


def refusal(data):
    with pytest.raises(KlondikeError) as caught:
        parse_game(data)
    return str(caught.value)


def loads_or_is_refused_safely(data):
    try:
        game = parse_game(data)
    except KlondikeError as error:
        message = str(error)
    else:
        return parse_game(encoded(game)).events == game.events
    return message.isprintable() and len(message) < 400


@given(games())
@settings(max_examples=60)
def test_a_game_comes_back_as_it_was_saved(game):
    loaded = parse_game(encoded(game))
    assert (loaded.events, loaded.state) == (game.events, game.state)


@given(choices, st.integers(1, 5))
@settings(max_examples=40)
def test_saving_as_play_goes_on_gives_the_same_bytes_as_saving_once(choices, batch):
    game = Game(1)
    encoder = Encoder(game)
    for step, _ in enumerate(wander(game, choices)):
        if step % batch == 0:
            encoder.encode(SavedGame(game), 0)
    assert encoder.encode(SavedGame(game), 0) == encoded(game, saved=0)


def test_an_undo_shortens_the_file():
    game = short_game()
    game.undo()
    assert len(encoded(game)) < len(WHOLE)


def test_the_file_is_one_msgpack_value_laid_out_as_documented():
    mark, version, _, overview, events, _ = msgpack.unpackb(WHOLE)
    assert (mark, version) == ("klondike", 1)
    assert overview == {"saved": 18 * 10**14, "moves": 4, "score": 45, "status": "playing"}
    assert events[0][:3] == ["g", {"draw": 1}, "1"]
    assert forged(overview, events) == WHOLE


def test_the_overview_tells_wins_and_dead_ends():
    stuck = played(next(case for case in cases("positions") if case["stuck"]))
    assert [overview_of(encoded(game)).status for game in (won_game(), stuck)] == [
        "won",
        "dead-end",
    ]


def test_a_file_cut_at_any_byte_is_called_cut():
    for size in range(1, len(WHOLE)):
        assert "cut short" in refusal(WHOLE[:size])


@pytest.mark.parametrize("flip", [0x01, 0x02, 0x20, 0x80, 0xFF])
def test_a_file_with_any_byte_altered_is_called_altered(flip):
    for place in range(len(WHOLE)):
        data = bytearray(WHOLE)
        data[place] ^= flip
        assert "altered" in refusal(bytes(data))


def test_bytes_after_the_end_are_refused():
    assert "altered" in refusal(WHOLE + b"\n")


@pytest.mark.parametrize("data", [bytes(100), b"hello\n", b"\x89PNG\r\n", msgpack.packb([1, 2])])
def test_a_foreign_file_is_called_foreign(data):
    assert "not a saved game" in refusal(data)


def test_a_newer_version_or_rule_is_named():
    overview, events = contents(short_game())
    assert "newer version of klondike: its format is version 2" in refusal(
        forged(overview, events, version=2)
    )
    events[0][1]["jokers"] = 2
    assert "rule 'jokers' needs a newer version" in refusal(forged(overview, events))


@pytest.mark.parametrize(
    ("rules", "stored"),
    [
        ({"draw": 3}, {"draw": 3}),
        ({"draw": 2}, {"draw": 2}),
        ({"scoring": "vegas"}, {"draw": 1, "passes": 1, "scoring": "vegas"}),
        ({"scoring": "vegas", "passes": None}, {"draw": 1, "passes": None, "scoring": "vegas"}),
        ({"pull_back": False}, {"draw": 1, "pull_back": False}),
    ],
)
def test_the_rules_are_stored_as_a_position_has_them(rules, stored):
    _, events = contents(Game(1, **rules))
    assert events[0][1] == stored


@pytest.mark.parametrize(
    "terms", [{"draw": 25}, {"passes": "3"}, {"scoring": "casino"}, {"recycles": -1}]
)
def test_a_rule_with_a_bad_value_is_refused(terms):
    overview, events = contents(short_game())
    events[0][1].update(terms)
    assert f"{next(iter(terms))} must be" in refusal(forged(overview, events))


def test_the_passes_used_before_a_game_began_are_kept():
    game = Game(1, draw=24, passes=3)
    for move in "ddd":
        game.play(move)
    assert parse_game(encoded(Game.from_position(game.state))).state.recycles_left == 1


def test_a_path_may_be_bytes(tmp_path):
    save(short_game(), bytes(tmp_path / "game"))
    assert load(bytes(tmp_path / "game")).events == short_game().events


@pytest.mark.parametrize("path", ["a\0b", b"a\0b", None, 0])
def test_what_cannot_name_a_file_is_refused(path):
    for call in (load, lambda path: save(short_game(), path)):
        with pytest.raises(SaveError, match="cannot be the name of a file"):
            call(path)


def test_a_overview_may_grow():
    overview, events = contents(short_game())
    assert parse_game(forged({**overview, "note": [1]}, events)).state == short_game().state


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ({"score": 900}, "its score is 900, but its events give 45"),
        ({"moves": 3}, "its number of moves is 3"),
        ({"status": "won"}, "claims that the game is won"),
        ({"saved": 2**63}, "not those of a saved game"),
    ],
)
def test_a_false_overview_is_refused(claim, reason):
    overview, events = contents(short_game())
    assert reason in refusal(forged(overview | claim, events))


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ([["m", "1", "f", "QH"]], "move 1 is illegal: QH cannot go home"),
        ([["d", "4H"], ["d", "KS"]], "move 2 is illegal"),
        ([["r"]], "move 1 is illegal"),
        ([["t", "2", "7H"]], "move 1 is illegal"),
        ([["m", "6", "f", "AH"]], "move 1 is illegal"),
        ([["m", "6", "f", "AH"], ["t", "6", "KS"]], "move 1 is illegal"),
        ([["\x1b[2J"]], r"tag '\x1b[2J' is unknown"),
    ],
)
def test_events_that_the_rules_do_not_give_are_refused(moves, reason):
    overview, events = contents(Game(1))
    assert reason in refusal(forged(overview, events + moves))


def test_a_file_cannot_pass_for_another_seed():
    overview, events = contents(short_game())
    events[0][2] = "2"
    assert "claims seed 2, but its cards are not" in refusal(forged(overview, events))


def test_a_seed_that_is_only_a_label_is_not_saved():
    game = Game.from_position(short_game().state, seed=1)
    assert parse_game(encoded(game)).state.seed is None


def test_a_deal_without_all_its_cards_is_refused():
    overview, events = contents(Game(1))
    events[0][4] = events[0][4][2:]
    assert "missing: 4H" in refusal(forged(overview, events))


@pytest.mark.parametrize("body", [b"", b"\xdd\x7f\xff\xff\xff", b"\x91" * 5000, b"\x80\x90\x00"])
def test_contents_that_claim_too_much_or_too_little_are_refused(body):
    assert refusal(sealed(body))


@pytest.mark.skipif(sys.platform == "win32", reason="needs a control character in a name")
def test_missing_empty_and_huge_files_are_refused_by_name(tmp_path):
    path = tmp_path / "odd\x1b[2J"
    with pytest.raises(SaveError, match=r"odd\\x1b\[2J: cannot be read"):
        load(path)
    path.touch()
    with pytest.raises(SaveError, match="the file is empty"):
        load(path)
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(SaveError, match="over the limit of 16 MB"):
        load(path)


def test_a_loaded_game_can_be_undone_within_its_limit(tmp_path):
    save(short_game(), str(tmp_path / "game"))
    assert load(str(tmp_path / "game")).undoable == 4
    assert load(tmp_path / "game", undo_limit=1).undoable == 1


@given(st.binary() | st.binary().map(sealed) | mutations(WHOLE))
@settings(max_examples=300)
def test_any_bytes_give_only_our_errors(data):
    assert loads_or_is_refused_safely(data)


@given(mutations(WHOLE[17:-6]))
@settings(max_examples=500)
def test_mutated_contents_under_a_true_checksum_give_only_our_errors(body):
    assert loads_or_is_refused_safely(sealed(body))


def test_any_field_of_any_type_gives_only_our_errors():
    oddities = [None, True, -1, 2**64 - 1, 1.5, "", "\x1b[2J", b"AS", [], [[]], {"": {}}]

    def variants(value):
        yield from oddities
        if isinstance(value, list | dict):
            for key in value if isinstance(value, dict) else range(len(value)):
                for item in variants(value[key]):
                    changed = value.copy()
                    changed[key] = item
                    yield changed

    overview, events = contents(short_game())
    assert all(loads_or_is_refused_safely(forged(odd, events)) for odd in variants(overview))
    assert all(loads_or_is_refused_safely(forged(overview, odd)) for odd in variants(events))
