"""The move that lost a simulated game, and its kind."""

from __future__ import annotations

from klondike.advice.analysis import Analysis, fresh_search
from klondike.engine.game import replayed
from klondike.simulation.rows import LosingKind, Row
from klondike.solver import finish
from klondike.values.moves import HOME, STOCK, WASTE, Move
from klondike.values.state import Position


def blamed(row: Row, start: Position, max_nodes: int) -> Row:
    """A lost game's row with its blame. `max_nodes` is the budget for each position tried."""
    if row.reason == "proved lost":
        return row._replace(losing_move=0, losing_kind="lost deal")
    moves = row.played.split()
    game = replayed(start, moves)
    analysis, decide = Analysis(game), fresh_search(max_nodes)
    if row.reason == "stuck":
        analysis.record(len(moves), "unwinnable")
    finish(analysis.find_losing_move(decide))
    kind: LosingKind
    if (number := analysis.losing_move) is not None:
        kind = _kind_of(Move(moves[number - 1])) if number else "lost deal"
    else:
        kind = "given up while winnable" if analysis.verdict == "winnable" else "undecided"
    return row._replace(losing_move=number, losing_kind=kind)


def _kind_of(move: Move) -> LosingKind:
    """A card back from home has no kind: it can go straight home again, so it never loses."""
    if move.target == HOME:
        return "home too soon"
    if move.source == STOCK:
        return "draw"
    return "waste to column" if move.source == WASTE else "column to column"
