cimport cython
from klondike.solver.kernel cimport bits, board, judges, masks, steps
from klondike.solver.kernel.bits cimport i64, u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.ordering cimport Ordering
from klondike.solver.kernel.judges cimport Judge
from klondike.solver.kernel.steps cimport Steps
from klondike.solver.kernel.table cimport Table

@cython.final
cdef class Traversal:
    cdef Layout _layout
    cdef Steps _steps
    cdef Ordering _ordering
    cdef Table _lost
    cdef int _slots[232]
    cdef int _firsts[232]
    cdef int _depth, _most_turns
    cdef public Judge judge
    cdef Table won
    cdef readonly Node win
    cdef readonly i64 nodes

    @cython.locals(start=Node)
    cpdef start(self, Node root, u64 noise)
    @cython.locals(limit=i64, slot=int)
    cpdef bint run(self, i64 budget) except -1
    @cython.locals(best=int, promise=int, slot=int, node=Node)
    cdef int _most_promising(self) except -2
    @cython.locals(node=Node, before=i64, verdict=int)
    cdef int _try(self, int slot, i64 budget) except -1
    @cython.locals(to_hand=u64, goal=int)
    cdef bint _is_won(self, Node node) noexcept
    @cython.locals(seen=bint, lost=u64)
    cdef bint _narrow_to_untried(self, Node node) noexcept
    cdef inline bint _recall(self, Node node, int turns) noexcept
    @cython.locals(node=Node, other=int)
    cdef void _enter(self, int slot)
    @cython.locals(node=Node, slot=int)
    cdef int _leave(self) except -1
    cdef int _record_loss(self, Node node) except -1


@cython.locals(allowances=u64)
cdef u64 _standing(Node node, int turns) noexcept
