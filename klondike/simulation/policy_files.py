"""Finding and loading a user's policy from a Python file or module."""

from __future__ import annotations

import os
import stat
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, reduce
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path, PurePath
from types import FunctionType, ModuleType
from typing import Final, cast

from attrs import field, frozen

from klondike.errors import SimulationError
from klondike.formats.files import parse_file, printable
from klondike.policies.policy import PolicyOrClass
from klondike.simulation.checksums import checksum_words, imported_by, own_modules, text_checksum

_LONGEST_MESSAGE: Final = 300
_MACHINERY: Final = ("klondike", "importlib", "contextlib")
# The threads of a cluster's worker must not each run the user's file.
_LOADING: Final = threading.RLock()


@frozen
class PolicyFile:
    """A user's policy with the text of its file, so that it can be sent to another machine."""

    #: The name to import, or None for a file named by its path.
    module: str | None
    name: str
    file: str
    #: Where the file's own imports are looked for, besides the usual places.
    folder: str
    text: bytes
    #: The current folder when it was first run, since running it may change that.
    cwd: str = field(factory=os.getcwd)

    @property
    def place(self) -> str:
        return printable(self.module or PurePath(self.file).name)

    def load(self) -> PolicyOrClass:
        with _LOADING:
            module = _load(self)
        try:
            return cast(PolicyOrClass, reduce(getattr, self.name.split("."), module))
        except AttributeError:
            raise SimulationError(f"{self.place} has nothing named {self.name}") from None

    def checksums(self) -> str:
        """Return the words of a row's settings that identify this file and its own imports."""
        module = _load(self)
        package = module.__package__ or ""
        # Its source shows most imports. Others show only in what it holds once it has run.
        names = [*imported_by(self.text, package), package]
        for value in list(vars(module).values()):
            if issubclass(type(value), ModuleType):
                names.append(value.__name__)
            elif issubclass(type(value), FunctionType | type):
                names.append(str(value.__module__))
        imports = own_modules(names, self.folder)
        imports.pop(self.module or "", None)
        return checksum_words(text_checksum(self.text), imports)


def find_policy_file(text: str, here: Path) -> PolicyFile:
    """Read the file that ``file.py:name`` or ``module:name`` names, without running it."""
    place, _, name = text.rpartition(":")
    if not place or not all(part.isidentifier() for part in name.split(".")):
        raise SimulationError(
            f"{printable(text)} names no function or class: write file.py:name or module:name"
        )
    if not place.endswith(".py") and PurePath(place).name == place:
        return _find_module(place, name, str(here))
    try:
        path = (here / Path(place).expanduser()).resolve()
        if not stat.S_ISREG(path.stat().st_mode):
            raise OSError("it is not a regular file")
    except (OSError, RuntimeError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise SimulationError(f"cannot read {printable(place)}: {reason}") from None
    return PolicyFile(
        None, name, str(path), str(path.parent), parse_file(path, bytes, SimulationError)
    )


def describe(error: BaseException) -> str:
    """Return an exception from a user's code as one safe line, with where it was raised."""
    message = " ".join(traceback.format_exception_only(error)[-1].split())[:_LONGEST_MESSAGE]
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _MACHINERY
    ]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    # The first file is the policy's own. Any later one may be a library that it called.
    for file, line in reversed(places):
        if file == places[0][0]:
            return printable(f"{message} ({PurePath(file).name} line {line})")
    return printable(message)


def _find_module(module: str, name: str, folder: str) -> PolicyFile:
    _search_in(folder)
    with _blaming(module):
        spec = find_spec(module)
        if spec is None:
            raise ModuleNotFoundError(f"No module named {module!r}")
        file = spec.origin or module
        text = Path(file).read_bytes() if Path(file).is_file() else b""
    return PolicyFile(module, name, file, folder, text)


@cache
def _load(source: PolicyFile) -> ModuleType:
    _search_in(source.folder)
    with _blaming(source.place):
        installed = source.module and find_spec(source.module.partition(".")[0])
        return import_module(source.module) if source.module and installed else _run(source)


def _run(source: PolicyFile) -> ModuleType:
    # Under its own name, a file such as random.py would replace the module of that name.
    module = ModuleType(f"policy_{text_checksum(source.text)}")
    module.__file__ = source.file
    sys.modules[module.__name__] = module
    exec(compile(source.text, source.file, "exec", dont_inherit=True), vars(module))
    return module


def _search_in(folder: str) -> None:
    if folder not in sys.path:
        sys.path.append(folder)


@contextmanager
def _blaming(place: str) -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        raise SimulationError(f"cannot load {printable(place)}: {describe(error)}") from None
