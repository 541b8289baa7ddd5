# A depth frame thinned to about one sample every half degree, whatever its size. Each sample is
# a 3 x 3 median; pixels that fly between two surfaces, and lone samples, are dropped.
from libc.stdint cimport uint16_t, uint64_t

from tripcore.rigid cimport Pose
from tripcore.terrain.frame cimport DepthFrame

cdef enum:
    MAX_COLUMNS = 320
    MAX_ROWS = 200
    MAX_SAMPLES = MAX_COLUMNS * MAX_ROWS

cdef struct Rays:               # sample (u, v) lies at depth * (start + u * right + v * down)
    float start[3]
    float right[3]
    float down[3]

cdef struct Projection:         # point p, from the camera, is at (u . p, v . p) / (depth . p)
    float u[3]
    float v[3]
    float depth[3]

cdef class Samples:
    cdef int columns, rows          # columns is padded with no-data to a multiple of 16
    cdef double fx, fy, cx, cy      # in samples
    cdef float depth[MAX_SAMPLES]   # m along z, row by row; 0 for no data, < 0 where masked
    cdef float nearest[MAX_ROWS]    # the least depth in each row
    cdef double count_size          # m, the step of the frame's depths
    cdef bint covered               # hardly any pixel sees further than arm's length
    cdef uint64_t fingerprint       # equal for equal frames
    cdef uint16_t counts[MAX_SAMPLES + 2 * MAX_COLUMNS]     # scratch, with a blank row at each end

    cdef void take(self, const DepthFrame* frame) noexcept nogil
    # Both in the axes of the pose's parent frame, with the camera as origin.
    cdef Rays rays(self, const Pose* camera) noexcept nogil
    cdef Projection projection(self, const Pose* camera) noexcept nogil


cdef inline int sample_at(const Projection* lens, int columns, int rows,
                          float x, float y, float z) noexcept nogil:
    """The index of the sample nearest to a point, or -1 if it is out of view."""
    cdef float depth = lens.depth[0] * x + lens.depth[1] * y + lens.depth[2] * z
    cdef float scale = <float>1 / depth
    cdef float u = (lens.u[0] * x + lens.u[1] * y + lens.u[2] * z) * scale
    cdef float v = (lens.v[0] * x + lens.v[1] * y + lens.v[2] * z) * scale
    cdef int inside = (depth > 0) & (u >= 0) & (u < columns) & (v >= 0) & (v < rows)
    return (<int>(v if inside else 0) * columns + <int>(u if inside else 0)) | (inside - 1)
