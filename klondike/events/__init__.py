"""The facts of a game, in the past tense. Folding them in order rebuilds its state."""

from klondike.events.types import Collected, Dealt, Drew, Event, Moved, Recycled, Swept, TurnedUp

__all__ = ["Collected", "Dealt", "Drew", "Event", "Moved", "Recycled", "Swept", "TurnedUp"]
