"""The choices that last for a whole run of the program."""

from __future__ import annotations

from pathlib import Path
from typing import Literal, TypeAlias

from attrs import frozen

from klondike.engine.game import DEFAULT_UNDO_LIMIT

DeadEnds: TypeAlias = Literal["proof", "stuck", "off"]


@frozen(kw_only=True)
class Settings:
    dead_ends: DeadEnds = "proof"
    undo_limit: int | None = DEFAULT_UNDO_LIMIT
    winnable_only: bool = False
    #: Whether N deals the next seed, and not a random one.
    seeds_in_order: bool = False
    saving: bool = True
    folder: Path | None = None
    ascii_only: bool = False
    mouse: bool = True
