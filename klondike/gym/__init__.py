"""A Gymnasium environment: ``gymnasium.make("klondike.gym:Klondike-v0", **rules)``."""

try:
    import gymnasium
except ModuleNotFoundError as missing:
    raise ImportError("klondike.gym needs Gymnasium: install the gym extra") from missing

from klondike.gym.encoding import ACTIONS, observe
from klondike.gym.environment import KlondikeEnv

__all__ = ["ACTIONS", "KlondikeEnv", "observe"]

# Gymnasium's own wrappers would hide `action_masks`.
gymnasium.register(
    "Klondike-v0", "klondike.gym:KlondikeEnv", order_enforce=False, disable_env_checker=True
)
