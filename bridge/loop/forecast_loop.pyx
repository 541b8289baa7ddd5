cimport cython
from libc.math cimport fabs

from bridge.loop.ports cimport Inlet
from bridge.platform.system cimport host_time
from bridge.wire.layouts cimport CommandMessage
from bridge.wire.outcomes cimport DECODED
from tripcore.controller.events cimport BODY

cdef double SHORTEST_INTERVAL = 0.012   # s between forecasts, for feeds faster than 60 Hz
cdef double BACKLOG = 0.2               # s; samples this old are not worth a forecast's datagrams


@cython.final
cdef class ForecastLoop(Loop):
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
        for i in range(self.encoder.start_split(&self.body, &self.forecast)):
            self.outlet.send(self.message, self.encoder.split(i, self.message))
        self.answer_times.add(host_time() - self.woke)
        self.learn(now)
