"""Zeroed blocks of 64-bit words."""

import mmap
import sys
from array import array
from collections.abc import MutableSequence
from contextlib import suppress

#: The system may stall to find a huge page, so the small tables used between keys do without.
_HUGE_FROM = 16 << 20


def words(count: int) -> MutableSequence[int]:
    if sys.platform != "linux" or count * 8 < _HUGE_FROM:
        return array("Q", [0]) * count
    # A table is read at random, and in huge pages each read is spared a walk of the page tables.
    block = mmap.mmap(-1, count * 8, flags=mmap.MAP_PRIVATE)
    with suppress(OSError):
        block.madvise(mmap.MADV_HUGEPAGE)
    return memoryview(block).cast("Q")  # type: ignore[return-value]
