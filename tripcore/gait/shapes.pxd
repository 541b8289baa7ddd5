# A swing's shape: its ProMP weights in the frame of its own chord, from origin to landing spot.
#
# The population says what shape goes with a stride's length and time, and a walker's style is how
# they differ from that. What a feed does not show of the shoe is inferred from the ankle's style.
from libc.stdint cimport uint32_t

from tripcore.gait.forecast cimport PATH_POINTS
from tripcore.gait.geometry cimport Frame
from tripcore.gait.history cimport Posture
from tripcore.gait.promp cimport BASIS, WEIGHTS
from tripcore.gait.swings cimport SwingDetector

cdef enum:
    PITCH = 3                   # channels, after ALONG (a share of the chord), ACROSS and UP
    YAW = 4
    CHANNELS = 5
    SHAPE = 53                  # floats in a Shape
    TERMS = 9                   # in the population's model

cdef struct Shape:
    float weights[CHANNELS][BASIS]
    float toe_off               # as a share of the time from lift to landing
    float heel_strike           # s after the landing
    float toe_clearance

cdef struct Chord:              # all that a swing's usual shape depends on; m and s
    float length                # on the level
    float swing_time
    float rise                  # of the landing spot above the origin
    float beside                # the other ankle, outward from the chord: a foot must go round it

cdef struct Measured:           # a swing that has settled
    int side
    uint32_t has                # Body.has throughout
    double lifted_at, landed_at
    double landing[3]
    Chord chord
    float terms[TERMS]
    float passes                # the other ankle, by this share of the chord
    float lift                  # of the ankle above the chord, at 60% of its length
    Shape shape

cdef struct Shapes:             # the population's
    Shape model[TERMS]
    Shape inferred[WEIGHTS]                 # the style that goes with each of the ankle's weights
    float covariance[WEIGHTS][WEIGHTS]      # of the ankle's weights about the model
    float variance[CHANNELS][PATH_POINTS]   # of a stranger's usual swing about the model

cdef struct Style:
    float swings[2]             # how many each foot's offset stands for
    Shape offsets[2]
    float scatter[CHANNELS]     # about the styled shape, in units of Shapes.variance, less 1

# Returns how far the ankle was from the fitted shape at worst, in m.
cdef float measure(SwingDetector detector, int side, Measured* out) noexcept nogil
# The shoe's pitch from lying flat, and its yaw outward from the frame's heading.
cdef void shoe_angles(const Posture* posture, const Posture* flat, int side, uint32_t has,
                      const Frame* frame, double* pitch, double* yaw) noexcept nogil
cdef void expect(const Shapes* shapes, const Style* style, int side, const Chord* chord,
                 Shape* out) noexcept nogil
cdef void trace(const Shape* shape, float[CHANNELS][PATH_POINTS] curves) noexcept nogil
cdef void restyle(const Shapes* shapes, Style* style, const Measured* swing,
                  float weight) noexcept nogil


cdef inline double flattening_time() noexcept nogil:
    """Seconds from a landing to the end of the path."""
    return 0.15
