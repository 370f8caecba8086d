"""Summaries as tables, as HTML and as plots, and summaries of records."""

import json
import math
import pickle
from importlib.metadata import version

import pytest

from klondike.errors import SimulationError
from klondike.simulation import simulate, summarize
from klondike.simulation.parameters import varied_parameter
from klondike.simulation.table_layout import as_text, shortened
from klondike.simulation.tables import tables_of
from tests.simulation.test_summary import row_of


def rows_of(policy, letters, **more):
    return [row_of(policy, seed, letter, **more) for seed, letter in enumerate(letters)]


def text_of(rows, baseline=None):
    return as_text(tables_of(summarize(rows), baseline))


def test_a_sweep_pairs_each_policy_with_itself_under_the_first_rules():
    rows = [*rows_of("a", "wwwl"), *rows_of("a", "lllw", draw=3), *rows_of("b", "ww", draw=3)]
    first, second = summarize(rows)
    assert first["rule_differences"] == []
    (change,) = second["rule_differences"]
    assert (change["difference"], change["only_first"], change["only_second"]) == (-0.5, 1, 3)
    as_policies = summarize([*rows_of("x", "lllw"), *rows_of("y", "wwwl")])[0]
    assert change == as_policies["differences"][0] | {"first": "a", "second": "a"}
    assert "rule_differences" not in as_policies
    assert text_of(rows).split()[-2:] == ["1", "3"]


def test_deals_from_different_files_are_not_paired_across_rules():
    rows = rows_of("a", "wl", settings="deals=1 max-moves=9")
    rows += rows_of("a", "wl", settings="deals=2 max-moves=9", draw=3)
    assert summarize(rows)[1]["rule_differences"] == []


def test_summaries_equal_their_json_and_name_the_version():
    summaries = summarize(rows_of("a", "wl"))
    assert summaries == json.loads(json.dumps(summaries)) == pickle.loads(pickle.dumps(summaries))
    assert summaries[0]["version"] == version("klondike")


@pytest.mark.parametrize(("baseline", "line", "gain"), [(None, 1, "-50.0"), ("b", 0, "+50.0")])
def test_a_gain_is_the_policy_minus_the_baseline(baseline, line, gain):
    summaries = summarize([*rows_of("a", "wwwl"), *rows_of("b", "wlll")])
    cells = next(tables_of(summaries, baseline)).rows
    low, high = map(float, cells[line][4].split(" to "))
    assert (cells[line][3], cells[1 - line][4]) == (gain, "baseline")
    assert low < float(gain) < high
    assert (low + high) * float(gain) > 0


def test_nine_policies_at_two_draws_fit_a_screen():
    rows = []
    for draw in (1, 3):
        for lead in range(9):
            rows += rows_of(f"examples/patient.py:play(lead={lead})", "wl", draw=draw)
    lines = text_of(rows).splitlines()
    assert len(lines) < 60
    assert max(map(len, lines)) <= 80
    assert sum("play(lead=8)" in line for line in lines) == 5


@pytest.mark.parametrize(
    "form",
    ["{}" + "x" * 60, "x" * 60 + "{}", "x" * 30 + "{}" + "x" * 30, "{}/" + "x" * 30 + ".py:play"],
)
def test_two_labels_are_never_cut_to_the_same_text(form):
    assert len(set(shortened([form.format(1), form.format(2)], 24))) == 2


def test_what_a_rate_hides_is_said():
    rows = [*rows_of("a", "w?l", peeking=True), row_of("b", 0, "?", reason="policy error")]
    text = text_of(rows)
    for words in ("a (peeking)", "1 undecided", "left out 1 game", "incomplete", "1 to 3 games"):
        assert words in text
    assert "resigned" not in text


def test_a_label_stays_text_in_html():
    summaries = summarize([*rows_of("<b>&", "w?"), *rows_of("<b>&", "wl", draw=3)])
    for shown in (summaries, summaries[1]):
        page = shown._repr_html_()
        assert "&lt;b&gt;&amp;" in page
        assert "<b>&" not in page
        assert "From draw 1 to draw 3" in page


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (
            {"m.py:f(a=1, b='x')": "code=1", "deep": "code=1 policy=f(a=-2.5, b='x')"},
            ("a", [1, -2.5]),
        ),
        ({"expert:1": "effort=1", "best": "effort=25 policy=expert"}, ("effort", [1, 25])),
        ({"n=1": "code=1 policy=partial", "n=2": "code=2 policy=partial"}, ("n", [1, 2])),
        ({"m.py:f(a=1, b=1)": "code=1", "m.py:f(a=2, b=2)": "code=1"}, None),
        ({"m.py:f(a=1)": "code=1", "n.py:f(a=2)": "code=2"}, None),
        ({"m.py:f(a=True)": "code=1", "m.py:f(a=False)": "code=1"}, None),
        ({"m.py:f(a=1)": "code=1", "m.py:f": "code=1"}, None),
        ({"expert:1": "effort=1", "greedy": ""}, None),
        ({"expert:1": "effort=1"}, None),
    ],
)
def test_the_one_numeric_argument_is_found(settings, expected):
    parameter = varied_parameter(settings)
    assert (parameter and (parameter.name, list(parameter.values.values()))) == expected


def test_a_plot_has_the_gains_against_the_argument(tmp_path):
    pytest.importorskip("matplotlib")
    summaries = summarize([*rows_of("m.py:f(a=5)", "wwwl"), *rows_of("m.py:f(a=2)", "wlll")])
    gains = summaries.plot(baseline="m.py:f(a=2)").axes[1]
    assert gains.get_xlabel() == "a"
    assert gains.lines[0].get_xydata().tolist() == [[2, 0], [5, 0.5]]
    with pytest.raises(SimulationError, match="not one of the policies"):
        summaries.plot(baseline="other")
    with pytest.raises(SimulationError, match="must end in"):
        summaries.plot(tmp_path / "rows.csv")


@pytest.fixture(scope="module")
def rows():
    return list(simulate([1, 2], {"=a": "greedy"}, draw=[1, 3], jobs=1))


def as_pandas_reads(row):
    """Return a row as a dict with NaN for gaps, floats for numbers, and the CSV's apostrophe."""
    record = row._asdict() | {"policy": f"'{row.policy}", "extra": object()}
    for name, value in record.items():
        if value in (None, ""):
            record[name] = math.nan
        elif type(value) is int:
            record[name] = float(value)
    return record


def test_records_give_the_summaries_of_their_rows(rows):
    assert summarize(map(as_pandas_reads, rows)) == summarize(rows)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": float(2**53 + 1)}, "rounded the seed"),
        ({"seed": 1e19}, "rounded the seed"),
        ({"score": 2.5}, "score cannot be"),
        ({"moves": math.inf}, "moves cannot be"),
        ({"policy": math.nan}, "keep_default_na"),
    ],
)
def test_a_bad_record_is_refused(rows, change, cause):
    with pytest.raises(SimulationError, match=f"record 2 .*{cause}"):
        summarize([rows[0], rows[1]._asdict() | change])
