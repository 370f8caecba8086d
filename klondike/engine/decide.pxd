cimport cython
from klondike.values cimport making

ctypedef unsigned long long u64

cdef Py_ssize_t COLUMNS, KING
cdef tuple _TO_COLUMN, _COLUMN_HOME, _TAKES
cdef u64 _KINGS

@cython.locals(
    offers=u64[12], takes=u64[7], due=u64, ace=u64, one=u64, offered=u64, fitting=u64, first=u64,
    suit=int, height=int, top=int, pile=int, target=int, pull_back=bint,
    foundations=tuple, waste=tuple, columns=tuple, up=tuple, moves=list,
)
cpdef list legal_moves(state)
@cython.locals(stock=tuple, offered=tuple, cards=tuple)
cpdef tuple decide(position, move)
cpdef tuple wanted_on(tuple up)
cdef tuple _offered(position, source, suit)
cdef tuple _card_for_home(position, card)
@cython.locals(wanted=tuple)
cdef tuple _cards_for_column(position, tuple offered, source, target)
