cimport cython
from klondike.solver.kernel cimport bits, judges, masks
from klondike.solver.kernel.bits cimport i64, u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.judges cimport Judge
from klondike.solver.kernel.table cimport Table

cdef u64 _NO_WAY

cdef class Relaxed(Judge):
    cdef Layout layout
    cdef i64 _node_limit
    cdef Table _known
    cdef Node _scratch

    cdef int judge(self, Node node, i64 budget) except -1
    @cython.locals(homeward=u64, ready=u64, cards=u64, card=u64, verdict=int)
    cdef int _search(self, u64 dealt, u64 anchored, u64 stranded, u64 either) except -1
    @cython.locals(best=u64)
    cdef u64 _likeliest(self, u64 cards, u64 ready) noexcept
    @cython.locals(unplaced=u64, out=u64, taken=u64, one_of_two=u64, both_out=u64, after=Node)
    cdef int _free(
        self, u64 card, u64 dealt, u64 anchored, u64 stranded, u64 either, u64 homeward
    ) except -1

@cython.locals(wanted=u64, spare=u64)
cdef u64 _supported(u64 out, u64 anchored, u64 dealt, u64 homeward) noexcept
