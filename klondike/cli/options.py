"""Parameter types and options that several commands share."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click
from click.core import ParameterSource

from klondike.cli.settings import RULES, RULES_AND_SETTINGS, flag_words
from klondike.errors import DealError
from klondike.values.rules import Changes, Rules, parse_rule, rule_fields, rule_words
from klondike.values.seeds import parse_seed

_Decorator: TypeAlias = Callable[[Callable[..., Any]], Any]


class SeedType(click.ParamType[int]):
    """A seed, in any form that PySolFC shows."""

    name = "seed"

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> int:
        try:
            return parse_seed(str(value))
        except DealError as error:
            self.fail(str(error), param, ctx)


class DayType(click.ParamType[date]):
    """A day that is not in the future."""

    name = "date"

    def convert(
        self, value: object, param: click.Parameter | None, ctx: click.Context | None
    ) -> date:
        """Return the day that an argument names. Text that is no day, or a future one, fails."""
        today = date.today()
        if (day := day_in(str(value))) is None:
            self.fail(f"give a day as in {today}, not {value!r:.40}", param, ctx)
        if day > today:
            self.fail(f"{day} is still to come: today is {today}", param, ctx)
        return day


def day_in(text: str) -> date | None:
    """Return the day that a text such as 2026-12-30 names, or None if it names none."""
    # A daily seed starts with its year, so the year must have four full digits.
    match = re.fullmatch("([1-9][0-9]{3})-([0-9]{1,2})-([0-9]{1,2})", text.strip())
    try:
        return date(*map(int, match.groups())) if match else None
    except ValueError:
        return None


def allow_one(**options: bool) -> None:
    """Raise a usage error if more than one of these flags was given.

    Each keyword is the name of a flag, and its value says whether that flag was given.
    """
    given = [f"--{name.replace('_', '-')}" for name, is_given in options.items() if is_given]
    if len(given) > 1:
        raise click.UsageError(f"{' and '.join(given)} do not go together")


dir_option = click.option(
    "--dir",
    "folder",
    # The folder is not checked here, because one that cannot be used must not prevent play.
    type=click.Path(readable=False, path_type=Path),
    metavar="FOLDER",
    envvar="KLONDIKE_DIR",
    show_envvar=True,
    help="The folder of saved games.  [default: the user's data folder]",
)


def setting_option(name: str, **details: Any) -> _Decorator:
    """Return the click option for a rule or a setting. Its value is None if it is not given."""
    setting = RULES_AND_SETTINGS[name]
    flag = f"--{setting.key}/--no-{setting.key}" if setting.is_switch else f"--{setting.key}"
    details = {"type": setting.type, "metavar": setting.metavar, "help": setting.help} | details
    return click.option(flag, name, default=None, **details)


def setting_options(*names: str) -> _Decorator:
    """Return a decorator that adds the flags of some settings to a command.

    The command gets one parameter, `given`, with the value of each flag that was used.
    """

    def given_settings(values: dict[str, Any]) -> dict[str, Any]:
        # A flag that was not used is left out, so that it cannot override the preferences file.
        source = click.get_current_context().get_parameter_source
        return {name: values[name] for name in names if source(name) is not ParameterSource.DEFAULT}

    return _gathered("given", names, given_settings)


def _given_rules(values: dict[str, Any]) -> Changes:
    """Return the parsed value of each rule whose flag was given."""
    return {name: _rule(name, value) for name, value in values.items() if value is not None}


def _given_rule_lists(values: dict[str, Any]) -> dict[str, list[Any]]:
    """Return the list of parsed values for each rule whose repeatable flag was given."""
    return {
        name: [_rule(name, value) for value in given] for name, given in values.items() if given
    }


def _rule(name: str, value: object) -> Any:
    """Parse the value of a rule's flag. A bad one is a usage error that names the flag."""
    try:
        return parse_rule(name, value)
    except DealError as error:
        # The message starts with the rule's name, so "--" turns that into the name of the flag.
        raise click.UsageError(f"--{error}") from None


def _gathered(
    parameter: str, names: Sequence[str], gather: Callable[[dict[str, Any]], Any], **details: Any
) -> _Decorator:
    """Return a decorator that adds several flags to a command, but only one parameter.

    The flags are those of the rules or settings in `names`. `gather` is given their values by name,
    and its result is passed to the command as `parameter`.
    """

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        """Return the command with the flags added, and their values gathered into one."""

        @wraps(command)
        def with_parameter(**options: Any) -> Any:
            options[parameter] = gather({name: options.pop(name) for name in names})
            return command(**options)

        decorated = with_parameter
        # Click lists options in the reverse of the order in which they are applied.
        for name in reversed(names):
            decorated = setting_option(name, **details)(decorated)
        return decorated

    return decorate


#: Adds the flags for drawing. The command gets those that were given as `given`.
appearance_options = setting_options("ascii_only", "theme", "four_colour")
#: Adds a flag for each rule. The command gets those that were given as `changes`.
rule_options = _gathered("changes", list(RULES), _given_rules)
#: Adds rule flags that may be repeated. The command gets a list for each given one as `choices`.
sweep_options = _gathered("choices", list(RULES), _given_rule_lists, multiple=True)


def rule_flags(rules: Rules) -> list[str]:
    """Return the arguments that ask for these rules."""
    return [word for rule in rule_fields(rules).items() for word in flag_words(*rule)]


def refuse_other_rules(changes: Changes, rules: Rules, game: str) -> None:
    """Raise a usage error if a rule flag differs from the rules of a game already begun.

    `game` describes that game for the message, as in "a saved game".
    """
    for name, asked in changes.items():
        if asked != (kept := getattr(rules, name)):
            flag, rule = " ".join(flag_words(name, asked)), " ".join(rule_words(name, kept))
            raise click.UsageError(f"{flag} cannot change {game}, which has {rule}")
