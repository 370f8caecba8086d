import pytest
from hypothesis import given
from hypothesis import strategies as st

from klondike.errors import DealError
from klondike.simulation import simulate
from klondike.simulation.seed_files import read_seeds
from klondike.simulation.seeds import Seeds, first_games, parse_seeds


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "seeds").write_bytes(text.encode(encoding))
        return list(read_seeds(tmp_path / "seeds"))

    return read


def test_ranges_include_their_ends_and_keep_their_order():
    assert list(parse_seeds("9, 5 - 7,0")) == [9, 5, 6, 7, 0]


def test_a_zero_that_groups_no_digits_is_no_doubt():
    assert list(parse_seeds("007,008,10, 011,100,200,0")) == [7, 8, 10, 11, 100, 200, 0]


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("100,200,300", 3),
        ("5,7,20-30", 13),
        ("1-2, 500", 3),
        ("5,100-200", 102),
        ("1-9,100-109", 19),
    ],
)
def test_a_list_with_one_reading_stays_a_list(text, count):
    assert parse_seeds(text).count == count


def test_a_vast_range_costs_nothing():
    seeds = parse_seeds(f"0-{10**20}")
    assert seeds.count == 10**20 + 1
    assert 10**20 in seeds


def test_a_repeated_seed_is_played_once():
    assert [row.seed for row in simulate("3,1-4,2", jobs=1)] == [3, 1, 2, 4]


def test_games_are_a_fixed_range():
    assert list(first_games(3)) == [100001, 100002, 100003]


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(1, 6))))
def test_spans_behave_as_a_set(pairs):
    spans = [range(start, start + length) for start, length in pairs]
    seeds, expected = Seeds(spans), {seed for span in spans for seed in span}
    assert set(seeds) == {seed for seed in range(40) if seed in seeds} == expected
    assert seeds.count == len(expected)


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("1,30-20", "'30-20' runs backwards"),
        ("1,x", "'x'"),
        ("-5", "'-5'"),
        ("1-2-3", "'1-2-3'"),
        (f"1-{10**20 + 1}", "in the range '1-1000"),
        (" , ", "no seeds"),
        ("100,001-100,010", "write 100001-100010 if it marks thousands, or '100, 001-100, 010'"),
        ("1-10,000", "two ways"),
        ("1-2,500", "write 1-2500 if it marks thousands, or '1-2, 500' for a list"),
        ("7, 1,500-2000", "write 1500-2000 if"),
        ("100,100-100,200", "write 100100-100200 if"),
        ("1-2 500", "write 1-2500 if"),
        ("1-1,00,000", "two ways"),
        ("1-10 000", "two ways"),
    ],
)
def test_a_bad_range_is_named(text, named):
    with pytest.raises(DealError, match=named):
        parse_seeds(text)


@pytest.mark.parametrize(
    "text",
    [
        "100001\n100002\n7",
        "# mine\r\n100001-100002  # two\r\n\r\n 7 \r\n",
        "100001,100002,7",
        "100001, 100002,\n7\n",
        "[100001, 100002, 7]",
        "\ufeffSeed\n100001\n100002\n7\n",
        'My deals\n"100,001"\n100002.0\n="7"\n',
        "sep=;\nTrial of 2024;;\n;;\nname;Seed no.;score\nA;100.001;1,5\nB;100 002;2\nC;7;3\n",
        ',seed,note\n0,100001,"two\nlines, 5"\n1,100002,\n2,7,x\n',
        '"","x"\n"1",100001\n"2",100002\n"3",7\n',
        ",0\n0,100001\n1,100002\n2,7\n",
        '"100001","100002","7"',
        "#,seed\n1,100001\n2,100002\n3,7\n",
        "game\tseed\n1\t100001\n2\t100002\n3\t7\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_list_or_a_column_gives_the_same_seeds(read, text, encoding):
    assert read(text, encoding) == [100001, 100002, 7]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\n\nabc\n", "line 3: .*'abc'"),
        ("l00001\n100002\n", "line 1: .*'l00001'"),
        ("seed\nabc\n2\n", "line 2: .*'abc'"),
        ("seed\n1\n#N/A\n", "line 3: .*#N/A"),
        ("seed\n1.5\n", "line 2: .*'1.5'"),
        ("seed\n1.23457E+11\n", "line 2: .*lost digits"),
        ("100,001\n100,002\n", "line 1: .*two ways"),
        ("1-2,500", "line 1: .*write 1-2500 if .*'1-2, 500'"),
        ("100,100-100,200\n", "line 1: .*two ways"),
        ("123,456\n", "line 1: .*write 123456 if .*'123, 456'"),
        ("1,42\n2,77\n", "a list of seeds or a table"),
        ("1\t42\n2\t77\n", "a list of seeds or a table"),
        ("a,b\n1,2\n", "line 1: name one of these columns 'seed'"),
        ("name,seed\nA,\n", "line 2: the seed is missing"),
        ("name,seed\nA,100,001\n", "line 2: .*more cells"),
        ("name,seed\nA,1\nTotal,1\n", "line 3: .*totals"),
        ("7\n1-10,000\n", "line 2: .*two ways"),
        ("seed\n100,001-100,010\n", "line 2: .*two ways"),
        ("seed draw\n42 1\n77 3\n", "line 2: '42 1' is not one seed"),
        ("seed score\n42 725\n", "line 2: '42 725' is not one seed"),
        ("seed\n42,1\n77,3\n", "line 2: '42,1' is not one seed"),
        ("seed 42\nseed 77\n100\n", "line 1: .*'seed'"),
        ("O42\n77\n", "line 1: .*'O42'"),
        ("NaN\n77\n", "line 1: .*'NaN'"),
        ("#REF!\n77\n", "line 1: .*'#REF!'"),
        ("4O\n77\n", "line 1: .*'4O'"),
        ("no. 42\n77\n", "line 1: name one"),
        ("mine\nforty\n77\n", "line 2: .*'forty'"),
        ("old seed,new seed\n1,2\n", "line 1: name one"),
        ("game,score\n1,725\n", "line 1: name one"),
        ('seed,note\n1,"open\n2,x\n', "line 3: this is not CSV"),
        ("seed\n", "no seeds"),
        ("PK\x03\x04\x14\0\0\0 and so on, and so on", "save a spreadsheet as CSV"),
    ],
)
def test_a_bad_line_is_named(read, text, cause):
    with pytest.raises(DealError, match=cause):
        read(text)


@given(text=st.text('seed10-,;."#\n\t '))
def test_any_text_gives_seeds_or_our_own_error(tmp_path, text):
    (tmp_path / "seeds").write_text(text)
    try:
        count = read_seeds(tmp_path / "seeds").count
    except DealError:
        return
    assert count > 0


def test_a_number_as_pysolfc_shows_it_is_one_seed_and_no_range():
    assert list(parse_seeds("#1234-5678, #3-#4")) == [12345678, 3, 4]
