"""The explanation of a lost position, each claim of which must be true."""

import json
from functools import cache
from pathlib import Path
from random import Random

import pytest

from klondike import Game, Rules, solve
from klondike.advice.why import Why, WhyStep, explain, with_easier_rules
from klondike.advice.why.change import Change
from klondike.advice.why.obstacles import Board
from klondike.advice.why.proof import true_claims
from klondike.engine.game import steps_of
from klondike.formats.deals import parse_deal
from klondike.solver import finish
from klondike.values.cards import Card
from tests.advice import claims
from tests.advice.claims import all_seen, check_goals, losing_move_of
from tests.advice.reader import Reader
from tests.exhaustive import SOME_RULES
from tests.solver.support import needs_speed
from tests.support import played

#: Small positions that between them bring out most phrases.
REASONS = {
    case["text"]: parse_deal(json.dumps(case["position"]), {})
    for case in map(json.loads, Path(__file__).with_name("reasons.jsonl").read_text().splitlines())
}
each_reason = pytest.mark.parametrize("text", REASONS, ids=range(len(REASONS)))


@cache
def seen_from(lost):
    return all_seen(lost, 1000)


def test_a_card_may_lie_on_all_that_it_needs():
    text = (
        "9S can never leave column 7: it needs a red 10, but TD and TH lie under it. "
        "It cannot go home before 2S, which lies under it."
    )
    step = WhyStep(("9S", "TD", "TH", "2S"), text)
    assert finish(explain(Game(953041).state)) == Why(("9S",), (step,))


def test_a_reason_starts_from_the_losing_move_and_says_why_each_card_is_stuck():
    game = played({"seed": 700054, "draw": 3, "moves": "1f 21 21 52 62"})
    assert finish(explain(game.state_at(game.state.moves - 1))) is None
    why = finish(explain(game.state, **losing_move_of(game)))
    assert [step.text for step in why.steps] == [
        "Moving QS onto KD took a place that QC could have used.",
        "QC can never leave column 7: it needs a red king, "
        "but KD is covered by QS, and KH lies under it.",
        "QC cannot go home before 8C, which lies under it.",
        "QS can never leave KD: its other place, KH, lies under QC. "
        "It cannot go home before 7S, which lies under QC.",
        "QC and QS block each other: none can get off the card that it lies on, "
        "so the game cannot be won.",
    ]
    assert why.as_json()["steps"][0] == {"cards": ("QS", "KD", "QC"), "text": why.steps[0].text}


def steps_after(seed, draw, moves):
    game = played({"seed": seed, "draw": draw, "moves": moves})
    return [step.text for step in finish(explain(game.state, **losing_move_of(game))).steps]


def test_a_long_proof_says_early_where_it_is_heading_and_tells_hidden_cards_together():
    steps = steps_after(700002, 3, "56 53 47 52 d d d d w1 71")
    assert steps[1].startswith("JC, in the waste, can never be played")
    assert steps[3].endswith("block each other, as the next steps show.")
    assert [step for step in steps if "group" in step] == [
        "6C, AH, 6S, 4C, 7S and 9S are not on top of a group. "
        "They come up only if KH, JC or QS is played first."
    ]
    assert steps[-1].endswith("so the game cannot be won.")
    assert "every line" not in " ".join(steps).lower()


def test_with_no_short_reason_that_is_said_first_and_then_what_is_in_the_way():
    assert steps_after(700010, 1, "4f d d d w6 d w2 32")[1:4] == [
        "9S can never leave column 4. There is no short reason; every line was tried.",
        "9S fits on TD, but TD is beneath 9C. 9C fits on TH, but that is not free yet.",
        "9S fits on TH, but TH is in the stock. TH fits on JC or JS, but neither is free yet.",
    ]


def test_a_card_could_not_have_used_a_place_that_lay_on_top_of_it():
    # The move puts 7H on 8C, and 7D lies under 8C.
    game = played({"seed": 14, "draw": 1, "moves": "57"})
    assert not Change(**losing_move_of(game)).took_a_place_from(Card("7D"))


@each_reason
def test_plain_search_bears_out_every_claim(text):
    lost = REASONS[text]
    why = finish(explain(lost))
    Reader(lost, seen_from(lost), why).check()
    assert why.text == text


@each_reason
def test_with_no_answers_from_the_solver_the_text_is_still_true(text, monkeypatch):
    monkeypatch.setattr("klondike.advice.why.explanation._NODES_PER_QUESTION", 0)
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


@pytest.mark.parametrize("rules", SOME_RULES, ids=str)
def test_the_board_proves_nothing_against_a_game_that_can_be_won(rules):
    start = Game(42, rules=rules).state
    steps = steps_of(start, solve(start, max_nodes=3000).moves)
    for step in list(steps)[::12]:
        board = Board(step.after)
        assert finish(true_claims(board, [])).keys().isdisjoint(board.fatal_claims())


def test_a_false_claim_would_be_caught():
    lost = next(iter(REASONS.values()))
    top = next(column.up[-1] for column in lost.columns if column.up)
    false = Why(finish(explain(lost)).cards, (WhyStep((top,), f"{top} never gets to a column."),))
    with pytest.raises(AssertionError, match="never gets to a column"):
        Reader(lost, seen_from(lost), false).check()


def test_a_budget_that_runs_out_claims_nothing():
    assert finish(explain(Game(700072, draw=3).state, 1)) is None


@needs_speed
def test_easier_rules_are_named_only_on_request_and_only_if_they_win():
    vegas = Game(700008, draw=3, scoring="vegas").state
    why = finish(explain(vegas))
    assert "could be won" not in why.text
    assert finish(with_easier_rules(why, vegas)).steps[-1].text == (
        "The game could be won at draw 1 with the same number of passes."
    )
    hopeless = Game(953041, draw=3, passes=2).state
    why = finish(explain(hopeless))
    assert finish(with_easier_rules(why, hopeless)) == why
