# A forecast as numbered datagrams, and back. Nothing is rounded on the way.
#
# The parts' values, joined, are a Prediction and its Others. Curves are float32 in the core, and
# travel two to a value, the first in the low 32 bits: two finite singles make a finite double.
from libc.stdint cimport uint64_t

from bridge.wire.layouts cimport PART_VALUES, PredictionMessage
from bridge.wire.order cimport StreamOrder
from tripcore.gait.forecast cimport MAX_ALTERNATIVES, MAX_SWINGS, PATH_POINTS, Forecast

cdef enum:
    CURVES = 12                 # path 3, spread 3, pitch, pitch spread, yaw, response 3
    MAX_PARTS = 34
    IN_FLIGHT = 8               # predictions whose parts may arrive mixed together

cdef struct SwingValues:
    double foot, under_way, first_ahead
    double start_in, end_in, toe_off_in, heel_strike_in, landing_in, toe_clearance
    double direction[2]
    double origin[3]
    double landing[3]
    double landing_cov[3][3]
    double curves[CURVES][PATH_POINTS >> 1]

cdef struct Prediction:
    double reasons, count
    SwingValues swings[MAX_SWINGS]

cdef struct Alternative:
    double weight
    SwingValues swing

cdef struct Others:             # they follow the last swing in use
    double count
    Alternative each[MAX_ALTERNATIVES]

cdef union Parts:
    Prediction prediction
    double values[MAX_PARTS][PART_VALUES]

cdef struct Gathering:          # the parts of one prediction so far
    double sequence, time, parts
    uint64_t arrived            # bit i: part i
    Parts joined

cdef struct Assembly:           # all zero at the start
    Gathering gatherings[IN_FLIGHT]
    StreamOrder order


# Returns how many parts hold the forecast.
cdef int take_apart(const Forecast* forecast, Parts* out) noexcept nogil
# Returns an outcome, and writes `out` only when that is DECODED: a newer prediction is whole.
cdef int gather(Assembly* assembly, const PredictionMessage* part, Forecast* out) noexcept nogil
