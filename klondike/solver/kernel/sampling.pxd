cimport cython
from klondike.solver.kernel cimport bits, board, playout
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.instinct cimport Instinct
from klondike.solver.kernel.playout cimport Playout

@cython.final
cdef class Sampler:
    cdef Layout _layout
    cdef Node _root, start
    cdef readonly Playout playout
    cdef list _stock, _dealt
    cdef int _drawn, _size, _cut, _next, _most_regrets
    cdef double _discount
    cdef u64 _unknown, _counter, _guessed_down, _undrawn
    cdef u64 _pack[52]
    cdef readonly int most_nodes
    cdef public double consolation

    @cython.locals(layout=Layout, place=int, other=u64, under=u64, card=u64)
    cdef int shuffle(self) except -1
    @cython.locals(layout=Layout, earlier=u64, place=int, card=u64)
    cdef int _shuffle_stock(self) except -1
    cdef u64 _pick(self) noexcept
    @cython.locals(unseen=u64, won=bint, lost=double, hindsight=double)
    cdef double _worth(self, Node choice) except -1
    @cython.locals(start=Node, before=Node, unseen=u64)
    cdef u64 begin(self, Node choice) except? 1
