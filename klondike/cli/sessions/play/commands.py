"""The solver's work for N (new deal), Z (go back) and E (finish). Nothing here changes a game."""

from __future__ import annotations

from functools import partial
from typing import Final

from klondike.advice.dead_ends import DeadEndCheck, VerdictCache
from klondike.advice.dealing import MAX_DEALS_GRADED, MAX_DEALS_SOLVED, first_seed, has_grade
from klondike.advice.shortcuts import all_face_up
from klondike.cli.phrases.moves import describe_played_move
from klondike.cli.settings import Settings
from klondike.engine.game import Game
from klondike.errors import IllegalMoveError
from klondike.solver import INTERACTIVE_TUNING, NODES_PER_SECOND, BestLineSearch, Budget, Work
from klondike.values.moves import Move
from klondike.values.rules import Rules
from klondike.values.state import State

#: The budget for E. The best score is found long before it runs out, and the rest saves moves.
_FINISH_NODES: Final = NODES_PER_SECOND // 4


def deal_game(
    seed: int | None, rules: Rules, settings: Settings, verdicts: VerdictCache
) -> Work[Game]:
    """Deal a game, skipping seeds if the settings ask for a winnable deal or a difficulty.

    Seeds are tried in order from `seed`, or at random if `seed` is None.
    """

    def is_winnable(seed: int) -> Work[bool]:
        return (yield from verdicts.verdict_of(Game(seed, rules=rules).state)) == "winnable"

    if (grade := settings.difficulty) != "any":
        is_of_grade = partial(has_grade, rules=rules, grade=grade)
        seed = yield from first_seed(seed, is_of_grade, MAX_DEALS_GRADED, grade)
    elif settings.winnable_only:
        seed = yield from first_seed(seed, is_winnable, MAX_DEALS_SOLVED, "winnable")
    return Game(seed, rules=rules, undo_limit=settings.undo_limit)


def last_winnable(game: Game, check: DeadEndCheck) -> Work[tuple[int, str]]:
    """Return how many moves lead to the last winnable position, and words that describe it.

    This is where Z goes back to. If there is no such position, raise IllegalMoveError.
    """
    refuse_if_won(game.state)
    yield from check.work_out()
    if check.verdict == "winnable":
        raise IllegalMoveError("nothing to go back for: the game can still be won")
    if (loss := check.loss) is None:
        raise IllegalMoveError("could not tell whether the game is lost: U takes back a move")
    if loss.losing_move == 0:
        raise IllegalMoveError("no position to go back to: this deal was lost from the start")
    if loss.last_winnable is None:
        raise IllegalMoveError("could not tell where the game was lost: U takes back a move")
    if loss.losing_move is None:
        # The solver could not decide the next position, so no one move is proved to have lost.
        return loss.last_winnable, "the last position known to be winnable"
    return (
        loss.last_winnable,
        f"before the losing one: {describe_played_move(game, loss.losing_move)}",
    )


def finishing_line(state: State, verdicts: VerdictCache) -> Work[tuple[Move, ...]]:
    """Return the moves that E (finish) plays: the shortest win found with the best score.

    Raise IllegalMoveError if the game is over, a card is face down or no win is found.
    """
    refuse_if_won(state)
    if not all_face_up(state):
        raise IllegalMoveError("cannot finish yet: a card in the columns is still face down")
    verdict, moves = yield from verdicts.decide(state)
    if verdict == "unknown":
        raise IllegalMoveError("cannot finish: could not tell whether the game can be won")
    if verdict == "unwinnable":
        raise IllegalMoveError("cannot finish: no win is left from here")
    search = BestLineSearch(state, Budget(_FINISH_NODES), INTERACTIVE_TUNING, known_line=moves)
    return (yield from search.find("score")).moves


def refuse_if_won(state: State) -> None:
    if state.won:
        raise IllegalMoveError("the game is won, and over")
