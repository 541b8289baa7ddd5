# One sensor's path by dead reckoning, in a frame with z up and an arbitrary heading.
#
# A Kalman filter follows the errors of position, velocity and tilt, and corrects all three whenever
# the foot rests. Velocity grows uncertain where the acceleration jolts, so the drift found at rest
# is blamed mostly on the heel strike, not spread over the stride. The three axes share one
# covariance, since their errors grow alike.
from tripcore.rigid cimport Pose

cdef class Strapdown:
    cdef Pose pose                  # of the sensor
    cdef double velocity[3]         # m/s
    cdef double covariance[3][3]    # along one axis: position, velocity, tilt
    cdef double bias[3]             # rad/s, of the gyroscope; learned standing, and from its drift
    cdef double last_force[3]       # m/s2, in the sensor's axes
    cdef double quiet_for           # s
    cdef double standing_for        # s
    cdef readonly bint levelled     # it has rested once, so it knows which way is up
    cdef readonly bint resting
    cdef readonly double trust      # 0 to 1: how much of the velocity is motion and not drift
    cdef readonly double jump[3]    # m that the last correction moved the position

    cdef void level(self, const double* force) noexcept nogil
    cdef void integrate(self, double dt, const double* force, const double* rate) noexcept nogil
    cdef void spread(self, double dt, const double* force, double turning) noexcept nogil
    cdef void correct(self, double dt, double turning) noexcept nogil
