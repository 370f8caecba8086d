"""How near the solver's lines and hints come to the best, and how soon it proves the best.

    python benchmarks/lines.py [good] [hints] [second] [proof] [score] [hard]

Times are processor time on one core.
"""

from __future__ import annotations

import csv
import resource
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import mean
from time import process_time
from typing import NamedTuple, TypeVar, get_args

from klondike import Game, Position, Solution, simulate, solve
from klondike.advice.dead_ends import VerdictCache
from klondike.advice.hints import solver_hint
from klondike.events.log import length_of
from klondike.formats.deals import parse_deal
from klondike.solver import Best, Budget, best_line, finish

CASES = Path(__file__).parent / "cases"
FRESH_SEEDS = range(1_100_001, 1_100_201)
_Result = TypeVar("_Result")


class Known(NamedTuple):
    deal: Position
    fewest: int
    peer_seconds: float


def rows(name: str) -> Iterator[tuple[Position, dict[str, str]]]:
    for row in csv.DictReader((CASES / name).read_text().splitlines()):
        yield parse_deal(row["deck"], {"draw": int(row["draw"])}), row


def known(draw: int) -> list[Known]:
    return [
        Known(deal, int(row["fewest"]), float(row["peer_seconds"] or 0))
        for deal, row in rows("shortest.csv")
        if deal.draw == draw
    ]


def timed(action: Callable[[], _Result]) -> tuple[_Result, float]:
    began = process_time()
    return action(), process_time() - began


def compare(name: str, draw: int, search: Callable[[Position], Solution]) -> None:
    results = [(case, *timed(partial(search, case.deal))) for case in known(draw)]
    excess = mean(found.length / case.fewest - 1 for case, found, _ in results)
    seconds = [took for *_, took in results]
    print(
        f"{name}, draw {draw}: {excess:.2%} over the shortest, "
        f"score {mean(found.score for _, found, _ in results):.0f}, "
        f"{mean(seconds) * 1e3:.0f} ms a deal and {max(seconds) * 1e3:.0f} at most"
    )


def good(draw: int) -> None:
    compare("solve --quick", draw, solve)
    compare("solve", draw, lambda deal: finish(best_line(deal, None, Budget())))


def second(draw: int) -> None:
    compare("--best moves --timeout 1", draw, partial(solve, best="moves", timeout=1))


def follow_hints(game: Game, waits: list[float]) -> Game:
    verdicts = VerdictCache()
    finish(verdicts.verdict_of(game.state))
    while not game.state.won:
        hint, seconds = timed(lambda: finish(solver_hint(verdicts, game.state, lost=False)))
        assert hint is not None
        waits.append(seconds)
        game.play(hint.move)
    return game


def hints(draw: int) -> None:
    waits: list[float] = []
    games = [(case, follow_hints(Game.from_position(case.deal), waits)) for case in known(draw)]
    excess = mean(length_of(game.events) / case.fewest - 1 for case, game in games)
    wins = [row for row in simulate(FRESH_SEEDS, draw=draw, jobs=1) if row.outcome == "won"][:40]
    scores = [follow_hints(Game(row.seed, draw=draw), waits).state.score for row in wins]
    greedy = [row.score or 0 for row in wins]
    behind = sum(score < other for score, other in zip(scores, greedy, strict=True))
    waits.sort()
    print(
        f"hints, draw {draw}: {excess:.2%} over the shortest; on {len(wins)} of greedy's wins, "
        f"score {mean(scores):.0f} against {mean(greedy):.0f}, "
        f"lower in {behind}; 99% of waits within {waits[len(waits) * 99 // 100] * 1e3:.0f} ms, "
        f"and all within {waits[-1] * 1e3:.0f}"
    )


def proof(draw: int) -> None:
    cases = [case for case in known(draw) if case.peer_seconds]
    results = [timed(partial(solve, case.deal, best="moves")) for case in cases]
    assert [(found.length, found.optimal) for found, _ in results] == [
        (case.fewest, True) for case in cases
    ]
    ours, theirs = sum(took for _, took in results), sum(case.peer_seconds for case in cases)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak >> (20 if sys.platform == "darwin" else 10)
    print(
        f"proofs, draw {draw}: {len(cases)} deals in {ours:.1f} s; KSolve's {theirs:.0f} s is "
        f"{theirs / ours:.1f} times that; peak {megabytes} MB"
    )


def score(draw: int) -> None:
    for best in get_args(Best)[1:]:
        found = [solve(seed, draw=draw, best=best, timeout=1) for seed in FRESH_SEEDS]
        lost = [best == "score" and each.verdict == "unwinnable" for each in found]
        decided = mean(each.optimal or no_win for each, no_win in zip(found, lost, strict=True))
        print(f"--best {best}, draw {draw}: {decided:.1%} of {len(found)} deals within a second")


def hard(draw: int) -> None:
    for deal, row in rows("hard.csv"):
        if deal.draw == draw:
            found, seconds = timed(partial(solve, deal))
            assert found.verdict == row["verdict"]
            print(f"a hard deal: {found.verdict} in {seconds:.1f} s and {found.nodes:,} nodes")


def main() -> None:
    parts = {part.__name__: part for part in (good, hints, second, proof, score, hard)}
    for name in sys.argv[1:] or parts:
        for draw in (1, 3):
            parts[name](draw)
            sys.stdout.flush()


if __name__ == "__main__":
    main()
