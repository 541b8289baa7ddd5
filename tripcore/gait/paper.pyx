"""The predictor of Bobek et al. (ERK 2019): one walker, one speed, one duration."""

from libc.math cimport sqrt

from tripcore.body cimport Body
from tripcore.codes cimport LEARNING, STANDING
from tripcore.gait.demonstrations cimport DEMONSTRATIONS, Demonstration, Lesson, fit, tune, tuned
from tripcore.gait.forecast cimport ACROSS, PATH_POINTS, UP, Forecast, Swing
from tripcore.gait.geometry cimport (Frame, covariance_out_of_frame, frame_for, into_frame,
                                     out_of_frame)
from tripcore.gait.history cimport Posture
from tripcore.gait.predictor cimport Predictor
from tripcore.gait.promp cimport BASIS, Primitive, condition, covariance_with, fit_weights
from tripcore.gait.structs cimport array_of, fill
from tripcore.gait.swings cimport (LIFTED, PLANTED, SETTLED, Foot, SwingDetector,
                                   settling_time)

from dataclasses import replace

import numpy as np

from tripcore.gait.basis import PHASES

cdef int END = PATH_POINTS - 1
cdef double SPACING = 0.015     # s between points conditioned on: Σ₀ is tuned for 60 Hz
cdef double PATH_NOISE = 1e-5   # m², Σy
cdef double TOE_OFF = 0.17      # of the way from lift to landing
cdef double LONGEST = 2.0       # s: a longer swing is no demonstration

# The paper follows the ankle alone. A checker that needs a shoe gets this stated curve.
cdef float PITCH[PATH_POINTS]
cdef float PITCH_SPREAD = 0.15
fill(PITCH, sizeof(PITCH), np.radians(
    np.interp(PHASES, [0, 0.17, 0.42, 0.63, 0.8], [-12, -55, -15, 18, 0]), dtype=np.float32))


cdef class PaperPredictor(Predictor):
    cdef SwingDetector detector
    cdef tuple profiles
    cdef unsigned char[:, ::1] memory       # for each profile, its lesson as loaded and as it is
    cdef int current, wanted, profile_count
    cdef Lesson* lesson
    cdef double heading[2]                  # a fading sum of the swings so far
    cdef Frame frames[2]                    # of each foot's swing under way
    cdef Primitive posteriors[2]
    cdef bint following[2]                  # the posterior belongs to the swing under way
    cdef double conditioned_at[2]

    def __init__(self, profiles):
        cdef Lesson* lesson
        self.detector = SwingDetector()
        self.profiles = tuple(profiles)
        self.profile_count = len(self.profiles)
        self.memory = np.zeros((2 * self.profile_count, sizeof(Lesson)), np.uint8)
        for index, profile in enumerate(self.profiles):
            lesson = self.stored(index, True)
            lesson.count = min(len(profile.swings), DEMONSTRATIONS)
            fill(lesson.swings, lesson.count * sizeof(Demonstration), profile.swings[:lesson.count])
            if lesson.count:
                fit(lesson)
            while not tuned(lesson):
                tune(lesson)
            self.stored(index, False)[0] = lesson[0]
        self.lesson = self.stored(0, False)

    def profile(self):
        cdef const Lesson* lesson = self.stored(self.wanted, False)
        rows = array_of(lesson.swings, np.dtype((float, (DEMONSTRATIONS, 2 + 3 * BASIS))))
        return replace(self.profiles[self.wanted], swings=rows[:lesson.count])

    cdef Lesson* stored(self, int index, bint as_loaded) noexcept nogil:
        return <Lesson*>&self.memory[2 * index + as_loaded, 0]

    cdef void observe(self, const Body* body) noexcept nogil:
        cdef Foot* foot
        cdef double point[3]
        cdef int side
        if not self.detector.observe(body):
            return
        for side in range(2):
            foot = &self.detector.feet[side]
            if foot.event == LIFTED:
                self.begin(side)
            elif foot.event == SETTLED:
                self.finish(side)
            if (foot.state != PLANTED and self.following[side]
                    and body.time - self.conditioned_at[side] >= SPACING):
                self.conditioned_at[side] = body.time
                into_frame(&self.frames[side], body.ankle[side], point)
                condition(&self.posteriors[side], self.phase(side), point, self.lesson.noise,
                          &self.posteriors[side])

    cdef void begin(self, int side) noexcept nogil:
        cdef Foot* foot = &self.detector.feet[side]
        cdef const double* heading = self.heading
        cdef Posture start
        self.current, self.lesson = self.wanted, self.stored(self.wanted, False)
        if heading[0] == 0 and heading[1] == 0:
            heading = foot.velocity
        self.detector.history.at(foot.lifted_at, &start)
        self.frames[side] = frame_for(side, start.ankle[side], heading[0], heading[1])
        self.following[side] = self.lesson.ready
        self.posteriors[side] = self.lesson.priors[side]
        self.conditioned_at[side] = foot.lifted_at

    cdef void finish(self, int side) noexcept nogil:
        cdef Foot* foot = &self.detector.feet[side]
        cdef Frame* frame = &self.frames[side]
        cdef double duration = foot.landed_at + settling_time() - foot.lifted_at
        cdef double path[3][PATH_POINTS]
        cdef double point[3]
        cdef Demonstration* swing
        cdef Posture posture
        cdef bint assisted = foot.assisted
        cdef int axis, i
        foot.assisted = False
        for axis in range(2):
            self.heading[axis] *= 0.7
            self.heading[axis] += foot.rest.ankle[side][axis] - frame.origin[axis]
        if self.lesson.count == DEMONSTRATIONS or assisted or not foot.whole or duration > LONGEST:
            return
        if self.lesson.count < 2:  # until now there was hardly a heading
            frame[0] = frame_for(side, frame.origin, self.heading[0], self.heading[1])
        for i in range(PATH_POINTS):
            self.detector.history.at(foot.lifted_at + duration * i / END, &posture)
            into_frame(frame, posture.ankle[side], point)
            for axis in range(3):
                path[axis][i] = point[axis]
        swing = &self.lesson.swings[self.lesson.count]
        swing.side, swing.duration = side, duration
        for axis in range(3):
            fit_weights(path[axis], &swing.weights[axis * BASIS])
        self.lesson.count += 1
        if self.lesson.count == DEMONSTRATIONS:
            fit(self.lesson)

    cdef double phase(self, int side) noexcept nogil:
        cdef double elapsed = self.detector.history.now - self.detector.feet[side].lifted_at
        return min(elapsed / self.lesson.duration, 1)

    cdef void forecast(self, Forecast* out) noexcept nogil:
        cdef const Foot* feet = self.detector.feet
        cdef double swing_time = self.lesson.duration - settling_time(), start_in = 0
        cdef int side, i
        out.time, out.reasons = self.detector.history.now, LEARNING
        out.count = out.others.count = 0
        if not self.lesson.ready or self.detector.history.count == 0:
            return
        if self.detector.standing():
            out.reasons = STANDING
            return
        for side in range(2):
            if feet[side].state != PLANTED and not self.following[side]:
                return
        if self.heading[0] == 0 and self.heading[1] == 0 and feet[0].state == feet[1].state:
            return
        # First the foot that moves, or that lifted first. The other lifts as that one lands.
        if (feet[0].state == PLANTED) == (feet[1].state == PLANTED):
            side = feet[1].lifted_at < feet[0].lifted_at
        else:
            side = feet[0].state == PLANTED
        for i in range(2):
            if feet[side].state != PLANTED:
                start_in = feet[side].lifted_at - out.time
            self.describe(side, start_in, &out.swings[i])
            start_in = max(start_in + swing_time, 0)
            side = 1 - side
        out.count, out.reasons = 2, 0

    cdef void describe(self, int side, double start_in, Swing* swing) noexcept nogil:
        cdef Foot* foot = &self.detector.feet[side]
        cdef const Primitive* primitive = &self.posteriors[side]
        cdef const double* flat = foot.origin.ankle[side]
        cdef const double* heading = self.heading
        cdef Frame frame = self.frames[side]
        cdef double offset[3]
        cdef double row[PATH_POINTS]
        cdef double sign, duration = self.lesson.duration
        cdef int axis, i, target
        swing.foot, swing.under_way, swing.first_ahead = side, foot.state != PLANTED, 0
        swing.triggered, swing.weight = False, 1
        if swing.under_way:
            swing.first_ahead = min(<int>(self.phase(side) * END) + 1, END)
            into_frame(&frame, flat, offset)
        else:
            if heading[0] == 0 and heading[1] == 0:
                heading = self.frames[1 - side].heading
            primitive, flat = &self.lesson.priors[side], foot.rest.ankle[side]
            frame = frame_for(side, flat, heading[0], heading[1])
            # The heel will have risen by the start as far as it sinks by the end.
            frame.origin[UP] -= primitive.path[UP][END]
            into_frame(&frame, flat, offset)
        swing.start_in, swing.end_in = start_in, start_in + duration
        swing.landing_in = swing.heel_strike_in = swing.end_in - settling_time()
        swing.toe_off_in = start_in + TOE_OFF * (duration - settling_time())
        swing.toe_clearance = 0
        swing.direction[:] = [frame.heading[0], frame.heading[1]]
        for axis in range(3):
            swing.origin[axis] = flat[axis]
            swing.landing[axis] = primitive.path[axis][END]
            sign = frame.outward if axis == ACROSS else 1
            target = END // 3 if axis == UP else END
            covariance_with(&self.lesson.priors[side], target, axis, axis, row)
            for i in range(PATH_POINTS):
                swing.path[axis][i] = sign * (primitive.path[axis][i] - offset[axis])
                swing.spread[axis][i] = sqrt(primitive.variance[axis][i] + PATH_NOISE)
                swing.response[axis][i] = row[i] / row[target] if i >= swing.first_ahead else 0
        out_of_frame(&frame, swing.landing, swing.landing)
        covariance_with(primitive, END, 0, ACROSS, row)
        covariance_out_of_frame(&frame, swing.spread[0][END] ** 2, swing.spread[ACROSS][END] ** 2,
                                row[END], swing.spread[UP][END] ** 2, swing.landing_cov)
        for i in range(PATH_POINTS):
            swing.pitch[i], swing.pitch_spread[i], swing.yaw[i] = PITCH[i], PITCH_SPREAD, 0

    cdef void learn(self) noexcept nogil:
        tune(self.lesson)

    cdef void restart(self) noexcept nogil:
        self.detector.restart()
        self.heading[:] = [0, 0]

    cdef void mark_assisted(self, int foot) noexcept nogil:
        self.detector.feet[foot].assisted = True

    cdef void select_profile(self, int index) noexcept nogil:
        if 0 <= index < self.profile_count and index != self.wanted:
            self.wanted = index
            # Swings under way may be the last walker's.
            self.detector.feet[0].whole = self.detector.feet[1].whole = False

    cdef void forget(self) noexcept nogil:
        self.lesson[0] = self.stored(self.current, True)[0]
