"""The next steps, as they will be if no more advice is given."""

from libc.math cimport sqrtf
from libc.string cimport memcpy

from tripcore.gait.forecast cimport ACROSS, ALONG, UP
from tripcore.risk.bounds cimport clamp
from tripcore.risk.shoe cimport trace
from tripcore.risk.strip cimport to_strip
from tripcore.simd cimport vectorised

cdef enum:
    LAST = PATH_POINTS - 1

cdef float DELAY = 0.1              # s that an exoskeleton is taken to need before it acts
cdef float LIFT_TIME = 0.15         # s that it then needs to reach the full clearance
cdef float SETTLING = 0.2           # s before landing, from which the forecast shows the advice
cdef float LONGEST = 3.2            # m of ground that is looked at
cdef float HALF_WIDTH = 0.5


cdef vectorised lay(Step* out, const Swing* swing, const Shoe* shoe, const Strip* strip,
                    const float* origin) noexcept nogil:
    """Stretch `swing` from `origin` to the step's landing."""
    cdef Step step = out[0]  # a local cannot overlap the inputs
    cdef float cosine = (swing.direction[0] * strip.direction[0]
                         + swing.direction[1] * strip.direction[1])
    cdef float sine = (swing.direction[1] * strip.direction[0]
                       - swing.direction[0] * strip.direction[1])
    cdef float x = swing.landing[0] - swing.origin[0], y = swing.landing[1] - swing.origin[1]
    cdef float start_along = origin[0], start_across = origin[1]
    cdef float longer = step.landing[0] - origin[0] - (x * strip.direction[0]
                                                       + y * strip.direction[1])
    cdef float wider = step.landing[1] - origin[1] - (y * strip.direction[0]
                                                      - x * strip.direction[1])
    cdef int edge, point
    trace(swing, shoe, &step.tracks)
    for edge in range(2):
        for point in range(PATH_POINTS):
            x, y = step.tracks.along[edge][point], step.tracks.across[edge][point]
            step.tracks.along[edge][point] = (
                start_along + x * cosine - y * sine + longer * swing.response[ALONG][point])
            step.tracks.across[edge][point] = (
                start_across + x * sine + y * cosine + wider * swing.response[ACROSS][point])
    memcpy(step.response, swing.response, sizeof(step.response))
    # An exoskeleton is told only the height in mid-swing, so no more than an arch is counted on.
    y = (swing.end_in - swing.start_in) / (LAST * max(swing.landing_in - swing.start_in, DELAY))
    for point in range(PATH_POINTS):
        x = point * y
        step.response[UP][point] = clamp(4 * x * (1 - x), 0, step.response[UP][point])
    out[0] = step


cdef void delay_response(Step* step, float duration) noexcept nogil:
    """Advice that is new in mid-swing has only what is left of the swing to act in."""
    cdef float tick = max(duration, <float>0.1) / LAST, done
    cdef int begin = <int>clamp((DELAY - step.start_in) / tick, 0, LAST)
    cdef int axis, point
    for axis in range(2):
        done = min(step.response[axis][begin], <float>0.9)
        for point in range(PATH_POINTS):
            step.response[axis][point] = max(
                <float>0, (step.response[axis][point] - done) / (1 - done))
    for point in range(PATH_POINTS):
        step.response[UP][point] = min(step.response[UP][point],
                                       max(<float>0, (point - begin) * tick / LIFT_TIME))


cdef class Course:
    cdef void remember(self, const Forecast* forecast, int first) noexcept nogil:
        cdef const Swing* swing
        cdef const double* before
        cdef Usual* usual
        cdef float x, y
        cdef int index
        for index in range(first, forecast.count):
            swing = &forecast.swings[index]
            if index > first + 1 and not forecast.swings[first].under_way:
                break
            before = &forecast.swings[1].origin[0]
            if index:
                before = &forecast.swings[index - 1].landing[0]
            usual = &self.usual[swing.foot]
            usual.swing = swing[0]
            x, y = swing.landing[0] - before[0], swing.landing[1] - before[1]
            usual.step[ALONG] = x * swing.direction[0] + y * swing.direction[1]
            usual.step[ACROSS] = y * swing.direction[0] - x * swing.direction[1]

    cdef void lay_strip(self, const Forecast* forecast, int first) noexcept nogil:
        cdef const double* behind = &forecast.swings[first].origin[0]
        cdef const double* ahead = &forecast.swings[first + 1].origin[0]
        cdef float x = self.usual[0].swing.direction[0] + self.usual[1].swing.direction[0]
        cdef float y = self.usual[0].swing.direction[1] + self.usual[1].swing.direction[1]
        cdef float norm = sqrtf(x * x + y * y)
        cdef float place[2]
        if norm < 0.1:  # turning on the spot
            x, y, norm = self.usual[0].swing.direction[0], self.usual[0].swing.direction[1], 1
        self.strip.origin[:] = [(behind[0] + ahead[0]) / 2, (behind[1] + ahead[1]) / 2]
        self.strip.direction[:] = [x / norm, y / norm]
        to_strip(&self.strip, behind, place)
        cdef float stride = self.usual[0].step[ALONG] + self.usual[1].step[ALONG]
        self.strip.along[:] = [place[0], place[0] + min(3 * stride + 0.7, LONGEST)]
        self.strip.across[:] = [-HALF_WIDTH, HALF_WIDTH]

    cdef void lay_steps(self, const Forecast* forecast, int first, const Shoe* shoes,
                        const double* target) noexcept nogil:
        cdef float footprints[STEPS + 2][2]  # the two that are there, then each step's
        cdef const Swing* present = &forecast.swings[first]
        cdef const Swing* swing
        cdef const Usual* usual
        cdef Step* step
        cdef float period = forecast.swings[first + 1].landing_in - present.landing_in
        cdef float x, y
        cdef int index
        to_strip(&self.strip, present.origin, footprints[0])
        to_strip(&self.strip, forecast.swings[first + 1].origin, footprints[1])
        for index in range(STEPS):
            step = &self.steps[index]
            step.foot = present.foot ^ (index & 1)
            usual = &self.usual[step.foot]
            swing = &usual.swing
            step.first = min(max(present.first_ahead, 0), <int>LAST) if index == 0 else 0
            step.start_in = present.start_in + index * period
            step.landing_in = present.landing_in + index * period
            step.length = usual.step[ALONG]

            x = swing.direction[0] * usual.step[ALONG] - swing.direction[1] * usual.step[ACROSS]
            y = swing.direction[1] * usual.step[ALONG] + swing.direction[0] * usual.step[ACROSS]
            step.landing[0] = (footprints[index + 1][0] + x * self.strip.direction[0]
                               + y * self.strip.direction[1])
            step.landing[1] = (footprints[index + 1][1] + y * self.strip.direction[0]
                               - x * self.strip.direction[1])
            if index == 0 and target != NULL:
                to_strip(&self.strip,
                         target if present.landing_in > SETTLING else &present.landing[0],
                         step.landing)
            elif index == 0 and present.under_way:
                swing = present
                to_strip(&self.strip, present.landing, step.landing)
            footprints[index + 2] = step.landing
            lay(step, swing, &shoes[step.foot], &self.strip, footprints[index])
        if target == NULL:
            delay_response(&self.steps[0], present.end_in - present.start_in)
