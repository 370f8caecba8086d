"""The preferences file, which gives the settings their defaults and which the options panel writes.

It is TOML with one setting on each line. Each line is parsed alone, so that a mistake costs only
that line, where a TOML parser would give up on the whole file.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Final, NamedTuple

import click
from platformdirs import user_config_path

from klondike.cli.settings import RULES, RULES_AND_SETTINGS, SETTINGS, Settings
from klondike.errors import KlondikeError, SaveError
from klondike.formats.files import parse_file, printable
from klondike.formats.text import decode
from klondike.saves.atomic import drafted
from klondike.values.rules import UNLIMITED, parse_rule

#: A longer file is not one of preferences, and would be slow to read.
_MOST_LINES: Final = 1_000
_MOST_FAULTS_NAMED: Final = 5
#: This matches one line, or all the lines of a key whose value is in triple quotes.
_LINE: Final = re.compile(r"[^\n=#]*= *([\"']{3})(?s:.*?)\1.*\n|.*\n")
#: A line such as "clock = True", whose value TOML takes only in lower case.
_BOOLEAN: Final = re.compile(r"\A(?P<start>[^=#]*=\s*)(?P<value>true|false)\b", re.IGNORECASE)
_USUAL_KEYS: Final = {setting.key for setting in RULES_AND_SETTINGS.values()}
#: The name of each field, by its key without hyphens.
_NAMES: Final = {setting.key.replace("-", ""): name for name, setting in RULES_AND_SETTINGS.items()}


def settings_for(*, in_terminal: bool, **given: Any) -> Settings:
    """Return a run's settings: the `given` fields, and at a terminal also the preferences."""
    preferred, fault = read_preferences() if in_terminal else ({}, "")
    chosen = {name: value for name, value in preferred.items() if name in SETTINGS} | given
    return Settings(in_terminal=in_terminal, preferred=preferred, preferences_fault=fault, **chosen)


def read_preferences() -> tuple[dict[str, Any], str]:
    """Return the preferences by their fields' names, and a message about any bad lines."""
    if (path := _path()) is None:
        return {}, ""
    try:
        lines = _read(path)
    except SaveError as error:
        return {}, f"using the defaults: {error}"
    values: dict[str, Any] = {}
    faults: dict[int, str] = {}
    # A key can be spelled in several ways, and the first value read for it wins. So the lines that
    # use the documented spelling are read first.
    for line in sorted(lines, key=lambda line: line.key not in _USUAL_KEYS):
        try:
            _add_value(line, values)
        except (KlondikeError, ValueError) as error:
            faults[line.number] = str(error)
    return values, _fault_message(path, faults)


def save_preferences(values: Mapping[str, Any]) -> None:
    """Set some values, and leave the rest of the file as it is. A failure raises SaveError."""
    # This is imported late because it is slow to load, and most runs change nothing.
    import tomlkit

    if (path := _path()) is None:
        raise SaveError("there is no home folder: set KLONDIKE_CONFIG to a file")
    lines = _read(path)
    written = {name: UNLIMITED if value is None else value for name, value in values.items()}
    texts = []
    for line in lines:
        if line.name in written:
            # The line keeps its own spelling of the key, and its comment.
            document = tomlkit.parse(line.text)
            document[line.key] = written[line.name]
            texts.append(tomlkit.dumps(document))
        else:
            texts.append(line.text)
    present = {line.name for line in lines}
    for name, value in written.items():
        if name not in present:
            texts.append(tomlkit.dumps({RULES_AND_SETTINGS[name].key: value}))
    _write(path, "".join(texts))


def _path() -> Path | None:
    """Return where the file is, or None for a user with no home folder."""
    if named := os.environ.get("KLONDIKE_CONFIG"):
        # `Path.expanduser` would raise for a ~user that does not exist, so it is not used.
        return Path(os.path.expanduser(named))  # noqa: PTH111
    try:
        folder = user_config_path("klondike", appauthor=False)
    except RuntimeError:
        return None
    # Older releases of platformdirs leave the "~" in place, and do not raise.
    return folder / "config.toml" if folder.is_absolute() else None


class _Line(NamedTuple):
    """A line of the file."""

    number: int
    text: str
    #: Its one key and value. This is empty for a comment, and None if the line is not TOML.
    table: Mapping[str, Any] | None

    @property
    def key(self) -> str:
        return next(iter(self.table or ()), "")

    @property
    def name(self) -> str | None:
        """The field that the line sets, if any. Case, - and _ in its key are ignored."""
        return _NAMES.get(re.sub("[-_ ]", "", self.key.lower()))


def _add_value(line: _Line, values: dict[str, Any]) -> None:
    """Add a line's value to those read so far, or raise KlondikeError with what is wrong."""
    if line.table is None:
        raise KlondikeError('write key = value, with quotes around a word: theme = "plain"')
    if not line.table:
        # The line is blank, or only a comment.
        return
    if line.name is None:
        raise KlondikeError(f"unknown key {line.key!r:.40}")
    value = _parsed_setting(line.name, line.table[line.key])
    first_value = values.setdefault(line.name, value)
    if first_value != value:
        raise KlondikeError(f"another line sets {RULES_AND_SETTINGS[line.name].key}")


def _parsed_setting(name: str, value: object) -> Any:
    """Convert a TOML value for the rule or setting `name`. A bad value raises KlondikeError."""
    if name in RULES:
        return parse_rule(name, value)
    setting = SETTINGS[name]
    if setting.type is None:
        # A setting with no click type is a switch.
        if not isinstance(value, bool):
            raise KlondikeError(f"{setting.key} must be true or false, not {value!r:.24}")
        return value
    # The text is cut short because an error message would quote all of it.
    text = str(value).strip().lower()[:40]
    try:
        return setting.type.convert(text, None, None)
    except click.BadParameter as error:
        raise KlondikeError(f"{setting.key}: {error.message.rstrip('.')}") from None


def _fault_message(path: Path, faults: Mapping[int, str]) -> str:
    """Return one message about the first few bad lines, given the fault of each by its number."""
    if not faults:
        return ""
    first, *others = sorted(faults)[:_MOST_FAULTS_NAMED]
    # The line's number comes first, since the screen may have to cut a long path.
    parts = [f"ignored line {first} of {printable(path)}: {faults[first]}"]
    parts += [f"line {number}: {faults[number]}" for number in others]
    if len(faults) > _MOST_FAULTS_NAMED:
        parts.append(f"and {len(faults) - _MOST_FAULTS_NAMED} more")
    return "; ".join(parts)


def _read(path: Path) -> list[_Line]:
    """Return the file's lines, or none if it is missing or empty. A failure raises SaveError."""
    # `Path.exists` would raise if the folder cannot be read. That should count as no file.
    if not os.path.exists(path) or not path.stat().st_size:  # noqa: PTH110
        return []
    return parse_file(path, _lines_in, SaveError)


def _lines_in(data: bytes) -> list[_Line]:
    """Split the file's bytes into lines, and parse each one as TOML on its own.

    A line that is not valid TOML is kept too, with None as its table.
    """
    # This is imported late because a player with no preferences should not wait for it.
    import tomllib

    if "\0" in (text := decode(data)):
        raise KlondikeError("it is not a text file")
    if text.count("\n") > _MOST_LINES:
        raise KlondikeError(f"it has over {_MOST_LINES:,} lines, too many for preferences")
    lines, number = [], 1
    for line_match in _LINE.finditer(text.removesuffix("\n") + "\n"):
        written = line_match.group()
        # "True" and "FALSE" are accepted, although TOML allows them only in lower case.
        toml = _BOOLEAN.sub(lambda match: match["start"] + match["value"].lower(), written)
        try:
            lines.append(_Line(number, toml, tomllib.loads(toml)))
        except (ValueError, RecursionError):
            lines.append(_Line(number, written, None))
        number += written.count("\n")
    return lines


def _write(path: Path, text: str) -> None:
    """Replace the preferences file with `text` in one atomic step, or raise SaveError."""
    # A link is followed, so that the file it names is replaced and the link stays.
    target = Path(os.path.realpath(path))
    try:
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise SaveError(f"{printable(path)} cannot be written")
        with drafted(text.encode(), target) as put_in_place:
            put_in_place(target)
    except OSError as error:
        raise SaveError(f"{printable(path)}: {error.strerror}") from None
