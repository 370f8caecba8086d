cimport cython
from klondike.solver.kernel cimport bits, relaxed, steps
from klondike.solver.kernel.bits cimport i64, u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.ordering cimport Ordering
from klondike.solver.kernel.relaxed cimport Relaxed
from klondike.solver.kernel.steps cimport Steps
from klondike.solver.kernel.table cimport Table

@cython.final
cdef class Traversal:
    cdef Layout _layout
    cdef Steps _steps
    cdef Ordering _ordering
    cdef Table _lost
    cdef int _slots[54]
    cdef int _firsts[54]
    cdef int _depth
    cdef public Relaxed relaxed
    cdef readonly Node win
    cdef readonly i64 nodes, regrets

    @cython.locals(start=Node)
    cpdef start(self, Node root, u64 noise)
    cdef int forget(self) except -1
    @cython.locals(limit=i64, slot=int)
    cpdef bint run(self, i64 budget) except -1
    @cython.locals(best=int, promise=int, slot=int, node=Node)
    cdef int _most_promising(self) except -2
    @cython.locals(node=Node, verdict=int)
    cdef int _try(self, int slot, i64 budget) except -1
    cdef bint _narrow_to_untried(self, Node node) noexcept
    @cython.locals(node=Node)
    cdef int _enter(self, int slot) except -1
    @cython.locals(node=Node, slot=int)
    cdef int _leave(self) except -1
    cdef int _record_loss(self, Node node) except -1
