"""The base of all predictors. By itself it predicts nothing, which is `unknown`."""

from tripcore.codes cimport NO_PREDICTION

from tripcore.gait.profile import Profile


cdef class Predictor:
    def profile(self):
        """The profile in use, with what has been learned under it."""
        return Profile()

    cdef void observe(self, const Body* body) noexcept nogil:
        pass

    cdef void forecast(self, Forecast* out) noexcept nogil:
        out.count = 0
        out.reasons = NO_PREDICTION

    cdef void learn(self) noexcept nogil:
        pass

    cdef void restart(self) noexcept nogil:
        pass

    cdef void mark_assisted(self, int foot) noexcept nogil:
        pass

    cdef void select_profile(self, int index) noexcept nogil:
        pass

    cdef void forget(self) noexcept nogil:
        pass
