import numpy as np


def measure_triads(markers):
    cdef const double[:, :, ::1] points = np.ascontiguousarray(markers, float)
    if points.shape[1] != 3 or points.shape[2] != 3:
        raise ValueError("markers must have the shape (N, 3, 3)")
    poses, sides = np.tile(np.eye(4), (points.shape[0], 1, 1)), np.empty((points.shape[0], 3))
    cdef double[:, :, ::1] matrix = poses
    cdef double[:, ::1] length = sides
    cdef Pose pose
    cdef Py_ssize_t n
    cdef int i, j
    for n in range(points.shape[0]):
        pose = triad_pose(&points[n, 0, 0])
        for i in range(3):
            length[n, i] = side_length(&points[n, 0, 0], i)
            matrix[n, i, 3] = pose.position[i]
            for j in range(3):
                matrix[n, i, j] = pose.rotation[i][j]
    return poses, sides


SIDE_TOLERANCE = SIDE_TOLERANCE_MM / 1000.0
