# The floor's own gentle shape (ramps, dips, the camera's slow warp) and one frame's noise about it.
#
# Heights are read at nodes along strips that run away from the wearer. Each strip follows slopes
# that last for 30 cm or more, and never an abrupt change: a ramp is floor, while a platform keeps
# its height however far it reaches.
from tripcore.terrain.samples cimport Samples
from tripcore.terrain.viewpoint cimport Viewpoint

cdef enum:
    STRIPS = 16
    NODES = 32
    READINGS = 5                # across the strip, at each node
    NODE_MM = 100               # along a strip
    STRIP_MM = 190
    NO_HEIGHT = 9               # stands for a height that was not seen; above any that was
    NO_RETURN = 10              # ... because the camera looked there and got nothing
    DEEP = 11                   # ... or something so far down that it may be a lamp's image

cdef class Relief:
    cdef float readings[READINGS][NODES][STRIPS]
    cdef float measured[NODES][STRIPS]      # their median, then the median of five along the strip
    cdef float floor[NODES][STRIPS]         # m above the fitted floor
    cdef float near_noise, far_noise        # of a height, for each m of range
    cdef float camera_height

    # `heights` has each sample's height above the fitted floor.
    cdef void follow(self, Samples samples, const float* heights,
                     const Viewpoint* view) noexcept nogil
    cdef void measure_noise(self) noexcept nogil
    cdef void follow_strip(self, int strip, int inward) noexcept nogil
    cdef void undo_parallax(self) noexcept nogil


cdef inline float if_seen(float height) noexcept nogil:
    return height if height < <float>NO_HEIGHT else <float>0


cdef inline float median_of_three(float a, float b, float c) noexcept nogil:
    return max(min(a, b), min(max(a, b), c))


cdef inline float floor_at(const float* floor, float ahead, float left) noexcept nogil:
    """Interpolates Relief.floor at a place given from the camera."""
    cdef float node = ahead * <float>(1000.0 / NODE_MM)
    cdef float strip = left * <float>(1000.0 / STRIP_MM) + <float>((STRIPS - 1) / 2.0)
    node = min(max(node, <float>0), <float>(NODES - 1.001))
    strip = min(max(strip, <float>0), <float>(STRIPS - 1.001))
    cdef int row = <int>node, column = <int>strip
    cdef const float* at = floor + row * STRIPS + column
    cdef float near = at[0] + (strip - column) * (at[1] - at[0])
    cdef float far = at[STRIPS] + (strip - column) * (at[STRIPS + 1] - at[STRIPS])
    return near + (node - row) * (far - near)


cdef inline float floor_under(const float* floor, const float* heading, float x,
                              float y) noexcept nogil:
    """The same on the ground frame's axes."""
    return floor_at(floor, x * heading[0] + y * heading[1], y * heading[0] - x * heading[1])


cdef inline float noise_at(float near_noise, float far_noise, float range_) noexcept nogil:
    """The standard deviation of one frame's height, `range_` metres from the camera."""
    cdef float share = min(max(range_ - <float>1.4, <float>0), <float>1.5)
    return range_ * (near_noise + share * (far_noise - near_noise))
