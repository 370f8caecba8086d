"""Gymnasium environments: ``make("klondike.gym:Klondike-v0", **rules)``, and ``make_vec``."""

try:
    import gymnasium
except ModuleNotFoundError as missing:
    raise ImportError("klondike.gym needs Gymnasium: install the gym extra") from missing

from klondike.gym.actions import action_of
from klondike.gym.environment import KlondikeEnv, KlondikeVectorEnv
from klondike.gym.episode import ACTIONS, observe

__all__ = ["ACTIONS", "KlondikeEnv", "KlondikeVectorEnv", "action_of", "observe"]

# Gymnasium's own wrappers would hide `action_masks`.
gymnasium.register(
    "Klondike-v0",
    "klondike.gym:KlondikeEnv",
    vector_entry_point="klondike.gym:KlondikeVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
