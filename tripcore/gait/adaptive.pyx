"""The default predictor: anyone's steps from the first, and better as it learns the walker.

A sample goes through steps (context and habit), outlook (landings) and paths (whole swings).
"""

from libc.math cimport INFINITY, NAN, isfinite

from tripcore.body cimport Body
from tripcore.codes cimport GAIT_UNPREDICTABLE, LEARNING, STANDING
from tripcore.gait.forecast cimport MAX_SWINGS, Forecast
from tripcore.gait.geometry cimport distance, into_frame
from tripcore.gait.learner cimport Learner, learn_slice, prepare
from tripcore.gait.model cimport Learned, Prior, Walker
from tripcore.gait.oddities cimport Oddities, is_odd
from tripcore.gait.outlook cimport Landing, look_ahead
from tripcore.gait.paths cimport PathMaker
from tripcore.gait.predictor cimport Predictor
from tripcore.gait.promp cimport WEIGHTS, load
from tripcore.gait.rhythm cimport Rhythm, follow_rhythm
from tripcore.gait.shapes cimport flattening_time
from tripcore.gait.steps cimport Moment, Step, StepFollower
from tripcore.gait.structs cimport array_of, fill
from tripcore.gait.swings cimport LANDED, SETTLING, Foot

from dataclasses import replace

import numpy as np

from tripcore.gait.layouts import LEARNED
from tripcore.gait.profile import shipped_prior

cdef float SHOCKING = 12        # squared standard deviations of a miss that widen the next steps


cdef inline bint is_finite(const Landing* last) noexcept nogil:
    """The last landing is the sum of all. Only a damaged profile can fail this."""
    return isfinite(last.spot[0] + last.spot[1] + last.time + last.swing_time + last.doubt
                    + last.variance[0] + last.variance[1])


cdef class AdaptivePredictor(Predictor):
    cdef StepFollower follower
    cdef PathMaker paths
    cdef object prior_memory, walker_memory
    cdef const Prior* prior
    cdef Landing landings[MAX_SWINGS]
    cdef Landing latest[2]          # each foot's as last predicted while it led
    cdef float shock
    cdef Oddities oddities
    cdef bint odd
    cdef Rhythm rhythm
    cdef Learner learner

    cdef tuple profiles
    cdef int profile_count, current, wanted
    cdef Walker* loaded             # one for each profile, as given
    cdef Walker* walkers            # ... and as they are now
    cdef Walker* walker             # the current one
    cdef Walker* at_last_pause      # the current one when the wearer could last have changed
    cdef bint paused, first_is_stranger

    def __init__(self, profiles):
        cdef unsigned char[::1] memory
        self.profiles = tuple(profiles)
        self.profile_count = len(self.profiles)
        self.first_is_stranger = self.profiles[0].learned is None
        prior = self.profiles[0].prior
        prior = shipped_prior() if prior is None else prior
        memory = self.prior_memory = aligned(sizeof(Prior))
        fill(&memory[0], sizeof(Prior), prior)
        self.prior = <Prior*>&memory[0]
        self.follower = StepFollower()
        self.paths = PathMaker()
        self.paths.detector, self.paths.shapes = self.follower.detector, &self.prior.shapes
        load(&self.paths.deviations, np.zeros(WEIGHTS), prior["weight_covariance"])

        memory = self.walker_memory = aligned((2 * self.profile_count + 1) * sizeof(Walker))
        self.walker = self.walkers = <Walker*>&memory[0]
        self.loaded = self.walkers + self.profile_count
        self.at_last_pause = self.loaded + self.profile_count
        for index, profile in enumerate(self.profiles):
            if profile.learned is not None:
                fill(&self.loaded[index].learned, sizeof(Learned), profile.learned)
            prepare(self.prior, &self.loaded[index])
            self.walkers[index] = self.loaded[index]
        self.at_last_pause[0] = self.walker[0]
        self.restart()

    def profile(self):
        return replace(self.profiles[self.wanted],
                       learned=array_of(&self.walkers[self.wanted].learned, LEARNED))

    cdef void observe(self, const Body* body) noexcept nogil:
        cdef Foot* feet = self.follower.detector.feet
        cdef int side
        if not self.follower.observe(body, &self.walker.learned.habit):
            return
        if self.follower.detector.history.count == 1 and self.rhythm.holds:
            self.rhythm.beat = body.time  # a gap may have hidden a landing
        follow_rhythm(&self.rhythm, feet, body.ankle, body.time, self.follower.detector.standing())
        self.odd = is_odd(&self.oddities, self.follower)
        if self.odd:
            self.follower.disown()
        for side in range(2):
            if feet[side].event == LANDED:
                self.note_landing(side)
        if self.follower.settled != NULL:
            self.learner.step, self.learner.slice = self.follower.settled, 0
        if self.follower.walking:
            self.paused = False
            look_ahead(self.prior, self.walker, self.follower.moment, self.shock,
                       feet[self.follower.lead].assisted, self.landings)
            self.odd |= not is_finite(&self.landings[MAX_SWINGS - 1])
            self.latest[self.follower.lead] = self.landings[0]
            self.latest[1 - self.follower.lead].doubt = self.landings[0].doubt
        elif not self.paused:
            self.paused, self.shock = True, 0
            self.at_last_pause[0] = self.walker[0]
        if self.wanted != self.current and (
                self.paused or feet[0].event == LANDED or feet[1].event == LANDED):
            self.switch_profile()

    cdef void note_landing(self, int side) noexcept nogil:
        cdef Landing* landing = &self.latest[side]
        cdef const double* ankle = self.follower.detector.history.newest().ankle[side]
        cdef const Step* step = self.follower.settling[side]
        cdef const Moment* early = &step.moments[step.count // 3]
        cdef double point[3]
        cdef float miss
        landing.time = self.follower.detector.feet[side].landed_at
        if distance(landing.spot, ankle) > 0.12:  # it came down unforeseen, or out of turn
            landing.spot[:] = [ankle[0], ankle[1]]
            landing.heading[:], landing.variance[:] = [1, 0], [0.03 ** 2, 0.03 ** 2]
        self.shock *= 0.25
        if step.count and step.side == side:
            into_frame(&early.frame, [landing.spot[0], landing.spot[1], 0], point)
            miss = (point[0] - early.landing[0]) ** 2 + (point[1] - early.landing[1]) ** 2
            miss -= SHOCKING * (early.variance[0] + early.variance[1]) / 2
            self.shock = max(self.shock, 0.1 * miss)

    cdef void forecast(self, Forecast* out) noexcept nogil:
        cdef Foot* feet = self.follower.detector.feet
        cdef const Landing* before[2]
        cdef int lead = self.follower.lead, side, i
        out.time, out.count, out.reasons = self.follower.detector.history.now, 0, 0
        if not self.follower.has_looked:
            out.reasons = LEARNING
        elif not (self.follower.walking and self.rhythm.holds):
            out.reasons = STANDING
        elif self.odd:
            out.reasons = GAIT_UNPREDICTABLE
        if out.reasons:
            return
        for i in range(2):
            side = (lead + i) % 2
            before[side] = NULL
            if feet[side].state == SETTLING:
                before[side] = &self.latest[side]
                if out.time < feet[side].landed_at + flattening_time():
                    self.add_swing(side, NULL, before[side], out)
        for i in range(MAX_SWINGS - out.count):
            side = (lead + i) % 2
            self.add_swing(side, before[side], &self.landings[i], out)
            before[side] = &self.landings[i]

    cdef void add_swing(self, int side, const Landing* before, const Landing* landing,
                        Forecast* out) noexcept nogil:
        self.paths.make(&self.walker.learned.style, side, before, landing, &out.swings[out.count])
        out.count += 1

    cdef void learn(self) noexcept nogil:
        learn_slice(&self.learner, self.prior, self.walker)

    cdef void restart(self) noexcept nogil:
        self.follower.restart()
        self.rhythm = Rhythm(holds=False, lapses=1, passed=False, beat=NAN)
        self.odd, self.oddities.flight, self.oddities.held_until = False, 0, -INFINITY

    cdef void mark_assisted(self, int foot) noexcept nogil:
        if self.follower.detector.feet[foot].state != SETTLING:
            self.follower.detector.feet[foot].assisted = True

    cdef void select_profile(self, int index) noexcept nogil:
        if 0 <= index < self.profile_count:
            self.wanted = index

    cdef void switch_profile(self) noexcept nogil:
        # Nobody swaps the exoskeleton in mid-walk: the steps since the last pause were the new
        # walker's, and must not stay in the old one's profile.
        self.walker[0] = self.at_last_pause[0]
        self.follower.disown()
        self.current, self.walker = self.wanted, &self.walkers[self.wanted]
        if self.current == 0 and self.first_is_stranger:  # no two strangers are alike
            self.walker[0] = self.loaded[0]
        self.at_last_pause[0] = self.walker[0]

    cdef void forget(self) noexcept nogil:
        self.follower.disown()
        self.walker[0] = self.at_last_pause[0] = self.loaded[self.current]


def aligned(size):
    """Zeroed bytes that start on a cache line."""
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64:][:size]
