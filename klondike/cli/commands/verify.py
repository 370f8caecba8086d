"""`klondike verify`, which checks saved games."""

from __future__ import annotations

import click

from klondike.cli.arguments import source_of
from klondike.cli.phrases.rules import amount, score_name
from klondike.cli.streams import BAD_DATA, tell
from klondike.errors import SaveError
from klondike.formats.english import counted
from klondike.formats.files import printable
from klondike.saves import open_saved


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
def verify(files: tuple[str, ...]) -> int:
    """Check saved games move by move. The status is 1 if any fails."""
    status = 0
    for source in map(source_of, files):
        try:
            saved = open_saved(source, allow_followed=True)
        except SaveError as error:
            tell(str(error))
            status = BAD_DATA
            continue
        state = saved.game.state
        seed = "no seed" if state.seed is None else f"seed {state.seed}"
        score = f"{score_name(state.rules)} {amount(state.score, state.rules)}"
        click.echo(
            f"{printable(source)}: ok ({seed}, {state.rules}, {counted(state.moves, 'move')}, "
            f"{score}, {saved.status})"
        )
    return status
