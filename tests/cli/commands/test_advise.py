import json
from pathlib import Path

import pytest

from klondike import Game, solve
from klondike.formats.json_output import state_json
from klondike.saves import open_saved
from tests.cli.advise.support import OPENING, Adviser, showing
from tests.cli.invoke import invoke
from tests.simulation.support import posix_only
from tests.support import klondike

BOARD = "".join(f"{'? ' * n}{card}\n" for n, card in enumerate(showing(Game(42))))


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
    monkeypatch.chdir(tmp_path)
    Path("board.txt").write_text(BOARD)


def test_a_board_gets_legal_moves_up_to_the_next_card_and_a_chance():
    (advice,) = invoke("advise", "board.txt", "--json", "--draw", 3).objects
    game = Game(42, draw=3)
    for number, move in enumerate(advice["moves"], 1):
        game.play(move)
        assert bool(showing(game)) == (number == len(advice["moves"]))
    assert game.state.moves
    assert 0 < advice["chance"] < 1


def test_first_moves_of_advice_on_lines_of_play_do_not_go_round_the_stock_for_ever():
    game = Game(42)
    for _ in range(24):
        game.play("d")
    while game.state.recycles < 3 and len(game.state.stock + game.state.waste) > 20:
        Path("line.json").write_text(json.dumps(state_json(game.state)))
        (advice,) = invoke("advise", "line.json", "--json").objects
        game.play(advice["moves"][0])
    assert game.state.recycles < 3


def test_an_answer_states_the_rules_that_were_used():
    rules = ("--draw", 3, "--no-pull-back")
    assert "Rules: draw 3 no-pull-back" in invoke("advise", "board.txt", *rules).out
    assert "No card may come back" in klondike("play", "--no-save", *rules).stdout


def test_the_words_name_no_card_that_was_not_seen():
    text = invoke("advise", "board.txt").out
    hidden = [card for column in Game(42).state.columns for card in column.down]
    assert "Chance of winning: about" in text
    assert not [card for card in (*hidden, *Game(42).state.stock) if card in text]


def test_with_every_card_known_the_advice_wins():
    (advice,) = invoke("advise", 42, "--json").objects
    game = Game(42)
    for move in advice["moves"]:
        game.play(move)
    assert (game.state.won, advice["chance"]) == (True, 1)


@pytest.mark.parametrize(("seed", "draw"), [(1, 1), (42, 3)])
def test_a_whole_game_is_played_by_telling_only_the_cards_that_show(seed, draw, tmp_path):
    game, told = Game(seed, draw=draw), set()
    with Adviser("--draw", draw, "--dir", tmp_path) as adviser:
        while not game.state.won:
            for card in [card for card in showing(game) if card not in told]:
                assert adviser.answer["ask"]
                told.add(card)
                adviser.send(card)
            assert (adviser.answer["ask"], adviser.answer["error"]) == (None, None)
            if not adviser.answer["moves"]:
                break
            game.play(move := adviser.answer["moves"][0])
            adviser.send(move)
            assert game.state.moves < 400
        assert adviser.answer["won"] == game.state.won
    # The advice may lose, but must not give up a game that can still be won.
    assert game.state.won or solve(game.state).verdict == "unwinnable"
    (file,) = tmp_path.glob("advised/*")
    assert open_saved(file, allow_followed=True).game.moves == game.moves


def test_a_game_is_kept_and_goes_on_under_its_own_rules(tmp_path):
    with Adviser("board.txt", "--follow", "--draw", 3, "--dir", tmp_path) as adviser:
        assert adviser.send("5f")["ask"] == "column 5"
    with Adviser("--resume", "--dir", tmp_path) as adviser:
        assert "in column 3" in adviser.send("9s")["error"]
    assert invoke("advise", "--resume", "--draw", 1, "--dir", tmp_path).is_refusal(2, "draw 3")
    assert invoke("advise", "--resume", "--dir", "none").is_refusal(1, "no unfinished game")


def test_two_programs_that_resume_one_game_both_keep_theirs_and_each_opens_by_its_file(games_dir):
    with Adviser("board.txt", "--follow") as first:
        first.send("5f")
    with Adviser("--resume") as one, Adviser("--resume") as other:
        one.send("jd")
        other.send("js")
    refusals = set()
    for file in list(games_dir.glob("advised/*")):
        with Adviser("--resume", file, "--no-save") as adviser:
            adviser.send("d")
            refusals.add(adviser.send("jd")["error"])
    assert refusals == {None, "JD cannot be there: it is in column 5"}


def test_a_followed_game_that_cannot_be_saved_goes_on_to_status_1():
    run = klondike("advise", "--dir", "board.txt", keys="8d td")
    assert (run.returncode, run.stderr.count("cannot save")) == (1, 1)
    assert "column 3" in run.stdout


@posix_only
def test_a_game_is_followed_in_a_terminal():
    from tests.cli.window import Window

    window = Window("advise").wait("Which card shows in column 1?")
    window.send(OPENING + "\r").wait("Chance of winning")
    window.send("5f").wait("Which card turned up in column 5?")
    window.send("js").wait("turning up J♠").send("\x7fjd").wait("turning up J♦").send("q")
    assert window.finish() == 0
    assert b"klondike advise --resume" in window.output
    assert window.is_cooked
