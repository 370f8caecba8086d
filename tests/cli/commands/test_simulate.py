import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pexpect
import psutil
import pytest

from klondike import read_rows
from klondike.saves import load
from klondike.saves.contents import overview_of
from klondike.simulation.intervals import wilson
from klondike.values.rules import Rules
from tests.cli.invoke import invoke
from tests.simulation.support import (
    EXAMPLE,
    is_gone,
    on_seed,
    policy_file,
    posix_only,
    table,
    wait_until,
)
from tests.support import KLONDIKE, klondike

GATED = on_seed(100020, 'while not (here / "open").exists(): time.sleep(0.01)')


def simulate(*args, **options):
    return klondike("simulate", *args, **options)


def in_process(*args):
    return invoke("simulate", *args, "--jobs", 1)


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


def test_the_text_summary_has_rates_endings_and_the_difference(tmp_path):
    (tmp_path / "seeds.csv").write_text("Seed\n1\n2\n")
    policies = ["--policy", "greedy", "--policy", "random"]
    done = simulate("--seeds", "@seeds.csv", "--draw", 3, *policies, cwd=tmp_path)
    for part in ("2 games at draw 3", "95% interval", "endings", "paired 95%", "baseline"):
        assert part in done.stdout


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        ("", 2, "--seeds SPEC or --games N"),
        ("--games 1 --seeds 1", 2, "--seeds SPEC or --games N"),
        ("--seeds 9-1", 2, "'9-1' runs backwards"),
        ("--seeds 1-2,500", 2, "two ways"),
        ("--seed 1 --passes 0", 2, "--passes must be"),
        ("--seeds @absent", 1, "absent: cannot be read"),
        ("--seed 1 --policy best", 2, "no policy is named 'best'"),
        ("--seed 1 --out rows.txt", 2, ".csv or .jsonl"),
        ("--seed 1 --out absent/rows.csv", 1, "cannot write"),
        ("--seed 1 --resume", 2, "needs --out"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, args, status, cause):
    monkeypatch.chdir(tmp_path)
    assert invoke("simulate", *args.split()).is_refusal(status, cause)


def test_a_file_is_overwritten_only_when_asked(tmp_path):
    out = tmp_path / "out.csv"
    out.write_text("precious\n" * 100)
    assert in_process("--seed", 1, "--out", out).status == 1
    assert out.read_text() == "precious\n" * 100
    assert in_process("--seed", 1, "--out", out, "--overwrite").status == 0
    assert [row["seed"] for row in table(out)] == ["1"]


def test_a_policy_error_comes_with_a_command_that_repeats_it(tmp_path):
    text = "def play(view, rng):\n    print('thinking\\n', end='')\n    assert rng.random() < 0.7"
    name, out = policy_file(tmp_path, text, "my policy.py"), tmp_path / "out.csv"
    done = simulate(
        "--seeds", "1-9", "--draw", 3, "--passes", 2, "--policy", name, "--out", out, "--json"
    )
    failed = [row["seed"] for row in table(out) if row["reason"] == "policy error"]
    assert done.returncode == 1
    assert (
        0 < len(failed) == json.loads(done.stdout)["policies"][0]["unknown"] < len(table(out)) == 9
    )
    complaint, advice = [line for line in done.stderr.splitlines() if "klondike" in line][:2]
    assert f"seed {failed[0]}, move 1: AssertionError (my policy.py line 3)" in complaint
    assert "--draw 3 --passes 2" in advice
    command = f'"{sys.executable}" -m klondike {advice.partition("klondike ")[2]}'
    again = subprocess.run(command, shell=True, capture_output=True, text=True)
    assert complaint in again.stderr
    assert "thinking" not in again.stdout


@pytest.mark.parametrize("kind", ["wins", "losses"])
def test_saved_games_match_their_rows(tmp_path, games_dir, kind):
    in_process("--games", 6, "--save-games", kind, "--out", tmp_path / "out.csv")
    states = [load(path).state for path in sorted(games_dir.glob("simulated/*"))]
    rows = [r for r in table(tmp_path / "out.csv") if (r["outcome"] == "won") == (kind == "wins")]
    assert rows
    assert [(s.seed, s.score) for s in states] == [(int(r["seed"]), int(r["score"])) for r in rows]


def test_the_rules_reach_the_summary_the_rows_and_the_saves(tmp_path, games_dir):
    out = tmp_path / "out.csv"
    args = ["--games", 2, "--policy", "random", "--draw", 2, "--scoring", "vegas", "--out", out]
    text = in_process(*args, "--save-games", "all").out
    assert "2 games at draw 2 passes 3 scoring vegas" in text
    assert f" -${-sum(int(row['score']) for row in table(out)) / 2:.2f}\nbalance" in text
    assert {load(path).state.rules for path in games_dir.glob("simulated/*")} == {
        Rules(2, 3, "vegas")
    }
    report = json.loads(in_process(*args, "--resume", "--json").out)
    assert report.items() >= {"draw": 2, "passes": 3, "scoring": "vegas", "complete": True}.items()
    assert "passes 3, not 4" in in_process(*args, "--resume", "--passes", 4).err


def test_the_text_says_what_its_figures_leave_out(tmp_path):
    text = in_process("--seeds", "1-3", "--policy", policy_file(tmp_path, on_seed(2, "1 / 0"))).out
    assert "left out 1 game that ended in a policy error" in " ".join(text.split())
    assert re.search(
        r"solver \(peeking\) .* -\n", in_process("--games", 2, "--policy", "solver").out
    )
    vegas = in_process("--seeds", "100002,100005", "--scoring", "vegas", "--policy", "solver").out
    assert " -$17.00\n" in vegas


def test_simulated_games_are_kept_apart_unless_the_command_names_a_folder(games_dir):
    in_process("--seed", 1, "--save-games", "all")
    assert [path.name for path in games_dir.iterdir()] == ["simulated"]
    in_process("--seed", 1, "--save-games", "all", "--dir", games_dir)
    (path,) = games_dir.glob("*.klondike")
    assert overview_of(path.read_bytes()).policy == "greedy"


def test_a_game_that_was_saved_but_had_no_row_yet_is_still_one_file(tmp_path, games_dir):
    out, folder = tmp_path / "out.csv", games_dir / "simulated"
    args = ["--games", 3, "--repeat", 2, "--save-games", "all", "--resume", "--out"]
    in_process(*args, out)
    out.write_text("".join(out.read_text().splitlines(keepends=True)[:3]))
    assert "Played 4 games" in in_process(*args, out).out
    assert len(list(folder.iterdir())) == 6
    in_process(*args, tmp_path / "another.csv")
    assert len(list(folder.iterdir())) == 12


def test_no_home_folder_is_needed_to_simulate(monkeypatch):
    monkeypatch.setattr("klondike.cli.commands.simulate.command.Library", None)
    assert in_process("--seed", 1).status == 0
    assert in_process("--seeds", "@~no-such-user/seeds").is_refusal(1, "cannot be read")


def test_a_policy_that_changes_folder_moves_no_file(tmp_path):
    (tmp_path / "away").mkdir()
    policy_file(tmp_path, "import os\nos.chdir('away')\ndef play(view, rng): pass", "a.py")
    policy_file(tmp_path, "def play(view, rng): pass", "b.py")
    args = "--seed 1 --policy a.py:play --policy b.py:play --jobs 1 --out out.csv --dir kept"
    assert simulate(*args.split(), "--save-games", "all", cwd=tmp_path).returncode == 0
    assert len(table(tmp_path / "out.csv")) == len(list((tmp_path / "kept").iterdir())) == 2
    assert not list((tmp_path / "away").iterdir())


NOISY = """
import atexit, os, sys
os.write(1, b"loading")
atexit.register(print, "leaving")

def play(view, rng):
    print("buffered", file=sys.__stdout__)
    os.system("echo child")
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_nothing_that_a_policy_prints_spoils_the_json(tmp_path, jobs):
    done = simulate(
        "--games", 2, "--policy", policy_file(tmp_path, NOISY), "--jobs", jobs, "--json"
    )
    assert json.loads(done.stdout)["complete"]
    assert done.stderr.count("child") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a worker ends when the call returns")
def test_a_kill_leaves_no_worker_behind_in_compiled_code(tmp_path):
    stalls = on_seed(2, '(here / "in").touch(); sum(range(10**10))')
    args = ["--seeds", "1-9", "--policy", policy_file(tmp_path, stalls), "--jobs", 2]
    with held_midway(tmp_path / "out.csv", *args) as process:
        wait_until((tmp_path / "in").exists)
        workers = psutil.Process(process.pid).children(recursive=True)
    assert workers
    wait_until(lambda: all(is_gone(worker.pid) for worker in workers))


@pytest.mark.parametrize(
    ("stop", "jobs"),
    [*(pytest.param("SIGINT", jobs, marks=posix_only) for jobs in (1, 2)), ("SIGKILL", 2)],
)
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
    wait_until(lambda: all(is_gone(worker.pid) for worker in workers))
    assert len(table(out)) < 30
    (tmp_path / "open").touch()
    assert (
        json.loads(simulate(*args, "--out", out, "--resume").stdout)["policies"][0]["games"] == 30
    )
    simulate(*args, "--out", whole)
    assert table(out) == table(whole)


@posix_only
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
    here = ("--jobs", 1, "--move-timeout", "inf")
    assert simulate("--seeds", "1-9", "--policy", name, *here, "--out", out).returncode == 130
    assert [row["seed"] for row in table(out)] == ["1", "2"]


@pytest.mark.parametrize(
    ("edited", "cause"),
    [
        ("mine.py", "its code has changed"),
        ("helper.py", "a module that it imports"),
        ("kit/deep.py", "a module that it imports"),
        ("site-packages/installed.py", ""),
        ("unused.py", ""),
    ],
)
def test_only_an_edit_to_the_policys_own_code_stops_a_resume(tmp_path, monkeypatch, edited, cause):
    files = {
        "mine.py": "import json\ndef play(view, rng):\n    import helper, installed",
        "helper.py": "from kit import tools",
        "kit/tools.py": "from . import deep",
        "kit/deep.py": "import helper",
        "site-packages/installed.py": "",
        "unused.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path / "site-packages")
    args = ["--policy", f"{tmp_path / 'mine.py'}:play", "--out", tmp_path / "out.csv", "--resume"]
    assert in_process("--games", 1, *args).status == 0
    (tmp_path / edited).write_text(files[edited] + "\nweight = 2")
    again = in_process("--games", 2, *args)
    assert again.is_refusal(1, cause) if cause else again.status == 0


def test_rows_without_the_later_settings_still_resume(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    (tmp_path / "resigning.py").write_text("def play(view, rng): pass")
    name, out = policy_file(tmp_path, "from resigning import play"), tmp_path / "out.csv"
    args = ["--policy", name, "--policy", "solver", "--scoring", "vegas", "--out", out, "--resume"]
    in_process("--seeds", 100002, *args)
    older, count = re.subn(r" (imports|best)=\w+", "", out.read_text())
    out.write_text(older)
    (summary,) = in_process("--seeds", "100002,100005", *args, "--json").objects
    # Such a solver did not play its lost deals.
    assert (count, [policy["played"] for policy in summary["policies"]]) == (2, [2, 0])


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl"])
def test_resuming_plays_policy_errors_again(tmp_path, name):
    policy, out = policy_file(tmp_path, on_seed(2, '(here / "data").stat()')), tmp_path / name
    args = ["--seeds", "1-4", "--policy", policy, "--out", out, "--resume", "--json"]
    for _ in range(2):
        assert in_process(*args).status == 1
        assert [row.seed for row in read_rows(out) if row.error] == [2]
    (tmp_path / "data").touch()
    done = in_process(*args)
    assert (done.status, done.objects[0]["policies"][0]["reasons"]["resigned"]) == (0, 4)
    assert sorted((row.seed, row.error) for row in read_rows(out)) == [(n, "") for n in range(1, 5)]


def test_resuming_refuses_a_policy_whose_data_has_changed_its_play(tmp_path):
    text = (
        "from pathlib import Path\nplay = lambda *_: Path(__file__).with_name('move').read_text()"
    )
    args = ["--policy", policy_file(tmp_path, text), "--max-moves", 1, "--resume", "--out"]
    (tmp_path / "move").write_text("d")
    in_process("--seeds", 1, *args, out := tmp_path / "out.csv")
    before = out.read_bytes()
    (tmp_path / "move").write_text("6f")
    assert in_process("--seeds", "1-2", *args, out).is_refusal(1, "now plays seed 1 differently")
    assert out.read_bytes() == before


def test_a_policy_with_chance_of_its_own_still_resumes(tmp_path):
    text = "import random\nplay = lambda view, rng: 'd' if random.random() < 0.9 else None"
    args = ["--policy", policy_file(tmp_path, text), "--out", tmp_path / "out.csv", "--resume"]
    in_process("--games", 10, *args)
    assert "Played 2 games" in in_process("--games", 12, *args).out


@posix_only
def test_a_terminal_gets_a_progress_bar():
    with pexpect.spawn(KLONDIKE[0], [*KLONDIKE[1:], "simulate", "--games", "99999"]) as child:
        child.expect(r"/99999 \[\d\d:\d\d<[\d:]+, *[\d.]+ games/s")
        child.sendintr()
        child.expect("win rate")
        child.expect(pexpect.EOF)
    assert child.exitstatus == 130
