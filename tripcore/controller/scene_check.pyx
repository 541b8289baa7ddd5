"""Whether the camera moved as its pose says."""

from libc.math cimport INFINITY, atan2f, exp, fabs, fabsf, hypot, sqrt

from tripcore.codes cimport FEED_STUCK, POSE_MISMATCH
from tripcore.controller.landmark_tracks cimport Track, follow, frame_lag, slip
from tripcore.gait.geometry cimport wrapped

cdef struct Rules:              # m, s, rad
    double tilt, rise           # of the camera, that count as motion
    double still                # share of those under which the pose holds still
    double wander               # of a live pose's error, for each unit that the pose has moved
    double smoothing
    double lag                  # of the frames behind the pose, or before it
    double steady               # without motion, after which the feed is believed again
    double travel               # toward a landmark, and
    double travel_noise         # more for each square metre of its range
    float leap, spin            # of the heading, beyond what so many rad/s² can turn a trunk
    double suspicion, blind     # walked, for one to lapse and for a thing to be passed

cdef Rules RULES = Rules(
    tilt=0.021, rise=0.02, still=0.4, wander=2.5, smoothing=0.07, lag=frame_lag(), steady=2,
    travel=0.085, travel_noise=0.02, leap=0.15, spin=40, suspicion=5, blind=1.0)


cdef inline void smooth(Attitude* attitude, const Pose* camera, double gain) noexcept nogil:
    cdef int k
    for k in range(3):
        attitude.values[k] += gain * (camera.rotation[2][k] - attitude.values[k])
    attitude.values[3] += gain * (camera.position[2] - attitude.values[3])


cdef inline double motion(const Attitude* now, const Attitude* before) noexcept nogil:
    """1 is the least that counts."""
    cdef double tilt = 0
    cdef int k
    for k in range(3):
        tilt += (now.values[k] - before.values[k]) ** 2
    return max(sqrt(tilt) / RULES.tilt, fabs(now.values[3] - before.values[3]) / RULES.rise)


cdef class SceneCheck:
    def __cinit__(self):
        self.restart()

    cdef void restart(self) noexcept nogil:
        """A wrong heading outlasts a break in the feed."""
        self.started, self.tracks.count, self.faults = False, 0, self.faults & POSE_MISMATCH
        self.stuck_until = -INFINITY

    cdef void observe(self, double taken, const Pose* fed, const double* belt, const Pose* seen,
                      const float* heading, const Landmarks* landmarks,
                      bint resting) noexcept nogil:
        cdef double elapsed = taken - self.taken, walked = 0
        cdef float angle = atan2f(heading[1], heading[0]), turn
        cdef int nearing = 0, slipping = 0, index
        cdef Track* track
        if not (self.started and 0 < elapsed < RULES.steady):
            self.started, self.tracks.count, elapsed = True, 0, INFINITY
            self.stuck_until = min(self.stuck_until, taken + RULES.steady)
        else:
            walked = hypot(fed.position[0] - self.camera[0], fed.position[1] - self.camera[1])
            turn = fabsf(wrapped(angle - self.heading))
            slipping = turn > RULES.leap + (self.turning + RULES.spin * elapsed / 2) * elapsed
            self.turning = max(turn / elapsed, self.turning * exp(-elapsed / RULES.lag))
        follow(&self.tracks, landmarks, fed.position[0] - self.camera[0],
               fed.position[1] - self.camera[1], elapsed, self.turning)
        self.taken, self.heading = taken, angle
        self.camera[:] = [fed.position[0], fed.position[1]]

        for index in range(self.tracks.count):
            track = &self.tracks.each[index]
            if not resting or track.last.may_move or not track.last.faced:
                track.approach = track.mean_approach = 0
            elif track.mean_approach > RULES.travel + RULES.travel_noise * track.last.range ** 2:
                track.approach = track.mean_approach = 0
                nearing += 1
            slipping += slip(track, fed.position, self.turning)
        if self.sways(taken, elapsed, fed, belt, seen) or nearing:
            self.stuck_until = taken + RULES.steady

        walked *= not resting
        self.suspected_for = (RULES.suspicion if slipping > 0 else 0 if slipping < 0
                              else self.suspected_for - walked)
        self.in_view_for = RULES.blind if landmarks.count else self.in_view_for - walked
        self.faults = (FEED_STUCK * (taken < self.stuck_until)
                       | POSE_MISMATCH * (self.suspected_for > 0 and self.in_view_for > 0))

    cdef bint sways(self, double taken, double elapsed, const Pose* fed, const double* belt,
                    const Pose* seen) noexcept nogil:
        cdef double gain = 1 - exp(-elapsed / RULES.smoothing)
        # A pose that travels is alive, and may come to a ramp. A belt's travel shows nothing.
        cdef double[2] place = [fed.position[0] - belt[0], fed.position[1] - belt[1]]
        cdef double gone = hypot(place[0] - self.place_before[0],
                                 place[1] - self.place_before[1]) / RULES.travel
        smooth(&self.fed, fed, gain)
        smooth(&self.seen, seen, gain)
        self.fed_motion = max(self.fed_motion, motion(&self.fed, &self.fed_before), gone)
        if gain == 1 or self.fed_motion > RULES.still:
            self.fed_before, self.fed_moved_at, self.fed_motion = self.fed, taken, 0
            self.place_before = place
        if taken - self.fed_moved_at <= RULES.lag:
            self.seen_before = self.seen
        if motion(&self.seen, &self.seen_before) < 1 + RULES.wander * self.fed_motion:
            self.swaying_since = taken
        elif taken - self.swaying_since > RULES.lag:
            self.seen_before = self.seen
            return True
        return False
