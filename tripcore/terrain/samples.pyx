"""Thins a depth frame to clean samples."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from tripcore.rigid cimport Pose
from tripcore.simd cimport vectorised
from tripcore.terrain.frame cimport MAX_WIDTH, DepthFrame

cdef double SAMPLES_PER_RADIAN = 106
cdef double FLYING_SLOPE = 5        # depth change between pixels, in pixel widths: past any floor's
cdef double ARMS_LENGTH = 0.3       # m
cdef double LEAST_OPEN_SHARE = 0.04


cdef inline uint16_t steady_median(uint16_t a, uint16_t b, uint16_t c,
                                   uint16_t share) noexcept nogil:
    """0 where the median is further than share / 65536 of itself from both of the others."""
    cdef uint16_t low = min(a, b), high = max(a, b)
    cdef uint16_t middle = max(low, min(high, c))
    cdef uint16_t below = middle - min(low, c), above = max(high, c) - middle
    cdef uint16_t allowed = (<uint32_t>middle * share) >> 16
    return middle if min(below, above) <= allowed else 0


cdef inline void pick(const uint16_t* row, int stride, int count, uint16_t* out) noexcept nogil:
    cdef Py_ssize_t u
    for u in range(count):
        out[u] = row[u * stride]


cdef vectorised thin_row(const uint16_t* pixels, Py_ssize_t width, int stride, int count,
                         uint16_t share, uint16_t* out) noexcept nogil:
    cdef uint16_t upright[MAX_WIDTH]
    cdef uint16_t both[MAX_WIDTH]
    cdef Py_ssize_t u
    for u in range(width):
        upright[u] = steady_median(pixels[u], pixels[u + width], pixels[u + 2 * width], share)
    for u in range(width - 2):
        both[u] = steady_median(upright[u], upright[u + 1], upright[u + 2], share)
    if stride == 4:     # a constant stride becomes shuffles
        pick(both, 4, count, out)
    elif stride == 2:
        pick(both, 2, count, out)
    else:
        pick(both, stride, count, out)


cdef inline uint16_t gap(uint16_t a, uint16_t b) noexcept nogil:
    return max(a, b) - min(a, b)


cdef vectorised drop_lone(const uint16_t* counts, Py_ssize_t columns, Py_ssize_t total, float scale,
                          float* depth, uint64_t* fingerprint) noexcept nogil:
    cdef Py_ssize_t k
    cdef uint16_t own, nearest
    cdef uint32_t plain = 0, placed = 0
    for k in range(total):
        own = counts[k]
        nearest = min(min(gap(own, counts[k - 1]), gap(own, counts[k + 1])),
                      min(gap(own, counts[k - columns]), gap(own, counts[k + columns])))
        depth[k] = scale * <uint16_t>(own if nearest <= own >> 5 else 0)
    for k in range(total):
        plain += counts[k]
        placed += counts[k] * <uint32_t>k
    fingerprint[0] = <uint64_t>plain << 32 | placed


cdef vectorised find_nearest(const uint16_t* counts, Py_ssize_t columns, int rows, float scale,
                             float* nearest) noexcept nogil:
    cdef Py_ssize_t u, v
    cdef uint16_t least
    for v in range(rows):
        least = 0xFFFF
        for u in range(columns):
            least = min(least, <uint16_t>(counts[v * columns + u] - 1))     # no data wraps round
        nearest[v] = scale * least


cdef bint is_covered(const DepthFrame* frame) noexcept nogil:
    cdef int u, v, open_ = 0
    cdef double least = ARMS_LENGTH / frame.camera.depth_scale
    for v in range(16):
        for u in range(16):
            open_ += least < frame.pixels[(2 * v + 1) * frame.camera.height // 32
                                          * frame.camera.width
                                          + (2 * u + 1) * frame.camera.width // 32]
    return open_ < LEAST_OPEN_SHARE * 16 * 16


cdef inline int stride_for(double focal_length, int pixels, int most) noexcept nogil:
    return max(<int>min(focal_length / SAMPLES_PER_RADIAN + 0.5, pixels / 16.0),
               (pixels + most - 1) // most)


cdef class Samples:
    cdef void take(self, const DepthFrame* frame) noexcept nogil:
        cdef int width = frame.camera.width, v
        cdef int across = stride_for(frame.camera.fx, width, MAX_COLUMNS)
        cdef int down = stride_for(frame.camera.fy, frame.camera.height, MAX_ROWS)
        cdef int count = (width - 3) // across + 1
        cdef uint16_t share = <uint16_t>(65536 * min(FLYING_SLOPE / frame.camera.fy, 0.125))
        self.columns = (count + 15) & ~15
        self.rows = (frame.camera.height - 3) // down + 1
        self.fx, self.cx = frame.camera.fx / across, (frame.camera.cx - 1) / across
        self.fy, self.cy = frame.camera.fy / down, (frame.camera.cy - 1) / down
        self.count_size = frame.camera.depth_scale
        self.covered = is_covered(frame)
        memset(self.counts, 0, (self.rows + 2) * self.columns * sizeof(uint16_t))
        for v in range(self.rows):
            thin_row(frame.pixels + v * down * width, width, across, count, share,
                     &self.counts[(v + 1) * self.columns])
        drop_lone(&self.counts[self.columns], self.columns, self.rows * self.columns,
                  frame.camera.depth_scale, self.depth, &self.fingerprint)
        find_nearest(&self.counts[self.columns], self.columns, self.rows,
                     frame.camera.depth_scale, self.nearest)

    cdef Rays rays(self, const Pose* camera) noexcept nogil:
        cdef Rays rays
        cdef int k
        for k in range(3):
            rays.right[k] = camera.rotation[k][0] / self.fx
            rays.down[k] = camera.rotation[k][1] / self.fy
            rays.start[k] = camera.rotation[k][2] - self.cx * rays.right[k] - self.cy * rays.down[k]
        return rays

    cdef Projection projection(self, const Pose* camera) noexcept nogil:
        cdef Projection lens
        cdef int k
        for k in range(3):
            lens.depth[k] = camera.rotation[k][2]
            lens.u[k] = self.fx * camera.rotation[k][0] + (self.cx + 0.5) * lens.depth[k]
            lens.v[k] = self.fy * camera.rotation[k][1] + (self.cy + 0.5) * lens.depth[k]
        return lens
