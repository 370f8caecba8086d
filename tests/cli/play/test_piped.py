import json
import subprocess
import sys
from contextlib import contextmanager

import pytest

from klondike import Game
from klondike.saves import load, save
from tests.cli.invoke import complaints, invoke
from tests.support import CASES, KLONDIKE, cases, klondike

QUIET = ("--dead-end", "off")


def states(*args, keys):
    run = klondike("play", "--json", *args, keys=keys)
    assert run.returncode == 0, run.stderr
    return [json.loads(line) for line in run.stdout.splitlines()]


def saved_moves(folder):
    return sorted(" ".join(load(file).moves) for file in folder.glob("*.klondike"))


@contextmanager
def conversation(*args):
    """A function that writes a move and reads a line, as another program would."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*KLONDIKE, "play", "--json", *map(str, args)], **pipes) as process:

        def ask(move):
            process.stdin.write(move.encode())
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        ask("")
        yield ask


def test_the_final_board_is_printed_and_a_refusal_is_passed_over():
    run = klondike("--seed", 1, "--ascii", keys="d d # draw and quit\n12 6F")
    assert run.returncode == 0
    assert " ".join(run.stdout.split()).startswith("Seed 1 Draw 1 Score 15 Moves 3 Stock 22")
    assert run.stdout.isascii()
    assert run.stderr.startswith("klondike: line 2: 12 refused: QH cannot go on TS")


def test_strict_stops_at_a_refusal_with_the_moves_before_it_saved(games_dir):
    run = klondike("--seed", 1, "--strict", *QUIET, keys="d 12 d")
    assert run.returncode == 1
    assert saved_moves(games_dir) == ["d"]


def test_json_has_one_line_for_the_deal_and_for_each_thing_done_or_refused():
    lines = states("--seed", 1, *QUIET, keys="\ufeffw3 d \x1b[A u r x 6\n6 bh1 n 3 q d")
    assert [(s["seed"], s["moves"], bool(s["error"])) for s in lines] == [
        *[(1, 0, False), (1, 0, True), (1, 1, False), (1, 0, False), (1, 1, False)],
        *[(1, 1, True), (1, 2, False), (1, 2, True), (2, 0, False)],
    ]
    first = lines[0]
    assert first.pop("columns")[:2] == [{"down": 0, "up": ["QH"]}, {"down": 1, "up": ["TS"]}]
    assert sorted(first.pop("legal")) == ["6f", "7f", "d"]
    assert first == json.loads(
        """{"seed": 1, "draw": 1, "moves": 0, "score": 0, "best": null, "status": "playing",
        "outlook": null, "stock": 24, "waste": [], "error": null,
        "scoring": "standard", "recycles_left": null,
        "foundations": {"C": 0, "D": 0, "H": 0, "S": 0}}"""
    )


def test_a_program_wins_by_asking_for_hints():
    with conversation("--seed", 100003, "--no-save") as ask:
        for _ in range(400):
            state = ask(ask("h")["hint"]["move"])
            assert (state["error"], state["outlook"]) == (None, "winnable")
            if state["status"] == "won":
                break
    assert state["best"] == state["score"]


def test_the_outlook_turns_on_the_losing_move_and_z_goes_back():
    case = next(case for case in cases("losing-moves") if case["losing_move"] == 4)
    keys = " ".join(case["moves"].split()[:6]) + " z"
    lines = states("--seed", case["seed"], "--draw", case["draw"], keys=keys)
    good, bad = ("playing", "winnable"), ("dead-end", "unwinnable")
    assert [(s["status"], s["outlook"]) for s in lines] == [good] * 4 + [bad] * 3 + [good]
    assert lines[-1] == lines[3]


def test_a_deal_lost_from_the_start_says_so_and_winnable_passes_over_it():
    assert "cannot be won from the start" in klondike("--seed", 100030).stdout
    run = klondike("--seed", 100030, "--winnable", "--json")
    assert json.loads(run.stdout)["seed"] == 100031
    assert "seed 100031 is the first from 100030" in run.stderr


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("--seed -1", "whole number"),
        ("deal -15", "a seed cannot be negative"),
        ("42", "klondike --seed 42"),
        ("play 42", "klondike --seed 42"),
        ("--draw 25", "--draw"),
        ("--undo-limit many", "unlimited"),
        ("--seed 1 --deal x", "together"),
        ("--save x --no-save", "together"),
    ],
)
def test_bad_usage_gets_one_line_and_status_2(args, cause):
    assert invoke(*args.split()).is_refusal(2, cause)


def test_a_pipe_does_without_the_terminal_library():
    command = [sys.executable, "-X", "importtime", *KLONDIKE[1:], "--seed", "1"]
    imports = subprocess.run(command, input="d", capture_output=True, encoding="utf-8").stderr
    assert "click" in imports
    assert "prompt_toolkit" not in imports


def test_each_game_with_a_move_is_saved_and_the_latest_resumes(games_dir):
    run = klondike("--seed", 1, *QUIET, keys="d n n d d q")
    assert "klondike play --resume 3" in run.stderr
    assert saved_moves(games_dir) == ["d", "d d"]
    assert [(s["seed"], s["moves"]) for s in states("--resume", keys="u")] == [(3, 2), (3, 1)]
    assert states("--resume", "--seed", 1, "--no-save", keys="d")[-1]["moves"] == 2
    assert saved_moves(games_dir) == ["d", "d"]


def test_a_move_is_on_file_by_the_time_its_line_is_read(games_dir):
    with conversation("--seed", 1, *QUIET) as ask:
        for count in range(1, 20):
            ask("d\n")
            assert saved_moves(games_dir) == [" ".join("d" * count)]


@pytest.mark.parametrize("keys", ["", "d u"])
def test_a_file_asked_for_by_name_is_made_even_with_no_move(tmp_path, keys):
    klondike("--seed", 1, "--save", tmp_path / "game", *QUIET, keys=keys)
    assert load(tmp_path / "game").events == Game(1).events


def test_the_folder_may_be_named_before_the_command(tmp_path):
    klondike("--dir", tmp_path, "play", "--seed", 1, *QUIET, keys="6f")
    assert klondike(f"--dir={tmp_path}", "replay", 1, "--keys").stdout.endswith("\n6f\n")


def test_a_file_in_the_folders_place_is_named_once_and_the_game_goes_on_to_status_1(tmp_path):
    (file := tmp_path / "file").write_text("mine")
    run = klondike("--seed", 1, "--dir", file, *QUIET, keys="d d")
    assert (run.returncode, complaints(run).count("\n"), file.read_text()) == (1, 1, "mine")
    assert "cannot save" in run.stderr
    assert "Moves 2" in run.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows makes up a home for any user")
def test_a_folder_may_start_with_a_tilde_that_names_no_user(tmp_path):
    klondike("--seed", 1, "--dir", "~no such user", *QUIET, keys="d", cwd=tmp_path)
    assert saved_moves(tmp_path / "~no such user") == ["d"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize("closing", ["<&-", ">&-", "2>&-"])
def test_a_stream_that_the_shell_closed_is_no_traceback(closing):
    command = ["sh", "-c", f'"$@" --seed 1 {closing}', "sh", *KLONDIKE]
    run = subprocess.run(command, input="d", capture_output=True, encoding="utf-8")
    assert (run.returncode, complaints(run)) == (0, "")


def test_the_final_board_names_the_losing_move():
    case = cases("losing-moves")[0]
    run = klondike("--seed", case["seed"], keys=case["moves"])
    assert f"No win remains after move {case['losing_move']}." in run.stdout


def test_two_programs_that_resume_one_game_both_keep_theirs(games_dir):
    save(Game(1), games_dir / "shared.klondike")
    with conversation("--resume", *QUIET) as one, conversation("--resume", *QUIET) as other:
        for ask, move in ((one, "6f"), (other, "7f"), (one, "d"), (other, "d")):
            ask(move)
    assert saved_moves(games_dir) == ["6f d", "7f d"]


def test_save_never_touches_a_file_that_is_no_game(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("mine")
    run = klondike("--seed", 1, "--save", notes, keys="d")
    assert (run.returncode, notes.read_text()) == (1, "mine")
    assert "will not overwrite" in run.stderr


def test_save_takes_one_game_and_loses_neither_the_last_nor_the_next(tmp_path, games_dir):
    file, older = tmp_path / "mine", Game(1)
    older.play("6f")
    save(older, file)
    klondike("--seed", 1, "--save", file, *QUIET, keys="7f n d")
    assert load(file).moves == ("7f",)
    assert saved_moves(games_dir) == ["6f", "d"]


def test_a_resumed_list_of_moves_is_left_as_it_is(tmp_path, games_dir):
    file = tmp_path / "moves.txt"
    file.write_text("# seed 1\n6f\n")
    klondike("--resume", file, *QUIET, keys="d")
    assert file.read_text() == "# seed 1\n6f\n"
    assert saved_moves(games_dir) == ["6f d"]


def test_a_deal_file_is_played_as_its_seed_would_be():
    (state,) = states("--deal", CASES / "deal-files/100003.pysol.txt", "--draw", 3, keys="")
    assert (state["seed"], state["draw"], state["outlook"]) == (None, 3, "winnable")
    assert state["columns"][6]["up"] == list(Game(100003).state.columns[6].up)


def test_the_resume_command_repeats_the_way_of_playing():
    flags = "--dead-end stuck --undo-limit unlimited --ascii --no-mouse"
    run = klondike("--seed", 1, *flags.split(), keys="d q")
    assert f"klondike play --resume 1 {flags}\n" in run.stderr


def test_moves_written_all_at_once_are_on_file_before_their_lines(games_dir):
    win = cases("wins")[0]
    with conversation("--seed", win["seed"]) as ask:
        state = ask(win["moves"])
        while state["moves"] < 20:
            state = ask("")
        (moves,) = saved_moves(games_dir)
        assert len(moves.split()) >= 20


@pytest.mark.parametrize("flags", ["", "--seed 42", "--seed 42 --draw 3"])
def test_a_heading_gives_the_seed_and_the_rules(flags):
    solved = invoke("solve", 42, "--draw", 3, "--quick").out
    last = states(*flags.split(), "--strict", *QUIET, keys=solved)[-1]
    assert (last["seed"], last["draw"], last["status"]) == (42, 3, "won")


@pytest.mark.parametrize("name", ["vegas", "pull-back"])
def test_the_keys_of_a_replay_play_the_same_game(name, games_dir):
    file = CASES.parents[1] / "replays" / f"{name}.klondike"
    assert klondike("--strict", keys=invoke("replay", file, "--keys").out).returncode == 0
    (copy,) = games_dir.iterdir()
    assert load(copy).events == load(file).events


@pytest.mark.parametrize(
    ("flags", "heading", "cause"),
    [
        ("--draw 1", "klondike seed 42 draw 3", "--draw 1 cannot change"),
        ("--scoring vegas", "klondike seed 42 draw 1", "--scoring vegas cannot change"),
        ("--seed 41", "seed 42", "for seed 42"),
        ("", "game.txt draw 1: winnable in 90 moves", "give --deal"),
        ("--seed 42", "seed 42 drow 3", "drow"),
    ],
)
def test_a_flag_that_contradicts_the_heading_is_refused(flags, heading, cause, games_dir):
    run = klondike("play", *flags.split(), keys=f"# {heading}\nd d")
    assert (bool(run.returncode), run.stdout, games_dir.exists()) == (True, "", False)
    assert cause in run.stderr


def test_a_heading_in_colour_is_read():
    last = states(*QUIET, keys="\x1b[32m# seed 42 draw 3\x1b[0m\n5f")[-1]
    assert (last["seed"], last["draw"], last["moves"]) == (42, 3, 1)


def test_a_remark_on_the_keys_changes_no_rule():
    last = states(
        "--seed", 1, *QUIET, keys="# turn 2\n# 1st pass: both aces\n6f 7f\n# draw 3\nd d d"
    )[-1]
    assert (last["draw"], last["moves"]) == (1, 5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_keys_are_read_in_any_encoding(encoding):
    keys = "# café\r\n6f\xa07f\r\n".replace("\xa0", " ").encode(encoding)
    run = subprocess.run([*KLONDIKE, "--seed", "1", "--strict"], input=keys, capture_output=True)
    assert (run.returncode, b"Moves 2" in run.stdout) == (0, True)


def test_a_reported_loss_is_a_dead_end_everywhere(games_dir):
    case = next(case for case in cases("losing-moves") if case["losing_move"] == 4)
    klondike("--seed", case["seed"], "--draw", case["draw"], keys=case["moves"][:11])
    (file,) = games_dir.iterdir()
    assert not load(file).is_stuck()
    assert invoke("games", "--json").objects[0]["games"][0]["result"] == "dead-end"
    assert invoke("verify", file).out.endswith("dead-end)\n")


def test_rule_flags_choose_which_game_of_a_seed_is_resumed():
    for draw in (1, 3):
        invoke("play", "--seed", 42, "--draw", draw, keys="d")
    (state,) = invoke("play", "--resume", 42, "--draw", 1, "--json").objects
    assert (state["draw"], state["moves"]) == (1, 1)
