cimport cython
from klondike.solver.kernel cimport bits, literal, masks
from klondike.solver.kernel.bits cimport u64
from klondike.solver.kernel.board cimport Layout, Node

@cython.final
cdef class Options:
    cdef Layout _layout
    cdef int steps[256]
    cdef int count
    cdef u64 _open

    @cython.locals(loose=u64, leaving=u64, offered=u64, due=u64, cards=u64, uncover=u64, movable=u64)
    cdef void list_for(self, Node node) noexcept
    @cython.locals(layout=Layout, offered=u64, safe=u64, top=u64, ahead=u64, card=u64, before=u64)
    cdef u64 _offered(self, Node node) noexcept
    @cython.locals(homeward=u64, may_slide=u64, wanted=u64, more=u64)
    cdef u64 _worth_pulling(self, Node node, u64 offered, u64 loose) noexcept
    @cython.locals(way=int)
    cdef void _add_slides(self, Node node, u64 cards) noexcept
    @cython.locals(move=int, cards=u64)
    cdef void _add_king(self, Node node, u64 king, u64 leaving) noexcept
    @cython.locals(straight=u64, across=u64)
    cdef void _add_to_columns(self, u64 cards, int then) noexcept
    cdef inline void _add(self, int step) noexcept
