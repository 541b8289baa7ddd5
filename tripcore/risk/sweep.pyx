"""The default check: the whole shoe, swept along the predicted path."""

from libc.math cimport cos, exp, log, pi, sin, sqrt, sqrtf
from libc.stdint cimport int8_t, uint8_t, uint32_t
from libc.string cimport memset

from tripcore.gait.forecast cimport ACROSS, ALONG, PATH_POINTS, UP
from tripcore.risk.bounds cimport clamp
from tripcore.risk.shoe cimport HEEL, TOE, shoe_for, trace
from tripcore.risk.strip cimport Cell, full_height, gather, survey, to_ground
from tripcore.simd cimport vectorised
from tripcore.terrain.columns cimport UNSOUNDED

cdef enum:
    LAST = PATH_POINTS - 1

cdef float SLICE = 0.02             # m
cdef float OFFSET_STEP = 0.1        # standard deviations between two sideways offsets
cdef float WIDEST = 0.7             # m to either side of the swing's origin
cdef float SURVEYED_TIME = 1.0      # s of path that must have been seen
cdef float FARTHEST = 1.7           # standard deviations by which a step may be longer
cdef float ABOVE_LEVEL = 0.022      # m by which a tread's columns may stray from its height
cdef float BELOW_LEVEL = 0.035
cdef float NOSING = 0.08            # m of a tread, that a rising toe may meet
cdef float SHOE_HEIGHT = 0.13       # m
cdef float LEG_AHEAD = 0.1          # m from the ankle to the front of a straight leg, and
cdef float KNEE_AHEAD = 0.07        # ... more where the knee swings through,
cdef float KNEE_HEIGHT = 0.6        # which is below this
cdef float HIP_HEIGHT = 0.9
cdef float SOLE_SPREAD = 0.008      # m: soles differ in thickness and curl
cdef float DOUBTFUL_HEIGHT = 0.04   # m
cdef float CELL_AREA = 0.0004       # m^2
cdef float NEVER = 1e3              # m: the height of a shoe that does not come

cdef float OFFSET_WEIGHTS[OFFSETS]  # of each sideways offset, per count of a byte
cdef float SPOTS[2][OFFSETS]        # equally likely draws of a standard normal in the plane


cdef void fill_tables() noexcept:
    cdef int k
    cdef double total = 0, radius
    for k in range(OFFSETS):
        OFFSET_WEIGHTS[k] = exp(-((k - (OFFSETS - 1) / 2.0) * OFFSET_STEP) ** 2 / 2)
        total += OFFSET_WEIGHTS[k]
        radius = sqrt(-2 * log(1 - (k + 0.5) / OFFSETS))  # a sunflower spiral
        SPOTS[ALONG][k] = radius * cos(k * pi * (3 - sqrt(5)))
        SPOTS[ACROSS][k] = radius * sin(k * pi * (3 - sqrt(5)))
    for k in range(OFFSETS):
        OFFSET_WEIGHTS[k] /= 255 * total


fill_tables()


cdef inline float chance_below(float score) noexcept nogil:
    """The standard normal's distribution function, to 0.02 (the triweight kernel's)."""
    cdef float x = clamp(score * <float>(1 / 3.0), -1, 1), square = x * x
    return <float>0.5 + x * (35 + square * (-35 + square * (21 - 5 * square))) * <float>0.03125


cdef inline float joined(float first, float second) noexcept nogil:
    return sqrtf(first * first + second * second)


cdef inline float time_of(const Swing* swing, float point) noexcept nogil:
    return max(<float>0, swing.start_in + (swing.end_in - swing.start_in) * point / LAST)


cdef inline int slice_of(const Strip* strip, float along) noexcept nogil:
    return <int>clamp((along - strip.along[0]) * (1 / SLICE), 0, SLICES - 1)


cdef inline int8_t offset_of(float score) noexcept nogil:
    """How many of the sideways offsets lie below `score`."""
    return <int8_t>clamp(score + <float>(OFFSETS / 2 + 0.5), 0, OFFSETS)


cdef vectorised meet_raised(Sweep sweep, const Swing* swing, const Shoe* shoe, float blur,
                            Finding* out) noexcept nogil:
    cdef float per_across[PATH_POINTS]  # offsets in a metre
    cdef float height_variance[PATH_POINTS]
    cdef uint8_t cover[OFFSETS]         # at each offset, the likeliest contact, out of 255
    cdef int8_t offsets[OFFSETS]
    cdef int k, point
    for k in range(PATH_POINTS):
        per_across[k] = 1 / (OFFSET_STEP * joined(swing.spread[ACROSS][k],
                                                  joined(blur, shoe.left_spread)))
        height_variance[k] = (
            swing.spread[UP][k] * swing.spread[UP][k] + SOLE_SPREAD * SOLE_SPREAD
            + swing.pitch_spread[k] * swing.pitch_spread[k] * shoe.ahead[TOE] * shoe.ahead[TOE] / 2)
    for k in range(OFFSETS):
        cover[k], offsets[k] = 0, k

    cdef float tip = sweep.tracks.along[TOE][LAST] + SLICE / 2
    cdef float per_along = 1 / joined(swing.spread[ALONG][LAST], blur)
    cdef float half_width = shoe.half_width + SLICE / 2, front
    cdef float lowest = min(sweep.hold.end - sweep.hold.start, <float>0)
    cdef float chance, weight, best = 0, when, best_when = 0
    cdef const Cell* cell
    cdef const Cell* met = NULL
    cdef const Slice* way
    cdef int8_t begin, end
    cdef int8_t sure_begin = 0, sure_end = 0  # offsets that no later column can add to
    cdef uint8_t level
    cdef int index, low, high
    for index in range(sweep.found.count):
        cell = &sweep.found.cells[index]
        way = &sweep.slices[slice_of(&sweep.strip, cell.along)]
        low = HEEL if way.height[HEEL] < way.height[TOE] else TOE
        # The higher edge widens the lane only if it may not clear the column.
        high = 1 - low if way.height[1 - low] < cell.top + DOUBTFUL_HEIGHT else low
        point = <int>way.point[TOE]
        begin = offset_of((cell.across - max(way.across[low], way.across[high]) - half_width)
                          * per_across[point])
        end = offset_of((cell.across - min(way.across[low], way.across[high]) + half_width)
                        * per_across[point])
        if cell.top <= lowest or begin == end or (
                sure_begin <= begin and end <= sure_end and way.point[TOE] > best_when):
            continue
        front = tip
        if cell.underside > max(way.height[TOE], way.height[HEEL]) + SHOE_HEIGHT:
            front = swing.path[ALONG][LAST] + LEG_AHEAD + max(
                KNEE_AHEAD * (cell.underside < KNEE_HEIGHT) - sweep.hold.hip,
                -sweep.hold.hip * cell.underside / HIP_HEIGHT)
        chance = chance_below((front - cell.along) * per_along) * chance_below(
            (cell.top - way.height[low])
            / sqrtf(height_variance[<int>way.point[low]] + cell.spread * cell.spread))
        level = <uint8_t>(255 * chance + <float>0.5)
        for k in range(OFFSETS):
            cover[k] = max(cover[k], <uint8_t>(
                level if (offsets[k] >= begin) & (offsets[k] < end) else 0))
        if level == 255 and begin <= sure_end and end >= sure_begin:
            sure_begin, sure_end = min(sure_begin, begin), max(sure_end, end)
        elif level == 255 and end - begin > sure_end - sure_begin:
            sure_begin, sure_end = begin, end
        # The contact to report is a likely one, and among those the first and most central.
        when = way.point[TOE if cell.top > way.height[TOE] else low]
        weight = (level * OFFSET_WEIGHTS[min(max(<int>OFFSETS // 2, begin), end - 1)]
                  * (PATH_POINTS + 8 - when - abs(begin + end - OFFSETS) * <float>0.01))
        if weight > best:
            best, best_when, met = weight, when, cell
    if met == NULL:
        return

    cdef float parts[8]
    memset(parts, 0, sizeof(parts))
    for index in range(0, OFFSETS, 8):
        for k in range(8):
            parts[k] += cover[index + k] * OFFSET_WEIGHTS[index + k]
    for k in range(8):
        out.probability += parts[k]
    out.probability = min(out.probability, <float>1)
    out.contact_in, out.height = time_of(swing, best_when), met.top - lowest
    to_ground(&sweep.strip, met.along, met.across, out.position)


cdef vectorised meet_sunken(Sweep sweep, const Swing* swing, const Shoe* shoe, float blur,
                            Finding* out) noexcept nogil:
    cdef float toe = sweep.tracks.along[TOE][LAST], heel = sweep.tracks.along[HEEL][LAST]
    cdef float middle = (toe + heel) / 2, half_length = max((toe - heel) / 2, SLICE)
    cdef float lane = (sweep.tracks.across[TOE][LAST] + sweep.tracks.across[HEEL][LAST]) / 2
    cdef float along_spread = joined(swing.spread[ALONG][LAST], blur)
    cdef float across_spread = joined(swing.spread[ACROSS][LAST], joined(blur, shoe.left_spread))
    cdef float over[OFFSETS]  # at each landing spot, the columns under the sole
    cdef const Cell* cell
    cdef const Cell* met = NULL
    cdef float along, across, distance, nearest = NEVER, support = sweep.support
    cdef int index, k
    memset(over, 0, sizeof(over))
    for index in range(sweep.found.count):
        cell = &sweep.found.cells[index]
        along, across = cell.along - middle, cell.across - lane
        if cell.top >= support or abs(along) > half_length + 3 * along_spread:
            continue
        for k in range(OFFSETS):
            over[k] += ((abs(along - along_spread * SPOTS[ALONG][k]) < half_length)
                        & (abs(across - across_spread * SPOTS[ACROSS][k]) < shoe.half_width))
        distance = along * along + across * across
        if distance < nearest:
            nearest, met = distance, cell
    if met == NULL:
        return

    cdef float share = CELL_AREA / (4 * half_length * shoe.half_width), probability = 0
    for k in range(OFFSETS):
        probability += chance_below((over[k] * share - <float>0.28) * 12) / OFFSETS
    if probability > out.probability:
        out.probability, out.height = probability, met.top - (sweep.hold.end - sweep.hold.start)
        out.contact_in = max(<float>0, swing.landing_in)
        to_ground(&sweep.strip, met.along, met.across, out.position)


cdef class Sweep:
    cdef void check(self, const Swing* swing, const Foothold* hold, const Shoe* worn,
                    const Columns* columns, Finding* out) noexcept nogil:
        cdef Shoe swept = shoe_for(swing, worn)
        cdef const Shoe* shoe = &swept
        cdef int first = min(max(swing.first_ahead - 1, 0), <int>LAST)
        cdef float blur = max(columns.position_spread, SLICE / 4)
        memset(out, 0, sizeof(Finding))
        cdef bint uneven = hold.start != 0 or hold.end != 0
        self.hold, self.support = hold[0], hold.end - hold.start - BELOW_LEVEL * uneven
        trace(swing, shoe, &self.tracks)
        self.lay_strip(swing, shoe, blur)
        out.ground = self.survey_way(swing, shoe, columns, first)

        gather(columns, &self.strip, uneven, &self.found)
        if uneven:
            self.keep_hazards()
        cdef float nearest = NEVER, farthest = -NEVER, lowest = NEVER
        cdef int index
        for index in range(self.found.count):
            lowest = min(lowest, self.found.cells[index].top)
            nearest = min(nearest, self.found.cells[index].along)
            farthest = max(farthest, self.found.cells[index].along)
        if self.found.count:
            self.slice_way(first, slice_of(&self.strip, nearest),
                           slice_of(&self.strip, farthest) + 1)
            meet_raised(self, swing, shoe, blur, out)
        if lowest < self.support:
            meet_sunken(self, swing, shoe, blur, out)
        if out.probability > 0 and not uneven:
            out.height = full_height(columns, out.position, out.height)

    cdef void keep_hazards(self) noexcept nogil:
        """Of every column on the way, those that are not the ground that the swing counts on."""
        cdef const Foothold* hold = &self.hold
        cdef float heel = self.tracks.along[HEEL][LAST]
        cdef Cell cell
        cdef int index, count = 0
        for index in range(self.found.count):
            cell = self.found.cells[index]
            if cell.spread > <float>0.001 * (UNSOUNDED - 1):  # it bears nothing, and meets nothing
                cell.top, cell.spread = min(hold.start, hold.end) - 2 * BELOW_LEVEL, 0
            if hold.riser[0] < cell.along < hold.riser[1]:
                continue
            if -BELOW_LEVEL <= cell.top - hold.end < ABOVE_LEVEL:
                if hold.end <= hold.start or cell.along > hold.nosing + NOSING:
                    continue
                cell.top = hold.end - (ABOVE_LEVEL + BELOW_LEVEL) / 2  # a sole may rest on it
            elif -BELOW_LEVEL <= cell.top - hold.start < ABOVE_LEVEL and cell.along < heel:
                continue
            cell.top, cell.underside = cell.top - hold.start, 0
            self.found.cells[count] = cell
            count += 1
        self.found.count = count

    cdef uint32_t survey_way(self, const Swing* swing, const Shoe* shoe, const Columns* columns,
                             int first) noexcept nogil:
        """Walking leaves time to see more. A triggered step must be seen as far as it may go."""
        cdef float[PATH_POINTS] along = self.tracks.along[TOE]
        cdef int last = first
        while last < PATH_POINTS and (swing.triggered or time_of(swing, last) < SURVEYED_TIME):
            last += 1
        if swing.triggered:
            along[first] += columns.hidden_by_toes
            along[LAST] += FARTHEST * swing.spread[ALONG][LAST] * (not self.hold.riser[1])
        if self.hold.end < self.hold.start:  # what an edge hides lies far below the way over it
            along[first] = max(along[first], self.tracks.along[HEEL][LAST] + NOSING)
        return survey(columns, &self.strip, &along[first], &self.tracks.across[TOE][first],
                      last - first, shoe.half_width)

    cdef void lay_strip(self, const Swing* swing, const Shoe* shoe, float blur) noexcept nogil:
        """The ground that the rest of the swing can reach."""
        cdef int first = min(max(swing.first_ahead - 1, 0), <int>LAST), edge, point
        cdef float right = NEVER, left = -NEVER
        for edge in range(2):
            for point in range(LAST, first - 1, -2):
                right = min(right, self.tracks.across[edge][point])
                left = max(left, self.tracks.across[edge][point])
        cdef float margin = shoe.half_width + SLICE + 3 * joined(
            swing.spread[ACROSS][LAST], joined(blur, shoe.left_spread))
        self.strip.origin[:] = [swing.origin[0], swing.origin[1]]
        self.strip.direction[:] = [swing.direction[0], swing.direction[1]]
        self.strip.across[:] = [max(right - margin, -WIDEST), min(left + margin, WIDEST)]
        # What lies behind the toe of the planted foot cannot be in this swing's way.
        self.strip.along[0] = max(self.tracks.along[HEEL][first], min(
            self.tracks.along[TOE][0] - 2 * SLICE, self.tracks.along[HEEL][LAST]))
        self.strip.along[1] = min(
            self.tracks.along[TOE][LAST] + SLICE + 3 * joined(swing.spread[ALONG][LAST], blur),
            self.strip.along[0] + SLICES * SLICE)

    cdef void slice_way(self, int first, int begin, int end) noexcept nogil:
        """Fill slices `begin` to `end` from the path's points from `first` on."""
        cdef const Tracks* tracks = &self.tracks
        cdef int toe = first, heel = first, index
        cdef float along, share
        cdef Slice* way
        for index in range(begin, end):
            way = &self.slices[index]
            along = self.strip.along[0] + (index + <float>0.5) * SLICE

            while toe < LAST and tracks.along[TOE][toe + 1] < along:
                toe += 1
            share = share_at(tracks.along[TOE], toe, along)
            way.point[TOE] = toe + share
            way.across[TOE] = between(tracks.across[TOE], toe, share)
            way.height[TOE] = between(tracks.height[TOE], toe, share)
            if along < tracks.along[TOE][first] - 2 * SLICE:
                way.height[TOE] = NEVER  # it has passed

            while heel < LAST and tracks.along[HEEL][heel + 1] < along:
                heel += 1
            if heel < LAST:
                share = share_at(tracks.along[HEEL], heel, along)
                way.point[HEEL] = heel + share
                way.across[HEEL] = between(tracks.across[HEEL], heel, share)
                way.height[HEEL] = between(tracks.height[HEEL], heel, share)
            else:  # under the landed sole, or past it
                share = min(<float>1, (along - tracks.along[HEEL][LAST])
                            / max(tracks.along[TOE][LAST] - tracks.along[HEEL][LAST], SLICE))
                way.point[HEEL] = max(way.point[TOE], <float>(LAST - 6))
                way.across[HEEL] = ((1 - share) * tracks.across[HEEL][LAST]
                                    + share * tracks.across[TOE][LAST])
                way.height[HEEL] = self.hold.end - self.hold.start


cdef inline float share_at(const float* track, int point, float value) noexcept nogil:
    """How far `value` lies from `point` to the next, from 0 to 1."""
    if point == LAST or value <= track[point]:
        return 0
    return clamp((value - track[point]) / (track[point + 1] - track[point]), 0, 1)


cdef inline float between(const float* track, int point, float share) noexcept nogil:
    return track[point] + share * (track[min(point + 1, <int>LAST)] - track[point])
