import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from klondike import Game, simulate
from klondike.errors import SimulationError
from tests.cli.invoke import invoke
from tests.simulation.support import untimed, wait_until

EXAMPLE = Path(__file__).parents[2] / "examples" / "bot.py"
VIEW = "draw columns stock known_stock waste foundations score moves legal rules recycles_left"
# It draws once and resigns, but acts first on seed 2. Its child leaves its process group.
BOT = """
import json, os, subprocess, sys, time
child = subprocess.Popen([sys.executable, "-S", "-c", "import time; time.sleep(90)"],
                         start_new_session=True)
with open("pids", "a") as pids:
    print(os.getpid(), child.pid, file=pids)
for line in sys.stdin:
    view = json.loads(line)
    if view["columns"][6]["up"] == [{top!r}] and not view["new_game"]:
        {action}
    print("d" if view["new_game"] else "resign", flush=True)
"""


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def bot(action="pass", text=BOT):
    top = str(Game(2).state.columns[6].up[0])
    Path("my bot.py").write_text(text.format(top=top, action=action))
    return f'exec:"{sys.executable}" -S "my bot.py"'


def survivors():
    return list(filter(psutil.pid_exists, map(int, Path("pids").read_text().split())))


def test_the_example_wins_games_alike_on_any_number_of_cores():
    policy = f'exec:"{sys.executable}" "{EXAMPLE}"'
    rows = untimed(simulate("1-8", policy, jobs=1))
    assert {row.outcome for row in rows} == {"won", "lost"}
    assert untimed(simulate("1-8", policy, jobs=2)) == rows


def test_a_bot_gets_the_view_and_nothing_more():
    list(simulate([2], bot("with open('seen', 'w') as seen: seen.write(line)"), jobs=1, draw=3))
    seen, game = json.loads(Path("seen").read_text()), Game(2, draw=3)
    game.play("d")
    assert set(seen) == {"new_game", *VIEW.split()}
    assert (seen["waste"], seen["legal"]) == (list(game.state.waste), game.legal_moves())
    assert (seen["stock"], seen["known_stock"], seen["columns"][6]["down"]) == (21, [], 6)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("os._exit(3)", "the bot exited with status 3"),
        ("time.sleep(90)", "no answer in 1 s: does the bot flush"),
        ("while True: print('d')", "more than one line"),
        ("while True: print(end='d' * 99)", "over 4,096 bytes"),
        ("os.write(1, b'\\xff\\x1b[2J\\n'); continue", "is not a move"),
    ],
)
def test_a_fault_costs_one_game_and_leaves_no_process(action, cause):
    timeout = 1 if "sleep" in action else 60
    rows = list(simulate("1-3", bot(action), jobs=1, move_timeout=timeout))
    assert [row.reason for row in rows] == ["resigned", "policy error", "resigned"]
    assert cause in rows[1].error
    assert rows[1].error.isprintable()
    assert len(Path("pids").read_text().splitlines()) == 2
    wait_until(lambda: not survivors())


def test_a_bot_may_exit_after_each_game():
    text = "import time; input(); print('resign', flush=True); time.sleep(0.05)"
    assert {row.reason for row in simulate("1-3", bot(text=text), jobs=1)} == {"resigned"}


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_hung_bot_does_not_outlive_a_killed_run(jobs):
    policy = bot("open('hung', 'w').close(); time.sleep(900)")
    command = ["-m", "klondike", "simulate", "--seeds", "2", "--jobs", jobs, "--policy", policy]
    environment = {**os.environ, "PYTHONPATH": str(EXAMPLE.parents[1])}
    with subprocess.Popen([sys.executable, *command], env=environment) as run:
        wait_until(Path("hung").exists)
        assert len(survivors()) == 2
        run.kill()
    wait_until(lambda: not survivors())


def test_the_command_meets_no_shell():
    policy = bot(text="import sys; input(); print(*sys.argv[1:])") + " $X >x;"
    (row,) = simulate([1], policy, jobs=1)
    assert "'$X >x;' was refused" in row.error


@pytest.mark.parametrize(
    ("command", "cause"),
    [("", "needs a command"), ("'a", "closing quotation"), ("./absent", "no such program")],
)
def test_a_command_that_cannot_run_is_refused_before_any_game(command, cause):
    with pytest.raises(SimulationError, match=cause):
        simulate([1], f"exec:{command}")


def test_resuming_notices_an_edited_import():
    run = ("simulate", "--out", "rows.csv", "--resume", "--seeds", 1, "--policy")
    Path("answers.py").write_text("ANSWER = 'resign'")
    policy = bot(text="import answers; input(); print(answers.ANSWER)")
    assert invoke(*run, policy).status == 0
    Path("answers.py").write_text("ANSWER = 'd'")
    assert invoke(*run, policy).is_refusal(1, "a module that it imports")


def test_resuming_notices_an_edited_script():
    run = ("simulate", "--jobs", 1, "--out", "rows.csv", "--resume", "--policy")
    assert invoke(*run, bot(), "--seeds", "1").status == 0
    assert "Played 1 game " in invoke(*run, bot(), "--seeds", "1-2").out
    assert invoke(*run, bot("1"), "--seeds", "1-3").is_refusal(1, "code=")


def test_resuming_notices_an_edit_to_a_module_that_is_run_by_name():
    run = ("simulate", "--out", "rows.csv", "--resume", "--policy")
    policy = f'exec:"{sys.executable}" -m mybot'
    Path("mybot.py").write_text("input(); print('resign')")
    assert invoke(*run, policy, "--seeds", 1).status == 0
    Path("mybot.py").write_text("input(); print('RESIGN')")
    assert invoke(*run, policy, "--seeds", "1-2").is_refusal(1, "has changed")


def test_resuming_notices_a_change_that_no_checksum_covers():
    run = ("simulate", "--out", "rows.csv", "--resume", "--max-moves", 1, "--policy")
    policy = bot(text="input(); print(open('answer').read())")
    Path("answer").write_text("resign")
    assert invoke(*run, policy, "--seeds", 1).status == 0
    assert "Played 1 game " in invoke(*run, policy, "--seeds", "1-2").out
    Path("answer").write_text("d")
    assert invoke(*run, policy, "--seeds", "1-3").is_refusal(1, "has changed: it now plays seed 1")
