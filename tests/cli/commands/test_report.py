"""Sweeps and labels from the command line, and the report of their results files."""

import errno
import sys
from pathlib import Path

import pytest

from klondike import Game, load
from klondike.formats.deals import write_deal
from klondike.simulation import read_rows, summarize
from tests.cli.invoke import invoke
from tests.simulation.support import policy_file, table
from tests.support import klondike

SWEEP = ("--draw", 1, "--draw", 3, "--pull-back", "--no-pull-back", "--draw", "three")
BOTH = ("--policy", "a=greedy", "--policy", "random", "--max-moves", 150)


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def simulate(*args):
    return invoke("simulate", "--jobs", 1, *args)


def untimed(summaries):
    for summary in summaries:
        summary["seconds"] = 0
        for policy in summary["policies"]:
            policy["games_per_second"] = 0
    return summaries


def deals(*games):
    Path("deals.txt").write_text("\n".join(write_deal(game.state, "position") for game in games))


@pytest.mark.parametrize("name", ["rows.csv", "rows.jsonl"])
def test_the_run_its_report_and_python_give_the_same_summaries(name):
    run = simulate("--games", 3, *SWEEP, *BOTH, "--repeat", 2, "--blame", "--out", name, "--json")
    points = [(summary["draw"], summary["pull_back"]) for summary in run.objects]
    assert points == [(1, True), (1, False), (3, True), (3, False)]
    reported = invoke("report", name, "--json").objects
    assert reported == summarize(read_rows(name))
    assert untimed(reported) == untimed(run.objects)


def test_a_sweep_resumes_and_grows_but_drops_no_rules():
    run, path = ("--games", 2, *BOTH, "--out", "rows.csv", "--resume"), Path("rows.csv")
    simulate(*run, *SWEEP)
    whole = table(path)
    path.write_text(path.read_text()[:700])
    assert "From draw 1 to draw 3, on the same 2 deals" in simulate(*run, *SWEEP).out
    assert table(path) == whole
    assert "Played 8 games" in simulate(*run, *SWEEP, "--draw", 2).out
    assert simulate(*run, *SWEEP).is_refusal(1, "draw 2, not 1")
    assert simulate(*run, *SWEEP, "--draw", 2, "--blame").is_refusal(1, "no --blame")


def test_a_label_cannot_hide_other_arguments_from_a_resume_or_a_report(tmp_path):
    name = policy_file(tmp_path, "def play(view, rng, a, b): assert a")

    def run(arguments, out):
        return simulate("--seed", 1, "--policy", f"x={name}{arguments}", "--out", out, "--resume")

    run("(a=1, b='passes=3 c')", "one.csv")
    assert "Played 0 games" in run('( b="passes=3 c",a=1 )', "one.csv").out
    assert run("(a=0, b=2)", "one.csv").is_refusal(1, "not policy=play(a=0, b=2)")
    assert ":play(a=0, b=2)" in run("(a=0, b=2)", "two.csv").err.partition("to repeat it")[2]
    assert invoke("report", "one.csv", "two.csv").is_refusal(1, "two policies are named x")


def test_files_are_paired_as_if_they_were_one_run_and_no_game_counts_twice():
    vegas = ("--scoring", "vegas", "--draw", 3)
    simulate("--seeds", "1-5", *vegas, "--out", "a.csv")
    simulate("--seeds", "4-8", *vegas, "--out", "b.csv")
    simulate("--seeds", "8,1-7", *vegas, "--policy", "random", "--out", "c.jsonl")
    whole = simulate("--seeds", "1-8", *vegas, "--policy", "greedy", "--policy", "random", "--json")
    files = ("report", "a.csv", "b.csv", "c.jsonl", "a.csv")
    assert untimed(invoke(*files, "--json").objects) == untimed(whole.objects)
    lead = whole.objects[0]["differences"][0]["score_difference"]
    assert f" -${lead:.2f}  " in invoke(*files).out
    assert f" +${lead:.2f}  " in invoke(*files, "--baseline", "random").out


@pytest.mark.parametrize(
    ("flags", "draws"), [((), [None]), (("--passes", 1, "--passes", 2), [1, 1, 3, 3])]
)
def test_a_file_of_mixed_rules_is_one_summary_unless_it_is_swept(flags, draws):
    deals(Game(1), Game(2, draw=3))
    run = simulate("--deals", "deals.txt", *flags, "--out", "rows.csv", "--json").objects
    assert [summary["draw"] for summary in run] == draws
    assert untimed(invoke("report", "rows.csv", "--json").objects) == untimed(run)


def test_deals_from_a_pipe_are_swept():
    text = write_deal(Game(1).state, "pysol")
    run = klondike("simulate", "--deals", "-", "--draw", 1, "--draw", 2, "--jobs", 1, keys=text)
    assert "Played 2 games" in run.stdout


def test_other_rules_and_other_files_of_deals_are_not_paired():
    for seed, policy in enumerate(["greedy", "random"]):
        deals(Game(seed))
        simulate("--deals", "deals.txt", "--policy", policy, "--out", f"{seed}.csv")
        simulate("--seed", 1, "--draw", seed + 1, "--policy", policy, "--out", f"{seed}.jsonl")
    assert invoke("report", "0.csv", "1.csv").is_refusal(1, "different files of deals")
    assert invoke("report", "0.jsonl", "1.jsonl").is_refusal(1, "draw 1 with random at draw 2")


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        ("", 2, "FILE"),
        ("absent.csv", 1, "cannot read absent.csv"),
        (".", 1, "not a regular file"),
        ("notes.txt", 1, "ends in .csv or .jsonl"),
        ("notes.csv", 1, "not a file of simulation results"),
        ("empty.csv", 1, "no rows in empty.csv"),
        ("rows.csv --plot rows.csv", 2, ".png, .svg or .pdf"),
    ],
)
def test_bad_input_gets_one_line(args, status, cause):
    for name in ("notes.txt", "notes.csv", "empty.csv"):
        Path(name).write_text("my notes\n" * (name != "empty.csv"))
    assert invoke("report", *args.split()).is_refusal(status, cause)


def test_an_unknown_baseline_is_refused_before_any_game_is_played():
    run = ("--games", 1, *BOTH, "--out", "rows.csv")
    assert simulate(*run, "--baseline", "greedy").is_refusal(2, "choose a or random")
    assert not Path("rows.csv").exists()
    lines = simulate(*run, "--baseline", "random").out.splitlines()
    assert [line.split()[0] for line in lines if "baseline" in line] == ["random"]
    assert invoke("report", "rows.csv", "--baseline", "b").is_refusal(2, "choose a or random")


def test_a_label_stays_text_in_a_cell_a_file_name_and_a_terminal():
    label = "=../@x"
    simulate(
        "--seed",
        1,
        "--policy",
        f"{label}=greedy",
        "--out",
        "rows.csv",
        *SWEEP[:4],
        "--save-games",
        "all",
        "--dir",
        "kept",
    )
    assert table(Path("rows.csv"))[0]["policy"] == f"'{label}"
    assert sorted(load(path).state.draw for path in Path("kept").glob("1-_____x-*")) == [1, 3]
    Path("rows.csv").write_text(Path("rows.csv").read_text().replace("@", "\x1b[2J"))
    assert "=../\\x1b[2Jx  " in invoke("report", "rows.csv").out


@pytest.mark.parametrize("sweep", [(), ("--draw", 1, "--draw", 3)])
def test_a_picture_has_each_panel_and_each_label_as_it_is_written(sweep):
    pytest.importorskip("matplotlib")
    labels = [r"$\bad{$", "_hidden"]
    policies = [word for label in labels for word in ("--policy", f"{label}=greedy")]
    simulate("--games", 3, *sweep, "--scoring", "vegas", *policies, "--blame", "--out", "rows.csv")
    result = invoke("report", "rows.csv", "--plot", "rows.svg")
    assert (result.status, result.err) == (0, "")
    picture = Path("rows.svg").read_text()
    for text in ("Games won", "Mean balance", "lost deal", *(f">{label}<" for label in labels)):
        assert text in picture


def test_a_picture_that_cannot_be_written_leaves_the_earlier_one_whole(monkeypatch):
    pytest.importorskip("matplotlib")
    simulate("--games", 3, "--out", "rows.csv")
    Path("rows.png").write_bytes(b"earlier")

    def disk_full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("os.fsync", disk_full)
    assert invoke("report", "rows.csv", "--plot", "rows.png").is_refusal(1, "No space left")
    assert Path("rows.png").read_bytes() == b"earlier"


def test_without_matplotlib_the_error_names_the_extra(monkeypatch):
    monkeypatch.delitem(sys.modules, "klondike.simulation.pictures", raising=False)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert invoke("report", "rows.csv", "--plot", "a.png").is_refusal(1, "the plot extra")
