"""Anchors each frame to the level on which the wearer stands."""

from libc.math cimport INFINITY, NAN, exp, fabs, fabsf, hypot, isfinite, isnan, sqrtf
from libc.string cimport memset

from tripcore.body cimport Body
from tripcore.terrain.columns cimport (CELLS_PER_METRE, MAP_SIDE, MAT_MM, Columns, height_around,
                                       height_of)
from tripcore.terrain.grid cimport MAP_CELLS, ColumnGrid
from tripcore.terrain.legs cimport lowest_ankle, usual_ankle_height
from tripcore.terrain.plane cimport (MAX_LEVELS, MAX_PROBES, Expected, Level, PlaneFit, Probes,
                                     highest_step)
from tripcore.terrain.viewpoint cimport Belt, find_heading, on_belt

cdef enum:
    BINS = 256
    LEAST_PROBES = 4
    SEEN_PROBES = 12            # on the floor itself, for it to be measured directly
    NEAREST_PROBES = 120        # which come first
    KEPT_FRAMES = 60

cdef struct Rules:              # m
    float same_level
    float least_miss            # of the nearest probes, that is not noise
    float mat_kept              # share of its height; all of it would let a mat creep upward
    float nearness              # beyond the nearest probe, within which probes count fully
    float floor_spread          # of the floor about where it last was, and
    float ankle_spread          # ... about where the ankles put it
    float unexpected            # how likely a floor far from there is, at best
    float joining               # how far from there a surface may be that the map has not seen
    float highest_tie           # of a mapped surface that can stand in for the floor
    float ankle_gain
    float near_edge             # share of the view's near edge that supports a level well
    float table[2]              # how high one is
    float over_table            # the most that a camera is above a table, and
    float highest_camera        # ... above the floor

cdef Rules RULES = Rules(
    same_level=0.011, least_miss=0.005, mat_kept=0.8, nearness=0.2, floor_spread=0.015,
    ankle_spread=0.03, unexpected=0.02, joining=0.06, highest_tie=0.62, ankle_gain=0.02,
    near_edge=0.15, table=[0.4, 1.15], over_table=0.9, highest_camera=1.85)

cdef float BIN = 0.005

cdef struct Votes:              # for floors in bins about the expected one
    float support[BINS]
    int members[BINS]


cdef inline float mapped_under(PlaneFit plane, const Columns* columns, int k) noexcept nogil:
    """Counted from a corner outside the window, so that truncation rounds down."""
    cdef int i = columns.first[0] - MAP_SIDE, j = columns.first[1] - MAP_SIDE
    cdef double x = (plane.camera.position[0] + plane.probes.x[k]) * CELLS_PER_METRE - i
    cdef double y = (plane.camera.position[1] + plane.probes.y[k]) * CELLS_PER_METRE - j
    return height_of(columns, i + <int>x, j + <int>y)


cdef inline void vote(Votes* votes, float miss, float weight) noexcept nogil:
    cdef float place = miss * (1 / BIN) + (BINS + 1) / <float>2
    if 0 <= place < BINS:
        votes.support[<int>place] += weight
        votes.members[<int>place] += 1


cdef inline double support_at(const Votes* votes, int k) noexcept nogil:
    if votes.members[k - 1] + votes.members[k] + votes.members[k + 1] < LEAST_PROBES:
        return 0
    return votes.support[k - 1] + 1.5 * votes.support[k] + votes.support[k + 1]


cdef double likeliest_floor(PlaneFit plane, const Belt* belt, const Columns* columns,
                            double expected, double spread, double reach) noexcept nogil:
    """`reach` limits the votes that the map does not back. `columns` may be NULL."""
    cdef const Probes* probes = &plane.probes
    cdef float distance[MAX_PROBES]
    cdef Votes mapped, unmapped
    cdef float nearest = 100, remoteness, weight, top = NAN, per_nearness = 1 / RULES.nearness
    cdef double floor = NAN, best = 0, score, miss
    cdef int k
    for k in range(probes.count):
        distance[k] = -1
        if on_belt(belt, probes.x[k], probes.y[k]):
            distance[k] = sqrtf(probes.x[k] * probes.x[k] + probes.y[k] * probes.y[k])
            nearest = min(nearest, distance[k])
    memset(&mapped, 0, sizeof(Votes))
    memset(&unmapped, 0, sizeof(Votes))
    for k in range(probes.count):
        if distance[k] < 0:
            continue
        remoteness = (distance[k] - nearest) * per_nearness
        weight = 1 / (1 + remoteness * remoteness * remoteness)
        if columns:
            top = mapped_under(plane, columns, k)
        if top < RULES.highest_tie:
            vote(&mapped, probes.z[k] - top - <float>expected, weight)
        if top != 0:  # what the map has there may have gone
            vote(&unmapped, probes.z[k] - <float>expected, weight if isnan(top) else weight / 4)
    for k in range(1, BINS - 1):
        miss = (k - BINS // 2) * BIN
        score = support_at(&mapped, k) + support_at(&unmapped, k) * (fabs(miss) < reach)
        if score > best and fabs(miss) < highest_step():
            score *= RULES.unexpected + exp(-0.5 * (miss / spread) ** 2)
            if score > best:
                best, floor = score, expected + miss
    return floor


cdef double settled(const Probes* probes, const Belt* belt, double floor) noexcept nogil:
    """The middle of the probes around `floor`: exactly 0 if that is the fitted plane itself, and
    NaN if it is out of view.
    """
    cdef double heights, weights
    cdef int k, count, _round
    for _round in range(3):
        if fabs(floor) < RULES.same_level:
            return 0
        heights = weights = count = 0
        for k in range(probes.count):
            if (fabs(probes.z[k] - floor) < RULES.same_level
                    and on_belt(belt, probes.x[k], probes.y[k])):
                heights += probes.weight[k] * probes.z[k]
                weights += probes.weight[k]
                count += 1
        if count < SEEN_PROBES:
            return NAN
        floor = heights / weights
    return floor


cdef double near_miss(PlaneFit plane, const Columns* columns, double floor) noexcept nogil:
    """How far the nearest probes are above what the map has there, if by no more than a mat is
    thick. A plane lies slantwise across so low an edge, and would rub it out.
    """
    cdef const Probes* probes = &plane.probes
    cdef float miss, top, weight, misses = 0, weights = 0, mat = 0.001 * MAT_MM
    cdef int k, count = min(probes.count, <int>NEAREST_PROBES)
    for k in range(count):
        top = mapped_under(plane, columns, k)
        miss = probes.z[k] - RULES.mat_kept * top - <float>floor
        if fabsf(top) < mat and fabsf(miss) < mat:
            weight = <float>(count - k) / count
            misses, weights = misses + weight * miss, weights + weight
    return misses / weights if fabsf(misses) > RULES.least_miss * weights and (
        weights > count / 4) else 0


cdef double nearest_ground(PlaneFit plane, bint* in_doubt) noexcept nogil:
    """The lowest level that is well supported at the near edge of the view or, if that may be the
    top of a table, the one that the table would stand on.
    """
    cdef const Level* chosen = &plane.levels[0]
    cdef const Level* level
    cdef double camera = plane.camera.position[2], floor
    cdef int k, at_edge = 0
    for k in range(plane.level_count):
        level = &plane.levels[k]
        at_edge += level.near_edge >= RULES.near_edge
        if min(level.near_edge, chosen.near_edge) >= RULES.near_edge:
            chosen = level if level.height < chosen.height else chosen
        elif level.near_edge > chosen.near_edge:
            chosen = level
    floor, in_doubt[0] = chosen.height, at_edge == 0
    for k in range(plane.level_count):
        level = &plane.levels[k]
        if level.near_edge >= RULES.near_edge and 0 < level.height - chosen.height < RULES.table[0]:
            in_doubt[0] = True  # the wearer may stand on either
        if (RULES.table[0] < chosen.height - level.height < RULES.table[1]
                and camera - chosen.height < RULES.over_table
                and camera - level.height < RULES.highest_camera
                and not is_last_of_flight(plane, level, chosen)):
            floor, in_doubt[0] = min(floor, level.height), True
    return floor


cdef bint is_last_of_flight(PlaneFit plane, const Level* low, const Level* high) noexcept nogil:
    """Other levels lead from the one to the other in steps."""
    cdef double height = high.height, lower
    cdef int k, _step
    for _step in range(plane.level_count):
        lower = height
        for k in range(plane.level_count):
            if height - plane.levels[k].height < highest_step() * 0.55:
                lower = min(lower, plane.levels[k].height)
        height = lower
    return height <= low.height


cdef class Footing:
    def __cinit__(self):
        self.restart()

    cdef Expected expected(self, const Body* wearer) noexcept nogil:
        cdef Expected expected
        cdef int k
        expected.floor_z, expected.count = self.floor_z if self.known else NAN, 0
        if wearer and not (self.known and fabs(self.sole_height(wearer)) < highest_step()):
            expected.floor_z = self.under_ankles(wearer)
        expected.slope = self.last_slope
        for k in range(MAX_LEVELS):
            expected.heights[expected.count] = self.levels[k].height
            expected.count += self.levels[k].frames > 0
        return expected

    cdef double under_ankles(self, const Body* wearer) noexcept nogil:
        return lowest_ankle(wearer) - (usual_ankle_height() if isnan(self.ankle_height)
                                       else self.ankle_height)

    cdef double find(self, PlaneFit plane, double camera_z, const Belt* belt, const Body* wearer,
                     ColumnGrid grid) noexcept nogil:
        cdef double plane_z = camera_z - plane.camera.position[2], floor, measured, step
        cdef double expected = self.floor_z - plane_z
        # A plane that has turned onto a ramp passes under the camera at another height.
        cdef double reach = RULES.joining + hypot(plane.slope[0] - self.last_slope[0],
                                                  plane.slope[1] - self.last_slope[1])
        if not self.known:
            floor = self.first_floor(plane, plane_z, belt, wearer)
        elif wearer and fabs(self.sole_height(wearer)) > highest_step():
            floor = NAN
        else:
            floor = likeliest_floor(plane, belt, &grid.columns, expected, RULES.floor_spread, reach)
            if isnan(floor) and isfinite(belt.low[0]):  # something hides the whole belt
                floor = expected
        if isnan(floor) and self.known and wearer and (
                fabs(self.sole_height(wearer)) > RULES.ankle_spread):
            # The feet have gone to another level unseen.
            floor = likeliest_floor(plane, belt, NULL, self.under_ankles(wearer) - plane_z,
                                    RULES.ankle_spread, reach)
            if not isnan(floor):
                grid.forget(0, MAP_CELLS)
                memset(self.levels, 0, sizeof(self.levels))
        if isnan(floor):
            return NAN
        measured = settled(&plane.probes, belt, floor)
        floor = self.by_kept_levels(plane, floor) if isnan(measured) else measured
        if not self.on_ramp:
            floor += near_miss(plane, &grid.columns, floor)
        self.keep_levels(plane, floor)
        self.known, self.floor_z, self.last_slope = True, plane_z + floor, plane.slope
        if not wearer:
            return floor
        if isnan(self.ankle_height):
            self.ankle_height = lowest_ankle(wearer) - self.floor_z
        cdef float heading[2]
        find_heading(&plane.camera, heading)
        step = self.level_underfoot(wearer, heading, grid)
        self.rebased = step != 0
        if self.rebased:
            grid.rebase(step, plane.camera.position)
            self.floor_z += step
            shift_levels(self.levels, step)
        return floor + step

    cdef double first_floor(self, PlaneFit plane, double plane_z, const Belt* belt,
                            const Body* wearer) noexcept nogil:
        cdef double expected, floor
        if wearer:  # the camera's height may be far off until it is calibrated
            expected = self.under_ankles(wearer) - plane_z
            floor = likeliest_floor(plane, belt, NULL, expected, RULES.ankle_spread, INFINITY)
            # A surface above the ankles is not what they stand on.
            return expected if floor - expected > usual_ankle_height() + 0.03 else floor
        floor = likeliest_floor(plane, belt, NULL, -plane_z, RULES.floor_spread,
                                2 * RULES.floor_spread)
        self.in_doubt = False
        expected = nearest_ground(plane, &self.in_doubt) if isnan(floor) else -plane_z
        return likeliest_floor(plane, belt, NULL, expected, RULES.floor_spread,
                               RULES.joining if self.in_doubt else highest_step())

    cdef double by_kept_levels(self, PlaneFit plane, double floor) noexcept nogil:
        cdef const KeptLevel* kept
        cdef double floors = 0, weights = 0
        cdef int k
        for k in range(plane.level_count):
            kept = self.kept_near(plane.levels[k].height - floor, 2 * RULES.same_level)
            if kept:
                floors += plane.levels[k].weight * (plane.levels[k].height - kept.height)
                weights += plane.levels[k].weight
        return floors / weights if weights else floor

    cdef void keep_levels(self, PlaneFit plane, double floor) noexcept nogil:
        cdef KeptLevel* kept
        cdef double height
        cdef int k, place
        for k in range(plane.level_count):
            height = plane.levels[k].height - floor
            height *= fabs(height) > RULES.same_level
            kept = self.kept_near(height, 2 * RULES.same_level)
            if not kept:  # a free place, or that of the level furthest off
                kept = &self.levels[0]
                for place in range(MAX_LEVELS):
                    if kept.frames and (not self.levels[place].frames
                                        or fabsf(self.levels[place].height) > fabsf(kept.height)):
                        kept = &self.levels[place]
                kept.frames = 0
            kept.frames = min(kept.frames + 1, <int>KEPT_FRAMES)
            kept.height += (height - kept.height) / kept.frames

    cdef KeptLevel* kept_near(self, double height, double reach) noexcept nogil:
        cdef KeptLevel* nearest = NULL
        cdef int k
        for k in range(MAX_LEVELS):
            if self.levels[k].frames and fabs(self.levels[k].height - height) < reach:
                nearest, reach = &self.levels[k], fabs(self.levels[k].height - height)
        return nearest

    cdef double level_underfoot(self, const Body* wearer, const float* heading,
                                ColumnGrid grid) noexcept nogil:
        """Its height above the floor, if the map and the lower ankle agree on one; else 0."""
        cdef int lower = wearer.ankle[1][2] < wearer.ankle[0][2]
        cdef double sole = self.sole_height(wearer)
        cdef double own = height_around(&grid.columns, wearer.ankle[lower], heading)
        cdef double other = height_around(&grid.columns, wearer.ankle[1 - lower], heading)
        cdef const KeptLevel* kept
        if own == 0 and other == 0 and not self.on_ramp:
            self.ankle_height += RULES.ankle_gain * sole
        if fabs(own) < RULES.joining and fabs(sole) < RULES.joining:
            # The ankles cannot tell so low a level from the floor.
            return own if fabs(other - own) < fabs(own) / 2 and (
                fabs(own) < 0.001 * MAT_MM or fabs(sole - own) < fabs(own) / 2) else 0
        kept = self.kept_near(sole if isnan(own) else own, 2 * RULES.same_level)
        own = kept.height if kept else own
        return own if fabs(sole - own) < min(fabs(own) / 3, RULES.joining) else 0

    cdef double sole_height(self, const Body* wearer) noexcept nogil:
        return lowest_ankle(wearer) - self.ankle_height - self.floor_z

    cdef bint is_underfoot(self, const Body* wearer) noexcept nogil:
        return self.ankle_height - usual_ankle_height() < 1.5 * RULES.ankle_spread

    cdef void restart(self) noexcept nogil:
        self.known, self.in_doubt, self.ankle_height = False, False, NAN
        memset(self.levels, 0, sizeof(self.levels))


cdef void shift_levels(KeptLevel* levels, double step) noexcept nogil:
    cdef int k
    for k in range(MAX_LEVELS):
        levels[k].height -= step
