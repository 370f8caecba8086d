"""Par, the cause of a loss and hints that have peeked, as the player meets them."""

import re

import pytest
from attrs import evolve

from klondike import Game, save, solve
from klondike.advice.hints import PassedUp
from klondike.advice.par import Par
from klondike.cli.commands.play.messages import hint_json
from klondike.cli.commands.play.options_panel import OptionsPanel
from klondike.cli.commands.play.screen import game_screen
from klondike.cli.commands.play.session import Session
from klondike.cli.render.display import Display
from klondike.cli.render.findings import against_par
from klondike.cli.settings import Settings
from klondike.engine.game import step_of
from klondike.values.moves import Move
from tests.cli.play.test_session import press
from tests.solver.support import needs_speed
from tests.support import cases, klondike, played, position

LOST = cases("losing-moves")[0]
BLUNDER = cases("losing-moves")[2]
CAUSE = "QH onto KC lost the game."
PAR = "The best possible is 40, and the least length 4."


def nearly_won():
    return Game.from_position(position("KS QH", "KH QS"))


def at_table(game, **settings):
    session = Session(game, Settings(in_terminal=True, **settings))
    session.settle()
    return session


def words(session):
    """The two rows under the board."""
    display = Display(unicode=False)
    rows = display.text(game_screen(session, display, (80, 24))).splitlines()
    assert max(map(len, rows)) <= 80
    return [row.strip() for row in rows[-3:-1]]


def test_a_win_shows_at_once_and_par_follows_with_the_way_of_counting():
    session = at_table(nearly_won())
    session.press("a")
    yours = "You won! You scored 40 in 1 move (length 4). N deals again, Q quits."
    assert words(session) == [yours, ""]
    session.settle()
    assert words(session) == [yours, f"{PAR} Each card collected counts."]


def test_par_says_how_it_counts_a_turn_of_the_waste():
    game = Game.from_position(position("KH QS", stock="KS QH"))
    for move in ["d", "d", "d", "d", "d", "wf", "1f", "wf", "1f"]:
        game.play(move)
    assert words(at_table(game))[1].endswith(". Waste turns do not count.")


def test_the_options_explain_each_kind_of_spoiler():
    for kind, words in [("proof", "at once.*no win"), ("stuck", "if stuck"), ("off", "never")]:
        display = Display()
        panel = OptionsPanel(at_table(nearly_won(), dead_ends=kind))
        assert re.search(f"Tell a loss .*{words}", display.text(panel.lines(display)))


def test_a_stray_key_after_a_win_neither_hides_it_nor_unsays_par():
    session = press(at_table(nearly_won()), "ah")
    assert words(session)[1].startswith("You won with 40 points")
    session.press("h")
    while session.thinking:
        assert session.assessment.par.optimal
        session.think()


@needs_speed
def test_par_is_shown_only_once_it_is_final():
    game = Game(100001)
    for move in solve(game.state).moves:
        game.play(move)
    session, shown = Session(game, Settings(in_terminal=True)), set()
    while session.thinking:
        session.think()
        shown.add(session.assessment.par)
    assert shown == {None, session.assessment.par}


def test_a_key_does_not_wait_for_par():
    session = at_table(nearly_won(), dead_ends="off")
    for key in "an":
        session.press(key)
    assert session.news.startswith("Dealt seed")


@pytest.mark.parametrize(
    ("proved", "said"),
    [
        ((False, False), "The best known is 725, and the least length 108 (best known)."),
        ((False, True), "The best possible is 725, and the least length 108 (best known)."),
        ((True, True), "The best possible is 725, and the least length 108."),
    ],
)
def test_par_is_only_the_best_known_until_it_is_proved(proved, said):
    assert against_par(Game(1), Par(108, 725, *proved)) == [said]


def test_a_dead_end_names_the_losing_move_and_no_better_one_unless_that_would_spoil():
    session = Session(played(LOST), Settings(in_terminal=True))
    while not session.assessment.losing_move:
        session.think()
    first, second = words(session)
    assert (first, second[:8]) == (CAUSE, "Dead end")
    assert words(at_table(played(LOST), dead_ends="stuck")) == ["", ""]


@pytest.mark.parametrize(("case", "said"), [(LOST, "Bad luck: "), (BLUNDER, "A mistake: ")])
def test_a_dead_end_says_whether_it_was_a_mistake_or_bad_luck(case, said):
    session = Session(played(case), Settings(in_terminal=True))
    session.settle()
    assert words(session)[0].startswith(said)


def test_a_finished_game_offers_the_review_and_no_moves():
    def keys(session):
        return Display().text(game_screen(session, Display(), (80, 24))).splitlines()[-1]

    for session in (press(at_table(nearly_won()), "a"), at_table(played(LOST))):
        assert "V Review" in keys(session)
        assert not re.search("Draw|Collect|Hint", keys(session))
    assert "V Review" not in keys(at_table(nearly_won()))


def test_hints_lead_a_lost_vegas_game_to_the_last_dollar_and_then_promise_no_more():
    session = press(at_table(Game(100030, scoring="vegas", passes=None)), "h")
    while session.hint:
        assert re.search(r"leads to 5 cards home|: 5 reach home; ", words(session)[1])
        press(session, session.hint.move + "h")
    assert session.game.state.cards_home == 5
    assert "money can" not in words(session)[1]
    assert "N deals again" in words(session)[1]


def test_vegas_promises_money_only_while_a_card_can_still_go_home():
    session = press(at_table(Game(100006, scoring="vegas")), "d" * 8)
    assert "drawing past " in words(session)[0]
    assert "money can still be won" in words(session)[1]
    assert "nor any more money. U or Z" in words(press(session, "d" * 16))[1]


def test_a_hint_says_why_it_passes_up_an_obvious_move():
    game = Game(1)
    obvious = step_of(game.state, Move("6f"))
    session = press(at_table(game), "h")
    session.hint = evolve(session.hint, passed_up=PassedUp(obvious.events, "loses"))
    assert words(session)[1] == "This hint has seen the hidden cards: AH home loses."
    assert hint_json(session.hint)["reason"].endswith("; AH home loses")


def test_a_pipe_hears_of_par_and_of_the_cause_of_a_loss(tmp_path):
    save(nearly_won(), tmp_path / "game")
    won = klondike("--resume", tmp_path / "game", keys="a").stdout
    assert f" You scored 40 in 1 move (length 4).\n {PAR}\n" in won
    lost = klondike("--seed", LOST["seed"], "--ascii", keys=LOST["moves"]).stdout
    assert f" {CAUSE}\n It was bad luck: " in lost


def test_the_screen_shows_both_with_no_further_key(start, tmp_path):
    save(nearly_won(), tmp_path / "game")
    start("--resume", tmp_path / "game").send("a").wait("You scored 40 in 1 move (length 4)", PAR)
    start("--seed", LOST["seed"], "--ascii").send(LOST["moves"]).wait("Bad luck", "Dead end")
