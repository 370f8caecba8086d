"""Advice on boards with unknown cards: its moves, its chances and its verdicts."""

import json
from contextlib import suppress
from fractions import Fraction
from itertools import count, islice
from random import Random

import pytest

from klondike import Game, KlondikeError, Rules, solve, view_of
from klondike.advice import estimator
from klondike.advice.adviser import advise
from klondike.advice.progress import advise_view
from klondike.engine.game import replayed
from klondike.values.state import PartialPosition
from tests.exhaustive import TooManyStatesError
from tests.policies.support import RULES
from tests.solver.expectimax import plain_value, small_board, value_by_following
from tests.solver.support import board_of, needs_speed
from tests.support import cases, klondike, position

ODDS = cases("odds")


def hidden_cards(state):
    face_down = [card for column in state.columns for card in column.down]
    return [*state.stock, *state.waste, *face_down]


def board_knowing(state, known):
    """Return the board of a player who knows the face-up cards in the columns, and `known`."""
    return PartialPosition.of(state, set(hidden_cards(state)) - set(known))


def share_home(state):
    return Fraction(state.cards_home, 52)


def showing(before, after):
    """Return the cards that a player sees when a move leads from `before` to `after`."""
    drawn = after.waste[len(before.waste) :]
    return {*drawn, *after.waste[-1:], *(card for column in after.columns for card in column.up)}


def board_with_waste(spades_home, waste):
    """Return the text of a board on which only spades are left, with KS alone in the columns."""
    empty_columns = "".join(f"{number}: -\n" for number in range(2, 8))
    return f"Home: KC KD KH {spades_home}\n1: KS\n{empty_columns}Waste: {waste}\n"


def follow_advice(game, known=(), effort=16):
    """Play by the advice and return the last state. The adviser learns each card as it shows."""
    known = {*known, *showing(game.state, game.state)}
    while not game.state.won:
        board = board_knowing(game.state, known)
        advice = advise(board, effort)
        assert all(0 <= other.chance <= advice.chance <= 1 for other in advice.others)
        for other in advice.others:
            replayed(game.state, other.moves)
        revealed = set()
        for move in advice.moves:
            assert not revealed or advice.verdict
            before = game.state
            game.play(move)
            revealed = showing(before, game.state) - known
        known |= revealed
        if advice.verdict:
            assert (advice.verdict == "winnable") == game.state.won
            assert (advice.chance == 1) == game.state.won
        if advice.verdict or not revealed:
            break
    return game.state


@needs_speed
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_advice_plays_whole_games_and_stops_at_each_card_revealed(rules):
    ends = [follow_advice(Game(seed, **rules)) for seed in range(100001, 100005)]
    assert sum(end.cards_home for end in ends) > 10
    assert len(rules) > 1 or any(end.won for end in ends)


@needs_speed
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_advice_takes_any_mix_of_known_and_unknown_cards(rules):
    rng = Random(1)
    for seed, share in enumerate((0.2, 0.5, 0.9), 100001):
        game = Game(seed, **rules)
        for _ in range(4):
            game.play("d")
        known = [card for card in hidden_cards(game.state) if rng.random() < share]
        assert follow_advice(game, known, effort=8).moves > 4


@needs_speed
def test_known_face_down_cards_are_used():
    won = {"blind": 0, "knowing": 0}
    deals = (Game(seed, draw=3).state for seed in count(100013))
    for state in islice((deal for deal in deals if solve(deal).verdict == "winnable"), 30):
        down = [card for column in state.columns for card in column.down[1:]]
        won["blind"] += follow_advice(Game.from_position(state), state.stock, 100).won
        won["knowing"] += follow_advice(Game.from_position(state), [*state.stock, *down], 100).won
    assert won["knowing"] >= won["blind"] + 4, won


@pytest.mark.parametrize("seed", [100002, 100003])
def test_with_every_card_known_the_advice_is_the_solvers(seed):
    state = Game(seed, draw=3).state
    advice = advise(PartialPosition.of(state))
    assert advice.verdict == solve(state).verdict
    assert replayed(state, advice.moves).state.won == (advice.verdict == "winnable")


@needs_speed
def test_the_chance_at_the_deal_is_a_fair_players_and_is_the_same_each_time():
    boards = [board_knowing(Game(seed, draw=3).state, ()) for seed in range(100001, 100021)]
    chances = [advise(board, 200).chance for board in boards]
    # A player who saw every card would win 82%.
    assert 0.45 < sum(chances) / len(chances) < 0.67
    assert advise(boards[0], 200).chance == chances[0]


def test_a_board_with_no_card_to_reach_is_lost():
    advice = advise(board_knowing(position("TS KS KH KD QH QD | JS", "QS"), set()))
    assert (advice.moves, advice.chance, advice.verdict) == ((), 0, "unwinnable")


def test_an_unknown_card_on_top_of_the_waste_is_neither_played_nor_guessed():
    board = board_knowing(position("KS", waste="JS QS", draw=6, passes=1, pull_back=False), ())
    advice = advise(board)
    assert (advice.moves, advice.chance, advice.verdict) == ((), 0.5, None)
    rules = "--draw", 6, "--passes", 1, "--no-pull-back"
    answer = klondike("advise", "-", *rules, keys=board_with_waste("TS", "? ?"))
    assert "Add the waste's top card" in answer.stdout


def test_no_loss_is_claimed_for_one_filling_of_many_unknown_cards():
    board = board_with_waste("4S", "? ? ? ? ? ? ? ?")
    advice = json.loads(klondike("advise", "-", "--passes", 1, "--json", keys=board).stdout)
    assert (advice["chance"], advice["verdict"]) == (None, None)
    answer = klondike("advise", "-", "--passes", 1, keys=board)
    assert answer.stdout.startswith("The chance of winning could not be worked out.")


def test_a_solver_that_runs_out_gives_no_chance(monkeypatch):
    monkeypatch.setattr(estimator, "_EXPERT_SOLVER_NODES", 8)
    advice = advise(PartialPosition.of(Game(167398, draw=3).state))
    assert (advice.chance, advice.verdict) == (None, "unknown")


@needs_speed
def test_an_estimate_is_never_a_certainty():
    board = board_knowing(position("KS", stock="4S 5S 6S 7S 8S 9S TS JS QS"), ())
    assert advise(board).chance == 0.999


@needs_speed
@pytest.mark.parametrize("case", ODDS, ids=lambda case: case["flags"])
def test_late_boards_get_their_exact_chance_however_the_stand_ins_lie(case):
    board = board_of(case)
    advice = advise(board)
    assert advice.chance == pytest.approx(case["best"], abs=0.001)
    assert (advice.chance == 1) == (case["best"] == 1)
    assert advise(PartialPosition(board.filled(board.unseen[::-1]), board.unknown)) == advice


@needs_speed
@pytest.mark.parametrize("case", [ODDS[0], ODDS[2]], ids=["in doubt", "proved"])
def test_only_a_proved_win_is_called_sure(case):
    answer = klondike("advise", "-", *case["flags"].split(), keys=case["board"])
    assert answer.returncode == 0
    assert ("sure" in answer.stdout) == (case["best"] == 1)


@needs_speed
@pytest.mark.parametrize("number", [7, 9, 10, 11, 21, 25])
def test_following_the_advice_wins_as_often_as_it_says(number):
    board = board_of(ODDS[number])
    won = value_by_following(board, lambda board: advise(board, 200).moves, lambda end: end.won)
    assert won == pytest.approx(ODDS[number]["best"], abs=0.001)


@needs_speed
def test_a_few_unknown_cards_deep_in_a_known_deal_are_solved():
    state = Game(1).state
    board = PartialPosition.of(state, state.columns[6].down[:2])
    assert advise(board).chance == 1


@needs_speed
def test_under_vegas_the_advice_gets_the_most_cards_home():
    def advised_moves(board):
        return advise(board, 200).moves

    rng, rules, gains = Random(1), Rules(3, scoring="vegas", pull_back=False), []
    for _ in range(12):
        board = small_board(rng, rules)
        with suppress(TooManyStatesError):
            most = plain_value(board, share_home, sees_covered=True, most_states=400)
            assert value_by_following(board, advised_moves, share_home) == most
            gains.append(most)
    assert sum(gain < 1 for gain in gains) >= 2


@needs_speed
@pytest.mark.parametrize("draw", [3, 5])
def test_advice_does_not_draw_for_ever_to_see_cards_that_stay_covered(draw):
    game, known, boards = Game(100002, draw=draw), set(), set()
    while not game.state.won:
        known |= showing(game.state, game.state)
        board = board_knowing(game.state, known)
        assert board not in boards
        boards.add(board)
        if not (moves := advise(board, 16, sees_covered=False).moves):
            break
        for move in moves:
            game.play(move)
    assert len(known) > 12


@needs_speed
def test_a_view_gets_the_advice_for_what_it_shows():
    game = Game(42, draw=3)
    game.play("d")
    assert advise_view(view_of(game.state)) == advise(board_knowing(game.state, game.state.waste))
    with pytest.raises(KlondikeError, match="view_of"):
        advise_view(game.state)
