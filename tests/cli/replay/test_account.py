"""The account of luck and choices, and wasted passes, wherever a player meets them."""

import re

import pytest

import klondike
from klondike.engine.game import replayed
from tests.advice.games import (
    careless_then_unlucky,
    drawn_past_the_win,
    gamble,
    unlucky,
    won_after_passes,
)
from tests.cli.invoke import invoke
from tests.cli.table import analysis, analysis_json, on_file, play, review
from tests.solver.support import needs_speed
from tests.support import position

pytestmark = needs_speed

GAMES = {
    "mistake": gamble("wf"),
    "good luck": gamble("w4", "14"),
    "careless": careless_then_unlucky(),
    "won": won_after_passes(0),
    "vegas": gamble("w4", "14", scoring="vegas"),
    "vegas lost": drawn_past_the_win(scoring="vegas"),
}


def shared(game):
    return invoke("replay", on_file(game), "--share").out


@pytest.mark.parametrize("name", GAMES)
def test_the_account_adds_up(name):
    found = analysis_json(GAMES[name])
    assert len(found["costs"]) == len(found["chances"]) - 1 == GAMES[name].state.moves
    assert min(found["costs"]) >= 0
    assert found["account"]["choices"] == pytest.approx(-sum(found["costs"]))
    accounts = [(found["account"], found["chances"])]
    if "vegas" in name:
        accounts.append((found["dollar_account"], found["dollars"]))
    else:
        assert found["dollars"] is found["dollar_account"] is None
    for account, values in accounts:
        assert (account["start"], account["end"]) == (values[0], values[-1])
        assert values[0] + account["luck"] + account["choices"] == pytest.approx(values[-1])


@pytest.mark.parametrize("name", GAMES)
def test_the_rounded_figures_that_are_shared_add_up(name):
    *_, graph, account = re.findall(r"(?m)^(?:Chance|Money|Deal) .*", shared(GAMES[name]))
    start, choices, luck = map(int, re.findall(r"-?\d+", account.replace("$", "")))
    assert start + choices + luck == int(re.sub("[$%]", "", graph.split()[-1]))


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (gamble(), "This deal gave you 42%."),
        (
            gamble("wf"),
            "This deal gave you 42%. Your choices cost 42 points, and the cards cost nothing.",
        ),
        (
            gamble("w4"),
            "This deal gave you 42%. Your choices cost nothing, and the cards cost nothing, "
            "which left 42%.",
        ),
        (
            gamble("w4", "14"),
            "This deal gave you 42%. The cards added 58 points, and your choices cost nothing.",
        ),
        (
            drawn_past_the_win(scoring="vegas"),
            "This deal was worth -$37. Your choices cost $15, and the cards cost nothing, "
            "which left -$52.",
        ),
    ],
    ids=["no move", "mistake", "unfinished", "good luck", "vegas"],
)
def test_the_review_opens_with_the_account_in_print_and_on_the_screen(game, words):
    assert analysis(game).startswith(words)
    assert review(game).shows(words)


def test_a_loss_is_split_between_the_choices_and_the_cards():
    game = careless_then_unlucky()
    for move in ["d", "d", "wf", "d", "wf", "wf", "2f", "d"]:
        game.play(move)
    split = re.match(
        r"This deal gave you (\d+)%\. Your choices cost (\d+) points of that, "
        r"and the cards cost the other (\d+)\.",
        analysis(game),
    )
    assert int(split[1]) == int(split[2]) + int(split[3])


def test_two_games_are_compared_with_an_account_of_each():
    games = "replay", on_file(gamble("wf")), "--against", on_file(gamble("w4", "14"))
    assert re.findall(r"our\s+choices\s+cost\s+(\w+)", invoke(*games).out) == ["42", "nothing"]
    (found,) = invoke(*games, "--json").objects
    assert [each["account"]["choices"] for each in found["games"]] == [-0.417, 0]


def test_under_vegas_the_graph_is_in_dollars_and_ends_at_the_balance():
    game = GAMES["vegas lost"]
    assert klondike.review(game).dollars == [-37, -37, game.state.score]
    assert re.search(r"Money -\$37 \S+ -\$52", analysis(game))
    assert "Deal -$37, choices -$15, luck $0." in shared(game)
    assert review(game).press("]").shows("Money", "-$37 to -$52", "cost about $15")


@pytest.mark.parametrize(("game", "is_luck"), [(unlucky(), True), (careless_then_unlucky(), False)])
def test_a_loss_is_called_bad_luck_only_if_the_choices_cost_little(game, is_luck):
    player = play(game.state_at(0)).burst(*game.moves)
    assert player.shows("lost the game")
    texts = [player.prose, player.press("vl").prose, analysis(game), shared(game)]
    assert klondike.review(game).judged_losing_move.grade == "hindsight"
    assert ["bad luck" in text.lower() for text in texts] == [is_luck] * len(texts)
    # Nor may the words show for a moment, while the review is still at work.
    assert ("bad luck" in player.output.lower()) == is_luck


@pytest.mark.parametrize(("passes", "words"), [(1, "a pass"), (3, "3 passes")])
def test_wasted_passes_are_one_key_moment_with_their_cost(passes, words):
    game = won_after_passes(passes)
    wasted = analysis_json(game)["costly_moves"][0]
    assert (wasted["move"], wasted["passes"], wasted["points_lost"]) == (3, passes, 20 * passes)
    moment = f"Costly: {words} through the stock with no play cost {20 * passes} points of score."
    assert analysis(game).count("Costly") == 1
    assert f"Move 3. {moment}" in analysis(game)
    assert review(game).press("]").shows(moment)


def test_wasted_passes_count_in_a_game_that_was_not_won():
    assert "Costly: 2 passes" in analysis(won_after_passes(2).branch(8))


@pytest.mark.parametrize(
    "game",
    [
        won_after_passes(0),
        replayed(position("KH QS", stock="KS QH", scoring="vegas", passes=None), ["d"] * 8),
        replayed(position("KH QS", stock="QH KS"), ["d", "d", "d", "d", "wf"]),
    ],
    ids=["a first look", "a pass that is free", "a pass to reach a card"],
)
def test_other_passes_are_not_wasted(game):
    assert "no play" not in analysis(game)
