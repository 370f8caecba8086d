"""What the solver answers."""

from __future__ import annotations

from typing import Literal, TypeAlias

from attrs import frozen

from klondike.values.moves import Move

Verdict: TypeAlias = Literal["winnable", "unwinnable", "unknown"]


@frozen
class Solution:
    """A verdict, the moves that win if it is "winnable", and what the search cost."""

    verdict: Verdict
    moves: tuple[Move, ...]
    nodes: int
    seconds: float
