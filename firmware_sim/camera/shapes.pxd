# Ray casting in inverse depth ("nearness", 1/m), in which a plane is linear across the image and a
# stereo camera's noise is even. Everything is in the camera's frame: x right, y down, z forward.
# A pixel's ray is (x, y, 1), and each function works on a stretch of one row.
from libc.math cimport sqrtf

cdef enum:
    HOLE = 0
    IMAGE = 1                   # of a lamp, seen through the floor
    BLOCK = 2
    LIMB = 3

cdef struct Shape:
    int kind
    int columns[2]              # the pixels that it may cover, each as first and one past the last
    int rows[2]
    float centre[3]
    float axes[3][3]            # unit vectors; a limb lies along the first
    float half[3]               # m; a limb is a capsule of radius half[1], caps included in half[0]


cdef inline float smaller(float a, float b) noexcept nogil:
    return a if a < b else b


cdef inline float larger(float a, float b) noexcept nogil:
    return a if a > b else b


cdef inline float dot(const float* a, const float* b) noexcept nogil:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


cdef inline void cast_box(Shape box, const float* xs, float y, float* nearness) noexcept nogil:
    """A block hides what is behind it. A ray that meets the floor inside a hole goes on, as does
    one that is headed for an image.
    """
    cdef float low[3]
    cdef float high[3]
    cdef float level[3]
    cdef float enters, leaves, inverse, seen, one = 1
    cdef int u, k
    cdef bint hole = box.kind == HOLE, image = box.kind == IMAGE
    for k in range(3):
        low[k] = dot(box.axes[k], box.centre) - box.half[k]
        high[k] = low[k] + 2 * box.half[k]
        level[k] = box.axes[k][1] * y + box.axes[k][2]
    for u in range(box.columns[0], box.columns[1]):
        enters, leaves = 1e-3, 1e3
        for k in range(3):
            inverse = one / (box.axes[k][0] * xs[u] + level[k])
            enters = larger(enters, smaller(low[k] * inverse, high[k] * inverse))
            leaves = smaller(leaves, larger(low[k] * inverse, high[k] * inverse))
        seen = nearness[u]
        if hole:
            nearness[u] = one / leaves if (enters * seen < one) & (leaves * seen > one) else seen
        elif image:
            nearness[u] = one / enters if enters < leaves else seen
        else:
            nearness[u] = larger(seen, one / enters) if enters < leaves else seen


cdef inline void cast_limb(Shape limb, const float* xs, float y, float* nearness) noexcept nogil:
    """A capsule: each ray meets the sphere at the point of its axis that a cylinder would give."""
    cdef float radius_squared = limb.half[1] * limb.half[1], reach = limb.half[0] - limb.half[1]
    cdef float centre_along = dot(limb.centre, limb.axes[0])
    cdef float centre_squared = dot(limb.centre, limb.centre)
    cdef float ray_along, ray_centre, ray_squared, a, b, room, at, one = 1, zero = 0
    cdef int u
    for u in range(limb.columns[0], limb.columns[1]):
        ray_along = limb.axes[0][0] * xs[u] + limb.axes[0][1] * y + limb.axes[0][2]
        ray_centre = limb.centre[0] * xs[u] + limb.centre[1] * y + limb.centre[2]
        ray_squared = xs[u] * xs[u] + y * y + one
        a = ray_squared - ray_along * ray_along
        b = ray_centre - ray_along * centre_along
        room = b * b - a * (centre_squared - centre_along * centre_along - radius_squared)
        at = (b - sqrtf(larger(room, zero))) / a * ray_along - centre_along
        at = smaller(larger(at, -reach), reach)
        b = ray_centre + at * ray_along
        a = centre_squared + at * (2 * centre_along + at) - radius_squared
        room = b * b - ray_squared * a
        a = ray_squared / (b - sqrtf(larger(room, zero)))
        nearness[u] = larger(nearness[u], a if room > -<float>1e-7 else zero)
