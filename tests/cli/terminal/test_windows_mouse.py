import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = Path(__file__).with_name("windows_console.py")
# A console's input modes. The last does not say whether Quick Edit is on.
USUAL, NO_QUICK_EDIT_OR_MOUSE, NO_EXTENDED_FLAGS = 0x1F7, 0x1A7, 0x17

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it would open the real console")


@pytest.fixture
def drag(tmp_path):
    """Return a function that drags the mouse in a stand-in for a Windows console."""
    (tmp_path / "CONIN$").touch()

    def run(input_mode=USUAL, piped=False, mouse=True):
        options = json.dumps({"input_mode": input_mode, "piped": piped, "mouse": mouse})
        command = [sys.executable, PROGRAM, options]
        environment = os.environ | {"TERM": "xterm"}
        output = subprocess.check_output(command, cwd=tmp_path, env=environment, timeout=120)
        return json.loads(output)

    return run


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    ("input_mode", "quick_edit"),
    [(USUAL, True), (NO_QUICK_EDIT_OR_MOUSE, False), (NO_EXTENDED_FLAGS, True)],
)
def test_the_mouse_works_and_the_console_is_left_as_it_was(drag, input_mode, quick_edit, piped):
    found = drag(input_mode, piped)
    assert (found["clicks"], found["drag"]) == ([[4, 9, False], [12, 10, True]], [12, 10])
    assert (found["quick_edit"], found["reports_mouse"]) == (quick_edit, False)
    if input_mode != NO_EXTENDED_FLAGS:
        assert found["mode"] == input_mode


def test_without_the_mouse_text_can_still_be_selected(drag):
    found = drag(mouse=False)
    assert (found["clicks"], found["quick_edit_in_play"]) == ([], True)
