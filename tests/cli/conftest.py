import compileall
from pathlib import Path

import pytest

import klondike


@pytest.fixture(scope="session", autouse=True)
def _byte_code():
    """Where Python is told to write none, every run of the program would compile it again."""
    compileall.compile_dir(Path(klondike.__file__).parent, quiet=2)
