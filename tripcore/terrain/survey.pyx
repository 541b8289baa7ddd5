"""One frame's heights, column by column."""

from libc.math cimport fabs, sqrtf
from libc.stdint cimport int32_t

from tripcore.simd cimport floats_in, floats_out, vectorised
from tripcore.terrain.columns cimport CELLS_PER_METRE, MAP_SIDE, Columns, cell_of, column_index
from tripcore.terrain.grid cimport MAP_CELLS, ROLL_STEP
from tripcore.terrain.relief cimport BEHIND_MM, NO_HEIGHT, Relief, floor_at, noise_at
from tripcore.terrain.samples cimport MAX_COLUMNS, Projection, Rays, Samples, sample_at
from tripcore.terrain.viewpoint cimport Viewpoint, on_belt

cdef enum:
    FLOOR_STEP = 8              # cells between look-ups of the local floor

cdef float CELL = 1.0 / CELLS_PER_METRE
cdef float CEILING = 0.64       # m; consoles, handrails and hands are higher, and no foot is
cdef float DEEPEST = -1.0       # m; a glossy floor shows lamps further down than this


cdef vectorised drop_row(floats_in depth, int columns, Rays rays, int v, const float* camera,
                         const int32_t* first, floats_out heights, float* highest) noexcept nogil:
    """`camera` is x and y in cells from the window's corner, and z in metres."""
    cdef int indices[MAX_COLUMNS]
    cdef float start[3]
    cdef float x, y, z, zero = 0, side = MAP_SIDE, cells = CELLS_PER_METRE, none = NO_HEIGHT
    cdef float deepest = DEEPEST, ceiling = CEILING
    cdef int u, inside
    for u in range(3):
        start[u] = rays.start[u] + v * rays.down[u]
    for u in range(columns):
        x = camera[0] + cells * depth[u] * (start[0] + u * rays.right[0])
        y = camera[1] + cells * depth[u] * (start[1] + u * rays.right[1])
        z = camera[2] + depth[u] * (start[2] + u * rays.right[2])
        z = z if (depth[u] > zero) & (z > deepest) else none
        heights[u] = z
        inside = (x >= zero) & (x < side) & (y >= zero) & (y < side) & (z < ceiling)
        x, y = x if inside else zero, y if inside else zero
        indices[u] = (column_index(first[0] + <int>x, first[1] + <int>y) if inside
                      else MAP_CELLS + (u & 15))
    for u in range(columns):
        highest[indices[u]] = max(highest[indices[u]], heights[u])


cdef vectorised fill(float* values, int count, float value) noexcept nogil:
    cdef int k
    for k in range(count):
        values[k] = value


cdef vectorised sight_run(Run run, Viewpoint view, Projection lens, int columns, int rows,
                          const float* relief, float near_noise, float far_noise,
                          floats_in heights, floats_in highest, Sighted* out) noexcept nogil:
    cdef float knots[MAP_SIDE // FLOOR_STEP + 1]
    cdef float floor[MAP_SIDE]
    cdef float through[MAP_SIDE]
    cdef int indices[MAP_SIDE]
    cdef float x = run.x, y, z = view.camera.position[2], cell = CELL, none = NO_HEIGHT
    cdef float noise, margin, caught, beyond
    cdef int k, part, count = run.count & -ROLL_STEP
    for k in range(count // FLOOR_STEP + 1):
        y = run.y + cell * FLOOR_STEP * k
        knots[k] = floor_at(relief, x * view.heading[0] + y * view.heading[1],
                            y * view.heading[0] - x * view.heading[1])
    for k in range(count // FLOOR_STEP):
        for part in range(FLOOR_STEP):
            floor[k * FLOOR_STEP + part] = (knots[k] + (knots[k + 1] - knots[k])
                                            * (part / <float>FLOOR_STEP))
    for k in range(count):
        indices[k] = sample_at(&lens, columns, rows, x, run.y + cell * k, floor[k] - z)
    for k in range(count):
        through[k] = heights[indices[k]]
    for k in range(count):
        y = run.y + cell * k
        noise = noise_at(near_noise, far_noise, sqrtf(x * x + y * y + z * z))
        margin = 3 * noise + <float>0.002
        caught, beyond = highest[k] - floor[k], through[k] - floor[k]
        beyond = beyond if beyond < margin else none
        caught = caught if caught > -margin else beyond
        out.height[k] = caught if on_belt(&view.belt, x, y) else none
        out.noise[k] = noise


cdef inline void narrow(double* span, double offset, double slope, double low,
                        double high) noexcept nogil:
    """Keep the y of `span` at which offset + slope * y lies from `low` to `high`."""
    if fabs(slope) < 1e-6:
        slope = 1e-6
    cdef double one = (low - offset) / slope, other = (high - offset) / slope
    span[0], span[1] = max(span[0], min(one, other)), min(span[1], max(one, other))


cdef class Survey:
    def __cinit__(self):
        self.relief = Relief()
        self.heights[0] = NO_HEIGHT

    cdef void take(self, Samples samples, const Columns* window) noexcept nogil:
        cdef const Viewpoint* view = &self.view
        cdef Rays rays = samples.rays(&view.camera)
        cdef float camera[3]
        cdef int k
        self.lens = samples.projection(&view.camera)
        self.columns, self.rows = samples.columns, samples.rows
        for k in range(self.run_count):
            fill(&self.highest[self.runs[k].index], self.runs[k].count, -NO_HEIGHT)
        for k in range(2):
            camera[k] = view.camera.position[k] * CELLS_PER_METRE - window.first[k]
        camera[2] = view.camera.position[2]
        for k in range(samples.rows):
            drop_row(&samples.depth[k * self.columns], self.columns, rays, k, camera, window.first,
                     &self.heights[1 + k * self.columns], self.highest)
        self.relief.follow(samples, &self.heights[1], view)

    cdef void lay_runs(self, const Viewpoint* view, const Columns* window) noexcept nogil:
        cdef const double* camera = view.camera.position
        cdef const float* heading = view.heading
        cdef double span[2]
        cdef double x
        cdef int i, j, end, count
        self.view, self.run_count = view[0], 0
        for i in range(window.first[0], window.first[0] + MAP_SIDE):
            x = (i + 0.5) / CELLS_PER_METRE - camera[0]
            span[:] = [-10, 10]
            narrow(span, x * heading[0], heading[1], -0.001 * BEHIND_MM, 0.001 * AHEAD_MM)
            narrow(span, -x * heading[1], heading[0], -0.001 * ASIDE_MM, 0.001 * ASIDE_MM)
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

    cdef void sight(self, const Run* run, Sighted* out) noexcept nogil:
        sight_run(run[0], self.view, self.lens, self.columns, self.rows, &self.relief.floor[0][0],
                  self.relief.near_noise, self.relief.far_noise, &self.heights[1],
                  &self.highest[run.index], out)
