import copy
from dataclasses import replace
from random import Random

import pytest

import klondike
from klondike import Game, KlondikeError, MoveError, view_of
from klondike.values.cards import DECK

gymnasium = pytest.importorskip("gymnasium")

import numpy as np  # noqa: E402
from gymnasium.utils.env_checker import check_env  # noqa: E402

from klondike.gym import ACTIONS, observe  # noqa: E402

NAME = "klondike.gym:Klondike-v0"
RULES = [{}, {"draw": 3, "scoring": "vegas"}, {"draw": 2, "passes": 2, "pull_back": False}]


def dealt(seed, **options):
    env = gymnasium.make(NAME, **options)
    env.reset(seed=seed)
    return env


def steps(env, moves):
    return [env.step(ACTIONS.index(move)) for move in moves]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("rules", RULES, ids=str)
def test_it_passes_gymnasiums_own_checks(rules):
    check_env(gymnasium.make(NAME, render_mode="ansi", **rules))


def test_the_actions_keep_their_numbers():
    columns = "1234567"
    assert list(ACTIONS) == [
        "d",
        "wf",
        *(f"{source}f" for source in columns),
        *(f"w{target}" for target in columns),
        *(source + target for source in columns for target in columns if source != target),
        *(f"b{suit}{target}" for suit in "cdhs" for target in columns),
    ]


def test_an_observation_keeps_its_layout():
    game = Game(1, draw=3, passes=3)
    for move in ["6f", *"d" * 10]:
        game.play(move)
    state = game.state
    planes, counts = np.split(observe(view_of(state)), [520])
    piles = [*(column.up for column in state.columns), state.waste[-1:], state.waste, state.stock]
    for number, (plane, pile) in enumerate(zip(planes.reshape(10, 52), piles, strict=True)):
        expected = {card: 1 if number < 8 else at / 24 for at, card in enumerate(pile, 1)}
        assert list(plane) == pytest.approx([expected.get(card, 0) for card in DECK])
    down = [n / 6 for n in (0, 1, 2, 3, 4, 4, 6)]
    assert list(counts) == pytest.approx([*down, 0, 0, 1 / 13, 0, 21 / 24, 1 / 24])


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_an_episode_is_the_seeds_game_with_its_legal_moves_and_points(rules):
    env, game, rng = gymnasium.make(NAME, **rules), Game(50_000, **rules), Random(1)
    observation, info = env.reset(seed=50_000)
    total, over, cut = game.state.score, False, False
    while not (over or cut):
        assert observation in env.observation_space
        assert np.array_equal(env.action_masks(), info["action_mask"])
        assert {ACTIONS[n] for n in np.flatnonzero(info["action_mask"])} == {*game.legal_moves()}
        game.play(move := rng.choice(game.legal_moves()))
        observation, reward, over, cut, info = env.step(np.int64(ACTIONS.index(move)))
        total += reward
    assert env.game.events == game.events
    assert total == info["score"] == game.state.score


def test_nothing_shown_tells_of_a_hidden_card_or_the_seed():
    env = dealt(123_456, render_mode="ansi")
    observation, *_, info = env.step(0)
    state = env.game.state
    columns = tuple(replace(column, down=column.down[::-1]) for column in state.columns)
    other = replace(state, columns=columns, stock=state.stock[::-1], seed=None)
    assert np.array_equal(observation, observe(view_of(other)))
    assert set(info) == {"action_mask", "score", "cards_home", "won"}
    assert "Stock 23" in env.render()
    assert "123456" not in env.render()


def test_the_win_reward_is_paid_once_at_the_end():
    env = dealt(42, reward="win")
    *before, last = [each[1:4] for each in steps(env, klondike.solve(42).moves)]
    assert (set(before), last) == ({(0, False, False)}, (1, True, False))
    assert env.step(0)[1:4] == (0, True, False)


def test_going_round_the_stock_for_ever_is_truncated():
    ends = [each[2:4] for each in steps(dealt(42), "d" * 200)]
    assert (set(ends[:-1]), ends[-1]) == ({(False, False)}, (False, True))


def test_a_stuck_game_is_terminated_where_a_simulation_ends_it():
    rows = klondike.simulate(range(50_000, 50_020), "random", draw=3, jobs=1)
    row = next(row for row in rows if row.reason == "stuck")
    *before, last = [each[2:4] for each in steps(dealt(row.seed, draw=3), row.played.split())]
    assert (set(before), last) == ({(False, False)}, (True, False))


def test_a_masked_action_changes_nothing_and_cannot_go_on_for_ever():
    env = dealt(1)
    results = [each[1:4] for each in steps(env, ["1f"] * 9)]
    assert results == [(0, False, False)] * 8 + [(0, False, True)]
    assert env.game.moves == ()


def test_a_deep_copy_plays_on_by_itself():
    env = dealt(42)
    steps(env, "d" * 199)
    twin = copy.deepcopy(env)
    assert twin.step(0)[2:4] == (False, True)
    assert (env.game.state.moves, twin.game.state.moves) == (199, 200)


def test_later_deals_differ_and_follow_from_the_first_seed():
    def seeds(env):
        return [env.reset() and env.game.state.seed for _ in range(3)]

    assert seeds(dealt(7)) == seeds(dealt(7)) != seeds(dealt(8))
    assert len(set(seeds(dealt(7)))) == 3


@pytest.mark.parametrize("mode", [None, "sync", "async"])
def test_a_vector_environment_has_masks_and_deals_again(mode):
    envs = gymnasium.make_vec(NAME, num_envs=2, vectorization_mode=mode, draw=3, scoring="vegas")
    envs.action_space.seed(1)
    _, info = envs.reset(seed=1)
    episodes = 0
    for _ in range(400):
        assert np.array_equal(envs.call("action_masks"), info["action_mask"])
        *_, over, cut, info = envs.step(envs.action_space.sample(tuple(info["action_mask"])))
        episodes += sum(over | cut)
    envs.close()
    assert episodes > 2


@pytest.mark.parametrize("action", [-1, len(ACTIONS), "d", 0.5, None])
def test_what_is_no_action_is_refused(action):
    with pytest.raises(MoveError, match="0 to 85"):
        dealt(1).step(action)


@pytest.mark.parametrize("option", [{"draw": 0}, {"reward": "points"}, {"scoring": "golf"}])
def test_a_bad_option_is_named(option):
    with pytest.raises(KlondikeError, match=next(iter(option))):
        gymnasium.make(NAME, **option)


def test_a_step_needs_a_reset():
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make(NAME).step(0)


def test_an_episode_may_start_at_a_position():
    game = Game(42, draw=3)
    game.play("5f")
    env = gymnasium.make(NAME, rules=klondike.Rules(3), pull_back=False)
    _, info = env.reset(options={"position": game.state.position})
    assert (env.game.state.columns, info["cards_home"]) == (game.state.columns, 1)
    assert env.game.state.rules == klondike.Rules(3, pull_back=False)
    assert env.reset()[1]["cards_home"] == 0


def test_a_position_keeps_the_rules_that_the_environment_was_not_given():
    env = gymnasium.make(NAME)
    env.reset(options={"position": Game(42, draw=3).state})
    assert env.game.state.draw == 3


@pytest.mark.parametrize(
    ("options", "cause"), [({"deal": 1}, "not 'deal'"), ({"position": 42}, "a Position")]
)
def test_an_unknown_option_of_reset_is_refused(options, cause):
    with pytest.raises(KlondikeError, match=cause):
        gymnasium.make(NAME).reset(options=options)


@pytest.mark.filterwarnings("ignore:.*render_mode")
def test_pictures_are_refused_with_the_error_that_stable_baselines_retries_on():
    with pytest.raises(TypeError, match="render_mode must be ansi"):
        gymnasium.make(NAME, render_mode="rgb_array")
