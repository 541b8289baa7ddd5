# What a predictor says about the coming swings: all that the checker knows of gait.
# Ground frame (a planted foot is still), metres, seconds, radians.
from libc.stdint cimport int32_t, uint32_t

cdef enum:
    PATH_POINTS = 32            # evenly spaced in phase, from lift-off to the foot lying flat again
    MAX_SWINGS = 3              # the swing under way and the next two
    MAX_ALTERNATIVES = 6
    SOLE_POINTS = 17

cdef enum:                      # axes of a swing's own frame
    ALONG = 0
    ACROSS = 1                  # to the left
    UP = 2

cdef struct Swing:
    int32_t foot                # LEFT or RIGHT
    int32_t under_way           # 0: the foot has yet to lift
    int32_t first_ahead         # index of the first path point not yet passed
    int32_t triggered           # the wearer starts it at will, so its times are the earliest
    # How much its risk counts: 1 if it is taken to happen, less for one of several ends that a
    # swing under way may have, and 0 for a later step that sets no level.
    float weight
    float start_in              # s from Forecast.time to the first path point; < 0 once under way
    float end_in                # ... to the last path point
    float toe_off_in            # ... to each event; < 0 once it has passed
    float heel_strike_in
    float landing_in            # ... to the ankle's speed falling below a quarter of its peak
    float toe_clearance         # least height of the toe above the floor in mid-swing
    float direction[2]          # unit vector of ALONG
    double origin[3]            # the ankle while this foot lay flat before the swing
    double landing[3]           # the ankle once it lies flat again
    double landing_cov[3][3]
    float path[3][PATH_POINTS]      # mean of the ankle, from `origin`, on ALONG, ACROSS and UP
    float spread[3][PATH_POINTS]    # its standard deviation
    float pitch[PATH_POINTS]        # of the sole, toes up positive, 0 when flat
    float pitch_spread[PATH_POINTS]
    float yaw[PATH_POINTS]          # of the shoe from ALONG, to the left positive
    # How the path moves when the ProMP is conditioned on 1 m more of step length (ALONG), of
    # landing to the left (ACROSS) or of mid-swing height (UP).
    float response[3][PATH_POINTS]

cdef struct Alternatives:       # swings that may be made in place of the likeliest
    int32_t count
    Swing swings[MAX_ALTERNATIVES]

cdef struct Forecast:           # the likeliest swings
    double time                 # s, the sender's time of the newest sample
    # LEARNING, GAIT_UNPREDICTABLE, NO_PREDICTION, STANDING or 0. A predictor says STANDING, with no
    # swings, whenever the wearer is not walking steadily; tripcore/stepping then takes its place.
    uint32_t reasons
    int32_t count               # swings filled in
    Swing swings[MAX_SWINGS]    # in the order in which they land
    Alternatives others

cdef struct Stance:             # from which a step of any length can be laid
    float heading[2]            # unit vector of the way that the feet face
    float heading_spread        # standard deviation of a step's direction about it
    float yaw[2]                # of each shoe from it
    float sole[SOLE_POINTS]     # the sole's usual height, at even shares of a swing's way


cdef inline Swing* swing_of(const Forecast* forecast, int index) noexcept nogil:
    """The likeliest swings, and then the others."""
    return <Swing*>(&forecast.swings[index] if index < forecast.count
                    else &forecast.others.swings[index - forecast.count])
