"""Draws a stereo depth image row by row, so that its working set stays in the first-level cache."""

from libc.math cimport INFINITY, fabsf
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t
from libc.string cimport memcpy, memset

from firmware_sim.camera.shapes cimport LIMB, Shape, cast_box, cast_limb, larger, smaller
from tripcore.simd cimport floats_in, floats_out, vectorised

import numpy as np

cdef enum:
    WIDEST = 1280
    MOST_SHAPES = 256
    WINDOW = 5                  # pixels each way over which matching blurs an edge
    MARGIN = WINDOW // 2
    MOST_DISPARITY = 126        # pixels; nearer things give no data
    FARTHEST = 10               # m
    EDGE_LOST = 128             # of 256 pixels at a steep edge; of the others, one in three flies
    EDGE_KEPT = 213

cdef struct Sensor:
    float disparity             # pixels for a nearness of 1/m: the focal length times the baseline
    float wave_unit             # 1/m for one count of a wave field
    float counts_per_metre
    int loss_below              # a pixel whose `luck` is less has no data

MAX_SHAPES = MOST_SHAPES


cdef void _bound(Shape* shape, const double* lens) noexcept nogil:
    """Find the pixels under the shape's box, clipped just in front of the camera."""
    cdef double corners[8][3]
    cdef double low[2]
    cdef double high[2]
    cdef double near = 0.02, share, pixel
    cdef int corner, other, axis, i
    low[0] = low[1] = INFINITY
    high[0] = high[1] = -INFINITY
    for corner in range(8):
        for i in range(3):
            corners[corner][i] = shape.centre[i]
            for axis in range(3):
                corners[corner][i] += ((corner >> axis & 1) * 2 - 1) * (
                    shape.half[axis] * shape.axes[axis][i])
    for corner in range(8):
        if corners[corner][2] < near:
            continue
        for axis in range(4):   # the fourth turn takes the corner itself
            other = (corner ^ 1 << axis) & 7
            share = 0
            if corners[other][2] < near:
                share = (corners[corner][2] - near) / (corners[corner][2] - corners[other][2])
            for i in range(2):
                pixel = lens[2 + i] + lens[i] * (
                    (corners[corner][i] + share * (corners[other][i] - corners[corner][i]))
                    / (near if share else corners[corner][2]))
                low[i], high[i] = min(low[i], pixel), max(high[i], pixel + 2)
    for i in range(2):
        low[i], high[i] = min(max(low[i], 0), lens[4 + i]), min(max(high[i], 0), lens[4 + i])
    shape.columns[:] = [<int>low[0], <int>high[0]]
    shape.rows[:] = [<int>low[1], <int>high[1]]


cdef vectorised _cast_floor(floats_in plane, floats_in xs, float y, int width,
                            floats_out nearness) noexcept nogil:
    cdef int u
    for u in range(width):
        nearness[u] = larger(plane[0] * xs[u] + plane[1] * y + plane[2], 0)


cdef vectorised _cast_shape(const Shape* shape, floats_in xs, float y,
                            floats_out nearness) noexcept nogil:
    if shape.kind == LIMB:
        cast_limb(shape[0], xs, y, nearness)
    else:
        cast_box(shape[0], xs, y, nearness)


cdef vectorised _find_shadows(floats_in nearness, int first, int end, float disparity,
                              uint8_t* hidden) noexcept nogil:
    """The right imager cannot see what lies just left of a nearer thing."""
    cdef float leftmost = INFINITY, seen_at
    cdef int u, first_step = end, last_step = -1, step
    for u in range(max(first, 1), end):
        step = -<int>(disparity * (nearness[u] - nearness[u - 1]) > <float>1)
        first_step, last_step = min(first_step, u & step | end & ~step), max(last_step, u | ~step)
    for u in range(last_step, -1, -1):
        seen_at = u - disparity * nearness[u]
        hidden[u] = seen_at > leftmost
        if u < first_step and not hidden[u]:
            break
        leftmost = smaller(leftmost, seen_at)


cdef vectorised _blur_edges(floats_in window, int middle, int first, int end, Sensor sensor,
                            const uint8_t* luck, floats_out nearness) noexcept nogil:
    """A low step is rounded off. At a steep one a pixel is lost, is kept, or flies between."""
    cdef float sums[WIDEST]
    cdef float mean, sharp, at_edge, steep = 0.3 / sensor.disparity
    cdef int u, k, chance
    for u in range(first - MARGIN, end + MARGIN):
        sums[u] = 0
        for k in range(WINDOW):
            sums[u] += window[k * WIDEST + u]
    for u in range(first, end):
        mean = 0
        for k in range(-MARGIN, MARGIN + 1):
            mean += sums[u + k]
        mean *= <float>(1.0 / (WINDOW * WINDOW))
        sharp, chance = window[middle * WIDEST + u], luck[u]
        at_edge = sharp if chance < EDGE_KEPT else mean
        at_edge = at_edge if chance >= EDGE_LOST else <float>-1
        nearness[u] = at_edge if fabsf(mean - sharp) > steep else mean


cdef vectorised _measure(floats_in nearness, const int16_t* fixed, const int16_t* moving,
                         const uint8_t* luck, const uint8_t* hidden, int width, Sensor sensor,
                         uint16_t* depth) noexcept nogil:
    cdef float seen, disparity, least = 1.0 / FARTHEST, most = 65535, half = 0.5
    cdef int32_t u, counts
    cdef bint matched
    for u in range(width):
        seen = nearness[u] + sensor.wave_unit * <float>(fixed[u] + moving[u])
        disparity = sensor.disparity * seen
        counts = <int32_t>smaller(sensor.counts_per_metre / larger(seen, least) + half, most)
        matched = ((seen > least) & (disparity <= smaller(<float>u, MOST_DISPARITY))
                   & (luck[u] >= sensor.loss_below) & (hidden[u] == 0))
        depth[u] = counts if matched else 0


cdef class Renderer:
    cdef Sensor sensor
    cdef double lens[6]         # fx, fy, cx, cy, width, height
    cdef float xs[WIDEST]
    cdef float floor[3]
    cdef Shape shapes[MOST_SHAPES]
    cdef int shape_count
    # The newest rows, each with the stretch that holds edges and the pixels in shadow.
    cdef float window[WINDOW][WIDEST]
    cdef int busy[WINDOW][2]
    cdef uint8_t hidden[WINDOW][WIDEST]

    def __init__(self, intrinsics, double baseline, double wave_unit, int loss_below):
        lens = intrinsics
        self.lens = [lens.fx, lens.fy, lens.cx, lens.cy, lens.width, lens.height]
        self.sensor = Sensor(lens.fx * baseline, wave_unit, 1 / lens.depth_scale, loss_below)
        self.xs = [(u - lens.cx) / lens.fx for u in range(WIDEST)]

    def place(self, const double[:, :] camera_to_ground, const double[:, :] shapes):
        cdef Shape* shape
        cdef int n, axis, i, k
        for i in range(3):
            self.floor[i] = -camera_to_ground[2, i] / camera_to_ground[2, 3]
        self.shape_count = min(shapes.shape[0], MOST_SHAPES)
        memset(self.shapes, 0, self.shape_count * sizeof(Shape))
        for n in range(self.shape_count):
            shape = &self.shapes[n]
            shape.kind = <int>shapes[n, 0]
            for i in range(3):
                shape.half[i] = shapes[n, 4 + i]
                for k in range(3):
                    shape.centre[i] += camera_to_ground[k, i] * (
                        shapes[n, 1 + k] - camera_to_ground[k, 3])
                    for axis in range(3):
                        shape.axes[axis][i] += camera_to_ground[k, i] * shapes[n, 7 + 3 * axis + k]
            _bound(shape, self.lens)

    def draw(self, const int16_t[:, :] fixed, const int16_t[:, :] moving,
             const uint8_t[:, :] luck):
        cdef int width = <int>self.lens[4], height = <int>self.lens[5], v, slot
        if (min(fixed.shape[0], moving.shape[0], luck.shape[0]) < height
                or min(fixed.shape[1], moving.shape[1], luck.shape[1]) < width):
            raise ValueError("a noise field is smaller than the image")
        image = np.empty((height, width), np.uint16)
        cdef uint16_t[:, ::1] depth = image
        cdef float row[WIDEST]
        with nogil:
            for v in range(-MARGIN, MARGIN):
                self._cast_row(v)
            for v in range(height):
                self._cast_row(v + MARGIN)
                slot = (v + WINDOW) % WINDOW
                memcpy(row, self.window[slot], width * sizeof(float))
                if self.sensor.disparity:
                    self._blur_row(slot, &luck[v, 0], row)
                _measure(row, &fixed[v, 0], &moving[v, 0], &luck[v, 0], self.hidden[slot], width,
                         self.sensor, &depth[v, 0])
        return image

    cdef void _cast_row(self, int v) noexcept nogil:
        cdef int width = <int>self.lens[4], slot = (v + WINDOW) % WINDOW, first = width, end = 0, n
        cdef int row = min(max(v, 0), <int>self.lens[5] - 1)
        cdef float y = (v - self.lens[3]) / self.lens[1]
        cdef const Shape* shape
        _cast_floor(self.floor, self.xs, y, width, self.window[slot])
        for n in range(self.shape_count):
            shape = &self.shapes[n]
            if shape.rows[0] <= row < shape.rows[1] and shape.columns[0] < shape.columns[1]:
                _cast_shape(shape, self.xs, y, self.window[slot])
                first, end = min(first, shape.columns[0]), max(end, shape.columns[1])
        self.busy[slot][:] = [first, end]
        memset(self.hidden[slot], 0, width)
        if end:
            _find_shadows(self.window[slot], first, min(end + 1, width), self.sensor.disparity,
                          self.hidden[slot])

    cdef void _blur_row(self, int slot, const uint8_t* luck, float* row) noexcept nogil:
        cdef int first = WIDEST, end = 0, k
        for k in range(WINDOW):
            first, end = min(first, self.busy[k][0]), max(end, self.busy[k][1])
        if end:
            _blur_edges(self.window[0], slot, max(first - MARGIN, MARGIN),
                        min(end + MARGIN, <int>self.lens[4] - MARGIN), self.sensor, luck, row)
