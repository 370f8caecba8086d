"""The environment, which deals a game for each episode, and many of them in step."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy, deepcopy
from dataclasses import replace
from math import inf
from typing import Any, Final, Unpack

import numpy as np
from gymnasium import Env
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from klondike.cli.render.board import board_text
from klondike.cli.render.display import Display
from klondike.engine.game import Game
from klondike.errors import DealError, KlondikeError, MalformedMoveError
from klondike.gym.episode import (
    ACTIONS,
    OBSERVATION_SIZE,
    Episode,
    Flags,
    Info,
    Observation,
    masks_of,
    observations_of,
    outcomes_of,
    shown_by,
    step_each,
)
from klondike.solver import solve
from klondike.values.checks import validated_position
from klondike.values.numbers import whole
from klondike.values.rules import RuleKeywords, rules_from
from klondike.values.seeds import FIRST_STRONG_SEED, check_seed
from klondike.values.state import Position

_REWARDS: Final = ("score", "win")
# New deals come from so many seeds that training is most unlikely to meet one kept for testing.
_SEEDS: Final = FIRST_STRONG_SEED, 2**63
#: The search for a winnable deal stops after so many, since under some rules hardly any can be won.
_MOST_TRIES: Final = 10_000
#: These are NumPy's codes for signed and unsigned integers.
_INTEGER_KINDS: Final = "iu"
_RESET_FIRST: Final = "call reset() first, to deal a game"
_ACTION_RULE: Final = f"a whole number from 0 to {len(ACTIONS) - 1}"


class _RenderModeError(KlondikeError, TypeError):
    """The render mode is not supported.

    Stable-Baselines3 asks for "rgb_array", and tries again without it only after a TypeError.
    """


class _LengthError(KlondikeError, ValueError):
    """A list does not have exactly one item for each environment.

    It is a ValueError because Gymnasium's SyncVectorEnv raises one for the same mistake.
    """


class KlondikeEnv(Env[Observation, int]):
    """A Gymnasium environment in which each episode is one game of Klondike.

    `reward` is "score", for the points of each move, or "win", for 1 at a win. Each episode starts
    from a new deal, or from one of `deals`, which are seeds or positions. With `winnable`, those
    that cannot be won are passed over.
    """

    # Gymnasium declares this as an instance's, but reads it from the class.
    metadata = {"render_modes": ["ansi"], "render_fps": 4}  # noqa: RUF012

    def __init__(
        self,
        *,
        reward: str = "score",
        deals: Iterable[int | Position] | None = None,
        winnable: bool = False,
        render_mode: str | None = None,
        **rules: Unpack[RuleKeywords],
    ) -> None:
        if reward not in _REWARDS:
            raise KlondikeError(f"reward must be {' or '.join(_REWARDS)}, not {reward!r:.24}")
        if winnable not in (True, False):
            raise KlondikeError(f"winnable must be True or False, not {winnable!r:.24}")
        if render_mode not in (None, "ansi"):
            raise _RenderModeError(f"render_mode must be ansi or None, not {render_mode!r:.24}")
        self.action_space = Discrete(len(ACTIONS))  # type: ignore[assignment]
        self.observation_space = Box(0, 1, (OBSERVATION_SIZE,), np.float32)
        self.render_mode = render_mode
        self._rules = rules_from(rules)
        self._given_rules = rules
        self._rewards_score = reward == "score"
        self._winnable = winnable
        self._deals = None if deals is None else self._usable_deals(deals)
        self._episode: Episode | None = None

    @property
    def episode(self) -> Episode:
        """Return the episode in progress, or raise ResetNeeded."""
        if self._episode is None:
            raise ResetNeeded(_RESET_FIRST)
        return self._episode

    @property
    def game(self) -> Game:
        """Return the game so far, for saving. It holds the hidden cards, so is not for an agent."""
        return self.episode.game

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """Start a new game, and return its first observation and info.

        The game is the deal of `seed`, or one picked from the environment's `deals` if it has any.
        With no `seed`, the choice comes from a generator that the last given seed started.

        ``options={"position": position}`` starts from that position instead. Any rule that was
        given to the environment replaces the position's own.
        """
        episode = self.start(seed, options or {})
        return observations_of([episode])[0], _info_of(episode)

    def start(self, seed: int | None, options: dict[str, Any]) -> Episode:
        """Start a new episode as `reset` does, but without making its observation and info."""
        unknown = [name for name in options if name != "position"]
        if unknown:
            raise KlondikeError(f"the only option of reset is 'position', not {unknown[0]!r:.24}")
        super().reset(seed=seed)
        if "position" in options:
            game = Game.from_position(options["position"], **self._given_rules)
        elif self._deals:
            game = self._game_of(self._deals[self.np_random.integers(len(self._deals))])
        else:
            game = self._new_game(seed)
        self._episode = Episode(game, self._rewards_score)
        return self._episode

    def step(self, action: int) -> tuple[Observation, float, bool, bool, Info]:
        """Play an action. Return the observation, reward, terminated, truncated and info."""
        episode = self.episode
        number = whole(action)
        if number is None or not 0 <= number < len(ACTIONS):
            raise MalformedMoveError(f"an action is {_ACTION_RULE}, not {action!r:.24}")
        episode.step(number)
        observation, info = observations_of([episode])[0], _info_of(episode)
        return observation, episode.reward, episode.terminated, episode.truncated, info

    def action_masks(self) -> Flags:
        """Return which actions are legal."""
        mask: Flags = masks_of([self.episode])[0].view(np.bool_)
        return mask

    def render(self) -> Any:
        """Return the board as text, without the seed, which would give the deal away."""
        if self.render_mode is None:
            return None
        return board_text(replace(self.game.state, seed=None), Display())

    def _usable_deals(self, deals: Iterable[int | Position]) -> list[int | Position]:
        """Validate `deals` and return them, less any not proved winnable if `winnable` was set.

        Raise DealError if one is invalid or none is left.
        """
        if not isinstance(deals, Iterable) or isinstance(deals, str | bytes):
            raise DealError(f"deals must be a list of seeds or positions, not {deals!r:.24}")
        usable = [
            validated_position(deal, self._given_rules)
            if isinstance(deal, Position)
            else check_seed(deal)
            for deal in deals
        ]
        if self._winnable:
            usable = [deal for deal in usable if _is_winnable(self._game_of(deal))]
        if not usable:
            kind = "winnable deal" if self._winnable else "deal"
            raise DealError(f"deals holds no {kind}")
        return usable

    def _game_of(self, deal: int | Position) -> Game:
        """Return a new game from a position, or from a seed under the environment's rules."""
        if isinstance(deal, Position):
            return Game.from_position(deal)
        return Game(deal, rules=self._rules)

    def _new_game(self, seed: int | None) -> Game:
        """Return the game of `seed`, or of a random seed if it is None.

        If only winnable deals are wanted, random seeds are then tried until one is winnable. After
        _MOST_TRIES deals it raises DealError.
        """
        for _ in range(_MOST_TRIES):
            if seed is None:
                seed = int(self.np_random.integers(*_SEEDS))
            game = self._game_of(seed)
            if not self._winnable or _is_winnable(game):
                return game
            seed = None
        raise DealError(f"found no winnable deal among {_MOST_TRIES:,}: these rules allow too few")


def _is_winnable(game: Game) -> bool:
    return solve(game.state).verdict == "winnable"


def _info_of(episode: Episode) -> Info:
    """Return the `info` that `reset` and `step` give for a single environment."""
    return {
        "action_mask": masks_of([episode])[0],
        "score": episode.state.score,
        "cards_home": episode.state.cards_home,
        "won": episode.end == "won",
    }


class KlondikeVectorEnv(VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many environments that step together.

    It gives what Gymnasium's SyncVectorEnv would, but writes all the rows of an array at once.
    `options` are those of KlondikeEnv. The step after an episode's end starts the next one.
    """

    metadata = KlondikeEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int = 1, *, max_episode_steps: int | None = None, **options: Any
    ) -> None:
        self.num_envs = _positive_count("num_envs", num_envs)
        self._most_steps = inf
        if max_episode_steps is not None:
            self._most_steps = _positive_count("max_episode_steps", max_episode_steps)
        env = KlondikeEnv(**options)
        self._envs = [_copy_of(env) for _ in range(self.num_envs)]
        # Wrappers write to the metadata, so each vector has its own.
        self.metadata = deepcopy(self.metadata)
        self.autoreset_mode = AutoresetMode.NEXT_STEP
        self.render_mode = env.render_mode
        self.single_action_space = env.action_space
        self.single_observation_space = env.observation_space
        self.action_space = batch_space(env.action_space, self.num_envs)
        self.observation_space = batch_space(env.observation_space, self.num_envs)
        self._episodes: list[Episode] = []
        self._ended = np.zeros(self.num_envs, np.bool_)

    # SyncVectorEnv departs from the types of its base class in the same way.
    @property  # type: ignore[misc]
    def np_random(self) -> tuple[np.random.Generator, ...]:  # type: ignore[override]
        """Return each environment's random number generator."""
        return self.get_attr("np_random")

    @property
    def np_random_seed(self) -> tuple[int, ...]:  # type: ignore[override]
        """Return the seed of each environment's generator."""
        return self.get_attr("np_random_seed")

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, Info]:
        """Start a new episode in each environment, and return the observations and info.

        `seed` is a list with a seed for each environment, or a number such as 7 for 7, 8, 9, ...

        ``options={"reset_mask": flags}`` resets only some, and the info is then for those alone.
        """
        options = dict(options or {})
        chosen = np.asarray(options.pop("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise KlondikeError(f"reset_mask must be {self.num_envs} booleans")
        for env, own_seed, is_chosen in zip(self._envs, self._seeds(seed), chosen, strict=True):
            if is_chosen:
                env.start(own_seed, options)
        self._ended &= ~chosen
        self._episodes = [env.episode for env in self._envs]
        observations, info = self._observations_and_info()
        # Zero the info of the environments that were not reset. That also clears their flags in
        # Gymnasium's masks, such as "_score", which say which environments have a value.
        for entries in info.values():
            entries[~chosen] = 0
        return observations, info

    def step(self, actions: ArrayLike) -> tuple[Observation, NDArray[Any], Flags, Flags, Info]:
        """Play an action in each environment, or start anew in one whose episode has ended."""
        if not self._episodes:
            raise ResetNeeded(_RESET_FIRST)
        step_each(self._episodes, self._checked_actions(actions), self._ended.tolist())
        for row in self._ended.nonzero()[0]:
            self._episodes[row] = self._envs[row].start(None, {})
        rewards, terminated, truncated = outcomes_of(self._episodes, self._most_steps)
        self._ended = terminated | truncated
        observations, info = self._observations_and_info()
        return observations, rewards, terminated, truncated, info

    def action_masks(self) -> Flags:
        """Return which actions are legal, in a row for each environment."""
        return masks_of([env.episode for env in self._envs]).view(np.bool_)

    def render(self) -> tuple[Any, ...]:
        """Return each environment's board."""
        return self.call("render")

    def call(self, name: str, *args: Any, **kwargs: Any) -> tuple[Any, ...]:
        """Call the method `name` of each environment, and return the results.

        If `name` is an attribute that cannot be called, return its value in each environment.
        """
        results = []
        for env in self._envs:
            attribute = getattr(env, name)
            results.append(attribute(*args, **kwargs) if callable(attribute) else attribute)
        if self._episodes or name == "reset":
            # The method may have started new episodes. Before the first reset there are none.
            self._episodes = [env.episode for env in self._envs]
        return tuple(results)

    def get_attr(self, name: str) -> tuple[Any, ...]:
        """Return an attribute of each environment."""
        return self.call(name)

    def set_attr(self, name: str, values: Any) -> None:
        """Set the attribute `name` of each environment.

        `values` is one value for all of them, or a list or tuple with a value for each.
        """
        if not isinstance(values, list | tuple):
            values = [values] * self.num_envs
        if len(values) != self.num_envs:
            raise _LengthError(f"give one value or {self.num_envs}, not {len(values)}")
        for env, value in zip(self._envs, values, strict=True):
            setattr(env, name, value)

    def _observations_and_info(self) -> tuple[Observation, Info]:
        """Return the observations and the info of all the environments, in Gymnasium's layout."""
        observations, info = shown_by(self._episodes)
        # Beside a key such as "score", Gymnasium wants "_score" to flag the environments with one.
        masks = np.ones((len(info), self.num_envs), np.bool_)
        return observations, info | {f"_{key}": masks[row] for row, key in enumerate(info)}

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        """Return a seed or None for each environment. The number 7 gives 7, 8, 9, ..."""
        if seed is None:
            return [None] * self.num_envs
        if not isinstance(seed, Iterable):
            first = check_seed(seed)
            seed = range(first, first + self.num_envs)
        seeds = [None if number is None else check_seed(number) for number in seed]
        if len(seeds) != self.num_envs:
            raise _LengthError(f"give one seed or {self.num_envs}, not {len(seeds)}")
        return seeds

    def _checked_actions(self, actions: ArrayLike) -> list[int]:
        """Return one action for each environment, as ints, or raise MalformedMoveError."""
        # NumPy raises ValueError for a ragged list.
        with suppress(ValueError):
            given = np.asarray(actions)
            if given.shape == (self.num_envs,) and given.dtype.kind in _INTEGER_KINDS:
                # The action of an episode that has ended is ignored, whatever it is.
                numbers: list[int] = np.where(self._ended, 0, given).tolist()
                if min(numbers) >= 0 and max(numbers) < len(ACTIONS):
                    return numbers
        raise MalformedMoveError(f"give {self.num_envs} actions, each {_ACTION_RULE}")


def _copy_of(env: KlondikeEnv) -> KlondikeEnv:
    """Return a shallow copy of an environment, with its own action and observation spaces.

    The list of deals is shared, so that it is validated only once. The spaces are not, since each
    has a random number generator.
    """
    twin = copy(env)
    twin.action_space = copy(env.action_space)
    twin.observation_space = copy(env.observation_space)
    return twin


def _positive_count(name: str, value: int) -> int:
    """Return `value` as an int of at least 1, or raise a KlondikeError that names the argument."""
    count = whole(value)
    if count is None or count < 1:
        raise KlondikeError(f"{name} must be a whole number from 1, not {value!r:.24}")
    return count
