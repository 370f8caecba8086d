cimport cython
from klondike.solver.kernel cimport bits, judges, literal
from klondike.solver.kernel.bits cimport Words, i64, u64
from klondike.solver.kernel.board cimport Layout, Node
from klondike.solver.kernel.bound cimport Bound
from klondike.solver.kernel.judges cimport Judge
from klondike.solver.kernel.layer cimport Layer
from klondike.solver.kernel.literal cimport Mover
from klondike.solver.kernel.options cimport Options

cdef int _RECORD_BYTES, _RATINGS, _TRAIL_WORDS, _GRADES, _JUDGE_NODES

@cython.final
cdef class Beam:
    cdef Mover _mover
    cdef Options _options
    cdef Bound _bound
    cdef Node _root, _node
    cdef Layer _layer
    cdef list _layers, _guide, _children
    cdef Words _trail, _order
    cdef object _trail_block, _order_block
    cdef i64 _max_bytes, _width, _room, _taken, _sorted, _trail_size, _trail_count
    cdef int _left, _next_left, _least_dropped, _worst_rating
    cdef public Judge judge
    cdef readonly i64 nodes
    cdef readonly list line
    cdef readonly int cost, least
    cdef readonly bint is_full

    @cython.locals(made=int, child=Node)
    cpdef start(self, i64 width)
    @cython.locals(limit=i64, layer=Layer, at=i64)
    cpdef bint run(self, i64 budget) except -1
    @cython.locals(least=int, left=int, layer=Layer)
    cdef bint _open_layer(self) except -1
    @cython.locals(best=int, at=i64, starts=Words, grade=int)
    cdef int _sort(self, Layer layer) except -1
    @cython.locals(at=i64, least=int)
    cdef i64 _next_record(self, Layer layer) noexcept
    @cython.locals(node=Node, options=Options, before=i64, verdict=int, here=u64, option=int, child=Node)
    cdef void _expand(self, Layer layer, i64 at)
    cdef int _take(self, Node node, int step) except -1
    @cython.locals(layer=Layer, at=i64, least=int, rating=int)
    cdef void _offer(self, Node child, u64 origin, bint keep)
    @cython.locals(left=int, layer=Layer)
    cdef Layer _layer_of(self, Node node)
    @cython.locals(old=Words, at=i64)
    cdef Py_ssize_t _add_to_trail(self, u64 origin) except -1
    @cython.locals(node=Node)
    cdef list _line_to(self, u64 origin)

cdef int _grade(int rating, int best) noexcept
