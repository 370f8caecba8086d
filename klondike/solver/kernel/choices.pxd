cimport cython
from klondike.solver.kernel cimport steps
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.steps cimport Steps
from klondike.solver.kernel.table cimport Table

@cython.locals(
    tree=Steps, seen=Table, start=Node, node=Node, child=Node, passed_over=u64, free=u64, first=int
)
cpdef list ways_to_turn_up(Layout layout, Node root, int enough, int patience)
@cython.locals(other=Node, saved=u64)
cdef bint _is_outdone(Node way, list earlier, Layout layout) except -1
