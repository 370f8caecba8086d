"""Whole numbers as programs pass them."""

from __future__ import annotations

import operator


def whole(value: object) -> int | None:
    """An integer of any kind, such as NumPy's, as an int. None for all else, True included."""
    try:
        return None if isinstance(value, bool) else operator.index(value)  # type: ignore[arg-type]
    except TypeError:
        return None
