cimport cython

cdef class CardFields(str):
    cdef readonly int rank, number
    cdef readonly object suit
    cdef readonly bint is_red

    cpdef bint fits_on(self, CardFields other) except -1

@cython.locals(card=CardFields)
cdef _new_card(rank, suit)
