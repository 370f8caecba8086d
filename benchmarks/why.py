"""How often a lost position gets a reason that can be checked on the board, and how soon.

    python benchmarks/why.py [POSITIONS_OF_EACH_KIND [POSITIONS_UNDER_A_LIMIT]]

The positions are lost deals, and those just after `greedy` has made the move that lost a game.
A reason is a proof from the `board` alone, or one with steps on what the solver `searched`, or it
is `bare` and only names the stuck cards. Times are processor time, and include the verdict.
"""

from __future__ import annotations

import random
import sys
import time
from bisect import bisect
from collections import Counter
from collections.abc import Callable
from itertools import count, islice
from statistics import median, quantiles

from klondike import Game, Position, Rules, solve
from klondike.advice.why import Why, explain
from klondike.engine.game import step_of
from klondike.engine.view import view_of
from klondike.policies.greedy import greedy
from klondike.solver import NODES_PER_SECOND

FIRST_SEED = 960_001
MOST_MOVES = 400
KINDS = "board", "searched", "bare", "none"


def is_lost(position: Position) -> bool:
    return solve(position, max_nodes=NODES_PER_SECOND).verdict == "unwinnable"


def lost_deal(game: Game) -> Game | None:
    return game if is_lost(game.state) else None


def after_losing_move(game: Game) -> Game | None:
    if solve(game.state, max_nodes=NODES_PER_SECOND // 10).verdict != "winnable":
        return None
    rng = random.Random(0)
    while game.state.moves < MOST_MOVES and not (game.state.won or game.is_stuck()):
        if (move := greedy(view_of(game.state), rng)) is None:
            break
        game.play(move)
    if not is_lost(game.state):
        return None
    moves = range(game.state.moves)
    return game.branch(bisect(moves, False, key=lambda n: is_lost(game.state_at(n))))


def kind_of(why: Why | None) -> str:
    if why is None:
        return "none"
    if "no short reason" in why.text:
        return "bare"
    return "searched" if "every line" in why.text.lower() else "board"


def timed(game: Game) -> tuple[Why | None, list[float]]:
    """The reason, and the time of each slice of the work."""
    if game.moves:
        before = game.state_at(game.state.moves - 1)
        work = explain(game.state, before=before, losing=step_of(before, game.moves[-1]))
    else:
        work = explain(game.state)
    slices: list[float] = []
    while True:
        began = time.process_time()
        try:
            next(work)
        except StopIteration as done:
            return done.value, slices
        finally:
            slices.append(time.process_time() - began)


def report(rules: Rules, kind: Callable[[Game], Game | None], number: int) -> None:
    found = (kind(Game(seed, rules=rules)) for seed in count(FIRST_SEED))
    results = [timed(game) for game in islice(filter(None, found), number)]
    kinds = Counter(kind_of(why) for why, _ in results)
    times = [sum(slices) * 1e3 for _, slices in results]
    longest_slice = max(max(slices) for _, slices in results) * 1e3
    most_steps = max(len(why.steps) for why, _ in results if why)
    figures = *(kinds[name] for name in KINDS), most_steps
    milliseconds = median(times), quantiles(times, n=20)[-1], longest_slice
    print(
        f"{rules!s:16}{kind.__name__:18}",
        *(f"{figure:8}" for figure in figures),
        *(f"{figure:8.0f}" for figure in milliseconds),
        flush=True,
    )


def main(unlimited: int = 300, limited: int = 60) -> None:
    print(f"{'':34} {'reasons':>35} {'most':>8} {'milliseconds':>26}")
    headings = *KINDS, "steps", "median", "95%", "slice"
    print(f"{'':34}", *(f"{heading:>8}" for heading in headings))
    for rules in Rules(), Rules(draw=3), Rules(draw=3, passes=3), Rules(passes=1):
        for kind in lost_deal, after_losing_move:
            report(rules, kind, limited if rules.passes else unlimited)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
