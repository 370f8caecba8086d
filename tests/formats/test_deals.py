"""Deals in the formats that are written, and files as editors save them."""

import json
import re
import textwrap
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from klondike import Game
from klondike.errors import DealError
from klondike.formats.deals import FORMATS, parse_deal, write_deal
from klondike.formats.text import decode
from klondike.values.checks import validated_position
from klondike.values.rules import Rules, rule_fields
from klondike.values.seeds import MAX_SEED, deal
from tests.saves.support import games, mutations, short_game
from tests.support import CASES, cases, played, read_deal

FILES = CASES / "deal-files"
SAMPLES = {path.suffixes[0][1:]: path.read_text() for path in sorted(FILES.glob("100003.*"))}
PEERS = {path.stem: path.read_text("utf-8") for path in sorted(CASES.glob("peer-files/*"))}
ELSEWHERE = {path.stem: path.read_text("utf-8") for path in sorted(CASES.glob("elsewhere/*"))}
DEAL = deal(100003)
CARD_OBJECT = {"rank": "7", "suit": "diamonds", "faceUp": True}
HABITS = {
    "as it is": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: ("\n" + text.replace("\n", "\n\n")).encode(),
    "stray spaces": lambda text: (" \t" + text.replace("\n", "  \n ")).encode(),
    "a comment": lambda text: f"# seed 5\n{text}".encode(),
    "fenced": lambda text: f"```\n{text}```\n".encode(),
    "10 for T": lambda text: re.sub("T(?=[CDHS])", "10", text).encode(),
    "T for 10": lambda text: re.sub("10(?=[CDHScdhs])", "T", text).encode(),
}


def refusal(text):
    with pytest.raises(DealError) as caught:
        parse_deal(text)
    return str(caught.value)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_deal_however_it_was_saved(name, habit, tmp_path):
    (tmp_path / "deal").write_bytes(HABITS[habit](SAMPLES[name]))
    assert read_deal(tmp_path / "deal") == DEAL


@pytest.mark.parametrize(
    "text",
    [
        textwrap.fill(SAMPLES["deck"], 50),
        re.sub(r"(...)", r"\1, ", SAMPLES["deck"]),
        SAMPLES["pysol"].lower(),
        SAMPLES["pysol"].replace(" 2C", "\n2C"),
        "Game 100003\n" + SAMPLES["pysol"].replace("<AD>", "< A♦ >"),
        SAMPLES["position"].lower().replace('"draw": 1', '"Draw": "1" /* easy */'),
        SAMPLES["position"].replace('"]', '",]').replace('"waste": [], ', ""),
    ],
)
def test_wrapping_and_hand_editing_change_nothing(text):
    assert parse_deal(text) == DEAL


@pytest.mark.parametrize("name", FORMATS)
def test_each_format_is_written_as_its_own_program_writes_it(name):
    assert write_deal(DEAL, name) == SAMPLES[name].strip()


@given(st.integers(0, MAX_SEED), st.sampled_from(FORMATS))
@settings(max_examples=40)
def test_an_opening_deal_comes_back_from_every_format(seed, name):
    assert parse_deal(write_deal(deal(seed), name)) == deal(seed)


@given(games(), st.sampled_from(FORMATS))
@settings(max_examples=60)
def test_a_position_comes_back_whole_or_is_not_written(game, name):
    try:
        text = write_deal(game.state, name)
    except DealError:
        assert name in ("pysol", "deck")
    else:
        read = parse_deal(text, {} if name == "position" else rule_fields(game.state.rules))
        assert read == replace(game.state.position, **{"recycles": 0} if name != "position" else {})


def test_positions_match_those_of_another_implementation():
    for case in cases("positions"):
        position = played(case).state.position
        assert json.loads(write_deal(position, "position")) == case["position"]
        assert parse_deal(json.dumps(case["position"])) == position


def test_foundations_may_be_a_list_for_each_suit():
    position = short_game().state.position
    fields = json.loads(write_deal(position, "solvitaire"))
    assert (fields.pop("foundations"), fields["waste"]) == (["AC", "AH", "AS"], ["4H"])
    fields["foundation"] = [["AH"], [], ["AC"], ["AS"]]
    assert parse_deal(json.dumps(fields)) == position


def test_a_given_draw_overrides_the_files_own():
    text = write_deal(Game(1, draw=3).state, "position")
    assert [parse_deal(text, changes).draw for changes in ({}, {"draw": 1})] == [3, 1]


@pytest.mark.parametrize("name", ["position", "solvitaire"])
@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        ('"scoring": "Vegas"', Rules(1, 1, "vegas")),
        ('"scoring": "vegas", "passes": null', Rules(1, None, "vegas")),
        ('"redeals": 1, "id": 7, "name": "my game"', Rules(1, 2)),
        ('"comment": "2 passes"', Rules(1, 2)),
        ('"seed": 5 /* passes 2 */', Rules(1, 2)),
        ('"rules": {"passes": 2}', Rules(1, 2)),
        ('"maxRedeals": 1.0', Rules(1, 2)),
        ('"Pull-Back": false, "passes": "two"', Rules(1, 2, pull_back=False)),
    ],
)
def test_rules_are_read_from_either_json(name, keys, rules):
    assert parse_deal(SAMPLES[name].replace("{", f"{{{keys}, ", 1)).rules == rules


def test_another_programs_key_for_the_draw_is_read():
    assert parse_deal(SAMPLES["position"].replace('"draw": 1', '"drawCount": 3')).draw == 3


def test_a_short_deck_is_refused_with_its_count_and_the_missing_cards():
    with pytest.raises(DealError, match=r"short.deck.txt: .*31 cards, not 52; missing: 2C 5C"):
        read_deal(FILES / "short.deck.txt")


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("deck", "073012", "073073", "repeated: 7H; missing: AD"),
        ("deck", "073012", "073145", "unknown card 145 (card 2)"),
        ("deck", "073012", "73012", "156 digits, three a card, not 155"),
        ("deck", "073012", "073O12", "card 2 has 'O'"),
        ("deck", "\n", "073", "53 cards, not 52; repeated: 7H"),
        ("pysol", "5S 9D", "5S", "missing: 9D"),
        ("pysol", "5S 9D", "5S 9X", "line 1: unknown card '9X'"),
        ("pysol", "<AC> <5H>", "AC <5H>", "column 3 is impossible: 5H is face down"),
        ("pysol", "<AD> AH", "AD AH", "column 2 is impossible: AH cannot lie on AD"),
        ("pysol", "\n7H", "", "7 columns, not 6"),
        ("solvitaire", '"7H"', '"7h"', "column 1 is impossible: its top card is face down"),
        ("solvitaire", '"KC"', "13", '"stock" must be a list of cards'),
        ("solvitaire", "}", ', "foundations": ["2C"]}', "repeated: AC 2C"),
        ("solvitaire", "}", ', "wildCards": 2}', "the key 'wildCards' is not understood"),
        ("solvitaire", "}", ', "vegas": false}', "the key 'vegas' is not understood"),
        ("position", '"up": ["7H"]', '"top": ["7H"]', "the key 'top' is not understood"),
        ("position", '"draw": 1', '"draw": 1, "drawCount": 3', "both draw 1 and draw 3"),
        ("position", '"C": 0', '"C": 1', "repeated: AC"),
        ("position", '"C": 0', '"X": 0', "unknown suit"),
        ("position", '"draw": 1', '"draw": 25', "draw must be a whole number from 1 to 24"),
        ("position", '"draw": 1', '"draw": null', '"draw" cannot be null'),
        ("position", '"draw": 1', '"scoring": null', '"scoring" cannot be null'),
        ("position", '"draw": 1', '"rules": {"pull_back": null}', '"pull_back" cannot be null'),
        ("position", '"draw": 1', '"note": "stock is reversed"', "may give the order"),
        ("position", '"draw": 1', '"draw": true', "draw must be a whole number"),
        ("position", '"draw": 1', '"draw": 1, "draw": 3', "'draw' is repeated"),
        ("position", "}}", "}", "not valid JSON"),
    ],
)
def test_a_fault_is_refused_by_name(name, old, new, reason):
    assert reason in refusal(SAMPLES[name].replace(old, new))


@pytest.mark.parametrize(
    "fields",
    [
        {"tableau": [[CARD_OBJECT]]},
        {"tableau piles": [[CARD_OBJECT]]},
        {"columns": [[CARD_OBJECT]]},
        {"columns": [{"down": [], "up": [CARD_OBJECT]}]},
        {"columns": [{"cards": [CARD_OBJECT]}]},
    ],
)
def test_json_of_another_shape_is_refused_with_an_example(fields):
    assert '{"columns": [{"down": [], "up": ["8D"]}, ' in refusal(json.dumps(fields))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" \n", "empty"),
        ("hello", "not a deal"),
        ("011" * 100_000, "over 10,000 characters"),
        ("[\n5\n]", "must be a JSON object"),
        ('{"a": ' + "[" * 100_000 + "}", "nested too deeply"),
        ('{"draw": ' + "9" * 5000 + "}", "huge number"),
    ],
    ids=lambda value: value[:12],
)
def test_other_text_is_refused_with_the_cause(text, reason):
    assert reason in refusal(text)


@given(st.sampled_from(sorted((SAMPLES | PEERS | ELSEWHERE).values())), st.data())
@settings(max_examples=300)
def test_any_bytes_give_a_valid_deal_or_one_of_our_errors(sample, data):
    text = decode(data.draw(mutations(sample.encode()) | st.binary()))
    try:
        validated_position(parse_deal(text))
    except DealError:
        assert refusal(text).isprintable()
