# What the checker concludes in one tick. Ground frame, metres, seconds.
from libc.stdint cimport int32_t, uint32_t

cdef struct Hazard:             # the contact that sets the level; all zero when there is none
    int32_t foot                # LEFT or RIGHT
    double probability
    double contact_in           # s from the newest sample
    double position[2]          # where the shoe meets it
    double height               # above the floor; negative for a drop

cdef struct StepChange:         # to one foot's swing under way or, if it is planted, its next
    double length               # along the step, longer positive
    double width                # across it, to the wearer's left positive
    double clearance            # higher positive

cdef struct Assessment:
    int32_t level
    uint32_t reasons
    double risk[2]              # probability of a contact in each foot's predicted swings
    Hazard hazard
    StepChange advice[2]
    int32_t stop                # no change within the limits makes the path safe
