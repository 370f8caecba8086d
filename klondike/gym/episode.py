"""An episode in numbers: actions in, and observations, masks and rewards out.

Trained models depend on the layouts of actions and observations, so neither may change.
"""

from __future__ import annotations

from itertools import permutations
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from klondike.engine.game import Game
from klondike.engine.view import View
from klondike.simulation.playout import Playout
from klondike.values.cards import DECK, KING, SUITS
from klondike.values.moves import DRAW, HOME, MOVES, WASTE, Move, move_between
from klondike.values.state import COLUMNS, STOCK_SIZE, count_home

Observation: TypeAlias = NDArray[np.float32]
Flags: TypeAlias = NDArray[np.bool_]
Info: TypeAlias = dict[str, Any]

_COLUMNS: Final = range(COLUMNS)
#: The move that each action makes.
ACTIONS: Final[tuple[Move, ...]] = (
    DRAW,
    move_between(WASTE, HOME),
    *(move_between(source, HOME) for source in _COLUMNS),
    *(move_between(WASTE, target) for target in _COLUMNS),
    *(move_between(source, target) for source, target in permutations(_COLUMNS, 2)),
    *(move_between(HOME, target, suit) for suit in SUITS for target in _COLUMNS),
)
#: Each move's action, by the move's number. Those without one, such as collect, are never listed
#: as legal.
_ACTION_OF: Final = bytes([ACTIONS.index(move) if move in ACTIONS else 0 for move in MOVES])

# These say where each part of an observation starts. It opens with a row of 52 numbers for each
# column, and the next three parts are such rows too.
_CARDS: Final = len(DECK)
_SUITS: Final = len(SUITS)
_PLAYABLE: Final = COLUMNS * _CARDS
_WASTE_ORDER: Final = _PLAYABLE + _CARDS
_STOCK_ORDER: Final = _WASTE_ORDER + _CARDS
_FACE_DOWN: Final = _STOCK_ORDER + _CARDS
_HEIGHTS: Final = _FACE_DOWN + COLUMNS
_STOCK_COUNT: Final = _HEIGHTS + _SUITS
_TURNS_LEFT: Final = _STOCK_COUNT + 1
OBSERVATION_SIZE: Final = _TURNS_LEFT + 1

#: The most that each number of an observation can be, before it is scaled to 1.
_HIGHEST: Final = np.ones(OBSERVATION_SIZE, np.float32)
_HIGHEST[_WASTE_ORDER:_FACE_DOWN] = STOCK_SIZE
_HIGHEST[_FACE_DOWN:_HEIGHTS] = COLUMNS - 1
_HIGHEST[_HEIGHTS:_STOCK_COUNT] = KING
_HIGHEST[_STOCK_COUNT:] = STOCK_SIZE


class Episode(Playout):
    """A game that is played by actions, and has the reward and the outcome of its last step.

    With `rewards_score` each move pays its points. Otherwise only a win pays, and it pays 1.
    """

    def __init__(self, game: Game, rewards_score: bool) -> None:
        super().__init__(game)
        self._rewards_score = rewards_score
        self.steps = 0
        self.reward = 0.0
        self.terminated = False
        self.truncated = False

    def step(self, action: int) -> None:
        """Play an action. An illegal one changes nothing, but counts towards going in circles."""
        score_before = self.view.score
        move = _legal_move_for(action, self.view)
        if move is None:
            self.stand_still()
        else:
            self.play(move)
        self.steps += 1
        if self._rewards_score:
            self.reward = self.view.score - score_before
        else:
            self.reward = 1.0 if move is not None and self.end == "won" else 0.0
        self.truncated = self.end == "going in circles"
        self.terminated = self.end is not None and not self.truncated


def _legal_move_for(action: int, view: View) -> Move | None:
    """Return the move that an action makes, or None if it is not legal."""
    for move in view.legal:
        if _ACTION_OF[move.number] == action:
            return move
    return None


def step_each(episodes: list[Episode], actions: list[int], skipped: list[bool]) -> None:
    """Play its own action in each episode that is not skipped."""
    for row, episode in enumerate(episodes):
        if not skipped[row]:
            episode.step(actions[row])


def outcomes_of(episodes: list[Episode], most_steps: float) -> tuple[NDArray[Any], Flags, Flags]:
    """Return the rewards, terminations and truncations of each episode's last step."""
    rewards = []
    terminated = bytearray(len(episodes))
    truncated = bytearray(len(episodes))
    for row, episode in enumerate(episodes):
        rewards.append(episode.reward)
        terminated[row] = episode.terminated
        truncated[row] = episode.truncated or episode.steps >= most_steps
    return (
        np.fromiter(rewards, float),
        np.frombuffer(terminated, bool),
        np.frombuffer(truncated, bool),
    )


def shown_by(episodes: list[Episode]) -> tuple[Observation, Info]:
    """Return the observations and the info, with a row for each episode."""
    views = [episode.view for episode in episodes]
    cards_home = np.fromiter([count_home(view.foundations) for view in views], int)
    info = {
        "action_mask": masks_of(views),
        "score": np.fromiter([view.score for view in views], int),
        "cards_home": cards_home,
        "won": cards_home == _CARDS,
    }
    return observations_of(views), info


def masks_of(views: list[View]) -> NDArray[np.int8]:
    """Return a row for each view, with 1 for each legal action. `Discrete.sample` needs int8."""
    size = len(ACTIONS)
    masks = bytearray(len(views) * size)
    for row, view in enumerate(views):
        for move in view.legal:
            masks[row * size + _ACTION_OF[move.number]] = 1
    return np.ndarray((len(views), size), np.int8, masks)


def observe(view: View) -> Observation:
    """Return a view as numbers from 0 to 1."""
    observation: Observation = observations_of([view])[0]
    return observation


def observations_of(views: list[View]) -> Observation:
    """Return the observation of each view, as the rows of one array."""
    size = OBSERVATION_SIZE
    counts = bytearray(len(views) * size)
    for row, view in enumerate(views):
        _write_counts(view, counts, row * size)
    observations = np.ndarray((len(views), size), np.uint8, counts).astype(np.float32)
    observations /= _HIGHEST
    return observations


def _write_counts(view: View, counts: bytearray, start: int) -> None:
    """Write a view's observation into `counts` from `start`, as whole numbers not yet scaled.

    Compiled, the indexes of `counts` are not checked, so none may depend on a pile's length.
    """
    for index in range(COLUMNS):
        column = view.columns[index]
        up = column.up
        for card in up:
            counts[start + index * _CARDS + card.number] = 1
        counts[start + _FACE_DOWN + index] = column.down
    for index, card in enumerate(view.waste):
        counts[start + _WASTE_ORDER + card.number] = index + 1
    if view.waste:
        card = view.waste[-1]
        counts[start + _PLAYABLE + card.number] = 1
    for index, card in enumerate(view.known_stock):
        counts[start + _STOCK_ORDER + card.number] = index + 1
    for index in range(_SUITS):
        counts[start + _HEIGHTS + index] = view.foundations[index]
    # No card needs more than one turn of the waste, so more turns than cards are as good as any.
    turns = STOCK_SIZE if view.recycles_left is None else min(view.recycles_left, STOCK_SIZE)
    counts[start + _STOCK_COUNT] = view.stock
    counts[start + _TURNS_LEFT] = turns
