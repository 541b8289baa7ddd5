# Xsens MVN's network stream (MXTP): big-endian float32 poses of 23 body segments, then props and
# fingers, for each character. Pose types 01 and 02 give a Body; other types are ignored.
from libc.stdint cimport uint8_t, uint32_t

from bridge.wire.wearer cimport Cast
from tripcore.body cimport Body

cdef enum:
    SEGMENTS_USED = 5           # the camera's, left foot, right foot, left toe, right toe
    POSES_IN_FLIGHT = 16        # poses whose datagrams may arrive mixed together

cdef struct SplitPose:          # the segments of one character's sample so far
    uint32_t counter, milliseconds
    int character, type
    unsigned int arrived        # bit i: segment i of those used
    double values[SEGMENTS_USED][7]     # as sent: position, then Euler angles or a quaternion

cdef struct MvnStream:          # all zero at the start, but for `cast` and `camera_segment`
    uint32_t camera_segment     # the id of the one that is given out as the Body's pelvis
    SplitPose poses[POSES_IN_FLIGHT]
    int next_pose
    Cast cast
    int without_pose            # datagrams since the last whole body
    bint seen_z_up, y_up        # type 02 may come either way, and its header does not say
    uint32_t counter            # of the pose just decoded


# `data` starts with "MXTP". Returns an outcome; with DECODED, `out` is in metres with z up.
cdef int read_mvn(MvnStream* stream, const uint8_t* data, size_t length, Body* out) noexcept nogil
