"""The little that is used of prompt_toolkit, imported without the rest.

Its `__init__` brings in a whole line editor, which would add a quarter to the wait for a board.
"""

# The deferring has to come before the imports.
# ruff: noqa: E402
from __future__ import annotations

import sys
from importlib.util import find_spec, module_from_spec

__all__ = ["KeyPress", "Keys", "create_input", "open_output"]


def _defer(name: str) -> None:
    """Put off a package's `__init__` until one of its own names is wanted.

    Its modules can be imported meanwhile. importlib's LazyLoader would wake for those too.
    """
    if name in sys.modules or not (spec := find_spec(name)) or not (loader := spec.loader):
        return
    package = sys.modules[name] = module_from_spec(spec)

    def wake(attribute: str) -> object:
        del vars(package)["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    vars(package)["__getattr__"] = wake


if sys.platform != "win32":
    _defer("prompt_toolkit")
    _defer("prompt_toolkit.application")

from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import Output, create_output
from prompt_toolkit.output.vt100 import Vt100_Output


def open_output() -> Output:
    # `create_output` would come to the same, but wakes the line editor on the way.
    if sys.platform != "win32" and sys.stdout.isatty():
        return Vt100_Output.from_pty(sys.stdout)
    return create_output()
