"""The player's record, as it comes out of real games in a terminal."""

import re
import signal
import sys
from random import Random

import pytest

from klondike import Game, load, save, solve
from klondike.cli.commands.play.screen import game_screen
from klondike.cli.commands.play.session import Session
from klondike.cli.commands.play.speech import game_speech
from klondike.cli.render.display import CARD_NAME, Display
from klondike.cli.render.speech import Remark
from klondike.cli.settings import Settings
from klondike.saves import open_saved
from klondike.values.cards import DECK, SUITS
from tests.cli.invoke import invoke
from tests.solver.support import needs_speed
from tests.support import klondike, position

QUIET = ("--no-animation", "--ascii")
LOST_FOR_MONEY = "7f d d d d w6 76 7f 7f d d wf d d w4 24"


def record():
    (found,) = invoke("stats", "--json").objects[0]["by_rules"]
    return found


def results():
    return [game["result"] for game in record()["recent"]]


@pytest.fixture
def easy(tmp_path):
    """The flags for a deal that A wins, before or after a draw."""
    save(Game.from_position(position("KS QH", "KH QS", "KC", waste="KD")), tmp_path / "easy")
    return "--deal", tmp_path / "easy", *QUIET


def test_going_on_with_a_game_that_was_left_does_not_join_two_streaks(start, easy):
    for keys in ("aq", "dq", "aq"):
        start(*easy).send(keys).finish()
    start("--resume", *QUIET).send("dq").finish()
    assert (results(), record()["streak"]) == (["won", "not-won", "won"], 1)


@needs_speed
@pytest.mark.parametrize("from_play", [True, False], ids=["V", "replay --step"])
def test_winning_again_from_the_review_is_one_game_and_leaves_the_win_clean(start, from_play):
    line = solve(Game(42, draw=3, scoring="vegas").state).moves
    window = start("--seed", 42, "--draw", 3, "--scoring", "vegas", *QUIET)
    window.send("".join(line)).wait("You won")
    if from_play:
        window.send("v")
    else:
        window.send("q").finish()
        window = start("replay", "--step", ready="Q quit")
    window.send("ebp").wait("Played with help", "H Hint").send(line[-1])
    window.wait("You won", "Bankroll $208").send("q").finish()
    assert (results(), record()["balance"]) == (["won"], 208)
    assert [game["helped"] for game in invoke("games", "--json").objects[0]["games"]] == [
        False,
        True,
    ]


def test_z_beyond_the_undo_limit_costs_no_second_stake(start):
    window = start("--seed", 100006, "--scoring", "vegas", "--undo-limit", 3, *QUIET)
    window.send("d" * 26).wait("Dead end").send("z").wait("Took back", "Bankroll -$52")
    window.send("dq").finish()
    assert (record()["games"], record()["balance"]) == (1, -52)


def test_a_game_counts_though_its_moves_were_undone_before_any_save(start):
    window = start("--seed", 1, "--scoring", "vegas", *QUIET)
    window.send("d" * 20 + "u" * 20 + "n").wait("Seed 2", "Bankroll -$52").send("q").finish()
    assert (record()["games"], record()["balance"]) == (1, -52)


@pytest.mark.parametrize("moved_on_first", [False, True])
def test_a_hint_in_one_window_is_help_in_the_other(start, games_dir, moved_on_first):
    start("--seed", 1, *QUIET).send("dq").finish()
    hinted, playing = start("--resume", *QUIET), start("--resume", *QUIET)
    if moved_on_first:
        playing.send("6f").wait("Moves 2")
    hinted.send("h").wait("Hint:").send("q").finish()
    playing.send("d").wait("Played with help").send("q").finish()
    (file,) = games_dir.iterdir()
    assert (open_saved(file).helped, load(file).moves[-1]) == (True, "d")


def test_the_review_in_one_window_makes_the_winning_move_in_the_other_help(start, easy):
    start(*easy).send("3fq").finish()
    reviewing, playing = start("--resume", *QUIET), start("--resume", *QUIET)
    reviewing.send("v").wait("Q close")
    playing.send("a").wait("You won", "Played with help")
    assert results() == ["helped"]


def test_the_review_is_help_only_once_a_later_run_plays_on(start, games_dir):
    start("--seed", 1, *QUIET).send("dv").wait("Q close").child.kill(signal.SIGKILL)
    (file,) = games_dir.iterdir()
    assert open_saved(file).marks == (None, True)
    window = start("--resume", *QUIET)
    assert "with help" not in window.text
    window.send("d").wait("Played with help")
    assert open_saved(file).helped


def test_the_review_is_help_in_the_earlier_game_of_that_deal_too():
    session = Session(Game(42), Settings(in_terminal=True, dead_ends="off"))
    session.press("d")
    session.press("s")
    session.note_review()
    session.press("u")
    assert not session.helped
    session.press("d")
    assert (session.game.moves, session.helped) == (("d", "d"), True)


def test_help_in_a_branch_is_told_wherever_the_later_win_is(start, easy, games_dir):
    start(*easy).send("3fq").finish()
    (first,) = games_dir.iterdir()
    start("replay", "--step", ready="Q quit").send("p").wait("H Hint").send("q").finish()
    start("--resume", first, *QUIET).wait("Played with help").send("aq").finish()
    assert results() == ["helped"]
    assert "won with help" in invoke("games").out
    assert "\nWon with help: " in invoke("replay", first, "--share").out


def test_a_shared_win_says_whether_it_had_help(start, easy, tmp_path):
    clean, helped = tmp_path / "clean", tmp_path / "helped"
    start(*easy, "--save", clean).send("3faq").finish()
    start(*easy, "--save", helped).send("h").wait("Hint:").send("aq").finish()
    assert "\nWon with no clear mistake: " in invoke("replay", clean, "--share").out
    for more in ((), ("--at", 1)):
        assert "\nWon with help: " in invoke("replay", helped, "--share", *more).out
    compared = invoke("replay", clean, "--against", helped).out
    assert "First game. Won with no clear mistake: " in compared
    assert "Second game. Won with help: " in compared


@needs_speed
def test_a_dead_end_for_money_names_no_card_that_is_not_yet_drawn(start):
    flags = "--seed", 612212907, "--scoring", "vegas", "--no-save", "--ascii"
    window = start(*flags).send(LOST_FOR_MONEY).wait("Moves 16", "Bad luck", "lost the game")
    piped = klondike(*flags, keys=LOST_FOR_MONEY).stdout
    spoken = klondike(*flags, "--theme", "words", keys=LOST_FOR_MONEY).stdout
    assert "lost the game" in piped
    assert "lost the game" in spoken
    assert "8D" not in window.text + piped
    assert "eight of diamonds" not in spoken.lower()


@needs_speed
@pytest.mark.parametrize(
    ("seed", "rules"), [(100006, {"scoring": "vegas"}), (110, {"draw": 3, "passes": 2})]
)
def test_nothing_that_is_said_unasked_names_a_card_that_was_not_seen(seed, rules):
    rng, display = Random(seed), Display(unicode=False)
    session, seen, was_lost = Session(Game(seed, **rules), Settings(in_terminal=True)), set(), False
    while (moves := session.game.legal_moves()) and session.game.state.moves < 60:
        session.press(rng.choice([*moves, *moves, "u", "a"]))
        session.settle()
        state = session.game.state
        seen.update(state.waste, *(column.up for column in state.columns))
        seen.update(card for card in DECK if card.rank <= state.foundations[SUITS.index(card.suit)])
        was_lost |= bool(session.assessment.losing_move)
        rows = display.text(game_screen(session, display, (80, 24))).splitlines()[-3:]
        for remark in game_speech(session, display, "", "", None).remarks:
            rows.append(remark.words if isinstance(remark, Remark) else remark)
        named = {name[0] for name in CARD_NAME.finditer("\n".join(rows).replace("10", "T"))}
        assert named <= seen
    assert was_lost


@needs_speed
def test_par_is_the_same_wherever_it_is_given(start):
    """A larger budget finds a shorter win of this deal than a smaller one does."""
    flags, keys = ("--seed", 110, "--draw", 3), " ".join(solve(Game(110, draw=3).state).moves)
    screens = [
        klondike(*flags, keys=keys).stdout,
        klondike(*flags, "--theme", "words", keys=keys).stdout,
        start(*flags, *QUIET).send(keys).wait("least length").text,
        invoke("replay", "--at", 0, "--analyze").out,
    ]
    lengths = {re.search(r"least\s+length\s+(\d+)", text)[1] for text in screens}
    lengths.add(re.search(r"Par.*length (\d+)", invoke("replay", "--at", 0, "--share").out)[1])
    assert len(lengths) == 1


@pytest.mark.parametrize(
    ("theme", "term"), [("felt", "xterm"), ("plain", "dumb"), ("words", "xterm")]
)
@pytest.mark.parametrize(("command", "keys"), [("play", "6fda"), ("advise", "8dtd9sjhac5c9c5f")])
def test_a_move_is_on_file_before_anything_shows_it(start, tmp_path, command, keys, theme, term):
    """The program notes the moves in hand and those on file, whenever it draws or speaks."""
    script = tmp_path / "watch.py"
    script.write_text(WATCH)
    flags = ["--seed", 1] if command == "play" else []
    window = start(
        *(tmp_path / "notes", command, *flags, "--theme", theme),
        command=[sys.executable, str(script)],
        ready="",
        TERM=term,
    )
    window.until(lambda text: text.strip())
    for key in keys:
        window.send(key)
    notes = tmp_path / "notes"
    last = "3 3" if command == "play" else "1 1"
    window.until(lambda _: last[0] in notes.read_text())
    assert set(notes.read_text().splitlines()) <= {"0 0", "1 1", "2 2", last}


WATCH = """
import os, pathlib, sys
from klondike.cli import main
from klondike.cli.terminal.console import Terminal
from klondike.saves import SavedGame, open_saved

notes = open(sys.argv.pop(1), "w", buffering=1)
games, make = [], SavedGame.__init__

def noting_games(self, *args, **fields):
    make(self, *args, **fields)
    games.append(self)

def noting_moves(show):
    def shown(terminal, what):
        files = pathlib.Path(os.environ["KLONDIKE_DIR"]).rglob("*.klondike")
        on_file = sum(open_saved(file, allow_followed=True).game.state.moves for file in files)
        print(games[0].game.state.moves, on_file, file=notes)
        show(terminal, what)
    return shown

SavedGame.__init__ = noting_games
Terminal.draw, Terminal.speak = noting_moves(Terminal.draw), noting_moves(Terminal.speak)
main()
"""


def test_a_simulated_game_replays_by_its_seed_and_is_never_resumed_in_place(games_dir):
    klondike("simulate", "--seeds", 15, "--policy", "greedy", "--save-games", "all", "--jobs", 1)
    (file,) = (games_dir / "simulated").iterdir()
    data = file.read_bytes()
    assert invoke("replay", 15, "--keys").out == invoke("replay", file, "--keys").out != ""
    assert "same, move for move" in invoke("replay", file, "--against", 15).out
    for folder in (games_dir, file.parent):
        assert "no saved game of seed 15" in klondike("--resume", 15, "--dir", folder).stderr
    klondike("--resume", file, keys="u")
    assert file.read_bytes() == data
    assert invoke("replay", 15, "--json").objects[-1]["moves"] == load(file).state.moves - 1
