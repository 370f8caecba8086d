"""The move that lost a simulated game, and its kind."""

from __future__ import annotations

from klondike.advice.analysis import Analysis, fresh_search
from klondike.engine.game import replayed
from klondike.simulation.rows import LosingKind, Row
from klondike.solver import finish
from klondike.values.moves import HOME, STOCK, WASTE, Move
from klondike.values.state import Position


def blamed(row: Row, start: Position, max_nodes: int) -> Row:
    """Return a lost game's row with its losing move and the kind of loss filled in.

    `max_nodes` is the solver's budget for each position that it tries. The losing move is 0 if the
    deal could never be won, and None if no losing move was found.
    """
    if row.reason == "proved lost":
        return row._replace(losing_move=0, losing_kind="lost deal")
    moves = row.played.split()
    analysis = Analysis(replayed(start, moves))
    if row.reason == "stuck":
        analysis.record(len(moves), "unwinnable")
    finish(analysis.find_losing_move(fresh_search(max_nodes)))
    number = analysis.losing_move
    kind: LosingKind
    if number is None:
        kind = "given up while winnable" if analysis.verdict == "winnable" else "undecided"
    elif number == 0:
        kind = "lost deal"
    else:
        kind = _kind_of(Move(moves[number - 1]))
    return row._replace(losing_move=number, losing_kind=kind)


def _kind_of(move: Move) -> LosingKind:
    """Return the kind of a losing move.

    A move that takes a card back from home needs no kind. It never loses a game, since the card
    can go home again.
    """
    if move.target == HOME:
        return "home too soon"
    if move.source == STOCK:
        return "draw"
    return "waste to column" if move.source == WASTE else "column to column"
