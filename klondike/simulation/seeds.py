"""Which seeds to play, held as ranges so that a long run needs no long list."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Final

from klondike.errors import DealError
from klondike.values.seeds import check_seed, parse_seed

#: `--games N` starts here, well clear of the small seeds and their weak generator.
FIRST_GAME: Final = 100_001
_DASH: Final = re.compile("[-\u2010-\u2015\u2212]")
_SPACED_DASH: Final = re.compile(f" ?({_DASH.pattern}) ")
# No one would write the seed 1 as the 001 of 100,001.
_IN_THOUSANDS: Final = re.compile(r"\b[1-9]\d*,0\d+|\b[1-9]\d{0,2} 0\d\d\b")
_GROUPED_RANGE: Final = re.compile(r"\d{1,3}(,\d{3})*-\d{1,3}(,\d{3})+")
_SCIENTIFIC: Final = re.compile(r"\d([.,]\d+)?e\+?\d+", re.IGNORECASE)
_BLOCK: Final = 1024


class Seeds:
    """Seeds in the order given. `count` counts a repeated one once."""

    def __init__(self, spans: Iterable[range]) -> None:
        self._spans = _joined(spans)
        self._sorted = _joined(sorted(self._spans, key=lambda span: span.start))
        self.count = sum(span.stop - span.start for span in self._sorted)

    def __iter__(self) -> Iterator[int]:
        return chain.from_iterable(self._spans)

    def __contains__(self, seed: int) -> bool:
        after = bisect_right(self._sorted, seed, key=lambda span: span.start)
        return after > 0 and seed < self._sorted[after - 1].stop


class SeedSet:
    """A set that spends one bit on each seed of a range."""

    def __init__(self) -> None:
        self._blocks: dict[int, int] = {}

    def __contains__(self, seed: int) -> bool:
        block, bit = divmod(seed, _BLOCK)
        return bool(self._blocks.get(block, 0) >> bit & 1)

    def add(self, seed: int) -> bool:
        """Add a seed, and say whether it is new."""
        block, bit = divmod(seed, _BLOCK)
        bits = self._blocks.get(block, 0)
        self._blocks[block] = bits | 1 << bit
        return not bits >> bit & 1


def first_games(count: int) -> Seeds:
    check_seed(FIRST_GAME + count - 1)
    return Seeds([range(FIRST_GAME, FIRST_GAME + count)])


def parse_seeds(text: str) -> Seeds:
    """Seeds and ranges with both ends included, such as ``5,7,20-30``."""
    seeds = Seeds(parse_spans(text))
    if not seeds.count:
        raise DealError("no seeds are given: write them as 1-1000 or 5,7,20-30")
    return seeds


def may_be_one_range(text: str) -> bool:
    """Whether a list such as ``1-2,500`` could be a range with commas in its thousands."""
    return bool(_GROUPED_RANGE.fullmatch(text.strip()))


def parse_spans(text: str) -> list[range]:
    text = _SPACED_DASH.sub(r"\1", " ".join(text.split()))
    if doubtful := _IN_THOUSANDS.search(text):
        raise DealError(
            f"{doubtful[0]!r:.40} may be one seed or several: write a seed with digits alone, "
            "and a comma and a space between several"
        )
    if _SCIENTIFIC.fullmatch(text):
        raise DealError(f"{text:.40} may have lost digits: write it in full, or format it as text")
    items = re.split("[,; ]", text)
    return [_parse_span(item) for item in items if item]


def _parse_span(text: str) -> range:
    ends = _DASH.split(text)
    # PySolFC shows one game as #1234-5678.
    if len(ends) == 1 or text.rfind("#") == 0:
        seed = parse_seed(text)
        return range(seed, seed + 1)
    if len(ends) > 2 or not all(ends):
        raise DealError(f"{text!r:.50} is not a seed or a range such as 20-30")
    try:
        first, last = map(parse_seed, ends)
    except DealError as error:
        raise DealError(f"in the range {text!r:.50}, {error}") from None
    if first > last:
        raise DealError(f"the range {text!r:.50} runs backwards: write {last}-{first}")
    return range(first, last + 1)


def _joined(spans: Iterable[range]) -> list[range]:
    """Each span that starts within or right after the one before it is made part of that one."""
    joined: list[range] = []
    for span in spans:
        if joined and joined[-1].start <= span.start <= joined[-1].stop:
            joined[-1] = range(joined[-1].start, max(joined[-1].stop, span.stop))
        else:
            joined.append(span)
    return joined
