import pytest

from klondike import Game, MoveError
from klondike.errors import AmbiguousMoveError
from klondike.events import Collected, Swept, TurnedUp
from tests.support import cards, cases, played, position, position_of


def game_at(*columns, **piles):
    return Game.from_position(position(*columns, **piles))


@pytest.mark.parametrize("case", cases("positions"), ids=lambda case: str(case["seed"]))
def test_games_agree_with_another_implementation(case):
    game = played(case)
    assert game.state.position == position_of(case["position"])
    assert game.state.score == case["score"]
    assert sorted(game.legal_moves()) == sorted(case["legal"])
    assert game.is_stuck() == case["stuck"]


@pytest.mark.parametrize("case", cases("wins"), ids=lambda case: str(case["seed"]))
def test_a_win_has_its_score_and_ends_the_game(case):
    game = played(case)
    assert (game.state.won, game.state.score, game.legal_moves()) == (True, case["score"], [])
    for action in (lambda: game.play("bs1"), game.undo):
        with pytest.raises(MoveError, match="won"):
            action()


def test_the_part_of_a_run_that_fits_is_moved():
    game = game_at("KS QH JS", "KC", stock="KH QS")
    game.play("12")
    assert [column.up for column in game.state.columns[:2]] == [cards("KS"), cards("KC QH JS")]


def test_draw_three_turns_fewer_at_the_end_and_recycles_in_order():
    game = game_at(stock="TS JS QS KS", draw=3)
    seen = []
    for _ in range(4):
        game.play("d")
        seen.append((" ".join(game.state.waste), game.state.score))
    assert seen == [("TS JS QS", 0), ("TS JS QS KS", 0), ("", -20), ("TS JS QS", -20)]


def test_collect_is_one_move_that_takes_newly_turned_cards_and_never_draws():
    game = game_at("QS | TS", waste="JS", stock="KS")
    assert game.play("a") == (
        Collected(),
        Swept(0, "TS"),
        TurnedUp(0, "QS"),
        Swept("waste", "JS"),
        Swept(0, "QS"),
    )
    assert (game.state.moves, game.state.score, game.state.stock) == (1, 40, cards("KS"))


def test_a_card_from_home_needs_its_suit_only_when_two_fit():
    game = game_at("KS", "KD", stock="KH QH KC")
    with pytest.raises(AmbiguousMoveError, match="QC and QS"):
        game.play("b2")
    game.play("b1")
    assert (game.moves, game.state.score) == (("bd1",), -15)


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("1f", "KS cannot go home: QS goes next"),
        ("12", "KS cannot go on KH, which takes QC or QS"),
        ("34", "QH cannot go to an empty column"),
        ("41", "column 4 is empty"),
        ("w1", "the waste is empty"),
        ("d", "nothing to draw"),
        ("a", "nothing to collect"),
    ],
)
def test_a_refusal_names_the_cause_and_changes_nothing(move, reason):
    game = game_at("QS | KS", "KH", "JH | QH")
    with pytest.raises(MoveError, match=reason):
        game.play(move)
    assert len(game.events) == 1
