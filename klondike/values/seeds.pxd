cimport cython
from klondike.values.state cimport Column

cdef Py_ssize_t COLUMNS

@cython.locals(row=Py_ssize_t, column=Py_ssize_t, down=list, pile=list, columns=list)
cdef _laid_out(list pack, rules)
@cython.locals(pack=list, last=Py_ssize_t, other=Py_ssize_t, fraction=double)
cdef list _shuffled_by_twister(seed)
