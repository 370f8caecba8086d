cimport cython
from klondike.solver.board.bits cimport u64
from klondike.solver.board.position cimport Layout, Node
from klondike.values.cards cimport CardFields

cdef u64[52] _BIT_BY_NUMBER

cpdef u64 bit_of(CardFields card) except 0
@cython.locals(mask=u64)
cpdef u64 mask_of(cards) except? 0
@cython.locals(root=Node, column=list, bit=u64, this_pass=u64, fresh_pass=u64)
cpdef tuple encode(position, ordered=*)
cdef list _dealt_cards(position)
cdef Layout _layout(position, list columns, u64 reserve)
@cython.locals(tops=u64)
cdef u64 _tops_in_this_pass(tuple waste, tuple stock, draw) except? 0
