"""Follows the ground's slope."""

from libc.math cimport NAN, fabsf, hypot, hypotf
from libc.string cimport memset

from tripcore.terrain.relief cimport NO_HEIGHT, NODE_MM, NODES, STRIPS, median_of_three, noise_at

cdef struct Rules:              # m
    float farthest
    float steepest              # from one point of the relief to the next; more is an edge
    float near_side, far_side   # the least of each that must be in view
    float least_climb           # by which the far side departs from the near one
    float same_bend
    float blind                 # before the camera, where a bend cannot be fitted
    float baseline              # between two footprints that give a slope
    float footprint_miss        # of the grade, beyond which two in a row overrule it
    int sure, most              # frames

cdef Rules RULES = Rules(farthest=2.7, steepest=0.26, near_side=0.3, far_side=0.4, least_climb=0.03,
                         same_bend=0.4, blind=0.75, baseline=0.45, footprint_miss=0.025, sure=5,
                         most=15)
cdef float TRIAL = 0.04         # m between the places that are tried for a bend
cdef float POSE_GAIN = 0.1, SLOW_GAIN = 0.02
# A plane that turns by more than a pose errs may be past an unseen bend, up to NEAR ahead.
cdef float POSE_SLOPE = 0.02, MOST_TURN = 0.12, NEAR = 0.95, TURN_SIGMAS = 10

cdef struct Points:             # straight ahead of the camera, above the fitted floor; m
    int count
    float x[NODES]
    float z[NODES]
    float weight[NODES]         # 1 / the variance of z
    float total, middle, moment     # of the weights: their sum, mean x and sum of squares about it

cdef struct Fit:
    float start, change
    float near_slope, height    # before the bend, and at it


cdef void read_points(Relief relief, Points* out) noexcept nogil:
    """Up to the first edge, where the four middle strips agree."""
    cdef const float* row
    cdef float x, z, noise, low, high
    cdef int node, last
    out.count = 0
    for node in range(NODES):
        row, last = &relief.measured[node][STRIPS // 2 - 2], out.count - 1
        low = median_of_three(row[0], row[1], row[2])
        high = median_of_three(row[1], row[2], row[3])
        if max(fabsf(low), fabsf(high)) >= NO_HEIGHT:
            continue
        z = (low + high) / 2
        x = <float>0.001 * NODE_MM * node * (1 - z / relief.camera_height)
        if x > RULES.farthest or out.count and (
                fabsf(z - out.z[last]) > RULES.steepest * (x - out.x[last])
                or x - out.x[last] > RULES.near_side):
            break
        noise = <float>0.002 + noise_at(relief.near_noise, relief.far_noise,
                                        hypotf(x, relief.camera_height))
        out.x[out.count], out.z[out.count], out.weight[out.count] = x, z, 1 / (noise * noise)
        out.count += 1
    out.total = out.middle = out.moment = 0
    for node in range(out.count):
        out.total += out.weight[node]
        out.middle += out.weight[node] * (out.x[node] - out.middle) / out.total
    for node in range(out.count):
        out.moment += out.weight[node] * (out.x[node] - out.middle) ** 2


cdef float less_line(const Points* points, float* values, float* line) noexcept nogil:
    """Take off the best line, which has a height at `middle` and a slope. Returns chi squared."""
    cdef float squares = 0
    cdef int k
    line[0] = line[1] = 0
    for k in range(points.count):
        line[0] += points.weight[k] * values[k]
        line[1] += points.weight[k] * values[k] * (points.x[k] - points.middle)
    line[0] /= points.total
    line[1] /= points.moment
    for k in range(points.count):
        values[k] -= line[0] + line[1] * (points.x[k] - points.middle)
        squares += points.weight[k] * values[k] * values[k]
    return squares


cdef float explained(const Points* points, float* shape, float* line, float* size) noexcept nogil:
    """The chi squared that `size` times this shape takes off the points, less their line."""
    cdef float squares = less_line(points, shape, line), shared = 0
    cdef int k
    for k in range(points.count):
        shared += points.weight[k] * shape[k] * points.z[k]
    size[0] = shared / squares
    return shared * size[0]


cdef float best_step(const Points* points) noexcept nogil:
    """What a low edge, such as a rug's, would explain."""
    cdef float step[NODES]
    cdef float line[2]
    cdef float size, best = 0
    cdef int edge, k
    for edge in range(1, points.count):
        for k in range(points.count):
            step[k] = k >= edge
        best = max(best, explained(points, step, line, &size))
    return best


cdef bint fit_bend(Points* points, Fit* out) noexcept nogil:
    """Least squares of a line and a ramp that may end again, over the places of its two ends."""
    cdef float ramp[NODES]
    cdef float line[2]
    cdef float own[2]
    cdef float start, end, change, squares, best = 0, length = 0
    cdef int k
    if points.count < 7:
        return False
    cdef float bent = less_line(points, points.z, line), last = points.x[points.count - 1]
    if bent < points.count / 4:
        return False
    start = points.x[0] + RULES.near_side / 2
    while start < last - RULES.far_side / 2:
        end = last
        while end == last or end > start + 2 * RULES.far_side:
            for k in range(points.count):
                ramp[k] = min(max(points.x[k], start), end) - start
            squares = explained(points, ramp, own, &change)
            if squares > best:
                best, length, out.start, out.change = squares, end - start, start, change
                out.near_slope = line[1] - out.change * own[1]
                out.height = line[0] - change * own[0] + out.near_slope * (start - points.middle)
            end -= RULES.near_side
        start += TRIAL
    return (length >= RULES.far_side and out.start > points.x[0] + RULES.near_side
            and least_ramp() < fabsf(out.change) < RULES.steepest
            and fabsf(out.change) * length > RULES.least_climb
            and bent - best < min(points.count / <float>2, bent / 4)
            and bent - best < (bent - best_step(points)) / 2)


cdef class Ramps:
    def __cinit__(self):
        self.restart()

    cdef void restart(self) noexcept nogil:
        memset(&self.bend, 0, sizeof(Bend))
        self.grade[0] = self.grade[1] = self.last_miss = self.slow_slope[0] = self.slow_slope[1] = 0
        self.has_pose_slope, self.mark[2], self.passed[0] = False, NAN, NAN

    cdef void forget_footprints(self) noexcept nogil:
        self.mark[2], self.last_miss = NAN, 0

    cdef bint is_bent(self, Relief relief) noexcept nogil:
        cdef int node
        for node in range(<int>(RULES.farthest * 1000 / NODE_MM)):
            if fabsf(relief.floor[node][STRIPS // 2]) > RULES.least_climb:
                return True
        return self.has_bend() or self.grade[0] != 0 or self.grade[1] != 0

    cdef bint has_bend(self) noexcept nogil:
        return self.bend.frames >= RULES.sure

    cdef float to_bend(self) noexcept nogil:
        return ((self.bend.point[0] - self.camera[0]) * self.bend.direction[0]
                + (self.bend.point[1] - self.camera[1]) * self.bend.direction[1])

    cdef void place(self, PlaneFit plane, Viewpoint* view) noexcept nogil:
        cdef float beyond = 0, slope, turn
        cdef int k
        self.camera[:] = [plane.camera.position[0], plane.camera.position[1]]
        for k in range(2):
            beyond += (plane.slope[k] - self.pose_slope[k] - self.grade[k]) * self.bend.direction[k]
        # The plane lies on one side of the bend or the other.
        beyond = self.bend.change if self.has_bend() and (
            beyond / self.bend.change > 0.5 or self.to_bend() < RULES.blind) else 0
        for k in range(2):
            self.plane_slope[k] = plane.slope[k]
            slope = self.grade[k] + beyond * self.bend.direction[k]
            view.grade[k] = slope
            plane.camera.position[k] += slope * plane.camera.position[2]
            self.pose_slope[k] += (POSE_GAIN if self.has_pose_slope else 1) * (
                plane.slope[k] - slope - self.pose_slope[k])
        self.has_pose_slope = True
        turn = hypotf(plane.slope[0] - self.slow_slope[0], plane.slope[1] - self.slow_slope[1])
        for k in range(2):
            self.slow_slope[k] += SLOW_GAIN * (plane.slope[k] - self.slow_slope[k])
        view.bend, view.bend_at = min(max(turn - POSE_SLOPE, 0), MOST_TURN) / TURN_SIGMAS, NEAR
        if beyond and self.to_bend() < NEAR:  # too little of its near side shows to be followed
            view.bend, view.bend_at = fabsf(beyond), self.to_bend() + 2 * TRIAL

    cdef void follow(self, Relief relief, const Viewpoint* view, bint enough) noexcept nogil:
        cdef Bend* bend = &self.bend
        cdef const float* heading = &view.heading[0]
        cdef float ahead = self.to_bend(), gain, start
        cdef float facing = heading[0] * bend.direction[0] + heading[1] * bend.direction[1]
        cdef Points points
        cdef Fit fit
        cdef int k
        if self.has_bend() and ahead < 0:
            for k in range(2):
                self.grade[k] += bend.change * bend.direction[k]
            if hypotf(self.grade[0], self.grade[1]) < least_ramp():
                self.grade[0] = self.grade[1] = 0
            self.passed, self.mark[2], bend.frames = bend.point, NAN, 0
        if self.has_bend() and ahead < RULES.blind + RULES.near_side / 2 and facing > 0.7:
            return
        read_points(relief, &points)
        if not fit_bend(&points, &fit):
            bend.frames = max(bend.frames - 1, 0)
            return
        # Turned about the camera, until the near side has the slope that is underfoot.
        start = fit.start + (fit.height - relief.camera_height) * (
            fit.near_slope - self.grade[0] * heading[0] - self.grade[1] * heading[1])
        if bend.frames and (fit.change * bend.change < 0 or fabsf(start - ahead) > RULES.same_bend):
            bend.frames -= 1
            return
        bend.frames = RULES.sure if enough else min(bend.frames + 1, RULES.most)
        gain = 1 if enough else <float>1 / bend.frames
        bend.change += gain * (fit.change - bend.change)
        for k in range(2):
            bend.point[k] += gain * (self.camera[k] + start * heading[k] - bend.point[k])
            bend.direction[k] += gain * (heading[k] - bend.direction[k])
        gain = hypotf(bend.direction[0], bend.direction[1])
        bend.direction[:] = [bend.direction[0] / gain, bend.direction[1] / gain]

    cdef void note_footprint(self, const double* ankle, float level) noexcept nogil:
        cdef float x = ankle[0] - self.mark[0], y = ankle[1] - self.mark[1], apart = hypotf(x, y)
        cdef float miss = (ankle[2] - self.mark[2] - self.grade[0] * x - self.grade[1] * y) / apart
        cdef float gain = 0, slope = (ankle[2] - self.mark[2]) / apart
        cdef float seen = (self.plane_slope[0] * x + self.plane_slope[1] * y) / apart
        if level != 0 or hypot(ankle[0] - self.passed[0], ankle[1] - self.passed[1]) < (
                RULES.baseline) and ((ankle[0] - self.passed[0]) * self.bend.direction[0]
                                     + (ankle[1] - self.passed[1]) * self.bend.direction[1] < 0):
            self.forget_footprints()
            return
        if miss == miss and apart < RULES.baseline:
            return
        if fabsf(miss) < RULES.footprint_miss:
            gain = 0.5 if self.grade[0] or self.grade[1] else 0
        elif fabsf(miss - self.last_miss) < RULES.footprint_miss < fabsf(self.last_miss):
            # A feed's height may drift, so the pose must bear a ramp out.
            gain = fabsf(slope) < least_ramp() or fabsf(seen - slope) < fabsf(slope) / 2
        if gain:
            self.grade[0] += gain * miss * x / apart
            self.grade[1] += gain * miss * y / apart
            if hypotf(self.grade[0], self.grade[1]) < least_ramp():
                self.grade[0] = self.grade[1] = 0
        self.last_miss = miss if not gain else 0
        self.mark[:] = [ankle[0], ankle[1], ankle[2]]
