# Python arguments as the structs that the kernels take.
from libc.stdint cimport uint16_t

from tripcore.rigid cimport Pose
from tripcore.terrain.frame cimport DepthFrame

# `image` comes from `camera.checked`, and must outlive the result.
cdef DepthFrame frame_of(const uint16_t[:, ::1] image, object camera) except *

# Raises InputError unless `matrix` is a rigid 4 x 4 transform.
cdef Pose pose_of(object matrix) except *
