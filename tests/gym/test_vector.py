import copy

import pytest

from klondike import Game, KlondikeError, MoveError, solve

gymnasium = pytest.importorskip("gymnasium")

import numpy as np  # noqa: E402
from gymnasium.utils.env_checker import data_equivalence  # noqa: E402

from klondike.gym import KlondikeVectorEnv  # noqa: E402

NAME = "klondike.gym:Klondike-v0"
LOST = 100_002


def nearly_won(seed, left):
    game = Game(seed)
    for move in solve(seed).moves[:-left]:
        game.play(move)
    return game.state


def seeds_of(envs):
    return [game.state.seed for game in envs.get_attr("game")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "options",
    [
        {"draw": 3, "scoring": "vegas"},
        {"draw": 2, "pull_back": False},
        {"max_episode_steps": 25, "render_mode": "ansi"},
        {"draw": 3, "winnable": True, "max_episode_steps": 60},
        {"deals": [nearly_won(42, 2), nearly_won(42, 3)], "reward": "win", "pull_back": False},
    ],
    ids=lambda options: " ".join(options),
)
def test_it_goes_step_for_step_as_single_environments_do(options):
    native = gymnasium.make_vec(NAME, num_envs=3, **options)
    single = gymnasium.make_vec(NAME, num_envs=3, vectorization_mode="sync", **options)
    assert type(native) is KlondikeVectorEnv
    assert native.observation_space == single.observation_space
    assert native.action_space == single.action_space

    def both(call):
        ours, theirs = call(native), call(single)
        assert data_equivalence(ours, theirs, exact=True)
        return ours

    rng, episodes = np.random.default_rng(1), 0
    for seed in (7, [5, 50_000, 5], None):
        _, info = both(lambda envs, seed=seed: envs.reset(seed=seed))
        for _ in range(150):
            # A few of these actions are masked.
            actions = (rng.random((3, 86)) * (info["action_mask"] + 0.1)).argmax(axis=1)
            *_, over, cut, info = both(lambda envs, actions=actions: envs.step(actions))
            episodes += sum(over | cut)
        assert np.array_equal(native.action_masks(), single.call("action_masks"))
        both(lambda envs: envs.render())
        both(lambda envs: [game.moves for game in envs.get_attr("game")])
    assert episodes >= 3


def test_a_reset_mask_deals_again_only_where_it_says():
    envs = gymnasium.make_vec(NAME, num_envs=3)
    envs.reset(seed=1)
    envs.step([0, 0, 0])
    envs.reset(seed=11, options={"reset_mask": np.array([False, True, False])})
    assert seeds_of(envs) == [1, 12, 3]
    assert [game.state.moves for game in envs.get_attr("game")] == [1, 0, 1]


@pytest.fixture
def both():
    """Return a function that makes one call on our vector and on Gymnasium's, and compares."""
    native = gymnasium.make_vec(NAME, num_envs=3)
    single = gymnasium.make_vec(NAME, num_envs=3, vectorization_mode="sync")

    def compare(call):
        ours, theirs = call(native), call(single)
        assert data_equivalence(ours, theirs, exact=True)
        return ours

    compare(lambda envs: envs.reset(seed=1))
    return compare


def test_a_masked_reset_has_info_only_for_the_environments_that_it_reset(both):
    both(lambda envs: envs.step([0, 0, 0]))
    mask = np.array([False, True, False])
    _, info = both(lambda envs: envs.reset(seed=11, options={"reset_mask": mask}))
    assert info["_action_mask"].tolist() == [False, True, False]
    assert both(lambda envs: envs.np_random_seed) == (1, 12, 3)
    both(lambda envs: envs.step([0, 0, 0]))


def test_a_seed_reaches_the_generator_of_each_environment(both):
    assert both(lambda envs: envs.np_random_seed) == (1, 2, 3)
    both(lambda envs: [generator.random() for generator in envs.np_random])
    both(lambda envs: envs.reset())


def test_attributes_are_set_for_all_environments_or_for_each(both):
    both(lambda envs: envs.set_attr("label", "all"))
    assert both(lambda envs: envs.get_attr("label")) == ("all", "all", "all")
    both(lambda envs: envs.set_attr("np_random", [np.random.default_rng(n) for n in (7, 8, 9)]))
    both(lambda envs: envs.reset())
    assert both(lambda envs: envs.np_random_seed) == (-1, -1, -1)


def test_play_goes_on_from_a_reset_that_was_called_by_name(both):
    both(lambda envs: envs.call("reset", seed=5))
    both(lambda envs: envs.step([0, 0, 0]))
    assert both(seeds_of) == [5, 5, 5]


def test_no_metadata_or_space_is_shared(both):
    assert both(lambda envs: len(set(map(id, envs.get_attr("action_space"))))) == 3
    both(lambda envs: envs.autoreset_mode)
    KlondikeVectorEnv().metadata["autoreset_mode"] = None
    assert KlondikeVectorEnv().metadata == both(lambda envs: envs.metadata)


@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_a_list_of_the_wrong_length_is_a_value_error(mode):
    envs = gymnasium.make_vec(NAME, num_envs=3, vectorization_mode=mode)
    with pytest.raises(ValueError, match="3"):
        envs.set_attr("label", [1, 2])
    with pytest.raises(ValueError, match="3"):
        envs.reset(seed=[1, 2])


def test_arrays_that_were_returned_are_never_written_again():
    envs = gymnasium.make_vec(NAME, num_envs=2)
    envs.reset(seed=1)
    first = envs.step([0, 0])
    kept = copy.deepcopy(first)
    envs.step([0, 0])
    assert data_equivalence(first, kept, exact=True)


@pytest.mark.parametrize(
    "actions", [[0], [0, 86], [0, -1], [0, 0.5], ["d", "d"], None, [[0], [0, 0]]]
)
def test_bad_actions_are_refused_before_any_is_played(actions):
    envs = gymnasium.make_vec(NAME, num_envs=2)
    envs.reset(seed=1)
    with pytest.raises(MoveError, match="give 2 actions"):
        envs.step(actions)
    assert [game.moves for game in envs.get_attr("game")] == [(), ()]


def test_a_step_needs_a_reset():
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make_vec(NAME, num_envs=2).step([0, 0])


def test_episodes_start_only_from_the_given_deals():
    position = nearly_won(42, 30)
    envs = gymnasium.make_vec(NAME, num_envs=20, deals=[1, position], draw=3)
    envs.reset(seed=1)
    starts = {game.state.position for game in envs.get_attr("game")}
    assert starts == {
        Game(1, draw=3).state.position,
        Game.from_position(position, draw=3).state.position,
    }


def test_winnable_passes_over_lost_deals():
    envs = gymnasium.make_vec(NAME, num_envs=12, winnable=True)
    envs.reset(seed=LOST - 1)
    assert seeds_of(envs)[0] == LOST - 1
    assert len({LOST, *seeds_of(envs)}) == 13
    assert {solve(seed).verdict for seed in seeds_of(envs)} == {"winnable"}
    envs = gymnasium.make_vec(NAME, num_envs=12, winnable=True, deals=[LOST, 42])
    envs.reset()
    assert set(seeds_of(envs)) == {42}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"num_envs": 0}, "num_envs"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"deals": []}, "no deal"),
        ({"deals": "42"}, "seeds or positions"),
        ({"deals": [-1]}, "a seed"),
        ({"deals": [LOST], "winnable": True}, "no winnable deal"),
        ({"winnable": "no"}, "winnable must"),
    ],
)
def test_a_bad_option_is_named(options, cause):
    with pytest.raises(KlondikeError, match=cause):
        gymnasium.make_vec(NAME, **options)
