"""Describes a step by numbers that do not depend on its sampling rate or on how it was cut."""

from libc.math cimport M_PI, fabs, isfinite, log, sin
from libc.stdint cimport int64_t, uint8_t

import numpy as np

cdef enum:
    BINS = 28

cdef enum:                          # steps.py has these in words
    SOUND, NOT_FINITE, FLAT, NEGATIVE, CLIPPED, TOO_SHORT, TOO_LONG, PARTIAL, JAGGED

cdef double CONTACT = 0.05          # of the peak: where stance starts and ends
cdef double RAMP = 0.01             # s in which the force falls to zero beyond the samples given
cdef double SHORTEST = 0.2, LONGEST = 3.0   # s of stance

# Bins are narrow at heel strike and push-off, where the force changes quickly.
cdef double[BINS + 1] edges
for _edge in range(BINS + 1):
    edges[_edge] = _edge / <double>BINS - 0.7 * sin(2 * M_PI * _edge / BINS) / (2 * M_PI)
BIN_EDGES = np.array(edges)


cdef struct Curve:                  # straight lines through the samples, read from left to right
    const float* force
    Py_ssize_t count
    double ramp                     # samples
    Py_ssize_t knot                 # the last one passed; -1 and `count` are the ramps' feet
    double area                     # up to that knot


cdef inline double knot_time(const Curve* curve, Py_ssize_t knot) noexcept nogil:
    if knot < 0:
        return -curve.ramp
    return knot if knot < curve.count else curve.count - 1 + curve.ramp


cdef inline double knot_force(const Curve* curve, Py_ssize_t knot) noexcept nogil:
    return curve.force[knot] if 0 <= knot < curve.count else 0


cdef inline double crossing(const Curve* curve, Py_ssize_t above, Py_ssize_t below,
                            double level) noexcept nogil:
    cdef double high = knot_force(curve, above), time = knot_time(curve, above)
    return time + (knot_time(curve, below) - time) * (high - level) / (
        high - knot_force(curve, below))


cdef inline double area_until(Curve* curve, double time) noexcept nogil:
    cdef double start, width, force, rise
    while True:
        start = knot_time(curve, curve.knot)
        width = knot_time(curve, curve.knot + 1) - start
        force = knot_force(curve, curve.knot)
        rise = knot_force(curve, curve.knot + 1) - force
        if time <= start + width or curve.knot == curve.count - 1:
            return curve.area + (time - start) * (force + 0.5 * rise * (time - start) / width)
        curve.area += width * (force + 0.5 * rise)
        curve.knot += 1


cdef bint is_clipped(const float* force, Py_ssize_t count, double peak) noexcept nogil:
    """A coarse sensor also repeats its highest value, but then the next one down about as often."""
    cdef Py_ssize_t i, at_peak = 0, at_next = 0
    cdef double next_down = 0
    for i in range(count):
        at_peak += force[i] == peak
    if at_peak <= max(3, 0.08 * (count - 1)):
        return False
    for i in range(count):
        if next_down < force[i] < peak:
            next_down, at_next = force[i], 0
        at_next += force[i] == next_down
    return at_peak > 3 * at_next


cdef int describe_step(const float* force, Py_ssize_t count, double rate,
                       double* out) noexcept nogil:
    cdef Py_ssize_t i, first = 0, last = count - 1
    cdef double peak = force[0], lowest = force[0], total = 0, travel = 0
    for i in range(count):
        peak, lowest, total = max(peak, force[i]), min(lowest, force[i]), total + force[i]
    if not isfinite(total):
        return NOT_FINITE
    if peak - lowest <= 0.1 * fabs(peak):
        return FLAT
    if lowest < -0.25 * peak:
        return NEGATIVE
    while force[first] <= CONTACT * peak:
        first += 1
    while force[last] <= CONTACT * peak:
        last -= 1
    if is_clipped(force + first, last + 1 - first, peak):
        return CLIPPED

    cdef Curve curve = Curve(force, count, RAMP * rate, first - 1, 0)
    cdef double start = crossing(&curve, first, first - 1, CONTACT * peak)
    cdef double length = crossing(&curve, last, last + 1, CONTACT * peak) - start
    if not SHORTEST * rate <= length <= LONGEST * rate:
        return TOO_SHORT if length < SHORTEST * rate else TOO_LONG
    if max(force[0], force[count - 1]) > 0.9 * peak:
        return PARTIAL

    cdef double[BINS + 1] areas
    for i in range(BINS + 1):
        areas[i] = area_until(&curve, start + edges[i] * length)
    total = areas[BINS] - areas[0]
    if total < 0.2 * peak * length:
        return JAGGED
    out[0], out[1] = log(total / length), log(length / rate)
    for i in range(BINS):
        out[2 + i] = (areas[i + 1] - areas[i]) / (edges[i + 1] - edges[i]) / total
        travel += fabs(out[2 + i] - out[1 + i]) if i else 0
    return JAGGED if travel > 8 else SOUND


def describe(const float[::1] force, const int64_t[::1] offsets, double rate):
    """An outline and a fault (0: none) for each step `force[offsets[i]:offsets[i + 1]]`.

    An outline is the log of the mean force, the log of the stance time, and the force in each bin
    of the stance over the mean force.
    """
    cdef Py_ssize_t i, count = offsets.shape[0] - 1
    outline_array, fault_array = np.zeros((count, BINS + 2)), np.zeros(count, np.uint8)
    cdef double[:, ::1] outlines = outline_array
    cdef uint8_t[::1] faults = fault_array
    with nogil:
        for i in range(count):
            if 0 <= offsets[i] < offsets[i + 1] <= force.shape[0]:
                faults[i] = describe_step(&force[offsets[i]], offsets[i + 1] - offsets[i], rate,
                                          &outlines[i, 0])
            else:
                faults[i] = TOO_SHORT
    return outline_array, fault_array
