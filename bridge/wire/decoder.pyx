cimport cython
from libc.string cimport memcmp, memcpy, memset

from bridge.wire.layouts cimport (COMMAND_KIND, LANDINGS_KIND, MARKERS_KIND, PLAN_KIND,
                                  PREDICTION_KIND)
from bridge.wire.mvn cimport read_mvn
from bridge.wire.native cimport (read_command, read_feet, read_landings, read_markers, read_message,
                                 read_plan)
from bridge.wire.order cimport HELD, OLD, RESTARTED, place
from bridge.wire.outcomes cimport DECODED, IGNORED, INCOMPLETE
from bridge.wire.prediction cimport gather
from bridge.wire.wearer cimport CHARACTERS
from tripcore.controller.events cimport BODY, COMMAND, FORECAST, MARKERS, PLAN

from bridge.wire.outcomes import Outcome
from tripcore.errors import InputError

cdef double MAX_FORECAST_AGE = 0.25  # s; an older one is from before a gap or a restart
cdef tuple OUTCOMES = tuple(Outcome)


@cython.final
cdef class Decoder:
    def __init__(self, mvn_character=None, mvn_segment="pelvis"):
        trunk = ("pelvis", "L5", "L3", "T12", "T8")  # MVN's segments 1 to 5
        if mvn_segment not in trunk:
            raise InputError(f"mvn_segment must be one of {', '.join(trunk)}, not {mvn_segment!r}")
        self.mvn.camera_segment = 1 + trunk.index(mvn_segment)
        if mvn_character is not None:
            if mvn_character not in range(CHARACTERS):
                raise InputError(f"mvn_character must be an id from 0 to 255, not {mvn_character}")
            self.mvn.cast.chosen, self.mvn.cast.wearer = True, mvn_character

    cdef int decode(self, const uint8_t* data, size_t length, Event* out) noexcept nogil:
        cdef Message message
        cdef int outcome
        self.heard_feet = False
        if length >= 4 and memcmp(data, b"MXTP", 4) == 0:
            outcome = read_mvn(&self.mvn, data, length, &out.payload.body)
            return self.admit_body(self.mvn.counter, out) if outcome == DECODED else outcome
        outcome = read_message(data, length, &message)
        if outcome != DECODED:
            return outcome
        if message.header.kind == MARKERS_KIND:
            return self.decode_markers(&message, out)
        if message.header.kind == COMMAND_KIND:
            return self.decode_command(&message, out)
        if message.header.kind == PLAN_KIND:
            out.kind = PLAN
            return read_plan(&message.plan, &out.payload.plan)
        if message.header.kind != PREDICTION_KIND:
            return self.decode_feet(&message, out)
        outcome = gather(&self.assembly, &message.prediction, &self.forecast)
        if outcome != DECODED:
            return outcome
        self.forecast_waiting = True
        return INCOMPLETE

    cdef bint take_forecast(self, Event* out) noexcept nogil:
        if not (self.forecast_waiting and self.body_order.started
                and 0 <= self.body_order.time - self.forecast.time <= MAX_FORECAST_AGE):
            return False
        self.forecast_waiting = False
        out.kind = FORECAST
        memcpy(&out.payload.forecast, &self.forecast, sizeof(Forecast))
        return True

    cdef void note_outcome(self, bint accepted) noexcept nogil:
        self.accepted[self.last_heard] = accepted

    cdef void acknowledge(self, Verdict* verdict) noexcept nogil:
        if self.commands[self.last_heard].code:
            verdict.command_number = self.commands[self.last_heard].number
            verdict.command_accepted = self.accepted[self.last_heard]

    cdef int decode_feet(self, const Message* message, Event* out) noexcept nogil:
        cdef Forecast landings
        cdef bint has_landings = message.header.kind == LANDINGS_KIND
        cdef int outcome = read_feet(&message.feet, &out.payload.body)
        if outcome == DECODED and has_landings:
            outcome = read_landings(&message.landings, &landings)
        if outcome == DECODED:
            outcome = self.admit_body(message.header.sequence, out)
        if outcome == DECODED and has_landings:
            memcpy(&self.forecast, &landings, sizeof(Forecast))
            self.forecast_waiting = True
        return outcome

    cdef int admit_body(self, double sequence, Event* out) noexcept nogil:
        cdef int placed = place(&self.body_order, out.payload.body.time, sequence)
        self.heard_feet, self.sender_time = True, out.payload.body.time
        if placed == OLD:  # a held sample goes on to the core, which names the frozen feed
            return IGNORED
        if placed == RESTARTED:  # the sender may have other settings, and counts from 1 again
            self.mvn.seen_z_up = False
            memset(self.commands, 0, sizeof(self.commands))
        out.kind = BODY
        return DECODED

    cdef int decode_markers(self, const Message* message, Event* out) noexcept nogil:
        cdef int outcome = read_markers(&message.markers, &out.payload.markers)
        if outcome != DECODED:
            return outcome
        if place(&self.marker_order, message.header.time, message.header.sequence) in (OLD, HELD):
            return IGNORED
        out.kind = MARKERS
        self.sender_time = message.header.time
        return DECODED

    cdef int decode_command(self, const Message* message, Event* out) noexcept nogil:
        cdef int i, outcome = read_command(&message.command, &out.payload.command)
        if outcome != DECODED:
            return outcome
        for i in range(COMMANDS_REMEMBERED):
            if memcmp(&self.commands[i], &out.payload.command, sizeof(Command)) == 0:
                self.last_heard = i
                return IGNORED
        self.last_heard = self.next_command
        self.commands[self.next_command] = out.payload.command
        self.next_command = (self.next_command + 1) % COMMANDS_REMEMBERED
        out.kind = COMMAND
        return DECODED

    def read(self, const uint8_t[::1] datagram not None):
        cdef Event event
        cdef size_t length = datagram.shape[0]
        cdef int outcome = self.decode(&datagram[0] if length else NULL, length, &event)
        events = {}
        if outcome == DECODED and event.kind == BODY:
            events["body"] = event.payload.body
        elif outcome == DECODED and event.kind == MARKERS:
            events["markers"] = event.payload.markers
        elif outcome == DECODED and event.kind == PLAN:
            events["plan"] = event.payload.plan
        elif outcome == DECODED:
            events["command"] = event.payload.command
        if self.take_forecast(&event):
            events["forecast"] = event.payload.forecast
        return OUTCOMES[outcome], events
