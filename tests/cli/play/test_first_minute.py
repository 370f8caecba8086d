"""What a newcomer meets: the first deal, and a deal that is lost from the start."""

from itertools import cycle
from unittest.mock import patch

import pytest

from klondike import Game, save
from tests.cli.invoke import invoke
from tests.cli.player import Player
from tests.cli.table import analysis, figure, games_folder, on_file, play, review
from tests.solver.support import needs_speed

pytestmark = needs_speed

LOST_SEED, WINNABLE_SEED = 12, 42


@pytest.fixture
def unlucky_shuffle():
    """Make every other random seed a lost one, beginning with the first."""
    next_seed = cycle([LOST_SEED, WINNABLE_SEED]).__next__
    with (
        patch("klondike.advice.dealing.random_seed", next_seed),
        patch("klondike.values.seeds.random_seed", next_seed),
    ):
        yield


@pytest.mark.usefixtures("unlucky_shuffle")
class TestTheFirstDeal:
    def test_can_be_won_by_someone_with_no_saved_games(self):
        assert figure(Player("play"), "Seed") == WINNABLE_SEED

    def test_is_any_deal_once_a_game_is_saved(self):
        games_folder().mkdir(exist_ok=True)
        save(Game(1), games_folder() / "old.klondike")
        assert figure(Player("play"), "Seed") == LOST_SEED

    @pytest.mark.parametrize("flags", [("--seed", LOST_SEED), ("--no-winnable",)])
    def test_follows_the_players_own_choice(self, flags):
        assert figure(Player("play", *flags), "Seed") == LOST_SEED

    def test_is_any_deal_in_a_pipe(self):
        assert invoke("play", "--json").objects[0]["seed"] == LOST_SEED


def test_a_deal_that_is_lost_from_the_start_says_how_to_skip_such_deals():
    advice = "This happens now and then. In the options (O), Winnable skips such deals."
    assert play(LOST_SEED).shows(f"cannot be won from the start. N deals again. {advice}")
    assert play(LOST_SEED - 1).press("n").shows(f"Dealt seed {LOST_SEED}.", "Dead end", advice)
    assert not play(LOST_SEED).press("d").shows(advice)
    assert advice in play(LOST_SEED, theme="words").prose


@pytest.mark.parametrize("seed", [LOST_SEED, WINNABLE_SEED])
def test_the_review_of_a_game_with_no_moves_judges_nobody(seed):
    game = Game(seed)
    shared = invoke("replay", on_file(game), "--share").out
    for text in (review(game).prose, analysis(game), shared):
        assert "no moves" in text or "Not played" in text
        assert not any(word in text for word in ("mistake", "choices", "luck"))
