cimport cython
from klondike.engine.legal cimport can_recycle, drawable, due_home, fitting_on, lowest, mask_of, u64
from klondike.values.state cimport Column, Position

cdef int KING
cdef u64 _ACES, _KINGS, _SUIT

@cython.locals(playable=u64, stock=u64, column=Column)
cpdef bint is_stuck(Position position) except -1
@cython.locals(
    face_up=u64, covers=u64, footings=u64, home=u64, laid=u64, built=u64, uncovered=u64,
    movable=u64, due=u64, column=Column,
)
cdef bint _shifting_makes_progress(Position position, u64 stock) except -1
@cython.locals(home=u64, suit=int, height=int)
cdef u64 _mask_at_home(tuple foundations) except? 0
cdef u64 _tops(u64 home) noexcept
@cython.locals(bases=u64, one_laid=u64, two_laid=u64, one_covered=u64, two_covered=u64)
cdef u64 _uncovered(u64 laid, u64 built) noexcept
cdef u64 _builders(u64 cards) noexcept
@cython.locals(clubs=u64, diamonds=u64, hearts=u64, spades=u64)
cdef u64 _twins(u64 cards) noexcept
cdef u64 _other_colour(u64 cards) noexcept
cdef list _single_cards(u64 cards)
@cython.locals(count=int)
cdef int _count(u64 cards) noexcept
