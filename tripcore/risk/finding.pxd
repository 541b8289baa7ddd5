# What a check says of one swing. Ground frame, metres, seconds.
from libc.stdint cimport uint32_t

cdef struct Finding:
    float probability           # of a contact; the next three fields are 0 when it is
    float contact_in            # s from Forecast.time
    float height                # of the hazard; negative for a drop
    double position[2]
    uint32_t ground             # UNSEEN_GROUND, BELT_ASSUMED_FLAT or 0
