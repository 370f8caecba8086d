cimport cython
from klondike.values cimport making

@cython.locals(columns=tuple, stock=tuple, waste=tuple, foundations=tuple, cards=tuple)
cpdef advance(state, events)
cdef _column(down, up)
@cython.locals(up=tuple)
cdef tuple _shift(tuple columns, source, target, tuple cards)
cdef tuple _with_height(tuple foundations, suit, height)
