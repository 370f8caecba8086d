cimport cython
from klondike.events.reducer cimport advance
from klondike.values.state cimport State

cdef Py_ssize_t _SNAPSHOT_INTERVAL
cdef frozenset _COUNTED

cdef class Log:
    cdef readonly object dealt
    cdef readonly State state
    cdef list _moves, _snapshots, _undone

    @cython.locals(twin=Log)
    cpdef Log copy(self)
    @cython.locals(twin=Log)
    cpdef Log first(self, moves)
    cpdef append(self, tuple events)
    cdef _extend(self, tuple events)
