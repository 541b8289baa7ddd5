cimport cython
from libc.stdint cimport uint8_t

from bridge.wire.layouts cimport MAX_MESSAGE_BYTES
from tripcore.controller.events cimport BODY, DECIDE

from tripcore import Controller


@cython.final
cdef class Understudy:
    def __init__(self, controller):
        options = controller.options
        self.core = Controller(predictor=options["predictor"], checker=options["checker"])
        self.encoder = Encoder()

    cdef void rehearse(self, const Body* body, const Health* health, double now) noexcept nogil:
        cdef uint8_t message[MAX_MESSAGE_BYTES]
        self.event.kind, self.event.now, self.event.taken = BODY, now, now
        self.event.payload.body = body[0]
        self.core.apply(&self.event, NULL)
        self.event.kind, self.event.payload.verdict.outside_reasons = DECIDE, 0
        self.core.apply(&self.event, NULL)
        self.encoder.verdict(&self.event.payload.verdict, health, message)
