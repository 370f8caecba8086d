"""The preferences file, as play reads it and as the options panel writes it."""

import re

import pytest

from tests.cli.invoke import invoke
from tests.cli.player import (
    LEFT,
    RIGHT,
)
from tests.cli.table import (
    QUIET,
    options_shown,
    play,
    preferences_file,
)


def options_in_force(*flags):
    """Return what the options panel shows in a new game, and what is printed on leaving."""
    player = play(1, "--no-save", *flags, think=False).press("o", think=False)
    options = options_shown(player)
    assert player.quit() == 0
    return options, player.text


def changes_made_by(preferences):
    """Return the options that a file's text changes, and the complaint about that file."""
    defaults, _ = options_in_force()
    preferences_file().write_text(preferences)
    options, complaint = options_in_force()
    return dict(options.items() - defaults.items()), complaint


def test_preferences_go_by_the_flags_names():
    changes = {"Draw": "3", "One key": "on", "Undo limit": "unlimited"}
    assert changes_made_by('draw = 3\none-key = true\nundo-limit = "unlimited"\n') == (changes, "")


@pytest.mark.parametrize(
    "line", ['dead-end = "Off"', 'Dead_End = "OFF"', "DEADEND='off'", '"dead-end" = """\noff"""']
)
def test_case_and_underscores_make_no_difference(line):
    by_flags, _ = options_in_force("--draw", 3, "--scoring", "vegas", *QUIET, "--one-key")
    preferences_file().write_text(f'Draw = 3\n{line}\nONE_KEY = True\nscoring = "Vegas"')
    assert (by_flags["Scoring"], by_flags["One key"]) == ("Vegas", "on")
    assert options_in_force() == (by_flags, "")


@pytest.mark.parametrize(
    "line",
    [
        *("passes = ", "passes = 0", "passes = [1]", "passes = [1", 'one-key = "yes"', "theme = 3"),
        *("theme = plain", 'theme = """', "undo-limit = -1", '"', "[klondike]", "color = 1"),
        *("clock = true", "Draw = 2"),
        pytest.param("passes = 0x" + "f" * 5000, id="huge"),
        pytest.param("passes = " + "[" * 5000, id="deep"),
    ],
)
def test_a_bad_line_is_named_and_costs_only_itself(line):
    changes, complaint = changes_made_by(f"# mine\nclock = false\n{line}\ndraw = 3\n")
    assert changes == {"Draw": "3", "Clock": "off"}
    assert f"ignored line 3 of {preferences_file()}" in complaint
    assert re.findall(r"line (\d+)", complaint) == ["3"]


def test_several_bad_lines_are_each_named():
    _, complaint = changes_made_by("color = 1\ndraw = 3\nclock = 0\n")
    assert re.search(r"line 1 .*unknown key 'color'.*line 3.*clock .*true or false.* 0", complaint)


def test_saving_keeps_comments_spellings_and_bad_lines():
    preferences_file().write_text("# mine\nDraw = 3  # as Gran played\ntheme = = 3\nOne_Key = TRUE")
    play(1, *QUIET).press("o" + LEFT).click("Undo limit").click("One key")
    assert preferences_file().read_text() == (
        "# mine\nDraw = 2  # as Gran played\ntheme = = 3\nOne_Key = false\n"
        'undo-limit = "unlimited"\n'
    )


@pytest.mark.parametrize("data", [bytes(range(256)) * 3, b"x\n" * 2000], ids=["binary", "long"])
def test_some_other_file_gives_the_defaults_and_is_never_replaced(data):
    preferences_file().write_bytes(data)
    player = play(1, *QUIET)
    assert "using the defaults" in player.prose.lower()
    assert player.press("o" + RIGHT).shows("Not saved")
    assert preferences_file().read_bytes() == data


def test_with_no_home_folder_the_defaults_apply_and_nothing_is_saved(monkeypatch, tmp_path):
    def unknown_user(uid):
        raise KeyError(uid)

    defaults, _ = options_in_force()
    monkeypatch.setattr(pytest.importorskip("pwd"), "getpwuid", unknown_user)
    for name in ("HOME", "XDG_CONFIG_HOME", "KLONDIKE_CONFIG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(tmp_path)
    assert options_in_force() == (defaults, "")
    assert play(1, *QUIET, "--no-save").press("o" + RIGHT).shows("Not saved", "no home folder")
    assert not list(tmp_path.iterdir())


def test_preferences_never_touch_a_pipe():
    preferences_file().write_text("draw = 3\nauto-home = true\n")
    state = invoke("--seed", 1, "--json", keys="d").objects[-1]
    assert (state["draw"], state["moves"]) == (1, 1)
