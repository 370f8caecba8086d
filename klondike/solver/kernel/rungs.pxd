cimport cython
from klondike.solver.kernel cimport bits, board, judges, masks
from klondike.solver.kernel.bits cimport i64, u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.judges cimport Judge
from klondike.solver.kernel.table cimport Table
from klondike.solver.kernel.traversal cimport Traversal

cdef class Rung(Judge):
    cdef Layout _layout
    cdef Table _won
    cdef Traversal _search
    cdef Node _eased, _root
    cdef bint _under_way

    cdef int judge(self, Node node, i64 budget) except -1
    @cython.locals(eased=Node, to_hand=u64, loose=u64, bare=u64, card=u64)
    cdef void _ease(self, Node node) noexcept
    @cython.locals(card=u64, step=Node, before=Node)
    cdef int _remember(self, Node win) except -1

@cython.locals(same_cards=bint)
cdef bint _alike(Node one, Node other) noexcept
