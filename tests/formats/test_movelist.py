"""Games as plain lists of moves."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike import Rules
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
        ("# seed 100 001\nd", "not '100 001'"),
        ("# seed 100, 001 draw 1\nd", "not '100, 001'"),
        ("# seed 1-10\nd", "not '1-10'"),
        ("# seed 1 draw thre\nd", "'draw thre' may be a rule"),
        ("# seed 1 draw 3.5\nd", "not '3.5'"),
        ("# klondike seed 1 draw 1 passes\nd", "'passes' may be a rule"),
        ("# klondike seed 1 scoring casino\nd", "'scoring casino' may be a rule"),
        ("# seed 1 draw 1\n# draw 3\nd", "both draw 1 and draw 3"),
        ("# klondike seed 1 draw 1\n# draw 3\nd", "both draw 1 and draw 3"),
        ("# seed 1\n# seed 2\nd", "both seed 1 and seed 2"),
        ("# seed 1\nd\n# klondike seed 2 draw 1\nd", "another game starts on line 3"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(text, reason):
    assert reason in refusal(text.encode())


def test_a_heading_gives_the_game_its_rules():
    state = parse_game(b"# my best game yet\n# seed=42 draw3\n# Vegas\nd").state
    assert (state.seed, state.rules) == (42, Rules(3, 3, "vegas"))


@given(mutations(TEXT.encode()) | st.text().map(lambda text: f"# seed 1\n{text}".encode()))
@settings(max_examples=200)
def test_any_text_gives_only_our_errors(data):
    assert loads_or_is_refused_safely(data)


def test_a_letter_that_only_looks_like_one_of_a_rule_is_refused_in_a_heading():
    assert "'scor\u0131ng' may be a rule" in refusal("# seed 1 scor\u0131ng\nd".encode())


def test_a_no_break_space_does_not_hide_a_rule():
    assert parse_game("# seed 42\n# turn\xa03\nd d\n".encode()).state.draw == 3


def test_the_reason_below_a_verdict_gives_no_rule():
    text = "# seed 1 draw 3: unwinnable (0.01 s)\n# The game could be won at draw 1.\nd"
    assert parse_game(text.encode()).state.draw == 3
