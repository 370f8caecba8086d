import json
import os
import shlex
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import pexpect
import psutil
import pytest

from klondike.saves import load
from klondike.simulation.summary import wilson
from tests.simulation.support import EXAMPLE, on_seed, policy_file, table, wait_until
from tests.support import KLONDIKE, klondike

GATED = on_seed(100020, 'while not (here / "open").exists(): time.sleep(0.01)')


def simulate(*args, **options):
    return klondike("simulate", *args, **options)


@contextmanager
def held_midway(out, *args):
    command = [*KLONDIKE, "simulate", "--out", out, *map(str, args)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, start_new_session=True, **pipes) as process:
        try:
            wait_until(lambda: out.exists() and out.read_text().count("\n") > 1)
            yield process
        finally:
            process.kill()


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_the_json_summary_agrees_with_the_rows(tmp_path):
    out = tmp_path / "out.jsonl"
    done = simulate(
        "--games", 12, "--policy", "greedy", "--policy", EXAMPLE, "--out", out, "--json"
    )
    assert (done.returncode, done.stderr) == (0, "")
    report = json.loads(done.stdout)
    rows = [json.loads(line) for line in out.read_text().splitlines()]
    for policy, own in zip(report["policies"], (rows[::2], rows[1::2]), strict=True):
        assert [row["seed"] for row in own] == list(range(100001, 100013))
        wins = sum(row["outcome"] == "won" for row in own)
        assert (policy["games"], policy["wins"], policy["win_rate"]) == (12, wins, wins / 12)
        assert policy["ci95"] == list(wilson(wins, 12))
        assert policy["mean_score"] == sum(row["score"] for row in own) / 12
        assert policy["histogram"][52] == wins
    first, second = (policy["win_rate"] for policy in report["policies"])
    assert report["differences"][0]["difference"] == pytest.approx(first - second)


def test_the_text_summary_has_rates_a_histogram_and_the_difference(tmp_path):
    (tmp_path / "seeds.csv").write_text("Seed\n1\n2\n")
    policies = ["--policy", "greedy", "--policy", "random"]
    done = simulate("--seeds", "@seeds.csv", "--draw", 3, *policies, cwd=tmp_path)
    for part in ("greedy: 2 games at draw 3", "95% interval", "###", "greedy minus random"):
        assert part in done.stdout


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        ("", 2, "--seeds SPEC or --games N"),
        ("--games 1 --seeds 1", 2, "--seeds SPEC or --games N"),
        ("--seeds 9-1", 2, "'9-1' runs backwards"),
        ("--seeds @absent", 1, "absent: cannot be read"),
        ("--seed 1 --policy best", 2, "no policy is named 'best'"),
        ("--seed 1 --out rows.txt", 2, ".csv or .jsonl"),
        ("--seed 1 --out absent/rows.csv", 1, "cannot write"),
        ("--seed 1 --resume", 2, "needs --out"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, args, status, cause):
    done = simulate(*args.split(), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert cause in done.stderr


def test_a_file_is_overwritten_only_when_asked(tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("precious\n" * 100)
    assert simulate("--seed", 1, "--out", out).returncode == 1
    assert out.read_text() == "precious\n" * 100
    assert simulate("--seed", 1, "--out", out, "--overwrite").returncode == 0
    assert [row["seed"] for row in table(out)] == ["1"]


def test_a_policy_error_comes_with_a_command_that_repeats_it(tmp_path):
    text = "def play(view, rng):\n    print('thinking\\n', end='')\n    assert rng.random() < 0.7"
    name, out = policy_file(tmp_path, text, "my policy.py"), tmp_path / "out.csv"
    done = simulate("--seeds", "1-9", "--draw", 3, "--policy", name, "--out", out, "--json")
    failed = [row["seed"] for row in table(out) if row["reason"] == "policy error"]
    assert done.returncode == 1
    assert (
        0 < len(failed) == json.loads(done.stdout)["policies"][0]["unknown"] < len(table(out)) == 9
    )
    complaint, advice = [line for line in done.stderr.splitlines() if "klondike" in line][:2]
    assert f"seed {failed[0]}, move 1: AssertionError (my policy.py line 3)" in complaint
    again = klondike(*shlex.split(advice.partition("klondike ")[2]))
    assert complaint in again.stderr
    assert "thinking" not in again.stdout


@pytest.mark.parametrize("kind", ["wins", "losses"])
def test_saved_games_match_their_rows(tmp_path, games_dir, kind):
    simulate("--games", 6, "--save-games", kind, "--out", tmp_path / "out.csv")
    states = [load(path).state for path in sorted(games_dir.iterdir())]
    rows = [r for r in table(tmp_path / "out.csv") if (r["outcome"] == "won") == (kind == "wins")]
    assert rows
    assert [(s.seed, s.score) for s in states] == [(int(r["seed"]), int(r["score"])) for r in rows]


@pytest.mark.parametrize(("stop", "jobs"), [("SIGINT", 1), ("SIGINT", 2), ("SIGKILL", 2)])
def test_a_stopped_run_resumes_with_no_row_lost_or_repeated(tmp_path, stop, jobs):
    out, whole = tmp_path / "out.csv", tmp_path / "whole.csv"
    args = ["--games", 30, "--policy", policy_file(tmp_path, GATED), "--jobs", jobs, "--json"]
    with held_midway(out, *args) as process:
        workers = psutil.Process(process.pid).children()
        if stop == "SIGINT":
            os.killpg(process.pid, signal.SIGINT)
            summary, complaint = process.communicate()
            assert process.returncode == 130
            assert json.loads(summary)["policies"][0]["games"] == len(table(out))
            assert complaint.count("\n") == 1
            assert "--resume" in complaint
        else:
            assert "another simulation" in simulate(*args, "--out", out, "--resume").stderr
    wait_until(lambda: all(map(is_gone, workers)))
    assert len(table(out)) < 30
    (tmp_path / "open").touch()
    assert (
        json.loads(simulate(*args, "--out", out, "--resume").stdout)["policies"][0]["games"] == 30
    )
    simulate(*args, "--out", whole)
    assert table(out) == table(whole)


def test_ctrl_c_pressed_again_and_again_still_gives_the_summary(tmp_path):
    out = tmp_path / "out.csv"
    with held_midway(out, "--games", 10**6, "--jobs", 2, "--json") as process:
        for _ in range(20):
            process.send_signal(signal.SIGINT)
            time.sleep(0.001)
        summary, complaint = process.communicate()
    assert json.loads(summary)["policies"][0]["games"] == len(table(out))
    assert "Traceback" not in complaint


def test_a_game_whose_policy_caught_ctrl_c_gets_no_row(tmp_path):
    catches = "with contextlib.suppress(BaseException): signal.raise_signal(signal.SIGINT)"
    name, out = policy_file(tmp_path, on_seed(3, catches)), tmp_path / "out.csv"
    assert simulate("--seeds", "1-9", "--policy", name, "--jobs", 1, "--out", out).returncode == 130
    assert [row["seed"] for row in table(out)] == ["1", "2"]


def test_an_edited_policy_cannot_resume(tmp_path):
    args = ["--policy", f"{tmp_path / 'mine.py'}:play", "--out", tmp_path / "out.csv", "--resume"]
    policy_file(tmp_path, "def play(view, rng): return None")
    assert simulate("--games", 1, *args).returncode == 0
    policy_file(tmp_path, "def play(view, rng): return 'd'")
    assert "other settings" in simulate("--games", 2, *args).stderr


def test_a_terminal_gets_a_progress_bar():
    with pexpect.spawn(KLONDIKE[0], [*KLONDIKE[1:], "simulate", "--games", "99999"]) as child:
        child.expect(r"/99999 \[\d\d:\d\d<[\d:]+, *[\d.]+ games/s")
        child.sendintr()
        child.expect("win rate")
        child.expect(pexpect.EOF)
    assert child.exitstatus == 130
