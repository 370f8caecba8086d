cimport cython
from klondike.values.cards cimport CardFields
from klondike.values.state cimport Column, Position

ctypedef unsigned long long u64

cdef int COLUMNS, KING, _FIRST_FOUNDATION_ROW, _ROWS, _SUIT_COUNT, _WASTE_ROW
cdef u64 _KINGS, _ONE
cdef u64[52] _BUILDERS
cdef list _COLUMN_TO_HOME, _TO_COLUMN
cdef object DRAW, _WASTE_TO_HOME

@cython.locals(
    offers=u64[12], takes=u64[7], due=u64, index=int, suit=int, height=int, column=Column,
    columns=tuple, foundations=tuple, up=tuple, waste=tuple,
)
cpdef list legal_moves(Position state)
@cython.locals(offered=u64, fitting=u64, card=u64, row=int, target=int, moves_from_pile=list)
cdef _add_moves_to_columns(list moves, u64 *offers, u64 *takes)
cpdef bint can_recycle(Position position) except -1
cdef u64 _bit(CardFields card) except 0
@cython.locals(mask=u64)
cpdef u64 mask_of(tuple cards) except? 0
cpdef u64 lowest(u64 cards) noexcept
@cython.locals(top=CardFields)
cpdef u64 fitting_on(tuple up) except? 0
@cython.locals(suit=int, height=int, due=u64)
cpdef u64 due_home(tuple foundations) except? 0
@cython.locals(this_pass=u64, next_pass=u64)
cpdef u64 drawable(tuple waste, tuple stock, Py_ssize_t draw, bint recycling) except? 0
@cython.locals(mask=u64, index=Py_ssize_t)
cdef u64 _ending_draws(tuple cards, Py_ssize_t before, Py_ssize_t draw) except? 0
