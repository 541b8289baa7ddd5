# Rigid transforms. Quaternions are w, x, y, z, of unit length and either sign.
from libc.math cimport sqrt

cdef struct Pose:
    double rotation[3][3]       # takes the object's axes to the parent frame's
    double position[3]          # m, the object's origin in the parent frame


cdef inline double norm(const double* vector) noexcept nogil:
    return sqrt(vector[0] ** 2 + vector[1] ** 2 + vector[2] ** 2)


cdef inline double squared_distance(const double* a, const double* b) noexcept nogil:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2


cdef inline double apart(const double* a, const double* b) noexcept nogil:
    return sqrt(squared_distance(a, b))


cdef inline void rotate(const Pose* pose, const double* vector, double* out) noexcept nogil:
    cdef int i
    for i in range(3):
        out[i] = (pose.rotation[i][0] * vector[0] + pose.rotation[i][1] * vector[1]
                  + pose.rotation[i][2] * vector[2])


cdef inline void transform(const Pose* pose, const double* point, double* out) noexcept nogil:
    cdef int i
    rotate(pose, point, out)
    for i in range(3):
        out[i] += pose.position[i]


cdef inline Pose compose(const Pose* outer, const Pose* inner) noexcept nogil:
    """The transform that applies `inner`, then `outer`."""
    cdef Pose result
    cdef int i, j
    for i in range(3):
        for j in range(3):
            result.rotation[i][j] = (outer.rotation[i][0] * inner.rotation[0][j]
                                     + outer.rotation[i][1] * inner.rotation[1][j]
                                     + outer.rotation[i][2] * inner.rotation[2][j])
    transform(outer, inner.position, result.position)
    return result


cdef inline Pose invert(const Pose* pose) noexcept nogil:
    cdef Pose result
    cdef int i, j
    for i in range(3):
        result.position[i] = 0
        for j in range(3):
            result.rotation[i][j] = pose.rotation[j][i]
            result.position[i] -= pose.rotation[j][i] * pose.position[j]
    return result


cdef inline Pose pose_from(const double* position, const double* quaternion) noexcept nogil:
    cdef Pose pose
    cdef double w = quaternion[0], x = quaternion[1], y = quaternion[2], z = quaternion[3]
    cdef double scale = 2 / (w * w + x * x + y * y + z * z)
    pose.rotation[0][:] = [1 - scale * (y*y + z*z), scale * (x*y - w*z), scale * (x*z + w*y)]
    pose.rotation[1][:] = [scale * (x*y + w*z), 1 - scale * (x*x + z*z), scale * (y*z - w*x)]
    pose.rotation[2][:] = [scale * (x*z - w*y), scale * (y*z + w*x), 1 - scale * (x*x + y*y)]
    pose.position[:] = [position[0], position[1], position[2]]
    return pose


cdef inline void blend_quaternions(const double* first, const double* second, double share,
                                   double* out) noexcept nogil:
    """Interpolate (or, past 1, extrapolate) between two nearby orientations."""
    cdef double agreement = 0, squares = 0
    cdef int i
    for i in range(4):
        agreement += first[i] * second[i]
    for i in range(4):
        out[i] = (1 - share) * first[i] + (share if agreement >= 0 else -share) * second[i]
        squares += out[i] * out[i]
    for i in range(4):
        out[i] /= sqrt(squares)
