"""Finding puzzles, and judging tries at them."""

import pytest

from klondike import Game
from klondike.advice.memo import Memo
from klondike.advice.puzzles.attempts import MOST_MOVES, ending_of, result_of
from klondike.advice.puzzles.choices import choices_in, unseen_cards
from klondike.advice.puzzles.finder import find_puzzle
from klondike.advice.puzzles.puzzle import new_game, puzzle_on
from klondike.errors import DealError
from klondike.solver import COMPILED, finish
from klondike.values.moves import DRAW
from klondike.values.rules import rules_from
from klondike.values.state import PartialPosition
from tests.support import position


def play_until_ended(puzzle, moves):
    """Return the game and its ending, once the moves have ended a try or have run out."""
    game = new_game(puzzle)
    for move in moves:
        game.play(move)
        if ending := ending_of(puzzle, game):
            return game, ending
    return game, None


def opening_puzzle(state):
    return puzzle_on(PartialPosition(state, unseen_cards(state)), [DRAW], None, "")


@pytest.mark.skipif(not COMPILED, reason="too slow for the interpreted solver")
@pytest.mark.parametrize(
    ("seed", "changes"), [(1, {}), (5, {"draw": 3}), (1, {"scoring": "vegas"})]
)
def test_a_new_puzzles_trap_misses_and_its_answer_solves(seed, changes):
    memo = Memo()
    puzzle = finish(find_puzzle(seed, rules_from(changes), memo=memo))
    start = puzzle.board.position
    assert start.rules == rules_from(changes)
    assert start.rules.passes or puzzle.board.unknown.isdisjoint(start.stock + start.waste)

    missed = finish(result_of(puzzle, *play_until_ended(puzzle, puzzle.trap), memo))
    assert not missed.is_solved
    assert missed.mistake.lesson == puzzle.lesson
    assert puzzle.board.unknown.isdisjoint(missed.mistake.cards)
    answer = [*puzzle.trap[:-1], *(step.move for step in missed.best_line)]
    game = new_game(puzzle)
    for move in answer:
        game.play(move)
        if ending_of(puzzle, game) == "move":
            break
    assert finish(result_of(puzzle, game, "move", memo)).is_solved


@pytest.mark.skipif(not COMPILED, reason="too slow for the interpreted solver")
def test_a_seed_always_gives_the_same_puzzle_on_the_lesson_asked_for():
    first, second = (finish(find_puzzle(2, rules_from({}), "keep-the-place")) for _ in range(2))
    assert first == second
    assert first.lesson == "keep-the-place"


@pytest.mark.parametrize("lesson", ["stock-order", "see-the-stock", "missed-move", "wasted-pass"])
def test_a_lesson_that_the_rules_rule_out_is_refused_at_once(lesson):
    with pytest.raises(DealError, match=f"no new puzzle teaches {lesson}"):
        next(find_puzzle(1, rules_from({}), lesson))


def test_a_puzzle_tells_nothing_of_where_the_unseen_cards_lay():
    real = Game(5).state
    board = PartialPosition(real, unseen_cards(real))
    look_alike = board.filled(reversed(board.unseen))
    dealt = new_game(opening_puzzle(real)).state
    assert dealt == new_game(opening_puzzle(look_alike)).state
    assert dealt.stock != real.stock


def test_a_first_look_through_the_stock_is_free_but_another_round_is_a_miss():
    game, ending = play_until_ended(opening_puzzle(Game(5, draw=3).state), "d" * 30)
    # Eight draws show every card. Turning the waste over and drawing them again shows nothing new.
    assert (ending, game.state.moves) == ("round the stock", 8 + 1 + 8)


def test_moving_a_card_to_and_fro_ends_in_a_miss():
    start = position("KS QH JS", "KC QD", "KH QS JH", "KD QC JD", waste="JC")
    puzzle = puzzle_on(PartialPosition(start), [DRAW], None, "")
    game, ending = play_until_ended(puzzle, ["12", "21"] * MOST_MOVES)
    assert (ending, game.state.moves) == ("too many moves", MOST_MOVES)


def test_the_choices_of_a_first_pass_stop_at_the_first_unseen_card():
    assert {choice.moves for choice in choices_in(Game(42).state).values()} >= {("5f",), ("d",)}
    assert all(choice.draws == 0 for choice in choices_in(Game(42).state).values())
