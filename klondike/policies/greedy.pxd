cimport cython
from klondike.engine.legal cimport drawable, due_home, fitting_on, mask_of, u64
from klondike.engine.view cimport View
from klondike.values.cards cimport CardFields
from klondike.values.moves cimport MoveFields
from klondike.values.state cimport can_go_home

cdef int KING
cdef int NOTHING, EMPTIES_COLUMN, UNCOVERS_FOR_HOME, GOES_HOME, DRAWS, WASTE_TO_HOME, WASTE_TO_COLUMN
cdef int UNCOVERS_SPARE_CARD, MAKES_ROOM_FOR_KING, TURNS_UP_BY_GOING_HOME, TURNS_UP, SPARE_CARD_HOME
cdef u64 _KINGS
cdef list _SOURCES, _TARGETS
cdef object DRAW, WASTE

@cython.locals(move=MoveFields, worth=int, hidden=int, best_worth=int, best_hidden=int)
cpdef greedy(View view, rng)
cdef _column(View view, Py_ssize_t index)
cdef int _worth_to_home(View view, int hidden, tuple up) except -1
@cython.locals(
    target_up=tuple, rank_that_moves=int, left_behind=int, base=CardFields, highest=CardFields
)
cdef int _worth_to_column(View view, int hidden, tuple up, int target) except -1
cdef int _worth_from_waste(View view, target) except -1
@cython.locals(clubs=int, diamonds=int, hearts=int, spades=int, lowest_of_other_colour=int)
cdef bint _is_spare(CardFields card, tuple foundations) except -1
@cython.locals(king_hides_cards=bint, up=tuple, highest=CardFields, kings_in_stock_or_waste=u64)
cdef bint _king_is_waiting(View view) except -1
@cython.locals(playable=u64)
cdef bint _is_worth_drawing(View view) except -1
