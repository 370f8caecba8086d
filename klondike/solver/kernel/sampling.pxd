cimport cython
from klondike.solver.kernel cimport bits
from klondike.solver.kernel.bits cimport i64, u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.traversal cimport Traversal

cdef int _NODES_PER_GUESS, _MOST_REGRETS
cdef double _DISCOUNT_PER_REGRET

@cython.final
cdef class Sampler:
    cdef Layout _layout
    cdef Node _root, _start
    cdef Traversal _traversal
    cdef u64 _counter
    cdef u64 _hidden[52]

    @cython.locals(left=u64, cards=u64, covers=u64, under=u64, pick=u64, card=u64)
    cdef void _shuffle(self) noexcept
    @cython.locals(before=Node, search=Traversal, limit=i64, over=bint)
    cdef double _worth(self, Node choice) except -1
