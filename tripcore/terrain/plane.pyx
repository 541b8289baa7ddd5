"""Finds the level surfaces in a frame, and the camera's height and tilt from them."""

from libc.math cimport fabsf, hypot, sqrt
from libc.string cimport memset

from tripcore.rigid cimport Pose, compose, pose_from, rotate
from tripcore.simd cimport vectorised
from tripcore.terrain.samples cimport Rays, Samples

cdef enum:
    LANES = 16                  # separate sums, so that they vectorise and still repeat exactly
    REACH = 3                   # samples from a probe to the neighbours that give its slope
    LEAST_INLIERS = 24
    BINS = 512
    LEVEL_BINS = 3              # to each side of a level, that hold its probes
    FAR_BINS = 10               # ... or failing that, of one far below the plane
    LEVEL_PROBES = 14

cdef enum:                      # weighted sums of the normal equations
    ONE, X, Y, Z, XX, XY, YY, XZ, YZ, SCATTER, SHARE, INLIERS, SUMS

cdef float STEEPEST = 0.5
cdef float NEAREST = 0.65           # m; nearer probes weigh no more, or a knee could win
cdef float BIN = 0.005, FURTHEST = 3.5, LEAST_HEIGHT = 0.2     # m
cdef double LEAST_GATE = 0.005, FIRST_GATE = 0.007, WIDEST_GATE = 0.025     # m
cdef double GATE_SIGMAS = 3.3
cdef double TILT_STIFFNESS = 0.02   # holds the slope where the inliers are too close to give one
cdef double TILT_MEMORY = 0.5       # the last frame's slope counts as much as a few treads
cdef double KNOWN_TRUST = 0.15      # in their heights; more would keep an error of tilt for good
cdef double KNOWN_SHARE = 0.3       # of the probes, that must lie on the known levels
cdef double SHORT = 0.13            # m, standard deviation of a surface too short to give the tilt
cdef float OUT_OF_REACH = 0.001     # the weight of a surface more than a step from the feet
cdef float PROMINENCE = 2.5         # of a level's probes over those at the heights beside it
cdef float LEVELS_APART = 0.04      # m

cdef struct Moments:            # of probes about their own levels, weighted
    double xx, xy, yy, xz, yz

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


cdef float commonest_height(const Probes* probes, const Plane* plane,
                            float expected) noexcept nogil:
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
        score *= OUT_OF_REACH if fabsf(k * BIN + expected) > highest_step() else 1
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


cdef inline void add_moments(Moments* m, const double* s, double share) noexcept nogil:
    if s[ONE] > 0:
        m.xx += share * (s[XX] - s[X] * s[X] / s[ONE])
        m.yy += share * (s[YY] - s[Y] * s[Y] / s[ONE])
        m.xy += share * (s[XY] - s[X] * s[Y] / s[ONE])
        m.xz += share * (s[XZ] - s[X] * s[Z] / s[ONE])
        m.yz += share * (s[YZ] - s[Y] * s[Z] / s[ONE])


cdef inline void turn(Plane* plane, Moments m, double stiffness, double* along) noexcept nogil:
    """By `along`, to the slope of least squares."""
    cdef double xx = m.xx + stiffness, yy = m.yy + stiffness
    along[0] = (yy * m.xz - m.xy * m.yz) / (xx * yy - m.xy * m.xy)
    along[1] = (xx * m.yz - m.xy * m.xz) / (xx * yy - m.xy * m.xy)
    plane.slope_x += along[0]
    plane.slope_y += along[1]


cdef inline double mean_miss(const double* s, const double* along) noexcept nogil:
    return (s[Z] - along[0] * s[X] - along[1] * s[Y]) / s[ONE] if s[ONE] > 0 else 0


cdef inline double gate_for(const double* s) noexcept nogil:
    """Far floor is wavy, and a narrow gate would lay the plane on one wave."""
    return min(max(GATE_SIGMAS * sqrt(s[SCATTER] / s[ONE]), LEAST_GATE * s[SHARE] / s[ONE]),
               WIDEST_GATE)


cdef inline void gather_level(const Probes* probes, Plane plane, float height, float gate,
                              double* own, double* all_) noexcept nogil:
    cdef int k
    plane.height += height
    gather_sums(probes, plane, gate, own)
    for k in range(SUMS):
        all_[k] += own[k]


cdef bint fit_known(const Probes* probes, const Expected* expected, double camera_z,
                    Plane* plane) noexcept nogil:
    """Lay the floor so that the probes lie on the known levels. False if too few do."""
    cdef double own[SUMS]
    cdef double s[SUMS]
    cdef double along[2]
    cdef double widest = WIDEST_GATE
    cdef Moments m
    cdef int k, other, _round
    for k in range(expected.count):
        for other in range(k):  # no probe may lie on two
            widest = min(widest, fabsf(expected.heights[k] - expected.heights[other]) / 2)
    cdef double gate = max(widest, FIRST_GATE)
    plane[0] = Plane(expected.floor_z - camera_z, expected.slope[0], expected.slope[1])
    for _round in range(5):
        memset(s, 0, sizeof(s))
        m = Moments(0, 0, 0, TILT_MEMORY * (expected.slope[0] - plane.slope_x),
                    TILT_MEMORY * (expected.slope[1] - plane.slope_y))
        for k in range(expected.count):
            gather_level(probes, plane[0], expected.heights[k], gate, own, s)
            add_moments(&m, own, 1 - KNOWN_TRUST)
        if s[INLIERS] < LEAST_INLIERS:
            return False
        add_moments(&m, s, KNOWN_TRUST)
        turn(plane, m, TILT_MEMORY, along)
        plane.height += mean_miss(s, along)
        gate = min(gate_for(s), max(widest, FIRST_GATE))
    return s[INLIERS] > KNOWN_SHARE * probes.count


cdef bint refine(const Probes* probes, Plane* plane, Level* levels, int count,
                 double* shortest) noexcept nogil:
    """Fit one slope to `count` levels. False if too few probes lie on the first, the plane's own.

    `shortest` becomes the standard deviation of the probes' places, in their narrowest direction.
    """
    cdef double s[MAX_LEVELS][SUMS]
    cdef double all_[SUMS]
    cdef double along[2]
    cdef double gate = FIRST_GATE
    cdef Moments m
    cdef int k, _round
    for _round in range(6):
        m = Moments(0, 0, 0, 0, 0)
        memset(all_, 0, sizeof(all_))
        for k in range(count):
            gather_level(probes, plane[0], levels[k].height, gate, s[k], all_)
            add_moments(&m, s[k], 1)
        if s[0][INLIERS] < LEAST_INLIERS:
            return False
        shortest[0] = sqrt(max((m.xx + m.yy) / 2 - hypot((m.xx - m.yy) / 2, m.xy), 0) / all_[ONE])
        turn(plane, m, TILT_STIFFNESS, along)
        plane.height += mean_miss(s[0], along)
        for k in range(count):
            levels[k].weight = s[k][ONE]
            levels[k].height += mean_miss(s[k], along) - mean_miss(s[0], along)
        gate = gate_for(all_)
    return True


cdef int add_levels(const Probes* probes, const Plane* plane, Level* levels) noexcept nogil:
    """After the plane's own, the heights at which probes crowd, as on a ramp they do not."""
    cdef int below[BINS + 1]    # probes in the bins before each
    cdef float depths[BINS]
    cdef float weights[BINS]
    cdef float depth, height, weight
    cdef int count = 1, k, bin_, own, beside, best, winner, reach, half = 0
    cdef bint wide = False
    memset(below, 0, sizeof(below))
    memset(depths, 0, sizeof(depths))
    memset(weights, 0, sizeof(weights))
    for k in range(probes.count):
        depth = plane.slope_x * probes.x[k] + plane.slope_y * probes.y[k] - probes.z[k]
        if 0 <= depth < BIN * (BINS - 1):
            bin_ = <int>(depth * (1 / BIN))
            below[bin_ + 1] += 1
            depths[bin_] += probes.weight[k] * depth
            weights[bin_] += probes.weight[k]
    for k in range(BINS):
        below[k + 1] += below[k]
    while count < MAX_LEVELS:
        best = winner = 0
        for bin_ in range(2 * FAR_BINS, BINS - 2 * FAR_BINS):
            # A tilt that was fitted to a table spreads the floor's probes over more heights.
            reach = FAR_BINS if wide and bin_ * BIN + plane.height > highest_step() else LEVEL_BINS
            own = below[bin_ + reach] - below[bin_ - reach]
            if own < max(best + 1, <int>LEVEL_PROBES):
                continue
            beside = below[bin_ + 2 * reach] - below[bin_ - 2 * reach] - own
            for k in range(count):
                own *= fabsf(bin_ * BIN + plane.height + levels[k].height) > (
                    LEVELS_APART * reach / LEVEL_BINS)
            if own > PROMINENCE * beside:
                best, winner, half = own, bin_, reach
        if not best:
            if wide:
                break
            wide = True
            continue
        height = weight = 0
        for bin_ in range(winner - half, winner + half):
            height, weight = height - depths[bin_], weight + weights[bin_]
        levels[count] = Level(height / weight - plane.height, weight, 0)
        count += 1
    return count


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
        cdef bint met[2 * PROBE_COLUMNS]
        memset(met, 0, sizeof(met))
        probes.firsts = 0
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
                    if not met[column]:
                        met[column], probes.first[probes.firsts] = True, count
                        probes.firsts += 1
                    count += 1
        probes.count = count
        memset(&probes.weight[0] + count, 0, (MAX_PROBES - count) * sizeof(float))
        for k in range(count, min(count + LANES, <int>MAX_PROBES)):
            probes.slope_x[k] = probes.slope_y[k] = 0
        self.noisy = 5 * rough > count

    cdef bint fit(self, Samples samples, const Pose* guess,
                  const Expected* expected) noexcept nogil:
        cdef Probes* probes = &self.probes
        cdef Plane plane = Plane(0, 0, 0)
        cdef float radius = 2 * STEEPEST
        cdef double shortest = 0
        cdef Plane floor
        cdef int k, level, _round
        self.probe(samples, guess, 1)
        if 4 * probes.count < MAX_PROBES:
            self.probe(samples, guess, 2)
        for _round in range(7):
            shift_slope(probes, radius, &plane)
            radius = max(0.5 * radius, 0.08)
        plane.height = commonest_height(probes, &plane, expected.floor_z - guess.position[2])
        self.levels[0] = Level(0, 0, 0)
        cdef bint found = refine(probes, &plane, self.levels, 1, &shortest)
        cdef bint known = (not found or shortest < SHORT) and fit_known(
            probes, expected, guess.position[2], &floor)
        if not (found or known):
            return False
        plane = floor if known else plane
        self.level_count = add_levels(probes, &plane, self.levels)
        if not known and self.level_count > 1 and shortest < SHORT:
            refine(probes, &plane, self.levels, self.level_count, &shortest)

        self.slope[:] = [plane.slope_x, plane.slope_y]
        # The least turn that makes the plane level, so that the heading is kept.
        cdef double length = sqrt(1 + plane.slope_x ** 2 + plane.slope_y ** 2)
        cdef double quaternion[4]
        cdef double point[3]
        cdef double turned[3]
        quaternion[:] = [length + 1, -plane.slope_y, plane.slope_x, 0]
        point[:] = [0, 0, 0]
        cdef Pose levelling = pose_from(point, quaternion)
        self.camera = compose(&levelling, guess)
        self.camera.position[:] = [guess.position[0], guess.position[1], -plane.height / length]
        for k in range(probes.count):
            point[:] = [probes.x[k], probes.y[k], probes.z[k]]
            rotate(&levelling, point, turned)
            probes.x[k], probes.y[k] = turned[0], turned[1]
            probes.z[k] = turned[2] + self.camera.position[2]
        for level in range(self.level_count):
            self.levels[level].height /= length
            self.levels[level].near_edge = 0
            for k in range(probes.firsts):
                if fabsf(probes.z[probes.first[k]] - self.levels[level].height) < LEVELS_APART / 2:
                    self.levels[level].near_edge += <float>1 / probes.firsts
        return self.camera.position[2] > LEAST_HEIGHT
