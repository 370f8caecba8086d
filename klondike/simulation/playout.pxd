cimport cython
from klondike.engine.decide cimport decide
from klondike.engine.legal cimport legal_moves
from klondike.engine.stuck cimport is_stuck
from klondike.engine.view cimport View, next_view
from klondike.events.log cimport Log
from klondike.values.state cimport Column, State, count_home

cdef int MOST_VISITS
cdef size_t _HASHES, _HASH_FACTOR
cdef object DRAW, Move

@cython.final
cdef class Circles:
    cdef Py_ssize_t _unplayed, _most_home, _passes_spent
    cdef object _moves_at_progress
    cdef list _positions
    cdef int[128] _visits_by_hash
    cdef tuple _columns
    cdef size_t _face_down, _columns_hash

    @cython.locals(hashed=size_t, may_be_circling=bint)
    cpdef bint closed_by(self, State state) except -1
    @cython.locals(column=Column, down=tuple, up=tuple)
    cdef _note_columns(self, tuple columns)
    @cython.locals(unplayed=Py_ssize_t, home=Py_ssize_t, passes_spent=Py_ssize_t)
    cdef _note_progress(self, State state)

cdef class Playout:
    cdef readonly object game, end
    cdef readonly State state
    cdef readonly list legal
    cdef Log _log
    cdef Circles _circles

    cpdef play(self, move)
    cpdef stand_still(self)
    cdef _reason_to_stop(self, bint drew)

cdef bint _is_between_passes(State state) except -1
@cython.locals(playout=Playout, view=View)
cpdef play_out(policy, game, list played, repeat, max_moves)
