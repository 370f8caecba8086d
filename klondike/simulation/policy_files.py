"""Finding and loading a user's policy from a Python file or module."""

from __future__ import annotations

import os
import stat
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from pathlib import Path, PurePath
from types import FrameType, FunctionType, ModuleType
from typing import Final, cast

from attrs import field, frozen

from klondike.errors import SimulationError
from klondike.formats.files import parse_file, printable
from klondike.policies.policy import PolicyOrClass
from klondike.simulation.checksums import checksum_words, imported_by, own_modules, text_checksum

_LONGEST_MESSAGE: Final = 300
#: These packages' frames in a traceback are not the user's code.
_MACHINERY: Final = ("klondike", "importlib", "contextlib")
# This lock keeps the threads of a cluster's worker from each running the user's file.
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
    #: The current folder before the file was first run. The file itself may change folder.
    cwd: str = field(factory=os.getcwd)

    @property
    def shown_name(self) -> str:
        """The name of the module or file, for a message."""
        return printable(self.module or PurePath(self.file).name)

    def load(self) -> PolicyOrClass:
        """Return the policy. The file is run only the first time in each process."""
        with _LOADING:
            module = _load(self)
        try:
            return cast(PolicyOrClass, attrgetter(self.name)(module))
        except AttributeError:
            raise SimulationError(f"{self.shown_name} has nothing named {self.name}") from None

    def checksums(self) -> str:
        """Return "code=... imports=...": checksums of this file and the user's modules it uses."""
        module = _load(self)
        package = module.__package__ or ""
        # The source shows most imports. Others show only in the module's globals once it has run.
        names = [*imported_by(self.text, package), package]
        for value in list(vars(module).values()):
            # `isinstance` is avoided, because it could run the code of a lazy proxy.
            if issubclass(type(value), ModuleType):
                names.append(value.__name__)
            elif issubclass(type(value), FunctionType | type):
                names.append(str(value.__module__))
        imports = own_modules(names, self.folder)
        imports.pop(self.module or "", None)
        return checksum_words(text_checksum(self.text), imports)


def find_policy_file(text: str, folder: Path) -> PolicyFile:
    """Read the file that ``file.py:name`` or ``module:name`` names, without running it."""
    place, _, name = text.rpartition(":")
    if not place or not all(part.isidentifier() for part in name.split(".")):
        raise SimulationError(
            f"{printable(text)} names no function or class: write file.py:name or module:name"
        )
    if not place.endswith(".py") and PurePath(place).name == place:
        return _find_module(place, name, str(folder))
    try:
        path = (folder / Path(place).expanduser()).resolve()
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
    places = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in _MACHINERY:
            places.append((_file_of(frame), line))
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    if not places:
        return printable(message)
    # The first file is the policy's own. Any later one may be a library that it called.
    own_file, _ = places[0]
    own_lines = [line for file, line in places if file == own_file]
    return printable(f"{message} ({PurePath(own_file).name} line {own_lines[-1]})")


def _file_of(frame: FrameType) -> str:
    """Return the name of the file whose code a frame is running."""
    name = frame.f_code.co_filename
    if name == "<dynamic-code>":
        # cloudpickle gives this name to the code that it copies, but keeps the module's own.
        return str(frame.f_globals.get("__file__", "your code"))
    return name


def _find_module(module: str, name: str, folder: str) -> PolicyFile:
    """Return the PolicyFile for the policy `name` in `module`, by reading the module's file.

    The module may be in `folder` or anywhere that Python looks. If it has no file, as with a
    built-in module, its text is empty.
    """
    _add_to_import_path(folder)
    with _reporting_load_errors(module):
        spec = find_spec(module)
        if spec is None:
            raise ModuleNotFoundError(f"No module named {module!r}")
        file = spec.origin or module
        text = Path(file).read_bytes() if Path(file).is_file() else b""
    return PolicyFile(module, name, file, folder, text)


@cache
def _load(source: PolicyFile) -> ModuleType:
    """Return a policy's module, imported by its name if possible.

    The stored text is run instead if the policy was named by a path, or if this machine, such as a
    cluster's worker, has no such module.
    """
    _add_to_import_path(source.folder)
    with _reporting_load_errors(source.shown_name):
        if source.module and find_spec(source.module.partition(".")[0]):
            return import_module(source.module)
        return _run(source)


def _run(source: PolicyFile) -> ModuleType:
    """Run a policy's text as a new module, and return that."""
    # The module gets a made-up name, so that a file such as random.py replaces no real module.
    module = ModuleType(f"policy_{text_checksum(source.text)}")
    module.__file__ = source.file
    sys.modules[module.__name__] = module
    exec(compile(source.text, source.file, "exec", dont_inherit=True), vars(module))
    return module


def _add_to_import_path(folder: str) -> None:
    if folder not in sys.path:
        sys.path.append(folder)


@contextmanager
def _reporting_load_errors(place: str) -> Iterator[None]:
    """Turn any failure inside the `with` statement into an error "cannot load `place`: ..."."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise SimulationError(f"cannot load {printable(place)}: {describe(error)}") from None
