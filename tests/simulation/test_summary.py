import tracemalloc
from random import Random
from statistics import mean, stdev

import pytest

from klondike.errors import SimulationError
from klondike.simulation import Row, simulate, summarize
from klondike.simulation.intervals import paired, student, wilson

ENDINGS = {"w": ("won", "won"), "l": ("lost", "stuck"), "?": ("unknown", "out of budget")}


def row_of(policy, seed, letter="l", score=0, settings="max-moves=9", **more):
    return Row(seed, 1, policy, *ENDINGS[letter], score, 0, 0, 0.5, "", settings)._replace(**more)


def summary_of(**outcomes):
    (summary,) = summarize(
        row_of(policy, seed, letter)
        for policy, letters in outcomes.items()
        for seed, letter in enumerate(letters)
    )
    return summary


@pytest.mark.parametrize(("wins", "games"), [(81, 263), (1, 29), (15, 148)])
def test_each_end_of_the_wilson_interval_is_just_rejected_by_the_score_test(wins, games):
    for end in wilson(wins, games):
        z = abs(wins / games - end) / (end * (1 - end) / games) ** 0.5
        assert z == pytest.approx(1.96, abs=1e-4)


def test_the_interval_holds_a_rate_of_none_or_all():
    assert wilson(0, 20) == (0, pytest.approx(0.1611, abs=1e-4))
    assert wilson(20, 20) == (pytest.approx(0.8389, abs=1e-4), 1)


def test_undecided_games_are_counted_apart_and_widen_the_interval():
    (tally,) = summary_of(a="wwwlllll??")["policies"]
    assert (tally["games"], tally["wins"], tally["unknown"]) == (10, 3, 2)
    assert tally["ci95"] == [wilson(3, 10)[0], wilson(5, 10)[1]]


def test_means_and_the_histogram_count_only_games_that_were_played():
    rows = [row_of("a", 2, "?"), row_of("a", 3, "?", reason="policy error")]
    assert summarize(rows)[0]["policies"][0]["mean_score"] is None
    rows += [row_of("a", 4, "w", 700, moves=100, cards_home=52)]
    (tally,) = summarize(rows)[0]["policies"]
    assert (tally["games"], tally["played"], tally["win_rate"]) == (3, 1, 0.5)
    assert (tally["mean_score"], tally["mean_moves"], tally["mean_cards_home"]) == (700, 100, 52)
    assert (tally["histogram"], tally["score_ci95"]) == ([0] * 52 + [1], None)


def test_a_difference_counts_only_the_seeds_that_both_played():
    (pair,) = summary_of(a="wwwlw", b="wllw")["differences"]
    assert [pair[key] for key in ("games", "only_first", "only_second")] == [4, 2, 1]
    assert pair["difference"] == 0.25


def test_undecided_games_widen_a_difference_both_ways():
    (pair,) = summary_of(a="ww?l" * 10, b="wl?l" * 10)["differences"]
    assert pair["ci95"] == [paired(10, 10, 40)[0], paired(20, 0, 40)[1]]


@pytest.mark.parametrize(("freedom", "quantile"), [(1, 12.706), (5, 2.571), (30, 2.042)])
def test_students_quantiles_are_those_of_the_tables(freedom, quantile):
    assert student(freedom) == pytest.approx(quantile, abs=1e-3)


def t_interval(values):
    spread = student(len(values) - 1) * stdev(values) / len(values) ** 0.5
    return pytest.approx([mean(values) - spread, mean(values) + spread])


@pytest.mark.parametrize("repeats", [1, 4])
def test_a_mean_has_students_interval_over_the_means_of_its_deals(repeats):
    rng = Random(1)
    scores = [[rng.randrange(50) + deal % 3 * 330 for _ in range(repeats)] for deal in range(15)]
    (summary,) = summarize(
        row_of("a", seed, score=score, repeat=repeat)
        for seed, games in enumerate(scores)
        for repeat, score in enumerate(games, 1)
    )
    assert summary["policies"][0]["score_ci95"] == t_interval([*map(mean, scores)])


def test_scores_are_paired_over_the_games_that_both_played_to_an_end():
    leads = [5, 640, -600] * 5
    rows = [row_of("a", seed, score=100 + max(lead, 0)) for seed, lead in enumerate([*leads, 9, 9])]
    rows += [row_of("b", seed, score=100 - min(lead, 0)) for seed, lead in enumerate(leads)]
    (pair,) = summarize([*rows, row_of("b", 15, "?")])[0]["differences"]
    assert (pair["games"], pair["played"], pair["score_difference"]) == (16, 15, 15)
    assert pair["score_ci95"] == t_interval(leads)


def test_money_that_rare_wins_may_bring_is_in_the_interval_before_any_is_seen():
    rows = [row_of(name, seed, score=-32, scoring="vegas") for name in "ab" for seed in range(100)]
    (summary,) = summarize(rows)
    # One win in 40 is missed in 100 games one time in 13, and is worth $6 a game.
    assert -26 < summary["policies"][0]["score_ci95"][1] < -20
    assert 6 < summary["differences"][0]["score_ci95"][1] < 12


def test_a_means_interval_covers_the_truth_with_repeats_and_unplayed_games():
    rng, covered = Random(1), 0
    for _ in range(300):
        rows = []
        for deal in range(30):
            level = rng.randint(10, 90)
            for repeat in range(1, 4):
                ending, moves = "l" if rng.random() < 0.6 else "?", level + rng.randint(-9, 9)
                rows.append(row_of("a", deal, ending, moves=moves, repeat=repeat))
        low, high = summarize(rows)[0]["policies"][0]["moves_ci95"]
        covered += low <= 50 <= high
    assert 0.92 < covered / 300 < 0.98


def test_the_order_of_rows_and_a_game_that_comes_twice_make_no_difference():
    rows = list(simulate("1-6", ["greedy", "random"], draw=3, repeat=2, max_moves=60, jobs=1))
    rows = [row._replace(seconds=1) for row in rows]
    (joined,) = summarize(rows[:2] + Random(1).sample(rows, len(rows)))
    assert [joined] == summarize(rows)
    assert (joined["complete"], joined["seconds"]) == (True, 24)


def test_each_deal_has_the_same_weight_however_often_it_was_played():
    rows = [row_of(name, seed, score=100) for name in "ab" for seed in (1, 2, 3)]
    for repeat in range(1, 201):
        rows += [row_of("a", 4, "w", 700, repeat=repeat), row_of("b", 4, score=100, repeat=repeat)]
    (summary,) = summarize(rows)
    policy, (pair,) = summary["policies"][0], summary["differences"]
    assert (policy["games"], policy["deals"], policy["wins"]) == (203, 4, 200)
    assert (policy["win_rate"], policy["mean_score"]) == (0.25, 250)
    assert policy["ci95"] == pytest.approx(wilson(1, 4))
    assert (pair["difference"], pair["score_difference"], pair["only_first"]) == (0.25, 150, 200)


def test_policy_errors_are_left_out_of_rates_and_pairs():
    rows = [row_of("a", 1, "w"), row_of("a", 2), row_of("a", 3, "?", reason="policy error")]
    (summary,) = summarize([*rows, *(row_of("b", seed, "w") for seed in (1, 2, 3))])
    policy, (pair,) = summary["policies"][0], summary["differences"]
    assert (policy["win_rate"], policy["ci95"]) == (0.5, list(wilson(1, 2)))
    assert (policy["games"], policy["reasons"]["policy error"]) == (3, 1)
    assert (pair["games"], pair["difference"]) == (2, -0.5)


def test_a_game_that_failed_once_counts_as_it_was_played_later():
    failed, won = row_of("a", 1, "?", reason="policy error"), row_of("a", 1, "w")
    for rows in ([failed, won], [won, failed]):
        (policy,) = summarize(rows)[0]["policies"]
        assert (policy["games"], policy["win_rate"]) == (1, 1)


def test_the_solver_has_means_only_where_it_plays_for_score():
    seeds, policies = [100001, 100002], ["solver", "greedy"]
    rows = list(simulate(seeds, policies, scoring=["standard", "vegas"], jobs=1))
    lost = next(row for row in rows if row.reason == "proved lost" and row.scoring == "standard")
    assert (lost.score, lost.moves, lost.cards_home, lost.length) == (None,) * 4
    standard, vegas = summarize(rows)
    solver = standard["policies"][0]
    assert (solver["win_rate"], solver["played"]) == (0.5, 0)
    assert [solver[f"mean_{key}"] for key in ("score", "moves", "cards_home")] == [None] * 3
    assert standard["differences"][0]["score_difference"] is None
    scores = [row.score for row in rows if (row.policy, row.scoring) == ("solver", "vegas")]
    assert vegas["policies"][0]["mean_score"] == mean(scores)


def test_seeds_beyond_64_bits_stay_apart():
    rows = [row_of("a", seed) for seed in (2**63 - 1, 2**63, 2**63 + 1, 10**20, 10**20)]
    assert summarize(rows)[0]["policies"][0]["games"] == 4


def test_a_game_that_comes_twice_keeps_its_blame():
    plain, blamed = row_of("a", 1), row_of("a", 1, losing_kind="draw", losing_move=4)
    for rows in ([plain, blamed], [blamed, plain]):
        (tally,) = summarize(rows)[0]["policies"]
        assert (tally["games"], tally["losing_kinds"]["draw"]) == (1, 1)


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (row_of("b", 1, draw=3), "cannot pair a at draw 1 with b at draw 3"),
        (row_of("b", 1, pull_back=False), "cannot pair a at draw 1 with b at draw 1 no-pull-back"),
        (row_of("b", None, settings="deals=0a max-moves=9", deal=1), "seeds and a file"),
        (row_of("a", 2, settings="max-moves=8"), "one with max-moves=9 and one with max-moves=8"),
        (row_of("a", 1, settings="max-moves=9 policy=f(a=1, b=2)", draw=3), "two policies"),
        (row_of("a", 1, score=5), "two different results on seed 1"),
        ({"seed": 1}, "record 2 is not a row of results: it has no draw"),
        ((1, 2), "expected rows"),
    ],
)
def test_rows_that_cannot_be_compared_are_refused(other, cause):
    with pytest.raises(SimulationError, match=cause):
        summarize([row_of("a", 1), other])


def test_a_policy_joins_a_sweep_at_the_rules_that_it_has_played():
    rows = [row_of("a", 1), row_of("a", 1, draw=3), row_of("b", 1, draw=3)]
    assert [(s["draw"], len(s["differences"])) for s in summarize(rows)] == [(1, 0), (3, 1)]


def test_a_summary_keeps_no_game_in_pythons_memory():
    sizes = []

    def rows():
        for seed in range(2000):
            yield row_of("a", seed, "wl?"[seed % 3], seed % 7)
            if seed in (999, 1999):
                sizes.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    try:
        assert summarize(rows())[0]["policies"][0]["games"] == 2000
    finally:
        tracemalloc.stop()
    assert sizes[1] - sizes[0] < 20_000


def test_the_paired_interval_covers_the_truth_95_times_in_100():
    rng, covered = Random(1), 0
    for _ in range(2000):
        deals = rng.choices("ab=", [0.15, 0.05, 0.80], k=200)
        low, high = paired(deals.count("a"), deals.count("b"), 200)
        covered += low <= 0.10 <= high
    assert 0.935 < covered / 2000 < 0.965


def test_repeats_that_always_agree_tell_no_more_than_one_game():
    (summary,) = summarize(
        row_of("a", deal, "w" if deal < 12 else "l", repeat=repeat)
        for deal in range(30)
        for repeat in range(1, 6)
    )
    assert summary["policies"][0]["ci95"] == pytest.approx(wilson(12, 30))


@pytest.mark.parametrize(("evenness", "widest"), [(0.1, 0.35), (1, 0.26), (100, 0.15)])
def test_intervals_cover_the_truth_when_games_share_a_deal(evenness, widest):
    rng, rates, leads, width = Random(1), 0, 0, 0
    for _ in range(150):
        rows = []
        for deal in range(30):
            chances = {"a": rng.betavariate(evenness, evenness), "b": 0.3}
            for repeat in range(1, 9):
                for policy, chance in chances.items():
                    ending = "w" if rng.random() < chance else "l"
                    rows.append(row_of(policy, deal, ending, repeat=repeat))
        (summary,) = summarize(rows)
        low, high = summary["policies"][0]["ci95"]
        least, most = summary["differences"][0]["ci95"]
        rates += low <= 0.5 <= high
        leads += least <= 0.2 <= most
        width += high - low
    assert min(rates, leads) / 150 > 0.9
    assert width / 150 < widest


def test_lost_vegas_deals_that_an_earlier_solver_left_unplayed_give_no_balance():
    rows = list(simulate([100001, 100002, 100003], ["solver", "greedy"], draw=3, scoring="vegas"))
    unplayed = {"score": -52, "moves": 0, "cards_home": 0}
    earlier = [
        row._replace(settings=row.settings.replace(" best=score", ""), **unplayed)
        if row.reason == "proved lost"
        else row
        for row in rows
    ]
    assert earlier != rows
    (summary,) = summarize(earlier)
    assert [each["mean_score"] is None for each in summary["policies"]] == [True, False]
    assert summary["differences"][0]["score_difference"] is None


def test_no_interval_of_a_vegas_balance_goes_below_the_stake():
    (summary,) = summarize(simulate(range(100001, 100006), scoring="vegas", jobs=1))
    (greedy,) = summary["policies"]
    assert greedy["score_ci95"][0] == -52 < greedy["mean_score"]
