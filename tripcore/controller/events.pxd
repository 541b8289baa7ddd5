# Everything that goes into the core is an event, and the verdict comes out in one. The core's state
# is a function of its settings and the events so far: to record them is to be able to replay it.
from libc.stdint cimport int32_t, uint32_t, uint64_t

from tripcore.body cimport Body, Markers
from tripcore.gait.forecast cimport Forecast
from tripcore.rigid cimport Pose
from tripcore.risk.assessment cimport Assessment
from tripcore.stepping.plan cimport Plan
from tripcore.terrain.frame cimport Pinhole
from tripcore.terrain.ground cimport Ground

cdef enum:                      # Event.kind
    BODY = 1                    # a sample of the feed, in the feed's frame
    MARKERS = 2
    DEPTH = 3
    FORECAST = 4                # made on the other computer, for the newest sample
    COMMAND = 5
    DECIDE = 6                  # fills in the verdict
    LEARN = 7                   # one slice of learning, in the slack after a verdict
    PLAN = 8

cdef enum:                      # Command.code
    SET_BELT = 1                # values: the belt's velocity, x and y, in m/s
    ESTIMATE_BELT = 2
    RESET = 3                   # forget the map, the motion and what was learned
    LOAD_PROFILE = 4            # values[0]: its number from 1; 0 is the population prior
    MARK = 5                    # values[0]: the user's label; it only enters the recording
    CONFIRM_GROUND = 6          # the unseen ground near the toes is flat and empty
    COMMAND_CODES = 7

cdef struct Command:
    int32_t code
    uint32_t number             # chosen by the sender, and given back in verdicts
    double values[2]

cdef struct Depth:
    uint64_t number             # the frame's place in the depth ring, which holds its pixels
    Pinhole camera
    int32_t has_pose            # 0: find the pose from the pelvis or the markers
    Pose camera_to_world        # in the feed's frame

cdef struct FootOutlook:        # the foot's swing under way or, if it is planted, its next
    int32_t predicted           # 0: the rest, down to toe_clearance, is zero
    int32_t swinging
    double landing[3]
    double landing_cov[3][3]
    double landing_in           # s from the newest sample; < 0 once passed
    double toe_off_in
    double heel_strike_in
    double toe_clearance
    int32_t has_free_length
    double free_length          # every step up to so far ahead of the other ankle is free

cdef struct Verdict:            # positions are in the feed's frame, as of the newest sample
    uint32_t outside_reasons    # set by the caller: what only the bridge can know
    int32_t has_sample          # 0: no sample was ever accepted
    double sample_time          # s, the sender's time of the sample answered
    double feed_age             # s since that sample arrived
    double depth_age            # s since the newest merged frame was taken; < 0 before the first
    double belt_velocity[2]     # m/s
    FootOutlook feet[2]
    Assessment assessment
    int32_t walker              # the profile in use; 0 is the population prior
    uint32_t command_number     # of the last command
    int32_t command_accepted
    uint32_t plan               # the number of the plan that was judged; 0 for a guess
    Ground ground

cdef union Payload:
    Body body
    Markers markers
    Depth depth
    Forecast forecast
    Command command
    Plan plan
    Verdict verdict

cdef struct Event:
    int32_t kind
    double now                  # s, the host's monotonic clock as the event is applied
    double taken                # s on that clock, when the sample or frame was taken
    Payload payload


cdef inline size_t event_size(const Event* event) noexcept nogil:
    """Bytes in use, so that a small event is copied cheaply."""
    cdef size_t header = sizeof(Event) - sizeof(Payload)
    if event.kind == FORECAST:
        return header + sizeof(Forecast)
    return header + max(sizeof(Body), sizeof(Depth), sizeof(Verdict))
