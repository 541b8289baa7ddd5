# The main computer's loop:
#
#     drain the sockets -> if the slot is due: decide, send the verdict
#                       -> a moment later: merge the newest depth frame, learn, publish
#                       -> just before the next sample: warm the caches
#
# Every event goes to the journal, in the order in which the core had it.
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from bridge.loop.durations cimport Durations
from bridge.loop.loop cimport Loop
from bridge.loop.ports cimport Outlet
from bridge.loop.slots cimport Slots
from bridge.loop.understudy cimport Understudy
from bridge.platform.system cimport sockaddr_in
from bridge.rings.frames cimport DepthRing
from bridge.rings.journal cimport HealthRing, JournalRing, SnapshotRing
from bridge.wire.layouts cimport Health


cdef class VerdictLoop(Loop):
    cdef readonly Slots slots
    cdef Outlet ground_outlet           # None: nobody asked for the ground
    cdef JournalRing journal
    cdef HealthRing health_ring
    cdef SnapshotRing snapshots         # None: nobody watches
    cdef DepthRing depth
    cdef uint8_t[::1] frame             # a copy, which the camera cannot overwrite mid-merge
    cdef uint64_t frames_seen
    cdef uint32_t camera_reasons, standing_reasons
    cdef Health health
    cdef sockaddr_in xsens_side         # where predictions come from; its port is 0 until one has
    cdef Understudy understudy
    cdef double rehearse_at
    cdef double slack_at                # when the work after the last verdict is due
    cdef readonly Durations slack_times
    cdef readonly Durations lateness    # of waking for a slot's end

    cdef void answer(self, double now) noexcept nogil
    cdef void use_slack(self, double now) noexcept nogil
    cdef void merge_newest_frame(self, double now) noexcept nogil
