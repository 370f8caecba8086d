"""The literal positions that have the same number of cards left to use up.

Each is a record of four words. The first three hold its masks, in disjoint sets, with its turns,
cost and pulls above them. The last holds its rating, and the step and position that it came from.
An index finds the records with the same cards, which can differ in where the stock stands.
"""

from __future__ import annotations

from klondike.solver.kernel import bits, board
from klondike.solver.kernel.board import Node
from klondike.solver.kernel.memory import words

_CARDS = 0xFFFFFFFFFFFFF
_LOW_HALF = 0xFFFFFFFF
_FIRST_SIZE = 64
_LARGE = 1 << 16


class Layer:
    def __init__(self, stock: int, draw: int, turn_cost: int) -> None:
        """`stock` is the root's, which tells stock cards from dealt ones."""
        self._stock = stock
        self._draw = draw
        self._turn_cost = turn_cost
        self.count = 0
        #: The least that a win from any of them can cost.
        self.least = 1 << 30
        #: While the layer is being searched, a better record is added and not written over.
        self.in_use = False
        self._allocate(_FIRST_SIZE)

    def expect(self, node: Node) -> None:
        code = _hash(node.dealt | node.stock, node.home, node.crossed | node.anchored)
        bits.prefetch(self._index, code & (2 * self.size - 1))

    def find(self, node: Node) -> int:
        """Where `node` would go, or -1 if a position that is here is as good."""
        first = node.dealt | node.stock
        third = node.crossed | node.anchored
        self._code = _hash(first, node.home, third)
        target = self.count
        slot = self._code & (2 * self.size - 1)
        while self._index[slot]:
            if (self._index[slot] ^ self._code) >> 32 == 0:
                at = (self._index[slot] & _LOW_HALF) - 1
                if self._has_cards(at, first, node.home, third):
                    order = self._compare(at, node)
                    if order < 0:
                        return -1
                    if order > 0 and not self.in_use:
                        target = at
            slot = (slot + 1) & (2 * self.size - 1)
        self._slot = slot
        return target

    def put(self, at: int, node: Node, origin: int, rating: int) -> None:
        """Store `node` where `find` has just said."""
        if at == self.count:
            self.count += 1
            self._index[self._slot] = self._code & ~_LOW_HALF | self.count
        elif not self.rating(at):
            # It takes the place of one that had to be kept.
            rating = 0
        self._records[4 * at] = _above(node.turns) | node.dealt | node.stock
        self._records[4 * at + 1] = _above(node.cost) | node.home
        self._records[4 * at + 2] = _above(node.pulls) | node.crossed | node.anchored | node.waste
        self._records[4 * at + 3] = origin << 16 | rating
        if self.count == self.size:
            self._grow()

    def load(self, at: int, node: Node) -> None:
        first = self._records[4 * at]
        third = self._records[4 * at + 2]
        node.stock = first & self._stock
        node.dealt = first & _CARDS & ~self._stock
        node.home = self._records[4 * at + 1] & _CARDS
        node.anchored = third & node.dealt
        node.waste = third & node.stock
        node.crossed = third & _CARDS & ~first
        node.turns = first >> 52
        node.cost = self._records[4 * at + 1] >> 52
        node.pulls = third >> 52

    def rating(self, at: int) -> int:
        return self._records[4 * at + 3] & 0xFFFF

    def origin(self, at: int) -> int:
        return self._records[4 * at + 3] >> 16

    def _has_cards(self, at: int, first: int, home: int, third: int) -> bool:
        differences = self._records[4 * at] ^ first | self._records[4 * at + 1] ^ home
        differences |= (self._records[4 * at + 2] ^ third) & ~(first & self._stock)
        return not differences & _CARDS

    def _compare(self, at: int, node: Node) -> int:
        """-1 if the record can draw its way to `node` at no more cost, 1 if the reverse, or 0."""
        drawn = bits.count(self._records[4 * at + 2] & node.stock)
        turns = self._records[4 * at] >> 52
        cost = self._records[4 * at + 1] >> 52
        pulls = self._records[4 * at + 2] >> 52
        size = bits.count(node.stock)
        other = bits.count(node.waste)
        free = node.turns == board.FREE
        if pulls >= node.pulls and turns >= node.turns:
            spare_turn = free or turns > node.turns
            if cost + self._distance(drawn, other, size, spare_turn) <= node.cost:
                return -1
        if pulls <= node.pulls and turns <= node.turns:
            spare_turn = free or turns < node.turns
            if node.cost + self._distance(other, drawn, size, spare_turn) <= cost:
                return 1
        return 0

    def _distance(self, start: int, end: int, size: int, may_turn: bool) -> int:
        """What it costs to draw from one size of waste to another."""
        draw = self._draw
        if start <= end and (end == size or (end - start) % draw == 0):
            return (end - start + draw - 1) // draw
        if may_turn and end % draw == 0:
            return (size - start + draw - 1) // draw + self._turn_cost + end // draw
        return 1 << 20

    def _allocate(self, size: int) -> None:
        self.size = size
        self._record_block = words(4 * size)
        self._index_block = words(2 * size)
        self._records = bits.start_of(self._record_block)
        self._index = bits.start_of(self._index_block)

    def _grow(self) -> None:
        old_block = self._record_block
        old = bits.start_of(old_block)
        self._allocate(self.size * (4 if self.size < _LARGE else 2))
        for at in range(4 * self.count):
            self._records[at] = old[at]
        for at in range(self.count):
            first = old[4 * at] & _CARDS
            third = old[4 * at + 2] & _CARDS & ~(first & self._stock)
            code = _hash(first, old[4 * at + 1] & _CARDS, third)
            slot = code & (2 * self.size - 1)
            while self._index[slot]:
                slot = (slot + 1) & (2 * self.size - 1)
            self._index[slot] = code & ~_LOW_HALF | at + 1


def _hash(first: int, home: int, third: int) -> int:
    return bits.scramble(bits.scramble(bits.scramble(first) ^ home) ^ third)


def _above(number: int) -> int:
    return number << 52
