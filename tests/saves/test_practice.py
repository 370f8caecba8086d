"""The record of practice, and its schedule."""

from datetime import date, timedelta

import msgpack
import pytest
from attrs import evolve

from klondike import Game
from klondike.saves import Library, practice
from klondike.saves.envelope import wrap
from klondike.saves.practice import PracticeRecord, Puzzle
from klondike.values.moves import DRAW
from klondike.values.state import PartialPosition


def puzzle(seed):
    start = Game(seed, draw=3, passes=3).state
    return Puzzle(PartialPosition.of(start, start.stock), (DRAW,), "twins", f"Puzzle {seed}")


def record_try(seed, folder, *, is_solved):
    record = PracticeRecord(folder)
    days = record.add(puzzle(seed), is_solved=is_solved)
    record.save()
    return days


@pytest.fixture
def on_day(monkeypatch):
    def set_day(day):
        monkeypatch.setattr(practice, "today", lambda: date(2026, 1, 1) + timedelta(day))

    set_day(0)
    return set_day


def test_a_missed_puzzle_comes_back_until_it_is_solved_twice(games_dir, on_day):
    assert record_try(1, games_dir, is_solved=False) == 3
    for day, is_solved, wait in (3, False, 3), (6, True, 10), (16, True, None):
        on_day(day - 1)
        assert not list(PracticeRecord(games_dir).due())
        on_day(day)
        assert list(PracticeRecord(games_dir).due()) == [puzzle(1)]
        assert record_try(1, games_dir, is_solved=is_solved) == wait
    on_day(1000)
    assert not list(PracticeRecord(games_dir).due())


def test_a_puzzle_solved_at_the_first_try_is_done(games_dir):
    assert record_try(1, games_dir, is_solved=True) is None
    assert PracticeRecord(games_dir).has_tried(evolve(puzzle(1), title="Another name"))
    assert not PracticeRecord(games_dir).has_tried(puzzle(2))


def test_solving_a_puzzle_before_it_is_due_changes_nothing(games_dir, on_day):
    record_try(1, games_dir, is_solved=False)
    on_day(1)
    assert record_try(1, games_dir, is_solved=True) == 2


def test_two_windows_keep_each_others_tries(games_dir, on_day):
    windows = {seed: PracticeRecord(games_dir) for seed in (1, 2)}
    for seed, record in windows.items():
        record.add(puzzle(seed), is_solved=False)
        record.save()
    on_day(3)
    assert list(PracticeRecord(games_dir).due()) == [puzzle(1), puzzle(2)]
    assert Library(games_dir, warn=pytest.fail).entries() == []


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda data: data[:-9], "cut short"),
        (lambda data: data.replace(b"twins", b"twigs"), "altered or damaged"),
        (lambda data: b"a note", "not a record of practice"),
        (lambda data: wrap(msgpack.packb({"practice": 2})), "newer version"),
        (lambda data: wrap(msgpack.packb({"practice": 1}) + msgpack.packb([[1]])), "contents"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_and_left_alone(games_dir, spoil, reason):
    record_try(1, games_dir, is_solved=False)
    file = games_dir / "practice" / "record"
    file.write_bytes(spoiled := spoil(file.read_bytes()))
    record = PracticeRecord(games_dir)
    warning = record.take_warning()
    assert str(file) in warning
    assert reason in warning
    record.add(puzzle(2), is_solved=False)
    record.save()
    assert (record.failed, record.take_warning(), file.read_bytes()) == (True, "", spoiled)


def test_tries_are_saved_once_the_folder_can_be_written(games_dir):
    games_dir.touch()
    record = PracticeRecord(games_dir)
    record.add(puzzle(1), is_solved=False)
    record.save()
    assert "cannot write" in record.take_warning()
    games_dir.unlink()
    record.save()
    assert not record.failed
    assert PracticeRecord(games_dir).has_tried(puzzle(1))
