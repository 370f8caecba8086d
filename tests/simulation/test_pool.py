import multiprocessing
import os
import re
import signal
import subprocess
import sys
import time
from itertools import count, islice
from math import inf

import pytest

from klondike import Game, Rules, view_of
from klondike.errors import SimulationError
from klondike.simulation import dispatch, simulate, worker
from klondike.simulation.games import Simulator, Task
from klondike.simulation.players import players_for
from tests.simulation.support import (
    EXAMPLE,
    is_gone,
    on_seed,
    policy_file,
    posix_only,
    untimed,
    wait_until,
)

SPAWNING = """
import functools, multiprocessing, threading, klondike
multiprocessing.set_start_method("spawn", force=True)

def run(policy):
    try:
        print([row.error or row.moves for row in klondike.simulate("1-2", policy, jobs=1)])
    except klondike.KlondikeError as error:
        print(error)
"""
LOCKING = """
lock = threading.Lock()
def play(view, rng):
    with lock:
        return None
"""
CACHING = """
@functools.cache
def choice():
    return None
def play(view, rng):
    return choice()
"""


@pytest.fixture
def _spawning(monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda **_: "spawn")


def python(*args):
    done = subprocess.run([sys.executable, *args], capture_output=True, text=True, timeout=90)
    # On Windows, pebble may close a pipe while it polls it. Python remarks on that as it exits.
    complaints = [line for line in done.stderr.splitlines() if "Overlapped object" not in line]
    assert (done.returncode, complaints) == (0, [])
    return done.stdout.strip()


def test_rows_are_the_same_whatever_the_jobs():
    policies = ["greedy", "random", "solver", EXAMPLE]
    alone = untimed(simulate("100001-100008", policies, jobs=1, move_timeout=inf))
    for jobs in (1, 3):
        assert untimed(simulate("100001-100008", policies, jobs=jobs)) == alone
    assert [row.policy for row in alone] == policies * 8


@pytest.mark.usefixtures("_spawning")
def test_workers_may_be_spawned_as_on_macos_and_windows():
    policies = ["greedy", EXAMPLE, lambda view, rng: None]
    alone = untimed(simulate("1-4", policies, jobs=1, move_timeout=inf))
    assert untimed(simulate("1-4", policies, jobs=2)) == alone


@pytest.mark.usefixtures("_spawning")
def test_a_spawned_worker_loads_a_policy_in_the_folder_where_the_run_began(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "away").mkdir()
    name = policy_file(tmp_path, "import os\nos.chdir('away')\ndef play(view, rng): pass")
    assert [row.reason for row in simulate([1], name)] == ["resigned"]


@pytest.mark.parametrize(
    ("text", "is_file", "said"),
    [
        ("run(lambda view, rng: None)", True, "[0, 0]"),
        ("def play(view, rng): pass\nrun(play)", False, "[0, 0]"),
        (LOCKING + "if __name__ == '__main__': run(play)", True, "[0, 0]"),
        (CACHING + "if __name__ == '__main__': run(play)", True, "[0, 0]"),
        (LOCKING + "run(play)", False, "cannot send a policy to a worker"),
    ],
    ids=["no guard", "no file", "a lock", "a cache", "a lock and no file"],
)
def test_a_spawned_worker_gets_a_scripts_policy_or_says_why_not(tmp_path, text, is_file, said):
    (script := tmp_path / "script.py").write_text(SPAWNING + text)
    (line,) = python(*([script] if is_file else ["-c", script.read_text()])).splitlines()
    assert line.startswith(said)


def test_a_script_that_must_run_again_is_told_of_the_guard(tmp_path):
    text = "import sys\nsys.excepthook = lambda _, error, __: print(error) or sys.exit()\n"
    (script := tmp_path / "script.py").write_text(
        f"{SPAWNING}{LOCKING}{text}list(klondike.simulate([1], play))"
    )
    assert python(script).endswith("call simulate under if __name__ == '__main__':")


def test_rows_come_before_the_seeds_run_out_and_closing_stops_the_workers():
    rows = simulate(count(5), jobs=2)
    assert [row.seed for row in islice(rows, 3)] == [5, 6, 7]
    assert len(multiprocessing.active_children()) == 2
    rows.close()
    assert not multiprocessing.active_children()


def test_a_program_may_end_in_the_middle_of_a_run(tmp_path):
    name = policy_file(tmp_path, on_seed(2, "time.sleep(900)"))
    code = f"import klondike; rows = klondike.simulate('1-9', {name!r}); print(next(rows).seed)"
    assert python("-c", code) == "1"


def test_other_games_go_on_behind_a_slow_one(tmp_path):
    slow = on_seed(1, 'while (here / "log").stat().st_size < 300: time.sleep(0.01)')
    rows = list(simulate("1-300", policy_file(tmp_path, slow), jobs=2))
    assert [(row.seed, row.error) for row in rows] == [(seed, "") for seed in range(1, 301)]


@pytest.mark.parametrize(
    "death",
    [
        "os._exit(9)",
        pytest.param(
            "import multiprocessing.connection as c; c.Connection._send = "
            "lambda self, data: os.write(self.fileno(), data[:9]) and os._exit(9)",
            marks=posix_only,
            id="halfway through its answer",
        ),
    ],
)
def test_a_dead_worker_loses_no_row(tmp_path, death):
    once = on_seed(40, f'if not (here / "died").exists(): (here / "died").touch(); {death}')
    rows = list(simulate("1-60", policy_file(tmp_path, once), jobs=2))
    assert (tmp_path / "died").exists()
    assert [(row.seed, row.error) for row in rows] == [(seed, "") for seed in range(1, 61)]


def test_workers_that_die_while_idle_are_replaced():
    rows = simulate("1-40", jobs=2)
    next(rows)
    time.sleep(0.1)
    for process in multiprocessing.active_children():
        process.kill()
    wait_until(lambda: not multiprocessing.active_children())
    assert [row.seed for row in rows] == list(range(2, 41))


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_game_that_always_ends_its_worker_is_a_policy_error(tmp_path, jobs):
    rows = list(simulate("1-60", policy_file(tmp_path, on_seed(40, "os._exit(0)")), jobs=jobs))
    assert len(rows) == 60
    assert [row.seed for row in rows if row.reason == "policy error"] == [40]


def spin_whatever_comes():
    while True:
        try:
            while True:
                pass
        except:  # noqa: E722
            pass


@pytest.mark.parametrize(
    "stall",
    [
        spin_whatever_comes,
        lambda: time.sleep(900),
        lambda: sum(range(10**15)),
        lambda: re.match("(a+)+b", "a" * 99),
    ],
    ids=["a bare except", "a sleep", "compiled code", "a regular expression"],
)
def test_a_move_that_never_comes_costs_only_its_game(stall):
    columns = view_of(Game(40).state).columns

    def policy(view, rng):
        if view.moves == 2 and view.columns == columns:
            stall()
        return "d" if view.moves < 3 else None

    rows = list(simulate("35-42", policy, jobs=1, move_timeout=0.4))
    assert [row.seed for row in rows] == list(range(35, 43))
    failed = [(row.seed, row.played, row.error) for row in rows if row.error]
    assert failed == [(40, "d d", "move 3: no answer in 0.4 s")]


def test_the_limit_is_for_a_move_and_not_for_a_game():
    def slow(view, rng):
        time.sleep(0.02)
        return "d" if view.moves < 40 else None

    assert next(simulate([1], slow, jobs=1, move_timeout=0.5)).reason == "resigned"


@posix_only
def test_what_a_policy_started_ends_with_its_worker(tmp_path):
    starts = 'os.system(f"echo $$ > {here}/pid; exec sleep 900")'
    (row,) = simulate([1], policy_file(tmp_path, on_seed(1, starts)), move_timeout=0.5)
    assert "no answer" in row.error
    wait_until(lambda: is_gone(int((tmp_path / "pid").read_text())))


def test_only_a_policy_with_no_time_limit_plays_in_this_process():
    seen = []
    for limit in (60, inf):
        list(simulate([1], lambda *_: seen.append(limit), jobs=1, move_timeout=limit))  # noqa: B023
    assert seen == [inf]


@posix_only
def test_ctrl_c_spares_a_worker_that_is_still_starting(monkeypatch):
    start = worker.start

    def interrupted_early(*args):
        os.kill(os.getpid(), signal.SIGINT)
        start(*args)

    monkeypatch.setattr(multiprocessing, "get_start_method", lambda **_: "fork")
    monkeypatch.setattr(worker, "start", interrupted_early)
    assert [row.seed for row in simulate("1-2", jobs=2)] == [1, 2]
    monkeypatch.setattr(worker, "start", lambda *_: os._exit(1))
    with pytest.raises(SimulationError, match="ending as they start"):
        list(simulate("1-2", EXAMPLE, jobs=2))


@posix_only
def test_64_workers_start_with_256_descriptors():
    code = """
import multiprocessing, resource, klondike
resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
multiprocessing.set_start_method("fork")
rows = klondike.simulate("1-200", jobs=64)
next(rows)
print(len(multiprocessing.active_children()), 1 + len(list(rows)))
"""
    assert python("-c", code) == "64 200"


@posix_only
def test_no_worker_is_forked_while_a_thread_runs(tmp_path):
    fails = on_seed(9, "os._exit(1)") + on_seed(5, "time.sleep(900)").replace("play", "stall")
    file = policy_file(tmp_path, fails).removesuffix(":play")
    code = f"""
import multiprocessing, os, threading, klondike
multiprocessing.set_start_method("fork")
threads = set()
os.register_at_fork(before=lambda: threads.add(threading.active_count()))
rows = klondike.simulate("1-20", [{file!r} + ":play", {file!r} + ":stall"], move_timeout=0.4)
print([row.seed for row in rows if row.error], threads)
"""
    assert python("-c", code) == "[5, 9] {1}"


def test_our_own_policy_is_not_blamed_for_dying_workers():
    with pytest.raises(SimulationError, match="workers keep dying while solver plays seed 7"):
        Simulator(players_for(["solver"])).crashed(Task(7, 0, Rules()))


class LatestFirst:
    """Two workers, one of which keeps the first batch for as long as there is other work."""

    batch_seconds = 0

    def __init__(self, simulator):
        self.simulator, self.batches, self.sent = simulator, [], 0

    def capacity(self):
        return 2

    def send(self, batch):
        self.batches.append(batch)
        self.sent += len(batch.tasks)

    def receive(self):
        batch = self.batches.pop()
        return dispatch.Result(batch, self.simulator.play_for(0, batch.tasks))


def test_only_so_many_rows_wait_behind_a_slow_game(monkeypatch):
    monkeypatch.setattr(dispatch, "_LEAD_PER_WORKER", 10)
    simulator = Simulator(players_for(["greedy"]), max_moves=1)
    workers = LatestFirst(simulator)
    rows = dispatch.Dispatcher(
        simulator, (Task(seed, 0, Rules()) for seed in range(100)), workers
    ).rows()
    for given, row in enumerate(rows):
        assert row.seed == given
        assert workers.sent - given < 25
    assert given == 99


@pytest.mark.skipif(not hasattr(os, "sched_getaffinity"), reason="needs the count of usable cores")
def test_all_cores_are_used_by_default(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2})
    rows = simulate(count(1))
    next(rows)
    assert len(multiprocessing.active_children()) == 3
    rows.close()
