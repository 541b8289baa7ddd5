# The hazards ahead as a few upright boxes, so that many steps can be tried against them quickly.
# A box holds the centres of its columns: a column counts as raised when any part of it is.
from tripcore.risk.strip cimport Cells, Strip

cdef enum:
    MAX_BLOCKS = 48

cdef struct Block:              # metres, in a strip's frame
    float along[2]              # from, to
    float across[2]
    float top                   # negative for a drop
    bint rim                    # of a mat, and nothing else: it never stops a wearer

cdef struct Blocks:
    int count
    Block blocks[MAX_BLOCKS]


cdef void cover(const Cells* cells, const Strip* strip, Blocks* out) noexcept nogil
