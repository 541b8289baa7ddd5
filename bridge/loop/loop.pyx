from libc.math cimport INFINITY

from bridge.loop.ports cimport EMPTY, STRANGER
from bridge.loop.senders cimport note_sender
from bridge.platform.atomics cimport load, store
from bridge.platform.system cimport POLLIN, host_time, pollfd, wait_for_input
from bridge.wire.outcomes cimport DECODED, FIRST_FAULT
from tripcore.codes cimport FEED_CLOCK, FEED_MALFORMED, SECOND_SENDER, WRONG_PEER
from tripcore.controller.events cimport BODY, COMMAND, DECIDE, LEARN, MARKERS

cdef int MOST_PER_TURN = 512    # datagrams: about a millisecond's work, so a flood costs no slot
cdef double NOTE_FOR = 1.0      # s for which a refused datagram shows in the reasons
cdef double LONGEST_SLEEP = 0.1


cdef class Loop:
    def __init__(self, Core core not None, Inlet inlet not None, Outlet outlet not None,
                 Encoder encoder not None, Inlet adapters=None):
        self.core, self.inlet, self.adapters = core, inlet, adapters
        self.outlet, self.encoder = outlet, encoder
        self.feed_clock, self.marker_clock = SenderClock(), SenderClock()
        self.answer_times = Durations()
        self.sample_at = self.malformed_at = self.stranger_at = -INFINITY

    def run(self):
        """Until `stop` is called from another thread."""
        cdef pollfd sockets[2]
        cdef int count = 1 if self.adapters is None else 2
        sockets[0].fd = self.inlet.descriptor
        sockets[1].fd = (self.inlet if self.adapters is None else self.adapters).descriptor
        sockets[0].events = sockets[1].events = POLLIN
        self.live = True
        with nogil:
            while not load(&self.stopping):
                wait_for_input(sockets, count, self.deadline())
                self.woke = host_time()
                self.turn(self.woke)
                self.turns += 1

    def stop(self):
        store(&self.stopping, 1)

    def step(self, double now):
        """One turn at the given time, in place of `run`."""
        self.woke = host_time()
        self.turn(now)

    @property
    def wake_at(self):
        return self.deadline()

    cdef double deadline(self) noexcept nogil:
        return self.woke + LONGEST_SLEEP

    cdef void turn(self, double now) noexcept nogil:
        pass

    cdef void heard(self, Inlet inlet, int outcome, double now) noexcept nogil:
        pass

    cdef bint drain(self, Inlet inlet, double now) noexcept nogil:
        cdef uint64_t samples_before = self.samples
        cdef int outcome
        for _ in range(MOST_PER_TURN):
            outcome = inlet.read(&self.event)
            if outcome == EMPTY:
                break
            if outcome == STRANGER:
                self.rejected += 1
                self.stranger_at = now
            elif outcome >= FIRST_FAULT:
                self.rejected += 1
                self.malformed_at, self.rejection = now, outcome
            else:
                if inlet.decoder.heard_feet:
                    note_sender(&self.senders, inlet.sender.sin_port, inlet.decoder.sender_time,
                                now)
                if outcome == DECODED:
                    self.stamp(inlet.decoder.sender_time, now)
                    self.apply(NULL)
                    if self.event.kind == COMMAND:
                        inlet.decoder.note_outcome(self.core.command_accepted)
                self.heard(inlet, outcome, now)
                if inlet.decoder.take_forecast(&self.event):
                    self.forecasts += 1
                    self.stamp(0, now)
                    self.apply(NULL)
        return self.samples != samples_before

    cdef void stamp(self, double sender_time, double now) noexcept nogil:
        # Were the loop held up in mid-drain, `now` would make later samples seem to come early.
        cdef double arrival = host_time() if self.live else now
        self.event.now = self.event.taken = now
        if self.event.kind == BODY:
            self.event.taken = min(self.feed_clock.taken(sender_time, arrival), now)
            self.body_has, self.sample_at = self.event.payload.body.has, now
            self.samples += 1
        elif self.event.kind == MARKERS:
            self.event.taken = min(self.marker_clock.taken(sender_time, arrival), now)
            self.sightings += 1

    cdef void apply(self, const uint16_t* pixels) noexcept nogil:
        self.core.apply(&self.event, pixels)

    cdef void decide(self, double now, uint32_t reasons) noexcept nogil:
        if self.feed_clock.pace and now - self.sample_at < NOTE_FOR:
            reasons |= FEED_CLOCK
        if now - self.malformed_at < NOTE_FOR:
            reasons |= FEED_MALFORMED
        if now - self.stranger_at < NOTE_FOR:
            reasons |= WRONG_PEER
        if self.senders.clashed and now - self.senders.clashed_at < 2 * NOTE_FOR:
            reasons |= SECOND_SENDER
        self.event.kind = DECIDE
        self.event.now = self.event.taken = now
        self.event.payload.verdict.outside_reasons = reasons
        self.core.apply(&self.event, NULL)
        self.reasons = self.event.payload.verdict.assessment.reasons
        self.reasons_seen |= self.reasons

    cdef void learn(self, double now) noexcept nogil:
        self.event.kind = LEARN
        self.event.now = self.event.taken = now
        self.apply(NULL)
