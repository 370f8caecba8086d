cimport cython
from klondike.engine.legal cimport can_recycle, drawable, due_home, fitting_on, mask_of, u64
from klondike.values.state cimport Column, Position

cdef int KING
cdef u64 _ACES, _KINGS, _SUIT

@cython.locals(
    playable=u64, face_up=u64, covers=u64, footings=u64, stock=u64, home=u64, laid=u64, built=u64,
    uncovered=u64, movable=u64, due=u64, tops=u64, suit=int, height=int, column=Column,
)
cpdef bint is_stuck(Position position) except -1
@cython.locals(bases=u64, one_laid=u64, two_laid=u64, one_covered=u64, two_covered=u64)
cdef u64 _uncovered(u64 laid, u64 built) noexcept
cdef u64 _builders(u64 cards) noexcept
@cython.locals(clubs=u64, diamonds=u64, hearts=u64, spades=u64)
cdef u64 _twins(u64 cards) noexcept
cdef u64 _other_colour(u64 cards) noexcept
cdef list _each(u64 cards)
@cython.locals(count=int)
cdef int _count(u64 cards) noexcept
