import pytest
from pysol_cards.random import MTRandom

from klondike import Game
from klondike.errors import DealError
from klondike.values.seeds import _NEW_PACK, MAX_SEED, deal, next_seed, parse_seed
from tests.support import cases, position_of


@pytest.mark.parametrize("case", cases("layouts"), ids=lambda case: str(case["seed"]))
def test_a_seed_gives_the_deal_that_pysolfc_does(case):
    assert deal(case["seed"]) == position_of(case["position"])


@pytest.mark.parametrize("seed", [0, 32_000, 32_001, 2**32, 2**64 + 1, MAX_SEED])
def test_the_shuffle_is_that_of_pysol_cards(seed):
    assert deal(seed).stock == tuple(MTRandom(seed).shuffle(_NEW_PACK.copy())[23::-1])


@pytest.mark.parametrize("seed", [-1, MAX_SEED + 1, 1.0, "1", True])
def test_a_bad_seed_is_refused(seed):
    with pytest.raises(DealError, match="a seed is a whole number"):
        Game(seed)


@pytest.mark.parametrize("text", ["", "-1", "1e3", "²", str(MAX_SEED + 1), "9" * 5000], ids=len)
def test_text_that_is_no_seed_is_refused(text):
    with pytest.raises(DealError, match="a seed is a whole number"):
        parse_seed(text)


def test_the_largest_seed_is_dealt_and_followed_by_the_smallest():
    assert Game(parse_seed(f" 000{MAX_SEED}")).state.seed == MAX_SEED
    assert next_seed(MAX_SEED) == 0


def test_without_a_seed_one_is_picked_at_random():
    seeds = {Game().state.seed for _ in range(5)}
    assert len(seeds) > 1
    assert all(32_001 <= seed <= 999_999_999 for seed in seeds)


@pytest.mark.parametrize(
    ("text", "seed"),
    [("#ms42", 42), ("MS31999", 31999), ("#1234-5678", 12345678), ("# 00042", 42)],
)
def test_a_seed_may_be_written_as_pysolfc_shows_it(text, seed):
    assert parse_seed(text) == seed


@pytest.mark.parametrize("text", ["#ms0", "#ms32000", "ms8589934592", "1234-5678", "#1-10"])
def test_a_number_that_is_not_one_of_our_seeds_is_refused_by_name(text):
    with pytest.raises(DealError, match=text.lstrip("#")):
        parse_seed(text)
