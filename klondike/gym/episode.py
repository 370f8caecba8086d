"""An episode in numbers: actions in, and observations, masks and rewards out.

Trained models depend on the layouts of actions and observations, so neither may change.
"""

from __future__ import annotations

from itertools import permutations
from typing import Any, Final, TypeAlias

import numpy as np
from numpy.typing import NDArray

from klondike.engine.game import Game
from klondike.engine.view import View, known_stock
from klondike.simulation.playout import Playout
from klondike.values.cards import DECK, KING, SUITS, Card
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
        """Play an action, and set the reward and whether the episode has ended.

        An illegal action leaves the board alone, but counts as another visit to the same position.
        Too many visits end the episode as "going in circles".
        """
        score_before = self.state.score
        move = _legal_move_for(action, self.legal)
        if move is None:
            self.stand_still()
        else:
            self.play(move)
        self.steps += 1
        if self._rewards_score:
            self.reward = self.state.score - score_before
        else:
            self.reward = 1.0 if move is not None and self.end == "won" else 0.0
        self.truncated = self.end == "going in circles"
        self.terminated = self.end is not None and not self.truncated


def _legal_move_for(action: int, legal: list[Move]) -> Move | None:
    """Return the move that an action makes, or None if it is not legal."""
    for move in legal:
        if _ACTION_OF[move.number] == action:
            return move
    return None


def step_each(episodes: list[Episode], actions: list[int], skipped: list[bool]) -> None:
    """Play `actions[row]` in `episodes[row]`, for each row where `skipped` is false."""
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
    """Return the observations and the `info` of a vector environment, a row for each episode."""
    counts = bytearray(len(episodes))
    for row, episode in enumerate(episodes):
        counts[row] = count_home(episode.state.foundations)
    cards_home = np.frombuffer(counts, np.uint8).astype(int)
    info = {
        "action_mask": masks_of(episodes),
        "score": np.fromiter([episode.state.score for episode in episodes], int),
        "cards_home": cards_home,
        "won": cards_home == _CARDS,
    }
    return observations_of(episodes), info


def masks_of(episodes: list[Episode]) -> NDArray[np.int8]:
    """Return a row for each episode, with 1 for each legal action and 0 for the others.

    The type is int8, which Gymnasium's `action_space.sample(mask)` requires.
    """
    size = len(ACTIONS)
    masks = bytearray(len(episodes) * size)
    for row, episode in enumerate(episodes):
        for move in episode.legal:
            masks[row * size + _ACTION_OF[move.number]] = 1
    return np.ndarray((len(episodes), size), np.int8, masks)


def observe(view: View) -> Observation:
    """Return a view as numbers from 0 to 1."""
    # There is only one observation here, so it begins at index 0 of `counts`.
    counts = bytearray(OBSERVATION_SIZE)
    for index in range(COLUMNS):
        column = view.columns[index]
        _write_column(counts, 0, index, column.down, column.up)
    _write_stock(counts, 0, view.waste, view.known_stock, view.stock, view.recycles_left)
    _write_foundations(counts, 0, view.foundations)
    observation: Observation = _scaled(counts)[0]
    return observation


def observations_of(episodes: list[Episode]) -> Observation:
    """Return an observation for each episode, as the rows of one array.

    Each row equals `observe(view_of(episode.state))`, but skipping the view is faster.
    """
    counts = bytearray(len(episodes) * OBSERVATION_SIZE)
    for row, episode in enumerate(episodes):
        state = episode.state
        start = row * OBSERVATION_SIZE
        for index in range(COLUMNS):
            column = state.columns[index]
            _write_column(counts, start, index, len(column.down), column.up)
        stock_size = len(state.stock)
        _write_stock(
            counts, start, state.waste, known_stock(state), stock_size, state.recycles_left
        )
        _write_foundations(counts, start, state.foundations)
    return _scaled(counts)


def _scaled(counts: bytearray) -> Observation:
    """Return the bytes as rows of observations, with each number divided by its highest value."""
    shape = len(counts) // OBSERVATION_SIZE, OBSERVATION_SIZE
    observations = np.ndarray(shape, np.uint8, counts).astype(np.float32)
    observations /= _HIGHEST
    return observations


# Each of these writes part of the observation that begins at `start`. Compiled, the indexes of
# `counts` are not checked, so none of them may depend on the length of a pile.


def _write_column(
    counts: bytearray, start: int, index: int, down: int, up: tuple[Card, ...]
) -> None:
    """Write column `index` into the observation that begins at `counts[start]`.

    Each card in `up` gets a 1, and `down` is the number of face-down cards.
    """
    for card in up:
        counts[start + index * _CARDS + card.number] = 1
    counts[start + _FACE_DOWN + index] = down


def _write_stock(
    counts: bytearray,
    start: int,
    waste: tuple[Card, ...],
    known: tuple[Card, ...],
    stock_size: int,
    recycles_left: int | None,
) -> None:
    """Write the waste and the stock into the observation that begins at `counts[start]`.

    `known` has the stock's cards once the player has seen them all, and is empty until then.
    """
    _write_places(counts, start + _WASTE_ORDER, waste)
    if waste:
        card = waste[-1]
        counts[start + _PLAYABLE + card.number] = 1
    _write_places(counts, start + _STOCK_ORDER, known)
    counts[start + _STOCK_COUNT] = stock_size
    # No limit on recycles is written as STOCK_SIZE. That many are always enough, since playing
    # each of the stock's cards takes at most one recycle.
    turns = STOCK_SIZE if recycles_left is None else min(recycles_left, STOCK_SIZE)
    counts[start + _TURNS_LEFT] = turns


def _write_places(counts: bytearray, row_start: int, pile: tuple[Card, ...]) -> None:
    """Write each card's place in its pile, from 1, into a row that has a number for each card."""
    for index in range(len(pile)):
        card = pile[index]
        counts[row_start + card.number] = index + 1


def _write_foundations(counts: bytearray, start: int, foundations: tuple[int, ...]) -> None:
    """Write the foundations' heights into the observation that begins at `counts[start]`."""
    for suit in range(_SUITS):
        counts[start + _HEIGHTS + suit] = foundations[suit]
