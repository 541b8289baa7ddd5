# The frame of three markers: origin at their centroid, x from the first to the second, the third
# toward +y. Markers are nine numbers, one xyz after another.
from libc.math cimport sqrt

from tripcore.rigid cimport Pose

cdef enum:
    SIDE_TOLERANCE_MM = 8       # a side further off means a loose marker, or a reflection


cdef inline double side_length(const double* markers, int side) noexcept nogil:
    """From marker `side` to the next."""
    cdef double squared = 0
    cdef int i
    for i in range(3):
        squared += (markers[3 * ((side + 1) % 3) + i] - markers[3 * side + i]) ** 2
    return sqrt(squared)


cdef inline Pose triad_pose(const double* markers) noexcept nogil:
    """The markers must not lie on one line."""
    cdef Pose pose
    cdef double x[3]
    cdef double y[3]
    cdef double base = side_length(markers, 0), along = 0, height = 0
    cdef int i
    for i in range(3):
        x[i] = (markers[3 + i] - markers[i]) / base
        along += x[i] * (markers[6 + i] - markers[i])
    for i in range(3):
        y[i] = markers[6 + i] - markers[i] - along * x[i]
        height += y[i] * y[i]
    height = sqrt(height)
    for i in range(3):
        pose.rotation[i][0] = x[i]
        pose.rotation[i][1] = y[i] / height
        pose.rotation[i][2] = (x[(i+1) % 3] * y[(i+2) % 3] - x[(i+2) % 3] * y[(i+1) % 3]) / height
        pose.position[i] = (markers[i] + markers[3 + i] + markers[6 + i]) / 3
    return pose
