"""A win is played before it is reported, so the fault to look for is a false "unwinnable"."""

import json
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, reject, settings

import klondike
from klondike import Game, solve
from klondike.solver import COMPILED, Search
from klondike.solver.kernel.relaxed import Relaxed
from klondike.solver.ladder import Attempt
from tests.exhaustive import TooManyStatesError, reaches, small_positions
from tests.solver.pruning import compare_pruning
from tests.support import CASES, cases, played, position, read_deal

needs_speed = pytest.mark.skipif(not COMPILED, reason="too slow for the interpreted solver")


def wins(position, moves):
    game = Game.from_position(position)
    for move in moves:
        game.play(move)
    return game.state.won


@pytest.mark.parametrize("draw", [1, 3])
def test_small_positions_agree_with_plain_search_on_the_engine(draw):
    verdicts = Counter()

    @settings(max_examples=150)
    @given(small_positions(draw))
    def check(position):
        try:
            winnable = reaches(position, lambda state: state.won)
        except TooManyStatesError:
            reject()
        assert solve(position).verdict == ("winnable" if winnable else "unwinnable")
        verdicts[winnable] += 1

    check()
    assert min(verdicts[True], verdicts[False]) >= 15


@needs_speed
@pytest.mark.parametrize("draw", [1, 3])
def test_pruning_changes_no_verdict(draw):
    counts = sum((compare_pruning(seed, draw) for seed in range(700001, 700041)), Counter())
    assert not counts["DIFFERENT"]
    assert min(counts["winnable"], counts["unwinnable"]) >= 40


@pytest.mark.parametrize("draw", [1, 3])
def test_a_column_may_have_to_be_emptied_before_any_king_waits(draw):
    # JS must go onto QD, back from home, before KD goes home on top of it.
    columns = "JS", "KC", "4S 4C QS|KD", "KS QC JC|5C", "TC TS 9C|5S", "9S 8C 8S|6C", "7C 7S|6S"
    assert solve(position(*columns, draw=draw)).verdict == "winnable"


@needs_speed
@pytest.mark.parametrize("draw", [1, 3])
def test_the_easier_games_are_won_all_along_a_real_win(draw):
    checked = 0
    for seed in range(700001, 700021):
        game = Game(seed, draw=draw)
        for move in solve(game.state).moves:
            rung = Attempt(game.state, game.state.moves % 10, 1 << 20, True)
            rung.traversal.relaxed = Relaxed(rung.layout, 1 << 20)
            assert not rung.run(200) or rung.traversal.win is not None
            game.play(move)
            checked += 1
    assert checked > 1000


@pytest.mark.parametrize("case", cases("positions"), ids=lambda case: str(case["seed"]))
def test_positions_have_the_verdicts_of_other_solvers(case):
    position = played(case).state.position
    solution = solve(position)
    assert solution.verdict == case["verdict"]
    assert wins(position, solution.moves) == (case["verdict"] == "winnable")
    if case["needs_pull_back"]:
        assert any(move.source == "home" for move in solution.moves)


@needs_speed
@pytest.mark.parametrize("case", cases("losing-moves"), ids=lambda case: str(case["seed"]))
def test_the_verdict_turns_on_the_losing_move(case):
    game, losing = played(case), case["losing_move"]
    assert solve(game.state_at(losing)).verdict == "unwinnable"
    assert not losing or solve(game.state_at(losing - 1)).verdict == "winnable"


def test_a_deal_that_needs_a_card_back_from_home_is_won():
    position = read_deal(CASES / "deal-files" / "pull-back.deck.txt")
    moves = solve(position).moves
    assert wins(position, moves)
    assert any(move.source == "home" for move in moves)


@needs_speed
@pytest.mark.parametrize(("seed", "verdict"), [(100681, "unwinnable"), (100049, "winnable")])
def test_a_table_too_small_to_remember_costs_only_time(seed, verdict):
    position = Game(seed, draw=3).state
    assert Search(position, max_bytes=1 << 18).run(10**7).verdict == verdict


@pytest.mark.skipif(not COMPILED, reason="there is nothing to compare with")
def test_interpreted_and_compiled_search_alike(tmp_path):
    package = Path(klondike.__file__).parent
    shutil.copytree(package, tmp_path / "klondike", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    script = """if True:
        import json
        from klondike import Game, simulate, solver
        deals = [Game(seed, draw=draw).state for seed in range(100001, 100013) for draw in (1, 3)]
        found = filter(None, [solver.Search(deal).run(2500) for deal in deals])
        games = [row.played for row in simulate([100003], ["expert:4"], draw=3, jobs=1)]
        print(json.dumps([solver.COMPILED, [(s.verdict, s.nodes, s.moves) for s in found], games]))
    """

    def run(folder):
        return json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=folder))

    compiled, interpreted = run(package.parent), run(tmp_path)
    assert (compiled[0], interpreted[0]) == (True, False)
    assert compiled[1:] == interpreted[1:]
    assert {verdict for verdict, *_ in compiled[1]} >= {"winnable", "unwinnable"}
