import multiprocessing
import os
import signal
from itertools import count, islice

import pytest

from klondike.errors import SimulationError
from klondike.simulation import simulate
from klondike.simulation.agenda import Task
from klondike.simulation.players import players_for
from klondike.simulation.referee import Referee
from klondike.simulation.workers import dispatch, processes
from tests.simulation.support import EXAMPLE, on_seed, policy_file, posix_only, untimed


def test_rows_are_the_same_whatever_the_jobs():
    policies = ["greedy", "random", "solver", EXAMPLE]
    alone, shared = (untimed(simulate("100001-100008", policies, jobs=jobs)) for jobs in (1, 3))
    assert alone == shared
    assert [row.policy for row in alone] == policies * 8


def test_workers_may_be_spawned_as_on_macos_and_windows(monkeypatch):
    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("spawn").Process)
    alone, shared = (untimed(simulate("1-4", ["greedy", EXAMPLE], jobs=jobs)) for jobs in (1, 2))
    assert alone == shared
    with pytest.raises(SimulationError, match="top of a module"):
        list(simulate("1-4", lambda view, rng: None, jobs=2))


def test_rows_come_before_the_seeds_run_out_and_closing_stops_the_workers():
    rows = simulate(count(5), jobs=2)
    assert [row.seed for row in islice(rows, 3)] == [5, 6, 7]
    assert len(multiprocessing.active_children()) == 2
    rows.close()
    assert not multiprocessing.active_children()


def test_other_games_go_on_behind_a_slow_one(tmp_path):
    slow = on_seed(1, 'while (here / "log").stat().st_size < 300: time.sleep(0.01)')
    rows = list(simulate("1-300", policy_file(tmp_path, slow), jobs=2))
    assert [(row.seed, row.error) for row in rows] == [(seed, "") for seed in range(1, 301)]


def test_a_dead_worker_loses_no_row(tmp_path):
    once = on_seed(40, 'if not (here / "died").exists(): (here / "died").touch(); os._exit(9)')
    rows = list(simulate("1-60", policy_file(tmp_path, once), jobs=2))
    assert (tmp_path / "died").exists()
    assert [(row.seed, row.error) for row in rows] == [(seed, "") for seed in range(1, 61)]


def test_a_game_that_always_kills_its_worker_is_a_policy_error(tmp_path):
    rows = list(simulate("1-60", policy_file(tmp_path, on_seed(40, "os._exit(9)")), jobs=2))
    assert len(rows) == 60
    assert [row.seed for row in rows if row.reason == "policy error"] == [40]


def test_a_worker_that_cannot_be_stopped_from_within_is_ended(tmp_path, monkeypatch):
    monkeypatch.setattr(processes, "patience", lambda _: 0.5)
    stalls = on_seed(40, 'return "d" if view.moves < 2 else sum(range(10**15))')
    rows = list(simulate("1-60", policy_file(tmp_path, stalls), jobs=2, move_timeout=9))
    assert [row.seed for row in rows] == list(range(1, 61))
    failed = [(row.seed, row.played, row.error) for row in rows if row.error]
    assert failed == [(40, "d d", "move 3: no answer in 9 s")]


def test_more_workers_than_one_wait_can_cover_are_all_heard(monkeypatch):
    def limited_wait(pipes, seconds):
        assert len(pipes) <= 2
        return multiprocessing.connection.wait(pipes, seconds)

    monkeypatch.setattr(processes, "_MOST_PIPES", 2)
    monkeypatch.setattr(processes, "wait", limited_wait)
    assert [row.seed for row in simulate("1-9", jobs=3)] == list(range(1, 10))


@posix_only
def test_ctrl_c_spares_a_worker_that_is_still_starting(monkeypatch):
    serve = processes._serve

    def interrupted_early(*args):
        os.kill(os.getpid(), signal.SIGINT)
        serve(*args)

    monkeypatch.setattr(multiprocessing, "Process", multiprocessing.get_context("fork").Process)
    monkeypatch.setattr(processes, "_serve", interrupted_early)
    assert [row.seed for row in simulate("1-2", jobs=2)] == [1, 2]


def test_our_own_policy_is_not_blamed_for_dying_workers():
    with pytest.raises(SimulationError, match="workers keep dying while solver plays seed 7"):
        Referee(players_for(["solver"])).crashed(Task(7, 0))


class LatestFirst:
    """Two workers, one of which keeps the first batch for as long as there is other work."""

    batch_seconds = 0

    def __init__(self, referee):
        self.referee, self.batches, self.sent = referee, [], 0

    def capacity(self):
        return 2

    def send(self, batch):
        self.batches.append(batch)
        self.sent += len(batch.tasks)

    def receive(self):
        batch = self.batches.pop()
        return batch, self.referee.play_for(0, batch.tasks)


def test_only_so_many_rows_wait_behind_a_slow_game(monkeypatch):
    monkeypatch.setattr(dispatch, "_LEAD_PER_WORKER", 10)
    referee = Referee(players_for(["greedy"]), max_moves=1)
    workers = LatestFirst(referee)
    rows = dispatch.Dispatcher(referee, (Task(seed, 0) for seed in range(100)), workers).rows()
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
