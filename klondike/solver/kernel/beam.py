"""Looks for a cheaper win than a known one, a layer at a time.

Each step keeps to its layer or leads to a later one, so a layer is whole when its turn comes. The
search goes on from only the `width` most promising positions of each. If it has dropped none that
might have done better, the best win is proved the cheapest.
"""

from __future__ import annotations

from klondike.solver.kernel import bits, judges, literal
from klondike.solver.kernel.board import Node
from klondike.solver.kernel.bound import Bound
from klondike.solver.kernel.judges import Judge
from klondike.solver.kernel.layer import Layer
from klondike.solver.kernel.literal import Mover
from klondike.solver.kernel.memory import words
from klondike.solver.kernel.options import Options

#: A record, and its share of its layer's index.
_RECORD_BYTES = 48
_RATINGS = 1 << 16
_TRAIL_WORDS = 1 << 10
#: Ratings further than this from a layer's best are not told apart.
_GRADES = 512
#: A position that the judge has not ruled out in so many nodes gets the benefit of the doubt.
_JUDGE_NODES = 300


class Beam:
    def __init__(self, mover: Mover, root: Node, line: list[int], max_bytes: int) -> None:
        """`line` is any win from `root`."""
        self._mover = mover
        self._root = root
        self._max_bytes = max_bytes
        self._options = Options(self._mover.layout)
        self._bound = Bound(self._mover.layout, root, self._mover.turn_cost)
        self._node = Node()
        self._children = [Node()]
        self.judge: Judge | None = None
        self.nodes = 0
        #: The cheapest win so far, and its cost.
        self.line = line
        literal.copy(self._node, root)
        for move in line:
            self._mover.move(self._node, move)
        self.cost = self._node.cost
        #: No win costs less.
        self.least = min(self.cost, self._bound.least(root))
        self.is_full = False

    def start(self, width: int) -> None:
        """Begin a sweep. It keeps the best line's own positions, so that it cannot die out."""
        self._width = width
        #: By the number of cards left to use up.
        self._layers: list[Layer | None] = [None] * 54
        self._left = 53
        self._layer: Layer | None = None
        self._least_dropped = self.cost
        self._guide = self.line
        #: How each position that was searched came about. The first entries are the guide's.
        self._trail_size = _TRAIL_WORDS + len(self._guide)
        self._trail_block = words(self._trail_size)
        self._trail = bits.start_of(self._trail_block)
        self._trail_count = len(self._guide) + 1
        literal.copy(self._node, self._root)
        for made in range(len(self._guide) + 1):
            child = self._children[0]
            literal.copy(child, self._node)
            self._mover.tidy(child)
            self._offer(child, made << 16, True)
            if made < len(self._guide):
                self._mover.move(self._node, self._guide[made])

    def run(self, budget: int) -> bool:
        """Search about `budget` more nodes, and say whether the sweep is over."""
        limit = self.nodes + budget
        self.is_full = self._bytes_wanted() > self._max_bytes
        while self.nodes < limit and not self.is_full:
            layer = self._layer
            at = -1 if layer is None else self._next_record(layer)
            if layer is not None and at >= 0:
                self._expand(layer, at)
            elif not self._open_layer():
                return True
        return self.is_full

    def _bytes_wanted(self) -> int:
        """What is held, and room for the largest part of it to double."""
        blocks = [_RECORD_BYTES * layer.size for layer in self._layers if layer is not None]
        blocks.append(8 * self._trail_size)
        return sum(blocks) + 2 * max(blocks)

    def _open_layer(self) -> bool:
        self._layer = None
        self._layers[self._left] = None
        least = min(self.cost, self._least_dropped)
        for left in range(self._left):
            layer = self._layers[left]
            if layer is not None:
                least = min(least, layer.least)
                self._layer = layer
                self._next_left = left
        self.least = max(self.least, least)
        if self._layer is None or self.least >= self.cost:
            self._layer = None
            return False
        self._left = self._next_left
        self._layer.in_use = True
        self._room = self._width
        self._taken = 0
        self._worst_rating = _RATINGS
        self._sorted = self._layer.count if self._layer.count > self._width else 0
        if self._sorted:
            self._sort(self._layer)
        return True

    def _sort(self, layer: Layer) -> None:
        """A counting sort by rating. The guide's positions have 0, and come first."""
        best = _RATINGS
        for at in range(layer.count):
            best = min(best, layer.rating(at) or best)
        counts = words(_GRADES + 2)
        starts = bits.start_of(counts)
        for at in range(layer.count):
            starts[_grade(layer.rating(at), best) + 1] += 1
        for grade in range(_GRADES + 1):
            starts[grade + 1] += starts[grade]
        self._order_block = words(layer.count)
        self._order = bits.start_of(self._order_block)
        for at in range(layer.count):
            grade = _grade(layer.rating(at), best)
            self._order[starts[grade]] = at
            starts[grade] += 1

    def _next_record(self, layer: Layer) -> int:
        """The best in turn while there is room, and then any as good that they have added."""
        while self._taken < layer.count:
            at = self._order[self._taken] if self._taken < self._sorted else self._taken
            self._taken += 1
            if self._taken > self._sorted:
                if layer.rating(at) <= self._worst_rating:
                    return at
            elif self._room > 0:
                self._worst_rating = layer.rating(at)
                return at
            if self._least_dropped > layer.least:
                layer.load(at, self._node)
                least = self._node.cost + self._bound.least(self._node)
                self._least_dropped = min(self._least_dropped, least)
        return -1

    def _expand(self, layer: Layer, at: int) -> None:
        node = self._node
        layer.load(at, node)
        self.nodes += 1
        options = self._options
        options.list_for(node)
        if self.judge is not None and options.count:
            before = self.judge.nodes
            verdict = self.judge.judge(node, _JUDGE_NODES)
            self.nodes += self.judge.nodes - before
            if verdict == judges.LOST:
                return
        self._room -= 1
        here = self._add_to_trail(layer.origin(at))
        while len(self._children) < options.count:
            self._children.append(Node())
        # All are made before any is looked up, so that the waits for memory overlap.
        for option in range(options.count):
            child = self._children[option]
            literal.copy(child, node)
            self._take(child, options.steps[option])
            self._layer_of(child).expect(child)
        for option in range(options.count):
            self._offer(self._children[option], here << 16 | options.steps[option], False)

    def _take(self, node: Node, step: int) -> None:
        self._mover.step(node, step & 0xFF)
        if step >> 8:
            self._mover.step(node, step >> 8)
        self._mover.tidy(node)

    def _offer(self, child: Node, origin: int, keep: bool) -> None:
        if child.cost >= self.cost:
            return
        if bits.count(child.home) >= self._mover.layout.goal:
            self.line = self._line_to(origin)
            self.cost = child.cost
            return
        layer = self._layer_of(child)
        at = layer.find(child)
        least = self.cost if at < 0 else child.cost + self._bound.least(child)
        if least < self.cost:
            layer.least = min(layer.least, least)
            rating = 0 if keep else min(_RATINGS - 1, 1 + self._bound.rating(child, least))
            layer.put(at, child, origin, rating)

    def _layer_of(self, node: Node) -> Layer:
        left = bits.count(node.dealt | node.stock)
        layer = self._layers[left]
        if layer is None:
            layer = Layer(self._root.stock, self._mover.layout.draw, self._mover.turn_cost)
            self._layers[left] = layer
        return layer

    def _add_to_trail(self, origin: int) -> int:
        if self._trail_count == self._trail_size:
            old_block = self._trail_block
            old = bits.start_of(old_block)
            self._trail_size *= 2
            self._trail_block = words(self._trail_size)
            self._trail = bits.start_of(self._trail_block)
            for at in range(self._trail_count):
                self._trail[at] = old[at]
        self._trail[self._trail_count] = origin
        self._trail_count += 1
        return self._trail_count - 1

    def _line_to(self, origin: int) -> list[int]:
        steps = []
        while origin & 0xFFFF:
            steps.append(origin & 0xFFFF)
            origin = self._trail[origin >> 16]
        node = Node()
        literal.copy(node, self._root)
        line: list[int] = []
        self._mover.record = line
        for move in self._guide[: origin >> 16]:
            self._mover.move(node, move)
        self._mover.tidy(node)
        for step in reversed(steps):
            self._take(node, step)
        self._mover.record = None
        return line


def _grade(rating: int, best: int) -> int:
    return max(0, min(_GRADES, rating - best + 1))
