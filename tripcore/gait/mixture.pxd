# The fitted model of where the next three swings land: a mixture density network.
#
# Each component is a manoeuvre, with a probability, and a mean and a spread for each landing. The
# inputs are the context, and how it matches the wearer's template. For going on, the network also
# says how far to trust the template's own answer, which in steady walking is nearly all the way.
from tripcore.gait.context cimport Context
from tripcore.gait.forecast cimport MAX_SWINGS
from tripcore.gait.steps cimport Moment
from tripcore.gait.wearer cimport Misses

cdef enum:                      # what the lead foot's swing is
    GO_ON = 0
    STOP = 1                    # it comes down beside the other foot, or short of it
    TURN_OUT = 2                # toward its own side
    TURN_IN = 3
    STEP_HIGH = 4
    MANOEUVRES = 5

cdef enum:
    INPUTS = 128
    HIDDEN = 128                # as many
    ANSWERS = 128               # floats in Answers
    LINEAR = 16

cdef struct Guess:              # of one swing; as an Outcome, with its rise from its own origin
    float landing[2]
    float landing_in, swing_time, rise

cdef struct Component:
    Guess swings[MAX_SWINGS]
    float log_spread[MAX_SWINGS][3]     # of the landing's place: along, outward and up

cdef struct Answers:
    Component components[MANOEUVRES]
    float logits[MANOEUVRES]
    float trust[3]              # logits: the first swing's along and times, its outward, the rest

cdef struct Network:            # two rectified layers, and a linear one that all components share
    float first[INPUTS][HIDDEN]
    float second[HIDDEN][HIDDEN]
    float second_bias[HIDDEN]
    float last[HIDDEN][ANSWERS]
    float last_bias[ANSWERS]
    float linear[INPUTS][LINEAR]
    float widening[3]           # log factor of new people's ellipses: 1, log size and has_pelvis

cdef struct Landing:            # ground frame; the sender's time
    double spot[2]
    double time
    float swing_time, rise
    float heading[2]            # the axes of `variance`
    float variance[3]           # m²: along, across and up
    float doubt                 # 0: the wearer's usual step; 1: like a stranger's

cdef struct Mixture:
    int likeliest
    float has_pelvis
    float probabilities[MANOEUVRES]
    Landing landings[MANOEUVRES][MAX_SWINGS]

cdef void gather_inputs(const Context* context, const Moment* moment, const Misses* misses,
                        float* inputs) noexcept nogil
cdef void predict(const Network* network, const float* inputs, const Moment* moment,
                  Mixture* out) noexcept nogil
# The second moment of all components about one landing of the likeliest, in the ground frame. It is
# widened as the network's is, and by the logarithm `widening` more.
cdef void spread_about(const Network* network, const Mixture* mixture, int swing, float widening,
                       double[3][3] out) noexcept nogil
