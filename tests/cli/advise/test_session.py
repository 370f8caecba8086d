"""Following a game at a terminal, card by card."""

import re
from pathlib import Path

import pytest

from klondike import Game, load
from klondike.engine.game import replayed
from klondike.errors import SaveError
from tests.cli.advise.support import OPENING, showing
from tests.cli.invoke import invoke
from tests.cli.player import (
    ENTER,
    Player,
)
from tests.cli.table import (
    CARD_NAME,
    NEARLY_WON,
    RUN,
    both_themes,
    cards_in,
    on_file,
    saved_games,
    saved_moves,
    table_rows,
)
from tests.support import position

# Seed 42 shows 8D TD 9S JH AC 5C 9C.


def type_in(player, keys):
    """Press keys, without the spaces between them and without waiting for advice."""
    return player.press(keys.replace(" ", ""), think=False)


def typed(keys, *flags, **options):
    return type_in(Player("advise", *flags, think=False, **options), keys)


def followed_game():
    """Return the game that was saved last, as its file has it."""
    return saved_games()[-1].game


def known_after(keys):
    """Return what is known of a game after `keys`, and check that the screen shows the same."""
    player = typed(keys)
    assert table_rows(player)[:-1] == table_rows(typed("", "--resume"))[:-1]
    return followed_game().known


def board_file(tmp_path, lines):
    (tmp_path / "board").write_text("\n".join(lines))
    return tmp_path / "board"


def known_waste():
    game = followed_game()
    return [None if card in game.unknown else card for card in game.state.waste]


def test_a_card_is_two_keys_and_ten_may_be_three():
    board = known_after("8d 10D 9♠ jh 1c 5c 9c")
    assert [column.up for column in board.position.columns] == [
        column.up for column in Game(42).state.columns
    ]
    assert len(board.unknown) == 45


@pytest.mark.parametrize(
    ("keys", "place"),
    [
        ("d 9s", "in column 3"),
        ("5f ac", "home"),
        ("d kh d kh", "in the waste"),
        ("d kh u 5f kh", "in the stock"),
        ("5f jd u d jd", "face down in column 5"),
    ],
)
def test_a_card_that_cannot_be_there_is_refused_with_where_it_is(keys, place):
    player = typed(OPENING + keys)
    assert re.search(rf"cannot be there.* is {place}", player.text)
    assert player.shows("Which")


@pytest.mark.parametrize(
    "keys",
    ["5f jh jd", "5f jsx jd", "5f 2x jd", "5f 2z jd", "dx 5f jd", "5f js u r x jd", "x9c 5fjd"],
)
def test_a_slip_is_taken_back(keys):
    assert known_after(OPENING + keys) == known_after(OPENING + "5f jd")


def test_an_old_slip_is_mended_without_typing_the_later_cards_again():
    mended = known_after(OPENING + "5f js d kh d qd uu x jd rr")
    assert mended == known_after(OPENING + "5f jd d kh d qd")


def test_cards_stay_known_after_an_undo():
    player = typed(OPENING + "5f jd d kh uu")
    board = followed_game().known
    assert (board.position.columns[4].down[-1], board.position.stock[0]) == ("JD", "KH")
    assert len(board.unknown) == 43
    assert not type_in(player, "d 5f").shows("Which")
    assert cards_in("\n".join(player.rows[:-4])) >= {"JD", "KH"}


@pytest.mark.parametrize("other", ["2c", "jd"])
def test_a_collect_stops_at_a_card_that_is_not_known(other):
    player = typed(OPENING.replace("8D", "3C") + "a")
    assert re.search("Which card .*column 5", player.text)
    assert followed_game().state.cards_home == 1
    assert not type_in(player, other).shows("Which")
    assert followed_game().state.cards_home == 1


def test_a_covered_card_may_be_left_until_it_shows():
    player = typed(OPENING + "d ? ? as", "--draw", 3)
    assert (known_waste(), player.shows("Drew ? ? A♠")) == ([None, None, "AS"], True)
    assert re.search("Which card .*the waste", type_in(player, "wf").text)
    type_in(player, "kh")
    assert known_waste() == [None, "KH"]


@pytest.mark.parametrize("keys", ["", "8d", OPENING + "5f", OPENING + "d", OPENING + "d kh"])
def test_the_screen_shows_no_card_that_was_not_typed(keys):
    player = typed(keys, "--draw", 3)
    assert player.shows("Which")
    # The example of how to type a card is in words, and is not a card of this game.
    names = " ".join(map("".join, CARD_NAME.findall(player.text)))
    assert all(card in keys.upper() for card in cards_in(names))


def test_a_game_in_progress_is_followed_from_its_board(tmp_path):
    board = board_file(tmp_path, ["1: ? KH", "2: KD", "Waste: ?", "Home: QC QD QH QS"])
    assert typed("ks wf 1f kc 1f 2f", board, "--follow").shows("You won")


@pytest.mark.parametrize("keys", ["nine u", "n n u", "n 7h uu"])
def test_u_returns_to_a_game_that_n_left(keys):
    assert known_after(OPENING + keys + "5f jd") == known_after(OPENING + "5f jd")


@pytest.mark.parametrize("keys", ["5f jd u d kh qd", "d ? ? as", "5f js x", "a"])
def test_a_followed_game_comes_back_from_its_file_as_it_was(keys):
    def without_news(player):
        return player.rows[:-4] + player.rows[-3:]

    first = typed(OPENING + keys, "--draw", 3)
    again = typed("", "--resume", "--no-save")
    # Each card that is taken back shows one more of those that were named.
    for key in ["", *"x" * 12]:
        assert without_news(type_in(again, key)) == without_news(type_in(first, key))


def test_stand_ins_never_pass_for_a_deal(games_dir):
    typed(OPENING)
    (file,) = games_dir.rglob("*.klondike")
    with pytest.raises(SaveError, match="advise --resume"):
        load(file)


@both_themes
def test_the_tallest_column_fits_the_usual_window(theme, tmp_path):
    lines = [f"1: ? ? ? ? ? ? {RUN}", "2: ? ? ? ? KD", "3: ? ? ? KC", "Waste: ?", "Stock: unknown"]
    player = typed("", board_file(tmp_path, lines), "--follow", theme=theme)
    assert player.shows("Which card")
    assert cards_in(player.text).issuperset(RUN.split())
    assert "Quit" in player.rows[-1]


def keys_to_follow(game):
    """Return the keys that tell of a game's moves, and of each card when it first shows."""
    keys, named = "", set()
    for number in range(game.state.moves + 1):
        cards = showing(replayed(game.state_at(0), game.moves[:number]))
        keys += game.moves[number - 1] if number else ""
        keys += "".join(card for card in cards if card not in named)
        named.update(cards)
    return keys


def test_u_names_the_move_that_it_took_back():
    assert re.search("Took back.* A♣ home", typed(OPENING + "5f jd u").text)


def test_z_goes_back_to_where_a_win_is_left_and_says_how_far():
    game = load(Path(__file__).parents[3] / "replays" / "dead-end.klondike")
    player = typed(keys_to_follow(game), theme="words")
    assert followed_game().moves == game.moves
    answer = player.press("z").heard
    kept = followed_game().state.moves
    to_undo = game.state.moves - kept
    assert to_undo > 0
    assert f"undo {to_undo} moves" in answer.lower()
    assert ("restart" in answer) == (kept + 1 < to_undo)
    assert "Column 1:" in answer
    assert int(re.search(r"Chance of winning\D*(\d+)", answer)[1]) > 30
    type_in(player, "s")
    assert followed_game().state.moves == 0
    assert len(followed_game().named) > 20


def test_z_is_refused_while_the_chance_is_good():
    player = typed(OPENING + "5f jd").press("z")
    assert "nothing to go back for" in player.text.lower()
    assert followed_game().moves == ("5f",)


def test_a_run_of_draws_is_one_step_for_a_person_and_not_for_a_program():
    board = on_file(position(stock="JS QS TS 9S KS", passes=3))
    Player("advise", board, "--follow").press("y")
    assert followed_game().moves == ("d",) * 4
    invoke("advise", board, "--follow", keys="y")
    assert followed_game().moves == ("d",)


def test_enter_plays_the_advised_move_only_once_there_was_time_to_read_it():
    player = Player("advise", on_file(NEARLY_WON), "--follow").press(ENTER)
    assert saved_moves() == ()
    player.wait(1).press(ENTER)
    assert len(saved_moves()) == 1


def filled_in(answers, *flags):
    """Return a Player who has typed the answers into the form, each ended by Enter."""
    keys = "".join(answer + ENTER for answer in answers)
    return typed("b", *flags).burst(keys, think=False)


PILES = ("8d", "? td 9c", "??9s", "? ? ? jh", "? ? ? jd", "? ? ? ? ? 5c", "? ? ? ? ? 3s", "ac")


def test_a_game_in_progress_is_typed_pile_by_pile():
    filled_in([*PILES, "kh qd", "15", "1"], "--draw", 3, "--passes", 3)
    state = followed_game().state
    assert [len(column.down) for column in state.columns] == [0, 1, 2, 3, 3, 5, 5]
    assert (len(state.stock), len(state.waste), state.waste[-2:]) == (15, 9, ("KH", "QD"))
    assert (state.cards_home, state.recycles_left) == (1, 1)


def test_a_game_with_no_stock_left_is_typed_too():
    filled_in(["kh", "qs", "qh", "", "", "", "", "kc kd jh js", "ks", ""])
    assert followed_game().state.cards_home == 48


@pytest.mark.parametrize(
    ("waste", "stock", "cause"), [("9c", "", "9♣"), ("kh qd", "40", "0 to 22")]
)
def test_a_mistake_in_the_form_is_named_and_nothing_typed_is_lost(waste, stock, cause):
    player = filled_in([*PILES, waste, stock])
    _, last_answer = player.find("Stock")
    assert cause in " ".join(player.rows[last_answer + 1 :])
    assert player.shows("Column 2 ? 10♦ 9♣")
