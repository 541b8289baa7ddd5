"""Python arguments as the structs that the kernels take."""

from libc.math cimport fabs, isfinite
from libc.stdint cimport uint16_t

from tripcore.rigid cimport Pose
from tripcore.terrain.frame cimport DepthFrame, Pinhole

import numpy as np

from tripcore.errors import InputError


cdef DepthFrame frame_of(const uint16_t[:, ::1] image, object camera) except *:
    return DepthFrame(
        Pinhole(image.shape[1], image.shape[0], camera.fx, camera.fy, camera.cx, camera.cy,
                camera.depth_scale),
        &image[0, 0])


cdef Pose pose_of(object matrix) except *:
    array = np.asarray(matrix, dtype=np.float64)
    if array.shape != (4, 4):
        raise InputError(f"the camera's pose must be 4 x 4, not shape {array.shape}")
    cdef const double[:, :] values = array
    cdef Pose pose
    cdef int i, j
    for i in range(3):
        pose.position[i] = values[i, 3]
        if not isfinite(values[i, 3]):
            raise InputError("the camera's pose holds NaN or infinity")
        for j in range(3):
            pose.rotation[i][j] = values[i, j]
            if not fabs(values[i, 0] * values[j, 0] + values[i, 1] * values[j, 1]
                        + values[i, 2] * values[j, 2] - (i == j)) < 0.01:
                raise InputError("the camera's pose is not a rotation and a translation")
    return pose
