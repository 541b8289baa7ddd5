"""Whether the camera moved as its pose says."""

from libc.math cimport INFINITY, atan2f, cosf, exp, fabs, fabsf, hypot, hypotf, sinf, sqrt
from libc.string cimport memset

from tripcore.codes cimport FEED_STUCK, POSE_MISMATCH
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
    float same                  # a landmark's range changes by less from frame to frame
    float knock                 # ... and its bearing, even when the camera is knocked
    float slip                  # sideways, and
    float yaw_error             # more for each m of range
    float least_slip, most_slip     # for each m walked: a heading 10 to 45 degrees off
    float proof, stretch        # walked, to clear a suspicion and to anchor a track anew
    double patience             # for a landmark to show again
    float leap, spin            # of the heading, beyond what so many rad/s² can turn a trunk
    float small                 # a wider thing's ends are vague, and a knock leaves it in the way
    int sightings               # in which noise may feign one
    double suspicion, blind     # walked, for one to lapse and for a thing to be passed

cdef Rules RULES = Rules(
    tilt=0.021, rise=0.02, still=0.4, wander=2.5, smoothing=0.07, lag=0.15, steady=2, travel=0.085,
    travel_noise=0.02, same=0.12, knock=0.8, slip=0.04, yaw_error=0.04, least_slip=0.18,
    most_slip=0.8, proof=0.6, stretch=1.2, patience=2,
    small=0.5, sightings=2, leap=0.15, spin=40, suspicion=5, blind=1.0)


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


cdef inline void move_view(Landmark* landmark, float x, float y) noexcept nogil:
    """As it would be seen once the camera has moved by so much."""
    cdef float range_ = landmark.range
    landmark.range = hypotf(range_ * cosf(landmark.nearest_bearing) - x,
                            range_ * sinf(landmark.nearest_bearing) - y)
    landmark.bearing = atan2f(range_ * sinf(landmark.bearing) - y,
                              range_ * cosf(landmark.bearing) - x)


cdef inline bint overlap(const Landmark* one, const Landmark* other) noexcept nogil:
    return fabsf(one.range - other.range) < 3 * RULES.same and (
        fabsf(wrapped(one.bearing - other.bearing)) * max(one.range, other.range)
        < (one.width + other.width) / 2)


cdef inline bint is_known(const Landmark* found, const Track* tracks, int count) noexcept nogil:
    """Noise breaks a wide thing into pieces, which come and go."""
    cdef int index
    for index in range(count):
        if overlap(found, &tracks[index].last):
            return True
    return False


cdef inline bint is_gone(const Landmark* lost, const Landmarks* landmarks) noexcept nogil:
    cdef int index
    for index in range(landmarks.count):
        if overlap(lost, &landmarks.found[index]):
            return False
    return True


cdef inline bint has_jumped(const Track* track, const Landmark* found, float turn,
                            float turning) noexcept nogil:
    """Whether that may be the same thing, or a part of it, as a knocked camera would see it."""
    cdef float further = found.range - track.last.range
    return (track.anchored and track.seen > 2 * RULES.sightings and track.width < RULES.small
            and found.distinct and not track.last.may_move
            and -RULES.same < further < RULES.same + (not found.whole) * track.width / 2
            and found.width < track.width + RULES.same
            and (turn - RULES.lag * turning) * found.range > RULES.slip + track.width / 2)


cdef class SceneCheck:
    def __cinit__(self):
        self.restart()

    cdef void restart(self) noexcept nogil:
        """A wrong heading outlasts a break in the feed."""
        self.started, self.count, self.faults = False, 0, self.faults & POSE_MISMATCH
        self.stuck_until = -INFINITY

    cdef void observe(self, double taken, const Pose* fed, const double* belt, const Pose* seen,
                      const float* heading, const Landmarks* landmarks,
                      bint resting) noexcept nogil:
        cdef double elapsed = taken - self.taken, walked = 0
        cdef float angle = atan2f(heading[1], heading[0]), turn
        cdef int nearing = 0, slipping = 0, vote, index
        cdef Track* track
        if not (self.started and 0 < elapsed < RULES.steady):
            self.started, self.count, elapsed = True, 0, INFINITY
            self.stuck_until = min(self.stuck_until, taken + RULES.steady)
        else:
            walked = hypot(fed.position[0] - self.camera[0], fed.position[1] - self.camera[1])
            turn = fabsf(wrapped(angle - self.heading))
            slipping = turn > RULES.leap + (self.turning + RULES.spin * elapsed / 2) * elapsed
            self.turning = max(turn / elapsed, self.turning * exp(-elapsed / RULES.lag))
        self.follow(landmarks, fed.position, elapsed)
        self.taken, self.heading = taken, angle
        self.camera[:] = [fed.position[0], fed.position[1]]

        for index in range(self.count):
            track = &self.tracks[index]
            if not resting or track.last.may_move or not track.last.faced:
                track.approach = track.mean_approach = 0
            elif track.mean_approach > RULES.travel + RULES.travel_noise * track.last.range ** 2:
                track.approach = track.mean_approach = 0
                nearing += 1
            vote = self.slip(track, fed.position)
            slipping += vote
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

    cdef void follow(self, const Landmarks* landmarks, const double* camera,
                     double elapsed) noexcept nogil:
        """Give each landmark the track that led to it, or a new one."""
        cdef Track[MAX_LANDMARKS] earlier = self.tracks
        cdef int sources[MAX_LANDMARKS]
        cdef bint taken[MAX_LANDMARKS]
        cdef const Landmark* landmark
        cdef const Landmark* last
        cdef Track* track
        cdef float turn, nearest
        cdef int index, old, knocked, earlier_count = self.count
        for old in range(self.count):
            taken[old] = False
            move_view(&earlier[old].last, camera[0] - self.camera[0], camera[1] - self.camera[1])
        for knocked in range(2):
            for index in range(landmarks.count):
                landmark, nearest = &landmarks.found[index], RULES.knock
                if knocked and (sources[index] >= 0 or is_known(landmark, earlier, self.count)):
                    continue
                sources[index] = -1
                for old in range(self.count):
                    last = &earlier[old].last
                    turn = fabsf(wrapped(landmark.bearing - last.bearing))
                    if not taken[old] and turn < nearest and (
                            has_jumped(&earlier[old], landmark, turn, self.turning)
                            and is_gone(last, landmarks) if knocked
                            else fabsf(landmark.range - last.range) < RULES.same
                            and turn * last.range < RULES.same + last.width / 2):
                        sources[index], nearest = old, turn
                if sources[index] >= 0:
                    taken[sources[index]] = True
                    track = &earlier[sources[index]]
                    track.jumped = not track.jumped if knocked else track.jumped + (track.jumped > 0)
        self.count = landmarks.count
        for index in range(self.count):
            track, landmark = &self.tracks[index], &landmarks.found[index]
            memset(track, 0, sizeof(Track))
            if sources[index] >= 0:
                track[0] = earlier[sources[index]]
                track.approach += (track.last.range - landmark.range) * track.last.faced
                track.mean_approach += (track.approach - track.mean_approach) * min(
                    elapsed / RULES.lag, 1)
            track.last, track.missed = landmark[0], 0
            track.seen = min(track.seen + 1, 1000)
        # Noise, or a leg, hides a thing in some frames.
        for old in range(earlier_count):
            track = &earlier[old]
            if (not taken[old] and track.last.distinct and track.missed + elapsed < RULES.patience
                    and self.count < MAX_LANDMARKS):
                track.missed += elapsed
                self.tracks[self.count] = track[0]
                self.count += 1

    cdef int slip(self, Track* track, const double* camera) noexcept nogil:
        """1 if the landmark has slipped, -1 if it has held its place for long enough, or 0."""
        cdef const Landmark* landmark = &track.last
        cdef float cosine = cosf(landmark.bearing), sine = sinf(landmark.bearing)
        cdef double[2] place = [camera[0] + landmark.range * cosine,
                                camera[1] + landmark.range * sine]
        cdef float walked = hypot(camera[0] - track.camera[0], camera[1] - track.camera[1])
        cdef float x = place[0] - track.place[0], y = place[1] - track.place[1]
        cdef float aside = fabsf(y * cosine - x * sine), along = fabsf(x * cosine + y * sine)
        if track.jumped > RULES.sightings:
            track.anchored, track.jumped = False, 0
            return 1
        if track.missed or not landmark.whole:
            return 0
        # A change of width: part of it has come into view, or something has joined it.
        if not (track.anchored and walked < RULES.stretch
                and fabsf(landmark.width - track.width) < RULES.same + track.width / 3):
            track.anchored, track.slipped, track.place = True, 0, place
            track.width = landmark.width
            track.camera[:] = [camera[0], camera[1]]
            track.range, track.bearing = landmark.range, landmark.bearing
            track.turning = self.turning
            return 0
        # A thing's outline changes with the side that it is seen from, and a late frame turns it.
        cdef float allowed = (
            RULES.slip + RULES.yaw_error * (track.range + landmark.range / 2)
            + min(walked / track.range, fabsf(wrapped(landmark.bearing - track.bearing)))
            * landmark.width / 2 + fabsf(landmark.width - track.width) / 2
            + max(landmark.width - RULES.small, 0) / 3
            + RULES.lag / 3 * (track.turning * track.range + self.turning * landmark.range))
        if aside > max(allowed, RULES.least_slip * walked) and along < RULES.same + aside / 2 and (
                not landmark.may_move or aside < RULES.most_slip * walked):
            track.slipped += 1
            if track.slipped > 1:
                track.anchored = False
            return track.slipped > 1
        track.slipped = 0
        return -(walked > RULES.proof and hypotf(aside, along / 2) < RULES.least_slip / 2 * walked)
