cimport cython
from klondike.solver.kernel cimport bits, masks
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.table cimport Table

cdef int LOST, WON, UNDECIDED

@cython.final
cdef class Relaxed:
    cdef Layout layout
    cdef readonly long long nodes
    cdef long long _node_limit
    cdef Table _known
    cdef Node _scratch

    cdef int judge(self, Node node, long long budget) except -1
    @cython.locals(homeward=u64, ready=u64, cards=u64, card=u64, verdict=int)
    cdef int _search(self, u64 dealt, u64 anchored, u64 stranded, u64 either) except -1
    @cython.locals(best=u64)
    cdef u64 _deepest(self, u64 cards, u64 ready) noexcept
    @cython.locals(
        staying=u64, out=u64, before=u64, unavailable=u64, wanted=u64, pair=u64, spare=u64,
        forced=u64, twins=u64, free_choice=u64, settled=u64, after=Node,
    )
    cdef int _free(
        self, u64 card, u64 dealt, u64 anchored, u64 stranded, u64 either, u64 homeward
    ) except -1
