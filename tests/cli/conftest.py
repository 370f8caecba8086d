import compileall
from pathlib import Path

import pytest

import klondike
from tests.cli.player import no_player_left  # noqa: F401


@pytest.fixture(scope="session", autouse=True)
def _byte_code():
    """Where Python is told to write none, every run of the program would compile it again."""
    compileall.compile_dir(Path(klondike.__file__).parent, quiet=2)


@pytest.fixture
def start():
    """Return a function that starts the program on a pseudo-terminal, and waits for its screen."""
    pytest.importorskip("termios")
    from tests.cli.window import Window

    windows = []

    def start(*args, ready="Q Quit", **options):
        windows.append(Window(*args, **options))
        return windows[-1].wait(ready)

    yield start
    for window in windows:
        window.child.close(force=True)
