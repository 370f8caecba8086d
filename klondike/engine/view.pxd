cimport cython
from klondike.engine.legal cimport legal_moves
from klondike.values.state cimport Column, State, Value

cdef class View(Value):
    cdef readonly tuple columns
    cdef readonly Py_ssize_t stock
    cdef readonly tuple known_stock, waste, foundations
    cdef readonly object score, moves
    cdef readonly tuple legal
    cdef readonly object rules, recycles_left

cpdef View view_of(State state)
@cython.locals(index=Py_ssize_t, old_columns=tuple, new_columns=tuple)
cpdef View next_view(View view, State before, State after, list legal)
cpdef tuple known_stock(State state)
cdef View _view(State state, tuple columns, list legal)
cdef _seen(Column column)
