"""Saved games: their format, writing them as they are played, and finding them again."""

from klondike.saves.library import Library
from klondike.saves.loading import load
from klondike.saves.recorder import Recorder, check_replaceable, save

__all__ = ["Library", "Recorder", "check_replaceable", "load", "save"]
