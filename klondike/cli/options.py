"""Parameter types and options that several commands share."""

from __future__ import annotations

import re
from pathlib import Path

import click

from klondike.errors import DealError
from klondike.values.seeds import parse_seed
from klondike.values.state import DRAWS


class SeedType(click.ParamType[int]):
    name = "seed"

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> int:
        try:
            return parse_seed(str(value))
        except DealError as error:
            self.fail(str(error), param, ctx)


class UndoLimitType(click.ParamType[int | None]):
    name = "N|unlimited"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> int | None:
        text = str(value).strip().lower()
        if text == "unlimited":
            return None
        if not re.fullmatch("[0-9]{1,100}", text):
            self.fail(f"give a whole number from 0, or 'unlimited', not {value!r:.40}", param, ctx)
        return int(text)


def allow_one(**options: bool) -> None:
    """Refuse more than one of some options, each named with whether it was given."""
    given = [f"--{name.replace('_', '-')}" for name, is_given in options.items() if is_given]
    if len(given) > 1:
        raise click.UsageError(f"{' and '.join(given)} do not go together")


# No default, so that a command can tell "--draw 1" from a file's own draw.
draw_option = click.option(
    "--draw", type=click.Choice(DRAWS), help="Cards turned by a draw.  [default: 1]"
)
dir_option = click.option(
    "--dir",
    "folder",
    # Not checked here: a folder that cannot be used must not keep anyone from playing.
    type=click.Path(readable=False, path_type=Path),
    metavar="FOLDER",
    envvar="KLONDIKE_DIR",
    show_envvar=True,
    help="The folder of saved games.  [default: the user's data folder]",
)
ascii_option = click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII only.")
