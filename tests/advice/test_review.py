"""A review's chances and mistakes, which may use only what the player had seen."""

from functools import cache
from random import Random

import pytest

import klondike
from klondike import Game, KlondikeError, view_of
from klondike.advice.mistakes import Judge
from klondike.advice.review import Review
from klondike.engine.game import replayed
from klondike.solver import Sampler, finish
from klondike.values.state import PartialPosition
from tests.advice.games import careless_then_unlucky, drawn_past_the_win, gamble
from tests.solver.support import needs_speed
from tests.support import position

pytestmark = needs_speed

#: Either red nine can go onto a black ten, and only the hidden cards tell them apart.
BAD_LUCK = """
57 53 d d d d d w4 54 52 d wf d wf 5f d w7 d d w1 d d d w6 d d w3 d w5 75 d d wf d w5 65 d d d wf 2f
2f 2f 6f 72 7f 72 74 73 d wf d w6 36 3f d d wf d d d d d wf 6f 1f d w2 d wf d wf 6f 7f d w3 w3 d w2
62
"""
#: At draw 3, the last move shifts the stock out of step.
BLUNDER = "d d 14 w1 d w4 d d d d d d d w1 wf wf"


def game_of(seed, moves, **rules):
    return replayed(Game(seed, **rules).state, moves.split(), seed)


def judged(game):
    """Return a game's review, without par and the costly moves."""
    review = Review(game)
    finish(review.judge_play())
    return review


@cache
def blunder():
    game = game_of(21, BLUNDER, draw=3)
    return game, judged(game)


def reshuffled(game, unseen):
    """Return the same game, but with the `unseen` cards in each other's places."""
    cards = Random(0).sample(sorted(unseen), len(unseen))
    start = PartialPosition(game.state_at(0).position, frozenset(unseen)).filled(cards)
    return replayed(start, game.moves)


def test_a_losing_move_that_was_as_good_as_any_is_bad_luck():
    game = game_of(500031, BAD_LUCK)
    review = Review(game)
    work = review.judge_play()
    while review.loss is None:
        next(work)
    assert (review.losing_move, review.loss, review.mistakes) == (80, "bad luck", [])


def test_a_losing_move_that_gave_up_much_is_a_mistake_with_one_better_move():
    game, review = blunder()
    (mistake,) = review.mistakes
    assert (review.loss, mistake.move, review.losing_move) == ("mistake", 16, 16)
    assert mistake.chance_lost == pytest.approx(review.chances[15] - review.chances[16])
    assert mistake.better_move == review.better_move == review.winning_moves[0]
    assert replayed(game.state_at(15), review.winning_moves).state.won


def test_one_move_alone_and_a_shorter_game_get_the_whole_reviews_answers():
    game, review = blunder()
    for number in (15, 16):
        alone = finish(Judge(game).judge(number))
        assert alone.chance_lost == review.costs[number - 1]
    assert [alone.mistake] == review.mistakes
    assert judged(game.branch(5)).chances == review.chances[:6]


def test_reshuffling_the_unseen_cards_changes_no_chance_and_no_mistake():
    game, review = blunder()
    other = judged(reshuffled(game, view_of(game.state).unseen))
    for name in ("chances", "costs", "account", "mistakes", "inaccuracies"):
        assert getattr(other, name) == getattr(review, name)
    line, other_line = review.mistakes[0].better_line, other.mistakes[0].better_line
    assert [step.move for step in other_line] == [step.move for step in line]


@pytest.mark.parametrize("scoring", ["standard", "vegas"])
def test_reshuffling_the_unseen_cards_changes_no_cost_and_no_dollar(scoring):
    played = careless_then_unlucky()
    game = replayed(Game.from_position(played.state_at(0), scoring=scoring).state, played.moves)
    other_game = reshuffled(game, view_of(game.state).unseen)
    assert other_game.state != game.state
    review, other = judged(game), judged(other_game)
    assert any(review.costs)
    for name in ("costs", "dollars", "account", "dollar_account", "mistakes", "inaccuracies"):
        assert getattr(other, name) == getattr(review, name)


def test_a_game_from_a_position_has_not_seen_its_stock_or_its_buried_waste():
    start = game_of(5, "d " * 30, passes=3).state
    game = replayed(start, ["d"])
    unseen = [*view_of(start).unseen, *start.stock[1:], *start.waste[:-1]]
    assert judged(reshuffled(game, unseen)).chances == judged(game).chances


def test_cards_that_were_drawn_are_remembered():
    def chance(stock):
        game = replayed(position(stock=stock, passes=1, pull_back=False), ["d"] * 3)
        return judged(game).chances[-1]

    assert (chance("KH QH JH"), chance("QH KH JH"), chance("JH KH QH")) == (1, 1, 0)


def test_an_endgames_chances_are_exact():
    review = judged(gamble("wf"))
    assert review.chances == [round(5 / 12, 3), 0]
    (mistake,) = review.mistakes
    assert (mistake.better_move, mistake.chance_lost) == ("w4", 0.417)


def test_a_chance_is_0_or_1_only_if_the_player_could_prove_it():
    lost_deal = klondike.review(Game(100002))
    assert (lost_deal.loss, lost_deal.outlook) == ("deal", "unwinnable")
    assert 0.5 < lost_deal.chances[0] < 1
    assert lost_deal.why.cards


def test_under_vegas_a_move_that_gives_up_the_win_for_more_money_is_no_mistake():
    assert judged(gamble("wf", scoring="vegas")).mistakes == []


def test_with_every_card_known_the_losing_move_is_a_mistake():
    review = judged(drawn_past_the_win())
    assert (review.loss, review.mistakes[0].chance_lost) == ("mistake", 1)
    assert review.mistakes[0].best_chance == 1


def test_moves_that_can_be_taken_back_need_no_search(monkeypatch):
    game, searches = game_of(1, "d " * 2000), []
    leader = Sampler.leader

    def counted_leader(sampler, rollouts):
        searches.append(sampler)
        return leader(sampler, rollouts)

    monkeypatch.setattr(Sampler, "leader", counted_leader)
    judge = Judge(game)
    assert len({finish(judge.chances.chance_at(number)) for number in range(24, 2001)}) == 1
    assert {finish(judge.judge(number)) for number in range(25, 2001)} == {(0, None, None)}
    assert len(searches) == 1


def test_a_review_is_of_the_game_as_it_was():
    game = gamble()
    review = Review(game)
    game.play("wf")
    finish(review.judge_play())
    assert (len(review.chances), review.mistakes) == (1, [])


@pytest.mark.parametrize(("game", "max_nodes"), [(42, None), (Game(1), 0), (Game(1), "many")])
def test_a_bad_argument_is_refused_by_name(game, max_nodes):
    with pytest.raises(KlondikeError, match=r"needs a Game|max_nodes"):
        klondike.review(game, max_nodes=max_nodes)
