"""Turns a footstep into a Swing."""

from libc.math cimport atan2f, sqrtf

from tripcore.body cimport LEFT
from tripcore.gait.forecast cimport ACROSS, ALONG, PATH_POINTS, UP
from tripcore.gait.geometry cimport Frame, covariance_out_of_frame, frame_for, into_frame, wrapped
from tripcore.gait.promp cimport BASIS, WEIGHTS, condition, load
from tripcore.simd cimport vectorised
from tripcore.stepping.footprints cimport ANKLE, sole_rise
from tripcore.stepping.pattern cimport Shape, curve_at

import numpy as np

from tripcore.gait import basis

cdef enum:
    END = PATH_POINTS - 1
    EARLY = END * 45 // 100         # the points between which a swing is in its middle
    LATE = END * 4 // 5

cdef double DEVIATION = 0.03        # m, of a stranger's path in mid-swing, and
cdef double PERSISTENCE = 0.5       # the share of the swing for which it lasts
cdef double NOISE = 0.005 ** 2      # m², of the foot about its path
cdef float BOW = 0.007              # m to the side, from step to step
cdef float SHAPE_SHARE = 0.15       # of the clearance, by which a shape that is only assumed errs
cdef float PITCH_SPREAD = 0.03      # rad
cdef float LEAST = 0.002            # m, of any spread


cdef vectorised stretch(const Footstep* step, const Shape* shape, float yaw,
                        Swing* out) noexcept nogil:
    cdef Footstep own = step[0]  # a local cannot overlap the output
    cdef float outward = 1 if own.foot == LEFT else -1, zero = 0, way, arch, height, from_start
    cdef float top = own.clearance
    # In a shorter step the foot is down sooner.
    cdef float sooner = min(4 * own.spread[ALONG] / max(own.stride, LEAST), <float>1) * top
    cdef float doubt = SHAPE_SHARE * shape.doubt * top, bow = BOW * (1 + shape.doubt)
    cdef int point
    for point in range(PATH_POINTS):
        way, height = shape.progress[point], shape.height[point]
        arch, from_start = 4 * way * (1 - way), own.start_spread * own.start_spread + LEAST * LEAST
        out.path[ALONG][point] = own.stride * way
        out.path[ACROSS][point] = outward * shape.bow[point]
        out.path[UP][point] = top * height + own.rise * way
        out.spread[ALONG][point] = sqrtf(from_start + (own.spread[ALONG] * way) ** 2)
        out.spread[ACROSS][point] = sqrtf(
            from_start + (own.spread[ACROSS] * way) ** 2 + (bow * arch) ** 2)
        out.spread[UP][point] = sqrtf(
            LEAST * LEAST + (own.clearance_spread * height) ** 2 + (doubt * arch) ** 2
            + (sooner * max(2 * way - 1, zero) * height) ** 2)
        out.pitch[point], out.pitch_spread[point] = 0, PITCH_SPREAD
        out.yaw[point] = yaw + own.turn * way
        out.response[ALONG][point] = out.response[ACROSS][point] = way
        out.response[UP][point] = height


cdef class StepPaths:
    def __init__(self):
        phases, projection = basis.PHASES, basis.projection(BASIS)
        arch = DEVIATION * np.sqrt(4 * phases * (1 - phases))
        apart = np.subtract.outer(phases, phases) / PERSISTENCE
        points = np.outer(arch, arch) * np.exp(-apart ** 2)
        load(&self.deviations, np.zeros(WEIGHTS),
             np.kron(np.eye(3), projection @ points @ projection.T))

    cdef void make(self, const Footstep* step, const Pattern* pattern, const Foot* foot,
                   Swing* swing) noexcept nogil:
        cdef Frame frame = frame_for(LEFT, step.start, step.direction[0], step.direction[1])
        cdef double seen[3]
        cdef float sole, highest, change
        cdef int point
        stretch(step, &pattern.shape,
                wrapped(step.yaw - atan2f(step.direction[1], step.direction[0])), swing)
        swing.foot, swing.weight, swing.triggered = step.foot, step.weight, True
        swing.under_way, swing.first_ahead = step.place >= 0, 0
        swing.start_in = swing.toe_off_in = step.start_in
        swing.end_in = swing.landing_in = swing.heel_strike_in = step.start_in + step.duration
        swing.direction, swing.origin = step.direction, step.start
        swing.landing[:] = [step.start[0] + step.stride * step.direction[0],
                            step.start[1] + step.stride * step.direction[1],
                            step.start[2] + step.rise]
        covariance_out_of_frame(&frame, swing.spread[ALONG][END] ** 2,
                                swing.spread[ACROSS][END] ** 2, 0, swing.spread[UP][END] ** 2,
                                swing.landing_cov)
        if swing.under_way:
            swing.first_ahead = min(<int>step.place + 1, END)
            sole = max(sole_rise(foot) - pattern.droop,
                       min(step.rise * curve_at(pattern.shape.progress, step.place), <float>0))
            into_frame(&frame, foot.point[ANKLE], seen)
            seen[:] = [0, seen[ACROSS] - curve_at(swing.path[ACROSS], step.place),
                       sole - curve_at(swing.path[UP], step.place)]
            condition(&self.deviations, step.place / END, seen, NOISE, &self.posterior)
            for point in range(PATH_POINTS):
                # The foot is counted on to go no higher than was expected, or than it has shown.
                highest = max(swing.path[UP][point], sole)
                change = min(<float>self.posterior.path[UP][point], highest - swing.path[UP][point])
                swing.path[UP][point] += change
                swing.path[ACROSS][point] += self.posterior.path[ACROSS][point]
        swing.toe_clearance = max(
            min(swing.path[UP][EARLY] - step.rise * pattern.shape.progress[EARLY],
                swing.path[UP][LATE] - step.rise * pattern.shape.progress[LATE]), <float>0)
