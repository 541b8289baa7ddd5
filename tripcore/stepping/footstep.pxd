# One step that a foot may take, and what its swing so far says of it. Ground frame.
#
# A foot that is early in a long step looks like one that is late in a short step, except in its
# timing. So each length that the step may have gives a phase, the phase and the time gone give a
# duration, and the two give the speed that the foot would have now. The real speed weighs them.
from tripcore.stepping.footprints cimport Foot
from tripcore.stepping.pattern cimport Shape

cdef struct Footstep:           # m, s, rad
    int foot
    float weight                # see Swing.weight
    double start[3]             # of the ankle
    float direction[2]          # unit vector from there to the landing
    float stride                # how far that is
    float rise
    float spread[2]             # standard deviations of the landing, ALONG and ACROSS
    float start_spread          # ... and of the start, if the foot has yet to land there
    float yaw, turn             # of the shoe at the start, and its change
    float start_in
    float duration, log_duration_spread
    float clearance, clearance_spread
    float place                 # in path points, of a swing under way; else -1


# Condition `step` on the foot's swing so far, which has lasted `elapsed`. Its weight is multiplied
# by the likelihood of that swing.
cdef void condition_step(Footstep* step, const Foot* foot, float elapsed, const Shape* shape,
                         float speed_noise) noexcept nogil
