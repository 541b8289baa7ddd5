"""The default predictor: anyone's steps from the first, and better as it learns the wearer.

A sample goes through steps (context and template), mixture (landings) and paths (whole swings).
"""

from libc.math cimport INFINITY, NAN, isfinite

from tripcore.body cimport Body
from tripcore.codes cimport GAIT_UNPREDICTABLE, LEARNING, STANDING
from tripcore.gait.forecast cimport MAX_ALTERNATIVES, MAX_SWINGS, Forecast, Swing
from tripcore.gait.geometry cimport distance
from tripcore.gait.mixture cimport (GO_ON, INPUTS, MANOEUVRES, STEP_HIGH, STOP, Landing, Mixture,
                                    Network, gather_inputs, predict, spread_about)
from tripcore.gait.non_walking cimport NonWalking, is_not_walking
from tripcore.gait.paths cimport PathMaker
from tripcore.gait.predictor cimport Predictor
from tripcore.gait.promp cimport WEIGHTS, load
from tripcore.gait.regression cimport Regression, regress
from tripcore.gait.rhythm cimport Rhythm, follow_rhythm
from tripcore.gait.sample_log cimport SampleLog
from tripcore.gait.shapes cimport Measured, Shapes, flattening_time
from tripcore.gait.steps cimport Moment, StepFollower
from tripcore.gait.structs cimport aligned, fill
from tripcore.gait.swings cimport LANDED, LIFTED, SETTLED, SETTLING, SWINGING, Foot
from tripcore.gait.wearer cimport Ellipse, Lesson, Wearer, hold_share, learn_slice, start_wearer

from dataclasses import replace

import numpy as np

from tripcore.gait import layouts
from tripcore.gait.profile import measured, shipped_prior

cdef struct Prior:
    Network network
    Regression regression
    Shapes shapes

cdef struct Rules:
    double showing              # s in the air, after which a foot can show what it does
    float ruled_out             # share of the straight manoeuvres under which going on fades
    float least_weight          # of an alternative that is worth a path
    double astray[2]            # m, level and up, from the ankle to a landing that was unforeseen
    double tested               # s before a landing at which its ellipse is put to the test

cdef Rules RULES = Rules(showing=0.1, ruled_out=0.1, least_weight=0.15, astray=[0.12, 0.05],
                         tested=0.3)


cdef inline bint is_finite(const Mixture* mixture) noexcept nogil:
    """The last landing is the sum of all. Only a damaged profile can fail this."""
    cdef const Landing* last = &mixture.landings[GO_ON][MAX_SWINGS - 1]
    return isfinite(last.spot[0] + last.spot[1] + last.time + last.swing_time + last.doubt
                    + last.variance[0] + last.variance[1] + mixture.probabilities[GO_ON])


cdef void weigh_risks(const Mixture* mixture, bint shown, float* weights) noexcept nogil:
    """Against the likeliest's. A shorter or higher step counts as going on, until it is seen."""
    cdef const float* chance = mixture.probabilities
    cdef float straight = chance[GO_ON] + chance[STOP] + chance[STEP_HIGH]
    cdef int kind
    for kind in range(MANOEUVRES):
        weights[kind] = chance[kind] / chance[mixture.likeliest]
    if shown:
        straight = min(straight, chance[GO_ON] / RULES.ruled_out)
    weights[GO_ON] = min(straight / chance[mixture.likeliest], 1)
    weights[STEP_HIGH] *= weights[GO_ON] < 1


cdef class AdaptivePredictor(Predictor):
    cdef StepFollower follower
    cdef PathMaker paths
    cdef object prior_memory, wearer_memory
    cdef const Prior* prior
    cdef float inputs[INPUTS]
    cdef Mixture mixture
    cdef Landing latest[2]          # each foot's as last predicted while it led
    cdef Ellipse ellipses[2]        # ... and as given RULES.tested before it landed
    cdef NonWalking signs
    cdef bint odd
    cdef Rhythm rhythm
    cdef Lesson lesson

    cdef tuple profiles
    cdef int profile_count, current, wanted
    cdef Wearer* loaded             # one for each profile, as given
    cdef Wearer* wearers            # ... and as they are now
    cdef Wearer* wearer             # the current one
    cdef Wearer* at_last_pause      # the current one when the wearer could last have changed
    cdef bint paused, first_is_stranger
    cdef SampleLog log

    def __init__(self, profiles):
        cdef unsigned char[::1] memory
        self.profiles = tuple(profiles)
        self.profile_count = len(self.profiles)
        self.first_is_stranger = not len(self.profiles[0].samples)
        prior = self.profiles[0].prior
        prior = shipped_prior() if prior is None else prior
        memory = self.prior_memory = aligned(sizeof(Prior))
        fill(&memory[0], sizeof(Prior), prior)
        self.prior = <Prior*>&memory[0]
        self.follower = StepFollower()
        self.paths = PathMaker()
        self.paths.detector, self.paths.shapes = self.follower.detector, &self.prior.shapes
        load(&self.paths.deviations, np.zeros(WEIGHTS), prior["weight_covariance"])

        self.log = SampleLog(self.profile_count)
        memory = self.wearer_memory = aligned((2 * self.profile_count + 1) * sizeof(Wearer))
        self.wearers = <Wearer*>&memory[0]
        self.loaded = self.wearers + self.profile_count
        self.at_last_pause = self.loaded + self.profile_count
        for index, profile in enumerate(self.profiles):
            self.wearer = &self.loaded[index]
            self.study(profile.samples)
            self.wearers[index] = self.loaded[index]
        self.wearer = self.wearers
        self.at_last_pause[0] = self.wearer[0]
        self.restart()

    def study(self, samples, moments=None, inputs=None, swings=None):
        """Learn the current wearer anew from rows of layouts.SAMPLE.

        To fit a prior, give a row for each sample of layouts.MOMENT, of the network's inputs and of
        layouts.MEASURED, in zeros. They are filled where there is walking, or a swing has settled.
        """
        cdef const unsigned char[::1] source = samples["body"].copy().view(np.uint8)
        cdef const unsigned char[:, :] assisted = samples["assisted"]
        cdef bint surveying = moments is not None
        cdef unsigned char[::1] moment_bytes, swing_bytes
        cdef float[:, ::1] rows = inputs
        cdef Py_ssize_t i
        cdef int side
        if surveying:
            moment_bytes, swing_bytes = moments.view(np.uint8), swings.view(np.uint8)
        start_wearer(&self.prior.regression, self.wearer)
        self.restart()
        for i in range(len(samples)):
            if not self.follow(<const Body*>&source[i * sizeof(Body)]):
                continue
            if surveying and self.follower.walking:
                (<Moment*>&moment_bytes[0])[i] = self.follower.moment[0]
                gather_inputs(&self.follower.context, self.follower.moment, &self.wearer.misses,
                              &rows[i, 0])
            if surveying and self.follower.settled:
                (<Measured*>&swing_bytes[0])[i] = self.follower.settled.swing
            for side in range(2):
                if assisted[i, side]:
                    self.note_assistance(side)
            self.learn()
        while self.lesson.step != NULL and self.lesson.step.sound:
            self.learn()
        self.lesson.step = NULL

    def profile(self):
        profile, rows = self.profiles[self.wanted], self.log.rows_of(self.wanted)
        return replace(profile, samples=measured(profile.samples, rows["body"], rows["assisted"]))

    def usual_step(self):
        """How many steps the wearer's template stands for, and their mean stride in metres."""
        cdef const Wearer* wearer = &self.wearers[self.wanted]
        return wearer.usual.steps[0] + wearer.usual.steps[1], wearer.usual.pace[0]

    cdef bint follow(self, const Body* body) noexcept nogil:
        """All that learning needs of a sample. False if it was skipped."""
        cdef Moment* moment
        if not self.follower.observe(body, &self.wearer.usual):
            return False
        self.odd = is_not_walking(&self.signs, self.follower)
        if self.odd:
            self.follower.disown()
        if self.follower.settled != NULL:
            self.lesson.step, self.lesson.slice = self.follower.settled, 0
        if self.follower.walking:
            moment = self.follower.moment
            regress(self.wearer.slopes, &moment.matched, moment.usual)
        return True

    cdef void observe(self, const Body* body) noexcept nogil:
        cdef Foot* feet = self.follower.detector.feet
        cdef int side
        if not self.follow(body):
            return
        if self.follower.detector.history.count == 1 and self.rhythm.holds:
            self.rhythm.beat = body.time  # a gap may have hidden a landing
        follow_rhythm(&self.rhythm, feet, body.ankle, body.time, self.follower.detector.standing())
        for side in range(2):
            if feet[side].event == LIFTED:
                self.ellipses[side].given = False
            elif feet[side].event == LANDED:
                self.note_landing(side)
            elif feet[side].event == SETTLED and self.ellipses[side].given:
                hold_share(self.wearer, &self.ellipses[side], self.ankle_of(side))
        if self.follower.walking:
            self.paused = False
            if self.rhythm.holds:
                self.log.add(body, self.current)
            gather_inputs(&self.follower.context, self.follower.moment, &self.wearer.misses,
                          self.inputs)
            predict(&self.prior.network, self.inputs, self.follower.moment, &self.mixture)
            self.odd |= not is_finite(&self.mixture)
            self.note_forecast(self.follower.lead, body.time)
        elif not self.paused:
            self.paused, self.at_last_pause[0] = True, self.wearer[0]
            self.log.pause()
        if self.wanted != self.current and (
                self.paused or feet[0].event == LANDED or feet[1].event == LANDED):
            self.switch_profile()

    cdef void note_forecast(self, int side, double now) noexcept nogil:
        cdef Ellipse* ellipse = &self.ellipses[side]
        self.latest[side] = self.mixture.landings[self.mixture.likeliest][0]
        if (self.follower.detector.feet[side].state == SWINGING and self.rhythm.holds
                and not self.odd and not ellipse.given
                and self.latest[side].time < now + RULES.tested):
            ellipse.given, ellipse.centre = True, self.latest[side].spot
            self.spread(0, ellipse.covariance)

    cdef void spread(self, int swing, double[3][3] out) noexcept nogil:
        spread_about(&self.prior.network, &self.mixture, swing, self.wearer.widening, out)

    cdef void note_landing(self, int side) noexcept nogil:
        cdef const Foot* foot = &self.follower.detector.feet[side]
        cdef Landing* landing = &self.latest[side]
        cdef const double* ankle = self.follower.detector.history.newest().ankle[side]
        cdef double rise = ankle[2] - foot.origin.ankle[side][2]
        landing.time = foot.landed_at
        if distance(landing.spot, ankle) > RULES.astray[0]:
            landing.spot[:] = [ankle[0], ankle[1]]
            landing.heading[:], landing.variance[:] = [1, 0], [0.03 ** 2, 0.03 ** 2, 0.03 ** 2]
        if rise < landing.rise - RULES.astray[1]:
            landing.rise = rise

    cdef void forecast(self, Forecast* out) noexcept nogil:
        cdef Foot* feet = self.follower.detector.feet
        cdef const Swing* before[2]
        cdef Swing settling[2]
        cdef float weights[MANOEUVRES]
        cdef int lead = self.follower.lead, side, kind, first, i
        out.time, out.reasons = self.follower.detector.history.now, 0
        out.count = out.others.count = 0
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
                before[side] = &settling[side]
                self.paths.make(&self.wearer.style, side, NULL, self.ankle_of(1 - side),
                                &self.latest[side], &settling[side])
                if out.time < feet[side].landed_at + flattening_time():
                    out.swings[out.count] = settling[side]
                    out.count += 1
        first, out.count = out.count, MAX_SWINGS
        self.lay(self.mixture.likeliest, before, 1, MAX_SWINGS - first, &out.swings[first])
        for i in range(MAX_SWINGS - first):
            self.spread(i, out.swings[first + i].landing_cov)

        weigh_risks(&self.mixture, feet[lead].state == SWINGING
                    and out.time > feet[lead].lifted_at + RULES.showing, weights)
        for kind in range(MANOEUVRES):
            if (kind != self.mixture.likeliest and weights[kind] >= RULES.least_weight
                    and out.others.count + 2 <= MAX_ALTERNATIVES):
                self.lay(kind, before, weights[kind], 2, &out.others.swings[out.others.count])
                out.others.count += 2

    cdef const double* ankle_of(self, int side) noexcept nogil:
        return self.follower.detector.history.newest().ankle[side]

    cdef void lay(self, int kind, const Swing** settling, float weight, int count,
                  Swing* swings) noexcept nogil:
        """The first swings of one manoeuvre."""
        cdef int side, i
        for i in range(count):
            side = (self.follower.lead + i) % 2
            self.paths.make(&self.wearer.style, side, settling[side] if i < 2 else &swings[i - 2],
                            &swings[i - 1].landing[0] if i else self.ankle_of(1 - side),
                            &self.mixture.landings[kind][i], &swings[i])
            swings[i].weight = weight

    cdef void learn(self) noexcept nogil:
        learn_slice(&self.lesson, &self.prior.regression, &self.prior.shapes, self.wearer)

    cdef void restart(self) noexcept nogil:
        self.follower.restart()
        self.rhythm = Rhythm(holds=False, lapses=1, quick=False, passed=False, beat=NAN)
        self.odd, self.signs.flight, self.signs.shown_at = False, 0, -INFINITY

    cdef void mark_assisted(self, int foot) noexcept nogil:
        self.note_assistance(foot)
        self.log.mark_assisted(foot)

    cdef void note_assistance(self, int foot) noexcept nogil:
        if self.follower.detector.feet[foot].state != SETTLING:
            self.follower.detector.feet[foot].assisted = True

    cdef void select_profile(self, int index) noexcept nogil:
        if 0 <= index < self.profile_count:
            self.wanted = index

    cdef void switch_profile(self) noexcept nogil:
        # Nobody swaps the exoskeleton in mid-walk: the steps since the last pause were the new
        # wearer's, and must not stay in the old one's profile.
        self.log.disown()
        self.wearer[0] = self.at_last_pause[0]
        self.follower.disown()
        self.current, self.wearer = self.wanted, &self.wearers[self.wanted]
        if self.current == 0 and self.first_is_stranger:  # no two strangers are alike
            self.forget()
        self.at_last_pause[0] = self.wearer[0]
        self.log.pause()

    cdef void forget(self) noexcept nogil:
        self.follower.disown()
        self.wearer[0] = self.at_last_pause[0] = self.loaded[self.current]
        self.log.forget(self.current)


assert (layouts.MOMENT.itemsize, layouts.MEASURED.itemsize) == (sizeof(Moment), sizeof(Measured))
