cimport cython

cdef class MoveFields(str):
    cdef readonly object source, target, suit
    cdef readonly int number

@cython.locals(move=MoveFields)
cdef _define(keys, source, target, suit=*)
