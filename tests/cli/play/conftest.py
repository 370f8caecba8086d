import pytest


@pytest.fixture
def start():
    """Starts the program in a window, and waits for its first board."""
    pytest.importorskip("termios")
    from tests.cli.window import Window

    windows = []

    def start(*args, ready="Q Quit", **options):
        windows.append(Window(*args, **options))
        return windows[-1].wait(ready)

    yield start
    for window in windows:
        window.child.close(force=True)
