import json
import signal
from pathlib import Path

import msgpack
import pytest

from klondike import Game, solve, solver
from klondike.formats import movelist
from klondike.saves import load, save
from tests.cli.invoke import invoke
from tests.saves.support import short_game
from tests.solver.support import needs_speed
from tests.support import CASES, cases, klondike, played


@pytest.fixture
def lost(tmp_path):
    save(played(next(case for case in cases("positions") if case["stuck"])), tmp_path / "lost")
    return tmp_path / "lost"


def test_there_is_one_result_for_each_deal_in_order(lost):
    result = invoke("solve", 100003, lost, "--seed", 100001, "--json")
    verdicts = [(each["seed"], each["verdict"], bool(each["moves"])) for each in result.objects]
    assert verdicts == [
        (100003, "winnable", True),
        (None, "unwinnable", False),
        (100001, "winnable", True),
    ]
    assert result.status == 0
    assert {"nodes", "seconds"} <= result.objects[0].keys()


def test_a_file_of_several_deals_gives_a_result_for_each():
    path = CASES / "peer-files" / "two-decks.txt"
    results = invoke("solve", path, "--json").objects
    assert [(each["number"], each["line"], each["verdict"]) for each in results] == [
        (1, 1, "unwinnable"),
        (2, 2, "winnable"),
    ]
    assert "two-decks.txt deal 2 (line 2) draw 1: winnable" in invoke("solve", path).out
    assert invoke("solve", path, "--save", "file").is_refusal(2, "one deal, not 2")


def test_the_text_wins_when_piped_into_play_and_is_a_game_itself(tmp_path):
    text = invoke("solve", 42, "--draw", 3).out
    assert text.startswith("# seed 42 draw 3: winnable in")
    options = ["--draw", 3, "--dead-end", "off", "--strict", "--json"]
    states = klondike("play", "--seed", 42, *options, keys=text).stdout.splitlines()
    assert json.loads(states[-1])["status"] == "won"
    (tmp_path / "text").write_text(text)
    assert load(tmp_path / "text").state.won


def test_a_seed_that_a_double_would_round_is_a_string_in_json():
    answers = invoke("solve", 2**53 - 1, 2**53, "--max-nodes", 1, "--json").objects
    assert [answer["seed"] for answer in answers] == [2**53 - 1, str(2**53)]


@pytest.fixture
def ahead(tmp_path):
    """A game of Vegas with $123 on the board, as its list of moves."""
    game = load(Path(__file__).parents[3] / "replays" / "vegas.klondike").branch(90)
    assert game.state.score == 123
    (tmp_path / "ahead").write_text(movelist.write(game))
    return tmp_path / "ahead"


@pytest.mark.parametrize(
    "flags", [[], ["--quick"], *(["--best", best] for best in ("moves", "score", "home"))], ids=str
)
def test_a_game_goes_on_from_its_own_score(flags, ahead):
    assert invoke("solve", ahead, *flags, "--json").objects[0]["score"] == 208


def test_so_does_a_game_from_a_pipe(ahead):
    heading = klondike("solve", "-", "--best", "score", keys=ahead.read_text()).stdout
    assert "balance $208; highest possible\n" in heading


def test_a_game_keeps_its_score_under_other_rules_but_not_under_another_scoring(ahead):
    def score(*flags):
        return invoke("solve", ahead, *flags, "--json").objects[0]["score"]

    assert score("--passes", 9) == 208
    assert score("--scoring", "standard") == 17 * 10


def test_a_typed_deal_shows_its_next_stock_card_as_read(tmp_path):
    heading, *_ = invoke("solve", CASES / "deal-files" / "100003.pysol.txt").out.splitlines()
    assert heading.endswith(f"; next stock card {Game(100003).state.stock[0]}")
    save(short_game(), tmp_path / "game")
    assert "next stock card" not in invoke("solve", 100003, tmp_path / "game", "--quick").out


def test_a_saved_line_is_marked_as_the_solvers(tmp_path):
    invoke("solve", 42, "--quick", "--save", tmp_path / "win")
    assert msgpack.packb("policy") + msgpack.packb("solver") in (tmp_path / "win").read_bytes()


def test_a_spent_budget_is_unknown_and_no_failure():
    result = invoke("solve", 100003, "--max-nodes", 1, "--json")
    assert (result.status, result.objects[0]["verdict"]) == (0, "unknown")


def test_a_win_is_saved_and_a_loss_is_not(lost, tmp_path):
    assert "nothing was saved" in invoke("solve", lost, "--save", tmp_path / "win").err
    assert not (tmp_path / "win").exists()
    invoke("solve", 100003, "--save", tmp_path / "win")
    state = load(tmp_path / "win").state
    assert (state.won, state.seed) == (True, 100003)


def test_save_replaces_neither_the_game_being_solved_nor_a_foreign_file(tmp_path):
    path = tmp_path / "file"
    save(short_game(), path)
    assert invoke("solve", path, "--save", path).is_refusal(2, "name another file")
    path.write_text("notes")
    assert invoke("solve", 1, "--save", path).is_refusal(1, "will not overwrite")


def test_save_keeps_the_game_that_it_replaces(tmp_path, games_dir):
    save(short_game(), tmp_path / "file")
    notice = invoke("solve", 42, "--save", tmp_path / "file").err
    invoke("solve", 42, "--save", tmp_path / "file")
    (kept,) = games_dir.iterdir()
    assert str(kept) in notice
    assert load(kept).events == short_game().events
    assert load(tmp_path / "file").state.won


def test_save_replaces_no_game_that_it_cannot_keep(tmp_path):
    save(short_game(), tmp_path / "file")
    result = invoke("solve", 42, "--save", tmp_path / "file", "--dir", tmp_path / "file")
    assert (result.status, "cannot keep" in result.err) == (1, True)
    assert load(tmp_path / "file").events == short_game().events


@pytest.mark.parametrize("compiled", [True, False])
def test_an_interpreted_solver_is_mentioned(compiled, lost, monkeypatch):
    monkeypatch.setattr(solver, "COMPILED", compiled)
    assert ("interpreted" in invoke("solve", lost).err) != compiled


@pytest.mark.parametrize(
    ("args", "status", "cause"),
    [
        ([], 2, "give a DEAL"),
        ([1, 2, "--save", "file"], 2, "--save takes one deal"),
        ([1, "--quick", "--best", "moves"], 2, "do not go together"),
        ([1, "--timeout", "nan"], 2, "--timeout"),
        ([1, CASES / "deal-files" / "short.deck.txt"], 1, "31 cards"),
    ],
)
def test_a_bad_request_gets_one_line_and_no_search(args, status, cause):
    assert invoke("solve", *args).is_refusal(status, cause)


@needs_speed
def test_the_usual_line_is_shorter_than_the_quick_one_and_the_best_is_proved():
    quick, usual, best = (
        invoke("solve", 100175, "--draw", 3, *flags, "--json").objects[0]
        for flags in (["--quick"], [], ["--best", "moves"])
    )
    assert quick["length"] > usual["length"] >= best["length"] == 92
    assert [each["optimal"] for each in (quick, usual, best)] == [False, False, True]
    assert quick["moves"] == list(solver.solve(100175, draw=3).moves)


def test_a_lost_deal_gets_a_line_that_play_and_replay_can_read(tmp_path):
    text = invoke("solve", 100002, "--best", "home", "--save", tmp_path / "saved").out
    assert "unwinnable" in text
    assert "5 cards home" in text
    (tmp_path / "text").write_text(text)
    assert [load(tmp_path / name).state.cards_home for name in ("text", "saved")] == [5, 5]


@needs_speed
def test_each_move_has_its_own_verdict(tmp_path):
    case = next(case for case in cases("losing-moves") if case["losing_move"] == 4)
    game = played(case).branch(3)
    save(game, tmp_path / "game")
    verdicts = invoke("solve", tmp_path / "game", "--each-move", "--json").objects[0]["each_move"]
    assert list(verdicts) == game.legal_moves()
    assert verdicts[case["moves"].split()[3]] == "unwinnable"
    assert "winnable" in verdicts.values()


@pytest.fixture
def interruptible():
    """A script's background job ignores SIGINT, and a child would inherit that."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@needs_speed
@pytest.mark.usefixtures("interruptible")
def test_ctrl_c_ends_a_proof_with_the_best_line_so_far():
    pytest.importorskip("termios")
    from tests.cli.window import Window

    window = Window("solve", 100003, "--best", "moves", "--json", columns=2000)
    window.wait("So far: length", "none is under")
    assert window.send("\x03").finish() == 130
    answer = json.loads(window.text[window.text.index("{") :])
    assert (answer["cards_home"], answer["optimal"]) == (52, False)
    assert "So far" not in window.text


def test_why_is_told_only_when_asked_for_and_only_of_a_loss():
    lost, won = invoke("solve", 953041, 42, "--why", "--quick", "--json").objects
    assert (lost["why"]["cards"], won["why"]) == (["9S"], None)
    assert lost["why"]["text"] in invoke("solve", 953041, "--why").out
    assert "why" not in invoke("solve", 953041, "--json").objects[0]
    assert "9S" not in invoke("solve", 953041).out


def test_a_reason_that_names_other_rules_does_not_change_the_deal_read_back(tmp_path):
    text = invoke("solve", 700008, "--draw", 3, "--why").out
    assert "could be won at draw 1" in text
    (tmp_path / "answer").write_text(text)
    again = invoke("solve", tmp_path / "answer", "--json").objects[0]
    assert (again["seed"], again["draw"]) == (700008, 3)


def test_why_says_so_if_the_budget_runs_out():
    args = "solve", 700072, "--draw", 3, "--why", "--quick", "--max-nodes", 20
    assert "unwinnable" in (text := invoke(*args).out)
    assert "The budget ran out before a reason was proved." in text
    assert invoke(*args, "--json").objects[0]["why"] is None


def test_a_range_is_its_seeds():
    answers = invoke("solve", "100001-100003", "--quick", "--json").objects
    assert [(each["seed"], each["verdict"]) for each in answers] == [
        (seed, solve(seed).verdict) for seed in range(100001, 100004)
    ]
    assert invoke("solve", "5-1").status == 2


def test_python_gives_the_commands_line_and_verdicts():
    (answer,) = invoke("solve", 42, "--draw", 3, "--each-move", "--json").objects
    solution = solve(42, draw=3, best="good", each_move=True)
    assert (list(solution.moves), solution.each_move) == (answer["moves"], answer["each_move"])
    assert solution.length < solve(42, draw=3).length
