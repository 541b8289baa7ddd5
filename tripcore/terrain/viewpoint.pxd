# Where one frame was taken from, once the floor has corrected it, and the belt as seen from there.
from libc.math cimport hypot

from tripcore.rigid cimport Pose

cdef struct Belt:               # a rectangle, in metres from the camera on the ground frame's axes
    float low[2]                # with no belt, it has no end
    float high[2]

cdef struct Viewpoint:
    Pose camera                 # to the ground frame, with the floor at z = 0
    float heading[2]            # unit vector of the camera's forward direction along the floor
    float grade[2]              # the fitted floor's true slope, by which the frame is turned
    # Nearer than `bend_at` m ahead, the floor may leave the fitted one: its noise grows by `bend`
    # for each metre.
    float bend, bend_at
    float ceiling               # m; nothing higher is mapped
    float sole                  # m, the height of the lower foot's
    Belt belt                   # the part that is mapped


cdef inline bint on_belt(const Belt* belt, float x, float y) noexcept nogil:
    return (x >= belt.low[0]) & (x <= belt.high[0]) & (y >= belt.low[1]) & (y <= belt.high[1])


cdef inline void find_heading(const Pose* camera, float* heading) noexcept nogil:
    """The optical axis along the floor or, if it points straight down, the image's up."""
    cdef double x = camera.rotation[0][2], y = camera.rotation[1][2]
    if hypot(x, y) < 0.2:
        x, y = -camera.rotation[0][1], -camera.rotation[1][1]
    heading[0], heading[1] = x / hypot(x, y), y / hypot(x, y)
