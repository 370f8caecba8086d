"""The explanation of a lost position, each claim of which must be true."""

import json
from functools import cache
from pathlib import Path
from random import Random

import pytest

from klondike import Game, Rules
from klondike.advice import obstacles
from klondike.advice.obstacles import Reason
from klondike.advice.why import Why, Wording, explain
from klondike.formats.deals import parse_deal
from klondike.solver import finish
from tests.advice import claims
from tests.advice.claims import Reader, all_seen, check_goals
from tests.solver.support import needs_speed
from tests.support import cards, played, position

#: Small positions that between them bring out each phrase.
REASONS = {
    case["text"]: parse_deal(json.dumps(case["position"]), {})
    for case in map(json.loads, Path(__file__).with_name("reasons.jsonl").read_text().splitlines())
}
each_reason = pytest.mark.parametrize("text", REASONS, ids=range(len(REASONS)))


@cache
def seen_from(lost):
    return all_seen(lost, 1000)


def test_a_card_may_lie_on_all_that_it_needs():
    assert finish(explain(Game(953041).state)) == Why(
        ("9S",),
        ("TD", "TH", "2S"),
        "9S can never leave column 7. It needs TD or TH, or 2S home, and all three lie under it.",
    )


def test_of_several_stuck_cards_it_names_the_plainest_and_nearest():
    moves = (
        "4f 71 53 23 32 d d d d w3 43 4f 24 32 13 d wf d d d w1 31 d d d wf d d w4 d d w2 d d d "
        "d w5 d w1 71 d w2 d wf 4f d w1 w1 d w5 d d d w3 w3 d w5 d w3 63 61 d w1 d w7 d w2 d wf "
        "d w5 65 56 5f 6f 63"
    )
    game = played({"seed": 500002, "draw": 1, "moves": moves})
    assert finish(explain(game.state_at(75))) is None
    assert finish(explain(game.state)).text == (
        "9C can never leave column 5: it needs TD or TH, or 5C home. "
        "TH is covered by 9S, and TD and 5C lie under 7C in column 7, which is stuck too."
    )


@each_reason
def test_plain_search_bears_out_every_claim(text):
    lost = REASONS[text]
    why = finish(explain(lost))
    Reader(lost, seen_from(lost), why).check()
    assert why.text == text


@each_reason
def test_with_no_nodes_for_the_details_the_text_is_still_true(text, monkeypatch):
    monkeypatch.setattr(obstacles, "_NODES_TO_COMPARE_REASONS", 0)
    monkeypatch.setattr(obstacles, "_NODES_FOR_CHOSEN_REASON", 0)
    lost = REASONS[text]
    assert Reader(lost, seen_from(lost), finish(explain(lost))).check()


@needs_speed
@pytest.mark.parametrize("tuning", claims.TUNINGS)
def test_pruning_and_relaxations_keep_every_line_to_a_goal(tuning):
    rng = Random(0)
    answers = [check_goals(lost, seen_from(lost), rng, tuning, 12) for lost in REASONS.values()]
    assert set().union(*answers) == {"goal True", "goal False", "drawn True", "drawn False"}


@needs_speed
@pytest.mark.parametrize("rules", [Rules(), Rules(draw=3), Rules(draw=2, passes=2)], ids=str)
def test_claims_hold_just_after_random_losing_moves(rules):
    assert claims.check(rules, 2, 300)["positions"] == 2


def test_a_false_claim_would_be_caught():
    text, lost = next((text, lost) for text, lost in REASONS.items() if " is covered by " in text)
    why = finish(explain(lost))
    false = Why(why.cards, why.needs, text.replace(" is covered by ", " lies under it, and "))
    with pytest.raises(AssertionError, match="lies under it"):
        Reader(lost, seen_from(lost), false).check()


def test_three_cards_and_an_ace_that_is_never_drawn_have_their_words():
    lost = position("KC|2C", "KD|2D", stock="AC", draw=3)
    ace, *others = cards("AC 2C 2D")
    assert Wording(lost, Reason(ace, tuple(others), ())).text() == (
        "No line of play moves all of 2C in column 1, 2D in column 2 and AC in the stock. "
        "Once the others have moved, AC never comes to the top of the waste."
    )


@needs_speed
def test_a_budget_that_runs_out_claims_nothing_unproved():
    lost = Game(700072, draw=3).state
    whole = finish(explain(lost))
    assert whole.text.endswith("The game could be won at draw 1.")
    assert finish(explain(lost, 1)) is None
    partial = finish(explain(lost, 1000))
    assert partial != whole
    assert finish(explain(lost, 1000)) == partial


@needs_speed
def test_easier_rules_are_named_only_if_they_win():
    vegas = finish(explain(Game(700008, draw=3, scoring="vegas").state))
    assert vegas.text.endswith(
        "cleared. The game could be won at draw 1 with the same number of passes."
    )
    assert "could be won" not in finish(explain(Game(953041, draw=3, passes=2).state)).text
