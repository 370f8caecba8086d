cimport cython

cdef class MoveFields(str):
    cdef readonly int number

@cython.locals(move=MoveFields)
cdef _define(keys, source, target, suit=*)
