"""Finding games in the folder of saved games."""

import pytest

from klondike import Game
from klondike.errors import SaveError
from klondike.saves import Library, Recorder, SavedGame, save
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


def test_a_seed_is_resumed_at_its_unfinished_game_and_replayed_at_its_latest(library):
    won = won_game()
    unfinished, latest = keep(library, Game(won.state.seed)), keep(library, won)
    assert library.latest_to_resume(won.state.seed) == unfinished
    assert library.latest(won.state.seed) == latest


def test_a_policys_game_never_passes_for_the_players(library):
    mine = keep(library, short_game())
    for seed in (1, 2):
        Recorder(path := library.new_path(Game(seed)), policy="greedy").write(Game(seed))
    assert library.latest(1) == library.latest_unfinished() == mine
    assert library.latest(2) == path
    with pytest.raises(SaveError, match="no saved game of seed 2"):
        library.latest_to_resume(2)


def test_among_simulated_games_only_those_named_for_the_seed_are_opened(library, warnings):
    folder = library.folder / "simulated"
    for name, seed in (("7-greedy", 7), ("70-greedy", 7), ("7-misnamed", 8)):
        Recorder(folder / f"{name}.klondike", policy="greedy").write(Game(seed))
    assert library.latest(7) == folder / "7-greedy.klondike"
    mine = keep(library, Game(7))
    Recorder(folder / "7-later.klondike", policy="greedy").write(Game(7))
    assert (library.latest(7), warnings) == (mine, [])


def test_a_displaced_game_is_kept_byte_for_byte(library, tmp_path):
    Recorder(file := tmp_path / "mine").write(SavedGame(won_game(), seconds=90))
    assert library.keep_displaced(file, won_game()).read_bytes() == file.read_bytes()


def test_no_home_folder_is_a_save_error(monkeypatch):
    def homeless(*_, **__):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.setattr("platformdirs.user_data_path", homeless)
    with pytest.raises(SaveError, match="no home folder"):
        Library()
