cimport cython
from klondike.solver.kernel cimport bits, masks
from klondike.solver.kernel.bits cimport i64, u64
from klondike.solver.kernel.board cimport Layout, Node

@cython.final
cdef class Plan:
    cdef Layout _layout
    cdef Node _now, _trial
    cdef list _moves
    cdef u64 _for_columns

    @cython.locals(to_hand=u64, kept_back=bint, home=u64)
    cpdef finish(self, Node end)
    cpdef bint is_done(self) except -1
    cpdef tuple first(self)
    cpdef bint goes_to_column(self, i64 card) except -1
    cpdef bint is_in_stock(self, i64 card) except -1
    @cython.locals(move=i64, first=i64)
    cpdef bint take(self, i64 card, bint home) except -1
    @cython.locals(first=i64)
    cpdef leave_home(self)
    @cython.locals(place=Py_ssize_t, move=i64)
    cdef void _drop_moves_of(self, i64 card)
    @cython.locals(move=i64)
    cdef void _review(self, u64 cards)
    @cython.locals(parent=Node, out=u64, move=i64)
    cdef Node _trace(self, Node node)
    cdef void _add_home_moves(self, u64 cards)
    @cython.locals(back=Py_ssize_t, there=Py_ssize_t, moves=list, move=i64, gone_home=u64)
    cdef void _drop_round_trips(self)
    @cython.locals(move=i64)
    cdef bint _is_legal(self, i64 skipped) except -1
    @cython.locals(card=u64, loose=u64, room=u64, reach=u64, free=u64, on_top=u64, fits=bint)
    cdef bint _play(self, Node node, i64 move) noexcept

cdef list _each(u64 cards)
