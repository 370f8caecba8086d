"""Shows frames one after another, until they run out or the player does something."""

from __future__ import annotations

import time
from collections.abc import Iterable
from typing import Final

from klondike.cli.render.display import Spans
from klondike.cli.terminal.console import Click, Input, Terminal

_FRAME_SECONDS: Final = 1 / 30


def animate(terminal: Terminal, frames: Iterable[list[Spans]]) -> list[Input]:
    """Gives back whatever was typed or clicked, for the caller to act on."""
    size, due = terminal.size, time.monotonic()
    inputs: list[Input] = []
    for frame in frames:
        terminal.draw(frame)
        due += _FRAME_SECONDS
        while True:
            inputs += terminal.read(max(0, due - time.monotonic()))
            # The button that began the animation comes up during it.
            acted = not all(isinstance(each, Click) and each.released for each in inputs)
            if acted or terminal.size != size:
                return inputs
            if time.monotonic() >= due:
                break
    return inputs
