"""Play on a real pseudo-terminal: its modes, signals, escape sequences and locale."""

import json
import re
import shlex
import shutil
import signal
import sys

import pytest

from klondike.saves import load
from klondike.saves.contents import overview_of
from tests.support import KLONDIKE, cases

pytest.importorskip("termios")

WIN = cases("wins")[5]
QUIET = ("--dead-end", "off")
SHELL = ["bash", "--norc", "--noediting", "-i"]


def is_restored(window):
    pairs = [(b"?1049h", b"?1049l"), (b"?25l", b"?25h"), (b"?1000h", b"?1000l"), (b"?7l", b"?7h")]
    last = window.output.rindex
    return window.is_cooked and all(last(taken) < last(given) for taken, given in pairs)


def only_game(folder):
    (file,) = folder.glob("*.klondike")
    return load(file)


def test_a_whole_game_by_keys_is_won_saved_and_sets_the_best_score(start, games_dir):
    window = start("--seed", WIN["seed"], "--draw", 3)
    assert "Best" not in window.text
    window.send(WIN["moves"].upper()).wait("You won", f"Best {WIN['score']}", "N deals again")
    window.send("n").wait(f"Seed {WIN['seed'] + 1}", "Moves 0", f"Best {WIN['score']}")
    assert window.send("q").finish() == 0
    assert is_restored(window)
    assert only_game(games_dir).state.won
    assert f"klondike replay {WIN['seed']}" in window.text


def test_double_click_drag_and_buttons(start):
    window = start("--seed", 1, *QUIET)
    ace = window.find("A♥")
    window.click(*ace).wait("Picked A♥").click(*ace).wait("Sent A♥ home", "Moves 1")
    window.click(*window.find("Undo")).wait("Moves 0")
    window.drag(window.find("A♠"), window.find("♣  ╎")).wait("Sent A♠ home")
    window.click(*window.find("Collect")).wait("Collected A♥", "Moves 2")
    window.click(*window.find("New")).wait("Seed 2 ")


def test_the_right_button_and_a_moving_pointer_reach_the_game(start):
    window = start("--seed", 42, *QUIET)
    window.right_click(*window.find("8♦")).wait("Moves 1 ")
    x, y = window.find("9♣")
    window.send(f"\x1b[<0;{x + 1};{y + 1}M").wait("Picked 9♣")
    window.send(f"\x1b[<32;{x - 19};{y + 4}M").until(lambda _: window.find("9♣") == (x - 20, y + 3))


def test_arrows_enter_and_backspace_reach_the_game(start):
    window = start("--seed", 1, *QUIET)
    window.send("\x1b[D" * 3 + " ").wait("Picked A♥")
    window.send("\x1b[A\r").wait("Moves 1 ").send("\x7f").wait("Moves 0 ")


def test_special_keys_make_no_move_and_escape_acts_alone(start):
    window = start("--seed", 1, *QUIET)
    window.send("6").wait("Picked A♥", ">┏")
    window.send("\x1b").wait(gone="Picked")
    window.send("\x1b[A\x1b[D\x1bOA\x1b[15~\x1b[1;5D\x1b[24;9~\x1b[<64;12;13M\x1bOQ\x1b[1;3A")
    window.send("\x1b[200~# seed 1, draw 1\nd d\x1b[201~").wait("Stock 22")
    window.send("?").wait("collect every card").send("\x1b").wait("Moves 2 ", "Seed 1 ")


def test_a_resize_redraws_and_too_small_a_window_says_so(start):
    window = start("--seed", 1, *QUIET)
    window.resize(40, 10).wait("too small")
    window.resize(120, 40).wait("Q Quit", "A♠")


@pytest.mark.parametrize("env", [{"LANG": "C"}, {"LC_ALL": "C"}])
def test_a_locale_without_utf8_gets_ascii(start, env):
    window = start("--seed", 1, *QUIET, **env)
    window.send("6").wait("Picked AH")
    assert window.output.isascii()


def test_a_dumb_terminal_gets_a_board_after_each_move_and_no_escape_codes(start):
    window = start("--seed", 1, *QUIET, TERM="dumb", rows=60)
    assert window.send("ddq").finish() == 0
    assert re.findall(rb"Moves (\d)", window.output) == [b"0", b"1", b"2"]
    assert b"\x1b" not in window.output
    assert window.is_cooked


def test_ctrl_c_saves_the_keys_before_it_and_restores_the_terminal(start, games_dir):
    window = start("--seed", 1, *QUIET)
    assert window.send("dd\x03").finish() == 130
    assert is_restored(window)
    assert only_game(games_dir).moves == ("d", "d")
    assert "klondike play --resume 1" in window.text


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_restores_the_terminal(start, name):
    window = start("--seed", 1, *QUIET)
    window.child.kill(signal.Signals[name])
    assert window.finish() == 128 + signal.Signals[name]
    assert is_restored(window)


def test_a_crash_restores_the_terminal(start):
    broken = "import klondike.cli as c, klondike.engine.game as g; g.Game.undo = None; c.main()"
    window = start(*QUIET, command=[sys.executable, "-c", broken])
    assert window.send("u").finish() == 1
    assert is_restored(window)
    assert "TypeError" in window.text


@pytest.mark.skipif(not shutil.which("bash"), reason="needs a shell with job control")
def test_ctrl_z_gives_the_terminal_back_until_fg(start):
    window = start(command=SHELL, ready="ready>", PS1="ready>", HISTFILE="")
    window.send(shlex.join([*KLONDIKE, "--seed", "1", *QUIET]) + "\n").wait("Q Quit")
    window.send("\x1a").wait("Stopped")
    assert is_restored(window)
    window.send("fg\n").wait("Q Quit", gone="Stopped").send("d").wait("Moves 1")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs a shell with job control")
def test_the_clock_stands_still_during_ctrl_z(start, games_dir, tmp_path):
    # An hour passes for the program while it is stopped.
    flag, script = tmp_path / "an-hour-later", tmp_path / "play.py"
    script.write_text(
        "import os, time, klondike.cli\n"
        "real = time.monotonic\n"
        f"time.monotonic = lambda: real() + 3600 * os.path.exists({str(flag)!r})\n"
        "klondike.cli.main()\n"
    )
    window = start(command=SHELL, ready="ready>", PS1="ready>", HISTFILE="")
    window.send(shlex.join([sys.executable, str(script), "--seed", "1", *QUIET]) + "\n")
    window.wait("Q Quit").send("d").wait("Moves 1 ", "Time").send("\x1a").wait("Stopped")
    flag.touch()
    window.send("fg\n").wait("Q Quit", gone="Stopped").send("dq").wait("Saved 2 moves")
    (file,) = games_dir.glob("*.klondike")
    assert overview_of(file.read_bytes()).seconds < 3600


def test_a_kill_leaves_a_whole_file_at_most_one_move_behind(start, games_dir):
    window = start("--seed", 1, *QUIET)
    for moves in range(1, 8):
        window.send("d").wait(f"Moves {moves} ")
    window.child.kill(signal.SIGKILL)
    window.finish()
    assert only_game(games_dir).state.moves in (6, 7)


def test_keys_from_a_terminal_work_with_the_output_in_a_pipe(start):
    window = start("-c", f"{shlex.join(KLONDIKE)} --seed 1 | cat", command=["sh"])
    assert window.send("6f").wait("Score 15").send("q").finish() == 0
    assert b"\x1b" not in window.output


def test_json_in_a_terminal_reads_lines(start):
    window = start("--seed", 1, "--json", *QUIET, ready='"moves": 0', columns=600)
    assert window.send("d\nq\n").finish() == 0
    lines = [row for row in window.screen.display if row.startswith("{")]
    assert [json.loads(line)["moves"] for line in lines] == [0, 1]
