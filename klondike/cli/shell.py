"""Commands for the user to paste into their shell."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

#: A word of only these characters needs no quotes in cmd or in PowerShell.
_BARE_ON_WINDOWS = re.compile(r"[\w./:\\+-]+")
#: This matches a quote or the end of a word, with any backslashes before it.
_QUOTE_OR_END = re.compile(r'(\\*)("|\Z)')
#: This matches the first % of %NAME%, with any backslashes before it.
_START_OF_VARIABLE = re.compile(r"(\\*)%(?=[^%]+%)")


def command_line(words: Iterable[str | os.PathLike[str]], *, windows: bool | None = None) -> str:
    """Return `words` as one printable line, which the shell splits into the same words again."""
    on_windows = os.name == "nt" if windows is None else windows
    quote = _quote_for_windows if on_windows else _quote_for_posix
    return " ".join(quote(os.fspath(word)) for word in words)


def as_argument(path: Path) -> str:
    """Return a path as an argument that cannot be mistaken for a seed or an option."""
    name = str(path)
    return f"./{name}" if name.isdigit() or name.startswith("-") else name


def folder_flags(folder: Path | None) -> list[str]:
    """Return the arguments that name a folder of saved games, or none if it is the usual one."""
    if folder is None:
        return []
    usual = os.environ.get("KLONDIKE_DIR")
    if usual and folder == Path(usual):
        return []
    return ["--dir", as_argument(folder)]


def _quote_for_posix(word: str) -> str:
    """Return a word quoted for a POSIX shell, with escapes for whatever cannot be printed."""
    if not word:
        return "''"
    parts = []
    for is_printable, characters in groupby(word, str.isprintable):
        text = "".join(characters)
        parts.append(shlex.quote(text) if is_printable else _octal_escapes(text))
    return "".join(parts)


def _octal_escapes(text: str) -> str:
    """Return the bytes of some text as escapes, in the $'...' quotes of POSIX.1-2024."""
    return "$'" + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + "'"


def _quote_for_windows(word: str) -> str:
    """Return a word for cmd or PowerShell, in double quotes if it has special characters."""
    if _BARE_ON_WINDOWS.fullmatch(word):
        return word
    # Double each quote, and any backslashes that come before a quote or at the end of the word.
    escaped = _QUOTE_OR_END.sub(r"\1\1\2\2", word)
    # cmd expands %NAME% even between quotes. To stop that, the first % is written as "^%", which
    # closes the quotes, escapes the % with a caret, and opens the quotes again.
    escaped = _START_OF_VARIABLE.sub(r'\1\1"^%"', escaped)
    return f'"{escaped}"'
