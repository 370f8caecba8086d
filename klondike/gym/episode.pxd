cimport cython
from klondike.engine.view cimport View
from klondike.simulation.playout cimport Playout
from klondike.values.cards cimport CardFields
from klondike.values.moves cimport MoveFields
from klondike.values.state cimport count_home

cdef Py_ssize_t _CARDS, _PLAYABLE, _WASTE_ORDER, _STOCK_ORDER, _FACE_DOWN, _HEIGHTS
cdef Py_ssize_t COLUMNS, _SUITS, _STOCK_COUNT, _TURNS_LEFT
cdef bytes _ACTION_OF

@cython.final
cdef class Episode(Playout):
    cdef bint _rewards_score
    cdef readonly long long steps
    cdef readonly double reward
    cdef readonly bint terminated, truncated

    cpdef step(self, int action)

@cython.locals(move=MoveFields)
cdef _legal_move_for(int action, View view)
@cython.locals(row=Py_ssize_t, episode=Episode)
cpdef step_each(list episodes, list actions, list skipped)
@cython.locals(row=Py_ssize_t, episode=Episode, terminated=bytearray, truncated=bytearray)
cpdef outcomes_of(list episodes, double most_steps)
@cython.locals(episode=Episode, view=View)
cpdef shown_by(list episodes)
@cython.locals(size=Py_ssize_t, row=Py_ssize_t, masks=bytearray, view=View, move=MoveFields)
cpdef masks_of(list views)
@cython.locals(size=Py_ssize_t, row=Py_ssize_t, counts=bytearray)
cpdef observations_of(list views)
@cython.locals(index=Py_ssize_t, turns=int, up=tuple, card=CardFields)
cdef _write_counts(View view, unsigned char *counts, Py_ssize_t start)
