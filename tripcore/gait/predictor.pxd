# What the controller asks of a predictor. No method allocates, and each has a bounded cost.
from tripcore.body cimport Body
from tripcore.gait.forecast cimport Forecast


cdef class Predictor:
    # Take the next sample (ground frame, finite, later than the last).
    cdef void observe(self, const Body* body) noexcept nogil
    # Predict from the samples so far.
    cdef void forecast(self, Forecast* out) noexcept nogil
    # Do one small slice of learning from finished strides, in the slack after a tick.
    cdef void learn(self) noexcept nogil
    # The feed broke off: forget the motion, keep what was learned.
    cdef void restart(self) noexcept nogil
    # The exoskeleton is changing this foot's swing, so its stride must not be learned from.
    cdef void mark_assisted(self, int foot) noexcept nogil
    # Switch to a profile given at construction (from 1; 0 is the population prior), between
    # strides. What was learned stays with the profile that it was learned under, except for the
    # steps since the wearer last stood, which were the new walker's.
    cdef void select_profile(self, int index) noexcept nogil
    # Drop what was learned under the current profile since it was loaded.
    cdef void forget(self) noexcept nogil
