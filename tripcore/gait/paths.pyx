"""Turns a predicted landing into a Swing."""

from libc.math cimport copysign, fabs, pi, sqrtf

from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_TOES
from tripcore.gait.forecast cimport ACROSS, ALONG, PATH_POINTS, UP
from tripcore.gait.geometry cimport (Frame, covariance_out_of_frame, distance, frame_for,
                                     into_frame)
from tripcore.gait.history cimport Posture
from tripcore.gait.promp cimport condition, covariance_with
from tripcore.gait.shapes cimport (CHANNELS, PITCH, YAW, Chord, Shape, expect, flattening_time,
                                   shoe_angles, trace)
from tripcore.gait.swings cimport PLANTED, Foot
from tripcore.simd cimport vectorised

cdef enum:
    END = PATH_POINTS - 1
    REACTION = 3                    # path points in which a foot can be lifted

cdef double NOISE = 0.002 ** 2      # m², of the ankle about the fitted path
cdef float FLOOR = 0.002 ** 2       # m², the least variance of a path
cdef float LOOK_BACK = 2.5          # path points
cdef float STRAYING = 0.5           # variance added for each variance that a swing is off
cdef float UNUSUAL = 1.5            # variance of an unusual step, against a stranger's usual one
cdef float SIDEWAYS = 0.7           # of the other ankle's offset, to how far it is beyond the chord
cdef float SHOE_REACH = 0.12        # of the phase, over which a shoe's odd angle lasts

cdef struct Curves:                 # in the chord's frame; ALONG is a share of the chord
    float mean[CHANNELS][PATH_POINTS]
    float variance[CHANNELS][PATH_POINTS]
    float share[PATH_POINTS]        # of a change in the landing spot that each point takes
    float lift[PATH_POINTS]         # the response to more height


cdef inline float read(const float* curve, float place) noexcept nogil:
    cdef int point = min(<int>place, END - 1)
    return curve[point] + (place - point) * (curve[point + 1] - curve[point])


cdef class PathMaker:
    cdef void make(self, const Style* style, int side, const Swing* before, const double* other,
                   const Landing* landing, Swing* swing) noexcept nogil:
        cdef Foot* foot = &self.detector.feet[side]
        cdef double now = self.detector.history.now, lifted_at
        cdef const double* flat = foot.rest.ankle[side]
        cdef double beside[3]
        cdef float length, swing_time, scale, place = 0
        cdef Curves curves
        cdef Chord chord
        cdef Shape shape
        cdef Frame frame
        cdef int channel, i
        swing.foot, swing.under_way = side, foot.state != PLANTED and before == NULL
        if foot.state != PLANTED:
            flat = foot.origin.ankle[side]
        if before != NULL:
            flat = before.landing
        swing.origin[:] = [flat[0], flat[1], flat[2]]
        lifted_at = max(landing.time - landing.swing_time, now)
        if swing.under_way:
            lifted_at = foot.lifted_at
        swing_time = max(landing.time - lifted_at, 0.15)
        length = max(distance(landing.spot, swing.origin), 0.05)
        frame = frame_for(side, swing.origin, landing.spot[0] - swing.origin[0],
                          landing.spot[1] - swing.origin[1])

        into_frame(&frame, other, beside)
        chord = Chord(length, swing_time, landing.rise, beside[ACROSS])
        expect(self.shapes, style, side, &chord, &shape)
        trace(&shape, curves.mean)
        # A side step runs along the line between the ankles, which the shoes point across.
        if fabs(beside[ACROSS]) < SIDEWAYS * (max(-beside[ALONG], beside[ALONG] - length) - 0.05):
            for i in range(PATH_POINTS):
                curves.mean[YAW][i] = copysign(pi / 2, beside[ALONG])
        for channel in range(CHANNELS):
            scale = max(1 + style.scatter[channel], 0.05)
            scale += (UNUSUAL - scale) * landing.doubt ** 2
            for i in range(PATH_POINTS):
                curves.variance[channel][i] = scale * self.shapes.variance[channel][i]
        swing.first_ahead, swing.triggered, swing.weight = 0, False, 1
        swing.toe_clearance = shape.toe_clearance
        swing.start_in, swing.landing_in = lifted_at - now, lifted_at + swing_time - now
        swing.end_in = swing.landing_in + flattening_time()
        swing.toe_off_in = swing.start_in + shape.toe_off * swing_time
        swing.heel_strike_in = swing.landing_in + shape.heel_strike
        if swing.under_way:
            place = min(END * swing.start_in / (swing.start_in - swing.end_in), END)
            swing.first_ahead = min(<int>place + 1, END)
            follow_ankle(self, &frame, length, place, &curves, swing)
            if self.detector.history.has & (HAS_TOES | HAS_FOOT_ROTATIONS):
                follow_shoe(self.detector, side, &frame, place, &curves)
        respond(&self.posterior if swing.under_way else &self.deviations, place, swing, &curves)
        write(&curves, &frame, length, before, landing, swing)


cdef void follow_ankle(PathMaker maker, const Frame* frame, float length, float place,
                       Curves* curves, Swing* swing) noexcept nogil:
    """Condition on where the ankle was a moment ago and where it is, which gives its course too."""
    cdef double now = maker.detector.history.now
    cdef double spacing = (swing.end_in - swing.start_in) / END
    cdef double seen[3]
    cdef float[2] places = [max(place - LOOK_BACK, 0), place]
    cdef float scale, change
    cdef Posture posture
    cdef int axis, i
    for i in range(2):
        maker.detector.history.at(now - (place - places[i]) * spacing, &posture)
        into_frame(frame, posture.ankle[swing.foot], seen)
        seen[ALONG] /= length
        for axis in range(3):
            seen[axis] -= read(curves.mean[axis], places[i])
        condition(&maker.posterior if i else &maker.deviations, places[i] / END, seen, NOISE,
                  &maker.posterior)
    for axis in range(3):
        # A swing that has already strayed is no usual one, and may stray further.
        scale = seen[axis] ** 2 / maker.deviations.variance[axis][<int>place]
        scale = min(STRAYING * scale, 4)
        for i in range(PATH_POINTS):
            curves.mean[axis][i] += <float>maker.posterior.path[axis][i]
            curves.variance[axis][i] = <float>maker.posterior.variance[axis][i] * (
                scale + curves.variance[axis][i] / <float>maker.deviations.variance[axis][i])
    # Only what is beyond a walker's own variation raises the toe with it.
    change = maker.posterior.path[UP][END // 2]
    swing.toe_clearance += change * change * change / (change * change + 0.02 ** 2)


cdef void follow_shoe(SwingDetector detector, int side, const Frame* frame, float place,
                      Curves* curves) noexcept nogil:
    """Condition pitch and yaw on the shoe as it is, by a correlation that falls with the phase."""
    cdef double seen[2]
    cdef float surprise, correlation
    cdef int channel, i
    shoe_angles(detector.history.newest(), &detector.feet[side].origin, side,
                detector.history.has, frame, &seen[0], &seen[1])
    for channel in range(PITCH, YAW + 1 if detector.history.has & HAS_FOOT_ROTATIONS else YAW):
        surprise = seen[channel - PITCH] - read(curves.mean[channel], place)
        for i in range(PATH_POINTS):
            correlation = 1 / (1 + ((i - place) / (END * SHOE_REACH)) ** 2)
            curves.mean[channel][i] += correlation * surprise
            curves.variance[channel][i] *= 1 - <float>0.9 * correlation * correlation


cdef vectorised respond(const Primitive* primitive, float place, const Swing* swing,
                        Curves* curves) noexcept nogil:
    """A step over something is high from a quarter of the way to four fifths: two via points."""
    cdef double rows[2][PATH_POINTS]
    cdef float done = read(curves.mean[ALONG], place) if swing.under_way else 0
    cdef float rest = 1 / max(curves.mean[ALONG][END] - done, 0.02), lift
    cdef double first = 0, second, both, determinant
    cdef int early = 0, late = 0, i
    for i in range(PATH_POINTS):
        curves.share[i] = min(max((curves.mean[ALONG][i] - done) * rest, 0), 1)
        early += curves.mean[ALONG][i] < <float>0.25
        late += curves.mean[ALONG][i] < <float>0.8
    early = max(early, swing.first_ahead + REACTION)
    late = min(max(late, early), END * 3 // 4)
    covariance_with(primitive, late, UP, UP, rows[1])
    second = 1 / rows[1][late] if swing.first_ahead < late else 0
    covariance_with(primitive, min(early, late), UP, UP, rows[0])
    if early + REACTION <= late:
        both = rows[0][late]
        determinant = rows[0][early] * rows[1][late] - both * both
        first, second = (rows[1][late] - both) / determinant, (rows[0][early] - both) / determinant
    lift = first * rows[0][END] + second * rows[1][END]  # the foot still comes down to the floor
    for i in range(PATH_POINTS):
        curves.lift[i] = <float>(first * rows[0][i] + second * rows[1][i]) - lift * curves.share[i]
        curves.lift[i] = min(max(curves.lift[i], 0), 1)
    for i in range(swing.first_ahead):
        curves.share[i] = curves.lift[i] = 0
    curves.share[END], curves.lift[END] = 1, 0


cdef inline void on_chord(const Swing* swing, const Frame* frame, float* out) noexcept nogil:
    """The variances of its landing."""
    cdef double x = frame.heading[0], y = frame.heading[1]
    out[ALONG] = (x * x * swing.landing_cov[0][0] + 2 * x * y * swing.landing_cov[0][1]
                  + y * y * swing.landing_cov[1][1])
    out[ACROSS] = swing.landing_cov[0][0] + swing.landing_cov[1][1] - out[ALONG]


cdef vectorised write(const Curves* curves, const Frame* frame, float length,
                      const Swing* before, const Landing* landing, Swing* swing) noexcept nogil:
    cdef float[3] start = [FLOOR, FLOOR, FLOOR]
    cdef float[3] end = [FLOOR, FLOOR, FLOOR]
    cdef float[3] scales = [length, frame.outward, 1]
    cdef float outward = frame.outward, share
    cdef Frame axes = frame_for(0, swing.origin, landing.heading[0], landing.heading[1])
    cdef int axis, i
    covariance_out_of_frame(&axes, landing.variance[0], landing.variance[1], 0,
                            landing.variance[2], swing.landing_cov)
    # A foot that may land higher is not thereby safer, so the path's height does not share that.
    on_chord(swing, frame, end)
    if before != NULL:
        on_chord(before, frame, start)
    for axis in range(3):
        for i in range(PATH_POINTS):
            swing.path[axis][i] = scales[axis] * curves.mean[axis][i]
            # A foot chooses its side late: until then the shape's own variance covers it.
            share = curves.share[i] * (curves.share[i] if axis == ACROSS else 1)
            swing.spread[axis][i] = sqrtf(
                scales[axis] ** 2 * curves.variance[axis][i] + start[axis]
                + share * share * (end[axis] - start[axis]))
    for i in range(PATH_POINTS):
        swing.pitch[i], swing.yaw[i] = curves.mean[PITCH][i], outward * curves.mean[YAW][i]
        swing.pitch_spread[i] = sqrtf(curves.variance[PITCH][i])
        swing.response[ALONG][i] = swing.response[ACROSS][i] = curves.share[i]
        swing.response[UP][i] = curves.lift[i]
    swing.direction[:] = [frame.heading[0], frame.heading[1]]
    swing.landing[:] = [landing.spot[0], landing.spot[1], swing.origin[2] + landing.rise]
