# The level's state machine. A warning rises at once and falls only when it has been unfounded for
# a while. Faults outrank it in this order:
#
#   a body fault                          unknown, and every warning is forgotten
#   a hazard                              caution or trip
#   a ground fault                        unknown
#   none of these                         clear
from libc.stdint cimport uint32_t

from tripcore.gait.forecast cimport Swing
from tripcore.risk.assessment cimport Assessment, Hazard
from tripcore.risk.finding cimport Finding


cdef class Levels:
    cdef float odds_scale       # what the sensitivity multiplies a contact's odds by
    cdef int level              # as last settled
    cdef double trip_until      # s, the host's clock
    cdef double caution_until
    cdef double unseen_until
    cdef double founded_at      # when a check last gave a warning
    cdef Hazard hazard          # behind the warning that is being held
    cdef double hazard_time     # when that was found

    # The level of one swing: CLEAR, CAUTION or TRIP.
    cdef int grade(self, const Swing* swing, const Finding* finding) noexcept nogil
    # Set the level, reasons and hazard from this tick's worst grade and the hazard behind it.
    cdef void settle(self, double now, uint32_t reasons, int grade, const Hazard* hazard,
                     Assessment* out) noexcept nogil
    # Advice is being given, so its hazard still counts: following it must not read as clear.
    cdef void prolong(self, double now) noexcept nogil
    cdef void restart(self) noexcept nogil
