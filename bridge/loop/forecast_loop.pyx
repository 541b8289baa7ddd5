cimport cython
from libc.math cimport fabs

from bridge.loop.ports cimport EMPTY
from bridge.platform.system cimport host_time
from bridge.wire.byte_order cimport load_double
from bridge.wire.layouts cimport MAX_VALUES, VERDICT_KIND, CommandMessage, Message
from bridge.wire.outcomes cimport DECODED, SENT_VERDICT
from tripcore.codes cimport SECOND_SENDER
from tripcore.controller.events cimport BODY

from tripcore.errors import InputError

cdef double SHORTEST_INTERVAL = 0.012   # s between forecasts, for feeds faster than 60 Hz
cdef double BACKLOG = 0.2               # s; samples this old are not worth a forecast's datagrams
cdef int MOST_REPLIES = 256             # read in one turn


@cython.final
cdef class ForecastLoop(Loop):
    def __init__(self, core, inlet, outlet, encoder, Inlet replies not None):
        Loop.__init__(self, core, inlet, outlet, encoder)
        if self.core.predictor is None:
            raise InputError('this side predicts: its gait.predictor must be "default" or "paper"')
        self.replies = replies

    cdef void turn(self, double now) noexcept nogil:
        cdef int outcome
        for _ in range(MOST_REPLIES):
            outcome = self.replies.read(&self.event)
            if outcome == EMPTY:
                break
            if outcome == SENT_VERDICT and self.replies.length == sizeof(Message):
                self.note_advice()
        self.drain(self.inlet, now)

    cdef void note_advice(self) noexcept nogil:
        cdef Message reply
        cdef bint big = load_double(self.replies.datagram, True) == VERDICT_KIND
        cdef const double* advice
        cdef int i
        for i in range(MAX_VALUES):
            reply.values[i] = load_double(&self.replies.datagram[8 * i], big)
        for i in range(2):
            advice = reply.verdict.advice[i]
            if advice[0] or advice[1] or advice[2]:
                self.core.predictor.mark_assisted(i)

    cdef void heard(self, Inlet inlet, int outcome, double now) noexcept nogil:
        if outcome == DECODED and self.event.kind == BODY:
            self.pass_on_sample(now)
        elif outcome == DECODED or inlet.length == sizeof(CommandMessage):
            # Markers and commands go on as they came. So do a command's repeats, against loss.
            self.outlet.send(inlet.datagram, inlet.length)

    cdef void pass_on_sample(self, double now) noexcept nogil:
        cdef int i
        self.body = self.event.payload.body
        if (fabs(self.body.time - self.forecast_time) < SHORTEST_INTERVAL and self.samples > 1
                or now - self.event.taken > BACKLOG):
            self.outlet.send(self.message, self.encoder.feet(&self.body, self.message))
            return
        self.forecast_time = self.body.time
        self.decide(now, 0)
        self.core.export_forecast(&self.forecast)
        self.forecast.reasons |= self.reasons & SECOND_SENDER  # only this side hears both
        for i in range(self.encoder.start_split(&self.body, &self.forecast)):
            self.outlet.send(self.message, self.encoder.split(i, self.message))
        self.answer_times.add(host_time() - self.woke)
        self.learn(now)
