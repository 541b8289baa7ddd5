"""Chooses the floor among the level surfaces in view."""

from libc.math cimport NAN, exp, fabs, fabsf, hypot, isnan, sqrtf
from libc.string cimport memset

from tripcore.body cimport Body
from tripcore.terrain.columns cimport FLOOR, RAISED, Columns, cell_of, column_index, in_window
from tripcore.terrain.grid cimport ColumnGrid
from tripcore.terrain.legs cimport lowest_ankle, usual_ankle_height
from tripcore.terrain.plane cimport MAX_PROBES, PlaneFit, Probes
from tripcore.terrain.viewpoint cimport Belt, on_belt

cdef enum:
    BINS = 256
    LEAST_PROBES = 4
    NEAREST_PROBES = 120        # the map is surest of these, which come first

# Metres.
cdef float BIN = 0.005, SAME_LEVEL = 0.011, NEARNESS = 0.2
cdef double FLOOR_SPREAD = 0.015, ANKLE_SPREAD = 0.03, HIGHEST_STEP = 0.45
cdef double SLOPE_GAIN = 0.02, POSE_SLOPE = 0.02, MOST_BEND = 0.12
cdef double UNEXPECTED = 0.02       # how likely a floor far from where it is expected, at best


cdef double likeliest_level(const Probes* probes, const Belt* belt, double expected,
                            double spread) noexcept nogil:
    cdef float distance[MAX_PROBES]
    cdef float support[BINS]
    cdef int members[BINS]
    cdef float nearest = 100, place, remoteness
    cdef double level = NAN, best = 0, score, height
    cdef int k
    for k in range(probes.count):
        distance[k] = -1
        if on_belt(belt, probes.x[k], probes.y[k]):
            distance[k] = sqrtf(probes.x[k] * probes.x[k] + probes.y[k] * probes.y[k])
            nearest = min(nearest, distance[k])
    memset(support, 0, sizeof(support))
    memset(members, 0, sizeof(members))
    for k in range(probes.count):
        place = probes.z[k] / BIN + (BINS + 1) / <float>2
        if distance[k] >= 0 and 0 <= place < BINS:
            remoteness = (distance[k] - nearest) / NEARNESS
            support[<int>place] += 1 / (1 + remoteness * remoteness * remoteness)
            members[<int>place] += 1
    for k in range(1, BINS - 1):
        if members[k - 1] + members[k] + members[k + 1] >= LEAST_PROBES:
            height = (k - BINS // 2) * BIN
            score = ((support[k - 1] + 1.5 * support[k] + support[k + 1])
                     * (UNEXPECTED + exp(-0.5 * ((height - expected) / spread) ** 2)))
            if score > best:
                best, level = score, height
    return level


cdef double settled(const Probes* probes, const Belt* belt, double level) noexcept nogil:
    """The middle of the probes around `level`; exactly 0 if that is the fitted plane itself."""
    cdef double heights, weights
    cdef int k, _round
    for _round in range(3):
        if fabs(level) < SAME_LEVEL:
            return 0
        heights = weights = 0
        for k in range(probes.count):
            if fabs(probes.z[k] - level) < SAME_LEVEL and on_belt(belt, probes.x[k], probes.y[k]):
                heights += probes.weight[k] * probes.z[k]
                weights += probes.weight[k]
        level = heights / weights
    return level


cdef inline double mapped_height(const Columns* columns, double x, double y) noexcept nogil:
    """NaN where the map has not seen the ground."""
    cdef int i = cell_of(x), j = cell_of(y), index = column_index(i, j)
    if in_window(columns, i, j) and (columns.state[index] == FLOOR
                                     or columns.state[index] >= RAISED):
        return 0.001 * columns.top_mm[index]
    return NAN


cdef double mapped_level(PlaneFit plane, const Columns* columns, double level) noexcept nogil:
    """How high the map has the surface that is now seen at `level`; NaN if it has not seen it."""
    cdef const Probes* probes = &plane.probes
    cdef double height, heights = 0
    cdef int k, seen = 0, uneven = 0
    for k in range(probes.count):
        if seen < NEAREST_PROBES and fabsf(probes.z[k] - <float>level) < SAME_LEVEL:
            height = mapped_height(columns, plane.camera.position[0] + probes.x[k],
                                   plane.camera.position[1] + probes.y[k])
            if not isnan(height):
                seen += 1
                uneven += height != 0
                heights += height
    if seen < LEAST_PROBES:
        return NAN
    return heights / uneven if 2 * uneven > seen else 0


cdef bint stands_on(const Body* wearer, const Columns* columns, double height,
                    double floor_z) noexcept nogil:
    """Whether the wearer is on a level `height` above the floor, by the ankles or by the map."""
    cdef double sole = lowest_ankle(wearer) - usual_ankle_height() - floor_z
    if fabs(height) > 0.12:
        return fabs(sole - height) < 0.06
    cdef double under
    cdef int side
    for side in range(2):
        under = mapped_height(columns, wearer.ankle[side][0], wearer.ankle[side][1])
        if not fabs(under - height) < min(0.015, fabs(height) / 2):
            return False
    return True


cdef class Footing:
    cdef double find(self, PlaneFit plane, double camera_z, const Belt* belt, const Body* wearer,
                     ColumnGrid grid) noexcept nogil:
        cdef double plane_z = camera_z - plane.camera.position[2], expected = -plane_z
        cdef double level, height = NAN
        if self.known:
            expected += self.floor_z
        elif wearer:
            expected += lowest_ankle(wearer) - usual_ankle_height()
        level = likeliest_level(&plane.probes, belt, expected,
                                ANKLE_SPREAD if wearer and not self.known else FLOOR_SPREAD)
        if isnan(level):            # something hides the whole belt
            return expected if self.known else NAN
        level = settled(&plane.probes, belt, level)

        if self.known and fabs(level - expected) > 0.5 * SAME_LEVEL:
            height = mapped_level(plane, &grid.columns, level)
            if fabs(level - height - expected) < fabs(level - expected):
                level -= height
        elif wearer and level - expected > usual_ankle_height() + 0.03:
            level = expected        # a surface above the ankles is not what they stand on
        if wearer and fabs(level) > SAME_LEVEL and stands_on(wearer, &grid.columns, -level,
                                                             plane_z + level):
            grid.rebase(-level)
            level = 0
        if wearer and fabs(plane_z + level + usual_ankle_height()
                           - lowest_ankle(wearer)) > HIGHEST_STEP:
            self.known = False
            return NAN
        self.known, self.floor_z = True, plane_z + level
        return level

    cdef bint is_underfoot(self, const Body* wearer) noexcept nogil:
        return lowest_ankle(wearer) - usual_ankle_height() - self.floor_z < 1.5 * ANKLE_SPREAD

    cdef double follow_slope(self, PlaneFit plane) noexcept nogil:
        cdef double x = plane.slope[0] - self.slope[0], y = plane.slope[1] - self.slope[1]
        self.slope[0] += SLOPE_GAIN * x
        self.slope[1] += SLOPE_GAIN * y
        return min(max(hypot(x, y) - POSE_SLOPE, 0), MOST_BEND)

    cdef void restart(self) noexcept nogil:
        self.known = False
        self.slope[:] = [0, 0]
