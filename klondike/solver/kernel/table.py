"""A hash table of fixed greatest size, for what the search has proved."""

from __future__ import annotations

from klondike.solver.kernel import bits
from klondike.solver.kernel.memory import words

_FIRST_WORDS = 1 << 10
#: Four entries of two words: one cache line.
_BUCKET_WORDS = 8
#: Keys hold 52 bits of cards. The rest count clearings, so that clearing need not touch memory.
_ERA = 1 << 52
_LAST_ERA = 0xFFF << 52


class Table:
    """Maps two disjoint card masks to a subset of the first.

    Keys are kept whole, so a hit is never false. A full table forgets entries, which costs the
    search time and nothing else.
    """

    def __init__(self, max_bytes: int) -> None:
        self._max_words = max_bytes // 8
        self._era = _ERA
        #: The value of the entry that `has` last found.
        self.value = 0
        self._allocate(_FIRST_WORDS)

    def clear(self) -> None:
        self._used = 0
        if self._era == _LAST_ERA:
            self._era = 0
            self._allocate(self._size)
        self._era += _ERA

    def has(self, first: int, second: int) -> bool:
        slot = self._slot(first, second)
        self.value = self._words[slot + 1] & first
        return self._holds(slot, first, second)

    def expect(self, first: int, second: int) -> None:
        """Say that a key will soon be looked up, so that the wait for memory can start now."""
        bits.prefetch(self._words, _hash(first, second) & (self._size - _BUCKET_WORDS))

    def add(self, first: int, second: int, value: int) -> None:
        """Make sure that the key is there, and add these cards to its value."""
        slot = self._slot(first, second)
        if self._holds(slot, first, second):
            value |= self._words[slot + 1]
        self._used += self._words[slot] < self._era
        self._words[slot] = first | self._era
        self._words[slot + 1] = second | value
        if self._used * 4 > self._size and self._size * 2 <= self._max_words:
            self._grow()

    def _holds(self, slot: int, first: int, second: int) -> bool:
        return self._words[slot] == first | self._era and self._words[slot + 1] & ~first == second

    def _slot(self, first: int, second: int) -> int:
        """Where the key is; or else a free place for it; or else the entry to give up."""
        code = _hash(first, second)
        bucket = code & (self._size - _BUCKET_WORDS)
        for entry in range(_BUCKET_WORDS // 2):
            slot = bucket + 2 * entry
            if self._words[slot] < self._era or self._holds(slot, first, second):
                return slot
        return code & (self._size - 2)

    def _allocate(self, size: int) -> None:
        self._block = words(size)
        self._words = bits.start_of(self._block)
        self._size = size
        self._used = 0

    def _grow(self) -> None:
        old_block = self._block
        old = bits.start_of(old_block)
        old_size = self._size
        self._allocate(old_size * (4 if old_size * 4 <= self._max_words else 2))
        for entry in range(old_size // 2):
            if old[2 * entry] >= self._era:
                first = old[2 * entry] ^ self._era
                self.add(first, old[2 * entry + 1] & ~first, old[2 * entry + 1] & first)


def _hash(first: int, second: int) -> int:
    return bits.scramble(bits.scramble(first) ^ second)
