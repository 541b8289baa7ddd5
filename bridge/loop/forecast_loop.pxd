# The Xsens computer's loop: each sample goes on to the main computer at once, with a forecast.
#
# It keeps no slots and sends nothing in silence, so a dead feed is stale on the main computer too.
# Copies of the verdicts come back, to tell it which strides it must not learn from.
from bridge.loop.loop cimport Loop
from bridge.loop.ports cimport Inlet
from tripcore.body cimport Body
from tripcore.gait.forecast cimport Forecast


cdef class ForecastLoop(Loop):
    cdef readonly Inlet replies     # on the outlet's socket
    cdef Body body
    cdef Forecast forecast
    cdef double forecast_time       # s, the sender's, of the last sample that had a forecast

    cdef void note_advice(self) noexcept nogil
    cdef void pass_on_sample(self, double now) noexcept nogil
