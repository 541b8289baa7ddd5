# The ground ahead: the next step, flight or ramp along the wearer's heading.
#
# An edge counts when the level beyond it would hold a foot and is wider than a box. Edges that
# follow each other at a foot's length, with like rises, are stairs.
from libc.stdint cimport int32_t

from tripcore.terrain.columns cimport Columns
from tripcore.terrain.ramps cimport Ramps

cdef enum:                      # Ground.kind; codes.py has the same values
    UNKNOWN_GROUND = 0
    LEVEL = 1
    STEP_UP = 2                 # each way down is one more
    STAIRS_UP = 4
    RAMP_UP = 6

cdef struct Ground:             # m; negative going down; 0 where the kind has no such value
    int32_t kind
    double distance             # along the heading, from the toe to the edge or the ramp's start
    double rise, run, slope

cdef struct Ahead:              # the same, fixed to the ground frame
    Ground ground
    double edge[2]              # a point of it
    float normal[2]             # unit vector to its far side; 0 where there is none


cdef Ahead look_ahead(const Columns* columns, Ramps ramps, const double* toe,
                      const float* heading) noexcept nogil


cdef inline Ground seen_from(const Ahead* ahead, const double* toe,
                             const float* heading) noexcept nogil:
    cdef Ground ground = ahead.ground
    cdef double facing = heading[0] * ahead.normal[0] + heading[1] * ahead.normal[1]
    ground.distance = max(((ahead.edge[0] - toe[0]) * ahead.normal[0]
                           + (ahead.edge[1] - toe[1]) * ahead.normal[1]) / max(facing, 0.5), 0)
    return ground


cdef inline bint has_edges(const Ground* ground) noexcept nogil:
    return STEP_UP <= ground.kind < RAMP_UP


# Zeros would pass for measurements: this makes NaN of the values that its kind does not have.
cdef void blank_absent(Ground* ground) noexcept nogil
