"""The last words of a run of play: where the game was saved, and how to come back to it."""

from __future__ import annotations

import os

from klondike.cli.sessions.play.assessment import Assessment
from klondike.cli.settings import Settings
from klondike.cli.shell import as_argument, command_line, folder_flags
from klondike.formats.english import counted
from klondike.formats.files import printable
from klondike.saves import SavedGame
from klondike.saves.autosave import Autosave


def farewell(autosave: Autosave, settings: Settings, assessment: Assessment) -> str:
    """Return what is printed after play: where the game is saved, and whether E would win it."""
    lines = _where_saved(autosave.last, autosave, settings) if autosave.last else []
    if assessment.only_needs_finish():
        lines.append("This game is as good as won: it only needs E to finish it.")
    return "\n".join(lines)


def _where_saved(saved: SavedGame, autosave: Autosave, settings: Settings) -> list[str]:
    """Return lines that name a game's file, and the commands that resume and replay it."""
    state, progress = saved.game.state, autosave.progress(saved)
    if progress.recorder is None or not os.path.lexists(progress.recorder.path):
        return ["This game is not on file."]
    path = progress.recorder.path
    name = [as_argument(path)]
    # A seed or a date is easier to type than a path, but it opens the latest save of that deal.
    # That is known to be this game only if this run has written it to the folder of saved games.
    was_written_this_run = progress.moves is not None
    if state.seed is not None and was_written_this_run and autosave.is_in_library(path):
        name = [str(saved.daily or state.seed), *folder_flags(settings.folder)]
    if autosave.is_behind(saved):
        lines = [f"The last moves are not on file: the game before them is in {printable(path)}"]
    else:
        lines = [f"Saved {counted(state.moves, 'move')} in {printable(path)}"]
    if not state.won:
        arguments = command_line(["--resume", *name, *settings.flags()])
        lines.append(f"  resume:  klondike play {arguments}")
    lines.append(f"  replay:  klondike replay {command_line(name)}")
    if autosave.displaced:
        lines.append(f"The game that it replaced is now in {printable(autosave.displaced)}")
    return lines
