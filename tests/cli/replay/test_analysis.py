"""`replay --analyze`, `--share` and `--against`."""

import json
import shlex
from datetime import date
from itertools import count

import pytest

from klondike import Game, Rules, review, save
from klondike.advice.dealing import daily_seed
from klondike.engine.game import replayed
from tests.advice.games import gamble
from tests.cli.invoke import invoke
from tests.cli.table import CARD_NAME
from tests.solver.support import needs_speed
from tests.support import klondike

pytestmark = needs_speed


@pytest.fixture
def file(tmp_path):
    names = count()

    def saved(game):
        save(game, path := tmp_path / f"game{next(names)}")
        return path

    return saved


def test_the_json_has_the_fields_of_a_review(file):
    (found,) = invoke("replay", file(gamble("wf")), "--analyze", "--json").objects
    expected = review(gamble("wf"))
    (mistake,) = found["mistakes"]
    assert mistake == {
        "move": 1,
        "better_move": "w4",
        "chance_lost": 0.417,
        "dollars_lost": None,
        "lesson": expected.mistakes[0].lesson,
        "text": expected.mistakes[0].text,
    }
    steps = [{"cards": list(step.cards), "text": step.text} for step in expected.why.steps]
    assert found["why"]["steps"] == steps
    assert (found["loss"], found["why"]["cards"]) == ("mistake", ["4H"])
    assert all(hasattr(expected, name) for name in found)
    assert found["chances"] == expected.chances
    assert found["par"] == {name: getattr(expected.par, name) for name in found["par"]}


def test_the_words_give_the_mistake_the_graph_and_the_reason_with_no_keys(file):
    text = invoke("replay", file(gamble("wf")), "--analyze", "--ascii").out
    assert "Move 1. Mistake: 5C home left no way to win. Better: move 5C onto 6D, then" in text
    assert "\nChance 42% -_ 0%\n" in text
    assert "4H" in text.partition("\nWhy: ")[2]
    assert text.isascii()
    assert "w4" not in text


@pytest.mark.parametrize("seed", [100002, None])
def test_a_shared_command_plays_the_same_deal_by_the_same_rules(file, seed):
    start = Game(100002, draw=3, scoring="vegas", passes=None, pull_back=False).state
    text = invoke("replay", file(replayed(start, ["d"], seed)), "--share").out
    assert not CARD_NAME.search(text)
    program, *command = shlex.split(text.splitlines()[-1])
    again = klondike(*command, "--json", "--no-save", "--dead-end", "off").stdout
    ours = invoke("replay", file(replayed(start, [], seed)), "--json").objects[0]
    assert (program, json.loads(again)) == ("klondike", ours)


def test_a_game_from_a_position_is_shared_with_its_file(file):
    text = invoke("replay", file(gamble("wf")), "--share").out
    assert "Lost by a mistake" in text
    assert "--at 0 --keys > deal.txt" in text
    assert not CARD_NAME.search(text)


def test_two_games_of_a_deal_are_compared_from_where_they_part(file):
    games = "replay", file(gamble("w4", "4f")), "--against", file(gamble("w4", "14"))
    text = invoke(*games).out
    assert text.startswith("The games part at move 2: 5C home in the first, 4H onto 5C in the")
    (found,) = invoke(*games, "--json").objects
    assert found["shared_moves"] == 1
    assert [(each["next_move"], len(each["mistakes"])) for each in found["games"]] == [
        ("4f", 1),
        ("14", 0),
    ]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (Game(2), "seed 1 against seed 2"),
        (Game(1, draw=3), "draw 1 against draw 3"),
        (gamble(), "seed 1 against a deal with no seed"),
    ],
)
def test_games_of_other_deals_or_rules_are_refused_with_the_cause(file, other, cause):
    assert invoke("replay", file(Game(1)), "--against", file(other)).is_refusal(1, cause)


def test_a_daily_deal_is_shared_by_its_date(file):
    game = Game(daily_seed(date(2026, 1, 2), Rules(3)), draw=3)
    first, *_, last = invoke("replay", file(game), "--share", "--max-nodes", 1000).out.splitlines()
    assert first == "Klondike, the daily deal for 2026-01-02, draw 3"
    assert last == "klondike play --daily --date 2026-01-02 --draw 3"
