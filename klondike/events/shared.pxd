cimport cython
from klondike.values.cards cimport CardFields
from klondike.values.moves cimport MoveFields

cdef list _ALONE, _DREW, _MOVED, _TURNED_UP

@cython.locals(card=CardFields)
cpdef drew(tuple cards)
@cython.locals(card=CardFields, by_card=list)
cpdef moved(MoveFields move, tuple cards)
cpdef turned_up(Py_ssize_t column, CardFields card)
cdef _new_moved(move, cards)
