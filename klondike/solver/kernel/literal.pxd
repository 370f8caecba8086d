cimport cython
from klondike.solver.kernel cimport bits, board, masks
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.board cimport Layout, Node

cdef int HOME, STRAIGHT, ACROSS

cpdef int encode_move(u64 card, u64 place, bint home) noexcept
cpdef tuple decode_move(int move)
@cython.locals(card=u64)
cdef u64 _place_of(int move) noexcept
@cython.locals(below=u64)
cdef u64 lying_on(Node node, u64 cards) noexcept
cdef u64 lain_on(Node node, u64 loose) noexcept
cdef int empty_columns(Node node) noexcept
cdef void copy(Node node, Node other) noexcept
cdef u64 spare_cards(Node node) noexcept
@cython.locals(more=u64)
cdef u64 with_all_before(Node node, u64 cards) noexcept
@cython.locals(staying=u64, leaving=u64, ready=u64)
cdef u64 free_to_go_home(Node node) noexcept

@cython.final
cdef class Mover:
    cdef Layout layout
    cdef int turn_cost
    cdef list record

    @cython.locals(card=u64)
    cdef int move(self, Node node, int move) except -1
    @cython.locals(card=u64, place=u64, under=u64)
    cdef int step(self, Node node, int move) except -1
    @cython.locals(loose=u64, safe=u64, card=u64, leaving=u64)
    cdef int tidy(self, Node node) except -1
    cdef int _send_all(self, Node node, u64 cards) except -1
    @cython.locals(draw=int, size=int, drawn=int, wanted=int)
    cdef void _draw_to(self, Node node, u64 card) noexcept
