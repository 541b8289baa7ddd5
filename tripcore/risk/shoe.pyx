"""The shoe's place on the ankle, and its way through a swing."""

from libc.math cimport INFINITY, cosf, fabs, fabsf, sinf

from tripcore.body cimport HAS_FOOT_ROTATIONS, HAS_TOES, LEFT
from tripcore.gait.forecast cimport ACROSS, ALONG, UP
from tripcore.rigid cimport Pose, pose_from
from tripcore.risk.bounds cimport clamp
from tripcore.simd cimport vectorised

cdef float HEEL_SHARE = 0.24        # of the shoe's length, behind the ankle
cdef float USUAL_LENGTH = 0.25      # m
cdef float TIP_PAST_TOE = 0.035     # m from the feed's toe point to the shoe's tip
cdef float MARKER_OFFSET = 0.045    # m from the outer ankle bone to the shoe's centre line
cdef float CENTRES_APART = 0.11     # m between the centre lines in usual walking
cdef float ASKEW = 0.7              # rad, between the shoe and its way
cdef int AVERAGED = 120             # samples


cdef class ShoeFitter:
    def __init__(self, length):
        cdef int foot
        self.length_is_given = length is not None
        self.length = length = length or USUAL_LENGTH
        self.stance_width = CENTRES_APART + MARKER_OFFSET
        for foot in range(2):
            self.shoes[foot].ahead[:] = [(1 - HEEL_SHARE) * length, -HEEL_SHARE * length]
            self.shoes[foot].below = 0.08
            self.shoes[foot].half_width = 0.05
            self.shoes[foot].left_spread = MARKER_OFFSET / 2

    cdef void observe(self, const Forecast* forecast, const Body* body) noexcept nogil:
        """Learn from a foot that lies flat while the other one swings, or the wearer stands."""
        cdef const Swing* planted
        cdef int index
        if forecast.count < 2 or forecast.swings[0].foot == forecast.swings[1].foot:
            return
        for index in range(2):
            planted = &forecast.swings[index]
            if (not planted.under_way and (planted.triggered or forecast.swings[0].under_way)
                    and fabs(body.ankle[planted.foot][2] - planted.origin[2]) < 0.015):
                self.fit(planted, body)

    cdef void fit(self, const Swing* swing, const Body* body) noexcept nogil:
        cdef int foot = swing.foot
        cdef Shoe* shoe = &self.shoes[foot]
        cdef const double* ankle = body.ankle[foot]
        cdef float inward = -1 if foot == LEFT else 1
        cdef float cosine = cosf(swing.yaw[0]), sine = sinf(swing.yaw[0])
        cdef float x = swing.direction[0] * cosine - swing.direction[1] * sine
        cdef float y = swing.direction[1] * cosine + swing.direction[0] * sine
        cdef float toe_x, toe_y, toe_ahead, toe_left, slant
        cdef Pose pose
        self.samples[foot] = min(self.samples[foot] + 1, AVERAGED)
        cdef float gain = <float>1 / self.samples[foot]

        cdef float apart = inward * (
            (body.ankle[1 - foot][1] - ankle[1]) * swing.direction[0]
            - (body.ankle[1 - foot][0] - ankle[0]) * swing.direction[1])
        if not swing.triggered:
            self.stance_width += (apart - self.stance_width) / (self.samples[0] + self.samples[1])
        cdef float heel_left = inward * clamp(
            (self.stance_width - CENTRES_APART) / 2, 0.01, MARKER_OFFSET - 0.005)
        shoe.left_spread = 0.015
        if swing.triggered:  # an exoskeleton sets the feet apart, so their spacing tells nothing
            heel_left, shoe.left_spread = inward * MARKER_OFFSET / 3, MARKER_OFFSET / 2
        cdef float tip_left = heel_left
        cdef float tip_ahead = (1 - HEEL_SHARE) * self.length

        if body.has & HAS_TOES:
            toe_x, toe_y = body.toe[foot][0] - ankle[0], body.toe[foot][1] - ankle[1]
            toe_ahead = clamp(toe_x * x + toe_y * y, 0.09, 0.3)
            toe_left = clamp(toe_y * x - toe_x * y, -0.1, 0.1)
            tip_ahead = max(tip_ahead * self.length_is_given, toe_ahead + TIP_PAST_TOE)
            tip_left = toe_left
            shoe.left_spread = 0.01
            if body.has & HAS_FOOT_ROTATIONS:
                pose = pose_from(ankle, body.foot_rotation[foot])
                slant = clamp(pose.rotation[1][0] * x - pose.rotation[0][0] * y, -0.4, 0.4)
                tip_left = toe_left + slant * (tip_ahead - toe_ahead)
                heel_left = toe_left + slant * (shoe.ahead[HEEL] - toe_ahead)
                shoe.left_spread = 0.005

        shoe.ahead[TOE] += gain * (tip_ahead - shoe.ahead[TOE])
        shoe.left[TOE] += gain * (tip_left - shoe.left[TOE])
        shoe.left[HEEL] += gain * (heel_left - shoe.left[HEEL])
        if 0.05 < swing.origin[2] < 0.13:  # else the feed's floor is not at z = 0
            shoe.below = swing.origin[2]


cdef bint moves_toes_first(const Swing* swing) noexcept nogil:
    return fabsf(swing.yaw[0]) < ASKEW


cdef Shoe shoe_for(const Swing* swing, const Shoe* shoe) noexcept nogil:
    cdef float first = swing.yaw[0], turn = swing.yaw[PATH_POINTS - 1] - first
    cdef float cosine, sine, along, across, right = INFINITY, left = -INFINITY
    cdef Shoe box = shoe[0]
    cdef int stage, edge
    if moves_toes_first(swing) and (
            not swing.triggered
            or 4 * fabsf(turn) * shoe.ahead[TOE] <= swing.path[ALONG][PATH_POINTS - 1]):
        return box
    box.ahead[:] = [0, 0]
    for stage in range(3):
        cosine, sine = cosf(first + turn * stage / 2), sinf(first + turn * stage / 2)
        for edge in range(2):
            along = shoe.ahead[edge] * cosine - shoe.left[edge] * sine
            across = shoe.ahead[edge] * sine + shoe.left[edge] * cosine
            box.ahead[TOE] = max(box.ahead[TOE], along + shoe.half_width * fabsf(sine))
            box.ahead[HEEL] = min(box.ahead[HEEL], along - shoe.half_width * fabsf(sine))
            left = max(left, across + shoe.half_width * fabsf(cosine))
            right = min(right, across - shoe.half_width * fabsf(cosine))
    box.left[:] = [(left + right) / 2, (left + right) / 2]
    box.half_width, box.enclosed = (left - right) / 2, True
    return box


cdef inline float sine_of(float angle) noexcept nogil:
    """Within 0.5% up to a right angle and, unlike libm's, vectorisable."""
    cdef float square = angle * angle
    return angle * (1 + square * (<float>-0.16605 + square * <float>0.00761))


cdef inline float cosine_of(float angle) noexcept nogil:
    cdef float square = angle * angle
    return 1 + square * (<float>-0.4967 + square * <float>0.03705)


cdef vectorised trace_edges(const Swing* swing, const Shoe* shoe, Tracks* out) noexcept nogil:
    cdef Tracks tracks  # a local cannot overlap the inputs
    cdef int edge, point
    cdef float sine, cosine, reach, yaw, turns = not shoe.enclosed
    cdef float lowest = min(swing.path[UP][PATH_POINTS - 1], <float>0)
    for edge in range(2):
        for point in range(PATH_POINTS):
            sine, cosine = sine_of(swing.pitch[point]), cosine_of(swing.pitch[point])
            reach = shoe.ahead[edge] * cosine + shoe.below * sine
            tracks.height[edge][point] = max(
                lowest,
                swing.path[UP][point] + shoe.ahead[edge] * sine + shoe.below * (1 - cosine))
            yaw = turns * swing.yaw[point]
            sine, cosine = sine_of(yaw), cosine_of(yaw)
            tracks.along[edge][point] = (
                swing.path[ALONG][point] + reach * cosine - shoe.left[edge] * sine)
            tracks.across[edge][point] = (
                swing.path[ACROSS][point] + reach * sine + shoe.left[edge] * cosine)
    out[0] = tracks


cdef void trace(const Swing* swing, const Shoe* shoe, Tracks* out) noexcept nogil:
    trace_edges(swing, shoe, out)
