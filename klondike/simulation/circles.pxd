cimport cython

cdef class Circles:
    cdef int _unplayed, _most_home
    cdef object _progress_at, _recycles_left
    cdef list _positions

    @cython.locals(unplayed=int, home=int, height=int)
    cpdef bint closed_by(self, view) except -1
