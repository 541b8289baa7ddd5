# A record of the depth ring: this header, then the pixels row by row.
from libc.stdint cimport int32_t, uint32_t

from bridge.rings.ring cimport Ring
from tripcore.rigid cimport Pose
from tripcore.terrain.frame cimport Pinhole

cdef struct DepthHeader:
    double taken                # s on the host's monotonic clock
    uint32_t reasons            # the camera's faults; they stand until its next record
    int32_t has_pose
    Pinhole camera              # a width of 0: the record only reports faults
    Pose camera_to_world        # in the feed's frame


cdef class DepthRing(Ring):
    pass
