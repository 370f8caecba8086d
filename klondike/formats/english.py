"""Small pieces of English that have nothing to do with cards."""

from __future__ import annotations

from collections.abc import Sequence


def counted(count: int, noun: str, *, grouped: bool = False) -> str:
    """Return a count with its noun, such as "3 moves". `grouped` sets off thousands with commas."""
    number = f"{count:,}" if grouped else str(count)
    return f"{number} {noun}" if count == 1 else f"{number} {noun}s"


def counted_range(counts: Sequence[int], noun: str) -> str:
    """Return words such as "1,000 games", or "80 to 100 games" if the counts differ."""
    most = counted(max(counts), noun, grouped=True)
    return most if min(counts) == max(counts) else f"{min(counts):,} to {most}"


def sentence(words: str) -> str:
    """Return a phrase with a capital letter and a full stop. An empty phrase stays empty."""
    return f"{words[:1].upper()}{words[1:]}." if words else ""


def clock_time(seconds: float) -> str:
    """Return a time as a clock shows it: 4:05, or 1:04:05."""
    minutes, rest = divmod(int(seconds), 60)
    if minutes < 60:
        return f"{minutes}:{rest:02}"
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}"
