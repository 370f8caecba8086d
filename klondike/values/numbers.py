"""Checks on the numbers that a caller passes."""

from __future__ import annotations

import math
import operator
import sys
from numbers import Real
from typing import cast

from klondike.errors import KlondikeError


def whole(value: object) -> int | None:
    """Return an integer of any kind, such as NumPy's, as an int, or None for anything else.

    True and False do not count as integers.
    """
    if isinstance(value, bool):
        return None
    try:
        return operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        return None


def checked_limit(name: str, value: object) -> float:
    """Return `value` if it is a number from 0 up to infinity.

    Otherwise raise KlondikeError, whose message calls the argument `name`.
    """
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    limit = cast(float, value)
    # NaN fails the comparison too.
    if is_number and limit >= 0:
        return limit
    raise KlondikeError(f"{name} must be a number from 0, not {value!r:.24}")


def checked_count(name: str, value: object) -> int:
    """Return a limit on a count as an integer, or raise KlondikeError.

    A fraction is rounded up, and infinity becomes a count that is never reached.
    """
    return math.ceil(min(checked_limit(name, value), sys.maxsize))
