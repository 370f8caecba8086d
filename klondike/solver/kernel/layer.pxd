cimport cython
from klondike.solver.kernel cimport bits, board
from klondike.solver.kernel.bits cimport Words, i64, u64
from klondike.solver.kernel.board cimport Node

cdef u64 _CARDS, _LOW_HALF
cdef i64 _FIRST_SIZE, _LARGE

@cython.final
cdef class Layer:
    cdef object _record_block, _index_block
    cdef Words _records, _index
    cdef u64 _stock, _code, _slot
    cdef i64 count
    cdef readonly i64 size
    cdef int _draw, _turn_cost, least
    cdef bint in_use

    @cython.locals(code=u64)
    cdef void expect(self, Node node) noexcept
    @cython.locals(first=u64, third=u64, target=i64, slot=u64, at=i64, order=int)
    cdef i64 find(self, Node node) noexcept
    cdef int put(self, i64 at, Node node, u64 origin, int rating) except -1
    @cython.locals(first=u64, third=u64)
    cdef void load(self, i64 at, Node node) noexcept
    cdef int rating(self, i64 at) noexcept
    cdef u64 origin(self, i64 at) noexcept
    @cython.locals(differences=u64)
    cdef inline bint _has_cards(self, i64 at, u64 first, u64 home, u64 third) noexcept
    @cython.locals(
        drawn=int, turns=int, cost=int, pulls=int, size=int, other=int, free=bint, spare_turn=bint
    )
    cdef int _compare(self, i64 at, Node node) noexcept
    @cython.locals(draw=int)
    cdef int _distance(self, int start, int end, int size, bint may_turn) noexcept
    cdef int _allocate(self, i64 size) except -1
    @cython.locals(old=Words, at=i64, first=u64, third=u64, code=u64, slot=u64)
    cdef int _grow(self) except -1

cdef u64 _hash(u64 first, u64 home, u64 third) noexcept
cdef u64 _above(u64 number) noexcept
