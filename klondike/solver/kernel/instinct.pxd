cimport cython
from klondike.solver.kernel cimport steps
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.board cimport Node
from klondike.solver.kernel.features cimport Features

ctypedef short Units[32]

@cython.final
cdef class Instinct:
    cdef readonly short weights[20320]

    @cython.locals(slot=int, step=Node)
    cdef int rate(
        self, Features features, Node node, u64 unseen, list stack, int first, int top
    ) except -1
    @cython.locals(units=Units, unit=Py_ssize_t, number=int, row=Py_ssize_t, promise=int)
    cdef int sum_up(self, Features features, bint of_step) noexcept
