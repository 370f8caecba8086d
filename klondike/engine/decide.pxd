cimport cython
from klondike.values cimport making

cdef Py_ssize_t COLUMNS, KING
cdef tuple _FROM_WASTE, _FROM_COLUMN, _FROM_HOME, _COLUMN_HOME, _WANTED
cdef list _NONE_MOVABLE

@cython.locals(
    due=cython.ulonglong, bit=cython.ulonglong, pull_back=bint, tops=Py_ssize_t[7],
    foundations=tuple, waste=tuple, columns=tuple, up=tuple, wanted=tuple, from_pile=tuple,
    moves=list, movable=list,
    suit=Py_ssize_t, height=Py_ssize_t, top=Py_ssize_t, number=Py_ssize_t,
    source=Py_ssize_t, target=Py_ssize_t,
)
cpdef list legal_moves(state)
@cython.locals(stock=tuple, offered=tuple, cards=tuple)
cpdef tuple decide(position, move)
cpdef tuple wanted_on(tuple up)
cdef tuple _offered(position, source, suit)
cdef tuple _card_for_home(position, card)
@cython.locals(wanted=tuple)
cdef tuple _cards_for_column(position, tuple offered, source, target)
