# Warms the caches just before a sample is expected.
#
# After a slot's sleep the tick's code is cold, and takes several times as long as when hot. So a
# second core, whose verdicts go nowhere, rehearses it on the last sample. It changes no result.
from bridge.wire.encoder cimport Encoder
from bridge.wire.layouts cimport Health
from tripcore.body cimport Body
from tripcore.controller.core cimport Core
from tripcore.controller.events cimport Event


cdef class Understudy:
    cdef Core core
    cdef Encoder encoder
    cdef Event event

    cdef void rehearse(self, const Body* body, const Health* health, double now) noexcept nogil
