"""The table in both themes and at every size, as it is drawn and as it is clicked."""

import re

import pytest

from klondike import Game
from klondike.values.cards import SUIT_SYMBOLS
from tests.cli.player import (
    ESCAPE,
    LEFT,
    RIGHT,
    UP,
)
from tests.cli.table import (
    GREEN,
    QUIET,
    RUN,
    TALLEST,
    WHITE,
    both_themes,
    cards_in,
    figure,
    hidden_cards,
    picked,
    play,
    saved_moves,
    spelled,
    table_rows,
)
from tests.support import cases, played, position

WINDOWS = [(80, 24), (100, 30), (120, 35), (160, 50), (200, 60), (200, 24), (80, 60)]
#: The width of every card in the plain theme.
PLAIN_WIDTH = 7


def play_in(size, start, theme, *flags):
    return play(start, *QUIET, *flags, theme=theme, columns=size[0], rows=size[1])


def row_of_column_keys(player):
    return next(y for y, row in enumerate(player.rows) if row.split() == list("1234567"))


def top_piles(player):
    """Return the rows of the stock, the waste and the foundations, without their labels."""
    _, labels = player.find("F home")
    return player.rows[labels + 1 : row_of_column_keys(player)]


def left_edge(player, card, theme):
    """Return the first cell of a card, in the row that has its name."""
    x, y = player.find(spelled(card, theme))
    return x - (1 if theme == "felt" else 2), y


def card_width(player, card, theme):
    if theme != "felt":
        return PLAIN_WIDTH
    left, y = left_edge(player, card, theme)
    return next(width for width in range(99) if player.paper((left + width, y)) != WHITE)


@both_themes
@pytest.mark.parametrize("size", WINDOWS)
def test_the_tallest_column_shows_every_face_up_card_in_order(theme, size):
    player = play_in(size, TALLEST, theme)
    assert player.fits
    assert "Q Quit" in player.rows[-1]
    rows = [player.find(spelled(card, theme))[1] for card in RUN.split()]
    assert rows == sorted(set(rows))


def test_felt_fills_the_window_and_shows_no_hidden_card():
    game = played(cases("wins")[5])
    for moves in range(0, game.state.moves + 1, 20):
        player, state = play(game.branch(moves), *QUIET, theme="felt"), game.state_at(moves)
        for columns, rows in WINDOWS:
            player.resize(columns, rows)
            assert [len(row) for row in player.rows] == [columns] * rows
            assert all("48;5;" in style for y in range(rows) for style in set(player.styles(y)))
            shown = cards_in(player.text)
            assert shown.isdisjoint(hidden_cards(state))
            assert all(shown.issuperset(column.up) for column in state.columns)


def test_felt_cards_grow_with_the_window():
    widths = [card_width(play_in(size, 1, "felt"), "QH", "felt") for size in WINDOWS[:5]]
    assert widths == sorted(set(widths))


@pytest.mark.parametrize("size", [(100, 30), (100, 35), (120, 35), (160, 50), (200, 60)])
def test_a_large_number_card_has_as_many_pips_as_its_rank(size):
    def run(suits):
        return " ".join(rank + suits[n % 2] for n, rank in enumerate("KQJT98765432"))

    player = play_in(size, position(*map(run, ("SH", "HS", "CD", "DC"))), "felt")
    in_the_corners = 2
    for rank in range(2, 11):
        foundations = "".join(top_piles(player.burst("1f2f3f4f", think=False)))
        pips = [foundations.count(symbol) - in_the_corners for symbol in SUIT_SYMBOLS.values()]
        assert pips == [rank] * 4


@both_themes
@pytest.mark.parametrize("size", [(69, 24), (120, 35), (200, 60)])
def test_the_fan_of_any_draw_keeps_clear_of_home_and_counts_what_it_leaves_out(theme, size):
    suits = "CDHS" if theme == "ascii" else SUIT_SYMBOLS.values()
    for draw, top in enumerate(Game(1).state.stock, 1):
        player = play_in(size, 1, theme, "--draw", draw, "--no-save").press("d")
        (fan_start, _), (left, y) = player.find("W waste"), left_edge(player, top, theme)
        fan = [row[fan_start:left] for row in top_piles(player)]
        fanned = max(sum(map(row.count, suits)) for row in fan)
        assert fanned == draw - 1 or player.shows(f"waste +{draw - 1 - fanned} ")
        right = left + card_width(player, "QH", theme) - 1
        assert picked(player.click((right, y))) == spelled(top, theme)


@both_themes
def test_each_mark_differs_without_its_colour(theme):
    board = position("KS", "QH", "KH", "KC", waste="QS", stock="KD")
    cursor_on = {"stock": UP * 2, "waste": UP * 2 + RIGHT, "home": UP * 2 + LEFT * 2}
    choices = ["", "w", "3", "bh", *cursor_on.values(), RIGHT * 3]
    tables = [table_rows(play(board, *QUIET, theme=theme).press(keys)) for keys in choices]
    tables.append(table_rows(play(board, *QUIET, theme=theme).press("h")))
    assert len(set(map(tuple, tables))) == len(tables)


def test_the_places_for_a_picked_card_are_marked_on_felt_without_colour():
    board = position("KS", "QH", "KH", "KC", waste="QS", stock="KD")
    player = play(board, *QUIET, theme="felt").press("2")
    assert re.findall(r"» (\S+)", player.text) == ["J♥", "K♠", "K♣"]


def blank_cells(player, theme):
    """Return the cells of the table that are part of no card and of no label's letters."""
    _, top = player.find("F home")
    bottom = next(y for y, row in enumerate(player.rows) if "To move" in row)
    width, labels = player.size[0], (top, row_of_column_keys(player))
    rows = [row.ljust(width) for row in player.rows[:bottom]]
    cells = []
    for y in range(top, bottom):
        styles = player.styles(y)
        for x in range(width):
            if theme == "felt":
                is_table = f"48;5;{GREEN};" in f"{styles[x]};"
            else:
                is_beside_a_name = " " not in rows[y][x - 1 : x + 2 : 2]
                has_nothing_below = all(row[x] == " " for row in rows[y:])
                is_table = y in labels or (has_nothing_below and not is_beside_a_name)
            if is_table and rows[y][x] == " ":
                cells.append((x, y))
    return cells


@both_themes
@pytest.mark.parametrize("size", WINDOWS)
def test_no_blank_cell_of_the_table_can_play_a_card(theme, size):
    # A click on a pile of these, followed by F, would make a move.
    boards = [TALLEST, position("KS QH", "KH QS", "KC", waste="KD QD", draw=3)]
    for board in boards:
        player = play_in(size, board, theme)
        cells = blank_cells(player, theme)
        assert len(cells) > 300
        player.burst(*(action for cell in cells for action in (cell, "f")))
        assert figure(player, "Moves") == 0


@both_themes
@pytest.mark.parametrize("size", WINDOWS)
def test_a_click_on_any_card_of_a_column_picks_it_and_one_beside_it_does_not(theme, size):
    player = play_in(size, 1, theme)
    for column in Game(1).state.columns:
        name = spelled(column.up[0], theme)
        x, y = left_edge(player, column.up[0], theme)
        assert picked(player.burst((x, y))) == name
        assert picked(player.burst(ESCAPE, (x - 1, y))) == ""
        if column.down:
            assert picked(player.burst((x, row_of_column_keys(player) + 2))) == name
        player.press(ESCAPE)


@both_themes
@pytest.mark.parametrize("size", WINDOWS)
def test_a_card_may_be_dropped_at_the_very_bottom_of_a_column(theme, size):
    player = play_in(size, 42, theme)
    x, _ = left_edge(player, "TD", theme)
    _, first_message = player.find("To move")
    player.drag(spelled("9C", theme), (x, first_message - 1))
    assert saved_moves() == ("72",)


@both_themes
def test_a_column_with_more_cards_never_stands_shorter(theme):
    taller = "KH QS JH TS 9H 8S 7H 6S 5H 4S 3H 2S AH"

    def rows_of(cards):
        return [player.find(spelled(card, theme))[1] for card in cards]

    for count in range(2, 13):
        shorter = RUN.split()[:count]
        rest = " ".join(RUN.split()[count:])
        player = play(position(" ".join(shorter), taller, stock=rest), *QUIET, theme=theme)
        for size in WINDOWS:
            player.resize(*size)
            assert rows_of(shorter) == rows_of(taller.split()[:count])


@both_themes
def test_a_lifted_waste_card_shows_the_one_under_it_and_keeps_its_place_for_a_click(theme):
    player = play(position("KS", waste="KH QS"), *QUIET, theme=theme)
    where_it_lay = left_edge(player, "QS", theme)
    assert "KH" not in cards_in(player.text)
    assert "KH" in cards_in(player.press("w").text)
    player.click(where_it_lay)
    assert saved_moves() == ("wf",)
