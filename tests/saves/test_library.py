import pytest

from klondike import Game, Rules
from klondike.errors import SaveError
from klondike.saves import Library, save
from klondike.saves.contents import Overview
from klondike.saves.totals import Totals, add_up, by_rules
from tests.saves.support import encoded, short_game, won_game


@pytest.fixture
def warnings():
    return []


@pytest.fixture
def library(games_dir, warnings):
    return Library(games_dir, warnings.append)


def keep(library, game):
    path = library.new_path(game)
    save(game, path)
    return path


def test_games_of_one_seed_get_files_of_their_own(library):
    assert len({library.new_path(Game(1)) for _ in range(100)}) == 100


def test_a_seed_means_the_game_saved_last(library):
    first, second, _ = (keep(library, Game(seed)) for seed in (1, 1, 11))
    assert library.latest(1) == second
    save(short_game(), first)
    assert library.latest(1) == first


def test_the_order_is_that_of_saving_and_not_of_copying(library):
    library.folder.mkdir()
    (library.folder / "a.klondike").write_bytes(encoded(Game(1), saved=2))
    (library.folder / "b.klondike").write_bytes(encoded(Game(1), saved=1))
    assert library.latest(1).name == "a.klondike"


def test_a_won_game_is_not_resumed(library):
    keep(library, won_game())
    with pytest.raises(SaveError, match="no unfinished game"):
        library.latest_unfinished()
    unfinished = keep(library, short_game())
    keep(library, won_game())
    assert library.latest_unfinished() == unfinished


def test_a_game_is_found_under_any_name_and_other_files_are_left_alone(library, warnings):
    save(Game(7), library.folder / "mine.sav")
    (library.folder / "notes.txt").write_text("notes")
    (library.folder / ".klondike-draft.tmp").write_bytes(encoded(Game(7))[:40])
    (library.folder / "folder.klondike").mkdir()
    assert [entry.file for entry in library.entries()] == [str(library.latest(7))]
    assert warnings == []


def test_a_damaged_file_is_reported_and_hides_no_other(library, warnings):
    good, bad = keep(library, Game(1)), keep(library, Game(1))
    bad.write_bytes(bad.read_bytes()[:50])
    assert library.latest(1) == good
    assert len(warnings) == 1
    assert bad.name in warnings[0]
    good.unlink()
    with pytest.raises(SaveError, match="cut short"):
        library.latest(1)
    with pytest.raises(SaveError, match="no saved game of seed 2"):
        library.latest(2)


def test_totals_count_streaks_and_the_best_win_at_each_draw():
    results = [(1, 500, "won"), (3, -40, "won"), (1, 600, "won"), (1, 900, "playing")]
    results += [(1, 550, "won"), (3, 10, "dead-end"), (1, 100, "won")]
    overviews = [Overview(0, 1, Rules(draw), 100, score, status) for draw, score, status in results]
    assert add_up(overviews) == Totals(7, 5, 1, 3, 600, None)
    assert by_rules(overviews) == {
        Rules(1): Totals(5, 4, 2, 2, 600, None),
        Rules(3): Totals(2, 1, 0, 1, -40, None),
    }
