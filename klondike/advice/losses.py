"""The move that lost a line of play, be it the game itself or a line that the player took back."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final, Literal, NamedTuple

from klondike.advice.analysis import Analysis, fresh_search
from klondike.advice.memo import Memo
from klondike.advice.mistakes import Judge, Judgement, Mistake
from klondike.advice.why import Why, explain
from klondike.engine.game import Game, played_step
from klondike.engine.undone import UndoneLine
from klondike.solver import INTERACTIVE_TUNING, NODES_PER_SECOND, Verdict, Work
from klondike.values.moves import Move
from klondike.values.state import State

#: If a player's choices gave up this much in all, a loss is not put down to luck.
_MUCH_CHANCE: Final = 0.1
_MANY_DOLLARS: Final = 10
#: The budget for each position of an undone line. A game may have many such lines.
_NODES_FOR_UNDONE_LINE: Final = NODES_PER_SECOND // 5


class TakenBack(NamedTuple):
    """A line that lost the game, and was undone."""

    #: The game as it stood just after the losing move.
    game: Game
    #: How many of its moves the real game still has.
    shared_moves: int
    losing_move: Mistake
    analysis: Analysis
    why: Why | None


def cause_of_loss(lost: Game, memo: Memo) -> Work[Mistake | Literal["earlier choices", "bad luck"]]:
    """Return what to blame for a game whose last move lost it.

    If that move was neither a mistake nor an inaccuracy, it is bad luck only if all the game's
    choices cost little.
    """
    judge = Judge(lost, memo)
    last = yield from judge.judge(lost.state.moves)
    if last.mistake:
        return last.mistake
    judgements = [last]
    # The latest moves are judged first, and the rest are skipped once the answer is known.
    for number in reversed(range(1, lost.state.moves)):
        if cost_much(judgements):
            break
        judgements.append((yield from judge.judge(number)))
    return "earlier choices" if cost_much(judgements) else "bad luck"


def cost_much(judgements: Sequence[Judgement]) -> bool:
    """Return whether some moves gave up much in all: of the chance, or under Vegas in dollars."""
    if any(judgement.dollars_lost is not None for judgement in judgements):
        return sum(judgement.dollars_lost or 0 for judgement in judgements) >= _MANY_DOLLARS
    return sum(judgement.chance_lost for judgement in judgements) >= _MUCH_CHANCE


def judge_losing_move(analysis: Analysis, judge: Judge) -> Work[Mistake]:
    """Judge the losing move that `analysis` has found, by the cards that the player had seen.

    If the player could have found a better line, the analysis is made to prefer that one.
    """
    assert analysis.losing_move
    mistake = (yield from judge.judge(analysis.losing_move)).mistake
    if mistake is None:
        return (yield from judge.in_hindsight(analysis.losing_move, analysis.better_line))
    yield from analysis.prefer(mistake.better_line)
    return mistake


def explain_loss(game: Game, analysis: Analysis, max_nodes: int | None) -> Work[Why | None]:
    """Return why the first lost position cannot be won, starting from any losing move."""
    if analysis.first_unwinnable is None:
        return None
    lost, number = game.state_at(analysis.first_unwinnable).position, analysis.losing_move
    if not number:
        return (yield from explain(lost, max_nodes))
    before, losing = game.state_at(number - 1), played_step(game, number)
    return (yield from explain(lost, max_nodes, before=before, losing=losing))


def losing_lines(game: Game, memo: Memo, max_nodes: int | None) -> Work[list[Game]]:
    """Return the undone lines that lost, oldest first, each as a game that ends at its losing move.

    The real game may have made the same losing move, so that it was never truly taken back.
    """
    lines: dict[tuple[Move, ...], Game] = {}
    for line in game.undone_lines:
        tried = _game_with(game, line)
        analysis = Analysis(tried)
        yield from analysis.find_losing_move(lambda state: memo.call(_decide, state, max_nodes))
        if analysis.losing_move:
            lost = tried.branch(analysis.losing_move)
            lines.setdefault(lost.moves, lost)
    return list(lines.values())


def review_taken_back(
    lost: Game, shared_moves: int, memo: Memo, max_nodes: int | None
) -> Work[TakenBack]:
    """Judge and explain the losing move at the end of an undone line."""
    analysis = Analysis(lost)
    yield from analysis.work_out(lambda state: memo.call(_decide, state, max_nodes))
    losing_move = yield from judge_losing_move(analysis, Judge(lost, memo))
    why = yield from explain_loss(lost, analysis, max_nodes)
    return TakenBack(lost, shared_moves, losing_move, analysis, why)


def _game_with(game: Game, line: UndoneLine) -> Game:
    """Return the game as it stood before `line` was undone."""
    tried = game.branch(line.start)
    for move in line.moves:
        tried.play(move)
    return tried


def _decide(state: State, max_nodes: int | None) -> Work[tuple[Verdict, tuple[Move, ...]]]:
    """Return the verdict on a position of an undone line, with any moves that win."""
    return fresh_search(max_nodes or _NODES_FOR_UNDONE_LINE, INTERACTIVE_TUNING)(state)
