# From the feed's frame to the ground frame, in which a planted foot is still.
#
# The belt's velocity is that of the ankle that lies flat: low, level and moving in a straight line.
# A long average of it is precise, and a short one notices when the belt changes speed.
from libc.stdint cimport uint32_t

from tripcore.body cimport Body

cdef enum:
    RECENT = 16                 # samples kept: enough to fill the window at any rate

cdef struct Track:              # a parabola through an ankle's last moments
    double velocity[3]
    double curvature, scatter   # m², the mean squares of its bend and of all that is off its line
    double residual             # ... and of what is off the parabola, on each axis
    double velocity_noise       # variance of the velocity, for each m² of noise
    int count

cdef struct Average:            # of velocities, fading with time
    double velocity[2]
    double weight


cdef class GroundFrame:
    cdef readonly double travel[2]      # m; ground = feed + travel, as of the newest sample
    cdef readonly double velocity[2]    # m/s of the belt's surface; travel grows at minus this
    cdef readonly bint settled          # the velocity was given, or a planted foot has shown it

    cdef bint given
    cdef bint shown                     # a planted foot has told a running belt from a still floor
    cdef bint moving                    # the planted foot says that there is a belt, and it runs
    cdef double last_time
    cdef double contradicted_for        # s
    cdef int count                      # samples since the restart; the newest RECENT are kept
    cdef double times[RECENT]
    cdef double ankles[RECENT][2][3]
    cdef Average brief, lasting
    cdef double place[2]                # between the ankles, trailing by TRAVELLING seconds
    cdef double noise                   # m², variance of each fed coordinate
    cdef double noise_weight            # s of feed that it rests on, fading

    # Move a sample (finite, later than the last) to the ground frame. Returns BELT_MISMATCH or 0.
    cdef uint32_t advance(self, const Body* feed, Body* ground) noexcept nogil
    # The feed broke off. Travel and velocity stay, but no travel is added for the gap.
    cdef void restart(self) noexcept nogil
    cdef double speed(self) noexcept nogil
    # NULL: estimate it from the planted foot.
    cdef void set_velocity(self, const double* velocity) noexcept nogil

    cdef void watch_feet(self, const Body* feed) noexcept nogil
    cdef bint fit_track(self, int foot, Track* out) noexcept nogil
