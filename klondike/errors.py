"""The errors that the package raises on purpose. Each message is fit to show to a player."""


class KlondikeError(Exception):
    """The base of all the package's errors."""


class MoveError(KlondikeError):
    """A move, undo or redo was refused, and nothing changed."""


class MalformedMoveError(MoveError):
    """The text is not a move."""


class IllegalMoveError(MoveError):
    """The rules do not allow the move here."""


class AmbiguousMoveError(MoveError):
    """A move from the foundations names no suit, and two of their cards would fit."""


class DealError(KlondikeError):
    """A seed, card, position or deal file is not valid."""


class SaveError(KlondikeError):
    """A saved game cannot be found, read or written."""


class SimulationError(KlondikeError):
    """A batch of simulated games cannot start or go on."""
