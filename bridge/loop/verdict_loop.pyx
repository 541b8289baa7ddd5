cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint16_t

from bridge.loop.ports cimport Inlet
from bridge.platform.system cimport host_time, transmit
from bridge.rings.frames cimport DepthHeader
from bridge.wire.layouts cimport PredictionMessage
from tripcore.codes cimport SIMULATED
from tripcore.controller.events cimport DEPTH, Depth, Verdict

cdef double BREATH = 0.001  # s asleep after a verdict, for a receiver on this core to get it first
cdef double REHEARSAL = 0.0003  # s before the next sample is expected
cdef uint64_t SLOTS_PER_SNAPSHOT = 6


@cython.final
cdef class VerdictLoop(Loop):
    def __init__(self, core, inlet, outlet, encoder, adapters, rings, *, simulated, snapshots,
                 ground_outlet=None):
        Loop.__init__(self, core, inlet, outlet, encoder, adapters)
        self.slots, self.ground_outlet = Slots(), ground_outlet
        self.understudy = Understudy(core)
        self.slack_at = self.rehearse_at = INFINITY
        self.journal, self.health_ring, self.depth = rings.journal, rings.health, rings.depth
        self.snapshots = rings.snapshots if snapshots else None
        self.frame = bytearray(self.depth.capacity)
        self.standing_reasons = SIMULATED if simulated else 0
        self.slack_times, self.lateness = Durations(), Durations()

    cdef double deadline(self) noexcept nogil:
        return min(self.slots.deadline, self.slack_at, self.rehearse_at)

    cdef void turn(self, double now) noexcept nogil:
        cdef double late = now - self.slots.deadline
        cdef bint arrived = self.drain(self.inlet, now)
        if self.adapters is not None:
            arrived |= self.drain(self.adapters, now)
        if self.slots.claim(now, arrived):
            self.answer(now)
            self.health_ring.push(now, self.health.compute_time if arrived else -1, &self.health)
            self.slack_at = min(self.slack_at, now + BREATH)
            self.rehearse_at = self.slots.middle() - REHEARSAL if arrived else INFINITY
            if 0 <= late < INFINITY:
                self.lateness.add(late)
        if now >= self.slack_at:
            self.use_slack(now)
        if now >= self.rehearse_at:
            self.rehearse_at = INFINITY
            self.understudy.rehearse(&self.core.ground_body, &self.health, now)

    cdef void heard(self, Inlet inlet, int outcome, double now) noexcept nogil:
        if (self.core.predictor is None and inlet.length == sizeof(PredictionMessage)
                and inlet.sender.sin_port != self.outlet.target.sin_port):  # or it has them twice
            self.xsens_side = inlet.sender

    cdef void apply(self, const uint16_t* pixels) noexcept nogil:
        self.core.apply(&self.event, pixels)
        self.journal.push(&self.event)

    cdef void answer(self, double now) noexcept nogil:
        self.decide(now, self.standing_reasons | self.camera_reasons)
        self.health.missed_slots = self.slots.missed
        self.health.rejected, self.health.rejection = self.rejected, self.rejection
        cdef Verdict sent = self.event.payload.verdict  # the journal keeps the core's own
        self.inlet.decoder.acknowledge(&sent)
        cdef size_t length = self.encoder.verdict(&sent, &self.health, self.message)
        self.outlet.send(self.message, length)
        self.health.compute_time = host_time() - self.woke
        self.answer_times.add(self.health.compute_time)
        self.health.worst_compute_time = self.answer_times.worst
        if self.xsens_side.sin_port:  # it must know which strides were assisted
            transmit(self.inlet.descriptor, self.message, length, &self.xsens_side)
        if self.ground_outlet is not None:
            self.ground_outlet.send(self.message, self.encoder.ground(&sent, self.message))
        self.journal.push(&self.event)

    cdef void use_slack(self, double now) noexcept nogil:
        self.slack_at = INFINITY
        self.merge_newest_frame(now)
        self.learn(now)
        if self.snapshots is not None and self.slack_times.count % SLOTS_PER_SNAPSHOT == 0:
            self.snapshots.push(now, &self.core.judged, &self.core.ground_body,
                                self.core.ground.travel, &self.core.terrain.columns)
        self.slack_times.add(host_time() - self.woke)

    cdef void merge_newest_frame(self, double now) noexcept nogil:
        cdef uint64_t count = self.depth.written()
        cdef const DepthHeader* header = <DepthHeader*>&self.frame[0]
        if count == self.frames_seen or self.depth.copy(count - 1, &self.frame[0]) < 0:
            return
        self.frames_seen, self.camera_reasons = count, header.reasons
        if header.camera.width:
            self.event.kind, self.event.now, self.event.taken = DEPTH, now, header.taken
            self.event.payload.depth = Depth(count - 1, header.camera, header.has_pose,
                                             header.camera_to_world)
            self.apply(<const uint16_t*>(header + 1))

    def report_health(self, *, children, children_down, restarts, records_dropped, real_time):
        """What only the supervisor's thread knows. Each field is one aligned store."""
        self.health.children, self.health.children_down = children, children_down
        self.health.restarts, self.health.records_dropped = restarts, records_dropped
        self.health.real_time = real_time
