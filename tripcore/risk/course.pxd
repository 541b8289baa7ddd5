# The next steps as they will be if no more advice is given: what a plan changes.
#
# Advice is a change to the walker's usual step. Once it is followed, the predictor sees unusual
# steps and would predict more of them. So the usual swing of each foot is kept from before the
# advice began, and laid from footprint to footprint.
from tripcore.gait.forecast cimport PATH_POINTS, Forecast, Swing
from tripcore.risk.shoe cimport Shoe, Tracks
from tripcore.risk.strip cimport Strip

cdef enum:
    STEPS = 5                   # the forecast's three, one to spare, and the trailing foot's

cdef struct Step:               # metres, in the course's strip
    int foot
    int first                   # of the path's points that are still ahead
    float start_in              # s
    float landing_in
    float length                # from the other foot's ankle
    float landing[2]            # of the ankle
    Tracks tracks
    # The ProMP's response to a change, as far as there is still time to follow it.
    float response[3][PATH_POINTS]

cdef struct Usual:
    Swing swing
    float step[2]               # its landing from the other foot's, along and across


cdef class Course:
    cdef Strip strip
    cdef Step steps[STEPS]
    cdef Usual usual[2]         # [LEFT or RIGHT]

    # All take `first`: the index of the first swing yet to land. The next is the other foot's.
    cdef void remember(self, const Forecast* forecast, int first) noexcept nogil
    cdef void lay_strip(self, const Forecast* forecast, int first) noexcept nogil
    # `target`: where held advice takes the first swing (ground frame), or NULL.
    cdef void lay_steps(self, const Forecast* forecast, int first, const Shoe* shoes,
                        const double* target) noexcept nogil
