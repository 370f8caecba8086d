cimport cython
from klondike.solver.kernel.bits cimport i64
from klondike.solver.kernel.board cimport Node

cdef int LOST, WON, UNDECIDED

cdef class Judge:
    cdef readonly i64 nodes, losses

    cdef int judge(self, Node node, i64 budget) except -1

cdef class Panel(Judge):
    cdef list _judges

    @cython.locals(judge=Judge, before=i64, verdict=int)
    cdef int judge(self, Node node, i64 budget) except -1
