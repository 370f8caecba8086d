"""Which seeds to play, and reading them from text such as ``5,7,20-30``."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Final

from klondike.errors import DealError
from klondike.simulation.spreadsheets import refuse_rounded
from klondike.values.seeds import check_seed, parse_seed

#: `--games N` starts at this seed, because small seeds are dealt by a weak generator.
FIRST_GAME: Final = 100_001

#: This turns the dashes and the minus sign of a word processor into hyphens.
_DASHES: Final = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-"))
#: This matches a number with or without marks for its thousands: 2,500 or 2 500 or 2500.
_RANGE_END: Final = r"(\d{1,3}(?:[, ]\d{3}){1,6}|\d{1,21})"
_GROUPED_RANGE: Final = re.compile(f"{_RANGE_END}-{_RANGE_END}")
#: This matches 100,001 and 100 001, which cannot be lists: no one would write the seed 1 as 001.
_PADDED_GROUP: Final = re.compile(r"\b[1-9]\d*,0\d+|\b[1-9]\d{0,2} 0\d\d\b")


class Seeds:
    """Seeds in the order given, stored as ranges. `count` counts a repeated seed once."""

    def __init__(self, spans: Iterable[range]) -> None:
        self._spans = _merged(spans)
        #: The same seeds in sorted ranges that do not overlap, for counting and for look-ups.
        self._sorted = _merged(sorted(self._spans, key=lambda span: span.start))
        self.count = sum(span.stop - span.start for span in self._sorted)

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self._spans)

    def __contains__(self, seed: int) -> bool:
        next_span = bisect_right(self._sorted, seed, key=lambda span: span.start)
        return next_span > 0 and seed < self._sorted[next_span - 1].stop


def first_games(count: int) -> Seeds:
    """Return the seeds that `--games` plays."""
    check_seed(FIRST_GAME + count - 1)
    return Seeds([range(FIRST_GAME, FIRST_GAME + count)])


def parse_seeds(text: str) -> Seeds:
    """Return the seeds in text such as ``5,7,20-30``. A range includes both of its ends."""
    seeds = Seeds(parse_spans(text))
    if not seeds.count:
        raise DealError("no seeds are given: write them as 1-1000 or 5,7,20-30")
    return seeds


def parse_spans(text: str) -> list[range]:
    """Return a range for each seed or range in a list. Ambiguous text, like 100,001, is refused."""
    text = " ".join(text.translate(_DASHES).split())
    text = re.sub(" ?- ", "-", text)  # "5 - 7" is a range, but "5 -7" is not.
    refuse_rounded(text)
    # A semicolon, or a comma with a space after it, never marks thousands.
    for part in re.split(", |; ?", text):
        if _PADDED_GROUP.search(part) or _may_be_one_range(part):
            raise two_readings_error(part)
    return [_parse_span(item) for item in re.split("[,; ]", text) if item]


def two_readings_error(text: str) -> DealError:
    """Return the error for text whose commas or spaces may either mark thousands or make a list."""
    as_thousands = re.sub(r"[^\d-]", "", text)
    as_list = ", ".join(re.findall(r"[\d-]+", text))
    return DealError(
        f"{text!r:.40} can be read in two ways: write {as_thousands:.45} if it marks thousands, "
        f"or '{as_list:.45}' for a list"
    )


def _may_be_one_range(text: str) -> bool:
    """Say whether a list could also be read as one range, as ``1-2,500`` could mean 1-2500."""
    match = _GROUPED_RANGE.fullmatch(text)
    if match is None or all(end.isdigit() for end in match.groups()):
        return False
    first, last = (int(re.sub(r"\D", "", end)) for end in match.groups())
    return first <= last


def _parse_span(text: str) -> range:
    """Return the seeds of one item of a list, which is a seed or a range."""
    ends = text.split("-")
    # PySolFC shows one game as #1234-5678, whereas #3-#4 is a range.
    is_pysol_number = text.startswith("#") and text.count("#") == 1
    if len(ends) == 1 or is_pysol_number:
        seed = parse_seed(text)
        return range(seed, seed + 1)
    if len(ends) > 2 or "" in ends:
        raise DealError(f"{text!r:.50} is not a seed or a range such as 20-30")
    try:
        first, last = map(parse_seed, ends)
    except DealError as error:
        raise DealError(f"in the range {text!r:.50}, {error}") from None
    if first > last:
        raise DealError(f"the range {text!r:.50} runs backwards: write {last}-{first}")
    return range(first, last + 1)


def _merged(spans: Iterable[range]) -> list[range]:
    """Join each span to the one before it, if it starts inside that one or right after it.

    For example, 1-5, 4-8, 9, 20 becomes 1-9, 20. The spans are not sorted.
    """
    merged: list[range] = []
    for span in spans:
        if merged and merged[-1].start <= span.start <= merged[-1].stop:
            merged[-1] = range(merged[-1].start, max(merged[-1].stop, span.stop))
        else:
            merged.append(span)
    return merged
