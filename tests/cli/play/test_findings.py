"""Par, the cause of a loss and hints that have peeked, as the player meets them."""

import re

import pytest

from klondike import Game, solve
from klondike.engine.game import replayed
from tests.cli.invoke import invoke
from tests.cli.player import (
    ESCAPE,
)
from tests.cli.table import (
    NEARLY_WON,
    QUIET,
    cards_in,
    messages,
    on_file,
    play,
    play_lost_game,
    saved_games,
)
from tests.solver.support import needs_speed
from tests.support import cases, played, position

LOST = cases("losing-moves")[0]
BLUNDER = cases("losing-moves")[2]
CAUSE = "QH onto KC lost the game"
PAR = r"The best possible score is 40\."


def test_a_win_shows_at_once_and_par_follows():
    player = play(NEARLY_WON).press("a", think=False)
    win, par = messages(player)
    assert re.search(r"You won.* 40 .*1 move\. N deals again", win)
    assert par == ""
    assert messages(player.think())[0] == win
    assert re.fullmatch(PAR, messages(player)[1])
    assert player.fits


@pytest.mark.parametrize("theme", ["plain", "words"])
@pytest.mark.parametrize("flag", ["--score", "--no-score"])
def test_a_win_gives_the_players_own_count_of_moves_and_no_other(theme, flag):
    player = play(position("KH QS", stock="KS QH"), flag, theme=theme).burst("ddddd wf 1f wf 1f")
    assert player.shows("9 moves")
    assert not player.shows("length")
    assert player.shows("best possible score") == (flag == "--score")


@pytest.mark.parametrize(
    ("kind", "words"), [("proof", "at once.*no win"), ("stuck", "if stuck"), ("off", "never")]
)
def test_the_options_explain_each_kind_of_spoiler(kind, words):
    assert re.search(f"Tell a loss .*{words}", play(NEARLY_WON, "--dead-end", kind).press("o").text)


def test_a_stray_key_after_a_win_neither_hides_it_nor_unsays_par():
    player = play(NEARLY_WON).press("ah")
    assert re.match("You won.* 40 ", messages(player)[1])
    player.press("h", think=False).think(rounds=2).press(ESCAPE, think=False)
    assert re.search(PAR, player.text)


@needs_speed
def test_par_is_shown_only_once_it_is_final():
    player = play(100001, *QUIET).burst(*solve(100001).moves, think=False)
    shown = {messages(player)[1]}
    while player.is_thinking:
        shown.add(messages(player.think(rounds=1).resize(80, 24, think=False))[1])
    assert shown == {"", messages(player)[1]}
    assert player.shows("best possible score")


def test_a_key_does_not_wait_for_par():
    player = play(NEARLY_WON, *QUIET).press("a", think=False)
    assert player.is_thinking
    assert player.press("n", think=False).shows("Dealt seed")


@needs_speed
@pytest.mark.parametrize(
    ("seed", "max_nodes", "words"),
    [
        (42, 3000, r"best known score is \d+\."),
        (42, 30_000, r"best possible score is \d+\."),
    ],
)
def test_par_is_only_the_best_known_until_it_is_proved(seed, max_nodes, words):
    analysis = invoke("replay", on_file(Game(seed)), "--analyze", "--max-nodes", max_nodes).out
    assert re.search(words, " ".join(analysis.split()))


def test_a_dead_end_names_the_losing_move_and_no_better_one_unless_that_would_spoil():
    player = play(played(LOST), "--ascii")
    rows_with_cause = {frame[-3].strip() for frame in player.frames if CAUSE in frame[-3]}
    assert any(row.startswith(CAUSE) for row in rows_with_cause)
    assert cards_in(" ".join(rows_with_cause)) == {"QH", "KC"}
    assert messages(player)[1].startswith("Dead end")
    assert messages(play(played(LOST), "--dead-end", "stuck")) == ["", ""]


@pytest.mark.parametrize(("case", "said"), [(LOST, "Bad luck"), (BLUNDER, "A mistake")])
def test_a_dead_end_says_whether_it_was_a_mistake_or_bad_luck(case, said):
    player = play(played(case))
    assert messages(player)[0].startswith(said)
    assert player.fits


def test_a_finished_game_offers_the_review_and_no_moves():
    for player in (play(NEARLY_WON).press("a"), play_lost_game(4)):
        assert "V Review" in player.rows[-1]
        assert not re.search("Draw|Collect|Hint", player.rows[-1])
    assert "V Review" not in play(NEARLY_WON).rows[-1]


def test_hints_lead_a_lost_vegas_game_to_the_last_dollar_and_then_promise_no_more():
    player = play(100030, "--scoring", "vegas", "--passes", "unlimited").press("h")
    while hint := re.match(r"Hint: (\w+)", messages(player)[0]):
        assert re.search(r"\b5 (cards|reach) home", messages(player)[1])
        assert player.fits
        player.press(hint[1] + "h")
    assert saved_games()[-1].game.state.cards_home == 5
    assert "money can" not in messages(player)[1]
    assert "N deals again" in messages(player)[1]


def test_vegas_promises_money_only_while_a_card_can_still_go_home():
    player = play(100006, "--scoring", "vegas").press("d" * 8)
    assert "drawing past " in messages(player)[0]
    assert "money can still be won" in messages(player)[1]
    assert re.search("any more money.*U or Z", messages(player.press("d" * 16))[1])
    assert player.fits


@needs_speed
def test_a_hint_says_why_it_passes_up_an_obvious_move():
    game = replayed(Game(100025, draw=3).state, ["2f", "4f"])
    source = messages(play(game, "--ascii").press("h"))[1]
    assert re.search("hidden cards.*5C to column 6 loses", source)
    answer = invoke("play", "--resume", on_file(game), "--json", keys="h").objects[-1]
    assert "5C to column 6 loses" in answer["hint"]["reason"]


def test_a_pipe_hears_of_par_and_of_the_cause_of_a_loss():
    won = invoke("play", "--deal", on_file(NEARLY_WON), keys="a").out
    assert re.search(rf"won with 40 points in 1 move!.*\n.*{PAR}\n$", won)
    lost = invoke("play", "--seed", LOST["seed"], keys=LOST["moves"]).out
    assert re.search(rf"{CAUSE}.*\n.*bad luck", lost)
