cimport cython
from klondike.solver.kernel cimport bits, masks, playout, steps
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.features cimport Features
from klondike.solver.kernel.instinct cimport Instinct
from klondike.solver.kernel.steps cimport Steps
from klondike.solver.kernel.table cimport Table

@cython.final
cdef class Ways:
    cdef Layout _layout
    cdef Instinct _instinct
    cdef Features _features
    cdef Steps _steps
    cdef Table _seen
    cdef u64 _unknown, _undrawn
    cdef bint _in_the_dark
    cdef list _queue
    cdef readonly list doubts
    cdef int _queued
    cdef public bint looks_first

    @cython.locals(node=Node)
    cpdef list likeliest(self, int enough, int patience)
    @cython.locals(
        layout=Layout, offered=u64, standing=u64, first=int, free=u64, child=Node, best=int
    )
    cdef _go_on(self, Node node, long doubt, u64 passed_over)
    @cython.locals(step=Node)
    cdef bint _is_sure(self, list children) except -1
    cdef bint _reveals(self, Node node, Node step) noexcept

cpdef bint is_safe_home(Node node, u64 card) noexcept
@cython.locals(before=Node, way=Node)
cpdef Node with_card_unseen(Node step)
@cython.locals(before=Node, other=Node, loose=u64)
cpdef Node with_card_played(Node way, u64 card, bint home)
@cython.locals(other=Node, saved=u64)
cdef bint _is_outdone(Node way, list earlier, Layout layout) except -1
