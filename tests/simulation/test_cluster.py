"""A real Dask scheduler and workers, each a process of its own, on the loopback address."""

import ctypes
import json
import os
import socket
import subprocess
import sys
from threading import Thread
from types import SimpleNamespace

import pytest

from klondike import Game, Rules
from klondike.errors import SimulationError
from klondike.simulation import simulate
from klondike.simulation.games import Simulator, Task
from klondike.simulation.players import players_for
from tests.simulation.support import policy_file, untimed, wait_until

not_under_wine = pytest.mark.skipif(
    sys.platform == "win32" and hasattr(ctypes.cdll.ntdll, "wine_get_version"),
    reason="under Wine, Dask hangs as it sets its clock",
)
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# One worker stalls in the middle of a game, so it is sure to hold work when it is killed.
STALLING = """
import os, pathlib, time
from klondike.policies.greedy import greedy

def play(view, rng):
    if "STALL" in os.environ and view.moves == 5:
        pathlib.Path(os.environ["STALL"]).touch()
        time.sleep(600)
    return greedy(view, rng)
"""


@pytest.fixture
def cluster(tmp_path):
    processes = []
    contact = tmp_path / "scheduler.json"

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", contact]
        processes.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL))
        return processes[-1]

    def add_worker(nanny="--no-nanny"):
        return start("worker", "--nthreads", "1", nanny, "--local-directory", tmp_path)

    try:
        scheduler = start("scheduler", "--port", "0")
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        yield SimpleNamespace(address=address, scheduler=scheduler, add_worker=add_worker)
    finally:
        for process in processes:
            process.kill()
            process.wait()


@not_under_wine
def test_a_cluster_that_loses_a_worker_gives_the_rows_of_a_local_run(
    cluster, tmp_path, monkeypatch
):
    policies = ["random", policy_file(tmp_path, STALLING), "solver"]
    local = untimed(simulate("100001-100012", policies, jobs=1))
    stalled = tmp_path / "stalled"
    with monkeypatch.context() as doomed_only:
        doomed_only.setenv("STALL", str(stalled))
        doomed = cluster.add_worker()

    rows = simulate("100001-100012", policies, scheduler=cluster.address)
    # The workers can now have the policy only by being sent it.
    (tmp_path / "mine.py").unlink()

    def replace_the_worker():
        wait_until(stalled.exists)
        doomed.kill()
        cluster.add_worker("--nanny")

    Thread(target=replace_the_worker).start()
    assert untimed(rows) == local
    assert doomed.wait() != 0

    study = [3, Game(4).state], {"one": "greedy", "two": "expert:1"}
    options = {"draw": [2, 3], "blame": True}
    assert untimed(simulate(*study, scheduler=cluster.address, **options)) == untimed(
        simulate(*study, jobs=1, **options)
    )

    from distributed import Client

    with Client(cluster.address, set_as_default=False) as client:
        unfinished = simulate("1-1000000", scheduler=client)
        next(unfinished)
        unfinished.close()
        assert untimed(simulate([3], scheduler=client)) == untimed(simulate([3], jobs=1))
        assert client.status == "running"
    with pytest.raises(SimulationError, match="client is closed"):
        simulate([3], scheduler=client)
    with pytest.raises(SimulationError, match=r"an address or a distributed\.Client, not int"):
        simulate([3], scheduler=8786)

    def stall(view, rng):
        return sum(range(10**15)) if view.moves else "d"

    (row,) = simulate([1], stall, scheduler=cluster.address, move_timeout=0.3)
    assert row.error == "move 2: no answer in 0.3 s"

    rows = simulate("1-1000000", scheduler=cluster.address)
    next(rows)
    cluster.scheduler.kill()
    with pytest.raises(SimulationError, match="cannot go on with the cluster"):
        list(rows)


@not_under_wine
def test_an_absent_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("klondike.simulation.cluster._CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(SimulationError, match=f"cannot reach a Dask scheduler at {address}"):
            next(simulate([1], scheduler=address))


@not_under_wine
def test_a_worker_whose_batch_failed_gives_the_same_cause_for_the_next(tmp_path):
    from klondike.simulation.cluster import _play

    text = f"import os\nassert os.getpid() == {os.getpid()}, 'not here'\ndef play(view, rng): pass"
    simulator = Simulator(players_for([policy_file(tmp_path, text)]))
    for seed in (1, 2):
        with pytest.raises(SimulationError, match="not here"):
            _play("one run", simulator, 1, [Task(seed, 0, Rules())])


def test_without_dask_the_error_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "klondike.simulation.cluster", raising=False)
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(SimulationError, match="pip install"):
        next(simulate([1], scheduler="unused"))
