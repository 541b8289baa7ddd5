from libc.string cimport memcpy

from tripcore.controller.events cimport event_size

from collections import namedtuple

import numpy as np

Snapshot = namedtuple("Snapshot", "now travel body forecast first state top_mm")


cdef class JournalRing(Ring):
    def __init__(self, slots):
        Ring.__init__(self, slots, sizeof(Event))
        for number in range(self.slots):  # page faults now, not between a sample and its verdict
            self.slot(number).stamp = 0

    cdef void push(self, const Event* event) noexcept nogil:
        memcpy(self.begin(), event, event_size(event))
        self.commit(event_size(event))


cdef class HealthRing(Ring):
    def __init__(self, slots):
        Ring.__init__(self, slots, sizeof(HealthRecord))

    cdef void push(self, double now, double latency, const Health* health) noexcept nogil:
        (<HealthRecord*>self.begin())[0] = HealthRecord(now, latency, health[0])
        self.commit(sizeof(HealthRecord))

    def _decode(self, number, bytearray data):
        cdef HealthRecord* record = <HealthRecord*><char*>data
        return dict(record.health, now=record.now, latency=record.latency)


cdef class SnapshotRing(Ring):
    def __init__(self, slots):
        Ring.__init__(self, slots, sizeof(SnapshotRecord))

    cdef void push(self, double now, const Forecast* forecast, const Body* body,
                   const double* travel, const Columns* columns) noexcept nogil:
        cdef SnapshotRecord* record = <SnapshotRecord*>self.begin()
        record.now = now
        record.travel[:] = [travel[0], travel[1]]
        record.body = body[0]
        record.forecast = forecast[0]
        record.first[:] = [columns.first[0], columns.first[1]]
        memcpy(record.top_mm, columns.top_mm, sizeof(record.top_mm))
        memcpy(record.state, columns.state, sizeof(record.state))
        self.commit(sizeof(SnapshotRecord))

    def _decode(self, number, bytearray data):
        cdef SnapshotRecord* record = <SnapshotRecord*><char*>data
        first = (record.first[0], record.first[1])
        state = <uint8_t[:MAP_SIDE, :MAP_SIDE]>&record.state[0]
        top_mm = <int16_t[:MAP_SIDE, :MAP_SIDE]>&record.top_mm[0]
        # Unrolled, so that [i, j] is cell (first[0] + i, first[1] + j).
        maps = [np.roll(layer, np.negative(first), (0, 1)) for layer in (state, top_mm)]
        travel = np.array(record.travel)
        return Snapshot(record.now, travel, record.body, record.forecast, first, *maps)
