"""Whether the review blames the right moves, and how long it takes.

    python benchmarks/review.py expert "draw 3" "draw 1" --games 100

expert    how often the expert's losing move is called a mistake
blunders  how often a planted losing move that gives up 20 points or more is called one
mistakes  the true cost of the moves that are called mistakes in greedy's games
time      the processor time of a whole review of greedy's games, and its longest slice

A move's true cost comes from the expert's race, at four times its effort and with other seeds, and
up to 6,000 more rollouts. It is run before the move, and again for each card that the move could
reveal. Lost deals are passed over, since they have no losing move.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from functools import lru_cache
from itertools import count, islice, pairwise
from random import Random
from statistics import mean, median, quantiles
from time import process_time

from klondike import Game, Move, Rules, State, legal_moves, solve, step, view_of
from klondike.advice.adviser import advise
from klondike.advice.analysis import analyze
from klondike.advice.estimator import calibrated
from klondike.advice.mistakes import Judge
from klondike.advice.review import Review
from klondike.advice.reviewer import Reviewing
from klondike.policies.expert import DEFAULT_EFFORT, Expert
from klondike.policies.greedy import greedy
from klondike.policies.policy import Policy, generator_for
from klondike.simulation.intervals import wilson
from klondike.solver import MOST_UNKNOWN, Decision, finish, is_reversible
from klondike.values.rules import parse_rules, rules_from
from klondike.values.state import PartialPosition

BLUNDER = 0.2
#: The efforts of a rough and of a close measure of a move, and a seed that no review has.
ROUGH, CLOSE, SEED = DEFAULT_EFFORT // 10, DEFAULT_EFFORT * 4, 1 << 50
NODES = 300_000
MOST_MOVES = 400


def verdict(state: State, nodes: int = NODES) -> str:
    return solve(state, max_nodes=nodes).verdict


def played(seed: int, rules: Rules, policy: Policy, *, until_lost: bool = False) -> Game:
    game = Game(seed, rules=rules)
    rng = generator_for(view_of(game.state))
    while not game.state.won and game.state.moves < MOST_MOVES and not game.is_stuck():
        if until_lost and game.state.moves % 20 == 0 and verdict(game.state) == "unwinnable":
            break
        if (move := policy(view_of(game.state), rng)) is None:
            break
        game.play(move)
    return game


@lru_cache(maxsize=8)
def chance(board: PartialPosition, effort: int) -> float:
    if len(board.unknown) <= MOST_UNKNOWN:
        return advise(board, effort).chance or 0
    position, unknown = board.position, board.unseen
    decision = Decision(position, unknown, effort=effort, seed=SEED, draw_price=0, patient=False)
    if not (ranked := decision.ranked()):
        return 0
    # Each call takes at most 1,000 samples.
    calls = 1 + effort // 2000
    won = mean(decision.win_rate_of(ranked[0], 24 * effort) for _ in range(calls))
    return calibrated(position, unknown, won)


def as_seen(state: State) -> PartialPosition:
    return PartialPosition.of(state, view_of(state).unseen)


def true_cost(state: State, move: Move, effort: int) -> float:
    before, after = as_seen(state), as_seen(step(state, move))
    if before.unknown == after.unknown:
        return chance(before, effort) - chance(after, effort)
    best, unseen = chance(before, effort), Random(0).sample(before.unseen, len(before.unknown))
    # Each cut of the pack puts another card in each place.
    deals = (before.filled(unseen[cut:] + unseen[:cut]) for cut in range(len(unseen)))
    afters = (as_seen(step(Game.from_position(deal).state, move)) for deal in deals)
    boards = (PartialPosition.of(each.position, each.unknown & before.unknown) for each in afters)
    return best - mean(chance(each, 1 + effort // len(unseen)) for each in boards)


def is_mistake(game: Game, number: int) -> bool:
    mistake = finish(Judge(game).judge(number)).mistake
    return mistake is not None and mistake.grade == "mistake"


def winnable(seeds: Iterator[int], rules: Rules) -> Iterator[int]:
    return (seed for seed in seeds if verdict(Game(seed, rules=rules).state) == "winnable")


def expert(seeds: Iterator[int], rules: Rules) -> Iterator[bool]:
    for seed in winnable(seeds, rules):
        game = played(seed, rules, Expert(), until_lost=True)
        if number := analyze(game, max_nodes=NODES).losing_move:
            yield is_mistake(game, number)


def blunders(seeds: Iterator[int], rules: Rules) -> Iterator[bool]:
    for seed in winnable(seeds, rules):
        game = played(seed, rules, greedy)
        last = analyze(game, max_nodes=NODES).last_winnable or 0
        states = map(game.state_at, Random(seed).sample(range(last), min(last, 40)))
        tries = ((each, move) for each in states for move in legal_moves(each))
        for state, move in tries:
            if (
                not is_reversible(state, after := step(state, move))
                and verdict(after, NODES // 100) == "unwinnable"
                # A rough figure first, which spares measuring most moves closely.
                and chance(as_seen(state), ROUGH) >= BLUNDER * 0.75
                and true_cost(state, move, ROUGH) >= BLUNDER * 0.75
                and true_cost(state, move, CLOSE) >= BLUNDER
            ):
                planted = game.branch(state.moves)
                planted.play(move)
                yield is_mistake(planted, planted.state.moves)
                break


def mistakes(seeds: Iterator[int], rules: Rules) -> Iterator[tuple[float, float]]:
    for seed in seeds:
        review = Review(game := played(seed, rules, greedy), NODES)
        finish(review.judge_play())
        for each in review.mistakes:
            before, move = game.state_at(each.move - 1), game.moves[each.move - 1]
            yield each.chance_lost, true_cost(before, move, CLOSE)


def times(seeds: Iterator[int], rules: Rules) -> Iterator[list[float]]:
    for seed in seeds:
        work = Reviewing(played(seed, rules, greedy), keeps=False).work_out()
        marks = [process_time(), *(process_time() for _ in work), process_time()]
        yield [later - earlier for earlier, later in pairwise(marks)]


def share(outcomes: list[bool]) -> str:
    low, high = wilson(sum(outcomes), len(outcomes))
    return f"{sum(outcomes)} of {len(outcomes)}, {mean(outcomes):.1%} ({low:.1%} to {high:.1%})"


def measure(what: str, seeds: Iterator[int], rules: Rules, games: int) -> str:
    if what == "expert":
        return f"blamed for {share(list(islice(expert(seeds, rules), games)))}"
    if what == "blunders":
        return f"caught {share(list(islice(blunders(seeds, rules), games)))}"
    if what == "mistakes":
        said, true = zip(*islice(mistakes(seeds, rules), games), strict=True)
        return (
            f"said to cost {mean(said):.3f} and cost {mean(true):.3f}; "
            f"under 0.02 in {share([cost < 0.02 for cost in true])}"
        )
    reviews = list(islice(times(seeds, rules), games))
    totals, slices = list(map(sum, reviews)), [each for review in reviews for each in review]
    return (
        f"median {median(totals):.1f} s, most {max(totals):.1f} s; 99% of slices in "
        f"{quantiles(slices, n=100)[-1] * 1000:.0f} ms, all in {max(slices) * 1000:.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("what", choices=["expert", "blunders", "mistakes", "time"])
    parser.add_argument("rules", nargs="+", help="as in a heading")
    parser.add_argument("--games", type=int, default=100, help="cases for each set of rules")
    parser.add_argument("--first-seed", type=int, default=870001)
    options = parser.parse_args()
    for words in options.rules:
        rules, seeds = rules_from(parse_rules(words.split())[0]), count(options.first_seed)
        result = measure(options.what, seeds, rules, options.games)
        print(f"{rules}, seeds {options.first_seed} to {next(seeds) - 1}: {result}", flush=True)


if __name__ == "__main__":
    main()
