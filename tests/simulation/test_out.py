"""`simulate(..., out=)`, which writes and resumes a results file as the command does."""

from itertools import count

import pytest

from klondike import Game, KlondikeError, read_rows, simulate
from tests.cli.invoke import invoke
from tests.simulation.support import untimed

QUICK = {"jobs": 1, "max_moves": 5}


def as_in_a_file(rows):
    return [row._replace(played="") for row in untimed(rows)]


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_the_call_and_the_command_resume_each_other(tmp_path, name):
    out = tmp_path / name
    simulate(range(1, 3), out=out, **QUICK)
    first_rows = read_rows(out)
    flags = ["--jobs", 1, "--max-moves", 5, "--out", out, "--resume"]
    assert "Played 1 game " in invoke("simulate", "--seeds", "1-3", *flags).out
    rows = list(simulate(iter([1, 2, 3, 4]), out=str(out), resume=True, **QUICK))
    assert rows[:2] == first_rows
    assert untimed(rows) == as_in_a_file(simulate("1-4", **QUICK))


def test_seeds_mixed_with_positions_resume_after_a_cut_row(tmp_path):
    out, deals = tmp_path / "rows.csv", [Game(3).state, 4]
    simulate(deals, out=out, **QUICK)
    out.write_bytes(out.read_bytes()[:-30])
    rows = simulate(deals, out=out, resume=True, **QUICK)
    assert untimed(rows) == as_in_a_file(simulate(deals, **QUICK))


@pytest.mark.parametrize(
    ("deals", "options", "cause"),
    [
        ([1], {}, "exists: add resume=True"),
        ([1], {"resume": True, "overwrite": True}, "not both"),
        ([1], {"resume": True, "draw": 3}, "draw 1, not 3"),
        ([1], {"overwrite": True, "policies": "best"}, "no policy is named"),
        ([2, -1], {"overwrite": True}, "seed"),
        (count(1), {"overwrite": True}, "must come to an end"),
        ([1], {"out": None, "resume": True}, "needs out="),
        ([1], {"out": "rows.txt"}, ".csv or .jsonl"),
        ([1], {"out": "absent/rows.csv"}, "cannot write"),
        ([1], {"out": 5}, "cannot be the name of a file"),
    ],
)
def test_a_bad_call_raises_at_once_and_loses_nothing(tmp_path, monkeypatch, deals, options, cause):
    monkeypatch.chdir(tmp_path)
    rows = list(simulate([1], out="rows.csv", **QUICK))
    with pytest.raises(KlondikeError, match=cause):
        simulate(deals, **{"out": "rows.csv", **QUICK, **options})
    assert read_rows("rows.csv") == rows


def test_overwrite_replaces_the_rows_even_with_none(tmp_path):
    out = tmp_path / "rows.csv"
    simulate([1], out=out, **QUICK)
    assert [row.seed for row in simulate([2], out=out, overwrite=True, **QUICK)] == [2]
    assert list(simulate([], out=out, overwrite=True, **QUICK)) == []
