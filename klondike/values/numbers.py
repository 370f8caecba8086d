"""Numbers as programs pass them."""

from __future__ import annotations

import math
import operator
import sys
from numbers import Real
from typing import cast

from klondike.errors import KlondikeError


def whole(value: object) -> int | None:
    """An integer of any kind, such as NumPy's, as an int. None for all else, True included."""
    try:
        return None if isinstance(value, bool) else operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        return None


def checked_limit(name: str, value: object) -> float:
    """Return a limit that is a number from 0 up to infinity, or raise KlondikeError."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    # NaN fails the comparison too.
    if is_number and (limit := cast(float, value)) >= 0:
        return limit
    raise KlondikeError(f"{name} must be a number from 0, not {value!r:.24}")


def checked_count(name: str, value: object) -> int:
    """Return a limit on a count as an integer, or raise KlondikeError.

    A fraction is rounded up, and infinity becomes a count that is never reached.
    """
    return math.ceil(min(checked_limit(name, value), sys.maxsize))
