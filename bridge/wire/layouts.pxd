# The native messages as records of doubles, so without padding. layouts.py defines each field.

cdef enum:
    FEET_KIND = 7301
    LONG_FEET_KIND = 7302
    PREDICTION_KIND = 7303
    VERDICT_KIND = 7304
    MARKERS_KIND = 7305
    COMMAND_KIND = 7306
    LANDINGS_KIND = 7307
    PLAN_KIND = 7308
    GROUND_KIND = 7309
    WIRE_VERSION = 1

    MAX_VALUES = 64
    MAX_MESSAGE_BYTES = 512
    FEET_BYTES = 80             # the short feet message is the long one's first ten values
    PART_VALUES = 58
    MAX_MAGNITUDE = 10000000    # of any value after the header: 10,000 km, or 10 km in millimetres

cdef enum:                      # bits of VerdictMessage.valid
    VALID_SAMPLE = 1
    VALID_LEFT = 2
    VALID_RIGHT = 4
    VALID_HAZARD = 8
    VALID_DEPTH = 16
    VALID_COMMAND = 32
    VALID_LEFT_FREE = 64
    VALID_RIGHT_FREE = 128

cdef enum:                      # LandingSpot.state
    NOT_PREDICTED = 0
    THIS_SWING = 1
    NEXT_SWING = 2

cdef struct Header:
    double kind, version, sequence, time

cdef struct FeetMessage:
    Header header
    double ankle[2][3]
    double has
    double toe[2][3]
    double foot_rotation[2][4]
    double pelvis[3]
    double pelvis_rotation[4]

cdef struct LandingSpot:
    double state
    double landing[3]

cdef struct LandingsMessage:
    FeetMessage feet
    LandingSpot spots[2]

cdef struct PredictionMessage:
    Header header
    double part, parts
    double values[PART_VALUES]

cdef struct MarkersMessage:
    Header header
    double visible
    double positions[3][3]

cdef struct CommandMessage:
    Header header
    double code
    double values[2]

cdef struct PlanMessage:
    Header header
    double foot, length, duration, clearance, width, rise

cdef struct GroundMessage:
    Header header
    double ground, distance, rise, run, slope

cdef struct GaitFields:
    double swinging, landing_in, toe_off_in, heel_strike_in, toe_clearance
    double landing_cov[3]

cdef struct Health:             # of the loop and its children; the loop fills it in
    double missed_slots
    double compute_time, worst_compute_time     # s
    double rejected, rejection                  # a count, and the last outcome that was a fault
    double children, children_down              # masks of layouts.Child
    double restarts
    double records_dropped
    double real_time                            # 1 priority + 2 locked memory + 4 pinned core

cdef struct VerdictMessage:
    Header header
    double level, reasons
    double landing[2][3]
    double valid, stop
    double advice[2][3]
    double risk[2]
    double hazard_foot, hazard_probability, hazard_in
    double hazard_position[2]
    double hazard_height
    GaitFields gait[2]
    double belt_velocity[2]
    double walker, command_number, command_accepted, feed_age, depth_age
    Health health
    double plan
    double free_length[2]

cdef union Message:
    double values[MAX_VALUES]
    Header header
    FeetMessage feet
    LandingsMessage landings
    PredictionMessage prediction
    MarkersMessage markers
    CommandMessage command
    PlanMessage plan
    VerdictMessage verdict
    GroundMessage ground


cdef inline bint is_whole(double value, double highest) noexcept nogil:
    """A whole number from 0 to `highest`, which must be under 2**63."""
    return 0 <= value <= highest and value == <long long>value
