"""Follows landmarks from frame to frame, and says whether they keep their places."""

from libc.math cimport atan2f, cosf, fabsf, hypot, hypotf, sinf
from libc.string cimport memset

from tripcore.gait.geometry cimport wrapped

cdef struct Rules:              # m, s, rad
    double lag                  # of the frames behind the pose, or before it
    float same                  # a landmark's range changes by less from frame to frame
    float knock                 # ... and its bearing, even when the camera is knocked
    float slip                  # sideways, and
    float yaw_error             # more for each m of range
    float least_slip, most_slip     # for each m walked: a heading 10 to 45 degrees off
    float proof, stretch        # walked, to clear a suspicion and to anchor a track anew
    double patience             # for a landmark to show again
    float small                 # a wider thing's ends are vague, and a knock leaves it in the way
    int sightings               # in which noise may feign one

cdef Rules RULES = Rules(
    lag=frame_lag(), same=0.12, knock=0.8, slip=0.04, yaw_error=0.04, least_slip=0.18,
    most_slip=0.8, proof=0.6, stretch=1.2, patience=2, small=0.5, sightings=2)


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


cdef int source_of(const Landmark* landmark, const Landmarks* landmarks, const Track* tracks,
                   int count, const bint* taken, bint knocked, float turning) noexcept nogil:
    """The nearest free track that may have led to it, smoothly or by a knock; or -1."""
    cdef const Landmark* last
    cdef float turn, nearest = RULES.knock
    cdef int old, source = -1
    cdef bint fits
    for old in range(count):
        last = &tracks[old].last
        turn = fabsf(wrapped(landmark.bearing - last.bearing))
        if taken[old] or not turn < nearest:
            continue
        if knocked:
            fits = has_jumped(&tracks[old], landmark, turn, turning) and is_gone(last, landmarks)
        else:
            fits = (fabsf(landmark.range - last.range) < RULES.same
                    and turn * last.range < RULES.same + last.width / 2)
        if fits:
            source, nearest = old, turn
    return source


cdef void follow(Tracks* tracks, const Landmarks* landmarks, float x, float y, double elapsed,
                 float turning) noexcept nogil:
    cdef Track[MAX_LANDMARKS] earlier = tracks.each
    cdef int sources[MAX_LANDMARKS]
    cdef bint taken[MAX_LANDMARKS]
    cdef const Landmark* landmark
    cdef Track* track
    cdef int index, old, knocked, earlier_count = tracks.count
    for old in range(tracks.count):
        taken[old] = False
        move_view(&earlier[old].last, x, y)
    for knocked in range(2):
        for index in range(landmarks.count):
            landmark = &landmarks.found[index]
            if knocked and (sources[index] >= 0 or is_known(landmark, earlier, earlier_count)):
                continue
            sources[index] = source_of(landmark, landmarks, earlier, earlier_count, taken, knocked,
                                       turning)
            if sources[index] >= 0:
                taken[sources[index]] = True
                track = &earlier[sources[index]]
                track.jumped = not track.jumped if knocked else track.jumped + (track.jumped > 0)
    tracks.count = landmarks.count
    for index in range(tracks.count):
        track, landmark = &tracks.each[index], &landmarks.found[index]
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
                and tracks.count < MAX_LANDMARKS):
            track.missed += elapsed
            tracks.each[tracks.count] = track[0]
            tracks.count += 1


cdef int slip(Track* track, const double* camera, float turning) noexcept nogil:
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
        track.turning = turning
        return 0
    # A thing's outline changes with the side that it is seen from, and a late frame turns it.
    cdef float allowed = (
        RULES.slip + RULES.yaw_error * (track.range + landmark.range / 2)
        + min(walked / track.range, fabsf(wrapped(landmark.bearing - track.bearing)))
        * landmark.width / 2 + fabsf(landmark.width - track.width) / 2
        + max(landmark.width - RULES.small, 0) / 3
        + RULES.lag / 3 * (track.turning * track.range + turning * landmark.range))
    if aside > max(allowed, RULES.least_slip * walked) and along < RULES.same + aside / 2 and (
            not landmark.may_move or aside < RULES.most_slip * walked):
        track.slipped += 1
        if track.slipped > 1:
            track.anchored = False
        return track.slipped > 1
    track.slipped = 0
    return -(walked > RULES.proof and hypotf(aside, along / 2) < RULES.least_slip / 2 * walked)
