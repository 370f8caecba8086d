cimport cython
from klondike.solver.kernel cimport bits, masks
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.plan cimport Plan

cdef dict BIT_OF, CARD_OF
cdef int COLUMNS

@cython.final
cdef class Follower:
    cdef readonly object state
    cdef readonly list moves
    cdef Plan _plan
    cdef u64 _runs[7]
    cdef u64 _waste_top

    @cython.locals(bit=u64, home=bint)
    cpdef bint advance(self) except -1
    @cython.locals(column=int, run=u64, base=u64)
    cdef bint _take_from_columns(self) except -1
    @cython.locals(top=u64)
    cdef bint _take_from_waste(self) except -1
    @cython.locals(column=int, on_top=u64)
    cdef bint _take(self, u64 bit, bint home) except -1
    @cython.locals(run=u64)
    cdef _leave_column(self, int column, u64 bit, bint home)
    @cython.locals(column=int)
    cdef _put(self, u64 run, bint home)
    @cython.locals(parents=u64, top=u64, place=int, lowest=int, column=int, height=int)
    cdef int _place_for(self, u64 bit) except -1
    cdef _look_at_waste(self)
    cdef _play(self, move)

cdef u64 _highest(u64 cards) noexcept
