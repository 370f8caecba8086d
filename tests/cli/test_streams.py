import os
import shutil
import subprocess
import sys

import pytest

from klondike import Game, load, save
from tests.support import KLONDIKE

QUIET = ("--seed", "1", "--dead-end", "off")


def unread(stream, *args, keys=b""):
    """Run with one of the output streams a pipe that nobody reads."""
    reading, writing = os.pipe()
    os.close(reading)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: writing}
    try:
        return subprocess.run([*KLONDIKE, *map(str, args)], input=keys, timeout=120, **pipes)
    finally:
        os.close(writing)


@pytest.mark.parametrize("order", [1, -1])
def test_verify_keeps_its_status_when_nobody_reads(tmp_path, order):
    save(Game(1), tmp_path / "good")
    run = unread("stdout", "verify", *[tmp_path / "missing", tmp_path / "good"][::order])
    assert (run.returncode, run.stderr.count(b"\n")) == (1, 1)


@pytest.mark.parametrize("form", ["--json", "--ascii"])
@pytest.mark.parametrize(("keys", "status"), [(b"d 1f", 1), (b"d 6f", 0)])
def test_strict_play_keeps_its_status_when_nobody_reads(form, keys, status):
    assert unread("stdout", *QUIET, "--strict", form, keys=keys).returncode == status


def test_play_stops_quietly_when_its_reader_leaves():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*KLONDIKE, "--json", *QUIET], **pipes) as process:
        process.stdout.readline()
        process.stdout.close()
        process.stdin.write(b"d")
        process.stdin.flush()
        assert (process.wait(120), process.stderr.read()) == (0, b"")


def test_play_goes_on_when_nobody_reads_its_errors(tmp_path):
    run = unread("stderr", *QUIET, "--save", tmp_path / "game", keys=b"12 d 12 6f q")
    assert run.returncode == 0
    assert b"Moves 2" in run.stdout
    assert load(tmp_path / "game").moves == ("d", "6f")


def test_bad_usage_keeps_its_status_when_nobody_reads_the_error():
    assert unread("stderr", "--seed", "x").returncode == 2


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_output_that_cannot_be_written_is_a_failure():
    command = ["sh", "-c", '"$@" >/dev/full', "sh", *KLONDIKE, "deal", "1"]
    run = subprocess.run(command, capture_output=True)
    assert (run.returncode, run.stderr.count(b"\n")) == (1, 1)
    assert b"No space" in run.stderr


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_a_name_outside_the_encoding_is_printed_all_the_same(tmp_path, encoding):
    save(Game(1), tmp_path / "é♦")
    env = os.environ | {"PYTHONIOENCODING": encoding}
    run = subprocess.run([*KLONDIKE, "verify", tmp_path / "é♦"], capture_output=True, env=env)
    assert (run.returncode, run.stderr) == (0, b"")
    assert b": ok" in run.stdout


def test_input_from_the_null_device_is_an_empty_pipe():
    run = subprocess.run([*KLONDIKE, *QUIET], stdin=subprocess.DEVNULL, capture_output=True)
    assert (run.returncode, run.stderr) == (0, b"")
    assert b"Moves 0" in run.stdout


@pytest.mark.skipif(sys.platform != "linux", reason="needs the C.UTF-8 locale")
@pytest.mark.parametrize(("asked", "is_ascii"), [({"LC_CTYPE": "C.UTF-8"}, False), ({}, True)])
def test_the_locale_decides_on_unicode_though_utf8_mode_is_on(asked, is_ascii):
    env = {k: v for k, v in os.environ.items() if not k.startswith(("LC_", "LANG", "PYTHONUTF8"))}
    command = [sys.executable, "-X", "utf8", *KLONDIKE[1:], "deal", "1"]
    assert subprocess.check_output(command, env=env | asked).isascii() == is_ascii


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="needs bash")
def test_the_resume_command_finds_a_file_whose_name_is_not_text(tmp_path):
    file = tmp_path / os.fsdecode(b"caf\xe9 1")
    run = subprocess.run([*KLONDIKE, *QUIET, "--save", file], input=b"dq", capture_output=True)
    arguments = run.stderr.partition(b"resume:  klondike")[2].splitlines()[0]
    subprocess.run(["bash", "-c", b'"$@"' + arguments, "bash", *KLONDIKE], input=b"d", check=True)
    assert load(file).moves == ("d", "d")
