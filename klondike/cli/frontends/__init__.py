"""The front ends, each of which brings keys to a session and shows its scenes in some way."""

from __future__ import annotations

from klondike.cli.frontends.base import FrontEnd
from klondike.cli.settings import Settings


def front_end_for(settings: Settings, *, as_json: bool = False, strict: bool = False) -> FrontEnd:
    """Return the front end for a terminal or a pipe, as `settings` asks.

    With `strict`, a pipe stops and fails at the first key that is refused.
    """
    # The imports are late so that a run loads only the front end that it uses.
    if settings.in_terminal:
        from klondike.cli.frontends.terminal import TerminalFrontEnd

        return TerminalFrontEnd(settings)
    from klondike.cli.frontends.pipe import PrintingPipe, SpeakingPipe

    if settings.theme == "words":
        return SpeakingPipe(settings, strict=strict)
    return PrintingPipe(settings, as_json=as_json, strict=strict)
