"""Learns the noise that is fixed to the image."""

from libc.math cimport exp, fabsf, hypot
from libc.string cimport memset

from tripcore.simd cimport floats_in, floats_out, vectorised
from tripcore.terrain.relief cimport if_seen, median_of_three
from tripcore.terrain.samples cimport Samples

cdef enum:
    SPOT_REACH = 6      # samples
    WIDE_REACH = 22

cdef float FLOOR_SIGMAS = 6, SPOT_SIGMAS = 30
cdef double TRAIL_GAIN = 0.3
# Metres.
cdef double JITTER = 0.004, LONGEST_PACE = 0.05     # a frame
cdef double FIRST_STRETCH = 0.25, LONGEST_STRETCH = 2.5
cdef double WAVE = 0.03
cdef double STILL_LIKENESS = 0.6, MOVING_LIKENESS = 0.05


cdef vectorised absorb(floats_in heights, floats_in depth, Py_ssize_t count, float gain,
                       float noise, floats_out bias) noexcept nogil:
    cdef float level, own, gate, zero = 0, floor_gate = FLOOR_SIGMAS * noise
    cdef float spot = SPOT_SIGMAS / FLOOR_SIGMAS
    cdef int learn
    cdef Py_ssize_t k
    for k in range(WIDE_REACH, count - WIDE_REACH):
        # What both sides share is a platform or a ramp, not noise.
        level = median_of_three(if_seen(heights[k - WIDE_REACH]), if_seen(heights[k + WIDE_REACH]),
                                zero)
        own, gate = heights[k] - level, floor_gate * depth[k]
        # A spot with floor on both sides may be far off and still be noise.
        learn = ((fabsf(own) < gate)
                 | ((fabsf(own) < spot * gate) & (fabsf(if_seen(heights[k - SPOT_REACH])) < gate)
                    & (fabsf(if_seen(heights[k + SPOT_REACH])) < gate))) & (fabsf(level) < gate)
        bias[k] += gain * own / max(depth[k], <float>0.1) if learn else zero


cdef class FixedPattern:
    cdef void advance(self, Samples samples, const double* camera) noexcept nogil:
        if self.columns != samples.columns or self.rows != samples.rows:
            self.columns, self.rows, self.travelled = samples.columns, samples.rows, 0
            self.trail[:] = [camera[0], camera[1]]
            memset(self.bias, 0, self.columns * self.rows * sizeof(float))
        cdef double x = TRAIL_GAIN * (camera[0] - self.trail[0])
        cdef double y = TRAIL_GAIN * (camera[1] - self.trail[1])
        cdef double pace = min(max(hypot(x, y) - JITTER, 0), LONGEST_PACE)
        self.trail[0] += x
        self.trail[1] += y
        self.travelled += pace
        self.gain = pace / min(FIRST_STRETCH + self.travelled, LONGEST_STRETCH)
        cdef double unlearned = FIRST_STRETCH / (FIRST_STRETCH + self.travelled)
        self.likeness = MOVING_LIKENESS + (STILL_LIKENESS - MOVING_LIKENESS) * max(
            exp(-pace / JITTER), unlearned * exp(-pace / WAVE))

    cdef void learn(self, Samples samples, const float* heights, float noise) noexcept nogil:
        if self.gain > 0:
            absorb(heights, samples.depth, self.columns * self.rows, self.gain, noise, self.bias)
