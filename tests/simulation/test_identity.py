"""Functions that are passed to `simulate` are told apart, as files are."""

import subprocess
import sys
from functools import partial, update_wrapper
from math import inf

import pytest

from klondike import KlondikeError, simulate, summarize
from klondike.simulation.identity import Roster

SOURCE = """
import functools, threading
LEAD, WEIGHTS, LOCK = 1, {"ace": [1.5], "suits": {"C", "D", "H"}}, threading.Lock()

@functools.cache
def helper():
    return LEAD + 0

class Patient:
    def __init__(self, wait=1):
        self.wait = wait

    def __call__(self, view, rng):
        return "d" if view.moves < self.wait else None

patient = Patient(wait=2)

def play(view, rng, extra=0):
    with LOCK:
        return "d" if view.moves < helper() + len(WEIGHTS) + extra else patient(view, rng)
"""


def defined(source=SOURCE):
    names = {"__name__": "notebook"}
    exec(source, names)
    return names["play"]


def joined(first, second):
    options = {"jobs": 1, "move_timeout": inf}
    return summarize([*simulate([1], first, **options), *simulate([2], second, **options)])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("extra=0", "extra=1"),
        ("+ extra", "- extra"),
        ("LEAD + 0", "LEAD + 1"),
        ("= 1, {", "= 13, {"),
        ("1.5", "2.5"),
        ('"H"', '"S"'),
        ("wait=2", "wait=3"),
        ("< self.wait", "> self.wait"),
    ],
)
def test_a_function_that_is_defined_differently_is_another_player(old, new):
    with pytest.raises(KlondikeError, match="two policies are named play"):
        joined(defined(), defined(SOURCE.replace(old, new)))


@pytest.mark.parametrize("wrap", [lambda each: each, lambda each: update_wrapper(each, each.func)])
def test_other_arguments_make_another_player(wrap):
    with pytest.raises(KlondikeError, match="two policies are named"):
        joined(*(wrap(partial(defined(), extra=extra)) for extra in (1, 13)))


def test_a_function_that_is_defined_again_in_the_same_way_is_the_same_player():
    (summary,) = joined(defined(), defined("# A comment moves every line.\n" + SOURCE))
    assert summary["policies"][0]["games"] == 2


def test_an_argument_named_code_is_not_taken_for_a_change_of_code():
    roster = Roster()
    assert roster.difference("mine", "max-moves=9 code=0a policy=play(code=1)") is None
    difference = roster.difference("mine", "max-moves=9 code=0a policy=play(code=2)")
    assert difference == ("policy=play(code=1)", "policy=play(code=2)", "")


def test_a_function_is_the_same_player_in_every_process(monkeypatch, tmp_path):
    run = "import klondike; print(next(klondike.simulate([1], play)).settings)"
    script = tmp_path / "script.py"
    script.write_text(f"{SOURCE.replace('with LOCK', 'if True')}\nif __name__ == '__main__': {run}")
    settings = set()
    for seed in "12":
        monkeypatch.setenv("PYTHONHASHSEED", seed)
        settings.add(subprocess.check_output([sys.executable, script], text=True))
    assert len(settings) == 1
    assert "code=" in settings.pop()
