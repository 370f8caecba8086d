import json
import os
import tracemalloc
from contextlib import closing
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest

from klondike.errors import SimulationError
from klondike.simulation import read_rows, run, simulate, summarize
from klondike.simulation.games import Simulator
from klondike.simulation.plan import Plan
from klondike.simulation.players import players_for
from klondike.simulation.results import FORMATS, rows_in
from klondike.simulation.results_file import ResultsFile
from klondike.simulation.resuming import earlier_rows
from klondike.simulation.seeds import parse_seeds
from klondike.values.rules import Rules
from tests.simulation.support import posix_only, table


@pytest.fixture(scope="module")
def rows():
    return [row._replace(played="") for row in simulate("1-3", jobs=1)]


def write(path, rows):
    with closing(ResultsFile(path, "overwrite")) as results:
        for row in rows:
            results.write(row)
    return path.read_bytes()


def resume(path, rows, seeds="1-3", policies=("greedy",), rules=None, **limits):
    simulator = Simulator(players_for(policies), **limits)
    plan = Plan(parse_seeds(seeds), len(policies), [rules or Rules()])
    with closing(ResultsFile(path, "resume")) as results:
        earlier = list(earlier_rows(results, simulator, plan, partial(run, jobs=1, scheduler=None)))
        for row in rows[len(earlier) :]:
            results.write(row)
    return earlier


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_file_cut_at_any_byte_is_finished_exactly(tmp_path, rows, name, monkeypatch):
    monkeypatch.setattr("os.fsync", lambda _: None)
    path, rows = tmp_path / name, rows[:2]
    whole = write(path, rows)
    for size in range(len(whole) + 1):
        path.write_bytes(whole[:size])
        earlier = resume(path, rows, "1-2")
        assert earlier == rows[: len(earlier)]
        assert path.read_bytes() == whole
    assert earlier == rows


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rules": Rules(3)}, "draw 1, not 3"),
        ({"rules": Rules(passes=2)}, "passes unlimited, not 2"),
        ({"rules": Rules(scoring="vegas")}, "scoring standard, not vegas"),
        ({"rules": Rules(pull_back=False)}, "pull-back, not no-pull-back"),
        ({"policies": ["random"]}, "policy greedy"),
        ({"policies": ["greedy", "random"]}, "no policy random"),
        ({"max_moves": 9}, "max-moves=2000, not max-moves=9"),
        ({"seeds": "2-9"}, "seed 1"),
        ({"policies": ["greedy=random"]}, "greedy with none, not policy=random"),
    ],
)
def test_other_settings_are_refused_and_the_file_is_untouched(tmp_path, rows, settings, cause):
    path = tmp_path / "out.csv"
    before = write(path, rows) + b"4,1,gre"
    path.write_bytes(before)
    with pytest.raises(SimulationError, match=f"other settings.*{cause}"):
        resume(path, rows, **settings)
    assert path.read_bytes() == before


def test_an_expert_with_another_default_effort_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("klondike.simulation.players.DEFAULT_EFFORT", 1)
    write(tmp_path / "out.csv", simulate([1], "expert", jobs=1))
    monkeypatch.setattr("klondike.simulation.players.DEFAULT_EFFORT", 2)
    with pytest.raises(SimulationError, match=r"effort=1, not .*effort=2"):
        resume(tmp_path / "out.csv", [], policies=["expert"])


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
@pytest.mark.parametrize(
    "content",
    [b"my notes", b"a,b\n1,2\n", b"\xff\x00\n", b'{"seed": 1}\n', b'{"seed": 1, "note": "mine"}'],
)
def test_a_foreign_file_is_refused_and_untouched(tmp_path, rows, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SimulationError, match="cannot resume"):
        resume(tmp_path / name, rows)
    assert (tmp_path / name).read_bytes() == content


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
@pytest.mark.parametrize(
    ("spoil", "options", "cause"),
    [
        (lambda data: data + b"my note", {}, "is not a row"),
        (lambda data: data[:-1] + b" my note", {}, "is not a row"),
        (lambda data: data + b"42", {}, "is not a row"),
        (lambda data: data[:-1], {"seeds": "1-2"}, "seed 3, which is not asked for"),
    ],
)
def test_only_a_cut_row_of_this_run_is_dropped(tmp_path, rows, name, spoil, options, cause):
    path = tmp_path / name
    path.write_bytes(before := spoil(write(path, rows)))
    with pytest.raises(SimulationError, match=cause):
        resume(path, rows, **options)
    assert path.read_bytes() == before


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_cut_row_is_known_whatever_its_text(tmp_path, name):
    def faulty(view, rng):
        raise ValueError('"é", =1')

    faulty.__name__ = '=süß,"'
    rows = [row._replace(played="") for row in simulate([10**20], faulty, jobs=1, passes=2)]
    assert rows[0].error
    path = tmp_path / name
    whole = write(path, rows)
    for size in range(0, len(whole), 3):
        path.write_bytes(whole[:size])
        resume(path, rows, str(10**20), [faulty], rules=Rules(passes=2))
        assert path.read_bytes() == whole


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("cards_home", 99),
        ("cards_home", 51),
        ("seconds", float("nan")),
        ("seconds", float("inf")),
        ("seconds", 1e-320),
        ("moves", -1),
        ("moves", 2.5),
        ("score", 10**400),
        ("draw", 0),
        ("passes", 2),
        ("losing_kind", "draw"),
        ("losing_move", 3),
    ],
    ids=lambda value: f"{value!s:.10}",
)
def test_a_row_that_no_game_could_make_is_refused(tmp_path, rows, name, field, value):
    write(tmp_path / name, [rows[1], rows[0]._replace(**{field: value})])
    with pytest.raises(SimulationError, match=r"line \d is not a row"):
        resume(tmp_path / name, rows)


def test_a_huge_line_is_refused_unread(tmp_path):
    with (tmp_path / "out.jsonl").open("wb") as file:
        file.truncate(20 * 2**20)
    import_module("filelock")
    import_module("bs4")
    tracemalloc.start()
    try:
        with pytest.raises(SimulationError, match="not a file of simulation results"):
            resume(tmp_path / "out.jsonl", [])
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


@posix_only
def test_a_named_pipe_is_refused(tmp_path):
    os.mkfifo(tmp_path / "out.csv")
    with pytest.raises(SimulationError, match="not a regular file"):
        resume(tmp_path / "out.csv", [])


def test_a_file_has_one_writer_and_any_readers(tmp_path, rows):
    path = tmp_path / "out.csv"
    with closing(ResultsFile(path, "refuse")) as results:
        results.write(rows[0])
        with pytest.raises(SimulationError, match="another simulation is writing"):
            ResultsFile(path, "overwrite")
        assert len(table(path)) == 1
    assert resume(path, rows) == rows[:1]
    assert list(tmp_path.iterdir()) == [path]


def test_a_repeated_row_is_named(tmp_path, rows):
    write(tmp_path / "out.csv", rows + rows[:1])
    with pytest.raises(SimulationError, match="line 5 repeats seed 1"):
        resume(tmp_path / "out.csv", rows)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "'quoted"])
def test_text_never_becomes_a_formula_and_numbers_stay_numbers(tmp_path, rows, text):
    row = rows[0]._replace(policy=text, error=text, score=-20)
    write(tmp_path / "out.csv", [row])
    (cells,) = table(tmp_path / "out.csv")
    assert (cells["policy"], cells["error"], cells["score"]) == (f"'{text}", f"'{text}", "-20")


@pytest.mark.parametrize("text", ["=1+1", "'quoted", "a; b;=1;'c"])
def test_the_apostrophes_are_gone_when_it_is_read_again(tmp_path, rows, text):
    row = rows[0]._replace(error=text)
    assert b";=" not in write(tmp_path / "out.csv", [row])
    assert resume(tmp_path / "out.csv", []) == [row]


@pytest.mark.parametrize(("seed", "kind"), [(2**53 - 1, int), (2**53, str)])
def test_a_seed_that_a_double_may_round_is_text_in_json(tmp_path, rows, seed, kind):
    row = rows[0]._replace(seed=seed)
    assert json.loads(write(tmp_path / "out.jsonl", [row]))["seed"] == kind(seed)
    assert resume(tmp_path / "out.jsonl", [], str(seed)) == [row]


@pytest.mark.parametrize(("end", "encoding"), [("\r", "utf-8"), ("\r\n", "utf-16")])
def test_json_lines_that_an_editor_saved_lose_no_row(tmp_path, rows, end, encoding):
    path = tmp_path / "out.jsonl"
    clean = write(path, rows)
    path.write_bytes(clean.decode().replace("\n", end).encode(encoding))
    assert (resume(path, []), path.read_bytes()) == (rows, clean)


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").replace("False", "FALSE"),
        lambda text: text.replace("\n", "\r").rstrip(),
        lambda text: "sep=;\n" + text.replace(",", ";").replace(".", ",") + ";;;\n",
        each_line(lambda line: "\t".join(reversed(line.split(",")))),
        each_line(lambda line: '"' + line.replace(",", '","') + '",,'),
    ],
    ids=["CRLF", "CR", "semicolons", "other order", "quoted"],
)
def test_a_file_that_a_spreadsheet_saved_is_finished_as_the_clean_one(
    tmp_path, rows, resave, encoding
):
    path = tmp_path / "out.csv"
    clean = write(path, rows)
    path.write_bytes(resave(write(path, rows[:2]).decode()).encode(encoding))
    assert resume(path, rows) == rows[:2]
    assert path.read_bytes() == clean
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("resave", "cause"),
    [
        (lambda text: "My study\n" + text, "line 1 stands above the header"),
        (each_line(lambda line: line + ",notes"), "line 2 .*the column 'notes'"),
        (each_line(lambda line: line.partition(",")[2]), "one column named seed"),
        (lambda text: text.replace("\n2,", "\n7.12346E+19,"), "line 3 .*rounded the seed"),
        (lambda text: text.replace("\n2,", "\n71234567890123400000,"), "only 15 digits"),
        (lambda text: text + "Total" + "," * 19 + "\n", "line 5 .*seed cannot be 'Total'"),
    ],
)
def test_what_a_spreadsheet_spoiled_is_named(tmp_path, rows, resave, cause):
    path = tmp_path / "out.csv"
    path.write_bytes(before := resave(write(path, rows).decode()).encode())
    with pytest.raises(SimulationError, match=cause):
        resume(path, rows)
    assert path.read_bytes() == before


@pytest.mark.parametrize("columns", [11, 15], ids=["1.0.0", "1.1.0"])
def test_the_shorter_csv_of_an_earlier_release_gains_the_later_columns(tmp_path, rows, columns):
    path = tmp_path / "out.csv"
    shorten = each_line(lambda line: ",".join(line.split(",")[:columns]))
    short = shorten(write(path, rows[:2]).decode())
    earlier = [row._replace(length=None) if columns == 11 else row for row in rows]
    for cut in range(40):
        path.write_bytes(short[: len(short) - cut].encode())
        kept = 2 if cut < 2 else 1
        assert resume(path, rows) == earlier[:kept]
        assert resume(path, rows)[kept:] == rows[kept:]
        assert path.read_text().startswith(FORMATS[".csv"].header)


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_a_row_that_is_cut_anywhere_in_its_blame_is_played_again(tmp_path, name):
    rows = [row._replace(played="") for row in simulate([1, 1001], draw=3, blame=True, jobs=1)]
    path = tmp_path / name
    whole = write(path, rows)
    assert rows[1].losing_kind
    for cut in range(1, 70):
        path.write_bytes(whole[:-cut])
        assert read_rows(path)[0] == rows[0]
        resume(path, rows, "1,1001", rules=Rules(3), blame=True)
        assert path.read_bytes() == whole


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_reading_gives_the_rows_and_leaves_the_file_alone(tmp_path, name):
    options = {"scoring": ["standard", "vegas"], "pull_back": [True, False], "blame": True}
    played = simulate("1-2", {"=a, 'b'": "greedy"}, jobs=1, **options)
    rows, path = [row._replace(played="") for row in played], tmp_path / name
    path.write_bytes(cut := write(path, rows + rows[:1])[:-30])
    assert (read_rows(path), path.read_bytes()) == (rows, cut)


@pytest.mark.parametrize("end", ["", "\n"])
@pytest.mark.parametrize(("old", "new"), [("3,1,", "1.23457E+11,1,"), (",won,won,", ",won,lost,")])
def test_a_whole_but_bad_last_row_is_refused_with_or_without_its_line_end(
    tmp_path, rows, old, new, end
):
    path = tmp_path / "out.csv"
    *lines, last = write(path, rows).decode().splitlines()
    path.write_text("\n".join([*lines, last.replace(old, new, 1)]) + end)
    with pytest.raises(SimulationError, match="line 4 is not a row"):
        read_rows(path)


def test_a_large_file_that_a_spreadsheet_saved_is_read_a_line_at_a_time(tmp_path, rows):
    path = tmp_path / "out.csv"
    header, line, *_ = write(path, rows).splitlines()
    path.write_bytes(b"\r\n".join([header, *[line] * 100_000]))
    read = rows_in(path)
    import_module("bs4")
    tracemalloc.start()
    try:
        assert next(read) == rows[0]
        assert tracemalloc.get_traced_memory()[1] < 2**20 < path.stat().st_size / 5
    finally:
        tracemalloc.stop()
        read.close()


def test_reading_passes_over_a_title_and_columns_of_the_users_own(tmp_path, rows):
    path = tmp_path / "out.csv"
    noted = each_line(lambda line: line + ",notes")(write(path, rows).decode())
    path.write_text("My study\n" + noted)
    assert read_rows(path) == rows


@pytest.mark.parametrize("release", ["1.0.0", "1.1.0"])
@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_the_files_of_earlier_releases_are_read_whole_with_their_rules(release, name):
    path = Path(__file__).parents[1] / "promises" / release / name
    rows = read_rows(path)
    assert len(rows) == len(path.read_text().splitlines()) - name.endswith("csv")
    rules = (3, "vegas") if release == "1.1.0" else (None, "standard")
    assert {(row.passes, row.scoring) for row in rows} == {rules}
    (summary,) = summarize(rows)
    assert sum(policy["games"] for policy in summary["policies"]) == len(rows)
