import csv
import re

import pytest
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game as PysolGame
from pysol_cards.random_base import RandomBase

from klondike import Game
from klondike.formats.deals import FORMATS, parse_deal, parse_deals
from klondike.saves import save
from tests.cli.invoke import invoke
from tests.cli.table import (
    QUIET,
)
from tests.saves.support import encoded, short_game
from tests.support import CASES, cases, klondike

FILES = CASES / "deal-files"


def dealt(source, *flags):
    """Return the state of play at the start of a deal, as JSON."""
    return invoke("play", "--deal", source, *QUIET, "--json", *flags).objects[0]


def position_in(source):
    return parse_deal(invoke("deal", source, "--format", "position").out)


def test_the_text_shows_all_52_cards():
    assert len(set(re.findall(r"(?:10|[A2-9JQK])[CDHS]\b", invoke("deal", 1).out))) == 52


def test_the_text_states_the_rules_that_were_read(tmp_path):
    (tmp_path / "deal").write_text("# draw 3, no pull-back\nkpat:1")
    assert invoke("deal", tmp_path / "deal").out.endswith("Rules: draw 3 no-pull-back\n")


@pytest.mark.parametrize("name", FORMATS)
def test_a_seed_and_each_of_its_files_convert_to_the_same_text(name):
    (sample,) = FILES.glob(f"100003.{name}.*")
    for source in (100003, "--seed=100003", *FILES.glob("100003.*")):
        assert invoke("deal", source, "--format", name).out == sample.read_text()


@pytest.mark.parametrize("name", FORMATS)
def test_a_range_is_written_as_a_file_of_several_deals(name):
    read = parse_deals(invoke("deal", "7-9", "--format", name).out, {})
    assert [deal.position for deal in read] == [Game(seed).state.position for seed in (7, 8, 9)]


def test_a_range_is_shown_or_refused_as_one_deal_is():
    assert invoke("deal", "7-8").out == f"{invoke('deal', 7).out}\n{invoke('deal', 8).out}"
    assert invoke("deal", "7-8", "--format", "deck", "--draw", 3).is_refusal(2, "holds no rules")
    assert invoke("deal", "8-7").is_refusal(2, "runs backwards")


def test_a_range_stops_when_its_reader_leaves(monkeypatch):
    monkeypatch.setattr("klondike.cli.commands.deal.reader_has_left", lambda: True)
    assert len(invoke("deal", "1-50", "--format", "deck").out.splitlines()) == 1


def test_the_largest_and_the_special_seeds_are_dealt():
    for case in cases("layouts"):
        (position,) = invoke("deal", case["seed"], "--format", "position").objects
        assert position == case["position"]


def test_a_saved_game_or_a_list_of_moves_gives_its_current_position(tmp_path):
    save(short_game(), tmp_path / "game")
    (tmp_path / "list").write_text("# seed 1\nd d 6f a")
    for name in ("game", "list"):
        text = invoke("deal", tmp_path / name, "--format", "solvitaire").out
        assert parse_deal(text) == short_game().state.position
    assert invoke("deal", tmp_path / "game", "--format", "deck").is_refusal(1, "only an opening")


def test_a_seed_is_kept_only_for_its_opening_deal(tmp_path):
    save(Game(1), tmp_path / "opening")
    save(short_game(), tmp_path / "later")
    opening, later = (dealt(tmp_path / name, "--draw", 3) for name in ("opening", "later"))
    assert opening == invoke("play", "--seed", 1, "--draw", 3, *QUIET, "--json").objects[0]
    assert [later[name] for name in ("seed", "draw", "moves", "score")] == [None, 3, 0, 0]


def test_a_comment_that_names_a_seed_does_not_make_a_deal_file_a_list_of_moves(tmp_path):
    for sample in FILES.glob("100003.*"):
        (tmp_path / "deal").write_text(f"# seed 5\n{sample.read_text()}")
        assert position_in(tmp_path / "deal") == Game(100003).state.position


def test_a_bad_file_is_refused_in_its_own_terms(tmp_path):
    (tmp_path / "cut").write_bytes(encoded(short_game())[:60])
    assert invoke("deal", tmp_path / "cut").is_refusal(1, "cut short")
    assert invoke("deal", FILES / "short.deck.txt").is_refusal(1, "31 cards, not 52")
    assert invoke("deal", tmp_path).is_refusal(1, "cannot be read")


@pytest.mark.parametrize("name", ["solvitaire", "pysol", "deck"])
def test_a_format_that_cannot_hold_the_rules_is_refused(name):
    assert invoke("deal", 1, "--format", name, "--draw", 3).is_refusal(2, "holds no rules")
    draw_3 = CASES / "peer-files" / "named-piles.txt"
    assert invoke("deal", draw_3, "--format", name).is_refusal(1, "cards alone give --draw 1")
    cards = invoke("deal", draw_3, "--format", name, "--draw", 1).out
    assert parse_deal(cards) == Game(42).state.position


def test_the_text_shows_the_next_card_as_it_was_read(tmp_path):
    (tmp_path / "deal").write_text(
        (FILES / "100003.pysol.txt").read_text().replace("Talon", "Stock")
    )
    shown = invoke("deal", tmp_path / "deal", "--ascii")
    assert re.search(r"next card first:\s+5S ", shown.out)
    assert not shown.err


def test_kpat_and_microsoft_numbers_give_their_deals():
    for row in csv.DictReader((CASES / "elsewhere" / "numbers.csv").read_text().splitlines()):
        assert invoke("deal", row["deal"], "--format", "deck").out.strip() == row["deck"]


def test_greenfelt_numbers_give_greenfelts_deals():
    for row in csv.DictReader((CASES / "greenfelt.csv").read_text().splitlines()):
        assert invoke("deal", f"greenfelt:{row['number']}", "--format", "deck").out.split() == [
            row["deck"]
        ]


@pytest.mark.parametrize(("text", "seed"), [("#ms42", 42), ("ms7", 7), ("#1234-5678", 12345678)])
def test_pysolfc_numbers_are_seeds(text, seed):
    assert (dealt(text)["seed"], position_in(text)) == (seed, Game(seed).state.position)


@pytest.mark.parametrize("number", [32000, 100003, 2**33 - 1])
def test_a_large_ms_number_has_no_seed_and_is_dealt_as_pysol_cards_deals_it(number):
    theirs = PysolGame("klondike", number, RandomBase.DEALS_MS).calc_layout_string(
        CardRenderer(True)
    )
    text = f"#ms{number}"
    assert (dealt(text)["seed"], position_in(text)) == (None, parse_deal(theirs))


@pytest.mark.parametrize(
    "text", ["greenfelt:0", "kpat:2147483648", "microsoft:x", "game:7", "#ms0", "12-345-678"]
)
def test_a_bad_number_is_refused_by_name(text):
    assert invoke("deal", text).is_refusal(2, text.lstrip("#").rpartition(":")[2])


def test_a_dash_is_standard_input():
    text = (FILES / "100003.pysol.txt").read_text()
    assert klondike("deal", "-", "--format", "pysol", keys=text).stdout == text
    assert "standard input: the file is empty" in klondike("deal", "-").stderr
    assert "standard input: ok (seed 1," in klondike("verify", "-", keys="# seed 1\nd").stdout


def test_several_deals_and_unknown_cards_are_refused_where_one_whole_deal_is_wanted():
    peers = CASES / "peer-files"
    assert invoke("deal", peers / "two-decks.txt").is_refusal(1, "it holds 2 deals")
    for command in ("deal", "solve"):
        assert invoke(command, peers / "unknown-cards.txt").is_refusal(1, "klondike advise")
