# Reads the map in a walker's own frame: a rectangle of ground, and the hazardous columns in it.
from libc.stdint cimport uint32_t

from tripcore.terrain.columns cimport Columns

cdef enum:
    MAX_CELLS = 12288           # more than the largest strip holds: 3.2 m by 1.4 m

cdef struct Strip:              # metres
    double origin[2]            # ground frame
    float direction[2]          # unit vector of `along`; `across` is to its left
    float along[2]              # from, to
    float across[2]

cdef struct Cell:               # a raised or sunken column; metres
    float along                 # of its centre
    float across
    float top                   # negative if sunken
    float spread                # standard deviation of `top`
    float underside             # of an overhang; else 0
    bint rim                    # of a mat, or no higher than one: a foot can bear to meet it

cdef struct Cells:
    int count
    Cell cells[MAX_CELLS]


cdef inline void to_ground(const Strip* strip, float along, float across,
                           double* out) noexcept nogil:
    out[0] = strip.origin[0] + (along * strip.direction[0] - across * strip.direction[1])
    out[1] = strip.origin[1] + (along * strip.direction[1] + across * strip.direction[0])


cdef inline void to_strip(const Strip* strip, const double* point, float* out) noexcept nogil:
    cdef float x = point[0] - strip.origin[0], y = point[1] - strip.origin[1]
    out[0] = x * strip.direction[0] + y * strip.direction[1]
    out[1] = y * strip.direction[0] - x * strip.direction[1]


# What is no higher than a mat is ground, and only its near and side edges are gathered. A drop as
# shallow is not.
# With `floor_too`, every column that was seen is.
cdef void gather(const Columns* columns, const Strip* strip, bint floor_too,
                 Cells* out) noexcept nogil
# The greatest height (or depth) near a column that is `top` high: a rim is often lower.
cdef float full_height(const Columns* columns, const double* position, float top) noexcept nogil
# UNSEEN_GROUND and BELT_ASSUMED_FLAT for a lane through `count` points of the strip's frame. The
# last point's `along` becomes that at which unseen ground begins, if there is any.
cdef uint32_t survey(const Columns* columns, const Strip* strip, float* along, const float* across,
                     int count, float half_width) noexcept nogil
