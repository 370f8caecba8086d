"""Writing a game safely, through failures, kills and other writers."""

import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Timer

import pytest

from klondike import Game
from klondike.errors import SaveError
from klondike.saves import Recorder, envelope, load, save
from tests.saves.support import contents, encoded, forged, short_game

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and file modes")


@pytest.fixture
def path(games_dir):
    """A saved game, alone in its folder."""
    save(short_game(), games_dir / "game")
    return games_dir / "game"


def test_the_file_follows_moves_undos_and_new_games(path):
    recorder, game = Recorder(path), Game(1)
    for step in [lambda: game.play("d"), game.undo, lambda: game.play("6f"), game.undo, game.redo]:
        step()
        recorder.write(game)
        assert load(path).events == game.events
    recorder.write(Game(2))
    assert load(path).state.seed == 2
    assert list(path.parent.iterdir()) == [path]


def test_the_data_is_synced_before_it_takes_the_name(path, monkeypatch):
    seeds_on_file = []
    monkeypatch.setattr(os, "fsync", lambda _: seeds_on_file.append(load(path).state.seed))
    save(Game(2), path)
    # The second sync is of the folder, which makes the new name last.
    assert seeds_on_file == ([1] if sys.platform == "win32" else [1, 2])


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_a_failed_write_leaves_the_last_good_file_and_the_next_one_catches_up(
    path, monkeypatch, step
):
    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    recorder, game, before = Recorder(path), load(path), path.read_bytes()
    game.play("d")
    with monkeypatch.context() as patch:
        patch.setattr(os, step, full_disk)
        with pytest.raises(SaveError, match=r"cannot save to .*game: No space left"):
            recorder.write(game)
    assert path.read_bytes() == before
    game.play("d")
    recorder.write(game)
    assert load(path).events == game.events
    assert list(path.parent.iterdir()) == [path]


def test_a_folder_that_cannot_be_made_is_a_save_error(path):
    with pytest.raises(SaveError, match="cannot save"):
        save(Game(1), path / "below" / "game")


def test_a_game_too_long_to_load_is_not_written(path, monkeypatch):
    game = load(path)
    game.play("d")
    monkeypatch.setattr(envelope, "MAX_BYTES", path.stat().st_size)
    with pytest.raises(SaveError, match="too long"):
        save(game, path)
    assert load(path).state.moves == 4


@pytest.mark.parametrize(
    "data",
    [b"", b"notes", encoded(Game(1))[:-1], encoded(Game(1)) + b"!", forged(*contents(Game(1)), 2)],
    ids=["empty", "foreign", "cut", "altered", "newer"],
)
def test_only_a_whole_saved_game_is_ever_replaced(path, data):
    path.write_bytes(data)
    with pytest.raises(SaveError, match="will not overwrite"):
        save(Game(1), path)
    assert path.read_bytes() == data


def test_a_folder_is_not_replaced(path):
    with pytest.raises(SaveError, match="not a regular file"):
        save(Game(1), path.parent)


@posix_only
def test_a_link_and_a_mode_are_kept(path):
    link = path.with_name("link")
    link.symlink_to(path)
    path.chmod(0o600)
    save(Game(2), link)
    assert link.is_symlink()
    assert (load(path).state.seed, path.stat().st_mode & 0o777) == (2, 0o600)


def test_programs_that_resume_one_file_all_keep_their_games(path):
    def play_on(recorder, game, moves):
        for _ in range(moves):
            game.play("d")
            recorder.write(game)

    recorders = [Recorder(path) for _ in range(4)]
    games = [load(path) for _ in recorders]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(play_on, recorders, games, range(1, 5)))
    assert [load(recorder.path).state.moves for recorder in recorders] == [5, 6, 7, 8]
    assert len(list(path.parent.iterdir())) == 4


DIE_AT_LINE = """
import itertools, os, sys
import filelock  # or each fork would import it again
from klondike.saves import Recorder, atomic, load, recorder

path = sys.argv[1]
writer, game = Recorder(path), load(path)
game.play("d")

def trace(frame, event, _):
    global lines_left
    if frame.f_code.co_filename not in (recorder.__file__, atomic.__file__):
        return None
    lines_left -= event == "line"
    if lines_left < 0:
        os._exit(9)
    return trace

for lines_left in itertools.count():
    if not os.fork():
        sys.settrace(trace)
        writer.write(game)
        os._exit(0)
    _, status = os.wait()
    print(os.waitstatus_to_exitcode(status), load(path).state.moves, flush=True)
    if os.waitstatus_to_exitcode(status) != 9:
        break
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_dying_at_any_line_of_a_write_leaves_the_old_game_or_the_new(path):
    command = [sys.executable, "-c", DIE_AT_LINE, path]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert set(output.splitlines()) == {"9 4", "9 5", "0 5"}


def test_a_save_outwaits_a_program_that_has_the_file_open(path):
    with path.open("rb") as reader:
        closing = Timer(0.1, reader.close)
        closing.start()
        save(Game(2), path)
        closing.join()
    assert load(path).state.seed == 2
