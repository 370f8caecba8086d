cimport cython
from klondike.engine.decide cimport step
from klondike.solver.board cimport bits, masks
from klondike.solver.board.bits cimport Words, u64
from klondike.solver.board.encoding cimport bit_of, mask_of
from klondike.solver.board.position cimport Layout, Node
from klondike.values.state cimport State

cdef u64 _TO_COLUMN
cdef int COLUMNS, _OUTSIDE
cdef list _MOVES
cdef object DRAW

@cython.final
cdef class Plan:
    cdef Layout _layout
    cdef Node _now, _trial
    cdef object _block
    cdef Words _moves
    cdef Py_ssize_t _first, _end
    cdef u64 _for_columns, _ever_for_columns

    @cython.locals(place=Py_ssize_t, move=u64)
    cdef _set_moves(self, list moves)
    @cython.locals(reserve=u64, unfinished=bint, home=u64, cards=u64)
    cpdef finish(self, Node end)
    cpdef bint is_done(self) noexcept
    cdef u64 first_move(self) noexcept
    cdef u64 due_home(self) noexcept
    cdef bint is_in_stock(self, u64 card) noexcept
    cdef bint goes_to_column(self, u64 card) noexcept
    @cython.locals(move=u64)
    cdef bint take(self, u64 card, bint home) noexcept
    @cython.locals(cards=u64, card=u64)
    cdef void drop_needless_pulls(self) noexcept
    @cython.locals(place=Py_ssize_t)
    cdef void _drop_next(self, u64 move) noexcept
    @cython.locals(place=Py_ssize_t, kept=Py_ssize_t)
    cdef void _drop_moves_of(self, u64 card) noexcept
    @cython.locals(place=Py_ssize_t, move=u64)
    cdef void _note_targets(self, u64 cards) noexcept
    @cython.locals(back=Py_ssize_t, there=Py_ssize_t, move=u64, card=u64, gone_home=u64)
    cdef list _without_round_trips(self, list moves)
    @cython.locals(move=u64)
    cdef list _without_slides(self, list moves)
    @cython.locals(rejoins=u64, move=u64, place=Py_ssize_t)
    cdef bint _is_legal(self, u64 skipped) noexcept
    @cython.locals(card=u64)
    cdef bint _play(self, Node node, u64 move) noexcept
    @cython.locals(loose=u64, showing=u64)
    cdef bint _can_go_home(self, Node node, u64 card) noexcept
    @cython.locals(loose=u64, on_top=u64)
    cdef bint _can_go_to_column(self, Node node, u64 card) noexcept
    cdef u64 _within_reach(self, Node node) noexcept

@cython.locals(parent=Node, supports=u64, settled=u64)
cdef Node _trace(Node node, list moves)
cdef _add_home_moves(list moves, u64 cards)
@cython.locals(cards=u64, move=u64)
cdef u64 _cards_for_columns(list moves) except? 0
cdef u64 _card_in(u64 move) noexcept

@cython.final
cdef class Executor:
    cdef readonly State state
    cdef readonly list moves
    cdef Plan _plan
    cdef u64 _runs[7]
    cdef u64 _waste_top

    @cython.locals(drew=bint, moved=bint)
    cpdef play_eagerly(self)
    @cython.locals(move=u64, bit=u64)
    cpdef bint advance(self) except -1
    @cython.locals(column=int, due=u64, run=u64, top=u64, base=u64)
    cdef bint _take_from_columns(self) except -1
    @cython.locals(top=u64)
    cdef bint _take_from_waste(self) except -1
    @cython.locals(column=int, target=int, on_top=u64)
    cdef bint _take(self, u64 bit, bint home) except -1
    @cython.locals(run=u64)
    cdef _leave_column(self, int column, u64 bit, bint home)
    @cython.locals(column=int)
    cdef int _put(self, u64 run, bint home) except -1
    @cython.locals(parents=u64, top=u64, place=int, column=int)
    cdef int _place_for(self, u64 bit) except -1
    cdef int _height(self, int column) except -1
    @cython.locals(waste=tuple)
    cdef _look_at_waste(self)
    cdef _play(self, move)

cdef u64 _highest(u64 cards) noexcept
