import pytest
from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from klondike.cli.terminal.inputs import Click
from klondike.cli.terminal.keyboard import Decoder

UNKNOWN_TO_THE_LIBRARY = ["\x1b[1;13D", "\x1b[57;2u", "\x1bO2P", "\x1b[23$", "\x1b[a", "\x1b[I"]
KEYPAD = [f"\x1bO{letter}" for letter in "jklmnopqrstuvwxyX"]


def decoded(*bursts):
    """What comes of input that arrives with a pause after each burst."""
    decoder, inputs = Decoder(), []
    parser = Vt100Parser(lambda press: inputs.extend(decoder.decode(press)))
    for burst in bursts:
        parser.feed_and_flush(burst)
    return inputs


def test_no_sequence_gives_or_swallows_a_character_however_it_is_split():
    known = [s for s in ANSI_SEQUENCES if s[:2] in ("\x1b[", "\x1bO") and s != "\x1b[200~"]
    for sequence in known + UNKNOWN_TO_THE_LIBRARY:
        # A whole sequence of the keypad does stand for a character.
        for cut in range(1 if sequence in KEYPAD else 0, len(sequence)):
            inputs = decoded(sequence[:cut], sequence[cut:], "d")
            assert [key for key in inputs if len(key) == 1] == ["d"], (sequence, cut)


@pytest.mark.parametrize("report", ["\x1b[<0;17;23M", "\x1b[M 17"])
def test_a_split_mouse_report_is_still_a_click(report):
    for cut in range(len(report)):
        inputs = decoded(report[:cut], report[cut:])
        assert [each for each in inputs if each != "escape"] == [Click(16, 22)]


def test_a_key_straight_after_escape_is_kept():
    assert decoded("3\x1bd\x1b[C") == ["3", "escape", "d", "right"]


def test_the_keypad_in_application_mode_gives_its_own_characters():
    assert decoded("\x1bOw\x1bOr", "\x1bOk\x1bOm\x1bOM") == ["7", "2", "+", "-", "c-m"]


def test_the_wheel_scrolls_in_each_kind_of_report():
    assert decoded("\x1b[<64;1;1M\x1b[<65;1;1M\x1b[Ma!!") == [
        "wheel-up",
        "wheel-down",
        "wheel-down",
    ]
    press = KeyPress(Keys.WindowsMouseEvent, "NONE;SCROLL_UP;4;9")
    assert list(Decoder().decode(press)) == ["wheel-up"]


def test_the_windows_console_reports_clicks_its_own_way():
    press = KeyPress(Keys.WindowsMouseEvent, "LEFT;MOUSE_DOWN;4;9")
    assert list(Decoder().decode(press)) == [Click(4, 9)]
