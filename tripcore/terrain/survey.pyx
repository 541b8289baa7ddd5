"""One frame's heights, column by column."""

from libc.math cimport fabs, fabsf, sqrtf
from libc.stdint cimport int32_t

from tripcore.simd cimport floats_in, floats_out, vectorised
from tripcore.terrain.columns cimport (CELLS_PER_METRE, MAP_SIDE, MAT_MM, Columns, cell_of,
                                       column_index)
from tripcore.terrain.grid cimport MAP_CELLS, ROLL_STEP, Cells, nearest_whole
from tripcore.terrain.pattern cimport FixedPattern
from tripcore.terrain.relief cimport (DEEP, NO_HEIGHT, NO_RETURN, Relief, floor_under, if_seen,
                                      noise_at)
from tripcore.terrain.samples cimport Projection, Rays, Samples, sample_at
from tripcore.terrain.viewpoint cimport Viewpoint, on_belt

cdef enum:
    KNOT_STEP = 8               # cells between look-ups of the local floor
    EDGE_ROWS = 10              # of samples, at the bottom of the image

cdef float CELL = 1.0 / CELLS_PER_METRE
# Metres from the camera. Outside the core, each row of columns is surveyed in every other frame.
cdef double AHEAD = 3.0, ASIDE = 1.44, CORE_AHEAD = 2.2, CORE_ASIDE = 0.72
cdef double BEHIND = 0.3, STEEP = 0.87  # m; the sine of a tilt from which the camera sees there
cdef float TAIL_SIGMAS = 1.5, TAIL_SHARE = 0.12     # of the edge's height: how far under it
cdef float AIM = 0.9            # of a top: where to look for it
cdef float SMEAR = 0.14         # m behind an edge
cdef float DENSE = 1.55         # m of range, within which columns catch several samples
cdef float FAR = 2.2, FAR_DOUBT = 1.5, RAMP_DOUBT = 0.1     # m ahead; for each m beyond
cdef float DEEPEST = -1.0       # m; a glossy floor shows lamps further down than this
# A polished floor mirrors more as the view gets flatter, and stereo matching then sees it lower.
cdef float GLOSS_DIP = 0.035, FLATTEST = 1.5    # m for each camera height ahead beyond the first


cdef vectorised place_row(floats_in depth, int columns, Rays rays, int v, const float* camera,
                          const int32_t* first, floats_in bias, floats_out heights,
                          int* indices) noexcept nogil:
    """`camera` is x and y in cells from the middle of the window's first cell, then z and the
    ceiling in metres.
    """
    cdef float start[3]
    cdef float x, y, z, zero = 0, cells = CELLS_PER_METRE, none = NO_HEIGHT, dark = NO_RETURN
    cdef float deep = DEEP
    cdef float deepest = DEEPEST, x0 = camera[0], y0 = camera[1], z0 = camera[2]
    cdef int u, i, j, outside, ceiling = <int>(camera[3] * cells) - 1
    cdef int i0 = first[0], j0 = first[1]
    for u in range(3):
        start[u] = rays.start[u] + v * rays.down[u]
    for u in range(columns):
        x = x0 + cells * depth[u] * (start[0] + u * rays.right[0])
        y = y0 + cells * depth[u] * (start[1] + u * rays.right[1])
        z = z0 + depth[u] * (start[2] + u * rays.right[2] - bias[u])
        z = deep if z < deepest else z
        z = dark if depth[u] <= zero else z
        z = none if depth[u] < zero else z
        heights[u] = z
        i, j = nearest_whole(x), nearest_whole(y)
        outside = (i | j | (ceiling - nearest_whole(z * cells))) & -MAP_SIDE
        i = column_index(i0 + i, j0 + j)
        indices[u] = MAP_CELLS + (u & 15) if outside else i


cdef inline bint rises(const Rays* rays, int v, int columns) noexcept nogil:
    """Whether the whole of row `v` looks above the horizon."""
    return rays.start[2] + v * rays.down[2] + min(columns * rays.right[2], 0) >= 0


cdef vectorised skip_tails(floats_in heights, floats_in depth, Py_ssize_t count, Py_ssize_t nearer,
                           float noise, int* indices) noexcept nogil:
    """Stereo matching drags tails from an obstacle's far and side edges down to the floor."""
    cdef float own, high, low, least, behind, beside, zero = 0
    cdef Py_ssize_t k, margin = 2 * max(nearer, -nearer, 1)
    cdef int index
    for k in range(margin, count - margin):
        own, least = heights[k], TAIL_SIGMAS * noise * depth[k]
        high = max(if_seen(heights[k + nearer]), if_seen(heights[k + 2 * nearer]))
        low = min(heights[k - nearer], heights[k - 2 * nearer])
        behind = min(high - own, own - low) - max(least, TAIL_SHARE * (high - min(low, zero)))
        high = max(if_seen(heights[k - 2]), if_seen(heights[k - 1]),
                   if_seen(heights[k + 1]), if_seen(heights[k + 2]))
        low = min(heights[k - 2], heights[k - 1], heights[k + 1], heights[k + 2])
        beside = min(high - own, own, high * <float>0.35 - low) - max(least, TAIL_SHARE * high)
        index = indices[k]
        indices[k] = MAP_CELLS + (<int>k & 15) if max(behind, beside) > zero else index


cdef void keep_highest(const int* indices, const float* heights, int count,
                       float* highest) noexcept nogil:
    cdef int k
    for k in range(count):
        highest[indices[k]] = max(highest[indices[k]], heights[k])


cdef vectorised fill(float* values, int count, float value) noexcept nogil:
    cdef int k
    for k in range(count):
        values[k] = value


cdef vectorised sight_run(Run run, Viewpoint view, Projection lens, int columns, int rows,
                          const float* relief, float near_noise, float far_noise,
                          floats_in heights, floats_in highest, floats_in tops,
                          floats_in spreads, Sighted* out) noexcept nogil:
    cdef float knots[MAP_SIDE]
    cdef float floor[MAP_SIDE]
    cdef float through[MAP_SIDE]
    cdef int indices[MAP_SIDE]
    cdef float x = run.x, y, z = view.camera.position[2], cell = CELL, none = NO_HEIGHT
    cdef float ahead, range_, noise, margin, caught, beyond, zero = 0
    cdef float per_height = 1 / z, one = 1
    cdef float mat = 0.001 * MAT_MM
    cdef int near_edge = (rows - EDGE_ROWS * (view.camera.rotation[2][1] < -0.2)) * columns, known
    cdef int k, part, deep = 0, count = run.count & -ROLL_STEP
    for k in range(count // KNOT_STEP + 1):
        knots[k] = floor_under(relief, view.heading, x, run.y + cell * KNOT_STEP * k)
    for k in range(count // KNOT_STEP):
        for part in range(KNOT_STEP):
            floor[k * KNOT_STEP + part] = (knots[k] + (knots[k + 1] - knots[k])
                                           * (part / <float>KNOT_STEP))
    for k in range(count):
        indices[k] = sample_at(&lens, columns, rows, x, run.y + cell * k, floor[k] - z)
    for k in range(count):
        through[k] = heights[indices[k]]
    for k in range(count):
        y = run.y + cell * k
        ahead = x * view.heading[0] + y * view.heading[1]
        range_ = sqrtf(x * x + y * y + z * z)
        noise = noise_at(near_noise, far_noise, range_)
        # A near column catches several samples, and the highest of them is high by chance.
        caught = highest[k] - floor[k] - noise * max(DENSE - range_, zero)
        # The relief's own doubt counts as noise: a bend too near to follow, and its far end.
        noise = max(noise, view.bend * (view.bend_at - ahead))
        noise += max(ahead - FAR, zero) * (FAR_DOUBT * noise + RAMP_DOUBT * fabsf(floor[k]))
        margin = <float>3 * noise + <float>0.002
        out.through[k] = beyond = through[k] - floor[k]
        out.caught[k] = caught
        out.least_drop[k] = GLOSS_DIP * min(ahead * per_height - one, FLATTEST)
        beyond = beyond if beyond < margin else max(through[k], none)
        caught = caught if caught > -margin else beyond
        # At the near edge of the view, a mat and the floor cannot be told apart: the map knows.
        known = ((indices[k] >= near_edge) & (fabsf(caught - tops[k]) < mat)
                 & (spreads[k] > zero) & (2 * spreads[k] < noise))
        caught = tops[k] if known else caught
        out.height[SIDE_CELLS + k] = caught if on_belt(&view.belt, x, y) else none
        out.noise[k] = noise
        deep += through[k] > <float>NO_RETURN
    out.deep = deep
    for k in range(SIDE_CELLS):
        out.height[k] = out.height[SIDE_CELLS + count + k] = none


cdef inline void narrow(double* span, double offset, double slope, double low,
                        double high) noexcept nogil:
    """Keep the y of `span` at which offset + slope * y lies from `low` to `high`."""
    if fabs(slope) < 1e-6:
        slope = 1e-6
    cdef double one = (low - offset) / slope, other = (high - offset) / slope
    span[0], span[1] = max(span[0], min(one, other)), min(span[1], max(one, other))


cdef class Survey:
    def __cinit__(self, Samples samples not None):
        self.samples = samples
        self.pattern = FixedPattern()
        self.relief = Relief()
        self.heights[0] = NO_HEIGHT

    cdef void restart(self) noexcept nogil:
        self.frames = self.pattern.rows = 0
        self.relief.near_noise = 0

    cdef void take(self, const Columns* window) noexcept nogil:
        cdef const Viewpoint* view = &self.view
        cdef Rays rays = self.samples.rays(&view.camera)
        cdef float camera[4]
        cdef int k, top = 0
        self.lens = self.samples.projection(&view.camera)
        self.columns, self.rows = self.samples.columns, self.samples.rows
        for k in range(self.run_count):
            fill(&self.highest[self.runs[k].index], self.runs[k].count, -NO_HEIGHT)
        for k in range(2):
            camera[k] = view.camera.position[k] * CELLS_PER_METRE - window.first[k] - 0.5
        camera[2], camera[3] = view.camera.position[2], view.ceiling
        self.pattern.advance(self.samples, view.camera.position)
        while top < self.rows and camera[2] > view.ceiling and rises(&rays, top, self.columns):
            top += 1
        cdef int start = top * self.columns, count = (self.rows - top) * self.columns
        cdef float* heights = &self.heights[1]
        fill(heights, start, NO_HEIGHT)
        for k in range(top, self.rows):
            place_row(&self.samples.depth[k * self.columns], self.columns, rays, k, camera,
                      window.first, &self.pattern.bias[k * self.columns],
                      heights + k * self.columns, &self.indices[k * self.columns])
        self.relief.follow(self.samples, heights, view)
        if fabs(view.camera.rotation[2][0]) < 0.5 * fabs(view.camera.rotation[2][1]):  # not on end
            skip_tails(heights + start, &self.samples.depth[0] + start, count,
                       self.columns if rays.down[2] < 0 else -self.columns, self.relief.near_noise,
                       &self.indices[0] + start)
        keep_highest(&self.indices[0] + start, heights + start, count, self.highest)
        self.pattern.learn(self.samples, heights, self.relief.near_noise)

    cdef void lay_runs(self, const Viewpoint* view, const Columns* window) noexcept nogil:
        cdef const double* camera = &view.camera.position[0]
        cdef const float* heading = &view.heading[0]
        cdef double span[2]
        cdef double x, ahead, aside
        cdef double behind = BEHIND * (view.camera.rotation[2][2] < -STEEP)
        cdef int i, j, end, count
        self.view, self.run_count = view[0], 0
        for i in range(window.first[0], window.first[0] + MAP_SIDE):
            x = (i + 0.5) / CELLS_PER_METRE - camera[0]
            ahead, aside = AHEAD, ASIDE
            if self.frames and (i + self.frames) & 1:
                ahead, aside = CORE_AHEAD, CORE_ASIDE
            span[:] = [-10, 10]
            narrow(span, x * heading[0], heading[1], -behind, ahead)
            narrow(span, -x * heading[1], heading[0], -aside, aside)
            if span[0] >= span[1]:
                continue
            # To the nearest whole group, which keeps every loop over a run free of remainders.
            j = max((cell_of(camera[1] + span[0]) + ROLL_STEP // 2) & -ROLL_STEP, window.first[1])
            end = min((cell_of(camera[1] + span[1]) + ROLL_STEP // 2) & -ROLL_STEP,
                      window.first[1] + MAP_SIDE)
            while j < end:
                count = min(end - j, MAP_SIDE - (j & (MAP_SIDE - 1)))
                self.runs[self.run_count] = Run(column_index(i, j), count, x,
                                                (j + 0.5) / CELLS_PER_METRE - camera[1])
                self.run_count += 1
                j += count
        self.frames = 1 + self.frames % 2

    cdef void sight(self, const Run* run, const Cells* cells, Sighted* out) noexcept nogil:
        sight_run(run[0], self.view, self.lens, self.columns, self.rows, &self.relief.floor[0][0],
                  self.relief.near_noise, self.relief.far_noise, &self.heights[1],
                  &self.highest[run.index], &cells.top[run.index], &cells.spread[run.index], out)

    cdef float met_on_way_to(self, const Run* run, int k, float height) noexcept nogil:
        cdef float x = run.x, y = run.y + CELL * k
        cdef float floor = floor_under(&self.relief.floor[0][0], self.view.heading, x, y)
        return self.heights[1 + sample_at(&self.lens, self.columns, self.rows, x, y,
                                          floor + height - self.view.camera.position[2])] - floor

    cdef float depth_beyond(self, const Run* run, int k) noexcept nogil:
        cdef float x = run.x, y = run.y + CELL * k, z = -self.view.camera.position[2]
        cdef int sample = sample_at(&self.lens, self.columns, self.rows, x, y, z)
        cdef float to_floor = self.lens.depth[0] * x + self.lens.depth[1] * y + (
            self.lens.depth[2] * z)
        return min(z * (self.samples.depth[max(sample, 0)] / to_floor - 1), DEEPEST)

    cdef bint is_smear(self, const Run* run, int k, float top, float noise) noexcept nogil:
        cdef float x = run.x, y = run.y + CELL * k, aim = AIM * top
        cdef float below = self.view.camera.position[2] - aim, met = self.met_on_way_to(run, k, aim)
        if met < aim:
            return met < aim - max(3 * noise, top / 4)
        return met > top / AIM + noise and (met - aim) * sqrtf(x * x + y * y) < SMEAR * below
