"""Finds the largest level surface in a frame, and the camera's height and tilt from it."""

from libc.math cimport fabsf, sqrt
from libc.string cimport memset

from tripcore.rigid cimport Pose, compose, pose_from, rotate
from tripcore.simd cimport vectorised
from tripcore.terrain.samples cimport Rays, Samples

cdef enum:
    LANES = 16                  # separate sums, so that they vectorise and still repeat exactly
    REACH = 3                   # samples from a probe to the neighbours that give its slope
    LEAST_INLIERS = 24
    BINS = 512

cdef enum:                      # weighted sums of the normal equations
    ONE, X, Y, Z, XX, XY, YY, XZ, YZ, SCATTER, SHARE, INLIERS, SUMS

cdef float STEEPEST = 0.5
cdef float NEAREST = 0.65           # m; nearer probes weigh no more, or a knee could win
cdef float BIN = 0.005, FURTHEST = 3.5, LEAST_HEIGHT = 0.2     # m
cdef double LEAST_GATE = 0.005, FIRST_GATE = 0.007, WIDEST_GATE = 0.025     # m
cdef double GATE_SIGMAS = 3.3
cdef double TILT_STIFFNESS = 0.02   # holds the slope where the inliers are too close to give one

cdef struct Plane:              # z = height + slope_x * x + slope_y * y
    float height, slope_x, slope_y


cdef inline float total(const float* lanes) noexcept nogil:
    cdef float result = 0
    cdef int lane
    for lane in range(LANES):
        result += lanes[lane]
    return result


cdef vectorised shift_slope(const Probes* probes, float radius, Plane* plane) noexcept nogil:
    """Move the plane's slope to the mean of the probes' slopes within about `radius` of it."""
    cdef float sums[3][LANES]
    cdef float x, y, weight, one = 1, zero = 0, scale = one / (radius * radius)
    cdef Py_ssize_t block, lane, k
    memset(sums, 0, sizeof(sums))
    for block in range((probes.count + LANES - 1) // LANES):
        for lane in range(LANES):
            k = block * LANES + lane
            x, y = probes.slope_x[k] - plane.slope_x, probes.slope_y[k] - plane.slope_y
            weight = max(one - (x * x + y * y) * scale, zero)
            weight *= weight * probes.weight[k]
            sums[ONE][lane] += weight
            sums[X][lane] += weight * x
            sums[Y][lane] += weight * y
    weight = total(sums[ONE])
    if weight > 0:
        plane.slope_x += total(sums[X]) / weight
        plane.slope_y += total(sums[Y]) / weight


cdef float commonest_height(const Probes* probes, const Plane* plane) noexcept nogil:
    cdef float votes[BINS]
    cdef float place, score, best = 0
    cdef int k, winner = 0
    memset(votes, 0, sizeof(votes))
    for k in range(probes.count):
        place = (plane.slope_x * probes.x[k] + plane.slope_y * probes.y[k] - probes.z[k]) / BIN
        if 0 <= place < BINS:
            votes[<int>place] += probes.weight[k]
    for k in range(1, BINS - 1):
        score = votes[k - 1] + 2 * votes[k] + votes[k + 1]
        if score > best:
            best, winner = score, k
    return -(winner + 0.5) * BIN


cdef vectorised gather_sums(const Probes* probes, Plane plane, float gate,
                            double* out) noexcept nogil:
    """Tukey-weighted sums over the residuals."""
    cdef float sums[SUMS][LANES]
    cdef float x, y, z, share, weight, one = 1, zero = 0, scale = one / (gate * gate)
    cdef Py_ssize_t block, lane, k
    memset(sums, 0, sizeof(sums))
    for block in range((probes.count + LANES - 1) // LANES):
        for lane in range(LANES):
            k = block * LANES + lane
            x, y = probes.x[k], probes.y[k]
            z = probes.z[k] - plane.height - plane.slope_x * x - plane.slope_y * y
            share = max(one - z * z * scale, zero)
            share = share * share if probes.weight[k] > zero else zero
            weight = share * probes.weight[k]
            sums[ONE][lane] += weight
            sums[X][lane] += weight * x
            sums[Y][lane] += weight * y
            sums[Z][lane] += weight * z
            sums[XX][lane] += weight * x * x
            sums[XY][lane] += weight * x * y
            sums[YY][lane] += weight * y * y
            sums[XZ][lane] += weight * x * z
            sums[YZ][lane] += weight * y * z
            sums[SCATTER][lane] += weight * z * z
            sums[SHARE][lane] += share
            sums[INLIERS][lane] += one if share > zero else zero
    for k in range(SUMS):
        out[k] = total(sums[k])


cdef bint refine(const Probes* probes, Plane* plane) noexcept nogil:
    """False if too few probes lie on the plane."""
    cdef double s[SUMS]
    cdef double gate = FIRST_GATE, xx, xy, yy, xz, yz, along_x, along_y
    cdef int _round
    for _round in range(6):
        gather_sums(probes, plane[0], gate, s)
        if s[INLIERS] < LEAST_INLIERS:
            return False
        xx = s[XX] - s[X] * s[X] / s[ONE] + TILT_STIFFNESS
        yy = s[YY] - s[Y] * s[Y] / s[ONE] + TILT_STIFFNESS
        xy = s[XY] - s[X] * s[Y] / s[ONE]
        xz = s[XZ] - s[X] * s[Z] / s[ONE]
        yz = s[YZ] - s[Y] * s[Z] / s[ONE]
        along_x = (yy * xz - xy * yz) / (xx * yy - xy * xy)
        along_y = (xx * yz - xy * xz) / (xx * yy - xy * xy)
        plane.slope_x += along_x
        plane.slope_y += along_y
        plane.height += (s[Z] - along_x * s[X] - along_y * s[Y]) / s[ONE]
        # Far floor is wavy, and a narrow gate would lay the plane on one wave.
        gate = min(max(GATE_SIGMAS * sqrt(s[SCATTER] / s[ONE]), LEAST_GATE * s[SHARE] / s[ONE]),
                   WIDEST_GATE)
    return True


cdef class PlaneFit:
    cdef void probe(self, Samples samples, const Pose* guess, int density) noexcept nogil:
        cdef Probes* probes = &self.probes
        cdef Rays rays = samples.rays(guess)
        cdef int columns = samples.columns, count = 0, rough = 0, row, column, u, v, k
        cdef int across = (columns - 2 * REACH - 1) // (density * PROBE_COLUMNS) + 1
        cdef int down = (samples.rows - 2 * REACH - 1) // (density * PROBE_ROWS) + 1
        cdef const float* at
        cdef float left, right, above, below, ray, upright, rounding = 2.5 * samples.count_size
        cdef float point[3]
        cdef float sideways[3]
        cdef float lengthways[3]
        for row in range((samples.rows - 2 * REACH + down - 1) // down):
            v = samples.rows - 1 - REACH - row * down       # from the bottom: the nearest floor
            for column in range((columns - 2 * REACH + across - 1) // across):
                u = REACH + column * across
                at = &samples.depth[v * columns + u]
                left, right = at[-REACH], at[REACH]
                above, below = at[-REACH * columns], at[REACH * columns]
                if count == MAX_PROBES or min(left, right, above, below, at[0]) == 0:
                    continue
                for k in range(3):
                    ray = rays.start[k] + u * rays.right[k] + v * rays.down[k]
                    point[k] = at[0] * ray
                    sideways[k] = (right - left) * ray + (right + left) * REACH * rays.right[k]
                    lengthways[k] = (below - above) * ray + (below + above) * REACH * rays.down[k]
                upright = 1 / (sideways[0] * lengthways[1] - sideways[1] * lengthways[0])
                probes.slope_x[count] = upright * (sideways[2] * lengthways[1]
                                                   - sideways[1] * lengthways[2])
                probes.slope_y[count] = upright * (sideways[0] * lengthways[2]
                                                   - sideways[2] * lengthways[0])
                if (fabsf(probes.slope_x[count]) < STEEPEST
                        and fabsf(probes.slope_y[count]) < STEEPEST
                        and point[2] < -LEAST_HEIGHT
                        and point[0] * point[0] + point[1] * point[1] < FURTHEST * FURTHEST):
                    probes.x[count], probes.y[count], probes.z[count] = point[0], point[1], point[2]
                    probes.weight[count] = 1 / max(at[0] * at[0], NEAREST * NEAREST)
                    rough += fabsf(4 * left * right / (left + right) - 2 * at[0]) > rounding
                    count += 1
        probes.count = count
        memset(&probes.weight[0] + count, 0, (MAX_PROBES - count) * sizeof(float))
        for k in range(count, min(count + LANES, <int>MAX_PROBES)):
            probes.slope_x[k] = probes.slope_y[k] = 0
        self.noisy = 5 * rough > count

    cdef bint fit(self, Samples samples, const Pose* guess) noexcept nogil:
        cdef Probes* probes = &self.probes
        cdef Plane plane = Plane(0, 0, 0)
        cdef float radius = 2 * STEEPEST
        cdef int k, _round
        self.probe(samples, guess, 1)
        if 4 * probes.count < MAX_PROBES:
            self.probe(samples, guess, 2)
        for _round in range(7):
            shift_slope(probes, radius, &plane)
            radius = max(0.5 * radius, 0.08)
        plane.height = commonest_height(probes, &plane)
        if not refine(probes, &plane):
            return False

        self.slope[:] = [plane.slope_x, plane.slope_y]
        # The least turn that makes the plane level, so that the heading is kept.
        cdef double length = sqrt(1 + plane.slope_x ** 2 + plane.slope_y ** 2)
        cdef double turn[4]
        cdef double point[3]
        cdef double turned[3]
        turn[:] = [length + 1, -plane.slope_y, plane.slope_x, 0]
        point[:] = [0, 0, 0]
        cdef Pose levelling = pose_from(point, turn)
        self.camera = compose(&levelling, guess)
        self.camera.position[:] = [guess.position[0], guess.position[1], -plane.height / length]
        for k in range(probes.count):
            point[:] = [probes.x[k], probes.y[k], probes.z[k]]
            rotate(&levelling, point, turned)
            probes.x[k], probes.y[k] = turned[0], turned[1]
            probes.z[k] = turned[2] + self.camera.position[2]
        return self.camera.position[2] > LEAST_HEIGHT
