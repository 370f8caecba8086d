cimport cython
from klondike.solver.kernel cimport bits, board, steps
from klondike.solver.kernel.bits cimport i64, u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.features cimport Features
from klondike.solver.kernel.instinct cimport Instinct
from klondike.solver.kernel.steps cimport Steps
from klondike.solver.kernel.table cimport Table


@cython.final
cdef class Playout:
    cdef Layout _layout
    cdef Instinct _instinct
    cdef Features _features
    cdef Steps _steps
    cdef Table _lost
    cdef u64 _unknown, guess
    cdef u64 _outcomes[1024]
    cdef i64 _limit
    cdef readonly i64 nodes
    cdef int regrets, home, _most_regrets

    cdef bint wins(self, Node start, u64 unseen, int most_nodes, int most_regrets) except -1
    @cython.locals(code=u64, slot=u64, outcome=u64, home=int, fair=bint, won=bint)
    cdef bint _recall(self, Node node, u64 unseen) except -1
    @cython.locals(offered=u64, standing=u64, first=int, may_draw=bint, step=Node)
    cdef bint _search(self, Node node, u64 unseen) except -1
    @cython.locals(best=Node, step=Node, slot=int)
    cdef Node _most_promising(self, int first, int least)

cdef bint is_won(Layout layout, Node node) noexcept
@cython.locals(counts=u64)
cdef u64 standing_of(Node node, u64 unseen) noexcept
cdef bint turns_up(Layout layout, Node node, Node step, u64 cards) noexcept
cdef void arrive(Layout layout, Node node, u64 unseen) noexcept
cdef u64 draw(Layout layout, Node node, u64 unseen) noexcept
@cython.locals(top=u64)
cdef void offer(Layout layout, Node node, u64 unseen) noexcept
