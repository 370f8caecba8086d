"""Programs written against release 1.0.0 keep working, and the files that it made still open."""

import json
import shutil
from pathlib import Path

import pytest

from klondike import load
from klondike.saves.contents import overview_of
from tests.cli.invoke import invoke
from tests.promises import program, record
from tests.saves.support import encoded

SAVES = sorted(path.name for path in record.FOLDER.glob("games/*"))
# Times, and whatever the solver is free to choose. Only their types are promised.
FREE = {"seconds", "games_per_second", "nodes", "winning_moves", "better_move"}


def recorded(name):
    return [json.loads(line) for line in (record.FOLDER / name).read_text().splitlines()]


@pytest.fixture(autouse=True)
def _scratch_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(record.FOLDER, tmp_path / "release"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))


def released_part(new, old, key=None):
    """`new` less the fields that were added since, and with `old`'s values where they are free."""
    if type(new) is not type(old):
        return type(new), new
    if key in FREE or (key == "moves" and isinstance(old, list) and old and new):
        return old
    if key == "file":
        return Path(new).as_posix()
    if isinstance(old, dict):
        return {name: released_part(new[name], old[name], name) for name in old if name in new}
    if isinstance(old, list) and len(new) == len(old):
        return list(map(released_part, new, old))
    return pytest.approx(new) if isinstance(old, float) else new


@pytest.mark.parametrize("use", program.USES, ids=lambda use: use.__name__)
def test_a_program_for_the_release_runs(use):
    use()


@pytest.mark.parametrize(
    ("arguments", "keys", "old"),
    [pytest.param(*case, id=case[0]) for case in recorded("answers.jsonl")],
)
def test_each_released_json_field_keeps_its_value(arguments, keys, old):
    if arguments.startswith("play"):
        new = record.answers(arguments, keys, Path.cwd())
    else:
        new = invoke(*arguments.split()).objects
    assert released_part(new, old) == old


@pytest.mark.parametrize("name", SAVES)
def test_a_released_save_opens_and_is_written_back_byte_for_byte(name):
    path = Path("games", name)
    data = path.read_bytes()
    assert encoded(load(path), overview_of(data).saved) == data


def test_a_released_save_resumes_in_its_own_file():
    record.run("play --resume 1 --dir games", "d", Path.cwd())
    assert load("games/seed.klondike").moves == ("d", "d", "6f", "a", "d")


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_a_released_results_file_resumes_and_keeps_its_rows(name):
    old = Path(name).read_bytes()
    arguments = record.FILES[name][0].replace("1-3", "1-4").split()
    result = invoke(*arguments, name, "--resume", "--json")
    assert [policy["games"] for policy in result.objects[0]["policies"]] == [5, 5]
    new = Path(name).read_bytes()
    assert new.startswith(old)
    assert new.count(b"\n") == old.count(b"\n") + 2


def test_greedy_and_random_make_the_moves_that_they_made():
    assert list(record.policy_games()) == recorded("policies.jsonl")
