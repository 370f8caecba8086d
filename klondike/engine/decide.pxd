cimport cython
from klondike.engine.legal cimport can_recycle
from klondike.events.reducer cimport advance
from klondike.events.shared cimport drew, moved, turned_up
from klondike.values.cards cimport CardFields
from klondike.values.moves cimport MoveFields
from klondike.values.state cimport Column, Position, State, can_go_home

cdef int KING
cdef object ALL_HOME, COLLECT, DRAW, Move
cdef object HOME

cpdef State step(State state, move)
cpdef tuple decide(Position position, MoveFields move)
@cython.locals(stock=tuple)
cdef _draw(Position position)
@cython.locals(down=tuple)
cdef tuple _move_cards(Position position, MoveFields move)
cdef Column _column(Position position, Py_ssize_t index)
@cython.locals(up=tuple, waste=tuple)
cdef tuple _offered(Position position, source)
cdef tuple _offered_by_home(Position position, suit)
cdef tuple _card_for_home(CardFields card, foundations)
@cython.locals(index=Py_ssize_t)
cdef tuple _cards_for_column(tuple offered, source, Column column)
cdef tuple _card_back_from_home(tuple tops, Column column)
@cython.locals(up=tuple)
cdef bint _fits(CardFields card, Column column) except -1
@cython.locals(cards=list, face_down=Py_ssize_t, card=CardFields)
cdef tuple _collect(Position position)
