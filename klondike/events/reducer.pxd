cimport cython
from klondike.values.cards cimport CardFields
from klondike.values.state cimport Column, State

cdef dict SCORINGS, SUIT_INDEX
cdef object Drew, Moved, TurnedUp
cdef str HOME, WASTE

cpdef State advance(State state, events)
@cython.locals(cards=tuple, stock=tuple, waste=tuple)
cpdef State apply(State state, event)
@cython.locals(card=CardFields, column=Column, columns=list)
cdef tuple _piles_after(State state, source, target, tuple cards)
cdef _points_for(source, target, rules)
@cython.locals(column=Column)
cdef tuple _turn_up(tuple columns, Py_ssize_t index, card)
cdef tuple _without_top(tuple pile, Py_ssize_t count)
cdef tuple _with_height(tuple foundations, suit, height)
