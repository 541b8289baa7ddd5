"""Dead reckoning with zero-velocity updates."""

from libc.math cimport cos, fabs, sin, sqrt

from tripcore.rigid cimport Pose, compose, norm, pose_from, rotate

cdef double GRAVITY = 9.81
cdef double QUIET_RATE = 1.0        # rad/s
cdef double QUIET_FORCE = 3.0       # m/s2 off gravity
cdef double QUIET_TIME = 0.03       # s before a quiet foot counts as resting
cdef double SURELY_RESTING = 0.3    # s, after which it does whatever its speed seems to be
cdef double FIRST_REST = 0.1        # s, while its speed is still unknown
cdef double GLIDE_TIME = 0.2        # s more for each m/s: a slow swing has quiet moments too
cdef double FORCE_NOISE = 0.03      # m/s per root second
cdef double JOLT_NOISE = 0.5        # of the velocity that a change of force gives in one sample
cdef double RATE_NOISE = 0.004      # rad per root second
cdef double SCALE_NOISE = 0.01      # the same, for each rad/s: gyroscopes are a percent off
cdef double REST_NOISE = 0.01       # m/s, for a hundredth of a second of rest
cdef double ROLL_RADIUS = 0.1       # m/s of the sensor per rad/s of a rolling foot
cdef double STANDING_RATE = 0.05    # rad/s
cdef double BIAS_TIME = 2.0         # s
cdef double[3] ORIGIN = [0, 0, 0]


cdef inline Pose turn(const double* vector, double scale) noexcept nogil:
    """The rotation about `vector`, by its length times `scale`."""
    cdef double size = norm(vector) + 1e-30
    cdef double sine = sin(size * scale / 2) / size
    cdef double[4] quaternion = [cos(size * scale / 2), sine * vector[0], sine * vector[1],
                                 sine * vector[2]]
    return pose_from(ORIGIN, quaternion)


cdef class Strapdown:
    def advance(self, double dt, acceleration_xyz, rate_xyz):
        cdef double[3] acceleration = acceleration_xyz
        cdef double[3] angular_rate = rate_xyz
        cdef double[3] rate
        cdef int i
        for i in range(3):
            rate[i] = angular_rate[i] - self.bias[i]
            self.jump[i] = 0
        cdef double turning = norm(rate)
        cdef double off_gravity = fabs(norm(acceleration) - GRAVITY)
        cdef bint quiet = turning < QUIET_RATE and off_gravity < QUIET_FORCE
        self.quiet_for = self.quiet_for + dt if quiet else 0
        self.standing_for = self.standing_for + dt if turning < STANDING_RATE else 0
        cdef double sure_speed = norm(self.velocity) - 2 * sqrt(self.covariance[1][1])
        cdef double needed = min(QUIET_TIME + GLIDE_TIME * max(sure_speed, 0), SURELY_RESTING)
        self.resting = self.quiet_for >= (needed if self.levelled else FIRST_REST)
        if self.levelled:
            self.integrate(dt, acceleration, rate)
            self.spread(dt, acceleration, turning)
            if self.resting:
                self.correct(dt, turning)
        elif self.resting:
            self.level(acceleration)
        cdef double squared_speed = norm(self.velocity) ** 2 + 1e-12
        self.trust = squared_speed / (squared_speed + self.covariance[1][1])
        for i in range(3):
            self.last_force[i] = acceleration[i]
            if self.standing_for > SURELY_RESTING:
                self.bias[i] += rate[i] * dt / BIAS_TIME

    def point(self, offset_xyz):
        cdef double[3] offset = offset_xyz
        cdef double[3] turned
        rotate(&self.pose, offset, turned)
        return (self.pose.position[0] + turned[0], self.pose.position[1] + turned[1],
                self.pose.position[2] + turned[2])

    @property
    def rotation(self):
        return self.pose.rotation

    def take_off_drift(self, double rate):
        cdef int i
        for i in range(3):
            self.bias[i] += rate * self.pose.rotation[2][i]

    cdef void level(self, const double* force) noexcept nogil:
        """The shortest turn that takes the force to +z."""
        cdef double[4] quaternion = [norm(force) + force[2], force[1] + 1e-9, -force[0], 0]
        self.pose = pose_from(ORIGIN, quaternion)
        self.covariance[1][1] = 0.05 ** 2
        self.covariance[2][2] = 0.05 ** 2
        self.levelled = True

    cdef void integrate(self, double dt, const double* force, const double* rate) noexcept nogil:
        """A sample is the mean over its period, so the force acts half way through the turn."""
        cdef Pose half = turn(rate, dt / 2)
        cdef double[3] acceleration
        cdef int i
        self.pose = compose(&self.pose, &half)
        rotate(&self.pose, force, acceleration)
        acceleration[2] -= GRAVITY
        self.pose = compose(&self.pose, &half)
        for i in range(3):
            self.pose.position[i] += (self.velocity[i] + acceleration[i] * dt / 2) * dt
            self.velocity[i] += acceleration[i] * dt

    cdef void spread(self, double dt, const double* force, double turning) noexcept nogil:
        """Velocity leaks into position, and tilt lets gravity leak into velocity."""
        cdef double[2] leak = [dt, GRAVITY * dt]
        cdef double[3] jolt
        cdef int i, j
        for i in range(2):
            for j in range(3):
                self.covariance[i][j] += leak[i] * self.covariance[i + 1][j]
        for i in range(2):
            for j in range(3):
                self.covariance[j][i] += leak[i] * self.covariance[j][i + 1]
        for i in range(3):
            jolt[i] = force[i] - self.last_force[i]
        self.covariance[1][1] += FORCE_NOISE ** 2 * dt + (JOLT_NOISE * norm(jolt) * dt) ** 2
        self.covariance[2][2] += (RATE_NOISE ** 2 + (SCALE_NOISE * turning) ** 2) * dt

    cdef void correct(self, double dt, double turning) noexcept nogil:
        """Observe that the velocity is zero, the more firmly the less the foot still rolls."""
        cdef double noise = (REST_NOISE + ROLL_RADIUS * turning) ** 2 * 0.01 / dt
        cdef double[3] row = [self.covariance[1][0], self.covariance[1][1], self.covariance[1][2]]
        cdef double[3] axis = [self.velocity[1], -self.velocity[0], 0]
        cdef double total = row[1] + noise
        cdef Pose tilt = turn(axis, row[2] / total)
        cdef Pose tilted = compose(&tilt, &self.pose)
        cdef int i, j
        tilted.position = self.pose.position
        self.pose = tilted
        for i in range(3):
            self.jump[i] = -row[0] / total * self.velocity[i]
            self.pose.position[i] += self.jump[i]
            self.velocity[i] -= row[1] / total * self.velocity[i]
            for j in range(3):
                self.covariance[i][j] -= row[i] * row[j] / total
        self.covariance[0][0] = 0  # nothing reads it, and it would grow for ever
