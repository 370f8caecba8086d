import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike import Game, Rules
from klondike.advice.analysis import analyze
from klondike.advice.dead_ends import VerdictCache
from klondike.cli.commands.play.messages import standing
from klondike.cli.commands.play.panels import help_screen
from klondike.cli.commands.play.screen import game_screen
from klondike.cli.commands.play.session import Session
from klondike.cli.render.display import Display, width_of
from klondike.cli.settings import Settings
from tests.support import cases, played, position

LOST_AT_4 = next(case for case in cases("losing-moves") if case["losing_move"] == 4)
STUCK = next(case for case in cases("positions") if case["stuck"])


def press(session, keys):
    for key in keys:
        session.press(key)
        session.settle()
    return session


def lost_game(moves, **options):
    return played(LOST_AT_4 | {"moves": " ".join(LOST_AT_4["moves"].split()[:moves])}, **options)


@settings(max_examples=40)
@given(
    st.text(st.sampled_from("1234567wfbcdsaureot\x1b") | st.characters(exclude_characters="hHzZ"))
)
def test_any_keys_are_safe_and_the_screen_always_fits(keys):
    session = Session(Game(1), Settings(dead_ends="stuck", seeds_in_order=True))
    for key in "6f7f" + keys:
        before = session.game.state
        session.press(key)
        assert (
            not session.error
            or key.isspace()
            or (session.game.state, session.picked) == (before, "")
        )
        lines = game_screen(session, Display(unicode=False), (80, 24))
        assert len(lines) == 24
        assert max(map(width_of, lines)) <= 80
        assert Display().text(lines).isascii()


def test_the_tallest_column_and_the_longest_figures_fit_80_by_24():
    run = "KS QH JS TH 9S 8H 7S 6H 5S 4H 3S 2H AS"
    rest = "3H 5H 7H 9H JH KH 2S 4S 6S 8S TS QS"
    game = Game.from_position(position(f"8C 9C TC JC QC KC | {run}", stock=rest), seed=10**20)
    session = press(Session(game, Settings(dead_ends="off")), "1")
    session.bests[game.state.rules] = 1000
    lines = game_screen(session, Display(), (80, 24))
    rows = Display().text(lines).splitlines()
    assert len(rows) == 24
    assert max(map(len, rows)) <= 80
    assert [row[7:12].strip("()━ ") for row in rows[8:21]] == Display().spell(run).split()
    assert "x6" in rows[7]


@pytest.mark.parametrize("rules", [Rules(), Rules(24, 10**9, "vegas", pull_back=False)])
def test_help_fits_the_smallest_window(rules):
    lines = help_screen(rules, Display(), (69, 20))
    assert len(lines) <= 20
    assert max(map(width_of, lines)) <= 69


@pytest.mark.parametrize(
    ("mode", "dead_end", "verdict"),
    [("proof", True, "unwinnable"), ("stuck", True, None), ("off", False, None)],
)
def test_a_stuck_game_is_a_dead_end_unless_turned_off(mode, dead_end, verdict):
    session = Session(played(STUCK), Settings(dead_ends=mode))
    session.settle()
    assert (session.assessment.dead_end, session.assessment.verdict) == (dead_end, verdict)
    assert ("stuck" in standing(session)) == dead_end


def test_an_undo_says_which_move_it_took_back():
    session = press(Session(Game(1), Settings(dead_ends="off")), "6fu")
    assert session.news == "Took back: AH home"


def test_no_spoilers_under_stuck():
    session = press(Session(lost_game(4), Settings(dead_ends="stuck")), "h")
    assert (session.assessment.dead_end, standing(session)) == (False, "")
    assert not session.hint.peeked


@pytest.mark.parametrize("draw", [1, 3])
def test_following_fair_hints_comes_to_an_end(draw):
    session = Session(Game(100002, draw=draw), Settings(dead_ends="off"))
    while press(session, "h").hint and session.game.state.moves < 1000:
        assert not press(session, session.hint.move).error
    assert 10 < session.game.state.moves < 1000


def test_a_verdict_goes_with_the_position_that_it_was_about():
    session = press(Session(lost_game(3), Settings()), " ")
    assert session.assessment.verdict == "winnable"
    for key in LOST_AT_4["moves"].split()[3]:
        session.press(key)
    assert session.assessment.verdict is None
    assert "Still thinking" in standing(session)
    session.settle()
    assert "can no longer be won" in standing(session)


def test_a_spent_budget_is_said_to_be_one_and_is_no_dead_end():
    session = press(Session(Game(101415, draw=3), Settings(), VerdictCache(max_nodes=1)), "z")
    assert (session.assessment.verdict, session.assessment.dead_end) == ("unknown", False)
    assert "could not tell" in standing(session)
    assert "could not tell" in session.error


@pytest.mark.parametrize("limit", [7, 6, 0])
def test_z_goes_on_in_the_same_game_even_beyond_the_undo_limit(limit):
    session = Session(lost_game(10, undo_limit=limit), Settings(undo_limit=limit))
    began = session.saved.began
    press(session, "z")
    assert (session.game.state.moves, session.assessment.verdict) == (3, "winnable")
    assert session.news.startswith("Took back 7 moves, to before the losing one")
    assert (session.saved.began, session.helped) == (began, True)


def test_keys_typed_during_z_wait_for_it_and_escape_gives_it_up():
    for keys, moves in (("zr", 4), ("zr\x1b", 10)):
        session = Session(lost_game(10), Settings())
        for key in keys:
            session.press(key)
        session.settle()
        assert session.game.state.moves == moves


def test_n_deals_only_winnable_games_when_asked():
    only_winnable = Settings(winnable_only=True, seeds_in_order=True)
    assert press(Session(Game(100001), only_winnable), "n").game.state.seed == 100003


def test_a_player_who_wants_no_spoilers_hears_of_a_stuck_game_after_seeing_the_stock():
    assert Session(Game(50135, draw=3), Settings(dead_ends="stuck")).assessment.dead_end
    session = Session(Game(50135, draw=3), Settings(dead_ends="stuck", in_terminal=True))
    assert press(session, "h").hint.move == "d"
    assert not press(session, "d" * 7).assessment.dead_end
    assert press(session, "d").assessment.dead_end
    assert press(session, "d").assessment.dead_end


def test_finding_the_better_move_after_a_dead_end_is_no_help():
    session = Session(lost_game(3), Settings(in_terminal=True))
    press(session, LOST_AT_4["moves"].split()[3])
    line = analyze(session.game).winning_moves
    press(session, "u")
    for move in line:
        session.press(move)
    assert (session.game.state.won, session.helped) == (True, False)


@pytest.mark.parametrize(("dead_ends", "helped"), [("proof", True), ("stuck", False)])
def test_a_hint_is_help_only_if_it_saw_hidden_cards_and_the_screen_says_so(dead_ends, helped):
    session = press(Session(Game(1), Settings(in_terminal=True, dead_ends=dead_ends)), "h")
    assert ("with help" in Display().text(game_screen(session, Display(), (80, 24)))) == helped


@pytest.mark.parametrize(
    ("in_terminal", "pasted", "helped"),
    [(True, False, False), (True, True, True), (False, False, True)],
)
@pytest.mark.parametrize("key", ["a", "e"])
def test_moves_are_help_if_they_are_pasted_or_piped(key, in_terminal, pasted, helped):
    game = Game.from_position(position("KS QH", "KH QS"))
    session = Session(game, Settings(in_terminal=in_terminal))
    session.press(key, pasted=pasted)
    session.settle()
    assert (game.state.won, session.helped) == (True, helped)


def test_a_loss_that_was_reported_is_a_dead_end_until_it_is_taken_back():
    session = press(Session(lost_game(4), Settings()), "d")
    assert (session.saved.status, session.game.is_stuck()) == ("dead-end", False)
    assert press(session, "u").saved.status == "dead-end"
    assert press(session, "u").saved.status == "playing"
    assert press(Session(lost_game(4), Settings(dead_ends="off")), "d").saved.status == "playing"
