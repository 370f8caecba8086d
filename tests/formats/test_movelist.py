import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike.formats import movelist
from klondike.saves.loading import parse_game
from tests.saves.support import games, mutations, short_game
from tests.saves.test_contents import loads_or_is_refused_safely, refusal

TEXT = "# klondike seed 1 draw 1\nd d 6f a"


def test_the_text_is_a_comment_and_then_keys():
    assert movelist.write(short_game()) == TEXT


@given(games())
@settings(max_examples=30)
def test_a_game_comes_back_from_its_text(game):
    assert parse_game(movelist.write(game).encode()).events == game.events


@pytest.mark.parametrize(
    "data",
    [
        b"# seed 1\ndd6fa",
        b"\r\n#Seed: 1\r\n\r\n D, D,\t66 # draw 3 was no help\r\nA",
        b"# my game\n# klondike play --seed 1 --draw 1\nd d 6f a\n# seed 2 is next",
        b"> # seed=1\n> d d\n> 6f a\n",
        f"```text\n{TEXT}\n```\n".encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-8-sig"),
    ],
)
def test_a_list_is_read_as_people_paste_it(data):
    assert parse_game(data).events == short_game().events


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("d d 6f", "needs its seed"),
        ("# seed 1\nd\nd 1f", "move 3, on line 3, is illegal: QH cannot go home"),
        ("# seed 1\nd oops", "'oops' is not a move"),
        ("# seed 1 draw 25\nd", "draw must be a whole number from 1 to 24"),
        ("# seed -1\nd", "a seed is a whole number"),
        ("# seed 100,003\nd", "not '100,003'"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(text, reason):
    assert reason in refusal(text.encode())


@given(mutations(TEXT.encode()) | st.text().map(lambda text: f"# seed 1\n{text}".encode()))
@settings(max_examples=200)
def test_any_text_gives_only_our_errors(data):
    assert loads_or_is_refused_safely(data)
