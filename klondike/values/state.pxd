# The fields have no C types, since a caller may give lists, which `validated_position` tidies.

cimport cython
from klondike.values.cards cimport CardFields

cdef int KING

cdef class Value:
    cdef object __weakref__

cdef class Column(Value):
    cdef readonly object down, up

cdef class PositionFields(Value):
    cdef readonly object rules, columns, stock, waste, foundations, recycles

cdef class Position(PositionFields):
    pass

cdef class State(Position):
    cdef readonly object seed, score, moves

@cython.locals(height=int)
cpdef bint can_go_home(CardFields card, foundations) except -1
@cython.locals(count=Py_ssize_t, height=int)
cpdef Py_ssize_t count_home(tuple foundations) except? -1
