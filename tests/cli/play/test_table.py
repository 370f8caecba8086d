"""The mouse, the cursor, the panels, the clock and the window."""

import re

from klondike import Game, solve
from klondike.saves.contents import overview_of
from klondike.saves.recorder import Recorder
from klondike.saves.saved_game import SavedGame
from tests.cli.invoke import invoke
from tests.cli.player import BACKSPACE, ENTER, ESCAPE, LEFT, RIGHT, UP, Player
from tests.cli.table import (
    FINISH,
    QUIET,
    figure,
    lost_game,
    options_shown,
    picked,
    play,
    play_lost_game,
    preferences_file,
    review,
    saved_games,
    saved_moves,
)
from tests.support import cases, played, position

WIN = cases("wins")[5]


def test_a_whole_game_by_mouse_is_won():
    player = play(WIN["seed"], "--draw", 3, *QUIET)
    left, top = player.find("D stock")
    places = {"d": (left, top + 2), "w": (left + 11, top + 2), "f": (left + 32, top + 2)}
    places |= {str(n + 1): (left + 10 * n + 3, top + 8) for n in range(7)}
    for number, move in enumerate(WIN["moves"].split(), 1):
        if move[0] == "b":
            player.click((left + 32 + 10 * "cdhs".index(move[1]), top + 2))
            move = move[2:]
        player.burst(*(places[key] for key in move), think=False)
        assert figure(player, "Moves") == number
    assert player.shows("You won", f"Score {WIN['score']}")


def test_a_double_click_or_a_right_click_sends_a_card_to_a_column():
    board = position("KS", "KH | QH", "KD", "KC | QS JD", stock="JH QD")
    play(board, *QUIET, theme="felt").click("Q♥").click("Q♥").click("Q♠", right=True)
    assert saved_moves() == ("21", "42")


def test_a_double_click_makes_one_move_under_one_key():
    player = play(1, "--one-key", *QUIET, theme="felt")
    ace = player.find("A♥")
    assert (picked(player.click(ace).click(ace)), saved_moves()) == ("", ("6f",))


def test_every_word_of_the_key_line_can_be_clicked():
    player = play(1, *QUIET, columns=120, rows=35, theme="felt")
    for word, answer in (("Pick", "["), ("Home", "Nothing is picked"), ("Restart", "Started over")):
        assert player.click(word).shows(answer)
    for word, answer in (("Options", "Undo limit"), ("Stats", "No games yet")):
        assert player.click(word).shows(answer)
        assert player.click((0, 0)).shows("Q Quit")
        assert not player.shows(answer)
    assert player.click("Quit").status == 0


def test_no_mouse_neither_asks_for_clicks_nor_obeys_them():
    player = play(1, "--no-mouse", *QUIET).click("Collect").press("d")
    assert saved_moves() == ("d",)
    assert "?1000h" not in player.output


def test_the_cursor_picks_and_places_and_backspace_undoes():
    player = play(1, *QUIET, theme="felt")
    assert picked(player.press(LEFT * 3 + " ")) == "A♥"
    assert player.press(UP + ENTER).shows("A♥ home", "Moves 1 ")
    assert player.press(BACKSPACE).shows("Took back", "Moves 0 ")
    assert player.press("6f 7f\nd d ").shows("Moves 4 ", "Stock 22")
    assert picked(player) == ""


def test_a_refusal_names_the_cards_and_red_differs_from_black():
    player = play(1, *QUIET)
    assert (player.style("Q♥"), player.style("10♠")) == ("31;1", "1")
    assert player.press("12").shows("Q♥ cannot go on 10♠", "Moves 0")


def test_no_color_gets_none_and_marks_red_cards_otherwise():
    player = play(1, *QUIET, NO_COLOR="1")
    assert {style for y in range(24) for style in player.styles(y)} == {""}
    assert player.shows("(Q♥)")


def test_the_losing_move_is_announced_and_z_and_h_lead_back():
    player = play_lost_game(3)
    assert player.shows("Moves 3 ", "can be won.")
    assert player.press(lost_game(4).moves[-1]).shows("Moves 4 ", "can no longer be won", "U or Z")
    assert player.press("ddz").shows("Moves 3 ", "can be won.")
    assert player.press("h").shows("Hint: ", "hidden cards", "*╔")


def test_n_and_s_do_nothing_on_the_help_screen():
    player = play(1, *QUIET).press("d?")
    assert player.press("ns").shows("Esc goes back")
    assert player.press(ESCAPE).shows("Seed 1 ", "Moves 1 ")


def test_the_options_are_saved_and_a_rule_waits_for_the_next_deal():
    preferences_file().write_text("# mine\ndraw = 2\nfour-colour = true\n")
    player = play(1, "--no-four-colour", *QUIET, theme="felt")
    assert player.shows("Draw 2")
    assert player.press("o" + RIGHT).shows("next deal")
    assert options_shown(player.click("Theme"))["Theme"] == "plain"
    assert player.press(ESCAPE).shows("Draw 2", "╭")
    assert player.press("nd").shows("Draw 3", "Stock 21")
    player.quit()
    assert (
        preferences_file().read_text() == '# mine\ndraw = 3\nfour-colour = true\ntheme = "plain"\n'
    )
    assert player.shows("--no-four-colour")


def test_play_goes_on_after_a_bad_file_is_named():
    preferences_file().write_text("draw = 3\none-key = 7\n")
    assert Player("--seed", 1, *QUIET).shows("Ignored line 2", "not 7", "Draw 3")


def test_the_clock_goes_on_from_where_it_was_and_can_be_hidden(tmp_path):
    game, file = Game(1), tmp_path / "game"
    game.play("d")
    Recorder(file).write(SavedGame(game, seconds=3599))
    player = Player("--resume", file, *QUIET)
    assert player.shows("Time 59:59")
    assert player.wait(2.5).shows("Time 1:00:01")
    player.quit("dq")
    assert overview_of(file.read_bytes()).seconds == 3601
    assert not Player("--resume", file, "--no-clock", *QUIET).shows("Time")


def test_the_screen_offers_e_and_only_wins_at_a_terminal_count():
    invoke("--seed", 42, keys=" ".join(solve(42).moves))
    player = Player("--deal", FINISH, "--no-animation", theme="felt")
    assert player.shows("E finishes", "E Finish")
    assert player.click("Finish").shows("You won")
    assert player.press("sh").shows("Hint:")
    assert player.press("et").shows("1 (50%)", "Wins with help 1")
    (record,) = invoke("stats", "--json").objects[0]["by_rules"]
    assert [game["result"] for game in record["recent"]] == ["won", "helped"]
    assert re.search(r"Results +W h\n", invoke("stats").out)


def test_an_idle_window_saves_nothing_over_one_that_moved_on():
    play(1, "--scoring", "vegas").quit("dq")
    idle, busy = Player("--resume").wait(1.5), Player("--resume")
    assert idle.shows("Time 0:01")
    busy.quit("6fq")
    idle.quit()
    assert [saved.game.moves for saved in saved_games()] == [("d", "6f")]


def test_a_failed_save_warns_once_and_the_game_goes_on(tmp_path):
    (tmp_path / "file").touch()
    player = play(1, "--dir", tmp_path / "file" / "games", *QUIET)
    assert player.press("d").shows("Cannot save", "the game goes on")
    assert player.press("d").shows("Moves 2", "Drew")
    assert player.quit() == 1
    assert player.output.lower().count("cannot save") == 1
    assert player.shows("not on file")


def test_playing_on_from_a_replay_records_nothing_without_a_move(games_dir):
    player = review(played(cases("wins")[0]), "--at", 9, think=False).press("p", think=False)
    assert player.shows("H Hint")
    assert player.quit() == 0
    assert not games_dir.exists()
