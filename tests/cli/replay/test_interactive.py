import pytest

from klondike.saves import load, open_saved, save
from tests.saves.support import short_game, won_game
from tests.support import KLONDIKE, cases, played

pytest.importorskip("termios")

from tests.cli.window import Window

RIGHT, LEFT, DOWN, HOME, END = (f"\x1b[{letter}" for letter in "CDBHF")


@pytest.fixture
def view(tmp_path):
    windows = []

    def view(game, *args, **options):
        save(game, tmp_path / "game")
        windows.append(Window("replay", tmp_path / "game", "--step", *args, **options))
        return windows[-1].wait("Q quit")

    yield view
    for window in windows:
        window.child.close(force=True)


def test_keys_step_jump_and_stop_at_the_ends(view):
    window = view(won_game()).wait("Move   0 of 241", "The deal", "The game was won")
    window.send(LEFT + RIGHT * 3 + LEFT).wait("Move   2 of", "Drew 4♥")
    window.send(DOWN).wait("Move  12 of")
    window.send(END + RIGHT).wait("Move 241 of", "Score 565", gone="P play on")
    window.send("p" + HOME + "F").wait("Move   1 of")
    window.resize(40, 10).wait("too small").resize(80, 23).wait("Move   1 of")
    assert window.send("q").finish() == 0
    assert window.is_cooked


def test_autoplay_runs_to_the_end_and_stops(view):
    window = view(short_game())
    window.send("++++a").wait("Move 4 of 4", "A autoplay")


def test_the_losing_move_is_marked_and_play_goes_on_from_there_in_a_new_file(
    view, tmp_path, games_dir
):
    game = played(cases("losing-moves")[0])
    window = view(game, "--at", 63).wait("Move 63 lost the game", "the losing move", "X")
    window.send("l").wait("Move  62 of", "Bad luck: Q♥ onto K♣")
    window.send("\r").wait("Better line").send("\x1b").wait(gone="Better line")
    window.send("e").wait("Move 120 of").send("\x1b[").wait("Move  62 of")
    window.send("p").wait("Moves 62", "Q Quit").send("d").wait("Moves 63")
    assert window.send("q").finish() == 0
    (new,) = games_dir.iterdir()
    assert load(new).moves == (*game.moves[:62], "d")
    assert load(tmp_path / "game").events == game.events


def test_the_graph_is_a_time_line_for_clicks_and_drags(view):
    window = view(short_game())
    x, y = window.find("Chance")
    window.click(x + 59, y).wait("Move 4 of 4")
    window.send(f"\x1b[<0;{x + 9};{y + 1}M").wait("Move 0 of 4")
    window.send(f"\x1b[<32;{x + 35};{y + 1}M").wait("Move 2 of 4")
    window.click(*window.find("stock")).click(*window.find("? help")).wait("The review")
    window.send("?").wait("Move 2 of 4")
    assert window.click(*window.find("Q quit")).finish() == 0


def test_v_reviews_the_game_in_play_and_comes_back_to_it(games_dir):
    window = Window("--seed", 1)
    try:
        window.wait("Q Quit").send("dd").wait("Moves 2").send("vb").wait("Move 1 of 2", "Q close")
        window.send("qd").wait("Moves 3", "Played with help", "Q Quit")
        window.send("vbbp").wait("Playing on from move 1").send("u")
        assert window.send("q").finish() == 0
    finally:
        window.child.close(force=True)
    saved = max(
        map(open_saved, games_dir.glob("*.klondike")), key=lambda each: each.game.state.moves
    )
    assert (saved.game.moves, saved.helped) == (("d", "d", "d"), True)


def test_a_spent_budget_marks_nothing(view):
    window = view(short_game(), "--max-nodes", 1).wait("Could not tell")
    assert "L loss" not in window.text


def test_a_dumb_terminal_gets_plain_ascii(view):
    window = view(short_game(), "--ascii", TERM="dumb")
    assert window.send("e").wait("Move 4 of 4").send("q").finish() == 0
    assert window.output.isascii()
    assert b"\x1b" not in window.output


def test_the_review_has_the_felt_too_and_play_goes_on_in_the_same_look(view):
    window = view(short_game(), "--four-colour", TERM="xterm-256color", columns=120, rows=35)
    assert window.send("f").wait("Move 1 of 4", "►").paper("stock") == "00875f"
    assert window.send("p").wait("Q Quit").send("d").wait("Moves 2").paper("stock") == "00875f"
    assert window.send("q").finish() == 0
    assert b"--four-colour" in window.output


@pytest.mark.parametrize("redirection", ["", ">/dev/tty"])
def test_a_game_from_a_pipe_takes_its_keys_from_the_terminal(redirection, games_dir):
    script = f'echo "# seed 1\nd d 6f" | "$@" replay - --step {redirection}'
    window = Window(command=["sh", "-c", script, "sh", *KLONDIKE])
    try:
        window.wait("Move 0 of 3").send("e").wait("Move 3 of 3")
        window.send("p").wait("Q Quit").send("d").wait("Moves 4")
        assert window.send("q").finish() == 0
        assert window.is_cooked
    finally:
        window.child.close(force=True)
    assert [load(file).moves for file in games_dir.glob("*.klondike")] == [("d", "d", "6f", "d")]
