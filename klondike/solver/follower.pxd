cimport cython

cdef dict BIT_OF, CARD_OF

@cython.final
cdef class Follower:
    cdef readonly object state
    cdef readonly list moves
    cdef object _plan

    cpdef bint advance(self) except -1
    @cython.locals(up=tuple)
    cdef bint _take_from_columns(self) except -1
    @cython.locals(waste=tuple)
    cdef bint _take_from_waste(self) except -1
    cpdef bint take(self, card, bint home) except -1
    cdef _column_of(self, card)
    cdef _place_for(self, card)
    cdef _play(self, move)
