cimport cython
from klondike.solver.kernel cimport bits, masks, relaxed, steps
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.relaxed cimport Relaxed
from klondike.solver.kernel.steps cimport Steps
from klondike.solver.kernel.table cimport Table

cdef long long _RELAX_AFTER, _FIRST_RESTART

@cython.final
cdef class Traversal:
    cdef Layout layout
    cdef Steps _steps
    cdef Relaxed _relaxed
    cdef Table _lost
    cdef int _slots[54]
    cdef int _firsts[54]
    cdef int _depth
    cdef Node _root
    cdef readonly long long expanded
    cdef long long _restart_at
    cdef u64 _noise
    cdef readonly Node win

    cpdef long long nodes(self) noexcept
    @cython.locals(limit=cython.longlong, slot=int)
    cpdef bint run(self, long long budget) except -1
    @cython.locals(start=Node)
    cdef void _restart(self)
    @cython.locals(best=int, promise=int, slot=int, node=Node)
    cdef int _most_promising(self) except -2
    @cython.locals(node=Node, parent=Node, child=Node, verdict=int)
    cdef void _enter(self, int slot, long long budget)
    @cython.locals(promise=int)
    cdef int _promise(self, Node node, Node child) noexcept
    @cython.locals(node=Node, slot=int)
    cdef void _leave(self)
    @cython.locals(tried=u64)
    cdef void _record_loss(self, Node node)
