cimport cython
from klondike.engine.view cimport View, known_stock
from klondike.simulation.playout cimport Playout
from klondike.values.cards cimport CardFields
from klondike.values.moves cimport MoveFields
from klondike.values.state cimport Column, count_home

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
cdef _legal_move_for(int action, list legal)
@cython.locals(row=Py_ssize_t, episode=Episode)
cpdef step_each(list episodes, list actions, list skipped)
@cython.locals(row=Py_ssize_t, episode=Episode, terminated=bytearray, truncated=bytearray)
cpdef outcomes_of(list episodes, double most_steps)
@cython.locals(row=Py_ssize_t, episode=Episode, counts=bytearray)
cpdef shown_by(list episodes)
@cython.locals(size=Py_ssize_t, row=Py_ssize_t, masks=bytearray, episode=Episode, move=MoveFields)
cpdef masks_of(list episodes)
@cython.locals(counts=bytearray, index=int)
cpdef observe(View view)
@cython.locals(
    counts=bytearray, row=Py_ssize_t, start=Py_ssize_t, index=int, episode=Episode, column=Column
)
cpdef observations_of(list episodes)
@cython.locals(card=CardFields)
cdef _write_column(unsigned char *counts, Py_ssize_t start, int index, int down, tuple up)
@cython.locals(card=CardFields, turns=int)
cdef _write_stock(
    unsigned char *counts, Py_ssize_t start, tuple waste, tuple known, int stock_size, recycles_left
)
@cython.locals(card=CardFields, index=Py_ssize_t)
cdef _write_places(unsigned char *counts, Py_ssize_t row_start, tuple pile)
@cython.locals(suit=int)
cdef _write_foundations(unsigned char *counts, Py_ssize_t start, tuple foundations)
