cimport cython
from klondike.values.cards cimport CardFields
from klondike.values.state cimport Column, State

cdef int KING
cdef dict SCORINGS
cdef object Drew, Moved, TurnedUp
cdef str HOME, WASTE

cpdef State advance(State state, events)
@cython.locals(cards=tuple, stock=tuple, waste=tuple)
cpdef State apply(State state, event)
@cython.locals(card=CardFields, columns=list, waste=tuple)
cdef tuple _piles_after(State state, source, target, tuple cards)
@cython.locals(column=Column, up=tuple)
cdef _take_from_column(list columns, Py_ssize_t index, Py_ssize_t count)
@cython.locals(column=Column)
cdef _put_on_column(list columns, Py_ssize_t index, tuple cards)
cdef tuple _with_height(tuple foundations, CardFields card, height)
cdef _points_for(source, target, rules)
@cython.locals(column=Column, down=tuple)
cdef tuple _turn_up(tuple columns, Py_ssize_t index, card)
