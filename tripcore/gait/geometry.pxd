# Small pieces of plane geometry that every predictor needs.
from libc.math cimport pi, rintf, sqrt

from tripcore.body cimport LEFT

cdef struct Frame:              # x along the heading, y outward for one foot, z up
    double origin[3]
    double heading[2]           # unit vector
    double outward              # 1 for the left foot; -1 mirrors the right foot into a left one


cdef inline double length(double x, double y) noexcept nogil:
    return sqrt(x * x + y * y)


cdef inline double distance(const double* first, const double* second) noexcept nogil:
    """In the horizontal plane."""
    return length(first[0] - second[0], first[1] - second[1])


cdef inline float wrapped(float angle) noexcept nogil:
    """From -pi to pi."""
    return angle - <float>(2 * pi) * rintf(angle / <float>(2 * pi))


cdef inline Frame frame_for(int side, const double* origin, double x, double y) noexcept nogil:
    """The frame that heads along (x, y), which may have any length."""
    cdef Frame frame
    cdef double size = length(x, y)
    frame.origin[:] = [origin[0], origin[1], origin[2]]
    frame.heading[:] = [x / size if size > 0 else 1, y / size if size > 0 else 0]
    frame.outward = 1 if side == LEFT else -1
    return frame


cdef inline void into_frame(const Frame* frame, const double* point, double* out) noexcept nogil:
    cdef double x = point[0] - frame.origin[0], y = point[1] - frame.origin[1]
    out[0] = x * frame.heading[0] + y * frame.heading[1]
    out[1] = (y * frame.heading[0] - x * frame.heading[1]) * frame.outward
    out[2] = point[2] - frame.origin[2]


cdef inline void out_of_frame(const Frame* frame, const double* point, double* out) noexcept nogil:
    cdef double x = point[0], y = point[1] * frame.outward
    out[0] = frame.origin[0] + x * frame.heading[0] - y * frame.heading[1]
    out[1] = frame.origin[1] + x * frame.heading[1] + y * frame.heading[0]
    out[2] = frame.origin[2] + point[2]


cdef inline void covariance_out_of_frame(const Frame* frame, double along, double across,
                                         double both, double up, double[3][3] out) noexcept nogil:
    """From the variances on the frame's axes and the covariance of the horizontal two."""
    cdef double c = frame.heading[0], s = frame.heading[1], mixed = both * frame.outward
    cdef double shared = c * s * (along - across) + (c * c - s * s) * mixed
    out[0][:] = [c * c * along + s * s * across - 2 * c * s * mixed, shared, 0]
    out[1][:] = [shared, s * s * along + c * c * across + 2 * c * s * mixed, 0]
    out[2][:] = [0, 0, up]
