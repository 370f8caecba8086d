cimport cython

@cython.locals(up=tuple, base=tuple, down=int, left_behind=int)
cdef _column_worth(view, source, move)
cdef _waste_worth(view, move)
@cython.locals(clubs=int, diamonds=int, hearts=int, spades=int)
cdef bint _is_spare(card, tuple foundations) except -1
cdef bint _king_is_waiting(view) except -1
cdef bint _worth_drawing(view) except -1
