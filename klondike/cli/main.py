"""The command group, and the one place where errors become exit statuses."""

from __future__ import annotations

import gc
import sys
from importlib import import_module
from typing import Final, NoReturn

import click

from klondike.cli.streams import BAD_DATA, INTERRUPTED, guard_streams, tell
from klondike.errors import KlondikeError

# Each command is the function of that name in the module of that name under `commands`.
_COMMANDS: Final = (
    "play",
    "replay",
    "practice",
    "games",
    "stats",
    "verify",
    "deal",
    "solve",
    "advise",
    "simulate",
    "report",
)
_GROUP_OPTIONS: Final = ("--help", "-h", "--version")


class _Commands(click.Group):
    """Imports a command only when it runs, and plays when none is named."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import the command of that name and return it, or return None if there is none."""
        if cmd_name not in _COMMANDS:
            return None
        # Importing makes no garbage, so collecting meanwhile would only delay the start.
        gc.disable()
        try:
            module = import_module(f"klondike.cli.commands.{cmd_name}")
        finally:
            gc.enable()
        command: click.Command = getattr(module, cmd_name)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, _command_first(args))

    def invoke(self, ctx: click.Context) -> object:
        """Run the command. An argument such as -5 is refused as a negative seed, not an option."""
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            if error.option_name[1:].isdigit():
                raise click.UsageError("a seed cannot be negative") from None
            raise


def _command_first(args: list[str]) -> list[str]:
    """Return the arguments with a command at their start, which is `play` if none is named.

    A bare seed, as in `klondike 42`, raises a usage error that says to use --seed.
    """
    match args:
        case ["play", seed, *_] | [seed, *_] if seed.isdecimal():
            raise click.UsageError(f"to play that deal, write: klondike --seed {seed:.40}")
        # --dir belongs to the commands, but is as likely to be typed before one.
        case ["--dir", folder, command, *rest] if command in _COMMANDS:
            return [command, "--dir", folder, *rest]
        case [option, command, *rest] if option.startswith("--dir=") and command in _COMMANDS:
            return [command, option, *rest]
        case [first, *_] if first in _GROUP_OPTIONS or not first.startswith("-"):
            return args
    return ["play", *args]


def _show_version(ctx: click.Context, _option: click.Parameter, asked: bool) -> None:
    """Print the version and exit, if --version was given."""
    if not asked:
        return
    from importlib.metadata import version

    from klondike.solver import COMPILED

    click.echo(
        f"klondike {version('klondike')} ({'compiled' if COMPILED else 'interpreted'} solver)"
    )
    ctx.exit()


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--version",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_show_version,
    help="Show the version, and whether the solver is compiled.",
)
def cli() -> None:
    """Klondike solitaire: play, replay, solve and simulate. With no command, it plays."""


def main() -> NoReturn:
    """Run the command line, and exit with its status. An error becomes one line of text."""
    guard_streams()
    try:
        status = cli.main(prog_name="klondike", standalone_mode=False)
        sys.stdout.flush()
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except KlondikeError as error:
        _fail(str(error), BAD_DATA)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(INTERRUPTED)
    except OSError as error:
        _fail(str(error), BAD_DATA)
    sys.exit(status if isinstance(status, int) else 0)


def _fail(message: str, status: int) -> NoReturn:
    tell(message)
    sys.exit(status)
