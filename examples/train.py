"""Trains MaskablePPO for five minutes, and plays it against `random`. It needs sb3-contrib."""

from math import inf
from statistics import mean
from time import process_time

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import klondike
from klondike.gym import ACTIONS, KlondikeEnv, observe

torch.set_num_threads(1)
# Vegas scoring pays for cards home and nothing else.
envs = make_vec_env(lambda: KlondikeEnv(scoring="vegas", passes=None), n_envs=32, seed=1)
model = MaskablePPO("MlpPolicy", envs, n_steps=128, batch_size=512, n_epochs=4, seed=1)
deadline = process_time() + 300
# The callback ends the training, long before this many steps.
model.learn(10**9, callback=lambda *_: process_time() < deadline)
print(f"{model.num_timesteps:,} steps")


def trained(view, rng):
    """Return the model's choice among the legal moves."""
    mask = [move in view.legal for move in ACTIONS]
    action, _ = model.predict(observe(view), action_masks=mask)
    return ACTIONS[action]


for policy in (trained, "random"):
    # With one job and no time limit, the model stays in this process.
    rows = list(klondike.simulate(range(900001, 900501), policy, jobs=1, move_timeout=inf))
    wins = sum(row.outcome == "won" for row in rows)
    home = mean(row.cards_home for row in rows)
    print(f"{rows[0].policy}: won {wins} of {len(rows)}, with {home:.1f} cards home on average")
