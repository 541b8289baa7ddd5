# Levels and reasons as the core uses them. codes.py has the same values and their meanings.

cdef enum:
    UNKNOWN = 0
    CLEAR = 1
    CAUTION = 2
    TRIP = 3

cdef enum:
    # The body: `unknown`, whatever else holds.
    FEED_STALE = 1 << 0
    FEED_FROZEN = 1 << 1
    FEED_IMPLAUSIBLE = 1 << 2
    FEED_UNITS = 1 << 3
    FEED_AXES = 1 << 4
    FEET_SWAPPED = 1 << 5
    FEED_CLOCK = 1 << 6
    BELT_MISMATCH = 1 << 7
    LEARNING = 1 << 8
    GAIT_UNPREDICTABLE = 1 << 9
    NO_PREDICTION = 1 << 10
    # The ground: `unknown`, unless a hazard is already known.
    NO_CAMERA = 1 << 11
    CAMERA_DRIVER = 1 << 12
    CAMERA_STALE = 1 << 13
    CAMERA_FROZEN = 1 << 14
    CAMERA_COVERED = 1 << 15
    CAMERA_CLOCK = 1 << 16
    NO_FLOOR = 1 << 17
    NO_POSE = 1 << 18
    MARKER_HIDDEN = 1 << 19
    UNSEEN_GROUND = 1 << 20
    # Hazards.
    OBSTACLE = 1 << 21
    DROP = 1 << 22
    # Notes: these change no level.
    BELT_ASSUMED_FLAT = 1 << 23
    SIMULATED = 1 << 24
    STANDING = 1 << 25
    FEED_MALFORMED = 1 << 26
    WRONG_PEER = 1 << 27
    # The inputs contradict each other.
    FEED_STUCK = 1 << 28
    POSE_MISMATCH = 1 << 29
    SECOND_SENDER = 1 << 30

    BODY_FAULTS = (1 << 11) - 1 + (1 << 28) + (1 << 30)
    GROUND_FAULTS = (1 << 21) - (1 << 11) + (1 << 29)
