"""Cuts the walk into steps."""

from libc.string cimport memcpy

from tripcore.gait.context cimport lead_foot, read_context
from tripcore.gait.course cimport keep_course
from tripcore.gait.geometry cimport into_frame, length
from tripcore.gait.history cimport Posture
from tripcore.gait.shapes cimport measure
from tripcore.gait.swings cimport LANDED, SETTLED, SWINGING, Foot
from tripcore.gait.template cimport KNOT, KNOTS, Knot, absorb, match, read_cues, weigh

cdef double SPACING = 0.015     # s between kept moments
cdef double FIRST_LOOK = 0.06   # s of feed that it takes to see how the feet move
cdef double NOTICE = 0.025      # s after which a landing is noticed, on average
cdef double SHORTEST = 0.25     # s; steps outside these are not learned from
cdef double LONGEST = 1.35
cdef double TIME_WEIGHT = 0.7   # m/s; see Pace
cdef double GLITCH = 0.025      # m off a smooth path; no recorded swing comes near


cdef class StepFollower:
    def __init__(self):
        self.detector = SwingDetector()

    cdef bint observe(self, const Body* body, const Template* usual) noexcept nogil:
        cdef Foot* feet = self.detector.feet
        cdef Step* step
        cdef Frame frame
        cdef int side
        self.settled = NULL
        if not self.detector.observe(body):
            return False
        if self.detector.history.count == 1 or self.detector.standing():
            self.disown()
            self.steps[self.number % STEPS].side = -1  # a first step has no step before it
            self.course.landings = 0
        for side in range(2):
            if feet[side].event == LANDED:
                self.land(side)
            elif feet[side].event == SETTLED:
                self.settle(side)
        self.has_looked = body.time - self.detector.history.first >= FIRST_LOOK
        self.walking = self.has_looked and (
            feet[0].state == SWINGING or feet[1].state == SWINGING
            or feet[0].last.known or feet[1].last.known)
        if not self.walking:
            return True
        self.lead = lead_foot(self.detector)
        step = &self.steps[self.number % STEPS]
        read_context(self.detector, &self.course, self.lead, &frame, &self.context)
        self.moment = &self.spare
        if self.lead == step.side and step.count < MOMENTS and (
                step.count == 0 or body.time - step.moments[step.count - 1].time >= SPACING):
            self.moment = &step.moments[step.count]
            step.count += 1
            step.origin, step.last_swing_time = self.context.origin, self.context.last_swing_time
            memcpy(step.strides, self.context.strides, sizeof(step.strides))
        self.moment.time, self.moment.frame = body.time, frame
        read_cues(&self.context, &self.moment.cues)
        match(usual, self.lead, &self.moment.cues, &self.moment.matched)
        return True

    cdef void land(self, int side) noexcept nogil:
        cdef Step* step = &self.steps[self.number % STEPS]
        cdef Foot* foot = &self.detector.feet[side]
        cdef bint assisted = foot.assisted
        cdef Posture posture
        self.detector.history.at(foot.landed_at, &posture)
        keep_course(&self.course, foot.landed_at, posture.ankle)
        foot.assisted = False
        step.sound = (step.sound and step.side == side and step.count >= 6 and foot.whole
                      and not assisted and SHORTEST < foot.landed_at - step.began_at < LONGEST)
        self.settling[side] = step
        self.number += 1
        step = &self.steps[self.number % STEPS]
        # The step after an assisted one starts from where the exoskeleton put the foot.
        step.side, step.sound, step.began_at, step.count = 1 - side, not assisted, foot.landed_at, 0

    cdef void settle(self, int side) noexcept nogil:
        cdef Step* step = self.settling[side]
        cdef const float* before
        cdef Outcome outcome
        cdef float x, y, stride, size, earlier
        if measure(self.detector, side, &step.swing) > GLITCH:
            # The step under way has the same samples in its context.
            step.sound = self.steps[self.number % STEPS].sound = False
        self.settled = step
        if not step.sound:
            return
        outcome = outcome_of(step, &step.moments[step.count - 1])
        x, y = outcome.landing[0] - step.origin[0], outcome.landing[1] - step.origin[1]
        before = step.strides[0]
        size = length(before[0], before[1]) + 1e-6
        stride = step.swing.chord.length
        step.pace.values[:] = [stride, TIME_WEIGHT * outcome.swing_time]
        step.pace.turn = 0.5 * (x * before[1] - y * before[0]) / size
        # One short step makes two short strides, so it takes three alike to be a new pace.
        earlier = length(step.strides[1][0], step.strides[1][1])
        step.pace.change = (max((stride - size) ** 2, (stride - earlier) ** 2)
                            + (TIME_WEIGHT * (outcome.swing_time - step.last_swing_time)) ** 2)

    cdef void restart(self) noexcept nogil:
        self.detector.restart()
        self.has_looked = self.walking = False

    cdef void disown(self) noexcept nogil:
        cdef int i
        for i in range(STEPS):
            self.steps[i].sound = False


cdef Outcome outcome_of(const Step* step, const Moment* moment) noexcept nogil:
    cdef Outcome outcome
    cdef double spot[3]
    into_frame(&moment.frame, step.swing.landing, spot)
    outcome.landing[:] = [spot[0], spot[1]]
    outcome.landing_in = step.swing.landed_at - moment.time
    outcome.swing_time = step.swing.landed_at - step.swing.lifted_at
    return outcome


cdef float add_to_template(const Step* step, Template* usual) noexcept nogil:
    cdef Knot knots[KNOTS]
    cdef Knot ends[2]
    cdef const Moment* moments = &step.moments[0]
    cdef double time
    cdef float later, weight = weigh(usual, &step.pace)
    cdef int knot, i, k = 0
    for knot in range(KNOTS):
        time = step.began_at + NOTICE + (step.swing.landed_at - step.began_at) * knot / (KNOTS - 1)
        while k < step.count - 2 and moments[k + 1].time < time:
            k += 1
        for i in range(2):
            ends[i].cues = moments[k + i].cues
            ends[i].outcome = outcome_of(step, &moments[k + i])
        later = min(max((time - moments[k].time) / (moments[k + 1].time - moments[k].time), -1), 2)
        for i in range(KNOT):
            (<float*>&knots[knot])[i] = ((1 - later) * (<float*>&ends[0])[i]
                                         + later * (<float*>&ends[1])[i])
    for k in range(step.count):
        knots[0].cues.has_pelvis *= moments[k].cues.has_pelvis
    absorb(usual, step.side, knots, weight)
    return weight
