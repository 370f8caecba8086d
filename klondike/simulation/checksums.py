"""Checksums of a user's player, which its rows record so that a change to it shows."""

from __future__ import annotations

import ast
import inspect
import sys
import warnings
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path, PurePath
from types import CodeType, FunctionType, ModuleType
from typing import Any, Final

#: A module under a folder with one of these names is installed, and so is not the user's own.
_INSTALLED: Final = frozenset({"site-packages", "dist-packages"})
_PICKLE_PROTOCOL: Final = 4
#: A policy may hold a huge table, so its checksum covers at most this many values, nearest first.
_MOST_VALUES: Final = 1_000_000


def text_checksum(text: bytes) -> str:
    """Return a checksum of source code. It leaves out line ends, which differ between systems."""
    return f"{zlib.crc32(b' '.join(text.splitlines())):08x}"


def checksum_words(code: str, imports: dict[str, bytes]) -> str:
    """Return the text "code=... imports=...", by which a row records a policy's code.

    `code` is the checksum of the policy itself. `imports` has the source of each module of the
    user's that it imports. If there are none, "imports=" is left out.
    """
    if not imports:
        return f"code={code}"
    texts = b" ".join(text for _, text in sorted(imports.items()))
    return f"code={code} imports={text_checksum(texts)}"


def own_modules(names: Iterable[str], folder: str) -> dict[str, bytes]:
    """Return the text of the user's modules among `names`, and of those that they import.

    Source is read and not run, so an import inside a function counts too.
    """
    texts: dict[str, bytes] = {}
    waiting = list(names)
    while waiting:
        for module, path in list(_own_files(waiting.pop(), folder)):
            if module not in texts:
                texts[module] = read_source(path)
                package = module if path.stem == "__init__" else module.rpartition(".")[0]
                waiting += imported_by(texts[module], package)
    return texts


def read_source(path: Path) -> bytes:
    """Return a file's bytes. A file that cannot be read counts as empty."""
    try:
        return path.read_bytes()
    except OSError:
        return b""


def _own_files(name: str, folder: str) -> Iterator[tuple[str, Path]]:
    """Yield each module and file that importing `name` runs, as far as they are the user's own.

    For ``a.b`` those are the package ``a`` and then the module ``a.b``.
    """
    module, *submodules = name.split(".")
    if module in sys.stdlib_module_names or module in ("", "klondike", "__main__"):
        return
    with suppress(ImportError, ValueError):
        spec = PathFinder.find_spec(module, [folder])
        if spec is None or not spec.origin:
            # `folder` has no such module, or only a bare directory, so the usual places are tried.
            spec = find_spec(module) or spec
        while spec and not _is_installed(spec.origin):
            if spec.origin and spec.has_location:
                yield module, Path(spec.origin)
            if not submodules:
                return
            child = submodules.pop(0)
            module = f"{module}.{child}"
            spec = PathFinder.find_spec(child, list(spec.submodule_search_locations or ()))


def _is_installed(file: str | None) -> bool:
    return file is not None and not _INSTALLED.isdisjoint(PurePath(file).parts)


def imported_by(text: bytes, package: str = "") -> Iterator[str]:
    """Yield every dotted name in the source that may be a module that it imports."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):
        return
    for node in ast.walk(tree):
        match node:
            case ast.Import(names=names):
                yield from (alias.name for alias in names)
            case ast.ImportFrom(module=module, names=names, level=level):
                with suppress(ImportError):
                    base = resolve_name("." * level + (module or ""), package)
                    yield from (f"{base}.{alias.name}" for alias in names)
            case ast.Call(
                func=ast.Name(id=called) | ast.Attribute(attr=called),
                args=[ast.Constant(value=str(name)), *_],
            ) if called in ("import_module", "__import__"):
                yield name


def callable_checksum(policy: object) -> str:
    """Return a checksum of a function, class or object that was passed to `simulate`.

    It covers the user's own code that the policy can reach, and the values that this code uses.
    It leaves out names of files and numbers of lines, so defining a policy again in the same way
    keeps its checksum.
    """
    checksum = 0
    # Each value is kept alive beside its id, so that Python cannot give that id to another.
    seen: dict[int, object] = {}
    waiting = deque([policy])
    for _ in range(_MOST_VALUES):
        if not waiting:
            break
        value = waiting.popleft()
        if isinstance(value, str):
            value = value.encode(errors="replace")
        elif value is None or isinstance(value, int | float | complex):
            value = repr(value).encode()
        if isinstance(value, bytes):
            checksum = zlib.crc32(value + b"\0", checksum)
        elif isinstance(value, tuple):
            waiting += value
        elif id(value) not in seen:
            seen[id(value)] = value
            waiting += _parts_of(value)
    return f"{checksum:08x}"


def _parts_of(value: Any) -> list[object]:
    """Return the values to checksum in place of `value`, such as a function's code and globals.

    A function or class that is not the user's own gives only its name and its closure's values.
    """
    if isinstance(value, list):
        return value
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, set | frozenset):
        # The order of a set differs from process to process, so its members are sorted.
        return [*sorted(map(_name_in_set, value))]
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if isinstance(value, ModuleType):
        return [value.__name__]
    if isinstance(value, FunctionType | type) and not _is_users(value.__module__):
        return [value.__module__, value.__qualname__, *_closed_over(value)]
    if isinstance(value, FunctionType):
        used = _globals_used(value)
        return [value.__code__, value.__defaults__, value.__kwdefaults__, used, _closed_over(value)]
    if isinstance(value, type):
        members = [member for name, member in vars(value).items() if name != "__firstlineno__"]
        return [value.__bases__, *members]
    if isinstance(value, property):
        return [value.fget]
    return _parts_of_instance(value)


def _parts_of_instance(value: Any) -> list[object]:
    """Return an object's class and, if it can be pickled, what pickle would store of it."""
    parts: list[object] = [type(value)]
    with suppress(Exception):
        stored = value.__reduce_ex__(_PICKLE_PROTOCOL)
        parts += [list(part) if isinstance(part, Iterator) else part for part in stored]
    # For a cached function or a static method, what matters is the function inside it.
    with suppress(Exception):
        parts.append(inspect.unwrap(value))
    return parts


def _name_in_set(member: object) -> str:
    """Return text that stands for a member of a set, and is the same in every process."""
    return repr(member) if isinstance(member, str | int | float | tuple) else type(member).__name__


def _closed_over(function: object) -> list[object]:
    """Return the values that a nested function takes from the function around it."""
    values = []
    for cell in getattr(function, "__closure__", None) or ():
        with suppress(ValueError):  # The variable has no value yet.
            values.append(cell.cell_contents)
    return values


def _globals_used(function: FunctionType) -> list[object]:
    """Return the values of the globals that a function and its nested functions use.

    If a global is one of the user's own modules, as `tools` in `tools.rank`, the attributes that
    the function names are included too.
    """
    names: list[str] = []
    codes = [function.__code__]
    while codes:
        code = codes.pop()
        names += code.co_names
        codes += [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    values = [function.__globals__[name] for name in names if name in function.__globals__]
    modules = [value for value in values if isinstance(value, ModuleType)]
    for module in modules:
        if _is_users(module.__name__):
            values += [vars(module)[name] for name in names if name in vars(module)]
    return values


def _is_users(module: object) -> bool:
    """Say whether a module is the user's own, and not part of Python or an installed package."""
    top = str(module).partition(".")[0]
    if top in sys.stdlib_module_names or top == "klondike":
        return False
    file = getattr(sys.modules.get(top), "__file__", None)
    return not _is_installed(file)
