import os
import shutil
import subprocess
from pathlib import Path

import pytest

from klondike.cli.shell import command_line


@pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="needs bash")
def test_a_posix_shell_reads_back_the_same_words():
    words = ["plain", "", "two words", "it's", "$HOME*", "é♦", "a\nb\x1b1", os.fsdecode(b"\xe9 1")]
    line = command_line(["printf", r"%s\0", *words])
    assert line.isprintable()
    printed = subprocess.run(["bash", "-c", line], capture_output=True, check=True).stdout
    assert printed.split(b"\0")[:-1] == list(map(os.fsencode, words))


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\games\1.klondike", r"C:\games\1.klondike"),
        ("C:\\my games\\", r'"C:\my games\\"'),
        ("1,5-9", '"1,5-9"'),
        ("@seeds.txt", '"@seeds.txt"'),
        ('say "hi"', '"say ""hi"""'),
        ("%PATH%", '""^%"PATH%"'),
        ("", '""'),
    ],
)
def test_windows_gets_double_quotes_where_its_shells_need_them(word, quoted):
    assert command_line([word], windows=True) == quoted


def test_a_path_is_a_word():
    assert command_line(["klondike", "replay", Path("won")]) == "klondike replay won"
